package layout

import (
	"slices"
	"strings"

	"kernellab/datasets/internal/cell"
)

// Head is the first records of a table that hold anything.
type Head struct {
	Rows  []cell.Record
	Width int // the commonest number of cells

	kinds []kind // what each column holds further down
	live  int    // how many columns are mostly filled there
}

// NewHead judges the columns by the lower half of the records, where no header can be.
func NewHead(records []cell.Record) Head {
	var h Head
	widths := map[int]int{}
	for _, r := range records {
		if r.Width() == 0 {
			continue
		}
		h.Rows = append(h.Rows, r)
		if n := len(r.Cells); !IsComment(r) {
			widths[n]++
			if widths[n] >= widths[h.Width] {
				h.Width = n
			}
		}
	}
	if h.Width == 0 && h.Rows != nil { // every row starts with #
		h.Width = len(h.Rows[len(h.Rows)-1].Cells)
	}
	body := slices.DeleteFunc(slices.Clone(h.Rows), func(r cell.Record) bool { return !h.fits(r) })
	body = body[len(body)/2:]
	h.kinds = make([]kind, h.Width)
	for j := range h.kinds {
		var tally [kinds]int
		for _, r := range body {
			tally[kindOf(r.Cells[j])]++
		}
		for _, k := range []kind{date, number} {
			if tally[k] > 0 && tally[k] >= max(tally[word], tally[date]) {
				h.kinds[j] = k
			}
		}
		if 2*tally[gap] <= len(body) {
			h.live++
		}
	}
	return h
}

func (h Head) fits(r cell.Record) bool { return len(r.Cells) == h.Width }

// kind is what a cell seems to hold before its column is known.
type kind uint8

const (
	word kind = iota
	number
	date
	gap
	kinds
)

func kindOf(c cell.Cell) kind {
	switch {
	case c.Form == cell.Gap, c.Form == cell.Word && cell.IsPlaceholder(c.Text):
		return gap
	case c.Form.Numeric(), cell.IsNumber(cell.CutBound(c.Text)):
		return number
	case c.Form == cell.Date, cell.IsDate(c.Text):
		return date
	}
	return word
}

// contents counts the cells of a record that have the number or date which their column calls for, and those with a word in its place.
func (h Head) contents(r cell.Record) (values, words int) {
	for j, c := range r.Cells[:min(h.Width, len(r.Cells))] {
		if h.kinds[j] == word {
			continue
		}
		if k := kindOf(c); k == h.kinds[j] {
			values++
		} else if k != gap {
			words++
		}
	}
	return values, words
}

// recurs reports whether a word of row i comes again in the data below it, as a class does and a name does not.
func (h Head) recurs(i int) bool {
	own := h.Rows[i].Cells
	return slices.ContainsFunc(h.Rows[i+1:], func(r cell.Record) bool {
		shares := false
		for j := range min(len(own), len(r.Cells), h.Width) {
			shares = shares || (h.kinds[j] == word && own[j].Form == cell.Word && own[j].Text == r.Cells[j].Text)
		}
		if !shares || !h.fits(r) || slices.Equal(own, r.Cells) {
			return false
		}
		values, words := h.contents(r)
		return values >= words
	})
}

// top returns the rows among which the header may lie.
func (h Head) top() []cell.Record {
	const preamble, mostComments = 50, 500
	comments := 0
	for comments < min(len(h.Rows), mostComments) && IsComment(h.Rows[comments]) {
		comments++
	}
	return h.Rows[:min(len(h.Rows), comments+preamble)]
}

// Holding returns the first row that has every one of the names, or −1.
func (h Head) Holding(names []string) int {
	if !slices.ContainsFunc(names, func(name string) bool { return !cell.IsNumber(name) }) {
		return -1
	}
	return slices.IndexFunc(h.top(), func(r cell.Record) bool {
		if len(r.Cells) < len(names) {
			return false
		}
		f := cell.NewFinder(r.Texts())
		return !slices.ContainsFunc(names, func(name string) bool { return f.Find(name) < 0 })
	})
}

// header returns the best row of names above the first row of data, or −1.
func (h Head) header() int {
	best, allText := -1, slices.Max(h.kinds) == word
	for i, r := range h.top() {
		values, words := h.contents(r)
		switch {
		case h.isTitle(r):
		case h.fits(r) && h.recurs(i) && (best >= 0 || values > 0 || words == 0): // it has a class, so it is data
			return best
		case h.fits(r) && values > words && best < 0 && h.namesByNumbers(i):
			return i
		case h.fits(r) && values > words && r.Filled() >= h.live: // a full row of data
			return best
		case values > words: // a detail of the export, such as "Rows,6"
		case allText && best >= 0 && h.variety(best) >= h.live && !h.isSecondHeader(i): // only its place tells text from names
			return best
		case words == 0 && !allText && !h.headsIndex(i): // data whose numbers are all missing
		case best < 0 || h.beats(i, best):
			best = i
		}
	}
	return best
}

// isTitle reports whether a record is a comment, or has too few cells to name the columns.
func (h Head) isTitle(r cell.Record) bool {
	if IsComment(r) && !h.fits(r) {
		return r.Cells[0].Text != "#" || len(r.Cells) != h.Width+1 // NumPy puts a lone # before its header
	}
	return len(r.Cells) < h.live-1 || 2*r.Filled() < h.live || (r.Filled() == 1 && h.live > 1 && r.Cells[0].Text != "")
}

// variety counts the different cells of row i. A row of units or of group names has few.
func (h Head) variety(i int) int {
	seen := map[string]bool{}
	for j, c := range h.Rows[i].Cells {
		if c.Text != "" || j == 0 {
			seen[c.Text] = true
		}
	}
	return len(seen)
}

// beats reports whether row i is a better header than the earlier row best.
// Of two that are as varied, the lower has the names and the upper their groups, unless the lower has units.
func (h Head) beats(i, best int) bool {
	if len(h.Rows[best].Cells) > h.Width && h.fits(h.Rows[i]) && h.variety(i) >= h.live {
		return true // the earlier row is a sentence
	}
	startsWithDigit := func(c cell.Cell) bool { return c.Text != "" && c.Text[0] >= '0' && c.Text[0] <= '9' }
	if h.fits(h.Rows[best]) && h.Rows[best].Filled() >= h.live && slices.ContainsFunc(h.Rows[i].Cells, startsWithDigit) {
		return false // a first row of data with a faulty cell
	}
	if h.variety(i) != h.variety(best) {
		return h.variety(i) > h.variety(best)
	}
	return namesLabel(h.Rows[i]) || (!namesLabel(h.Rows[best]) && !slices.ContainsFunc(h.Rows[i].Cells, isUnit))
}

func namesLabel(r cell.Record) bool {
	return slices.ContainsFunc(r.Cells, func(c cell.Cell) bool { return len(c.Text) > 1 && cell.LabelName(c.Text) >= cell.Likely })
}

// isSecondHeader reports whether row i, in a table of text only, is short words above many rows that have classes.
func (h Head) isSecondHeader(i int) bool {
	const manyRows, longestName = 20, 24
	isText := func(c cell.Cell) bool { return len(c.Text) > longestName || strings.Count(c.Text, " ") > 1 }
	return len(h.Rows) > i+manyRows && h.recurs(i+1) && !slices.ContainsFunc(h.Rows[i].Cells, isText) &&
		(namesLabel(h.Rows[i]) || slices.ContainsFunc(h.Rows[i+1].Cells, isText))
}

// headsIndex reports whether row i is names after a blank, above numbers that never repeat, as pandas writes its index.
func (h Head) headsIndex(i int) bool {
	r := h.Rows[i]
	return h.fits(r) && r.Cells[0].Text == "" && r.Filled() == h.Width-1 && h.kinds[0] == number && namesRows(h.Rows[i+1:])
}

// namesRows reports whether the first cells are all different, and none a fraction.
func namesRows(rows []cell.Record) bool {
	seen := map[string]bool{}
	for _, r := range rows {
		if seen[r.Cells[0].Text] || cell.IsFraction(r.Cells[0].Value) {
			return false
		}
		seen[r.Cells[0].Text] = true
	}
	return true
}

// namesByNumbers reports whether row i, though mostly numbers, is a header:
// pandas' 0, 1, 2, R's 1, 2, 3 after a blank, or years, dates or wavelengths beside a name.
func (h Head) namesByNumbers(i int) bool {
	const beyondChance = 5 // values in strict order
	r := h.Rows[i]
	var values []float64
	for _, c := range r.Cells {
		if c.Form.Numeric() {
			values = append(values, c.Value)
		} else if cell.LabelName(c.Text) > cell.Unlike || cell.NamesID(c.Text) {
			return true
		}
	}
	if i+1 == len(h.Rows) || len(values) < 2 || !slices.IsSorted(values) || len(slices.Compact(slices.Clone(values))) < len(values) {
		return false
	}
	first, afterBlank := values[0], r.Cells[0].Text == ""
	counts := values[len(values)-1]-first == float64(len(values)-1) && !slices.ContainsFunc(r.Cells, func(c cell.Cell) bool {
		return c.Form > cell.Exact
	})
	aboveFractions := slices.ContainsFunc(h.Rows[i+1].Cells, func(c cell.Cell) bool { return cell.IsFraction(c.Value) })
	if counts && (first == 0 || (first == 1 && afterBlank && len(values) > 2)) {
		return afterBlank || len(values) >= beyondChance || (aboveFractions && len(values) > 2)
	}
	years := counts && first >= 1900 && first <= 2100
	return len(values) < r.Filled() && (years || (len(values) >= beyondChance && h.recurs(i+1)))
}

// firstData returns the first row that is as wide as the table and is no title.
func (h Head) firstData() int {
	for i, r := range h.top() {
		values, _ := h.contents(r)
		if (values > 0 && !IsComment(r)) || (h.fits(r) && (2*r.Filled() > h.live || h.recurs(i))) {
			return i
		}
	}
	return slices.IndexFunc(h.Rows, h.fits)
}

// isShortHeader reports whether row i looks like names, though too few for the rows just below it.
func (h Head) isShortHeader(i int) bool {
	r := h.Rows[i]
	return !IsComment(r) && r.Filled() > 1 && h.Rows[i+1].Line == r.Line+1 &&
		!slices.ContainsFunc(r.Cells, func(c cell.Cell) bool { return c.Form.Numeric() })
}

// isUnits reports whether row i, just below the header, has words in place of all its numbers.
// In a file to predict a lost record would shift every answer, so there it must have a known unit.
func (h Head) isUnits(i int, toPredict bool) bool {
	r := h.Rows[i]
	if strings.Trim(strings.Join(r.Texts(), ""), "-:") == "" {
		return true // a rule, or dashes for "no unit"
	}
	values, words := h.contents(r)
	return values == 0 && words > 0 && !h.recurs(i) && (!toPredict || slices.ContainsFunc(r.Cells, isUnit))
}

func isUnit(c cell.Cell) bool {
	const units = " mm cm m km in ft mg g kg t lb lbs ml l ms s sec min h hours days months years yr usd eur count unit units " +
		"mmhg bpm pa kpa hz v w kw kwh ppm db deg "
	return c.Form == cell.Word && (strings.ContainsAny(c.Text[:1], "([") || strings.ContainsAny(c.Text, "/%°²³µ^$€£") ||
		strings.Contains(units, " "+strings.ToLower(c.Text)+" "))
}
