package format

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/delimited"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/source"
	"kernellab/internal/base/plain"
	"kernellab/internal/base/sched"
)

// readXLSX reads the first sheet of a workbook that holds a table. The sheet becomes
// tab-separated text, a line for each row, so that it is judged as its CSV file would be.
func readXLSX(s *source.Source) (Content, error) {
	data, err := io.ReadAll(s.Bytes)
	if err != nil {
		return Content{}, err
	}
	if err := checkArchive(s, data); err != nil {
		return Content{}, err
	}
	found, several, err := firstSheet(s, data)
	if err != nil {
		return Content{}, err
	}
	s.Encoding, s.Delimiter = "", "tab"
	if err := s.SetBytes(found.text()); err != nil {
		return Content{}, err
	}
	if err := s.Decode(); err != nil {
		return Content{}, err
	}
	g, err := delimited.Read(s)
	if err == nil && several {
		g.Notes = append(g.Notes, advice.Newf("read the sheet %s, the first with data", phrase.Quote(found.name)))
	}
	return Content{Grid: g}, err
}

func damagedWorkbook(cause error) error {
	return fmt.Errorf("the workbook or zip archive is damaged (%s): save it again, or as CSV", phrase.Shorten(cause.Error()))
}

// checkArchive refuses a zip archive that is no workbook, unpacks past the limit, or is damaged.
// Excelize would take a damaged sheet for a short one.
func checkArchive(s *source.Source, data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return damagedWorkbook(err)
	}
	left, workbook := uint64(s.Limits.Bytes), false
	for _, file := range archive.File {
		if file.UncompressedSize64 > left {
			return fmt.Errorf("%w once it is unpacked", s.Limits.TooManyBytes())
		}
		left -= file.UncompressedSize64
		workbook = workbook || strings.HasSuffix(file.Name, "workbook.xml")
	}
	if !workbook {
		return errors.New("the file is a zip archive, but no .xlsx workbook: unpack it, or save the sheet as .xlsx or CSV")
	}
	for _, file := range archive.File {
		part, err := file.Open()
		for err == nil {
			if stopped := sched.Checkpoint(s.Context); stopped != nil {
				return stopped
			}
			_, err = io.CopyN(io.Discard, part, 1<<20)
		}
		if !errors.Is(err, io.EOF) {
			return damagedWorkbook(err)
		}
	}
	return nil
}

// firstSheet returns the first visible sheet with two rows of several cells. A sheet with less,
// such as one of notes, is taken only if there is no other.
func firstSheet(s *source.Source, data []byte) (found *sheet, several bool, err error) {
	defer func() {
		if cause := recover(); cause != nil { // excelize trusts some of a workbook's numbers
			found, err = nil, damagedWorkbook(fmt.Errorf("%v", cause))
		}
	}()
	// With both limits equal, nothing is unpacked to the disk.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: s.Limits.Bytes, UnzipXMLSizeLimit: s.Limits.Bytes})
	if err != nil {
		return nil, false, damagedWorkbook(err)
	}
	defer func() { _ = book.Close() }() // nothing was written
	names := book.GetSheetList()
	for _, name := range names {
		if visible, err := book.GetSheetVisible(name); err != nil || !visible {
			continue
		}
		next := &sheet{name: name}
		if err := next.read(s, book); err != nil {
			return nil, false, err
		}
		if next.wideRows >= 2 {
			return next, len(names) > 1, nil
		}
		if next.filledRows > 0 && (found == nil || next.wideRows > found.wideRows) {
			found = next
		}
	}
	if found == nil {
		return nil, false, errors.New("the workbook has no sheet with data")
	}
	return found, len(names) > 1, nil
}

// sheet is the rows of a worksheet, as lines of tab-separated text.
type sheet struct {
	name                 string
	lines                []sheetLine
	width, bytes         int
	filledRows, wideRows int // with a cell, and with several
}

type sheetLine struct {
	text   string
	fields int
}

func (t *sheet) read(s *source.Source, book *excelize.File) error {
	// Cells are read twice, as stored and as shown, only while dates or truth values keep coming.
	const patience = 300
	stored, err := book.Rows(t.name)
	if err != nil {
		return nil // a chart has no rows
	}
	shown, err := book.Rows(t.name)
	for lastShown := 0; err == nil && stored.Next(); {
		if err := sched.Checkpoint(s.Context); err != nil {
			return err
		}
		var cells, looks []string
		if cells, err = stored.Columns(excelize.Options{RawCellValue: true}); err != nil {
			break
		}
		if t.filledRows < lastShown+patience && shown.Next() {
			looks, err = shown.Columns()
		}
		if useLooks(cells, looks) {
			lastShown = t.filledRows
		}
		if err := t.add(cells, s.Limits); err != nil {
			return err
		}
	}
	if err = cmp.Or(err, stored.Error()); err != nil {
		return damagedWorkbook(err)
	}
	return nil
}

// useLooks replaces the dates, times and truth values among the cells, which are stored as numbers, by how
// they are shown. Other numbers keep all their digits. It reports whether it replaced any.
func useLooks(cells, looks []string) (replaced bool) {
	for j, look := range looks[:min(len(looks), len(cells))] {
		if look != cells[j] && !cell.IsNumber(cell.Trim(look)) && cell.IsNumber(cells[j]) && dateOrTruth.MatchString(look) {
			cells[j], replaced = look, true
		}
	}
	return replaced
}

var dateOrTruth = regexp.MustCompile(`^(TRUE|FALSE)$|\d[-/:年]\w|\d\.\d+\.\d|\b(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)`)

func (t *sheet) add(cells []string, limits source.Limits) error {
	cells = cells[:cell.FilledWidth(cells)]
	filled := 0
	for j, text := range cells {
		if t.bytes += len(text) + 1; int64(t.bytes) > limits.Bytes { // many cells can share one long text
			return limits.TooManyBytes()
		}
		if text != "" {
			filled++
		}
		cells[j] = sheetField(text)
	}
	t.lines = append(t.lines, sheetLine{strings.Join(cells, "\t"), len(cells)})
	t.width = max(t.width, len(cells))
	if filled > 0 {
		t.filledRows++
	}
	if filled > 1 {
		t.wideRows++
	}
	// One row more than the limit leaves room for the header.
	return limits.Check(len(t.lines), t.filledRows-1, t.width)
}

// sheetField writes a cell as a field on one line.
func sheetField(text string) string {
	if _, form := cell.ParsePlain(text); form == cell.MaybePoint {
		return text + "0" // a stored number's point is never a mark of thousands
	}
	if strings.ContainsAny(text, "\"\t\r\n") {
		return `"` + strings.ReplaceAll(plain.Line(text), `"`, `""`) + `"`
	}
	return text
}

// text returns the lines, each with as many fields as the widest.
func (t *sheet) text() io.Reader {
	var text bytes.Buffer
	for _, line := range t.lines {
		text.WriteString(line.text)
		if line.fields > 0 {
			text.WriteString(strings.Repeat("\t", t.width-line.fields))
		}
		text.WriteByte('\n')
	}
	return &text
}
