package gradebook

import (
	"io"
	"slices"
	"strconv"
	"time"

	"kernellab/internal/base/plain"
	"kernellab/internal/server/state"
)

// sheet is CSV whose cells a spreadsheet takes as text or numbers, never as formulas.
type sheet struct {
	out    *plain.CSV
	header []string
}

func newSheet(w io.Writer, header []string) sheet {
	s := sheet{plain.NewCSV(w), header}
	s.add(header)
	return s
}

func (s sheet) add(row []string) { s.out.Row(row...) }

// addUnreadable gives empty cells and a note, never zeros.
func (s sheet) addUnreadable(work state.Work) {
	row := make([]string, len(s.header))
	row[0], row[slices.Index(s.header, "note")] = work.Name, work.Err.Error()
	s.add(row)
}

func (s sheet) close() error { return s.out.Flush() }

// pointsCell leaves out the noise of a sum such as 0.1 + 0.2.
func pointsCell(points float64) string { return strconv.FormatFloat(points, 'g', 12, 64) }

func timeCell(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}
