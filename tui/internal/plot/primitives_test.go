package plot

import (
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

func span(low, high float64) figure.Axis { return figure.Axis{Min: low, Max: high, Hidden: true} }

// check draws a chart ten columns wide, and compares it with rows in which ¦ marks the end.
func check(t *testing.T, theme *look.Theme, c figure.Chart, want ...string) {
	t.Helper()
	got := ansi.Strip(strings.Join(Draw(theme, c, image.Pt(10, len(want))).Lines, "¦\n") + "¦")
	if got != strings.Join(want, "\n") {
		t.Errorf("got\n%s\nwant\n%s", got, strings.Join(want, "\n"))
	}
}

func asciiTheme() *look.Theme { return look.New(colorprofile.NoTTY, true, true) }

func TestBarsRiseAndFallFromZero(t *testing.T) {
	c := figure.Chart{X: span(0, 5), Y: span(-2, 2), Bars: []figure.Bars{
		{X: []float64{0.25, 1.25, 2.25, 3.25, 4.25}, Y: []float64{9, 1.25, -1, 0, 1}, Highlight: []int{4}},
	}}
	check(t, asciiTheme(), c,
		"# .       ¦",
		"# #     @ ¦",
		"    #     ¦",
		"          ¦")
	check(t, look.New(colorprofile.TrueColor, true, false), c,
		"█ ▂       ¦",
		"█ █     █ ¦",
		"    █     ¦",
		"          ¦")
}

func TestTheShorterOfTwoHistogramsStandsInFront(t *testing.T) {
	first, second := figure.Histogram([]float64{0, 0, 0.5, 2, 7, math.NaN()}, 0, 2, 2), figure.Histogram([]float64{0, 1, 1.5}, 0, 2, 2)
	second.Ink = 1
	check(t, asciiTheme(), figure.Chart{X: span(0, 2), Y: span(0, 3), Bars: []figure.Bars{first, second}},
		"#####     ¦",
		"#####%%%%%¦",
		"%%%%%#####¦")
}

func TestABandAnArrowAndALabel(t *testing.T) {
	check(t, asciiTheme(), figure.Chart{
		X: span(0, 10), Y: span(0, 4),
		Bands: []figure.Band{{X: []float64{-3, 0, 10}, Low: []float64{0, 0, 0}, High: []float64{1, 1, 2}}},
		Series: []figure.Series{{X: []float64{0.1, 4.5}, Y: []float64{2.6, 2.6}, Line: figure.Arrow},
			{X: []float64{9.5}, Y: []float64{3.5}, Mark: figure.Point}},
		Labels: []figure.Label{{X: 9.5, Y: 3.5, Text: "far"}},
	},
		"     far o¦",
		"---->     ¦",
		"     :::::¦",
		"::::::::::¦")
}

func TestPlacesFillTheArea(t *testing.T) {
	charts := []figure.Chart{{Place: figure.Place{Width: 2}}, {}, {Place: figure.Place{Below: true, Height: 2}}}
	want := []image.Rectangle{image.Rect(0, 0, 39, 12), image.Rect(40, 0, 59, 4), image.Rect(40, 4, 59, 12)}
	if got := Places(charts, image.Pt(59, 12)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, line := range DrawAll(asciiTheme(), charts, image.Pt(59, 12)).Lines {
		if look.Width(line) != 59 {
			t.Errorf("%q is not 59 columns wide", line)
		}
	}
}

func TestALineOverABarLeavesTheBarBehindIt(t *testing.T) {
	theme := look.New(colorprofile.TrueColor, true, false)
	d := drawing{lineChart: newLineChart(theme, image.Pt(10, 4), false), chart: figure.Chart{
		X: span(0, 1), Y: span(0, 2), Bars: []figure.Bars{{X: []float64{0.5}, Y: []float64{1}, Width: 1, Ink: figure.Muted}},
		Series: []figure.Series{{X: []float64{0.55, 0.55}, Y: []float64{0, 2}, Ink: figure.Accent, Line: figure.Solid}},
	}}
	defer d.release()
	d.draw()
	above, on, beside := image.Pt(5, 0), image.Pt(5, 3), image.Pt(4, 3)
	if d.at(on).glyph != d.at(above).glyph || d.background(on) != d.at(beside).fg || d.background(above) != nil {
		t.Errorf("the line is %c on %v in the bar, and %c on %v above it",
			d.at(on).glyph, d.background(on), d.at(above).glyph, d.background(above))
	}
}
