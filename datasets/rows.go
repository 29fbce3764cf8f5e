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
	// Set has the rows that can be scored, with their records, lines and IDs. Where the schema is Numeric and
	// the file has the label, it has Target too, with NaN for a row without one. It has no Y.
	Set
	Labels     []string // for each row, spelled as classes are, or "" where it has none; nil without classes
	GroupNames []string // the different values in the column that the option Group names, if the file has it
	Warnings   []*advice.Message

	// These have a value for every record of the file, whether it can be scored or not.
	Index    []int // its row in the set, or −1
	AllLines []int
	AllIDs   []string   // nil without an ID column
	Cells    [][]string // as written, with the option KeepCells; nil for a LIBSVM file
	Header   []string   // the names of those cells; nil without a header
}

// Read reads a file into the schema's features. Where both files have a header, columns are matched by name, and otherwise
// by position. The label is optional; o.Label may name another column for it. Missing and NA default to the training file's.
// The options that choose features, the task and the kind of data do not apply.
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
	options.Sparse, options.Texts, options.Sample = s.Kind == KindSparse || s.Width > options.Limits.Columns, s.Kind == KindTexts, 0
	options.Trained = &source.Training{Width: s.Width, Decimal: s.Decimal, Dates: s.Dates, Encoding: s.Encoding,
		Pairs: s.Format == format.LIBSVM}
	if s.Named {
		options.Trained.Names = s.names()
	}
	content, err := format.Read(ctx, r, options)
	if err != nil {
		return nil, err
	}
	reader := rowReader{Schema: s, ctx: ctx, options: o, rows: new(Rows)}
	if content.Pairs != nil {
		err = reader.fromPairs(content.Pairs)
	} else {
		err = reader.fromGrid(content.Grid)
	}
	if err != nil {
		return nil, err
	}
	return reader.rows, nil
}

// rowReader reads a file's cells by a schema.
type rowReader struct {
	Schema
	ctx     context.Context
	options ReadOptions
	filter  *grid.Filter
	rows    *Rows
}

func (r *rowReader) warn(messages ...*advice.Message) {
	r.rows.Warnings = append(r.rows.Warnings, messages...)
}

func (r *rowReader) fromPairs(f *grid.Pairs) error {
	r.filter = grid.NewFilter(&f.Records, "cannot score")
	r.warn(f.Warnings...)
	dim, err := r.pairsDim(f)
	if err != nil {
		return err
	}
	if !r.Fill {
		r.removeGaps(r.filter, f)
	}
	kept := r.filter.Kept()
	if r.Kind != KindSparse {
		if err := r.options.Limits.filled().Check(f.Lines[len(f.Lines)-1], len(kept), dim); err != nil {
			return err
		}
	}
	var label, group *grid.Column
	if r.options.Label != roles.None {
		label = f.Labels
	}
	if j, err := roles.PickColumn("group", r.options.Group, roles.NumberedNames(r.Width)); err == nil {
		group = f.Column(numberedName(j), j+f.Base())
	}
	if r.rows.X, err = r.layOut(r.ctx, f, kept, dim); err != nil {
		return err
	}
	return r.finish(kept, label, group)
}

// pairsDim returns the dimension of the points of f, and warns where its indices differ from the training file's.
func (r *rowReader) pairsDim(f *grid.Pairs) (int, error) {
	known, seen := r.Width, f.Top
	if r.Format == format.Table {
		known = r.Dim()
	}
	if r.ZeroBased {
		seen++
	}
	switch {
	case r.Kind == KindTexts:
		return 0, errors.New("the model compares texts, and the file holds index:value pairs")
	case r.Kind == KindMatrix && seen > known && r.Open:
		return seen, nil
	case r.Kind == KindMatrix && seen > known:
		return 0, fmt.Errorf("the rows have %d kernel values, and the model needs one for each of its %d training objects", seen, known)
	case r.Kind == KindMatrix && seen < known:
		r.warn(advice.Newf("the rows have %s for %d training objects: the rest are taken as 0", phrase.Count(max(seen, 0), "kernel value"),
			known))
	case r.Kind == KindMatrix:
	case f.ZeroLine > 0 && !r.ZeroBased:
		return 0, fmt.Errorf("line %d has index 0, but the model's indices start at 1: write both files alike", f.ZeroLine)
	case seen > known && r.Open:
		return seen, nil
	case seen > known:
		r.warn(advice.Newf("the file has %d features and the training data had %d: the rest are ignored", seen, known))
	case r.ZeroBased && f.ZeroLine == 0:
		r.warn(advice.Text("the indices are read from 0, as in the training file, although this file has no index 0"))
	}
	return r.Dim(), nil
}

func (r *rowReader) fromGrid(g *grid.Grid) error {
	if r.implicitFields() && r.Dim() > len(g.Columns) {
		return fmt.Errorf("line %d has %s, but the model needs %d", g.Lines[0], phrase.Count(len(g.Columns), "column"), r.Dim())
	}
	r.Schema = r.withFields()
	columns, label, err := r.match(g, r.options.Label)
	if err != nil {
		return err
	}
	if r.Open && len(columns) > len(r.Fields) {
		r.Fields = numericFields(numberedNames(len(columns)))
	}
	r.warn(g.Warnings...)
	if blank := g.Faults[""]; blank != nil {
		g.Faults["with nothing in it"] = blank
	}
	r.filter = grid.NewFilter(&g.Records, "cannot score")
	if r.Numeric && label != nil {
		if err := r.retype(g, r.Label, label); err != nil {
			return err
		}
	}
	kept, err := r.readFeatures(g, columns)
	if err != nil {
		return err
	}
	r.setIDs(g, kept)
	r.rows.Header, r.rows.Cells = g.Header, g.Cells
	var group *grid.Column
	if j, err := roles.PickColumn("group", r.options.Group, roles.NamesOf(g)); err == nil {
		group = g.Columns[j]
	}
	return r.finish(kept, label, group)
}

// retype reads a column as the training file's was, whatever it looks like in this file.
func (r *rowReader) retype(g *grid.Grid, f Field, c *grid.Column) error {
	switch {
	case r.Kind == KindTexts && f.Name != r.Label.Name, len(f.Categories) > 0 && c.Type != grid.Numbers:
		return nil
	case !f.Date:
		c.ReadNumbers(f.Unit, r.Bounds)
		c.Blank(f.Codes)
	case c.Type != grid.Dates:
		if err := g.ReadDates(r.ctx, []*grid.Column{c}); err != nil {
			return err
		}
	}
	return cmp.Or(c.Doubt, sched.Checkpoint(r.ctx))
}

// readFeatures sets the objects of the rows that can be scored, and returns those rows.
func (r *rowReader) readFeatures(g *grid.Grid, columns []*grid.Column) (kept []int, err error) {
	for k, c := range columns {
		if err := r.retype(g, r.Fields[k], c); err != nil {
			return nil, err
		}
	}
	if !r.Fill {
		r.filter.RemoveGaps(columns...)
	}
	if r.Kind == KindTexts {
		kept = r.filter.Kept()
		r.rows.X = Texts(textsOf(columns[0], kept))
		return kept, nil
	}
	for k, c := range columns {
		code := r.Fields[k].coder(c)
		unknown := func(i int) bool { return code(i) < 0 }
		switch {
		case len(r.Fields[k].Categories) == 0:
			r.filter.Strays(c, r.Fill)
		case r.Fill:
			r.filter.WarnValues(c, "a value that the training data lacked counts as none of its categories", unknown)
		default:
			r.filter.RemoveValues(c, "with a value that the training data lacked", unknown)
		}
	}
	r.filter.WarnShort(g)
	kept = r.filter.Kept()
	if err := r.options.Limits.filled().Check(g.Lines[len(g.Lines)-1], len(kept), r.Dim()); err != nil {
		return nil, err
	}
	x, err := r.points(r.ctx, columns, kept)
	r.rows.X = x
	if r.Kind == KindSparse {
		r.rows.X = NewSparse(x)
	}
	return kept, err
}

// setIDs takes them from the training file's ID column, or else from one that is an ID in this file.
func (r *rowReader) setIDs(g *grid.Grid, kept []int) {
	at := slices.Index(g.Names(), r.ID.Name)
	if g.Header == nil && len(g.Columns) != r.Width {
		at = -1
	}
	for j := 0; j < len(g.Columns) && at < 0; j++ {
		if roles.IsID(g, j) {
			at = j
		}
	}
	if at < 0 {
		return
	}
	r.rows.IDs, r.rows.AllIDs = textsOf(g.Columns[at], kept), make([]string, len(g.Lines))
	for i, record := range g.Numbers {
		r.rows.AllIDs[record] = g.Columns[at].Spelling(i)
	}
}

// finish says where the rows came from, and gives them their labels. The columns may be nil.
func (r *rowReader) finish(kept []int, label, group *grid.Column) (err error) {
	rows, records := r.rows, r.filter.Records
	if x, dense := rows.X.(Points); dense && r.Kind == KindMatrix {
		rows.X = NewMatrixRows(x)
	}
	rows.Lines, rows.Records = records.LinesOf(kept), recordNumbers(records, kept)
	rows.AllLines, rows.Index = records.Lines, slices.Repeat([]int{-1}, len(records.Lines))
	for k, i := range kept {
		rows.Index[records.Numbers[i]] = k
	}
	r.warn(r.filter.Warnings...)
	switch {
	case label == nil || label.Filled() == 0:
	case r.Numeric:
		rows.Target = numbersOf(label, kept)
		if lacking := grid.Where(len(kept), func(k int) bool { return math.IsNaN(rows.Target[k]) }); lacking != nil {
			r.warn(advice.Newf("no number in %s on %s", phrase.Quote(label.Name), phrase.Lines(pick(rows.Lines, lacking))))
		}
	default:
		r.setLabels(label, kept)
	}
	if group != nil {
		rows.GroupNames, rows.Groups, err = groupsOf(r.ctx, group, kept)
	}
	return err
}

func (r *rowReader) setLabels(label *grid.Column, kept []int) {
	labels, code := make([]string, len(kept)), r.Label.coder(label)
	var unlabelled, unknown []int
	example := ""
	for k, i := range kept {
		if label.IsGap(i) {
			unlabelled = append(unlabelled, r.rows.Lines[k])
		} else if class := code(i); class >= 0 {
			labels[k] = plain.Line(r.Label.Categories[class])
		} else {
			labels[k] = label.Text(i)
			unknown, example = append(unknown, r.rows.Lines[k]), labels[k]
		}
	}
	r.rows.Labels = labels
	if unlabelled != nil {
		r.warn(advice.Text("no label on " + phrase.Lines(unlabelled)))
	}
	if unknown != nil && len(r.Label.Categories) > 0 {
		r.warn(advice.Newf("a class that the training data lacked, such as %s, on %s", phrase.Quote(example), phrase.Lines(unknown)))
	}
}
