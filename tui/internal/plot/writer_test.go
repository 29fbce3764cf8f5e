package plot

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"

	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

// sampleCharts have regions, a heat map and curves, all in the unit square.
func sampleCharts() []figure.Chart {
	const n = 48
	regions := &figure.Regions{W: n, H: n}
	heat := &figure.Heat{W: n, H: n, Min: -1, Max: 1}
	for i := range n * n {
		f := math.Hypot(float64(i%n-n/2), float64(i/n-n/2))/5 - 3
		regions.Class = append(regions.Class, uint8(min(max(math.Ceil(f), 0), 1)))
		regions.Beyond = append(regions.Beyond, math.Abs(f) > 1)
		heat.Values = append(heat.Values, math.Sin(f))
	}
	series := []figure.Series{
		{X: []float64{0, 0.5, 0.8}, Y: []float64{0.1, 0.9, 0.2}, Line: figure.Solid, Mark: figure.Point, EndLabel: "end"},
		{X: []float64{0, 1}, Y: []float64{0.5, 0.4}, Line: figure.Dotted, Ink: figure.Muted},
		{X: []float64{0.3}, Y: []float64{0.3}, Mark: figure.Cursor, Ink: figure.Accent},
	}
	axis := figure.Axis{Min: 0, Max: 1}
	return []figure.Chart{
		{X: axis, Y: axis, Series: series, Regions: regions},
		{X: axis, Y: axis, Series: series, Heat: heat},
		{X: axis, Y: axis, Series: series, Heat: &figure.Heat{W: 2, H: 2, Values: []float64{0, 1, 2, 3}, Max: 3}},
		{X: axis, Y: axis, Series: series},
	}
}

func screenOf(text string, w, h int) uv.ScreenBuffer {
	screen := uv.NewScreenBuffer(w, h)
	uv.NewStyledString(text).Draw(screen, screen.Bounds())
	return screen
}

func sameColour(a, b color.Color) bool {
	if a == nil || b == nil {
		return a == b
	}
	return color.RGBAModel.Convert(a) == color.RGBAModel.Convert(b)
}

func TestTheWriterShowsWhatViewShows(t *testing.T) {
	for _, profile := range []colorprofile.Profile{colorprofile.TrueColor, colorprofile.ANSI256, colorprofile.ANSI, colorprofile.ASCII} {
		for _, ascii := range []bool{false, true} {
			for i, chart := range sampleCharts() {
				theme := look.New(profile, true, ascii)
				chart.Y.Ticks = chart.Y.RoundTicks(3)
				d := drawing{lineChart: newLineChart(theme, image.Pt(30, 9), true), chart: chart}
				d.draw()
				d.yAxis(newYAxis(theme, chart, d.h, 5))
				got := screenOf(strings.Join(d.lines(nil), "\n"), d.Width(), d.h)
				want := screenOf(d.View(), d.Width(), d.h)
				for k := range d.Width() * d.h {
					a, b := got.CellAt(k/d.h, k%d.h), want.CellAt(k/d.h, k%d.h)
					same := a.Content == b.Content && sameColour(a.Style.Bg, b.Style.Bg) && a.Style.Attrs&uv.AttrReverse == b.Style.Attrs&uv.AttrReverse
					if a.Content != " " || a.Style.Attrs&uv.AttrReverse != 0 {
						same = same && sameColour(a.Style.Fg, b.Style.Fg) && a.Style.Attrs == b.Style.Attrs
					}
					if !same {
						t.Fatalf("%v, ASCII %v, chart %d, cell (%d, %d) is %+v, and in View %+v", profile, ascii, i, k/d.h, k%d.h, a, b)
					}
				}
			}
		}
	}
}

func TestAReusedCanvasKeepsNothing(t *testing.T) {
	theme, charts, size := look.New(colorprofile.TrueColor, true, false), sampleCharts(), image.Pt(40, 12)
	for i := range charts {
		charts[i].X.Hidden, charts[i].Y.Hidden = true, true // so that all need a canvas of one size
	}
	want := Draw(theme, charts[3], size).Lines
	charts[0].X.Max = 7
	Draw(theme, charts[0], size)
	if got := Draw(theme, charts[3], size).Lines; !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func BenchmarkDraw(b *testing.B) {
	theme := look.New(colorprofile.TrueColor, true, false)
	for i, name := range []string{"regions", "heat", "numbers", "curves"} {
		chart := sampleCharts()[i]
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Draw(theme, chart, image.Pt(90, 28))
			}
		})
	}
}
