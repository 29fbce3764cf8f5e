package format

import (
	"fmt"
	"slices"
	"strings"

	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/layout"
	"kernellab/datasets/internal/source"
)

// marks has the delimiters in the order of Delimiters.
const marks = "\t;,| "

// Delimiters lists the names of the delimiters in order of preference: a comma may be decimal, and a space part of a name.
func Delimiters() []string { return []string{"tab", "semicolon", "comma", "pipe", "space"} }

// DelimiterName returns the name of a delimiter that is given as itself, such as ";". Other text is unchanged.
func DelimiterName(text string) string {
	if k := strings.Index(marks, strings.Replace(text, `\t`, "\t", 1)); k >= 0 && (len(text) == 1 || text == `\t`) {
		return Delimiters()[k]
	}
	return text
}

// sample is the first rows of a text, split at one delimiter.
type sample struct {
	layout.Head
	mark    byte
	even    float64 // the share of the rows that have the commonest width
	numeric float64 // the share of their cells that are numbers

	decimalCommas bool // some number has a comma
}

func newSample(s *source.Source, text string, mark byte) sample {
	records, _ := layout.Take(newSplitter(strings.NewReader(text), mark, s).record, s.Limits) // the real reading names a fault
	p := sample{Head: layout.NewHead(records), mark: mark}
	even, filled, numbers := 0, 0, 0
	for _, r := range p.Rows {
		if len(r.Cells) != p.Width {
			continue
		}
		even, filled = even+1, filled+r.Filled()
		for _, c := range r.Cells {
			if c.Form.Numeric() {
				numbers++
			}
			p.decimalCommas = p.decimalCommas || (c.Form.Numeric() && strings.Contains(c.Text, ","))
		}
	}
	p.even, p.numeric = float64(even)/float64(max(len(p.Rows), 1)), float64(numbers)/float64(max(filled, 1))
	return p
}

func (p sample) score() float64 {
	if p.Width <= 1 {
		return p.numeric / 2
	}
	return 2*p.even + p.numeric
}

// isTable reports whether the text has several columns, and few rows that do not fit them.
func (p sample) isTable() bool { return p.Width > 1 && p.even >= 0.8 }

// isOneColumn reports whether whole lines are the cells, whatever spaces and commas they have: they are dates,
// or stand under the one name that a model needs.
func (p sample) isOneColumn(trained *source.Training) bool {
	return cell.IsDate(p.Rows[len(p.Rows)-1].Cells[0].Text) || (trained != nil && p.Holding(trained.Names) == 0)
}

// bestSample splits a text at the delimiter that gives the most even rows and the most numbers.
func bestSample(s *source.Source, text string) sample {
	if s.Delimiter != "" {
		return newSample(s, text, marks[slices.Index(Delimiters(), s.Delimiter)])
	}
	const clearly = 0.02
	best := newSample(s, text, marks[0])
	if best.Width == 1 && best.isOneColumn(s.Trained) {
		return best
	}
	for _, mark := range []byte(marks[1:]) {
		other := newSample(s, text, mark)
		// Spaces inside cells, as in "Pat 1", must not win over a table, unless its commas are those of numbers.
		if mark == ' ' && best.isTable() && (best.mark != ',' || !other.decimalCommas || other.even < best.even) {
			break
		}
		if other.score() > best.score()+clearly {
			best = other
		}
	}
	return best
}

// readDelimited reads text that is in no other format: a table, or else one text on each line.
func readDelimited(s *source.Source) (Content, error) {
	p := bestSample(s, s.Head)
	if err := checkWholeLinesQuoted(s); err != nil {
		return Content{}, err
	}
	if isTexts(s, p) {
		return readTexts(s)
	}
	g, err := layout.Read(s, newSplitter(s.Text, p.mark, s).record, p.mark == ' ')
	if err == nil {
		g.SettleDecimals(p.mark == ';')
		g.Syntax.Delimiter, g.Syntax.Breaks = string(p.mark), strings.Count(strings.Join(g.Header, ""), "\n")
	}
	return Content{Grid: g}, err
}

// checkWholeLinesQuoted refuses a table that a spreadsheet took as one column and saved again.
func checkWholeLinesQuoted(s *source.Source) error {
	const leastRows = 3
	var inner strings.Builder
	for line := range strings.Lines(strings.TrimSpace(s.Head)) {
		line = cell.Trim(line)
		if len(line) < 2 || line[0] != '"' || line[len(line)-1] != '"' ||
			strings.Contains(strings.ReplaceAll(line[1:len(line)-1], `""`, ""), `"`) {
			return nil
		}
		inner.WriteString(unquoteLine(line) + "\n")
	}
	if p := bestSample(s, inner.String()); p.Width > 1 && p.even == 1 && p.mark != ' ' && p.numeric > 0 && len(p.Rows) >= leastRows {
		return fmt.Errorf("line %d and all others are in quotes as a whole, so each is one field: take the outer quotes away",
			p.Rows[0].Line)
	}
	return nil
}
