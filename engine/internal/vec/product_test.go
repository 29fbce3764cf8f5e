package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// scattered returns n points in which the given share of the coordinates is not zero.
func scattered(n, dim int, share float64) []float64 {
	random, values := rand.New(rand.NewPCG(uint64(n), uint64(dim))), make([]float64, n*dim)
	for i := range values {
		if random.Float64() < share {
			values[i] = random.NormFloat64()
		}
	}
	return values
}

func TestManyRowsGiveTheBitsOfOneRow(t *testing.T) {
	for _, dim := range []int{47, 48, 131} {
		tile := Pack(nil, scattered(Lanes, dim, 1), dim)
		for count := 1; count <= 33; count++ {
			rows := scattered(count, dim, 1)
			for _, m := range []Measure{Dot, AddDot, Dist2, L1} {
				got := scattered(count+1, Lanes, 1)
				want, plain := slices.Clone(got), slices.Clone(got)
				Down(rows, tile).Measure(m, got)
				measureGo(Down(rows, tile), m, plain)
				for r := range count {
					Across(rows[r*dim:][:dim], tile).Measure(m, want[r*Lanes:])
				}
				near := func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }
				if !slices.Equal(got, want) || !slices.EqualFunc(got, plain, near) {
					t.Fatalf("measure %d differs for %d rows of %d", m, count, dim)
				}
			}
		}
	}
}

func TestDistancesFromProductsKeepTheDigits(t *testing.T) {
	checkProducts(t, false)
	checkProducts(t, true)
}

func checkProducts(t *testing.T, skipZeros bool) {
	t.Helper()
	const dim = 70
	rows := scattered(Lanes, dim, 0.15)
	clear(rows[:dim])
	// Far from the origin and close together, so that their norms cancel; and one whose norm overflows.
	rows[5*dim], rows[6*dim], rows[7*dim] = 1.7e9, 1.7e9+1, 1e200
	tile := Pack(nil, rows, dim)
	var n Products
	n.Index(rows, dim, skipZeros)
	got, want := make([]float64, Lanes*Lanes), make([]float64, Lanes*Lanes)
	n.Dot(0, tile, got)
	Down(rows, tile).Measure(Dot, want)
	if !slices.Equal(got, want) {
		t.Error("the products differ")
	}
	n.Dist2(0, tile, n.squares, got)
	Down(rows, tile).Measure(Dist2, want)
	for at, v := range got {
		i, j := at/Lanes, at%Lanes
		if v != got[j*Lanes+i] || v != want[at] && !(math.Abs(v-want[at]) <= 2e-14*want[at]) {
			t.Fatalf("points %d and %d: %g and %g, want %g", i, j, v, got[j*Lanes+i], want[at])
		}
	}
}

func BenchmarkProduct(b *testing.B) {
	const n, dim = 4096, 784
	rows, out := scattered(n, dim, 1), make([]float64, Lanes*Lanes)
	tile := Pack(nil, rows[:Lanes*dim], dim)
	for name, m := range map[string]Measure{"dot": Dot, "dist2": Dist2} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for some := range slices.Chunk(rows, Lanes*dim) {
					Down(some, tile).Measure(m, out)
				}
			}
			b.ReportMetric(2*n*dim*Lanes*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOPS")
		})
	}
}
