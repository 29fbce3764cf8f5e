package figure

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"kernellab/internal/base/plain"
)

// CheckName returns the error that Encode would give for a file's name.
func CheckName(name string) error {
	switch extension(name) {
	case ".png", ".svg", ".pdf", ".csv":
		return nil
	}
	return fmt.Errorf(`cannot export to "%s": end the name in .png, .svg or .pdf for the picture, or .csv for its numbers`, plain.Line(name))
}

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

// EncodingBytes returns about the most memory that Encode takes: the page's pixels, and a depth buffer for a chart in space.
func (f Figure) EncodingBytes() int64 {
	const page, depthBuffer = 24 << 20, 56 << 20
	if len(f.Table.Rows) > 0 {
		return 0 // the numbers take no more than the table that holds them
	}
	if slices.ContainsFunc(f.Charts, func(c Chart) bool { return c.Space != nil }) {
		return page + depthBuffer
	}
	return page
}

// Encode returns the content of a file of the given name: the picture as PNG, SVG or PDF, or the
// table as CSV. It leaves f unchanged, and may be called from many goroutines at once.
func (f Figure) Encode(name string) ([]byte, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	if IsTable(name) {
		return f.Table.csv()
	}
	p, err := newPage(f)
	if err != nil {
		return nil, err
	}
	var data []byte
	switch extension(name) {
	case ".svg":
		return p.svg()
	case ".pdf":
		data, err = p.pdf()
	default:
		canvas := vgimg.NewWith(vgimg.UseWH(p.width, p.height), vgimg.UseDPI(p.dpi))
		p.draw(draw.New(canvas))
		data, err = written(vgimg.PngCanvas{Canvas: canvas})
	}
	if word := p.lettering.unfit; word != "" {
		svg := plain.Line(strings.TrimSuffix(name, filepath.Ext(name))) + ".svg"
		return nil, fmt.Errorf(`the script of "%s" cannot be drawn rightly in PNG or PDF: export to "%s", which shows any script`, word, svg)
	}
	return data, err
}

func (p *page) svg() ([]byte, error) {
	canvas := vgsvg.New(p.width, p.height)
	p.draw(draw.New(canvas))
	svg, err := written(canvas)
	// Verdana has much the same widths, and vgsvg calls its PNG images JPEG. Text never matches: its quotes are escaped.
	return []byte(strings.NewReplacer(
		`"font-family:DejaVu Sans;`, `"font-family:DejaVu Sans,Verdana,sans-serif;`,
		`"data:image/jpg;`, `"data:image/png;`,
	).Replace(string(svg))), err
}

func written(canvas io.WriterTo) ([]byte, error) {
	var out bytes.Buffer
	_, err := canvas.WriteTo(&out)
	return out.Bytes(), err
}

func (t Table) csv() ([]byte, error) {
	var text bytes.Buffer
	out := plain.NewCSV(&text)
	if t.KeepsBreaks {
		out = plain.NewSheet(&text, ',')
	}
	if len(t.Header) > 0 {
		out.Row(t.Header...)
	}
	for _, row := range t.Rows {
		record := make([]string, max(len(row), len(t.Header)))
		for j, cell := range row {
			record[j] = cell.field()
		}
		out.Row(record...)
	}
	err := out.Flush()
	return text.Bytes(), err
}

// field spells a cell for CSV, a number with every digit that it needs to be read back.
func (c Cell) field() string {
	switch {
	case !c.numeric:
		return c.text
	case math.IsNaN(c.number):
		return ""
	case math.IsInf(c.number, 0):
		return strings.TrimPrefix(fmt.Sprint(c.number), "+")
	case c.number == math.Trunc(c.number) && math.Abs(c.number) < 1e15:
		return strconv.FormatInt(int64(c.number), 10)
	}
	return strconv.FormatFloat(c.number, 'g', -1, 64)
}

// IsTable reports whether a file of that name gets a figure's numbers, and not its picture.
func IsTable(name string) bool { return extension(name) == ".csv" }
