package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/plain"
	"kernellab/internal/experiment"
)

// mostOfAFile keeps two files within the limit of the test.
const mostOfAFile = 10_000

// TwoFiles tests e's file against another. A column that looks like a label is compared like any other, unless it is named as one.
func (w *Workspace) TwoFiles(ctx context.Context, e experiment.Experiment, second string, permutations int) (*MMD, error) {
	d, err := w.pooled(ctx, e.Source, second)
	if err != nil {
		return nil, err
	}
	all := d.Raw
	if most := cmp.Or(e.N, 2*mostOfAFile); all.Len() > most {
		rows := all.SortedRows()
		random := rand.New(rand.NewPCG(e.Seed, 4))
		for side := range rows { // the smaller file keeps all that it can
			random.Shuffle(len(rows[side]), func(i, j int) { rows[side][i], rows[side][j] = rows[side][j], rows[side][i] })
			rows[side] = rows[side][:min(len(rows[side]), max(most/2, most-len(rows[1-side])))]
		}
		d.Raw = all.Select(slices.Concat(rows...))
		d.Notes = append(d.Notes, advice.Newf("MMD² is of a random sample of %d of the %d rows, seed %d", d.Raw.Len(), all.Len(), e.Seed))
	}
	if d.Scaler, err = d.Raw.FitScaler(d.Scaling, d.Schema.Fill); err != nil {
		return nil, err
	}
	scaled, err := d.Scaler.TransformData(d.Raw.X, w.Limits)
	if err != nil {
		return nil, err
	}
	d.Train = d.Raw.WithData(scaled)
	if err := w.allow(d.Train.Len(), d.Train.Points().Dim); err != nil {
		return nil, err
	}
	t := &MMD{Data: d, Pair: [2]int{0, 1}, Set: d.Train}
	if t.Resolved, err = experiment.Kernel(e.Kernel).InUnits(d.Scaler).ResolveOn(scaled); err != nil {
		return nil, err
	}
	if t.MMD, err = engine.NewMMD(ctx, t.Resolved, d.Train, 0, 1, permutations, e.Seed); err != nil {
		return nil, err
	}
	t.Columns, err = testColumns(ctx, t.Resolved, d.Schema, all)
	return t, err
}

// pooled reads both files by one schema into Raw, with the file as each row's class.
func (w *Workspace) pooled(ctx context.Context, s experiment.Source, second string) (*Data, error) {
	names := [2]string{s.File, second}
	var tables [2]*Table
	var err error
	for side, name := range names {
		if tables[side], err = w.unlabelled(ctx, s, name); err != nil {
			return nil, err
		}
	}
	d := &Data{Scaling: datasets.Standard}
	if err := d.shareColumns(names, tables); err != nil {
		return nil, err
	}
	if d.Schema.Format == "libsvm" || d.Schema.Kind != datasets.KindPoints {
		d.Scaling = datasets.NoScaling
	}
	if s.Scale != "auto" {
		d.Scaling = datasets.Scaling(s.Scale)
	}
	d.Raw.Classes = []string{FileTitle(names[0]), FileTitle(names[1])}
	if d.Raw.Classes[0] == d.Raw.Classes[1] {
		d.Raw.Classes = []string{plain.Line(names[0]), plain.Line(names[1])}
	}
	o := s.Read
	o.Label, o.Group = "", ""
	for side, name := range names {
		rows, err := w.ReadAlike(ctx, name, d.Schema, o)
		if err != nil {
			return nil, err
		}
		d.Raw.X, d.Raw.Y = appended(d.Raw.X, rows.X), append(d.Raw.Y, slices.Repeat([]int{side}, rows.Len())...)
		d.Warnings, d.Dropped = append(d.Warnings, rows.Warnings...), d.Dropped+len(rows.Index)-rows.Len()
		for _, unit := range recordUnits(rows.Records, tables[side].Set) {
			d.Raw.Groups = append(d.Raw.Groups, 2*unit+side) // two files may well count their patients from 1
		}
	}
	if units := d.Raw.MaxFolds(datasets.Shuffled); units < d.Raw.Len() {
		d.Notes = append(d.Notes, advice.Newf("%d groups, sets of copies or stretches of time are what is counted, and not their rows", units))
	} else {
		d.Raw.Groups = nil
	}
	_, d.Raw.Indicators = d.Schema.Features()
	d.Total = d.Raw.Len()
	return d, nil
}

// recordUnits numbers the group or the stretch of time that each record has in its own table. Any other is a unit by itself.
func recordUnits(records []int, table datasets.Set) (units []int) {
	own := table.Units()
	for _, record := range records {
		if row, found := slices.BinarySearch(table.Records, record); found && own != nil {
			units = append(units, own[row])
		} else {
			units = append(units, -record)
		}
	}
	return units
}

// unlabelled reads a file with every column of numbers or categories as a feature. A column of text stands alone.
func (w *Workspace) unlabelled(ctx context.Context, s experiment.Source, name string) (*Table, error) {
	s.File, s.N, s.Read.Task = name, 0, datasets.TaskNone
	t, err := w.Table(ctx, s)
	if err != nil || s.Read.Label != "" || t.Schema.Label.Name == "" || t.Schema.Format == "libsvm" || !t.IsDense() {
		return t, err
	}
	s.Read.Label = "none"
	return w.Table(ctx, s)
}

// shareColumns sets the schema: the columns that both files have, each with the categories of both.
func (d *Data) shareColumns(names [2]string, tables [2]*Table) error {
	a, b := tables[0].Schema, tables[1].Schema
	switch {
	case a.Kind == datasets.KindMatrix || b.Kind == datasets.KindMatrix:
		return advice.Newf("two kernel matrices do not compare their objects with each other: give one, with the sample as its %s",
			advice.Setting{Name: "label"})
	case a.Format == "libsvm" && b.Format == "libsvm":
		width := max(a.Width, b.Width)
		d.Schema = datasets.Schema{Format: a.Format, Width: width + 1, Kind: datasets.KindSparse, ZeroBased: a.ZeroBased || b.ZeroBased}
		if a.ZeroBased == b.ZeroBased {
			d.Schema.Width = width
		}
		return nil
	}
	d.Schema, d.Schema.Fields, d.Schema.Label, d.Schema.Decimal, d.Schema.Dates = a, nil, datasets.Field{}, "", ""
	if a.Decimal == "" || b.Decimal == "" || a.Decimal == b.Decimal {
		d.Schema.Decimal = cmp.Or(a.Decimal, b.Decimal)
	}
	d.Schema.Dates = cmp.Or(a.Dates, b.Dates)
	var lone, unlike []string
	for _, c := range tables[0].Columns {
		if !isComparable(c) && !c.Excluded {
			unlike = append(unlike, strconv.Quote(c.Name))
		}
	}
	if unlike != nil {
		d.Notes = append(d.Notes, advice.Newf("not compared, as IDs, times, groups, labels or free text: %s", strings.Join(unlike, ", ")))
	}
	for _, f := range slices.Concat(a.Fields, b.Fields) {
		named := func(c datasets.Column) bool { return c.Name == f.Name }
		inA, inB := slices.IndexFunc(tables[0].Columns, named), slices.IndexFunc(tables[1].Columns, named)
		at := slices.IndexFunc(d.Schema.Fields, func(own datasets.Field) bool { return own.Name == f.Name })
		switch {
		case inA < 0 || inB < 0:
			lone = append(lone, strconv.Quote(f.Name))
		case !isComparable(tables[0].Columns[inA]) || !isComparable(tables[1].Columns[inB]):
		case at < 0:
			f.Position = inA + 1
			d.Schema.Fields = append(d.Schema.Fields, f)
		case d.Schema.Fields[at].Categories != nil:
			own := &d.Schema.Fields[at]
			own.Categories = slices.Compact(slices.Sorted(slices.Values(slices.Concat(own.Categories, f.Categories))))
		}
	}
	if d.Schema.Fields == nil || a.Kind != b.Kind {
		return fmt.Errorf("%s and %s have no column of features in common", FileTitle(names[0]), FileTitle(names[1]))
	}
	if lone != nil {
		d.Warnings = append(d.Warnings, advice.Newf("left out what only one of the files has: %s", strings.Join(lone, ", ")))
	}
	return nil
}

// isComparable also takes a column that one file has no use for because it is constant there. An ID, a group or a time always differs.
func isComparable(c datasets.Column) bool {
	if c.Role == "ignored" {
		return !c.Excluded && len(slices.Compact(slices.Clone(c.Examples))) <= 1
	}
	return !slices.Contains([]string{"label", "group", "time"}, c.Role)
}

// appended returns the rows of a, which may be nil, and then those of b.
func appended(a, b datasets.Data) datasets.Data {
	switch a := a.(type) {
	case datasets.Points:
		return datasets.Points{Dim: a.Dim, Values: slices.Concat(a.Values, b.(datasets.Points).Values)}
	case datasets.Texts:
		return slices.Concat(a, b.(datasets.Texts))
	case datasets.Sparse:
		next, starts := b.(datasets.Sparse), slices.Clone(a.Starts)
		for _, start := range next.Starts[1:] {
			starts = append(starts, len(a.Values)+start)
		}
		return datasets.Sparse{
			Dim: a.Dim, Starts: starts, Indices: slices.Concat(a.Indices, next.Indices), Values: slices.Concat(a.Values, next.Values),
		}
	}
	return b
}
