package delimited

import (
	"errors"
	"io"
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/source"
)

// layout is where a table's header and data lie.
type layout struct {
	delimiter
	header    []string // as written, one for each column; nil without a header
	width     int
	firstLine int // of the data
	notes     []*advice.Message
	warnings  []*advice.Message
}

// findLayout judges the head of a table. A row that holds all the expected names is its header.
func findLayout(s *source.Source, expected []string) (layout, error) {
	p := bestSample(s)
	if len(p.rows) == 0 {
		if !errors.Is(p.err, io.EOF) {
			return layout{}, p.err
		}
		return layout{}, source.ErrNoRows
	}
	if err := s.Limits.Check(p.rows[0].line, 0, p.width); err != nil {
		return layout{}, err
	}
	h := newHeadings(p)
	at := -1
	if s.Header != "no" {
		if at = h.holding(expected); at < 0 {
			at = h.header()
		}
	}
	if at < 0 && s.Header == "yes" {
		at = h.firstData()
	}

	l, first := layout{delimiter: p.delimiter, width: p.width}, at+1
	if at < 0 {
		first = h.firstData()
		if first > 0 && s.Header == "" && h.isShortHeader(first-1) {
			return l, p.headerWidthError(p.rows[first-1])
		}
		if s.Header == "" {
			l.notes = append(l.notes, advice.Newf("line %d is read as data, not as column names (%s changes that)", p.rows[first].line, advice.Setting{Name: "header", Value: "yes"}))
		}
	} else {
		if err := l.setHeader(p, at); err != nil {
			return l, err
		}
		if first < len(p.rows)-1 && h.isUnits(first) {
			l.warnings = []*advice.Message{advice.Newf("line %d has no numbers, and is skipped as a row of units", p.rows[first].line)}
			first++
		}
	}
	if l.firstLine = p.rows[0].line; first > 0 {
		l.firstLine = p.rows[first-1].line + 1
	}
	if at < 0 {
		at = first
	}
	var skipped []int
	for _, row := range p.rows[:at] {
		skipped = append(skipped, row.line)
	}
	if skipped != nil {
		l.notes = append(l.notes, advice.Text("skipped above the data: "+phrase.Lines(skipped)))
	}
	return l, s.Limits.Check(l.firstLine, 0, l.width)
}

func (l *layout) setHeader(p sample, at int) error {
	names := slices.Clone(p.rows[at].fields)
	if names[0] == "#" && p.mark == ' ' && len(names) > p.width {
		names = names[1:]
	} else if name, ok := strings.CutPrefix(names[0], "# "); ok { // as NumPy writes it
		names[0] = cell.Trim(name)
	}
	data, widest := p.rows[at+1:], 0
	for _, row := range data {
		if len(row.fields) == p.width {
			widest = max(widest, cell.FilledWidth(row.fields))
		}
	}
	switch {
	case len(names) == widest-1 && namesRows(data):
		names = slices.Insert(names, 0, "") // R leaves out the heading of its row names
	case len(names) < widest, p.mark == ' ' && len(names) > p.width && len(data) > 0:
		return p.headerWidthError(p.rows[at])
	}
	l.width = max(p.width, cell.FilledWidth(names))
	l.header = make([]string, l.width)
	copy(l.header, names)
	return nil
}

func (p sample) headerWidthError(header record) error {
	return advice.Newf("line %d names %s, but the rows have %s at each %s: correct the file, or use %s or %s", header.line, phrase.Count(cell.FilledWidth(header.fields), "column"), phrase.Count(p.width, "field"), p.name, phrase.Setting("delimiter"), advice.Setting{Name: "header", Value: "no"})
}

// namesRows reports whether the first fields are all different, and none a fraction.
func namesRows(rows []record) bool {
	seen := map[string]bool{}
	for _, row := range rows {
		if v, _ := cell.Parse(row.fields[0]); seen[row.fields[0]] || cell.IsFraction(v) {
			return false
		}
		seen[row.fields[0]] = true
	}
	return true
}
