package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kernellab/advice"
	"kernellab/datasets/internal/phrase"
)

// Decode turns the bytes into text, and reads its head.
func (s *Source) Decode() error {
	var decoder transform.Transformer = transform.Nop
	if s.Encoding != "" {
		named, err := htmlindex.Get(s.Encoding)
		if err != nil {
			return advice.Newf("%s %s is unknown: try utf-8, windows-1252, utf-16le or shift_jis", phrase.Setting("encoding"), phrase.Quote(s.Encoding))
		}
		if named != unicode.UTF8 { // its decoder would hide invalid bytes
			decoder = named.NewDecoder()
		}
	}
	if s.Encoding == "" && s.Trained != nil && s.Trained.Encoding != "" {
		s.Bytes = s.asTrained()
	}
	if s.Encoding == "" && isBinary(s.Magic) {
		return errors.New("the file is binary, not text: save the data as CSV, .xlsx, ARFF or LIBSVM text")
	}
	return s.readHead(&lineEnds{r: transform.NewReader(s.Bytes, transform.Chain(unicode.BOMOverride(decoder), encoding.UTF8Validator))})
}

// isBinary reports whether a file's first bytes are text in no encoding: they have many control
// characters, and neither the byte-order mark of UTF-16 nor its NUL in every other place.
func isBinary(start string) bool {
	if strings.HasPrefix(start, "\xff\xfe") || strings.HasPrefix(start, "\xfe\xff") {
		return false
	}
	start = strings.TrimRight(start, "\x00") // some programs pad text so
	var nuls [2]int
	controls := 0
	for i := range len(start) {
		switch b := start[i]; {
		case b == 0:
			nuls[i%2]++
			controls++
		case b < ' ' && !strings.Contains("\a\t\n\v\f\r\x1a\x1b", start[i:i+1]):
			controls++
		}
	}
	utf16 := 4*max(nuls[0], nuls[1]) >= len(start)/2 && 20*min(nuls[0], nuls[1]) <= max(nuls[0], nuls[1])
	return !utf16 && controls > 2 && 20*controls > len(start)
}

func (s *Source) readHead(text *lineEnds) error {
	const chunk, enoughLines = 1 << 17, 32
	var head strings.Builder
	var err error
	for err == nil && text.lines < enoughLines && head.Len() <= s.Limits.RowBytes() {
		_, err = io.CopyN(&head, text, chunk)
	}
	s.Head = head.String()
	s.Text = strings.NewReader(s.Head)
	switch {
	case err == nil && text.lines == 0:
		return s.Limits.RowTooLong(1)
	case err == nil:
		s.Text = io.MultiReader(s.Text, text)
		s.Head = s.Head[:strings.LastIndexByte(s.Head, '\n')+1]
	case !errors.Is(err, io.EOF):
		return err
	}
	start := strings.TrimSpace(s.Head)
	switch {
	case start == "":
		return errors.New("the file is empty")
	case strings.Count(start[:min(len(start), 8)], "\x00") >= 2:
		return advice.Newf("line 1 holds NUL bytes: if the file is text, name its encoding, as in %s", advice.Setting{Name: "encoding", Value: "utf-16le"})
	case strings.HasPrefix(start, `{"`), strings.HasPrefix(start, "[{"), strings.HasPrefix(start, "{\n"), strings.HasPrefix(start, "[\n"):
		return errors.New("the file is JSON, not a table or LIBSVM data: save the data as CSV")
	}
	return nil
}

// lineEnds turns CRLF and CR into LF, and says on which line the text went wrong.
type lineEnds struct {
	r       io.Reader
	afterCR bool
	lines   int
}

func (l *lineEnds) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if l.afterCR || bytes.IndexByte(p[:n], '\r') >= 0 {
		kept := p[:0]
		for _, b := range p[:n] {
			switch {
			case b == '\r':
				kept = append(kept, '\n')
			case b != '\n' || !l.afterCR:
				kept = append(kept, b)
			}
			l.afterCR = b == '\r'
		}
		n = len(kept)
	}
	l.lines += bytes.Count(p[:n], []byte{'\n'})
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		err = advice.Newf("line %d is not UTF-8 text: name the file's encoding, as in %s", l.lines+1, advice.Setting{Name: "encoding", Value: "windows-1252"})
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = fmt.Errorf("the file is cut short at line %d: %w", l.lines+1, err)
	}
	return n, err
}
