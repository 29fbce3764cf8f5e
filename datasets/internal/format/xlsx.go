package format

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/layout"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/source"
)

// sheet is the filled cells of a worksheet, so that its cost follows them and not their places.
type sheet struct {
	name    string
	cells   []placed      // by row, then column
	unsaved map[int][]int // by column, the rows of formulas without a stored value
	rows    int           // that hold anything
	bytes   int64
}

type place struct{ row, column int } // from 1

type placed struct {
	place
	cell.Cell
}

func (a place) compare(b place) int { return cmp.Or(a.row-b.row, a.column-b.column) }

func readXLSX(s *source.Source) (Content, error) {
	book, err := openWorkbook(s)
	if err != nil {
		return Content{}, err
	}
	t, err := book.chooseSheet()
	if err != nil {
		return Content{}, err
	}
	for _, column := range slices.Sorted(maps.Keys(t.unsaved)) {
		if rows := t.unsaved[column]; len(rows) > 1 { // a single one is a total or a note
			return Content{}, fmt.Errorf("line %d: the formulas in column %d have no stored values: "+
				"open the workbook in a spreadsheet, and save it", rows[0], column)
		}
	}
	t.readNumbersStoredAsText(s.NA)
	g, err := layout.Read(s, t.records(), false)
	if err != nil {
		return Content{}, err
	}
	g.SettleDecimals(false)
	g.Sheets, g.Syntax.Sheet = book.sheetNames(), t.name
	if note := advice.Newf("read the sheet %s (%s chooses another)", phrase.Quote(t.name), phrase.Setting("sheet")); len(book.sheets) > 1 {
		g.Notes = append(g.Notes, note)
		if s.Trained != nil && s.Sheet == "" { // a file to predict has no notes
			g.Warnings = append(g.Warnings, note)
		}
	}
	return Content{Grid: g}, nil
}

// chooseSheet reads the sheet that the option names, or else the one visible sheet with a table. A cover or a page of notes
// is much smaller.
func (b *workbook) chooseSheet() (*sheet, error) {
	if b.Sheet != "" {
		return b.namedSheet()
	}
	type size struct {
		name        string
		rows, cells int
	}
	var sizes []size
	largest := &sheet{}
	for _, entry := range b.sheets {
		if entry.hidden {
			continue
		}
		t, err := b.readSheet(entry)
		if err != nil {
			return nil, err
		}
		sizes = append(sizes, size{t.name, t.rows, len(t.cells)})
		if len(t.cells) > len(largest.cells) {
			largest = t
		}
	}
	slices.SortStableFunc(sizes, func(a, b size) int { return b.cells - a.cells })
	var choices []advice.Choice
	for _, s := range sizes {
		const tableRows, muchSmaller = 10, 10
		if s.cells > s.rows && s.rows >= min(tableRows, largest.rows) && muchSmaller*s.cells > len(largest.cells) {
			choices = append(choices, advice.Choose("sheet", s.name, phrase.Quote(s.name)+", with "+phrase.Count(s.rows, "row")))
		}
	}
	switch {
	case largest.cells == nil:
		return nil, errors.New("the workbook has no sheet with data")
	case len(choices) > 1:
		return nil, advice.Ask(advice.Text("which sheet has the data?"), choices...)
	}
	return largest, nil
}

func (b *workbook) sheetNames() (names []string) {
	for _, entry := range b.sheets {
		names = append(names, entry.name)
	}
	return names
}

func (b *workbook) namedSheet() (*sheet, error) {
	names := b.sheetNames()
	at := cell.NewFinder(names).Find(cell.Clean(b.Sheet))
	if number, err := strconv.Atoi(b.Sheet); at < 0 && err == nil && number <= len(names) {
		at = number - 1
	}
	if at < 0 {
		return nil, advice.Newf("%s: there is no sheet %s: choose from %s", phrase.Setting("sheet"), phrase.Quote(b.Sheet),
			phrase.List(names))
	}
	return b.readSheet(b.sheets[at])
}

func (b *workbook) readSheet(entry sheetEntry) (*sheet, error) {
	t := &sheet{name: entry.name, unsaved: map[int][]int{}}
	var at place
	var merged []string
	err := b.each(entry.part, func(e element) error {
		switch e.Name.Local {
		case "row":
			row, _ := strconv.Atoi(e.attr("r"))
			at = place{cmp.Or(row, at.row+1), 0}
		case "c":
			at = cmp.Or(parsePlace(e.attr("r")), place{at.row, at.column + 1})
			return b.readCell(t, e, at)
		case "mergeCell":
			merged = append(merged, e.attr("ref"))
		}
		return nil
	})
	if err == nil {
		err = b.fillMerged(t, merged)
	}
	return t, err
}

// parsePlace reads a reference such as B12. It is zero for anything else.
func parsePlace(reference string) (p place) {
	digits := strings.TrimLeft(reference, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	letters := reference[:len(reference)-len(digits)]
	row, err := strconv.Atoi(digits)
	if err != nil || letters == "" || len(letters) > len("XFD") {
		return place{}
	}
	for _, letter := range letters {
		p.column = 26*p.column + int(letter-'A') + 1
	}
	return place{row, p.column}
}

// readCell types a cell by what the workbook stores. Its display matters only in telling a date from a number.
func (b *workbook) readCell(t *sheet, e element, at place) error {
	kind := e.attr("t")
	style, _ := strconv.Atoi(e.attr("s"))
	text, formula, err := e.content()
	if formula && text == "" && kind != "str" {
		t.unsaved[at.column] = append(t.unsaved[at.column], at.row)
	}
	if err != nil || text == "" {
		return err
	}
	c := cell.Cell{Form: cell.Word, Text: text}
	number, form := cell.ParsePlain(text)
	switch {
	case kind == "s" && form == cell.Exact && number >= 0 && number < float64(len(b.texts)):
		c.Text = b.texts[int(number)]
	case kind == "s":
		return damagedWorkbook(errors.New("a cell names a text that is not there"))
	case kind == "b":
		c.Text = strings.NewReplacer("0", "FALSE", "1", "TRUE").Replace(text)
	case kind == "e":
		c.Form = cell.Gap
	case (kind != "" && kind != "n") || !form.Numeric():
	case style >= 0 && style < len(b.dateStyle) && b.dateStyle[style]:
		c = cell.Cell{Form: cell.Date, Value: number - b.epoch, Text: cell.SpellDate(number - b.epoch)}
	default:
		c.Form, c.Value = cell.Exact, number
	}
	if c.Form == cell.Word && b.NA.Read(c.Text).Form == cell.Gap {
		c.Form = cell.Gap
	}
	return b.add(t, placed{at, b.NA.Apply(c)})
}

func (b *workbook) add(t *sheet, c placed) error {
	const lastRow = 1 << 20
	if c.Text == "" {
		return nil
	}
	if len(t.cells) == 0 || t.cells[len(t.cells)-1].row < c.row {
		t.rows++
	}
	t.cells, t.bytes = append(t.cells, c), t.bytes+int64(len(c.Text))
	switch {
	case c.row < 1 || c.row > lastRow:
		return damagedWorkbook(errors.New("a cell lies outside the sheet"))
	case t.bytes > b.Limits.Bytes: // many cells can share one long text
		return b.Limits.TooManyBytes()
	case len(t.cells) > b.Limits.Cells+b.Limits.Columns: // with room for a header
		return fmt.Errorf("line %d: the sheet passes the limit of %d cells", c.row, b.Limits.Cells)
	}
	return nil
}

// fillMerged copies the first cell of each range, such as A2:A21, to the others, and sorts the cells.
func (b *workbook) fillMerged(t *sheet, ranges []string) error {
	byPlace := func(a, b placed) int { return a.compare(b.place) }
	slices.SortStableFunc(t.cells, byPlace)
	own, rows := t.cells, t.rows
	for _, text := range ranges {
		from, to, _ := strings.Cut(text, ":")
		first, last := parsePlace(from), parsePlace(to)
		k, filled := slices.BinarySearchFunc(own, placed{place: first}, byPlace)
		for row := first.row; filled && row <= min(last.row, own[len(own)-1].row) && first.column <= last.column; row++ {
			for column := first.column; column <= last.column; column++ {
				if err := cmp.Or(grid.Checkpoint(b.Context, len(t.cells)), b.add(t, placed{place{row, column}, own[k].Cell})); err != nil {
					return err
				}
			}
		}
	}
	slices.SortStableFunc(t.cells, byPlace)
	t.cells, t.rows = slices.CompactFunc(t.cells, func(a, b placed) bool { return a.place == b.place }), rows
	return nil
}

// readNumbersStoredAsText mends what spreadsheets flag as a mistake. A few repeated texts, such as the codes 1.100 and 2.250,
// in a column without stored numbers are no mistake, and stay text.
func (t *sheet) readNumbersStoredAsText(na *cell.MissingWords) {
	const fewCodes, leastRowsEach = 20, 5
	type tally struct {
		numbers, texts int
		codes          map[string]bool
	}
	columns := map[int]*tally{}
	for _, c := range t.cells {
		if columns[c.column] == nil {
			columns[c.column] = &tally{codes: map[string]bool{}}
		}
		if n := columns[c.column]; c.Form == cell.Exact {
			n.numbers++
		} else if c.Form == cell.Word && cell.IsNumber(c.Text) {
			n.texts++
			if len(n.codes) <= fewCodes {
				n.codes[c.Text] = true
			}
		}
	}
	for k, c := range t.cells {
		n := columns[c.column]
		if c.Form == cell.Word && n.texts > 0 && (n.numbers > 1 || len(n.codes) > min(fewCodes, max(n.texts/leastRowsEach, 2))) {
			t.cells[k].Cell = na.Read(c.Text)
		}
	}
}

// records gives the rows, each as wide as the table. A long run of empty columns, as before a far-off note, is cut short.
func (t *sheet) records() layout.Next {
	const longestRun = 8
	positions := map[int]int{}
	for _, c := range t.cells {
		positions[c.column] = 0
	}
	width, previous := 0, 0
	for _, column := range slices.Sorted(maps.Keys(positions)) {
		width += min(column-previous, longestRun)
		positions[column], previous = width-1, column
	}
	cells, left, row := make([]cell.Cell, width), t.cells, 0
	return func() (cell.Record, error) {
		if len(left) == 0 {
			return cell.Record{}, io.EOF
		}
		row = max(row+1, t.cells[0].row)
		if left[0].row > row {
			return cell.Record{Line: row, Cells: make([]cell.Cell, min(width-1, 1))}, nil
		}
		for clear(cells); len(left) > 0 && left[0].row == row; left = left[1:] {
			cells[positions[left[0].column]] = left[0].Cell
		}
		return cell.Record{Line: row, Cells: cells}, nil
	}
}
