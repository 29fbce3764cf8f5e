package datasets

import (
	"context"
	"math"

	"kernellab/advice"
	"kernellab/datasets/internal/format"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/roles"
	"kernellab/internal/base/sched"
)

// builder makes a table from a file's cells. This file has the steps that all formats share.
type builder struct {
	*Table
	ctx     context.Context
	options ReadOptions
}

// maxDescribed is the number of features that Table.Columns lists for sparse points or a matrix.
const maxDescribed = 100

func (b *builder) setFormat(name string) { b.Format, b.Schema.Format = name, name }

// newFilter returns the filter of the training rows on the given lines.
func (b *builder) newFilter(lines []int) *grid.RowFilter {
	filter := grid.NewRowFilter(lines, "dropped")
	filter.Training = true
	if b.Schema.Kind == "" {
		filter.FillAdvice = advice.Newf("%s keeps rows that lack a feature", advice.Setting{Name: "missing", Value: MissingFill})
	}
	return filter
}

// keep records what the filter did, and returns the rows that are left.
func (b *builder) keep(filter *grid.RowFilter) ([]int, error) {
	rows := filter.Kept()
	if len(rows) == 0 && b.Format == format.LIBSVM {
		return nil, advice.Newf("no row is left: %s", phrase.Join(filter.Warnings, "; "))
	}
	if len(rows) == 0 {
		return nil, filter.NothingLeft()
	}
	b.Lines, b.Dropped = pick(filter.Lines, rows), len(filter.Lines)-len(rows)
	b.warn(filter.Warnings...)
	return rows, sched.Checkpoint(b.ctx)
}

// setLabels takes the classes, or the numeric target, from a column. It does nothing without one.
func (b *builder) setLabels(c *grid.Column, rows []int) (err error) {
	if c == nil {
		return nil
	}
	b.Schema.Label.Name = c.Name
	if b.Schema.Numeric {
		b.Target = pick(c.Values, rows)
		if b.options.Task == TaskAuto {
			b.note(advice.Newf("%s is a measurement, so it is predicted as a number and not as classes", phrase.Quote(c.Name)))
		}
		return nil
	}
	if b.Classes, b.Y, err = c.Levels(b.ctx, rows); err != nil {
		return err
	}
	b.Schema.Label.Categories = b.Classes
	b.ClassWarnings = roles.ClassWarnings(c.Name, b.Classes, b.Y, b.Lines)
	if hint := roles.RegressionHint(c.Name, b.Classes); hint != nil && b.options.Task == TaskAuto {
		b.ClassWarnings = append(b.ClassWarnings, hint)
	}
	b.warn(b.ClassWarnings...)
	return nil
}

// keepLabelled is keep, and also gives the rows their labels and groups.
func (b *builder) keepLabelled(filter *grid.RowFilter, label, group *grid.Column) ([]int, error) {
	rows, err := b.keep(filter)
	if err != nil {
		return nil, err
	}
	if err := b.setLabels(label, rows); err != nil {
		return nil, err
	}
	return rows, b.setGroups(group, rows)
}

// setGroups numbers the groups in the order of their names. It does nothing without a column.
func (b *builder) setGroups(c *grid.Column, rows []int) error {
	if c == nil {
		return nil
	}
	if err := c.RememberAll(b.ctx); err != nil {
		return err
	}
	names, groups, err := c.Levels(b.ctx, rows)
	if err != nil {
		return err
	}
	if len(names) < 2 {
		return advice.Newf("%s: column %s has one value, and folds need at least two groups", phrase.Setting("group"), phrase.Quote(c.Name))
	}
	b.Groups, b.GroupNames = groups, names
	b.note(advice.Newf("each of the %d groups in %s stays within one fold", len(names), phrase.Quote(c.Name)))
	return nil
}

// noteGaps says how many values are left for the scaler to fill.
func (b *builder) noteGaps() {
	if !b.Schema.Fill {
		return
	}
	var names []string
	gaps, named := 0, make([]bool, b.Points().Dim)
	for at, v := range b.Points().Values {
		if !math.IsNaN(v) {
			continue
		}
		gaps++
		if j := at % b.Points().Dim; !named[j] {
			named[j], names = true, append(names, b.Features[j])
		}
	}
	if gaps > 0 {
		b.note(advice.Newf("filled %s (in %s) with the median of the training rows", phrase.Count(gaps, "missing number"), phrase.List(names)))
	}
}

// pickedRole gives a column the role that the options leave it, unless it turns out to be the label or a feature.
func pickedRole(c *Column, picks roles.Picks, j int) {
	switch {
	case j == picks.Group:
		c.setRole(roles.Group, advice.Newf("chosen with %s", phrase.Setting("group")))
	case picks.Excludes(j):
		c.Excluded = true
		c.setRole(roles.Ignored, advice.Newf("in %s", phrase.Setting("exclude")))
	default:
		c.setRole(roles.Ignored, advice.Newf("not in %s", phrase.Setting("features")))
	}
}
