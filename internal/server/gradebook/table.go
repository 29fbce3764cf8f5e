package gradebook

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// mostBytes is room for 1,000 students with a dozen long answers each.
const mostBytes = 64 << 20

// Upload is a CSV file as a spreadsheet has saved it.
type Upload struct {
	io.Reader
	Encoding string // empty for UTF-8; a byte order mark overrides it
}

// table is an upload's cells.
type table struct {
	above  [][]string // titles and the like
	header []string
	rows   []row
	comma  rune
	marked bool // it starts with a byte order mark, without which Excel takes UTF-8 for something else
}

// row has as many cells as the header.
type row struct {
	line  int
	cells []string
}

// read takes for the header the first row that one of the tests accepts, and the separator from that row.
func (u Upload) read(headerTests ...func(t table) bool) (t table, err error) {
	text, marked, err := u.decode()
	if err != nil {
		return t, err
	}
	for _, isHeader := range headerTests {
		for _, comma := range ",;\t|" {
			if t, err = split(text, comma, isHeader); t.header != nil {
				t.marked = marked
				return t, err
			}
		}
	}
	return t, errNoHeader
}

var errNoHeader = errors.New("it has no header")

func (u Upload) decode() (text string, marked bool, err error) {
	encoding, err := htmlindex.Get(cmp.Or(u.Encoding, "utf-8"))
	if err != nil {
		return "", false, fmt.Errorf("--encoding %.40q is unknown: try windows-1252", u.Encoding)
	}
	data, err := io.ReadAll(io.LimitReader(u, mostBytes+1))
	switch {
	case err != nil:
		return "", false, err
	case len(data) > mostBytes:
		return "", false, fmt.Errorf("it passes the limit of %d MiB", mostBytes>>20)
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return "", false, errors.New("it is a workbook: save it as CSV")
	}
	text, _, err = transform.String(unicode.BOMOverride(encoding.NewDecoder()), string(data))
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	return text, bytes.HasPrefix(data, []byte("\uFEFF")), err
}

func split(text string, comma rune, isHeader func(table) bool) (t table, err error) {
	const mostAbove = 20 // so that a wrong file is refused at once
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, t.comma = comma, -1, comma
	for {
		// Above the header, the separator may be the wrong one. Below it, a stray quote must not swallow rows.
		r.LazyQuotes = t.header == nil
		cells, err := r.Read()
		if errors.Is(err, io.EOF) || len(t.above) > mostAbove {
			return t, nil
		}
		if err != nil {
			return t, err
		}
		line, _ := r.FieldPos(0)
		switch {
		case t.header == nil && isHeader(table{header: cells}):
			t.header = cells
		case t.header == nil:
			t.above = append(t.above, cells)
		case len(cells) > len(t.header) && (comma == ',' || !blank(cells[len(t.header):])):
			return t, fmt.Errorf("line %d has %d cells and the header %d: a cell that holds %q needs quotes", line, len(cells), len(t.header), comma)
		case !blank(cells):
			t.rows = append(t.rows, row{line, append(cells, make([]string, len(t.header))...)[:len(t.header)]})
		}
	}
}

func blank(cells []string) bool { return strings.TrimSpace(strings.Join(cells, "")) == "" }

// folded is a name without its case, and without the spaces that typing leaves.
func folded(cell string) string { return strings.ToLower(strings.Join(strings.Fields(cell), " ")) }

// column returns the place of a column, or −1.
func (t table) column(name string) int {
	return slices.IndexFunc(t.header, func(cell string) bool { return folded(cell) == name })
}

// cell is empty where the table has no such column.
func (t table) cell(r row, name string) string {
	if at := t.column(name); at >= 0 {
		return strings.TrimSpace(r.cells[at])
	}
	return ""
}

func checkEncoding(cells ...string) error {
	if strings.ContainsRune(strings.Join(cells, ""), utf8.RuneError) {
		return errors.New("it is not UTF-8 text: save the file as CSV UTF-8, or name its encoding, as in --encoding windows-1252")
	}
	return nil
}

var wholeNumber = regexp.MustCompile(`^0*(\d+)(?:[.,]0+)?$`)

// asNumber is a name as a spreadsheet leaves it: a student number loses its leading zeros.
func asNumber(name string) string { return wholeNumber.ReplaceAllString(name, "$1") }

// names finds students by what a cell calls them.
type names struct{ exact, loose map[string][]int }

func (b Book) names() names {
	n := names{map[string][]int{}, map[string][]int{}}
	for i, work := range b.Class {
		n.exact[work.Name] = []int{i}
		n.loose[asNumber(work.Name)] = append(n.loose[asNumber(work.Name)], i)
	}
	return n
}

// find returns the student's place in the class, or −1 if the cell names none or several.
func (n names) find(cell string) int {
	name := strings.TrimPrefix(folded(cell), "'")
	for _, found := range [][]int{n.exact[name], n.loose[asNumber(name)]} {
		if len(found) == 1 {
			return found[0]
		}
	}
	return -1
}
