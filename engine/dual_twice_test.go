package engine

import (
	"slices"
	"testing"
)

func TestRepeatedRowsShareTheirSums(t *testing.T) {
	const n = 50
	k, _ := ParseKernel("rbf(gamma=0.3)")
	_, source, err := newGramSource(t.Context(), k, wideSet(n, 3, 1).Points())
	if err != nil {
		t.Fatal(err)
	}
	rows := spreadRows(n, n)
	targets, sources, coef := []int{57, 3, 7, 99, 53, 0}, []int{1, 51, 80}, []float64{0.5, -2, 3}
	var sums [2][6]float64
	for at, twice := range []bool{false, true} {
		m := solverMatrix{source: source.subset(slices.Concat(rows, rows), nil), twice: twice}
		if err := m.Multiply(t.Context(), targets, sources, coef, sums[at][:]); err != nil {
			t.Fatal(err)
		}
	}
	if sums[0] != sums[1] || sums[0][0] == 0 {
		t.Errorf("got %v, want %v", sums[1], sums[0])
	}
}
