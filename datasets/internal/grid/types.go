package grid

import (
	"cmp"
	"context"
	"math"
	"slices"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/phrase"
	"kernellab/internal/base/sched"
)

// Settle gives each column the type of most of its cells, unless the format has declared one.
func (g *Grid) Settle(ctx context.Context) error {
	var dated []*Column
	for _, c := range g.Columns {
		if err := sched.Checkpoint(ctx); err != nil {
			return err
		}
		switch {
		case c.Declared:
		case c.spellsDates():
			dated = append(dated, c)
		default:
			c.Settle()
		}
		c.Variety() // counted here, between checkpoints, for all that follows
	}
	return g.ReadDates(ctx, dated)
}

// Settle makes it a column of numbers, or else of texts.
func (c *Column) Settle() {
	if c.spellsNumbers() {
		c.ReadNumbers(c.Unit, true)
	} else {
		c.Type, c.Unit = Texts, ""
	}
}

// firstWords returns the column's first different words, from which its type is judged, without those that stand for a gap.
func (c *Column) firstWords() []word {
	words := slices.Clone(c.words[:min(len(c.words), maxIndexed)])
	return slices.DeleteFunc(words, func(w word) bool { return cell.IsPlaceholder(w.text) })
}

// spellsNumbers reports whether the column holds numbers, whatever stray words are among them. It finds their unit.
func (c *Column) spellsNumbers() bool {
	const fewCodes = 10
	if len(c.words) == 0 {
		return true
	}
	words := c.firstWords()
	if len(words) > fewCodes { // fewer, such as 5mg and 10mg, serve as well as categories
		_, c.Unit = cell.CutUnit(words[0].text)
	}
	strays := 0
	for i := range c.Len() {
		if w := c.word(i); w != nil && !cell.IsPlaceholder(w.text) && math.IsNaN(readNumber(w.text, c.Unit, true)) {
			strays++
		}
		if 2*strays > c.Filled() {
			return false
		}
	}
	// Codes such as 0, 1, 2 and "3+", and ticket numbers of which many have letters, are text.
	codes := strays > 2 && 10*strays > c.Filled() && (c.Repeats(fewCodes) || len(words) > fewCodes)
	return (c.Numbers() >= max(strays, 1) || (c.Unit != "" && 10*strays < c.Filled())) && !codes
}

// readNumber returns what a word stands for among numbers, or NaN.
func readNumber(text, unit string, bounds bool) float64 {
	if bounds {
		text = cell.CutBound(text)
	}
	if number, suffix := cell.CutUnit(text); unit != "" && suffix == unit {
		text = number
	}
	if v, form := cell.Parse(text); form.Numeric() && form != cell.MaybeComma {
		return v
	}
	return math.NaN()
}

// ReadNumbers makes it a column of numbers. A word counts if it is a number with the unit or, with bounds, one such as ">4".
func (c *Column) ReadNumbers(unit string, bounds bool) {
	const serialOf1970 = 25569 // a workbook stores a date as this number of days
	for k := range c.words {
		w := &c.words[k]
		if number := readNumber(w.text, unit, bounds); math.IsNaN(number) && c.tally[cell.Date] > c.Numbers() {
			w.number += serialOf1970
		} else {
			w.number = number
		}
		c.fractions = c.fractions || (cell.IsFraction(w.number) && !math.IsNaN(w.number))
	}
	if c.Type == Dates {
		c.Doubt = nil
	}
	c.Type = Numbers
}

// Bounds returns the rows of a column of numbers that hold a value such as ">4".
func (c *Column) Bounds() []int {
	if len(c.words) == 0 {
		return nil
	}
	return Where(c.Len(), func(i int) bool {
		w := c.word(i)
		return w != nil && !math.IsNaN(w.number) && cell.CutBound(w.text) != w.text
	})
}

// Blank turns the numbers that are codes for "no value" into gaps.
func (c *Column) Blank(codes []float64) {
	if len(codes) == 0 {
		return
	}
	for i, form := range c.forms {
		if form.Numeric() && slices.Contains(codes, c.values[i]) {
			c.tally[form]--
			c.tally[cell.Gap]++
			c.forms[i], c.values[i] = cell.Gap, 0
		}
	}
	c.sizes, c.distinct = nil, 0
}

// spellsDates reports whether at least four in five of the column's first values are dates.
func (c *Column) spellsDates() bool {
	if c.tally[cell.Date] > 0 {
		return 2*c.tally[cell.Date] >= c.Filled()
	}
	words := c.firstWords()
	if 2*c.Numbers() > c.Filled() { // only a name can tell 20210108 from an amount
		if c.fractions || !cell.HasWord(c.Heading, "date", "day") {
			return false
		}
		words = nil
		for i := range min(c.Len(), maxIndexed) {
			words = append(words, word{text: c.Text(i)})
		}
	}
	dates := Where(len(words), func(k int) bool { return cell.IsDate(words[k].text) })
	return dates != nil && 5*len(dates) >= 4*len(words)
}

// ReadDates makes them columns of dates. The order of day and month follows from the option, else from the dates
// of the column, else from those of the other columns, else from the training file. Without any, the column is in doubt.
func (g *Grid) ReadDates(ctx context.Context, columns []*Column) error {
	orders, swappable := make([]string, len(columns)), make([]string, len(columns))
	for k, c := range columns {
		c.spellNumbers()
		var err error
		if orders[k], swappable[k], err = c.dateOrder(ctx); err != nil {
			return err
		}
	}
	g.Dates = cmp.Or(g.options.Dates, cmp.Or(orders...))
	if g.Dates == "" && g.options.Trained != nil {
		g.Dates = g.options.Trained.Dates
	}
	for k, c := range columns {
		order := cmp.Or(g.options.Dates, orders[k], g.Dates)
		if order == "" && swappable[k] != "" {
			c.Doubt = c.askOrder(swappable[k])
		}
		for at := range c.words {
			if err := Checkpoint(ctx, at); err != nil {
				return err
			}
			if w := &c.words[at]; math.IsNaN(w.number) {
				if days, ok := cell.ParseDate(w.text, order); ok {
					w.number = days
				}
			}
		}
		c.Type = Dates
	}
	return nil
}

// spellNumbers turns the numbers in a column of dates, such as 20210108, into words.
func (c *Column) spellNumbers() {
	for i, form := range c.forms {
		if form.Numeric() {
			c.values[i] = float64(c.addWord(cell.Cell{Form: cell.Word, Text: c.Text(i)}))
			c.forms[i] = cell.Word
			c.tally[form]--
			c.tally[cell.Word]++
		}
	}
}

// dateOrder returns the order that reads more of the column's dates, if one does, and a date that the two read differently.
func (c *Column) dateOrder(ctx context.Context) (order, swappable string, err error) {
	lead := 0 // of DayFirst
	for k, w := range c.words {
		if err := Checkpoint(ctx, k); err != nil {
			return "", "", err
		}
		const isoMark = len("2021")
		if !math.IsNaN(w.number) || (len(w.text) > isoMark && w.text[isoMark] == '-' && cell.IsNumber(w.text[:isoMark])) {
			continue
		}
		a, dayFirst := cell.ParseDate(w.text, cell.DayFirst)
		b, monthFirst := cell.ParseDate(w.text, cell.MonthFirst)
		switch {
		case dayFirst && !monthFirst:
			lead++
		case monthFirst && !dayFirst:
			lead--
		case dayFirst && a != b:
			swappable = cmp.Or(swappable, w.text)
		}
	}
	return [...]string{cell.MonthFirst, "", cell.DayFirst}[1+cmp.Compare(lead, 0)], swappable, nil
}

func (c *Column) askOrder(example string) error {
	choose := func(order string) advice.Choice {
		days, _ := cell.ParseDate(example, order)
		return advice.Choose("dates", order, phrase.Shorten(example)+" is "+cell.SpellDate(days))
	}
	choices := []advice.Choice{choose(cell.MonthFirst), choose(cell.DayFirst)}
	// Dots are a European habit, and a first number that never changes is the first of each month.
	sameStart := !slices.ContainsFunc(c.firstWords(), func(w word) bool { return len(w.text) < 2 || w.text[:2] != example[:2] })
	if sameStart || slices.Contains([]byte(example[:3]), '.') {
		slices.Reverse(choices)
	}
	return advice.Ask(advice.Newf("does the day or the month come first in the dates of %s?", phrase.Quote(c.Name)), choices...)
}
