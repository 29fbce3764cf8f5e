package datasets

import (
	"context"
	"math"
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/format"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/roles"
	"kernellab/internal/base/sched"
)

// fromPairs drops the rows of a LIBSVM file that cannot be used, and lays out the rest.
func (b *builder) fromPairs(f *grid.Pairs) error {
	b.setFormat(format.LIBSVM)
	if f.Top < 0 {
		return advice.Newf("line %d: no index:value pairs follow the labels; if the file is a table, use %s", f.Lines[0], advice.Setting{Name: "format", Value: format.Table})
	}
	label, err := b.pairsLabel(f)
	if err != nil {
		return err
	}
	if done, err := b.tryMatrix(f, label); done || err != nil {
		return err
	}
	b.Schema.Width, b.Schema.ZeroBased = f.Top+1-f.Base(), f.Base() == 0
	picks, err := roles.Pick(b.options.Features, b.options.Exclude, b.options.Group, roles.NumberedNames(b.Schema.Width))
	if err != nil {
		return err
	}
	if err := b.pairsFields(f, picks); err != nil {
		return err
	}
	var group *grid.Column
	if picks.Group >= 0 {
		group = f.Column(numberedName(picks.Group), picks.Group+f.Base())
	}
	rows, err := b.pairsRows(f, label, group)
	if err != nil {
		return err
	}
	b.describePairs(f, picks)
	data, err := b.Schema.layOut(b.ctx, f, rows, b.Schema.Dim())
	if err != nil {
		return err
	}
	b.Set = b.WithData(data)
	b.Features = b.Schema.features()
	if len(b.Schema.Excluded) > 0 {
		b.note(advice.Text("the features after one that is left out move down by one place"))
	}
	if b.Schema.ZeroBased {
		b.note(advice.Text("the indices start at 0, so index 0 is x1"))
	}
	b.noteGaps()
	return nil
}

// pairsLabel describes and judges the label. It returns nil if none is wanted.
func (b *builder) pairsLabel(f *grid.Pairs) (label *grid.Column, err error) {
	none := advice.Setting{Name: "label", Value: roles.NoLabel}
	b.Columns = []Column{{Name: f.Labels.Name, Examples: f.Labels.Examples}}
	switch option := b.options.Label; {
	case option == roles.NoLabel:
		b.Columns[0].setRole(roles.Ignored, advice.Newf("%s", none))
		return nil, nil
	case option != "" && !strings.EqualFold(option, f.Labels.Name):
		return nil, advice.Newf("%s %s: the label of a LIBSVM file always comes first, so only %s applies", phrase.Setting("label"), phrase.Quote(option), none)
	}
	b.Columns[0].setRole(roles.Label, advice.Text("first on each line"))
	b.Schema.Numeric, err = roles.JudgeLabel(&f.Labels, f.Lines, b.options.Task, true)
	return &f.Labels, err
}

// pairsFields chooses between dense and sparse points, and puts their features in the schema.
func (b *builder) pairsFields(f *grid.Pairs, picks roles.Picks) error {
	s := &b.Schema
	for _, j := range picks.Features {
		s.Fields = append(s.Fields, Field{Name: numberedName(j), Position: j + 1})
	}
	if s.Kind = KindSparse; picks.Features == nil {
		for _, j := range picks.Excluded {
			s.Excluded = append(s.Excluded, j+1)
		}
	}
	tooLarge := b.options.Limits.filled().Check(f.Lines[len(f.Lines)-1], len(f.Lines), s.Dim())
	if b.options.allowsSparse() && (tooLarge != nil || isSparse(len(f.Lines), s.Dim(), len(f.Values))) {
		return nil
	}
	if tooLarge != nil {
		return tooLarge
	}
	*s = s.withFields()
	s.Kind, s.Fill = "", b.options.Missing == MissingFill
	return nil
}

// isSparse reports whether points are many and empty enough to be worth storing without their zeros.
func isSparse(rows, dim, nonZeros int) bool {
	const leastDim, leastCells, cellsPerValue = 256, 1 << 16, 10
	return dim >= leastDim && rows*dim >= max(leastCells, cellsPerValue*nonZeros)
}

// pairsRows drops the rows that cannot be used, and sets the labels and groups of the others.
func (b *builder) pairsRows(f *grid.Pairs, label, group *grid.Column) ([]int, error) {
	filter := b.newFilter(f.Lines)
	if !b.Schema.Fill {
		filter.RemoveGaps(b.Schema.gapRows(f))
	}
	required := slices.DeleteFunc([]*grid.Column{label, group}, func(c *grid.Column) bool { return c == nil })
	filter.RemoveMissing(required, required...)
	if b.Schema.Numeric {
		filter.RemoveNonNumeric(label)
	}
	return b.keepLabelled(filter, label, group)
}

// gapRows returns the rows of f that lack a value for one of the schema's features.
func (s Schema) gapRows(f *grid.Pairs) []int {
	place := s.placer()
	return slices.DeleteFunc(slices.Clone(f.Gaps), func(i int) bool {
		indices, values := f.Row(i)
		for k, index := range indices {
			if math.IsNaN(values[k]) && place(int(index)) >= 0 {
				return false
			}
		}
		return true
	})
}

// layOut returns the given rows of f as points: sparse if the schema says so, else dense.
// Sparse points take over the memory of f's pairs, so the rows must rise.
func (s Schema) layOut(ctx context.Context, f *grid.Pairs, rows []int, dim int) (Data, error) {
	place := s.placer()
	if s.Kind != KindSparse {
		values, err := f.Dense(ctx, rows, dim, place)
		return Points{Dim: dim, Values: values}, err
	}
	x := Sparse{Dim: dim, Starts: make([]int, 1, len(rows)+1), Indices: f.Indices[:0], Values: f.Values[:0]}
	for _, i := range rows {
		if err := sched.Checkpoint(ctx); err != nil {
			return nil, err
		}
		indices, values := f.Row(i)
		start := len(x.Values)
		for k, index := range indices {
			if j := place(int(index)); j >= 0 && values[k] != 0 {
				x.Indices = append(x.Indices, int32(j))
				x.Values = append(x.Values, values[k])
			}
		}
		grid.SortPairs(x.Indices[start:], x.Values[start:]) // the option Features may reorder them
		x.Starts = append(x.Starts, len(x.Values))
	}
	return x, nil
}

// describePairs adds the features to the table's columns.
func (b *builder) describePairs(f *grid.Pairs, picks roles.Picks) {
	described := b.Schema.Width
	if b.Schema.Kind != "" || described > b.options.Limits.filled().Columns {
		described = min(described, maxDescribed)
	}
	place, base := b.Schema.placer(), 1
	if b.Schema.ZeroBased {
		base = 0
	}
	for j := range described {
		c := Column{Name: numberedName(j), Role: roles.Number}
		if place(j+base) < 0 {
			pickedRole(&c, picks, j)
		}
		for i := range f.Labels.Examples {
			c.Examples = append(c.Examples, cell.Spell(f.At(i, j+base)))
		}
		b.Columns = append(b.Columns, c)
	}
}
