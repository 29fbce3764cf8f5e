// Package layout finds the header and the data among the records of a table, for any format that does not declare them.
package layout

import (
	"errors"
	"io"
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/source"
)

// Next returns the next record, or io.EOF. Its cells last until the next call. An empty line has none.
type Next func() (cell.Record, error)

// table is a grid in the making.
type table struct {
	*grid.Grid
	source  *source.Source
	held    []cell.Record // empty lines and totals, which are data only if more data follows
	skipped []int
}

// Read reads a table. In a spaced one, runs of spaces part the cells, so that none is blank.
func Read(s *source.Source, next Next, spaced bool) (*grid.Grid, error) {
	first, err := Take(next, s.Limits)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	h := NewHead(first)
	if len(h.Rows) == 0 {
		return nil, source.ErrNoRows
	}
	if err := s.Limits.Check(h.Rows[0].Line, 0, h.Width); err != nil {
		return nil, err
	}
	g, firstLine, err := h.start(s, spaced)
	if err != nil {
		return nil, err
	}
	t := table{Grid: g, source: s}
	for {
		var r cell.Record
		if len(first) > 0 {
			r, first = first[0], first[1:]
		} else if r, err = next(); errors.Is(err, io.EOF) {
			return g, t.finish()
		} else if err != nil {
			return nil, err
		}
		if r.Line < firstLine {
			continue
		}
		if err := t.add(r, spaced); err != nil {
			return nil, err
		}
	}
}

// Take returns a copy of the first records, enough to judge a table by, and the error that ended them early.
func Take(next Next, limits source.Limits) (records []cell.Record, err error) {
	const enoughRows, leastRows, enoughCells = 300, 12, 100_000
	for rows, cells := 0, 0; rows < enoughRows && (rows < leastRows || cells < enoughCells); {
		r, err := next()
		if err == nil {
			err = limits.Check(r.Line, len(records)-enoughRows, 0)
		}
		if err != nil {
			return records, err
		}
		records = append(records, cell.Record{Line: r.Line, Cells: slices.Clone(r.Cells)})
		cells += len(r.Cells)
		if r.Width() > 0 && (!IsComment(r) || cells > enoughCells) {
			rows++
		}
	}
	return records, nil
}

// IsComment reports whether a record may be a comment.
func IsComment(r cell.Record) bool {
	return len(r.Cells) > 0 && strings.HasPrefix(r.Cells[0].Text, "#")
}

func (t *table) add(r cell.Record, spaced bool) error {
	switch {
	case len(r.Cells) == 0 && len(t.Columns) > 1:
		return nil
	case IsComment(r) && (len(r.Cells) != len(t.Columns) || (spaced && r.Cells[0].Text == "#")), t.repeatsHeader(r):
		t.skipped = append(t.skipped, r.Line)
		return t.source.Limits.Check(r.Line, len(t.skipped), 0)
	case len(r.Cells) == 0, t.isTotal(r), t.held != nil && r.Width() == 0:
		t.held = append(t.held, cell.Record{Line: r.Line, Cells: slices.Clone(r.Cells)})
		return t.source.Limits.Check(r.Line, len(t.held), len(t.Columns))
	}
	for _, earlier := range t.held {
		if err := t.Add(earlier); err != nil {
			return err
		}
	}
	t.held = nil
	return t.Add(r)
}

func (t *table) repeatsHeader(r cell.Record) bool {
	return t.Header != nil && slices.EqualFunc(r.Cells, t.Header, func(c cell.Cell, name string) bool { return c.Text == name }) &&
		slices.ContainsFunc(r.Cells, func(c cell.Cell) bool { return c.Form == cell.Word })
}

// isTotal reports whether a record begins with a word such as "Total", found nowhere above it.
func (t *table) isTotal(r cell.Record) bool {
	const leastRows = 3
	first := r.Cells[0]
	if first.Form != cell.Word || len(first.Text) > len("grand total:") || t.Rows() < leastRows || len(t.Columns) == 1 {
		return false
	}
	word := strings.ToLower(strings.TrimSuffix(first.Text, ":"))
	return slices.Contains([]string{"total", "totals", "grand total", "sum", "mean", "average"}, word) && !t.Columns[0].Holds(first.Text)
}

func (t *table) finish() (err error) {
	for _, r := range t.held {
		if r.Width() > 0 {
			err = errors.Join(err, t.Skip(r, "of totals"))
		} else if len(r.Cells) > 0 {
			err = errors.Join(err, t.Add(r))
		}
	}
	if t.Rows() == 0 && (t.source.Trained == nil || t.Lines == nil) {
		return source.ErrNoRows
	}
	if t.skipped != nil {
		t.Notes = append(t.Notes, advice.Text("skipped as a comment or a repeat of the header: "+phrase.Lines(t.skipped)))
	}
	// A delimiter at the end of each line makes no column.
	for n := len(t.Columns); n > 1 && t.Columns[n-1].Heading == "" && t.Columns[n-1].Filled() == 0 && t.Columns[n-1].GapWord == ""; n-- {
		t.Columns, t.Short = t.Columns[:n-1], nil
	}
	return err
}

// start returns an empty grid with the table's header, and the line from which its data may start.
func (h Head) start(s *source.Source, spaced bool) (g *grid.Grid, firstLine int, err error) {
	at := -1
	if s.Header != "no" && s.Trained != nil {
		at = h.Holding(s.Trained.Names)
	}
	if s.Header != "no" && at < 0 {
		at = h.header()
	}
	if s.Header == "yes" && at < 0 {
		at = h.firstData()
	}
	if at < 0 {
		return h.startWithoutHeader(s, spaced)
	}
	names, err := h.names(at, spaced)
	if err != nil {
		return nil, 0, err
	}
	g = grid.New(names, len(names), &s.Options)
	h.noteSkipped(g, at)
	if at+2 < len(h.Rows) && h.isUnits(at+1, s.Trained != nil) {
		at++
		g.Notes = append(g.Notes, advice.Newf("line %d has no numbers, and is skipped as a row of units", h.Rows[at].Line))
	}
	return g, h.Rows[at].Line + 1, s.Limits.Check(h.Rows[at].Line, 0, len(names))
}

func (h Head) startWithoutHeader(s *source.Source, spaced bool) (g *grid.Grid, firstLine int, err error) {
	first := h.firstData()
	g = grid.New(nil, h.Width, &s.Options)
	if s.Header == "" {
		if first > 0 && !spaced && h.isShortHeader(first-1) {
			return nil, 0, h.headerWidthError(first - 1)
		}
		g.Notes = append(g.Notes, advice.Newf("line %d is read as data, not as column names (%s changes that)",
			h.Rows[first].Line, advice.Setting{Name: "header", Value: "yes"}))
	}
	h.noteSkipped(g, first)
	if first > 0 {
		firstLine = h.Rows[first].Line
	}
	return g, firstLine, nil
}

func (h Head) noteSkipped(g *grid.Grid, rows int) {
	var lines []int
	for _, r := range h.Rows[:rows] {
		lines = append(lines, r.Line)
	}
	if lines != nil {
		g.Notes = append(g.Notes, advice.Text("skipped above the data: "+phrase.Lines(lines)))
	}
}

// names returns the heading of each column, from row at.
func (h Head) names(at int, spaced bool) ([]string, error) {
	names, named := h.Rows[at].Texts(), h.Rows[at].Width()
	if names[0] == "#" && spaced && len(names) > h.Width { // NumPy writes its header as a comment
		names, named = names[1:], named-1
	}
	names[0] = cell.Trim(strings.TrimPrefix(names[0], "# "))
	data, widest := h.Rows[at+1:], 0
	for _, r := range data {
		if h.fits(r) {
			widest = max(widest, r.Width())
		}
	}
	switch {
	case len(names) == widest-1 && namesRows(data): // R leaves out the heading of its row names
		names, named = slices.Insert(names, 0, ""), named+1
	case len(names) < widest, spaced && len(names) > h.Width && len(data) > 0:
		return nil, h.headerWidthError(at)
	}
	header := make([]string, max(h.Width, named))
	copy(header, names)
	return header, nil
}

func (h Head) headerWidthError(at int) error {
	return advice.Newf("line %d names %s, but the rows have %s: correct the file, or use %s or %s",
		h.Rows[at].Line, phrase.Count(h.Rows[at].Width(), "column"), phrase.Count(h.Width, "field"),
		phrase.Setting("delimiter"), advice.Setting{Name: "header", Value: "no"})
}
