package datasets

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"kernellab/advice"
)

// grid is a table's data rows, column by column.
type grid struct {
	layout
	columns []*column
	lines   []int  // of each row
	misfits []int  // the rows with more fields than the table; their cells are missing
	short   []int  // the rows with fewer
	total   int    // the last row, if it is a spreadsheet's total; else −1
	decimal string // the mark that the file shows; empty if it shows none, or both
}

// scanGrid reads every row. The schema is that of the model to be served, or nil for a training file.
func (s *source) scanGrid(l layout, schema *Schema) (*grid, error) {
	g := &grid{layout: l, total: -1}
	for j, name := range columnNames(l) {
		g.columns = append(g.columns, &column{name: name, allWords: schema != nil})
		if l.header != nil {
			g.columns[j].heading = l.header[j]
		}
	}
	var skipped []int
	for reader := newRecords(s.text, l.mark, s.Limits); ; {
		row, err := reader.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if row.line < l.firstLine {
			continue
		}
		if err := s.Limits.check(row.line, len(g.lines)+len(skipped)+1, l.width); err != nil {
			return nil, err
		}
		if g.isAside(row) {
			skipped = append(skipped, row.line)
		} else {
			g.add(row)
		}
	}
	if len(g.lines) == 0 {
		return nil, errNoRows
	}
	if skipped != nil {
		g.notes = append(g.notes, advice.Text("skipped as a comment or a repeat of the header: "+lineList(skipped)))
	}
	// A delimiter at the end of each line makes no column.
	for n := len(g.columns); n > 1 && g.columns[n-1].heading == "" && g.columns[n-1].filled() == 0; n-- {
		g.columns = g.columns[:n-1]
	}
	g.findTotal()
	g.settleDecimals(s.Decimal, schema)
	return g, nil
}

// columnNames gives every column a printable name of its own.
func columnNames(l layout) []string {
	names, uses := make([]string, l.width), map[string]int{}
	for j := range names {
		name := fmt.Sprintf("column %d", j+1)
		if l.header != nil && l.header[j] != "" {
			name = clean(l.header[j])
		}
		for names[j] = name; uses[names[j]] > 0; names[j] = fmt.Sprintf("%s (%d)", name, uses[name]) {
			uses[name]++
		}
		uses[names[j]]++
	}
	return names
}

func (g *grid) names() []string {
	names := make([]string, len(g.columns))
	for j, c := range g.columns {
		names[j] = c.name
	}
	return names
}

func (g *grid) isAside(row record) bool {
	if isComment(row) && (len(row.fields) != g.width || (g.mark == ' ' && row.fields[0] == "#")) {
		return true
	}
	return slices.Equal(row.fields, g.header) && slices.ContainsFunc(g.header, func(name string) bool { return !isNumber(name) })
}

func (g *grid) add(row record) {
	fields := row.fields
	if filledWidth(fields) > g.width {
		g.misfits, fields = append(g.misfits, len(g.lines)), nil
	} else if len(fields) < g.width {
		g.short = append(g.short, len(g.lines))
	}
	for j, c := range g.columns {
		if j < len(fields) {
			c.add(fields[j])
		} else {
			c.add("")
		}
	}
	g.lines = append(g.lines, row.line)
}

// findTotal marks a last row that begins with a word such as "Total", found nowhere above it.
func (g *grid) findTotal() {
	c, last := g.columns[0], len(g.lines)-1
	if last < 3 || !slices.Contains([]string{"total", "totals", "grandtotal", "sum", "mean", "average"}, fold(strings.TrimSuffix(c.text(last), ":"))) {
		return
	}
	for i := range last {
		if c.level(i) == c.level(last) {
			return
		}
	}
	g.total = last
}
