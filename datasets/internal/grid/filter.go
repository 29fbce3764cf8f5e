package grid

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/phrase"
)

// Filter leaves rows out and keeps an account of why. A row counts under its first fault only.
type Filter struct {
	*Records
	Warnings []*advice.Message
	Removed  int // records, blank ones aside

	out  []bool
	verb string
}

// NewFilter returns a filter that has accounted for the records without a row. The verb, such as "dropped", starts its warnings.
func NewFilter(records *Records, verb string) *Filter {
	f := &Filter{Records: records, out: make([]bool, records.Rows()), verb: verb}
	for _, fault := range slices.Sorted(maps.Keys(records.Faults)) {
		if fault != "" {
			f.account(records.Faults[fault], advice.Text(fault))
		}
	}
	return f
}

func (f *Filter) account(lines []int, fault *advice.Message) {
	f.Removed += len(lines)
	if lines != nil {
		f.Warnings = append(f.Warnings, advice.Newf("%s %s %s: %s", f.verb, phrase.Count(len(lines), "row"), fault, phrase.Lines(lines)))
	}
}

// Remove leaves out the rows that have a fault, such as "without a label".
func (f *Filter) Remove(fault *advice.Message, has func(i int) bool) {
	rows := f.find(has)
	for _, i := range rows {
		f.out[i] = true
	}
	f.account(f.LinesOf(rows), fault)
}

// RemoveGaps leaves out the rows that lack a value in any of the columns.
func (f *Filter) RemoveGaps(columns ...*Column) {
	var names []string
	var lacking []*Column
	for _, c := range columns {
		if c.Filled() < c.Len() && f.find(c.IsGap) != nil {
			names, lacking = append(names, c.Name), append(lacking, c)
		}
	}
	f.Remove(advice.Newf("with a missing value (in %s)", phrase.List(names)), func(i int) bool {
		return slices.ContainsFunc(lacking, func(c *Column) bool { return c.IsGap(i) })
	})
}

// RemoveValues leaves out the rows whose value in c is bad, with examples of those values.
func (f *Filter) RemoveValues(c *Column, fault string, bad func(i int) bool) {
	if rows := f.find(bad); rows != nil {
		f.Remove(advice.Newf("%s in %s (%s)", fault, phrase.Quote(c.Name), c.examples(rows)), bad)
	}
}

// WarnValues is RemoveValues for rows that are kept. The account says what becomes of their values.
func (f *Filter) WarnValues(c *Column, account string, bad func(i int) bool) {
	if rows := f.find(bad); rows != nil {
		f.Warnings = append(f.Warnings,
			advice.Newf("in %s, %s (%s): %s", phrase.Quote(c.Name), account, c.examples(rows), phrase.Lines(f.LinesOf(rows))))
	}
}

// Strays deals with what is no number, or no date, in a column of those. It is filled like a gap, or else costs its row.
func (f *Filter) Strays(c *Column, fill bool) {
	what := "number"
	if c.Type == Dates {
		what = "date"
	}
	switch {
	case len(c.words) == 0:
	case fill:
		f.WarnValues(c, fmt.Sprintf("what is no %s is filled like a missing value", what), c.IsStray)
	default:
		f.RemoveValues(c, "with no "+what, c.IsStray)
	}
}

// WarnShort names the rows that are kept although they end early, since their values may have slipped.
func (f *Filter) WarnShort(g *Grid) {
	if rows := slices.DeleteFunc(slices.Clone(g.Short), func(i int) bool { return f.out[i] }); len(rows) > 0 {
		f.Warnings = append(f.Warnings, advice.Newf("fewer than %s, so the last are taken as blank: %s",
			phrase.Count(len(g.Columns), "field"), phrase.Lines(f.LinesOf(rows))))
	}
}

// Kept returns the rows that are left.
func (f *Filter) Kept() []int { return f.find(func(int) bool { return true }) }

func (f *Filter) find(test func(i int) bool) []int {
	return Where(len(f.out), func(i int) bool { return !f.out[i] && test(i) })
}

// LinesOf returns the line of each of the rows.
func (r *Records) LinesOf(rows []int) []int {
	lines := slices.Clone(rows)
	for k, i := range rows {
		lines[k] = r.Line(i)
	}
	return lines
}

// examples quotes the first few different values in the rows.
func (c *Column) examples(rows []int) string {
	var quoted []string
	for _, i := range rows {
		if example := phrase.Quote(cmp.Or(c.Text(i), MissingCategory)); !slices.Contains(quoted, example) {
			quoted = append(quoted, example)
		}
		if len(quoted) == maxExamples {
			break
		}
	}
	return strings.Join(quoted, ", ")
}
