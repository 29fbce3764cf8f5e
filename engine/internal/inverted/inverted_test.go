package inverted

import (
	"math/rand/v2"
	"testing"

	"kernellab/datasets"
)

// Coordinate j is in one point of j+1, as words are in texts, so there are full lists and short ones.
func TestProductsHaveTheBitsOfAPlainSumOverAnyRange(t *testing.T) {
	const n, dim = 100, 40
	rng := rand.New(rand.NewPCG(5, 5))
	dense, rows := datasets.Points{Dim: dim, Values: make([]float64, n*dim)}, make([]int, n)
	for i := range rows {
		rows[i] = i
		for j := range dim {
			if rng.IntN(j+1) == 0 {
				dense.Row(i)[j] = rng.NormFloat64()
			}
		}
	}
	x := datasets.NewSparse(dense)
	index := New(x, rows)
	if len(index.full) == 0 || len(index.full)*n > len(x.Values) {
		t.Fatalf("%d full lists for %d non-zeros", len(index.full), len(x.Values))
	}
	for _, span := range [][2]int{{0, n}, {7, 50}, {99, 1}} {
		for i := range n {
			out := make([]float64, span[1])
			indices, values := x.Row(i)
			index.AddProducts(indices, values, -2, span[0], out)
			for k, got := range out {
				want := 0.0
				for j, z := range dense.Row(span[0] + k) {
					want += float64(-2 * dense.Row(i)[j] * z)
				}
				if got != want {
					t.Fatalf("points %d and %d: %v, want %v", i, span[0]+k, got, want)
				}
			}
		}
	}
}
