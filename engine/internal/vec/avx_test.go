//go:build amd64 && !purego

package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"golang.org/x/sys/cpu"
)

// everyLoop returns the results of all the loops on one seeded input.
func everyLoop() (results []float64) {
	rng := rand.New(rand.NewPCG(7, 7))
	for _, dim := range []int{1, 9, 16, 50} {
		rows := scattered(Lanes, dim, 0.6)
		tile, out := Pack(nil, rows, dim), make([]float64, Lanes*Lanes)
		keep := func() { results = append(results, out...) }
		for _, m := range []Measure{Dot, AddDot, Dist2, L1} {
			Down(rows, tile).Measure(m, out)
			keep()
		}
		var products Products
		products.Index(rows, dim, true)
		products.Dist2(0, tile, products.squares, out)
		keep()
		Power(out, 0.5, 1, 3)
		keep()
		Exp(out, -0.1)
		keep()
		for degree := range 3 {
			sums, _ := singleSums(dim, degree, (*Singles).Sum)
			results = append(results, sums...)
		}
	}
	const n = 5 * Lanes
	for range 50 {
		s := &Slopes{G: normals(rng, n), Up: make([]float64, n), Down: make([]float64, n)}
		ki, kj, diagonal := normals(rng, n), normals(rng, n), normals(rng, n)
		for _, v := range [][]float64{s.G, ki, kj, diagonal} {
			for i := range v {
				v[i] = math.Round(v[i]) // so that there are ties
			}
		}
		i, highest, lowest := s.Step(ki, kj, 0.5)
		j, gain := s.Partner(ki, diagonal, highest, 9)
		results = append(results, float64(i), highest, lowest, float64(j), gain, SymmetricRow(s.G, ki, kj, 0.3))
	}
	subsets, _ := subsetSums(addSubsets)
	return slices.Concat(results, subsets, blockResults(blockTimes, blockSubtract, blockReflect))
}

func TestBothWidthsGiveTheSameBits(t *testing.T) {
	if !hasAVX512() {
		t.Skip("this processor has no AVX-512")
	}
	wide := everyLoop()
	cpu.X86.HasAVX512F = false
	defer func() { cpu.X86.HasAVX512F = true }()
	if !slices.Equal(wide, everyLoop()) {
		t.Error("AVX2 and AVX-512 differ")
	}
}
