package grid

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/phrase"
)

// RowFilter leaves rows out and keeps an account of why. A row counts under its first fault only.
type RowFilter struct {
	Lines    []int
	out      []bool
	verb     string // what happens to such rows
	Warnings []*advice.Message

	Training   bool            // the rows are for training, so the words that mean missing are still open to choice
	FillAdvice *advice.Message // how rows with a gap among their features could be kept, if they could
}

// NewRowFilter returns a filter of the rows on the given lines. The verb, such as "dropped", starts its warnings.
func NewRowFilter(lines []int, verb string) *RowFilter {
	return &RowFilter{Lines: lines, out: make([]bool, len(lines)), verb: verb}
}

// Remove leaves out rows for a fault, such as "of totals".
func (r *RowFilter) Remove(rows []int, fault string) { r.remove(rows, fault, nil) }

func (r *RowFilter) remove(rows []int, fault string, remedies []*advice.Message) {
	var lines []int
	for _, i := range rows {
		if !r.out[i] {
			r.out[i], lines = true, append(lines, r.Lines[i])
		}
	}
	if lines != nil {
		account := advice.Newf("%s %s %s: %s", r.verb, phrase.Count(len(lines), "row"), fault, phrase.Lines(lines))
		r.Warnings = append(r.Warnings, phrase.Join(slices.Insert(remedies, 0, account), "; "))
	}
}

// RemoveGaps removes the rows of a LIBSVM file that hold NaN or an infinity.
func (r *RowFilter) RemoveGaps(rows []int) {
	var remedies []*advice.Message
	if r.FillAdvice != nil {
		remedies = append(remedies, r.FillAdvice)
	}
	r.remove(rows, "with a missing or infinite value", remedies)
}

// RemoveNonData removes the rows of a grid that are no data rows at all.
func (r *RowFilter) RemoveNonData(g *Grid) {
	r.Remove(g.misfits, fmt.Sprintf("with more than %s", phrase.Count(g.width, "field")))
	if g.total >= 0 {
		r.Remove([]int{g.total}, "of totals")
	}
}

// RemoveMissing removes the rows that lack a value in any of the columns. Those in required cannot be filled.
func (r *RowFilter) RemoveMissing(columns []*Column, required ...*Column) {
	var fillable bool
	var words, amongNumbers []string // that were read as missing
	var names []string
	var lacking []bool
	for _, c := range columns {
		if c.Tally[cell.Missing] == 0 {
			continue
		}
		if lacking == nil {
			lacking = make([]bool, len(r.Lines))
		}
		lacks := false
		for i, f := range c.Forms {
			if f == cell.Missing && !r.out[i] {
				lacking[i], lacks = true, true
			}
		}
		if lacks {
			names = append(names, c.Name)
			fillable = fillable || !slices.Contains(required, c)
			if c.IsNumeric() {
				amongNumbers = append(amongNumbers, c.MissingWord)
			} else if c.MissingWord != "" {
				words = append(words, c.MissingWord)
			}
		}
	}
	var remedies []*advice.Message
	if fillable && r.FillAdvice != nil {
		remedies = append(remedies, r.FillAdvice)
	}
	// A word may be a class or a category, unless the same file uses it for a missing number.
	if k := slices.IndexFunc(words, func(word string) bool { return !slices.Contains(amongNumbers, word) }); k >= 0 && r.Training {
		remedies = append(remedies, advice.Newf("if %s is a value, say %s", phrase.Quote(words[k]), advice.Setting{Name: "na", Value: `""`}))
	}
	r.remove(Where(len(lacking), func(i int) bool { return lacking[i] }), "with a missing value (in "+phrase.List(names)+")", remedies)
}

// RemoveNonNumeric removes the rows that have a word in a column of numbers.
func (r *RowFilter) RemoveNonNumeric(c *Column) {
	if c.Tally[cell.Word] > 0 {
		r.RemoveValues(c, "with no number", func(i int) bool { return c.Forms[i] == cell.Word })
	}
}

// RemoveValues leaves out the rows whose value in c is bad, with examples of those values.
func (r *RowFilter) RemoveValues(c *Column, fault string, bad func(i int) bool) {
	rows, examples := r.find(c, bad)
	r.Remove(rows, fmt.Sprintf("%s in %s (%s)", fault, phrase.Quote(c.Name), examples))
}

// WarnValues is RemoveValues for rows that are kept. The account says what becomes of their values.
func (r *RowFilter) WarnValues(c *Column, account string, bad func(i int) bool) {
	rows, examples := r.find(c, bad)
	for k, i := range rows {
		rows[k] = r.Lines[i]
	}
	if rows != nil {
		r.Warnings = append(r.Warnings, advice.Newf("in %s, %s (%s): %s", phrase.Quote(c.Name), account, examples, phrase.Lines(rows)))
	}
}

// WarnNonNumeric is RemoveNonNumeric for rows that are kept.
func (r *RowFilter) WarnNonNumeric(c *Column) {
	if c.Tally[cell.Word] > 0 {
		r.WarnValues(c, "what is no number is filled like a missing value", func(i int) bool { return c.Forms[i] == cell.Word })
	}
}

// find returns the rows that are left and whose value in c is bad, and a few of those values.
func (r *RowFilter) find(c *Column, bad func(i int) bool) (rows []int, examples string) {
	rows = Where(len(r.Lines), func(i int) bool { return !r.out[i] && bad(i) })
	var quoted []string
	seen := map[Level]bool{}
	for _, i := range rows {
		if !seen[c.Level(i)] && len(quoted) < maxExamples {
			seen[c.Level(i)], quoted = true, append(quoted, phrase.Quote(cmp.Or(c.Text(i), MissingCategory)))
		}
	}
	return rows, strings.Join(quoted, ", ")
}

// WarnShort names the rows that were kept although they end early, since their values may have slipped.
func (r *RowFilter) WarnShort(g *Grid) {
	var lines []int
	for _, i := range g.short {
		if !r.out[i] {
			lines = append(lines, r.Lines[i])
		}
	}
	if lines != nil && len(g.Columns) == g.width {
		r.Warnings = append(r.Warnings, advice.Newf("fewer than %s, so the last are taken as blank: %s", phrase.Count(g.width, "field"), phrase.Lines(lines)))
	}
}

// Kept returns the rows that are left.
func (r *RowFilter) Kept() []int { return Where(len(r.Lines), func(i int) bool { return !r.out[i] }) }

// NothingLeft is the error for a file that has lost every row.
func (r *RowFilter) NothingLeft() error {
	return advice.Newf("no row is left: %s; %s chooses the columns to use", phrase.Join(r.Warnings[:min(len(r.Warnings), 3)], "; "), phrase.Setting("features"))
}

// Where returns the numbers below n that pass a test.
func Where(n int, test func(int) bool) []int {
	var found []int
	for i := range n {
		if test(i) {
			found = append(found, i)
		}
	}
	return found
}
