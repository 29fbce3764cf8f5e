package outer

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"kernellab/engine/internal/vec"
)

func TestSumsOfPartTilesAndMerges(t *testing.T) {
	const size = 70
	rng, want := rand.New(rand.NewPCG(1, 1)), mat.NewSymDense(size, nil)
	sums, tile := []*Sum{New(size), New(size)}, NewTile(size)
	for turn, count := range []int{32, 32, 5, 0, 32, 31, 32, 32, 32, 32, 1} {
		for k := range tile {
			tile[k] = rng.NormFloat64()
		}
		for lane := range count {
			want.SymRankOne(want, 1, mat.NewDense(size, vec.Lanes, tile).ColView(lane))
		}
		sums[turn%2].Add(tile, count)
	}
	sums[0].Merge(sums[1])
	for i := range size {
		for j := range i + 1 {
			if got := sums[0].At(i, j); math.Abs(got-want.At(i, j)) > 1e-11 {
				t.Fatalf("entry (%d, %d) is %g, not %g", i, j, got, want.At(i, j))
			}
		}
	}
}

func BenchmarkAdd(b *testing.B) {
	sum, tile := New(1000), NewTile(1000)
	for b.Loop() {
		sum.Add(tile, vec.Lanes)
	}
}
