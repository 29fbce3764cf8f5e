package format

import (
	"bufio"
	"errors"
	"io"
	"regexp"
	"strings"

	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/source"
)

// lines gives a text line by line, and takes back those that were read too early.
type lines struct {
	scanner *bufio.Scanner
	limits  source.Limits
	number  int // of the last line given
	back    []string
	begun   bool // a line has held something
	fenced  bool // the first was a Markdown fence
}

func newLines(text io.Reader, limits source.Limits) *lines {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(make([]byte, 1<<16), limits.RowBytes())
	return &lines{scanner: scanner, limits: limits}
}

// raw returns the next line, or io.EOF.
func (l *lines) raw() (text string, err error) {
	if len(l.back) > 0 {
		text, l.back = l.back[0], l.back[1:]
		l.number++
		return text, nil
	}
	scanned := l.scanner.Scan()
	switch err := l.scanner.Err(); { // even with a line, which the fault may have cut short
	case errors.Is(err, bufio.ErrTooLong):
		return "", l.limits.RowTooLong(l.number + 1)
	case err != nil:
		return "", err
	case !scanned:
		return "", io.EOF
	}
	l.number++
	return l.scanner.Text(), nil
}

func (l *lines) takeBack(texts []string) {
	l.number -= len(texts)
	l.back = append(texts, l.back...)
}

var fence = regexp.MustCompile("^```\\w*\\s*$")

// next is raw without the fence around a table that was copied from Markdown.
func (l *lines) next() (string, error) {
	for {
		text, err := l.raw()
		if err == nil && (l.fenced || !l.begun) && strings.HasPrefix(text, "```") && fence.MatchString(text) {
			l.fenced = true
			continue
		}
		l.begun = l.begun || text != ""
		return text, err
	}
}

// eachLine calls use with the number and the trimmed text of every line that holds anything.
func eachLine(s *source.Source, use func(line int, text string) error) error {
	for l := newLines(s.Text, s.Limits); ; {
		text, err := l.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		text = cell.Trim(text)
		if err == nil && text != "" {
			err = use(l.number, text)
		}
		if err != nil {
			return err
		}
	}
}
