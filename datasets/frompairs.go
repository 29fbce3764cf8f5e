package datasets

import (
	"context"
	"iter"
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
	b.Schema.Format = format.LIBSVM
	if f.Top < 0 {
		return advice.Newf("line %d: no index:value pairs follow the labels; if the file is a table, use %s",
			f.Lines[0], advice.Setting{Name: "format", Value: format.Table})
	}
	label, err := b.pairsLabel(f)
	if err != nil {
		return err
	}
	if done, err := b.tryMatrix(f, label); done || err != nil {
		return err
	}
	b.Schema.Width, b.Schema.ZeroBased = f.Top+1-f.Base(), f.Base() == 0
	named := b.options.named()
	named.Label = ""
	picks, err := roles.Pick(named, roles.NumberedNames(b.Schema.Width))
	if err != nil {
		return err
	}
	if err := b.pairsFields(f, picks); err != nil {
		return err
	}
	rows, err := b.pairsRows(f, label)
	if err != nil {
		return err
	}
	if picks.Group >= 0 {
		if err := b.setGroups(f.Column(numberedName(picks.Group), picks.Group+f.Base()), rows); err != nil {
			return err
		}
	}
	if picks.Time >= 0 {
		b.setTimes(f.Column(numberedName(picks.Time), picks.Time+f.Base()), rows, true)
	}
	b.describePairs(f, picks)
	b.joinPairsCopies(f, rows)
	if b.X, err = b.Schema.layOut(b.ctx, f, rows, b.Schema.Dim()); err != nil {
		return err
	}
	b.Features, _ = b.Schema.Features()
	if label != nil && b.options.Task != TaskNone {
		b.Summary = advice.Newf("the label is first on each line, and is predicted from %s; %s leaves some out",
			phrase.Count(b.Schema.Dim(), "feature"), phrase.Setting("exclude"))
	}
	if len(b.Schema.Excluded) > 0 {
		b.note(advice.Text("the features after one that is left out move down by one place"))
	}
	if b.Schema.ZeroBased {
		b.note(advice.Text("the indices start at 0, so index 0 is x1"))
	}
	b.noteGaps()
	return nil
}

func (b *builder) joinPairsCopies(f *grid.Pairs, rows []int) {
	place := b.Schema.placer()
	cells := func(row int) iter.Seq2[int, uint64] {
		return func(yield func(int, uint64) bool) {
			indices, values := f.Row(rows[row])
			for k, index := range indices {
				if j := place(int(index)); j >= 0 && values[k] != 0 && !yield(j, math.Float64bits(values[k])) {
					return
				}
			}
		}
	}
	keys := make([]uint64, len(rows))
	for row := range keys {
		for j, key := range cells(row) {
			keys[row] = grid.Mix(keys[row]+key) + uint64(j)
		}
	}
	b.joinCopies(keys, cells)
}

// pairsLabel describes and judges the label. It returns nil if none is wanted.
func (b *builder) pairsLabel(f *grid.Pairs) (label *grid.Column, err error) {
	b.Columns = []Column{{Name: f.Labels.Name, Role: roles.Ignored, Examples: f.Labels.Examples}}
	switch option := b.options.Label; {
	case option == roles.None:
		return nil, nil
	case option != "" && !strings.EqualFold(option, f.Labels.Name):
		return nil, advice.Newf("%s %s: the label of a LIBSVM file always comes first, so only %s applies",
			phrase.Setting("label"), phrase.Quote(option), advice.Setting{Name: "label", Value: roles.None})
	}
	b.Columns[0].Role = roles.Label
	task := b.options.Task
	const tooFewToRepeat = 10
	if task == "" && f.Rows() < tooFewToRepeat && !f.Labels.HasFractions() { // as svm-train takes them by default
		task = TaskClasses
	}
	b.Schema.Numeric, err = roles.IsMeasurement(f.Labels, task)
	return f.Labels, err
}

// pairsFields chooses between dense and sparse points, and puts their features in the schema.
func (b *builder) pairsFields(f *grid.Pairs, picks roles.Picks) error {
	s := &b.Schema
	for _, j := range picks.Features {
		s.Fields = append(s.Fields, Field{Name: numberedName(j), Position: j + 1})
	}
	s.Kind = KindSparse
	if picks.Features == nil {
		for _, j := range picks.Excluded {
			s.Excluded = append(s.Excluded, j+1)
		}
	}
	limits := b.options.Limits.filled()
	if b.options.SkipUnused && picks.Features == nil && s.Width > max(limits.Columns, len(f.Indices)) {
		b.useOnlyPresent(f, picks)
	}
	// Only dense points have gaps to fill. A file without any is left as svm-train would take it.
	fill := b.options.Missing == MissingFill || (b.options.Missing == "" && f.Gaps != nil)
	tooLarge := limits.Check(f.Lines[len(f.Lines)-1], len(f.Lines), s.Dim())
	if b.options.Allow&AllowSparse != 0 && (tooLarge != nil || (!fill && isSparse(len(f.Lines), s.Dim(), len(f.Values)))) {
		return nil
	}
	if tooLarge != nil {
		return tooLarge
	}
	*s = s.withFields()
	s.Kind, s.Fill = KindPoints, fill
	return nil
}

// useOnlyPresent makes the indices that some row has the only features, so that the cost follows them and not the highest.
func (b *builder) useOnlyPresent(f *grid.Pairs, picks roles.Picks) {
	s := &b.Schema
	s.Excluded = nil
	for _, index := range slices.Compact(slices.Sorted(slices.Values(f.Indices))) {
		if j := int(index) - f.Base(); !picks.Excludes(j) {
			s.Fields = append(s.Fields, Field{Name: numberedName(j), Position: j + 1})
		}
	}
	b.note(advice.Newf("only %d of the %d indices are in any row, and scaling makes the others 0, so they are left out", len(s.Fields),
		s.Width))
}

// isSparse reports whether points are many and empty enough to be worth storing without their zeros.
func isSparse(rows, dim, nonZeros int) bool {
	const leastDim, leastCells, cellsPerValue = 256, 1 << 16, 10
	return dim >= leastDim && rows*dim >= max(leastCells, cellsPerValue*nonZeros)
}

// pairsRows drops the rows that cannot be used, and sets the labels of the others.
func (b *builder) pairsRows(f *grid.Pairs, label *grid.Column) ([]int, error) {
	filter := grid.NewFilter(&f.Records, "dropped")
	if !b.Schema.Fill {
		b.Schema.removeGaps(filter, f)
	}
	return b.keep(filter, label, nil)
}

// removeGaps leaves out the rows of f that lack a value for one of the schema's features.
func (s Schema) removeGaps(filter *grid.Filter, f *grid.Pairs) {
	if f.Gaps == nil {
		return
	}
	place := s.placer()
	filter.Remove(advice.Text("with a missing or infinite value"), func(i int) bool {
		indices, values := f.Row(i)
		for k, index := range indices {
			if math.IsNaN(values[k]) && place(int(index)) >= 0 {
				return true
			}
		}
		return false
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
		c := Column{Name: numberedName(j), Option: numberedName(j), Role: roles.Number}
		if place(j+base) < 0 {
			c.Role, c.Excluded = picks.Unused(j).Role, picks.Excludes(j) && j != picks.Group
		}
		for i := range f.Labels.Examples {
			c.Examples = append(c.Examples, cell.Spell(f.At(i, j+base)))
		}
		b.Columns = append(b.Columns, c)
	}
}
