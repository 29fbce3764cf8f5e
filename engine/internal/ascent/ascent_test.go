package ascent

import (
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// valley is Rosenbrock's function upside down, with the curvature of Gauss and Newton. The third coordinate has no effect.
func valley(x []float64) (Point, error) {
	a, b := 10*(x[1]-x[0]*x[0]), 1-x[0]
	return Point{X: x, Value: -(a*a + b*b) / 2, Slope: func() ([]float64, *mat.SymDense, error) {
		var curvature mat.SymDense
		curvature.SymOuterK(1, mat.NewDense(3, 2, []float64{-20 * x[0], -1, 10, 0, 0, 0}))
		return []float64{20*x[0]*a + b, -10 * a, 0}, &curvature, nil
	}}, nil
}

func TestItFindsThePeakWithinItsBox(t *testing.T) {
	for high, want := range map[float64][]float64{9: {1, 1, 5}, 0.5: {0.5, 0.25, 5}} {
		p := Problem{At: valley, Low: []float64{-9, -9, -9}, High: []float64{high, 9, 9}, Tolerance: 1e-12, Report: func(float64) {}}
		if peak, err := p.Climb([]float64{-1.2, 1, 5}); err != nil || !floats.EqualApprox(peak.X, want, 1e-4) {
			t.Errorf("below %v: %v, %v", high, peak.X, err)
		}
	}
}

func TestItAvoidsPlacesWithoutAValueAndStopsOnAnError(t *testing.T) {
	for _, failure := range []error{nil, errors.New("stopped")} {
		p := Problem{Low: []float64{-9, -9, -9}, High: []float64{9, 9, 9}, Tolerance: 1e-9, Report: func(float64) {}}
		p.At = func(x []float64) (Point, error) {
			if x[0] > 0.5 {
				return Point{X: x, Value: math.Inf(-1)}, failure
			}
			return valley(x)
		}
		if peak, err := p.Climb([]float64{0, 0, 0}); !errors.Is(err, failure) || peak.X[0] > 0.5 || err == nil && peak.X[0] < 0.45 {
			t.Errorf("%v, %v", peak.X, err)
		}
	}
}
