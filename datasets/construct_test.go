package datasets_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"kernellab/datasets"
)

func TestPointsFromRowsAndMatrices(t *testing.T) {
	want := datasets.Points{Dim: 3, Values: []float64{1, 2, 3, 4, 5, 6}}
	got, err := datasets.FromRows([][]float64{{1, 2, 3}, {4, 5, 6}})
	equal(t, "error", err, nil)
	equal(t, "from rows", got, want)
	got, err = datasets.FromMatrix(mat.NewDense(3, 2, []float64{1, 4, 2, 5, 3, 6}).T())
	equal(t, "error", err, nil)
	equal(t, "from a matrix", got, want)

	for cause, rows := range map[string][][]float64{
		"no points":              nil,
		"no coordinates":         {{}, {}},
		"row 2 has 1 value":      {{1, 2}, {3}},
		"row 2, column 1 is NaN": {{1, 2}, {math.NaN(), 4}},
	} {
		_, err := datasets.FromRows(rows)
		refused(t, err, cause)
	}
	_, err = datasets.FromMatrix(&mat.Dense{})
	refused(t, err, "no points")
	_, err = datasets.FromMatrix(mat.NewDense(1, 2, []float64{0, math.Inf(1)}))
	refused(t, err, "column 2 is +Inf")
}

func TestNewSet(t *testing.T) {
	x := datasets.Points{Dim: 1, Values: []float64{1, 2, 3}}
	s, err := datasets.NewSet(x, []string{"10", "9", "10"})
	equal(t, "error", err, nil)
	equal(t, "set", s, datasets.Set{Features: []string{"x1"}, X: x, Y: []int{1, 0, 1}, Classes: []string{"9", "10"}})
	s, _ = datasets.NewSet(x, []string{"9", "b", "10"})
	equal(t, "words", s.Classes, []string{"10", "9", "b"})
	s, _ = datasets.NewSet(x, nil)
	equal(t, "no labels", s, datasets.Set{Features: []string{"x1"}, X: x})

	_, err = datasets.NewSet(x, []string{"a"})
	refused(t, err, "3 points", "1 label")
	_, err = datasets.NewSet(x, []string{"a", "", "b"})
	refused(t, err, "row 2", "empty")
	_, err = datasets.NewSet(datasets.Points{Dim: 2, Values: x.Values}, nil)
	refused(t, err, "dimension 2")
}
