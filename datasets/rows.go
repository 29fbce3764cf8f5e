package datasets

import (
	"fmt"
	"io"
	"slices"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/format"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/roles"
	"kernellab/datasets/internal/source"
	"kernellab/internal/plain"
)

// Rows is a file read for a model to score.
type Rows struct {
	X        Points   // the rows that can be scored
	Index    []int    // for every data row of the file, its row in X, or −1
	Labels   []string // for each row of X, spelled as classes are, or "" where it has none; nil without labels
	Lines    []int    // for each row of X
	Warnings []string

	// WarningMessages is Warnings, for a front end that words the settings itself.
	WarningMessages []*advice.Message
}

// Read reads a file into the schema's features. Where both files have a header, columns are
// matched by name, and otherwise by position. The label is optional; o.Label may name another
// column for it, and o.Features does not apply.
func (s Schema) Read(r io.Reader, o ReadOptions) (*Rows, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	o, err := o.checked()
	if err != nil {
		return nil, err
	}
	options := o.forSource()
	options.Trained = &source.Training{Decimal: s.Decimal, Pairs: s.Format == format.LIBSVM && s.Width > 1}
	if s.Named {
		options.Trained.Names = s.names()
	}
	content, err := format.Read(r, options)
	if err != nil {
		return nil, err
	}
	if content.Pairs != nil {
		return s.pairsRows(content.Pairs, o)
	}
	return s.gridRows(content.Grid, o)
}

func (s Schema) pairsRows(f *grid.Pairs, o ReadOptions) (*Rows, error) {
	if f.ZeroLine > 0 && !s.ZeroBased {
		return nil, fmt.Errorf("line %d has index 0, but the model's indices start at 1: write both files alike", f.ZeroLine)
	}
	dim, known, seen := s.Dim(), s.Width, f.Top
	if s.Format == format.Table {
		known = dim
	}
	if s.ZeroBased {
		seen++
	}
	filter := grid.NewRowFilter(f.Lines, "cannot score")
	filter.Remove(f.NonFinite, nonFiniteFault)
	switch {
	case seen > known && s.Open:
		dim = seen
	case seen > known:
		filter.Warnings = append(filter.Warnings, advice.Newf("the file has %d features and the training data had %d: the rest are ignored", seen, known))
	case s.ZeroBased && f.ZeroLine == 0:
		filter.Warnings = append(filter.Warnings, advice.Text("the indices are read from 0, as in the training file, although this file has no index 0"))
	}
	rows := filter.Kept()
	if err := o.Limits.filled().Check(f.Lines[len(f.Lines)-1], len(rows), dim); err != nil {
		return nil, err
	}
	label := &f.Labels
	if o.Label == roles.NoLabel {
		label = nil
	}
	return s.rows(Points{Dim: dim, Values: f.Dense(rows, dim, s.placer())}, rows, filter, label), nil
}

func (s Schema) gridRows(g *grid.Grid, o ReadOptions) (*Rows, error) {
	columns, label, err := s.match(g, o.Label)
	if err != nil {
		return nil, err
	}
	if s.Open && len(columns) > len(s.Fields) {
		s.Fields = numericFields(numberedNames(len(columns)))
	}
	filter := grid.NewRowFilter(g.Lines, "cannot score")
	filter.Warnings = g.Warnings
	filter.RemoveMisfits(g)
	filter.RemoveMissing(columns)
	for k, c := range columns {
		if c.Doubt != nil {
			return nil, c.Doubt
		}
		if len(s.Fields[k].Categories) == 0 {
			filter.RemoveStrays(c)
			continue
		}
		code := s.Fields[k].coder(c)
		filter.RemoveValues(c, "with a value that the training data lacked", func(i int) bool { return code(i) < 0 })
	}
	filter.WarnShort(g)
	rows := filter.Kept()
	if err := o.Limits.filled().Check(g.Lines[len(g.Lines)-1], len(rows), s.Dim()); err != nil {
		return nil, err
	}
	return s.rows(s.points(columns, rows), rows, filter, label), nil
}

func (s Schema) rows(x Points, kept []int, filter *grid.RowFilter, label *grid.Column) *Rows {
	r := &Rows{X: x, Index: slices.Repeat([]int{-1}, len(filter.Lines)), Lines: pick(filter.Lines, kept), WarningMessages: filter.Warnings}
	for k, i := range kept {
		r.Index[i] = k
	}
	if label == nil || label.Filled() == 0 {
		r.Warnings = plainWording(r.WarningMessages)
		return r
	}
	r.Labels = make([]string, len(kept))
	code := s.Label.coder(label)
	var unlabelled, strangers []int
	stranger := ""
	for k, i := range kept {
		if label.Forms[i] == cell.Missing {
			unlabelled = append(unlabelled, r.Lines[k])
		} else if class := code(i); class >= 0 {
			r.Labels[k] = plain.Line(s.Label.Categories[class])
		} else {
			r.Labels[k] = label.Text(i)
			strangers, stranger = append(strangers, r.Lines[k]), r.Labels[k]
		}
	}
	if unlabelled != nil {
		r.WarningMessages = append(r.WarningMessages, advice.Text("no label on "+phrase.Lines(unlabelled)))
	}
	if strangers != nil && len(s.Label.Categories) > 0 {
		r.WarningMessages = append(r.WarningMessages, advice.Newf("a class that the training data lacked, such as %s, on %s", phrase.Quote(stranger), phrase.Lines(strangers)))
	}
	r.Warnings = plainWording(r.WarningMessages)
	return r
}
