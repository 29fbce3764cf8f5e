package datasets

import (
	"context"
	"iter"
	"math"
	"slices"

	"kernellab/advice"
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

// keep drops the rows without a usable label too, and returns the rows that are left, with their labels set.
// The label may be nil. Rows that a sample does without are skipped; that may be nil too.
func (b *builder) keep(filter *grid.Filter, label *grid.Column, skipped func(i int) bool) ([]int, error) {
	if label != nil {
		fault := advice.Text("without a label")
		if label.Type == grid.Texts && label.GapWord != "" && label.GapWord != "?" && b.options.NA == "" {
			fault = advice.Newf("%s (if %s is a class, say %s)", fault, phrase.Quote(label.GapWord),
				advice.Setting{Name: "na", Value: NoWords})
		}
		filter.Remove(fault, label.IsGap)
		if b.Schema.Numeric {
			filter.Strays(label, false)
		}
	}
	rows := filter.Kept()
	if len(rows) == 0 {
		const shown = 3
		return nil, advice.Newf("no row is left: %s", phrase.Join(filter.Warnings[:min(len(filter.Warnings), shown)], "; "))
	}
	b.Usable, b.Dropped = len(rows), filter.Removed
	if skipped != nil {
		rows = slices.DeleteFunc(rows, skipped)
	}
	b.Lines, b.Records = filter.LinesOf(rows), recordNumbers(filter.Records, rows)
	b.warn(filter.Warnings...)
	if err := sched.Checkpoint(b.ctx); err != nil || label == nil {
		return rows, err
	}
	return rows, b.setLabels(label, rows)
}

func recordNumbers(records *grid.Records, rows []int) []int {
	numbers := pick(records.Numbers, rows)
	for k := range numbers {
		numbers[k]++
	}
	return numbers
}

func numbersOf(c *grid.Column, rows []int) []float64 {
	numbers := make([]float64, len(rows))
	for k, i := range rows {
		numbers[k] = c.Number(i)
	}
	return numbers
}

func textsOf(c *grid.Column, rows []int) []string {
	texts := make([]string, len(rows))
	for k, i := range rows {
		texts[k] = c.Spelling(i)
	}
	return texts
}

// setLabels takes the classes, or the numeric target, from a column.
func (b *builder) setLabels(c *grid.Column, rows []int) (err error) {
	b.Schema.Label.Name = c.Name
	if b.Schema.Numeric {
		b.Target = numbersOf(c, rows)
		if b.options.Task == "" {
			b.note(advice.Newf("%s is a measurement, so it is predicted as a number and not as classes", phrase.Quote(c.Name)))
		}
		return nil
	}
	if b.Classes, b.Y, err = c.Levels(b.ctx, rows); err != nil {
		return err
	}
	b.Schema.Label.Categories = b.Classes
	b.OfClasses = roles.ClassWarnings(c.Name, b.Classes, b.Y, b.Lines)
	b.warn(b.OfClasses...)
	if c.Type == grid.Numbers && len(b.Classes) > 2 && b.options.Task == "" {
		note := advice.Newf("the %d numbers in %s are classes (%s predicts them as amounts)",
			len(b.Classes), phrase.Quote(c.Name), advice.Setting{Name: "machine", Value: "ridge"})
		b.Notes, b.OfClasses = append(b.Notes, note), append(b.OfClasses, note)
	}
	return nil
}

func (b *builder) summarise(label, features string, why *advice.Message) {
	if b.options.Task == TaskNone {
		b.Summary = advice.Newf("the label is %s (%s), so it is no feature; %s changes that", label, why, phrase.Setting("label"))
		return
	}
	b.Summary = advice.Newf("the label is %s (%s), predicted from %s; %s and %s change that",
		label, why, features, phrase.Setting("label"), phrase.Setting("exclude"))
}

func (b *builder) setGroups(c *grid.Column, rows []int) error {
	names, groups, err := groupsOf(b.ctx, c, rows)
	if err != nil {
		return err
	}
	if slices.Max(groups) == 0 {
		return advice.Newf("%s: column %s has one value, and folds need at least two groups", phrase.Setting("group"), phrase.Quote(c.Name))
	}
	b.Groups, b.GroupNames, b.GroupColumn = groups, names, c.Name
	if b.Times != nil {
		b.note(advice.Newf("each of the %d values of %s is a series of its own", len(names), phrase.Quote(c.Name)))
		return nil
	}
	b.note(advice.Newf("each of the %d groups in %s stays within one fold (%s changes that)",
		len(names), phrase.Quote(c.Name), phrase.Setting("group")))
	return nil
}

// groupsOf numbers the groups in the order of their names. A row without a value is a group of its own.
func groupsOf(ctx context.Context, c *grid.Column, rows []int) (names []string, groups []int, err error) {
	if names, groups, err = c.Levels(ctx, rows); err != nil {
		return nil, nil, err
	}
	gaps := grid.Where(len(rows), func(k int) bool { return c.IsGap(rows[k]) })
	if gaps != nil {
		names = names[:len(names)-1]
	}
	for n, k := range gaps {
		groups[k] = len(names) + n
	}
	return names, groups, nil
}

// setTimes gives a row without a time that of the row before it.
func (b *builder) setTimes(c *grid.Column, rows []int, isFeature bool) {
	times := numbersOf(c, rows)
	known := slices.IndexFunc(times, func(t float64) bool { return !math.IsNaN(t) })
	if known < 0 {
		return
	}
	for k, t := range times {
		if math.IsNaN(t) {
			times[k] = times[max(k-1, known)]
		}
	}
	b.Times, b.TimeColumn, b.TimeIsDate = times, c.Name, c.Type == grid.Dates
	use := advice.Newf("it is no feature unless %s names it", phrase.Setting("keep"))
	if isFeature {
		use = advice.Text("it is a feature too")
	}
	b.note(advice.Newf("the rows are a series in time, by %s (%s changes that); %s", phrase.Quote(c.Name), phrase.Setting("time"), use))
}

// joinCopies puts rows that are copies of each other into one group, and so joins the groups that they were in.
// The arguments are those of roles.Copies, for the features alone.
func (b *builder) joinCopies(keys []uint64, cells func(row int) iter.Seq2[int, uint64]) {
	if b.options.Group == roles.None {
		return
	}
	for k := range b.Y {
		keys[k] = grid.Mix(keys[k] + uint64(b.Y[k]))
	}
	for k := range b.Target {
		keys[k] = grid.Mix(keys[k] + math.Float64bits(b.Target[k]))
	}
	for k := range b.Times { // in a series, equal values at different times are no copies
		keys[k] = grid.Mix(keys[k] + math.Float64bits(b.Times[k]))
	}
	first := roles.Copies(keys, b.withTarget(cells))
	if first == nil {
		return
	}
	groups := b.Groups
	if groups == nil {
		groups = grid.Where(len(first), func(int) bool { return true })
	}
	joined := joinGroups(groups, first)
	if b.Groups != nil && slices.Min(joined) == slices.Max(joined) { // the copies tie every group to every other, which leaves no folds
		return
	}
	b.Groups, b.Copies = joined, len(grid.Where(len(first), func(i int) bool { return first[i] != i }))
	b.note(advice.Newf("%s are copies of others, and stay in the same fold as those (%s changes that)",
		phrase.Count(b.Copies, "row"), advice.Setting{Name: "group", Value: roles.None}))
}

// withTarget adds a measurement to the cells of each row. Classes are not added: the features may well decide them.
func (b *builder) withTarget(cells func(row int) iter.Seq2[int, uint64]) func(row int) iter.Seq2[int, uint64] {
	if b.Target == nil || cells == nil {
		return cells
	}
	return func(row int) iter.Seq2[int, uint64] {
		return func(yield func(int, uint64) bool) {
			if yield(-1, math.Float64bits(b.Target[row])) {
				cells(row)(yield)
			}
		}
	}
}

// joinGroups gives each row the lowest number among the groups that its own is tied to, where row i is tied to row first[i].
func joinGroups(groups, first []int) []int {
	parent := grid.Where(slices.Max(groups)+1, func(int) bool { return true })
	root := func(g int) int {
		for parent[g] != g {
			parent[g], g = parent[parent[g]], parent[parent[g]]
		}
		return g
	}
	for i, other := range first {
		a, b := root(groups[i]), root(groups[other])
		parent[max(a, b)] = min(a, b)
	}
	joined := make([]int, len(groups))
	for i, g := range groups {
		joined[i] = root(g)
	}
	return joined
}

// noteGaps says how many values are left for the scaler to fill.
func (b *builder) noteGaps() {
	x := b.Points()
	var names []string
	gaps, named := 0, make([]bool, x.Dim)
	for at, v := range x.Values {
		if !math.IsNaN(v) {
			continue
		}
		gaps++
		if j := at % x.Dim; !named[j] {
			named[j], names = true, append(names, b.Features[j])
		}
	}
	if gaps > 0 {
		b.note(advice.Newf("filled %s (in %s) with the median of the training rows (%s drops those rows)",
			phrase.Count(gaps, "missing number"), phrase.List(names), advice.Setting{Name: "missing", Value: MissingDrop}))
	}
}
