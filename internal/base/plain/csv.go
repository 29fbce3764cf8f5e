package plain

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"
)

// CSV writes every CSV file of ours, so that no spreadsheet takes a cell for a formula.
type CSV struct {
	out   *csv.Writer
	cells []string
	clean func(string) string
}

// NewCSV returns a writer to w. Flush ends its work.
func NewCSV(w io.Writer) *CSV { return &CSV{out: csv.NewWriter(w), clean: Line} }

// NewSheet is NewCSV for a file that only a spreadsheet reads, whose cells may have several lines.
func NewSheet(w io.Writer, comma rune) *CSV {
	c := &CSV{out: csv.NewWriter(w), clean: Lines}
	c.out.Comma = comma
	return c
}

// Row writes one record.
func (c *CSV) Row(cells ...string) {
	c.cells = c.cells[:0]
	for _, cell := range cells {
		c.cells = append(c.cells, guarded(c.clean(cell)))
	}
	_ = c.out.Write(c.cells) // Flush reports a failure
}

// Flush writes what is left, and returns the first failure.
func (c *CSV) Flush() error {
	c.out.Flush()
	return c.out.Error()
}

// formulaStarts includes the wide forms, which spreadsheets accept in East Asian settings.
const formulaStarts = "=+-@＝＋－＠"

// number allows commas, a percent sign and a lone dash for no value, since cells copied from a user's file are spelled as there.
var number = regexp.MustCompile(`^([+-][.,]?\d[\d.,]*([eE][+-]?\d+)?%?|-)$`)

// Unguarded returns the text of a cell that one of our files gave a spreadsheet.
func Unguarded(cell string) string {
	if text := strings.TrimPrefix(cell, "'"); guarded(text) == cell {
		return text
	}
	return cell
}

func guarded(cell string) string {
	trimmed := strings.TrimSpace(cell)
	if first, _ := utf8.DecodeRuneInString(trimmed); strings.ContainsRune(formulaStarts, first) && !number.MatchString(trimmed) {
		return "'" + cell
	}
	return cell
}
