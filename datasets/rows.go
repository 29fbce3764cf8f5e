package datasets

import (
	"fmt"
	"io"
	"slices"

	"kernellab/advice"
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
	src, err := open(r, o)
	if err != nil {
		return nil, err
	}
	if src.Format == formatLIBSVM || (o.Format == "" && s.Format == formatLIBSVM && s.Width > 1 && onlyLabels(src.head)) {
		return s.readLIBSVM(src)
	}
	return s.readTable(src)
}

func (s Schema) readLIBSVM(src *source) (*Rows, error) {
	f, err := src.scanLIBSVM()
	if err != nil {
		return nil, err
	}
	if f.zeroLine > 0 && !s.ZeroBased {
		return nil, fmt.Errorf("line %d has index 0, but the model's indices start at 1: write both files alike", f.zeroLine)
	}
	dim, known, seen := s.Dim(), s.Width, f.top
	if s.Format == formatTable {
		known = dim
	}
	if s.ZeroBased {
		seen++
	}
	sieve := newSieve(f.lines, "cannot score")
	sieve.remove(f.nonFinite, nonFiniteFault)
	switch {
	case seen > known && s.Open:
		dim = seen
	case seen > known:
		sieve.warnings = append(sieve.warnings, advice.Newf("the file has %d features and the training data had %d: the rest are ignored", seen, known))
	case s.ZeroBased && f.zeroLine == 0:
		sieve.warnings = append(sieve.warnings, advice.Text("the indices are read from 0, as in the training file, although this file has no index 0"))
	}
	rows := sieve.kept()
	if err := src.Limits.check(f.lines[len(f.lines)-1], len(rows), dim); err != nil {
		return nil, err
	}
	label := &f.labels
	if src.Label == noLabel {
		label = nil
	}
	return s.rows(f.points(rows, dim, s.placer()), rows, sieve, label), nil
}

func (s Schema) readTable(src *source) (*Rows, error) {
	var expected []string
	if s.Named {
		expected = s.names()
	}
	layout, err := src.findLayout(expected)
	if err != nil {
		return nil, err
	}
	g, err := src.scanGrid(layout, &s)
	if err != nil {
		return nil, err
	}
	columns, label, err := s.match(g, src.Label)
	if err != nil {
		return nil, err
	}
	if s.Open && len(columns) > len(s.Fields) {
		s.Fields = numericFields(numberedNames(len(columns)))
	}
	sieve := newSieve(g.lines, "cannot score")
	sieve.warnings = g.warnings
	sieve.removeMisfits(g)
	sieve.removeMissing(columns)
	for k, c := range columns {
		if c.doubt != nil {
			return nil, c.doubt
		}
		if len(s.Fields[k].Categories) == 0 {
			sieve.removeStrays(c)
			continue
		}
		code := s.Fields[k].coder(c)
		sieve.removeValues(c, "with a value that the training data lacked", func(i int) bool { return code(i) < 0 })
	}
	sieve.warnShort(g)
	rows := sieve.kept()
	if err := src.Limits.check(g.lines[len(g.lines)-1], len(rows), s.Dim()); err != nil {
		return nil, err
	}
	return s.rows(s.points(columns, rows), rows, sieve, label), nil
}

func (s Schema) rows(x Points, kept []int, sieve *sieve, label *column) *Rows {
	r := &Rows{X: x, Index: slices.Repeat([]int{-1}, len(sieve.lines)), Lines: pick(sieve.lines, kept), WarningMessages: sieve.warnings}
	for k, i := range kept {
		r.Index[i] = k
	}
	if label == nil || label.filled() == 0 {
		r.Warnings = plainWording(r.WarningMessages)
		return r
	}
	r.Labels = make([]string, len(kept))
	code := s.Label.coder(label)
	var unlabelled, strangers []int
	stranger := ""
	for k, i := range kept {
		if label.forms[i] == missing {
			unlabelled = append(unlabelled, r.Lines[k])
		} else if class := code(i); class >= 0 {
			r.Labels[k] = plain.Line(s.Label.Categories[class])
		} else {
			r.Labels[k] = label.text(i)
			strangers, stranger = append(strangers, r.Lines[k]), r.Labels[k]
		}
	}
	if unlabelled != nil {
		r.WarningMessages = append(r.WarningMessages, advice.Text("no label on "+lineList(unlabelled)))
	}
	if strangers != nil && len(s.Label.Categories) > 0 {
		r.WarningMessages = append(r.WarningMessages, advice.Newf("a class that the training data lacked, such as %s, on %s", quote(stranger), lineList(strangers)))
	}
	r.Warnings = plainWording(r.WarningMessages)
	return r
}
