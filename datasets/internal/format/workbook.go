package format

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/source"
	"kernellab/internal/base/sched"
)

// workbook is the parts of an .xlsx file that its sheets share. They are read here because excelize gives a cell's
// type only once it has built the whole sheet in memory, with its empty cells.
type workbook struct {
	*source.Source
	files     []*zip.File
	sheets    []sheetEntry
	texts     []string // the shared strings
	dateStyle []bool   // for each style, whether it shows a date
	epoch     float64  // the stored number of 1970-01-01
}

type sheetEntry struct {
	name, part string
	hidden     bool
}

func damagedWorkbook(cause error) error {
	return fmt.Errorf("the workbook or zip archive is damaged (%s): save it again, or as CSV", phrase.Shorten(cause.Error()))
}

func openWorkbook(s *source.Source) (*workbook, error) {
	data, err := io.ReadAll(s.Bytes)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	left := uint64(s.Limits.Bytes)
	for _, file := range archive.File { // the zip reader holds each part to its stated size
		if file.UncompressedSize64 > left {
			return nil, fmt.Errorf("%w once it is unpacked", s.Limits.TooManyBytes())
		}
		left -= file.UncompressedSize64
	}
	b := &workbook{Source: s, files: archive.File, epoch: 25569}
	if b.find("workbook.xml") == nil {
		return nil, errors.New("the file is a zip archive, but no .xlsx workbook: unpack it, or save the sheet as .xlsx or CSV")
	}
	for _, read := range []func() error{b.readSheetList, b.readTexts, b.readStyles} {
		if err := read(); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// find returns the part whose path ends in name, or nil.
func (b *workbook) find(name string) *zip.File {
	for _, file := range b.files {
		if strings.HasSuffix("/"+strings.ToLower(strings.ReplaceAll(file.Name, `\`, "/")), strings.ToLower(path.Join("/", name))) {
			return file
		}
	}
	return nil
}

// element is an XML element that has just begun.
type element struct {
	xml.StartElement
	decoder *xml.Decoder
}

func (e element) attr(name string) string {
	if k := slices.IndexFunc(e.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); k >= 0 {
		return e.Attr[k].Value
	}
	return ""
}

// content reads to the end of a cell or a shared string. It returns its value, without the guides to pronunciation in Japanese text.
func (e element) content() (text string, formula bool, err error) {
	var value strings.Builder
	inValue, inGuide := false, false
	for depth := 1; depth > 0; {
		token, err := e.decoder.RawToken()
		if err != nil {
			return "", false, damagedWorkbook(err)
		}
		switch t := token.(type) {
		case xml.StartElement:
			depth++
			inValue, inGuide = t.Name.Local == "v" || t.Name.Local == "t", inGuide || t.Name.Local == "rPh"
			formula = formula || t.Name.Local == "f"
		case xml.EndElement:
			depth--
			inValue, inGuide = false, inGuide && t.Name.Local != "rPh"
		case xml.CharData:
			if inValue && !inGuide {
				value.Write(t)
			}
		}
	}
	return cell.Trim(unescapeXString(value.String())), formula, nil
}

var xEscape = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// unescapeXString undoes the way in which a workbook writes a control character, such as _x000D_.
func unescapeXString(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return xEscape.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:6], 16, 16) // the pattern allows only digits
		return string(rune(code))
	})
}

// each calls use for every element of a part. A part that is absent has none.
func (b *workbook) each(name string, use func(element) error) error {
	file := b.find(name)
	if file == nil {
		return nil
	}
	part, err := file.Open()
	if err != nil {
		return damagedWorkbook(err)
	}
	defer func() { _ = part.Close() }() // nothing was written
	decoder := xml.NewDecoder(stoppable{b.Context, part})
	for {
		token, err := decoder.RawToken()
		if start, ok := token.(xml.StartElement); ok {
			err = use(element{start, decoder})
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			err = damagedWorkbook(err)
		}
		if err != nil {
			return cmp.Or(sched.Checkpoint(b.Context), err)
		}
	}
}

// stoppable gives way to other jobs at each read, and fails once its context is done.
type stoppable struct {
	ctx context.Context
	io.Reader
}

func (s stoppable) Read(p []byte) (int, error) {
	if err := sched.Checkpoint(s.ctx); err != nil {
		return 0, err
	}
	return s.Reader.Read(p)
}

func (b *workbook) readSheetList() error {
	const mostSheets = 1000
	parts := map[string]string{}
	err := b.each("workbook.xml.rels", func(e element) error {
		parts[e.attr("Id")] = e.attr("Target")
		return nil
	})
	return cmp.Or(err, b.each("workbook.xml", func(e element) error {
		if flag := e.attr("date1904"); flag == "1" || flag == "true" {
			b.epoch = 24107
		}
		// Each part is read once, however many sheets point to it.
		if part := parts[e.attr("id")]; e.Name.Local == "sheet" && part != "" && len(b.sheets) < mostSheets &&
			!slices.ContainsFunc(b.sheets, func(s sheetEntry) bool { return s.part == part }) {
			b.sheets = append(b.sheets,
				sheetEntry{cell.Clean(e.attr("name")), part, strings.Contains(strings.ToLower(e.attr("state")), "hidden")})
		}
		return nil
	}))
}

func (b *workbook) readTexts() error {
	return b.each("sharedStrings.xml", func(e element) error {
		if e.Name.Local != "si" {
			return nil
		}
		text, _, err := e.content()
		b.texts = append(b.texts, text)
		if len(b.texts) > b.Limits.Cells+b.Limits.Columns {
			return fmt.Errorf("the workbook has more texts than the limit of %d cells", b.Limits.Cells)
		}
		return err
	})
}

func (b *workbook) readStyles() error {
	codes, ofCells := map[string]string{}, false
	return b.each("styles.xml", func(e element) error {
		switch id := e.attr("numFmtId"); e.Name.Local {
		case "numFmt":
			codes[id] = e.attr("formatCode")
		case "cellXfs", "cellStyleXfs":
			ofCells = e.Name.Local == "cellXfs"
		case "xf":
			if ofCells {
				b.dateStyle = append(b.dateStyle, showsDate(id, codes[id]))
			}
		}
		return nil
	})
}

// notPattern matches what a number format shows as it is, and its colours, conditions and language.
var notPattern = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]hms][^\]]*\]|\[magenta\]`)

// showsDate reports whether a number format shows a date. One that shows only a time holds a duration, which is a number.
func showsDate(id, code string) bool {
	if code == "" {
		n, _ := strconv.Atoi(id)
		return (n >= 14 && n <= 17) || n == 22 || (n >= 27 && n <= 31) || n == 36 || (n >= 50 && n <= 58)
	}
	pattern := notPattern.ReplaceAllString(strings.ToLower(code), "")
	return strings.ContainsAny(pattern, "yd") || (strings.Contains(pattern, "m") && !strings.ContainsAny(pattern, "hs0#"))
}
