package format

import (
	"bufio"
	"cmp"
	"errors"
	"strings"

	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/delimited"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/source"
)

// isLines reports whether a file holds one text on each line. Only a model of texts, or a
// reader of texts that wants no label, can mean that.
func isLines(s *source.Source) bool {
	if !s.Texts || s.Delimiter != "" || (s.Trained == nil && !s.Unlabelled) {
		return false
	}
	return !delimited.IsEven(s)
}

func readLines(s *source.Source) (Content, error) {
	var g *grid.Grid
	err := eachLine(s, func(line int, text string) error {
		if g == nil && isHeading(s, text) {
			g = grid.New([]string{unquoteLine(text)}, 1, s.NA)
			return nil
		}
		if g == nil {
			g = grid.New(nil, 1, s.NA)
		}
		g.Add(line, []string{unquoteLine(text)})
		return s.Limits.Check(line, len(g.Lines), 1)
	})
	if err == nil && (g == nil || len(g.Lines) == 0) {
		err = source.ErrNoRows
	}
	return Content{Grid: g}, err
}

// isHeading reports whether the first line names the column.
func isHeading(s *source.Source, text string) bool {
	names := []string{"text", "sequence", "sentence", "message"}
	if s.Trained != nil {
		names = s.Trained.Names
	}
	return s.Header == "yes" || (s.Header == "" && cell.NewFinder(names).Find(unquoteLine(text)) >= 0)
}

// unquoteLine undoes the quoting of a CSV file with one column.
func unquoteLine(text string) string {
	if len(text) < 2 || text[0] != '"' || text[len(text)-1] != '"' {
		return text
	}
	return cell.Trim(strings.ReplaceAll(text[1:len(text)-1], `""`, `"`))
}

// eachLine calls use with the number and the trimmed text of every line that holds anything.
func eachLine(s *source.Source, use func(line int, text string) error) error {
	scanner := bufio.NewScanner(s.Text)
	scanner.Buffer(nil, s.Limits.RowBytes())
	line := 0
	for scanner.Scan() {
		line++
		text := cell.Trim(scanner.Text())
		if text == "" || strings.HasPrefix(text, "```") {
			continue
		}
		if err := use(line, text); err != nil {
			return cmp.Or(scanner.Err(), err) // the line may be cut short by the real fault
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return s.Limits.RowTooLong(line + 1)
	}
	return scanner.Err()
}
