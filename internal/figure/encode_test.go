package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func encode(t *testing.T, f Figure, name string) []byte {
	t.Helper()
	data, err := f.Encode(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// svgTexts returns the text of a figure's SVG, which must be well formed, with finite coordinates.
func svgTexts(t *testing.T, f Figure) []string {
	t.Helper()
	var texts []string
	for decoder := xml.NewDecoder(bytes.NewReader(encode(t, f, "f.svg"))); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			if text := strings.TrimSpace(string(token)); text != "" {
				texts = append(texts, text)
			}
		case xml.StartElement:
			for _, a := range token.Attr {
				if a.Name.Local != "href" && (strings.Contains(a.Value, "NaN") || strings.Contains(a.Value, "Inf")) {
					t.Fatalf("%s has %s=%.80s", token.Name.Local, a.Name.Local, a.Value)
				}
			}
		}
	}
}

func TestNames(t *testing.T) {
	for name, ok := range map[string]bool{"a.png": true, "dir/A.SVG": true, "a.b.csv": true, "a.pdf": true,
		"a.jpg": false, "png": false, "": false} {
		_, err := Figure{}.Encode(name)
		if (CheckName(name) == nil) != ok || (err == nil) != ok || (!ok && !strings.Contains(err.Error(), ".png")) {
			t.Errorf("%q: error %v", name, err)
		}
	}
}

func TestCSV(t *testing.T) {
	f := Figure{Table: Table{Header: []string{"=name", "n", "λ"}, Rows: [][]Cell{
		{Text("-x, \"y\"\n"), Number(-1), Number(1.0 / 3)},
		{Text("\x1b"), Number(2500000), Number(math.NaN())},
		{Number(1e-20)},
		{Text("-1"), Text("+1.5e-3"), Text("-1+2")},
	}}}
	want := "'=name,n,λ\n\"'-x, \"\"y\"\" \",-1,0.3333333333333333\n\ufffd,2500000,\n1e-20,,\n-1,+1.5e-3,'-1+2\n"
	if got := string(encode(t, f, "f.csv")); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRingsAreRoundAndTinted(t *testing.T) {
	chart := ringsChart()
	chart.Series = nil
	img, err := png.Decode(bytes.NewReader(encode(t, sampleFigure(chart), "f.png")))
	if err != nil {
		t.Fatal(err)
	}
	if got := color.RGBAModel.Convert(img.At(0, 0)); got != white.bytes() {
		t.Errorf("background = %v", got)
	}
	inner := white.toward(onPaper().colour(0), 0.24).bytes()
	var xs, ys []int
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if color.RGBAModel.Convert(img.At(x, y)) == inner {
				xs, ys = append(xs, x), append(ys, y)
			}
		}
	}
	if len(xs) == 0 {
		t.Fatal("nothing has the inner class's tint")
	}
	width, height := float64(slices.Max(xs)-slices.Min(xs)), float64(slices.Max(ys)-slices.Min(ys))
	if fill := float64(len(xs)) / (width * height); math.Abs(width/height-1) > 0.01 || math.Abs(fill-math.Pi/4) > 0.02 {
		t.Errorf("the disc is %v by %v pixels and fills %.3f of that", width, height, fill)
	}
}

func TestBoundaryIsSmootherThanItsRaster(t *testing.T) {
	const size, radius = 80, 25
	m := tiling{size, size, func(i int) int {
		return int(min(math.Hypot(float64(i%size)+0.5-size/2, float64(i/size)+0.5-size/2)/radius, 1))
	}}
	outlines := m.outlines(draw.Canvas{Rectangle: vg.Rectangle{Max: vg.Point{X: size, Y: size}}})
	if len(outlines[0].borders) != 1 || len(outlines[1].borders) != 0 {
		t.Fatalf("want one border, have %d and %d", len(outlines[0].borders), len(outlines[1].borders))
	}
	for _, p := range outlines[0].borders[0] {
		if off := math.Hypot(float64(p.X-size/2), float64(p.Y-size/2)) - radius; math.Abs(off) > 0.25 {
			t.Errorf("%v is %.2f cells off the circle", p, off)
		}
	}
}

func TestAGridHasEveryLabel(t *testing.T) {
	texts := svgTexts(t, sampleFigure(ringsChart(), sectorsChart(), spectrumChart(), heatChart(-0.5)))
	for _, want := range []string{"x₁", "inner", "boundary", "margin", "Five classes", "10⁻¹²", "γ = 0.11",
		"−0.4", "0.001", "k(x, z) = ⟨φ(x), φ(z)⟩"} {
		if !slices.Contains(texts, want) {
			t.Errorf("%q is not among %q", want, texts)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const markup = `</text><b a="&">`
	chart := Chart{Title: markup, X: Axis{Label: markup, Ticks: []Tick{{0, markup}}}, Series: []Series{{Name: markup + "\x1b"}}}
	texts := svgTexts(t, Figure{Title: markup, Caption: markup, Charts: []Chart{chart}})
	if n := strings.Count(strings.Join(texts, "\n"), markup); n != 6 {
		t.Errorf("the markup is text %d times in %q", n, texts)
	}
}

func TestTheFontHasTheSignsOfTheFormulas(t *testing.T) {
	styles, err := newTextStyles(onPaper())
	if err != nil {
		t.Fatal(err)
	}
	face := styles.small.Handler.Cache().Lookup(styles.small.Font, 10).Face
	for _, r := range formulaSigns {
		if glyph, err := face.GlyphIndex(nil, r); glyph == 0 || err != nil {
			t.Errorf("no glyph for %c", r)
		}
	}
}

func TestWrapLosesNothingAndFits(t *testing.T) {
	styles, err := newTextStyles(onPaper())
	if err != nil {
		t.Fatal(err)
	}
	caption := sampleFigure().Caption + " " + strings.Repeat("x", 100)
	lines := wrap(styles.small, caption, 200, 20)
	if strings.Join(strings.Fields(strings.Join(lines, "")), "") != strings.Join(strings.Fields(caption), "") {
		t.Errorf("text was lost: %q", lines)
	}
	for _, line := range lines {
		if styles.small.Width(line) > 201 {
			t.Errorf("too wide: %q", line)
		}
	}
}

func TestDegenerateFiguresStillDraw(t *testing.T) {
	nan, inf, most := math.NaN(), math.Inf(1), math.MaxFloat64
	wild := []float64{0, 1, nan, 0.5, inf, -most, most, 5e-324, -1, 0.7}
	for _, span := range [][2]float64{{0, 0}, {1, 1}, {2, 1}, {nan, 1}, {-inf, inf}, {-most, most}, {most, most},
		{0, 5e-324}, {5e-324, 1}, {-2, -1}, {1e15, 1e15 + 1}, {1e-300, 1e300}} {
		var charts []Chart
		for _, log := range []bool{false, true} {
			axis := Axis{Min: span[0], Max: span[1], Log: log}
			charts = append(charts, Chart{X: axis, Y: axis, Equal: true,
				Regions: &Regions{W: 2, H: 2, Class: []uint8{0, 255, 255, 0}, Beyond: []bool{true}},
				Series: []Series{{X: wild, Y: wild[1:], Line: Dotted, Mark: Point, Ink: 99, EndLabel: "end"},
					{Line: Solid, Ink: -9, Name: "none", EndLabel: "none"}}})
		}
		charts[0].Bars = []Bars{{X: wild, Y: wild[1:]}, {X: wild[1:], Y: wild, Width: span[1]}}
		charts[0].Bands = []Band{{X: wild, Low: wild[1:], High: wild[3:]}}
		charts[0].Labels = []Label{{X: span[0], Y: span[1], Text: "a label"}}
		charts = append(charts,
			Chart{X: Axis{Hidden: true}, Y: Axis{Min: span[0], Max: span[1]}, Equal: true,
				Heat: &Heat{W: 5, H: 2, Values: wild, Min: span[0], Max: span[1]}},
			Chart{Heat: &Heat{W: 3, H: 3}, Regions: &Regions{}})
		if texts := svgTexts(t, Figure{Title: "drawn", Charts: charts}); !slices.Contains(texts, "drawn") {
			t.Errorf("range %v: no title in %q", span, texts)
		}
		if span[0] == -most { // one PNG will do: they are slow
			if _, err := png.DecodeConfig(bytes.NewReader(encode(t, Figure{Charts: charts}, "f.png"))); err != nil {
				t.Errorf("range %v: %v", span, err)
			}
		}
	}
}

func TestConcurrentEncodingsAgree(t *testing.T) {
	f := Figure{Title: "Sectors", Charts: []Chart{sectorsChart()}}
	for _, name := range []string{"f.svg", "f.png", "f.pdf"} {
		want := encode(t, f, name)
		var group sync.WaitGroup
		for range 2 {
			group.Go(func() {
				if got, err := f.Encode(name); err != nil || !bytes.Equal(got, want) {
					t.Errorf("%s differs (error %v)", name, err)
				}
			})
		}
		group.Wait()
	}
}

func TestAScriptIsDrawnRightlyOrSVGIsOffered(t *testing.T) {
	for word, drawn := range map[string]bool{
		"größe": true, "высота": true, "ύψος": true, "cafe\u0301": true, "chiều": true,
		"高さ": false, "높이": false, "ارتفاع": false, "רוחב": false, "ऊँचाई": false, "ความสูง": false, "🙂": false,
	} {
		f := Figure{Charts: []Chart{{Y: Axis{Label: word}}}}
		for _, name := range []string{"f.png", "f.pdf"} {
			data, err := f.Encode(name)
			if offered := err != nil && data == nil && strings.Contains(err.Error(), `"f.svg"`); offered == drawn {
				t.Errorf("%s in %s: %v", word, name, err)
			}
		}
		if texts := svgTexts(t, f); !slices.Contains(texts, norm.NFC.String(word)) {
			t.Errorf("%s is not among %q", word, texts)
		}
	}
}

func TestAChartFillsItsCellsOnTheTerminalsBackground(t *testing.T) {
	screen := Screen{Cell: image.Pt(9, 19), Background: color.RGBA{R: 10, G: 20, B: 30, A: 255}, Dark: true}
	dot := Series{X: []float64{0.25}, Y: []float64{0.75}, Mark: Support}
	img, err := screen.Inside(Chart{X: Axis{Max: 1}, Y: Axis{Max: 1}, Series: []Series{dot}}, image.Pt(40, 12))
	if err != nil || img.Bounds().Size() != image.Pt(360, 228) {
		t.Fatal(img.Bounds(), err)
	}
	if img.At(359, 227) != screen.Background || img.At(90, 57) != onPaper().colour(0).bytes() {
		t.Errorf("the corner is %v, and the point %v", img.At(359, 227), img.At(90, 57))
	}
}
