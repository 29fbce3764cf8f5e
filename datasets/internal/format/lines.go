package format

import (
	"bufio"
	"cmp"
	"errors"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/delimited"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/source"
)

// isLines reports whether a file holds one text on each line. Where a label is wanted, it takes
// more evidence, since a faulty table must keep its own error.
func isLines(s *source.Source) bool {
	if !s.Texts || s.Delimiter != "" {
		return false
	}
	if s.Trained == nil && !s.Unlabelled && !delimited.IsRagged(s) && !hasWordAboveSentences(s) {
		return false
	}
	return !delimited.IsEven(s)
}

func readLines(s *source.Source) (Content, error) {
	var g *grid.Grid
	last := 0
	if strings.HasPrefix(s.Head, "```") {
		last = 1
	}
	err := eachLine(s, func(line int, text string) error {
		blank := last + 1
		last = line
		if g == nil && isHeading(s, text) {
			g = grid.New([]string{unquoteLine(text)}, 1, s.NA)
			if s.Header == "" && s.Trained == nil {
				g.Notes = append(g.Notes, advice.Newf("line %d is read as the column's name (%s changes that)", line, advice.Setting{Name: "header", Value: "no"}))
			}
			return nil
		}
		if g == nil {
			g = grid.New(nil, 1, s.NA)
		}
		// A blank line keeps its place, so that the predictions line up with the file.
		for ; s.Trained != nil && blank < line; blank++ {
			g.Add(blank, []string{""})
			if err := s.Limits.Check(blank, len(g.Lines), 1); err != nil {
				return err
			}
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
	if s.Header != "" {
		return s.Header == "yes"
	}
	return cell.NewFinder(names).Find(unquoteLine(text)) >= 0 || (s.Trained == nil && hasWordAboveSentences(s))
}

// hasWordAboveSentences reports whether the first line is one word, and most of the others have several.
func hasWordAboveSentences(s *source.Source) bool {
	first, rest, _ := strings.Cut(cell.Trim(s.Head), "\n")
	if name := unquoteLine(cell.Trim(first)); strings.ContainsAny(name, " \t,;|") || cell.IsNumber(name) {
		return false
	}
	lines, sentences := 0, 0
	for line := range strings.Lines(rest) {
		words := len(strings.Fields(line))
		if words > 0 {
			lines++
		}
		if words > 1 {
			sentences++
		}
	}
	return 4*sentences > 3*lines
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
