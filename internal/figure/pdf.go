package figure

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"strconv"
	"time"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const pdfFont = "DejaVu"

// pdfCanvas is a vg.Canvas on a PDF page. gonum's own writes only the characters of Windows-1252, so no γ.
type pdfCanvas struct {
	doc    *fpdf.Fpdf
	height vg.Length
	images int
}

func (p *page) pdf() ([]byte, error) {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: p.width.Points(), Ht: p.height.Points()}})
	// The same figure gives the same file.
	doc.SetCatalogSort(true)
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.AddUTF8FontFromBytes(pdfFont, "", bytes.Clone(dejavusans.TTF)) // fpdf writes into the font as it picks the glyphs
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	p.draw(draw.NewCanvas(&pdfCanvas{doc: doc, height: p.height}, p.width, p.height))
	if p.lettering.unfit != "" {
		return nil, nil // Encode says why. fpdf would panic on some such characters
	}
	var out bytes.Buffer
	err := doc.Output(&out)
	return out.Bytes(), err
}

// at returns a point as fpdf counts it, from the top of the page.
func (c *pdfCanvas) at(p vg.Point) (x, y float64) { return p.X.Points(), (c.height - p.Y).Points() }

func (c *pdfCanvas) SetLineWidth(w vg.Length) { c.doc.SetLineWidth(w.Points()) }

func (c *pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	dashes := make([]float64, len(pattern))
	for i, length := range pattern {
		dashes[i] = length.Points()
	}
	c.doc.SetDashPattern(dashes, offset.Points())
}

func (c *pdfCanvas) SetColor(colour color.Color) {
	if colour == nil {
		colour = color.Black
	}
	n, _ := color.NRGBAModel.Convert(colour).(color.NRGBA)
	c.doc.SetFillColor(int(n.R), int(n.G), int(n.B))
	c.doc.SetDrawColor(int(n.R), int(n.G), int(n.B))
	c.doc.SetTextColor(int(n.R), int(n.G), int(n.B))
	c.doc.SetAlpha(float64(n.A)/math.MaxUint8, "Normal")
}

func (c *pdfCanvas) Push() { c.doc.TransformBegin() }

func (c *pdfCanvas) Pop() { c.doc.TransformEnd() }

func (c *pdfCanvas) Rotate(radians float64) {
	sin, cos := math.Sincos(radians)
	c.doc.Transform(fpdf.TransformMatrix{A: cos, B: sin, C: -sin, D: cos})
}

func (c *pdfCanvas) Translate(p vg.Point) {
	c.doc.Transform(fpdf.TransformMatrix{A: 1, D: 1, E: p.X.Points(), F: p.Y.Points()})
}

func (c *pdfCanvas) Scale(x, y float64) { c.doc.Transform(fpdf.TransformMatrix{A: x, D: y}) }

func (c *pdfCanvas) Stroke(path vg.Path) {
	if c.doc.GetLineWidth() > 0 { // in PDF, zero would be the thinnest line
		c.paint(path, "D")
	}
}

func (c *pdfCanvas) Fill(path vg.Path) { c.paint(path, "F") }

// paint draws a path of lines and arcs, which is all that charts have.
func (c *pdfCanvas) paint(path vg.Path, style string) {
	if len(path) == 0 {
		return
	}
	for _, part := range path {
		switch x, y := c.at(part.Pos); part.Type {
		case vg.MoveComp:
			c.doc.MoveTo(x, y)
		case vg.ArcComp:
			const degree = math.Pi / 180
			c.doc.ArcTo(x, y, part.Radius.Points(), part.Radius.Points(), 0, part.Start/degree, (part.Start+part.Angle)/degree)
		case vg.CloseComp:
			c.doc.ClosePath()
		default:
			c.doc.LineTo(x, y)
		}
	}
	c.doc.DrawPath(style)
}

func (c *pdfCanvas) FillString(face font.Face, p vg.Point, text string) {
	x, y := c.at(p)
	c.doc.SetFont(pdfFont, "", face.Font.Size.Points())
	c.doc.Text(x, y, text)
}

func (c *pdfCanvas) DrawImage(area vg.Rectangle, img image.Image) {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, img); err != nil {
		c.doc.SetError(err)
		return
	}
	c.images++
	name, options := strconv.Itoa(c.images), fpdf.ImageOptions{ImageType: "png", AllowNegativePosition: true}
	c.doc.RegisterImageOptionsReader(name, options, &encoded)
	c.doc.SetAlpha(1, "Normal")
	x, y := c.at(vg.Point{X: area.Min.X, Y: area.Max.Y})
	c.doc.ImageOptions(name, x, y, area.Size().X.Points(), area.Size().Y.Points(), false, options, 0, "")
}
