package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/format"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/roles"
	"kernellab/datasets/internal/source"
	"kernellab/internal/base/plain"
	"kernellab/internal/base/sched"
)

// Rows is a file read for a model to score.
type Rows struct {
	X        Data     // the rows that can be scored
	Index    []int    // for every data row of the file, its row in X, or −1
	Labels   []string // for each row of X, spelled as classes are, or "" where it has none; nil without classes
	Lines    []int    // for each row of X
	Warnings []string

	// WarningMessages is Warnings, for a front end that words the settings itself.
	WarningMessages []*advice.Message

	Target []float64 // in place of Labels, where the schema is Numeric; NaN where a row has none

	GroupNames []string // the different values in the column that the option Group names, if the file has it
}

// Data returns the rows that can be scored, whatever their kind.
func (r *Rows) Data() Data { return Set{X: r.X}.Data() }

func (r *Rows) warn(messages ...*advice.Message) {
	r.WarningMessages = append(r.WarningMessages, messages...)
	r.Warnings = append(r.Warnings, plainWording(messages)...)
}

// Read reads a file into the schema's features. Where both files have a header, columns are
// matched by name, and otherwise by position. The label is optional; o.Label may name another
// column for it. Missing and NA default to the training file's, and so does Encoding unless
// the file is UTF-8. The options that choose features, the task and the kind of data do not apply.
func (s Schema) Read(r io.Reader, o ReadOptions) (*Rows, error) {
	return s.ReadContext(context.Background(), r, o)
}

// ReadContext is [Schema.Read] that stops soon after ctx is done.
func (s Schema) ReadContext(ctx context.Context, r io.Reader, o ReadOptions) (*Rows, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	o, err := o.checked()
	if err != nil {
		return nil, err
	}
	o.NA, s.Fill = cmp.Or(o.NA, s.NA), s.Fill && o.Missing != MissingDrop
	options := o.forSource()
	options.Sparse, options.Texts = s.Kind == KindSparse, s.Kind == KindTexts
	options.Trained = &source.Training{Width: s.Width, Decimal: s.Decimal, Encoding: s.Encoding, Pairs: s.Format == format.LIBSVM}
	if s.Named {
		options.Trained.Names = s.names()
	}
	content, err := format.Read(ctx, r, options)
	if err != nil {
		return nil, err
	}
	var rows *Rows
	if content.Pairs != nil {
		rows, err = s.pairsRows(ctx, content.Pairs, o)
	} else {
		rows, err = s.gridRows(ctx, content.Grid, o)
	}
	if err != nil {
		return nil, err
	}
	if c := s.groupColumn(content.Grid, content.Pairs, o.Group); c != nil {
		if err := c.RememberAll(ctx); err != nil {
			return nil, err
		}
		scored := grid.Where(len(rows.Index), func(i int) bool { return rows.Index[i] >= 0 })
		if rows.GroupNames, _, err = c.Levels(ctx, scored); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// groupColumn returns the column that the option Group names in a table or else in pairs, or nil.
func (s Schema) groupColumn(g *grid.Grid, f *grid.Pairs, option string) *grid.Column {
	switch {
	case option == "":
	case f != nil:
		if j, err := roles.PickColumn("group", option, roles.NumberedNames(s.Width)); err == nil {
			return f.Column(numberedName(j), j+f.Base())
		}
	default:
		if j, err := roles.PickColumn("group", option, roles.NamesOf(g)); err == nil {
			return g.Columns[j]
		}
	}
	return nil
}

// newFilter returns the filter of the rows to score on the given lines.
func (s Schema) newFilter(lines []int, warnings []*advice.Message, o ReadOptions) *grid.RowFilter {
	filter := grid.NewRowFilter(lines, "cannot score")
	filter.Warnings = warnings
	if s.Kind == "" && o.Missing != MissingDrop {
		filter.FillAdvice = advice.Newf("a model fitted with %s scores every row", advice.Setting{Name: "missing", Value: MissingFill})
	}
	return filter
}

func (s Schema) pairsRows(ctx context.Context, f *grid.Pairs, o ReadOptions) (*Rows, error) {
	filter := s.newFilter(f.Lines, f.Warnings, o)
	dim, err := s.pairsDim(f, filter)
	if err != nil {
		return nil, err
	}
	if !s.Fill {
		filter.RemoveGaps(s.gapRows(f))
	}
	rows := filter.Kept()
	if s.Kind != KindSparse {
		if err := o.Limits.filled().Check(f.Lines[len(f.Lines)-1], len(rows), dim); err != nil {
			return nil, err
		}
	}
	data, err := s.layOut(ctx, f, rows, dim)
	if err != nil {
		return nil, err
	}
	label := &f.Labels
	if o.Label == roles.NoLabel {
		label = nil
	}
	return s.rows(ctx, data, rows, filter, label)
}

// pairsDim returns the dimension of the points of f, and warns where its indices differ from the training file's.
func (s Schema) pairsDim(f *grid.Pairs, filter *grid.RowFilter) (int, error) {
	known, seen := s.Width, f.Top
	if s.Format == format.Table {
		known = s.Dim()
	}
	if s.ZeroBased {
		seen++
	}
	switch {
	case s.Kind == KindTexts:
		return 0, errors.New("the model compares texts, and the file holds index:value pairs")
	case s.Kind == KindMatrix && seen > known && s.Open:
		return seen, nil
	case s.Kind == KindMatrix && seen > known:
		return 0, fmt.Errorf("the rows have %d kernel values, and the model needs one for each of its %d training objects", seen, known)
	case s.Kind == KindMatrix && seen < known:
		filter.Warnings = append(filter.Warnings, advice.Newf("the rows have %s for %d training objects: the rest are taken as 0", phrase.Count(max(seen, 0), "kernel value"), known))
	case s.Kind == KindMatrix:
	case f.ZeroLine > 0 && !s.ZeroBased:
		return 0, fmt.Errorf("line %d has index 0, but the model's indices start at 1: write both files alike", f.ZeroLine)
	case seen > known && s.Open:
		return seen, nil
	case seen > known:
		filter.Warnings = append(filter.Warnings, advice.Newf("the file has %d features and the training data had %d: the rest are ignored", seen, known))
	case s.ZeroBased && f.ZeroLine == 0:
		filter.Warnings = append(filter.Warnings, advice.Text("the indices are read from 0, as in the training file, although this file has no index 0"))
	}
	return s.Dim(), nil
}

func (s Schema) gridRows(ctx context.Context, g *grid.Grid, o ReadOptions) (*Rows, error) {
	if s.implicitFields() && s.Dim() > len(g.Columns) {
		return nil, fmt.Errorf("line %d has %s, but the model needs %d", g.Lines[0], phrase.Count(len(g.Columns), "column"), s.Dim())
	}
	s = s.withFields()
	columns, label, err := s.match(g, o.Label)
	if err != nil {
		return nil, err
	}
	if s.Open && len(columns) > len(s.Fields) {
		s.Fields = numericFields(numberedNames(len(columns)))
	}
	if s.Numeric && label != nil && label.Doubt != nil {
		return nil, label.Doubt
	}
	filter := s.newFilter(g.Lines, g.Warnings, o)
	filter.RemoveNonData(g)
	if !s.Fill {
		filter.RemoveMissing(columns)
	}
	if s.Kind == KindTexts {
		rows := filter.Kept()
		texts, err := columnTexts(ctx, columns[0], rows)
		if err != nil {
			return nil, err
		}
		return s.rows(ctx, texts, rows, filter, label)
	}
	for k, c := range columns {
		if err := s.checkValues(ctx, s.Fields[k], c, filter); err != nil {
			return nil, err
		}
	}
	filter.WarnShort(g)
	rows := filter.Kept()
	if err := o.Limits.filled().Check(g.Lines[len(g.Lines)-1], len(rows), s.Dim()); err != nil {
		return nil, err
	}
	x, err := s.points(ctx, columns, rows)
	if err != nil {
		return nil, err
	}
	if s.Kind == KindSparse {
		return s.rows(ctx, NewSparse(x), rows, filter, label)
	}
	return s.rows(ctx, x, rows, filter, label)
}

// checkValues removes the rows whose cell does not fit its field. With Fill, it only warns of them.
func (s Schema) checkValues(ctx context.Context, f Field, c *grid.Column, filter *grid.RowFilter) error {
	if c.Doubt != nil {
		return c.Doubt
	}
	if err := c.RememberAll(ctx); err != nil {
		return err
	}
	code := f.coder(c)
	unknown := func(i int) bool { return code(i) < 0 }
	switch {
	case len(f.Categories) == 0 && s.Fill:
		filter.WarnNonNumeric(c)
	case len(f.Categories) == 0:
		filter.RemoveNonNumeric(c)
	case s.Fill:
		filter.WarnValues(c, "a value that the training data lacked counts as none of its categories", unknown)
	default:
		filter.RemoveValues(c, "with a value that the training data lacked", unknown)
	}
	return sched.Checkpoint(ctx)
}

func (s Schema) rows(ctx context.Context, data Data, kept []int, filter *grid.RowFilter, label *grid.Column) (*Rows, error) {
	r := &Rows{X: data, Index: slices.Repeat([]int{-1}, len(filter.Lines)), Lines: pick(filter.Lines, kept)}
	if x, dense := data.(Points); dense && s.Kind == KindMatrix {
		r.X = NewMatrixRows(x)
	}
	for k, i := range kept {
		r.Index[i] = k
	}
	r.warn(filter.Warnings...)
	switch {
	case label == nil || label.Filled() == 0:
	case s.Numeric:
		r.setTarget(label, kept)
	default:
		if err := label.RememberAll(ctx); err != nil {
			return nil, err
		}
		r.setLabels(s.Label, label, kept)
	}
	return r, nil
}

func (r *Rows) setTarget(label *grid.Column, kept []int) {
	r.Target = make([]float64, len(kept))
	var unlabelled []int
	for k, i := range kept {
		if r.Target[k] = label.Number(i); math.IsNaN(r.Target[k]) {
			unlabelled = append(unlabelled, r.Lines[k])
		}
	}
	if unlabelled != nil {
		r.warn(advice.Newf("no number in %s on %s", phrase.Quote(label.Name), phrase.Lines(unlabelled)))
	}
}

func (r *Rows) setLabels(classes Field, label *grid.Column, kept []int) {
	r.Labels = make([]string, len(kept))
	code := classes.coder(label)
	var unlabelled, unknown []int
	example := ""
	for k, i := range kept {
		if label.Forms[i] == cell.Missing {
			unlabelled = append(unlabelled, r.Lines[k])
		} else if class := code(i); class >= 0 {
			r.Labels[k] = plain.Line(classes.Categories[class])
		} else {
			r.Labels[k] = label.Text(i)
			unknown, example = append(unknown, r.Lines[k]), r.Labels[k]
		}
	}
	if unlabelled != nil {
		r.warn(advice.Text("no label on " + phrase.Lines(unlabelled)))
	}
	if unknown != nil && len(classes.Categories) > 0 {
		r.warn(advice.Newf("a class that the training data lacked, such as %s, on %s", phrase.Quote(example), phrase.Lines(unknown)))
	}
}
