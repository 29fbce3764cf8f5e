package simplex

import (
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestItFollowsACurvedValleyBesideAWall(t *testing.T) {
	valley := func(x []float64) (float64, error) {
		if x[1] > 1.2 {
			return math.Inf(1), nil
		}
		across, along := x[1]-x[0]*x[0], 1-x[0]
		return 100*across*across + along*along, nil
	}
	got, err := Minimise(valley, Point{[]float64{-1, 1}, 4}, 0.5, 1e-14, 1000)
	if err != nil || !floats.EqualApprox(got.X, []float64{1, 1}, 1e-5) {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestAnErrorEndsTheSearch(t *testing.T) {
	calls, failure := 0, errors.New("stopped")
	_, err := Minimise(func([]float64) (float64, error) { calls++; return 0, failure }, Point{[]float64{0, 0}, 1}, 1, 0, 100)
	if !errors.Is(err, failure) || calls != 1 {
		t.Errorf("%v after %d calls", err, calls)
	}
}
