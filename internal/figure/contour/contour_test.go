package contour

import (
	"math"
	"slices"
	"testing"
)

func sample(n int, f func(x, y float64) float64) []float64 {
	values := make([]float64, n*n)
	for i := range values {
		values[i] = f(float64(i%n), float64(i/n))
	}
	return values
}

func TestACircleIsOneClosedCurve(t *testing.T) {
	radius := func(x, y float64) float64 { return math.Hypot(x-10.2, y-9.7) }
	lines := Lines(sample(21, radius), 21, 21, 7)
	if len(lines) != 1 || lines[0][0] != lines[0][len(lines[0])-1] || len(lines[0]) < 50 {
		t.Fatalf("got %v", lines)
	}
	for _, p := range lines[0] {
		if off := radius(p.X, p.Y) - 7; math.Abs(off) > 0.02 {
			t.Errorf("%v is %.3f off the circle", p, off)
		}
	}
}

func TestAGapCutsALineInTwo(t *testing.T) {
	values := sample(7, func(x, _ float64) float64 { return x })
	values[3*7+2] = math.NaN()
	want := [][]Point{{{2.5, 0}, {2.5, 1}, {2.5, 2}}, {{2.5, 4}, {2.5, 5}, {2.5, 6}}}
	if got := Lines(values, 7, 7, 2.5); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheMiddleDecidesASaddle(t *testing.T) {
	for level, want := range map[float64][]Point{0.25: {{0.75, 0}, {1, 0.25}}, 0.75: {{0.25, 0}, {0, 0.25}}} {
		if got := Lines([]float64{1, 0, 0, 1}, 2, 2, level); len(got) != 2 || !slices.Equal(got[0], want) {
			t.Errorf("level %v gave %v, want first %v", level, got, want)
		}
	}
}
