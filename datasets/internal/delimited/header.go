package delimited

import (
	"slices"
	"strconv"
	"strings"

	"kernellab/datasets/internal/cell"
)

// headings tells the rows of names at the top of a sample from its data.
type headings struct {
	sample
	numeric []bool // the columns that hold numbers further down
	live    int    // how many columns hold anything there
}

// maxPreamble is the number of rows, comments aside, among which a header is sought.
const maxPreamble = 50

func newHeadings(p sample) headings {
	h := headings{sample: p, numeric: make([]bool, p.width)}
	body := slices.DeleteFunc(slices.Clone(p.rows), func(row record) bool { return len(row.fields) != p.width })
	body = body[len(body)/2:]
	for j := range p.width {
		var tally [cell.Forms]int
		for _, row := range body {
			if _, f := cell.Parse(row.fields[j]); f != cell.Word || !cell.IsPlaceholder(row.fields[j]) {
				tally[min(f, cell.Whole)]++
			}
		}
		h.numeric[j] = tally[cell.Whole] > 0 && tally[cell.Whole] >= tally[cell.Word]
		if tally[cell.Whole]+tally[cell.Word] > 0 {
			h.live++
		}
	}
	return h
}

// contents counts the numbers and the words that row i has in the numeric columns.
func (h headings) contents(i int) (numbers, words int) {
	for j, field := range h.cells(i) {
		switch _, f := cell.Parse(field); {
		case !h.numeric[j]:
		case f.Numeric():
			numbers++
		case f == cell.Word && !cell.IsPlaceholder(field):
			words++
		}
	}
	return numbers, words
}

func (h headings) cells(i int) []string {
	return h.rows[i].fields[:min(h.width, len(h.rows[i].fields))]
}

// recurs reports whether a word of row i comes again in its text column, as a class does and a name does not.
func (h headings) recurs(i int) bool {
	for j, field := range h.cells(i) {
		if _, f := cell.Parse(field); h.numeric[j] || f != cell.Word {
			continue
		}
		for _, row := range h.rows[i+1:] {
			if len(row.fields) == h.width && row.fields[j] == field && !slices.Equal(row.fields, h.rows[i].fields) {
				return true
			}
		}
	}
	return false
}

// variety counts the different fields of row i. A title, or a row of units or group names, has few.
func (h headings) variety(i int) int {
	seen := map[string]bool{}
	for j, field := range h.rows[i].fields {
		if field != "" || j == 0 {
			seen[field] = true
		}
	}
	return len(seen)
}

// top returns the number of rows in which the header may lie.
func (h headings) top() int {
	comments := 0
	for comments < len(h.rows) && comments < 10*maxPreamble && isComment(h.rows[comments]) {
		comments++
	}
	return min(len(h.rows), comments+maxPreamble)
}

// holding returns the first row that has every one of the names, or −1.
func (h headings) holding(names []string) int {
	if !slices.ContainsFunc(names, func(name string) bool { return !cell.IsNumber(name) }) {
		return -1
	}
	return slices.IndexFunc(h.rows[:h.top()], func(row record) bool {
		if len(row.fields) < len(names) {
			return false
		}
		f := cell.NewFinder(row.fields)
		return !slices.ContainsFunc(names, func(name string) bool { return f.Find(name) < 0 })
	})
}

// header returns the row of column names, or −1.
func (h headings) header() int {
	best := -1
	for i, row := range h.rows[:h.top()] {
		numbers, words := h.contents(i)
		fits := len(row.fields) == h.width
		switch {
		case isComment(row) && !fits && (row.fields[0] != "#" || len(row.fields) != h.width+1):
		case len(row.fields) < h.live-1 || 2*filledCount(row.fields) < h.live:
		case fits && h.recurs(i) && (best >= 0 || numbers > 0 || words == 0):
			return best
		case fits && best < 0 && numbers > words && h.namesByNumbers(i):
			return i
		case fits && numbers > words && filledCount(row.fields) >= h.live:
			return best
		case numbers > words, filledCount(row.fields) == 1 && h.live > 1 && row.fields[0] != "":
		case !slices.Contains(h.numeric, true) && best >= 0 && h.variety(best) >= h.live:
			return best
		case words == 0 && slices.Contains(h.numeric, true) && !h.headsIndex(i):
		case best < 0 || h.beats(i, best):
			best = i
		}
	}
	return best
}

// headsIndex reports whether row i is names after a blank, above whole numbers that never repeat.
// pandas writes its index so, and the rows may have been filtered or shuffled.
func (h headings) headsIndex(i int) bool {
	fields := h.rows[i].fields
	if len(fields) != h.width || fields[0] != "" || filledCount(fields) != h.width-1 {
		return false
	}
	seen := map[int]bool{}
	for _, row := range h.rows[i+1:] {
		if len(row.fields) != h.width {
			continue
		}
		index, err := strconv.Atoi(row.fields[0])
		if err != nil || index < 0 || seen[index] {
			return false
		}
		seen[index] = true
	}
	return len(seen) > 0
}

// beats reports whether row i is a better header than the earlier row best.
func (h headings) beats(i, best int) bool {
	fits := func(k int) bool { return len(h.rows[k].fields) == h.width }
	if len(h.rows[best].fields) > h.width && fits(i) && h.variety(i) >= h.live {
		return true // the earlier row is a sentence
	}
	apart := h.rows[i].line > h.rows[best].line+1 || isComment(h.rows[best]) || !fits(best)
	return h.variety(i) > h.variety(best) || (h.variety(i) == h.variety(best) && apart)
}

func filledCount(fields []string) int {
	n := 0
	for _, field := range fields {
		if field != "" {
			n++
		}
	}
	return n
}

// namesByNumbers reports whether row i, though mostly numbers, is a header:
// pandas' 0, 1, 2, R's 1, 2, 3 after a blank, or years or wavelengths beside the name of a label.
func (h headings) namesByNumbers(i int) bool {
	fields := h.rows[i].fields
	var values []float64
	counting, start := true, 0
	if len(fields) > 3 && fields[0] == "" && fields[1] == "1" {
		start = 1
	}
	for _, field := range fields {
		if v, f := cell.Parse(field); f.Numeric() {
			counting = counting && field == strconv.Itoa(start+len(values))
			values = append(values, v)
		} else if cell.LabelRank(field) < cell.Unranked || cell.NamesID(field) {
			return true
		}
	}
	if i+1 == len(h.rows) {
		return false
	}
	fractions := slices.ContainsFunc(h.rows[i+1].fields, func(field string) bool {
		v, _ := cell.Parse(field)
		return cell.IsFraction(v)
	})
	if counting && len(values) >= 2 && (fields[0] == "" || len(values) >= 5 || (fractions && len(values) >= 3)) {
		return true
	}
	if len(values) < 2 || len(values) == filledCount(fields) || !slices.IsSorted(values) || len(slices.Compact(slices.Clone(values))) < len(values) {
		return false
	}
	const enough = 5 // values in strict order, to be no accident
	years := values[0] >= 1900 && values[0] <= 2100 && values[len(values)-1]-values[0] == float64(len(values)-1)
	return years || (len(values) >= enough && h.recurs(i+1))
}

// firstData returns the first row that is as wide as the table and is no title.
func (h headings) firstData() int {
	fits := func(row record) bool { return len(row.fields) == h.width }
	for i, row := range h.rows[:h.top()] {
		numbers, _ := h.contents(i)
		if (numbers > 0 && !isComment(row)) || (fits(row) && (2*filledCount(row.fields) > h.live || h.recurs(i))) {
			return i
		}
	}
	return slices.IndexFunc(h.rows, fits)
}

// isShortHeader reports whether row i looks like names, though too few for the rows just below it.
func (h headings) isShortHeader(i int) bool {
	row := h.rows[i]
	return h.mark != ' ' && !isComment(row) && filledCount(row.fields) > 1 &&
		h.rows[i+1].line == row.line+1 && !slices.ContainsFunc(row.fields, cell.IsNumber)
}

// isUnits reports whether row i, just below the header, has words in place of all its numbers.
func (h headings) isUnits(i int) bool {
	if strings.Trim(strings.Join(h.rows[i].fields, ""), "-:") == "" {
		return true // a rule, or dashes for "no unit"
	}
	numbers, words := h.contents(i)
	return numbers == 0 && words > 0 && !h.recurs(i) && (words > 1 || filledCount(h.rows[i].fields) == 1)
}
