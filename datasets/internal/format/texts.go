package format

import (
	"errors"
	"io"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/source"
)

// isTexts reports whether a file holds one text on each line, given its best split into columns.
func isTexts(s *source.Source, p sample) bool {
	if !s.Texts || s.Delimiter != "" || len(p.Rows) == 0 || (p.numeric >= 0.5 && p.even > 0.5) {
		return false
	}
	// Spaces part the words of a text too, and one line alone may have commas.
	table := p.isTable() && p.mark != ' ' && (len(p.Rows) > 1 || p.mark == '\t')
	if s.Trained == nil {
		// Where a label is wanted it takes more evidence, since a faulty table must keep its own error.
		ragged := p.mark == ' ' && p.even < 0.8 && float64(len(p.Rows))*(1-p.even) > 1.5
		return !table && (s.Unlabelled || ragged || hasWordAboveSentences(s.Head))
	}
	if at := p.Holding(s.Trained.Names); at >= 0 && p.Width > 1 {
		if n := len(p.Rows[at].Cells); n > 1 && (p.mark != ' ' || n == s.Trained.Width) {
			return false
		}
	}
	return !table || (p.Width != s.Trained.Width && p.Width != s.Trained.Width-1)
}

func readTexts(s *source.Source) (Content, error) {
	var g *grid.Grid
	var blanks []int // a blank line is a record if a text follows, so that predictions line up with the file
	for l := newLines(s.Text, s.Limits); ; {
		text, err := l.next()
		text = cell.Trim(text)
		switch {
		case errors.Is(err, io.EOF) && (g == nil || g.Rows() == 0):
			return Content{}, source.ErrNoRows
		case errors.Is(err, io.EOF):
			return Content{Grid: g}, nil
		case err != nil:
		case text == "":
			blanks = append(blanks, l.number)
			err = s.Limits.Check(l.number, len(blanks), 1)
		case g == nil && isHeading(s, unquoteLine(text)):
			g, blanks = grid.New([]string{unquoteLine(text)}, 1, &s.Options), nil
			if s.Header == "" {
				g.Notes = append(g.Notes, advice.Newf("line %d is read as the column's name (%s changes that)",
					l.number, advice.Setting{Name: "header", Value: "no"}))
			}
		default:
			if g == nil {
				g = grid.New(nil, 1, &s.Options)
			}
			for _, line := range blanks {
				_ = g.Add(cell.Record{Line: line}) // the next record passes the same limit
			}
			blanks, err = nil, g.Add(cell.Record{Line: l.number, Cells: []cell.Cell{s.NA.Read(unquoteLine(text))}})
		}
		if err != nil {
			return Content{}, err
		}
	}
}

// isHeading reports whether the first line names the column.
func isHeading(s *source.Source, text string) bool {
	switch {
	case s.Header != "":
		return s.Header == "yes"
	case s.Trained != nil:
		return cell.NewFinder(s.Trained.Names).Find(text) >= 0
	}
	return cell.NewFinder([]string{"text", "sequence", "sentence", "message"}).Find(text) >= 0 || hasWordAboveSentences(s.Head)
}

// hasWordAboveSentences reports whether the first line is one word, and most of the others have several.
func hasWordAboveSentences(head string) bool {
	first, rest, _ := strings.Cut(cell.Trim(head), "\n")
	if name := unquoteLine(cell.Trim(first)); strings.ContainsAny(name, marks) || cell.IsNumber(name) {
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
