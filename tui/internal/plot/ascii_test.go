package plot

import (
	"fmt"
	"slices"
	"testing"

	"kernellab/internal/figure"
)

func TestNamesKeepTheOrderOfCurvesThatEndInOneRow(t *testing.T) {
	c := figure.Chart{X: span(0, 10), Y: span(0, 3)}
	for i, height := range []float64{1.5, 1.9, 1.1} {
		s := figure.Series{X: []float64{0.5, 6.5}, Y: []float64{height, height}, Ink: figure.Ink(i), Line: figure.Solid, Mark: figure.Support}
		s.EndLabel = fmt.Sprint(height)[1:]
		c.Series = append(c.Series, s)
	}
	check(t, asciiTheme(), c,
		"        .9¦",
		"A---A#O .5¦",
		"        .1¦")
}

func TestTheFillKeepsAwayFromPointsAndTheBoundaryHasNoGaps(t *testing.T) {
	regions := &figure.Regions{W: 20, H: 20, Beyond: slices.Repeat([]bool{true}, 400)}
	for dot := range 400 {
		regions.Class = append(regions.Class, uint8(min((dot%20+dot/20)/27, 1)))
	}
	point := figure.Series{X: []float64{1.5}, Y: []float64{3.5}, Mark: figure.Point}
	check(t, asciiTheme(), figure.Chart{X: span(0, 10), Y: span(0, 5), Regions: regions, Series: []figure.Series{point}},
		"    .   . ¦",
		" o    .  .¦",
		"    .  .-'¦",
		"  .  .-'  ¦",
		".  .-'  : ¦")
}
