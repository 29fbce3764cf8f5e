// Package delimited reads tables of text. It finds their delimiter, header and data rows.
package delimited

import (
	"errors"
	"io"
	"slices"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/source"
)

// Read reads a decoded source as a table.
func Read(s *source.Source) (*grid.Grid, error) {
	var trained source.Training
	if s.Trained != nil {
		trained = *s.Trained
	}
	l, err := findLayout(s, trained.Names)
	if err != nil {
		return nil, err
	}
	g := grid.New(l.header, l.width, s.NA)
	g.Notes, g.Warnings = l.notes, l.warnings
	if err := l.addRows(g, s); err != nil {
		return nil, err
	}
	if len(g.Lines) == 0 {
		return nil, source.ErrNoRows
	}
	// A delimiter at the end of each line makes no column.
	for n := len(g.Columns); n > 1 && g.Columns[n-1].Heading == "" && g.Columns[n-1].Filled() == 0; n-- {
		g.Columns = g.Columns[:n-1]
	}
	g.FindTotal()
	g.SettleDecimals(s.Decimal, trained.Decimal, l.mark == ';')
	return g, nil
}

func (l layout) addRows(g *grid.Grid, s *source.Source) error {
	var skipped []int
	for reader := newRecords(s.Text, l.mark, s.Limits); ; {
		row, err := reader.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if row.line < l.firstLine {
			continue
		}
		if err := s.Limits.Check(row.line, len(g.Lines)+len(skipped)+1, l.width); err != nil {
			return err
		}
		if l.isSkipped(row) {
			skipped = append(skipped, row.line)
		} else {
			g.Add(row.line, row.fields)
		}
	}
	if skipped != nil {
		g.Notes = append(g.Notes, advice.Text("skipped as a comment or a repeat of the header: "+phrase.Lines(skipped)))
	}
	return nil
}

// isSkipped reports whether a row among the data is a comment or a repeat of the header.
func (l layout) isSkipped(row record) bool {
	if isComment(row) && (len(row.fields) != l.width || (l.mark == ' ' && row.fields[0] == "#")) {
		return true
	}
	return slices.Equal(row.fields, l.header) && slices.ContainsFunc(l.header, func(name string) bool { return !cell.IsNumber(name) })
}
