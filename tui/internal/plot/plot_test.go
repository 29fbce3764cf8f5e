package plot

import (
	"image"
	"math"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

func TestWildValuesAreClipped(t *testing.T) {
	wild := []float64{math.NaN(), math.Inf(1), 0, -1e308, 1e308, 0.5, 5e-324, math.Inf(-1), 1}
	theme := look.New(colorprofile.TrueColor, true, false)
	for i, low := range wild {
		for _, high := range wild {
			axis := figure.Axis{Min: low, Max: high, Log: i%2 == 0}
			chart := figure.Chart{X: axis, Y: axis,
				Series: []figure.Series{{X: wild, Y: append(wild[1:], 2), Line: figure.Solid, Mark: figure.Point, EndLabel: "end"}}}
			chart.Series = append(chart.Series, figure.Series{X: wild, Y: wild, Line: figure.Arrow})
			chart.Bars = []figure.Bars{{X: wild, Y: wild[1:]}, {X: wild[2:], Y: wild, Width: high}}
			chart.Bands = []figure.Band{{X: wild[2:], Low: wild[1:], High: wild[3:]}}
			chart.Labels = []figure.Label{{X: low, Y: high, Text: "a label"}}
			for _, size := range []image.Point{{40, 12}, {10, 3}, {5, 1}, {0, 0}} {
				lines := Draw(theme, chart, size).Lines
				if len(lines) != size.Y || size.Y > 0 && look.Width(lines[0]) != size.X {
					t.Fatalf("%v to %v at %v gave %q", low, high, size, lines)
				}
			}
		}
	}
}

func TestALineRunsFromCornerToCorner(t *testing.T) {
	axis := figure.Axis{Min: 0, Max: 1, Hidden: true}
	chart := figure.Chart{X: axis, Y: axis, Series: []figure.Series{
		{X: []float64{-5, 7}, Y: []float64{-5, 7}, Line: figure.Solid},
		{X: []float64{0.95}, Y: []float64{0.05}, Mark: figure.Support},
	}}
	lines := Draw(look.New(colorprofile.NoTTY, true, true), chart, image.Pt(10, 5)).Lines
	for row, line := range lines {
		if first := len(line) - len(strings.TrimLeft(line, " ")); first != 8-2*row {
			t.Fatalf("row %d starts at %d:\n%s", row, first, strings.Join(lines, "\n"))
		}
	}
	if !strings.HasSuffix(lines[4], "O") {
		t.Errorf("the mark is not in the bottom right corner: %q", lines[4])
	}
}
