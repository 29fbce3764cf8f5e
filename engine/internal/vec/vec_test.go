package vec

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func normals(rng *rand.Rand, n int) []float64 {
	v := make([]float64, n)
	for i := range v {
		v[i] = rng.NormFloat64()
	}
	return v
}

func TestMeasuresMatchTheirDefinitions(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	definitions := map[Measure]func(x, z []float64) float64{
		Dot:    floats.Dot,
		AddDot: func(x, z []float64) float64 { return 1 + floats.Dot(x, z) },
		Dist2:  func(x, z []float64) float64 { return math.Pow(floats.Distance(x, z, 2), 2) },
		L1:     func(x, z []float64) float64 { return floats.Distance(x, z, 1) },
	}
	for _, twin := range []func(Pairs, Measure, []float64){Pairs.Measure, measureGo} {
		for m, want := range definitions {
			for _, dim := range []int{1, 2, 7, 57} {
				const n = 70
				rows := normals(rng, n*dim)
				row := func(i int) []float64 { return rows[i*dim:][:dim] }
				tiles := Pack(nil, rows, dim)
				across, down := slices.Repeat([]float64{1}, Pad(n)), slices.Repeat([]float64{1}, n*Lanes)
				twin(Across(row(3), tiles), m, across)
				twin(Down(rows, tiles[:Lanes*dim]), m, down)
				for i := range n {
					if w := want(row(3), row(i)); math.Abs(across[i]-w) > 1e-12 || math.Abs(down[i*Lanes+3]-w) > 1e-12 {
						t.Fatalf("measure %d, dim %d, row %d: %g and %g, want %g", m, dim, i, across[i], down[i*Lanes+3], w)
					}
				}
			}
		}
	}
}

// exactExp sums the series for x/2¹⁶ in 200 bits and squares the result back up.
func exactExp(x float64) *big.Float {
	number := func(v float64) *big.Float { return big.NewFloat(v).SetPrec(200) }
	sum, term := number(1), number(1)
	for k := 1.0; k < 16; k++ {
		sum.Add(sum, term.Quo(term.Mul(term, number(x/65536)), number(k)))
	}
	for range 16 {
		sum.Mul(sum, sum)
	}
	return sum
}

func TestExpIsWithinTwoUlp(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	xs := make([]float64, 200*Lanes)
	for i := range xs {
		xs[i] = (2*rng.Float64() - 1) * []float64{0.4, 20, 707}[i%3]
	}
	xs[0], xs[1] = ExpLimit, -708
	for _, twin := range []func([]float64, float64){Exp, expGo} {
		got := slices.Clone(xs)
		twin(got, 1)
		for i, x := range xs {
			miss := exactExp(x)
			miss.Sub(miss, big.NewFloat(got[i]))
			if ulps, _ := miss.Quo(miss, big.NewFloat(math.Nextafter(got[i], math.Inf(1))-got[i])).Float64(); math.Abs(ulps) > 2 {
				t.Fatalf("exp(%v) = %v, off by %g ulp", x, got[i], ulps)
			}
		}
		edges := append([]float64{0, 710, 1e300, math.Inf(1)}, make([]float64, Lanes-4)...)
		twin(edges, -1)
		if !slices.Equal(edges[:4], []float64{1, 0, 0, 0}) {
			t.Errorf("edges = %v", edges[:4])
		}
	}
}

func TestPower(t *testing.T) {
	xs := normals(rand.New(rand.NewPCG(3, 3)), Lanes)
	for _, twin := range []func([]float64, float64, float64, int){Power, powerGo} {
		for degree := 1; degree < 9; degree++ {
			got := slices.Clone(xs)
			twin(got, 0.5, 3, degree)
			for i, x := range xs {
				if want := math.Pow(0.5*x+3, float64(degree)); math.Abs(got[i]/want-1) > 1e-14 {
					t.Fatalf("degree %d: %g, want %g", degree, got[i], want)
				}
			}
		}
	}
}

func TestSolverScansAgreeWithTheirTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	const n = 3 * Lanes
	for range 200 {
		a := &Slopes{G: normals(rng, n), Up: make([]float64, n), Down: make([]float64, n)}
		for i := range n {
			switch rng.IntN(3) {
			case 0:
				a.Up[i] = math.Inf(-1)
			case 1:
				a.Down[i] = math.Inf(1)
			}
		}
		b := &Slopes{G: slices.Clone(a.G), Up: a.Up, Down: a.Down}
		ki, kj, diagonal := normals(rng, n), normals(rng, n), normals(rng, n)
		i, high, low := a.Step(ki, kj, 0.25)
		wantI, wantHigh, wantLow := stepGo(b, ki, kj, 0.25)
		if i != wantI || high != wantHigh || low != wantLow || !slices.Equal(a.G, b.G) {
			t.Fatalf("step = %d %g %g, twin %d %g %g", i, high, low, wantI, wantHigh, wantLow)
		}
		j, gain := a.Partner(ki, diagonal, high, 4)
		if wantJ, wantGain := partnerGo(b, ki, diagonal, high, 4); j != wantJ || gain != wantGain {
			t.Fatalf("partner = %d %g, twin %d %g", j, gain, wantJ, wantGain)
		}
	}
}

// subsetSums returns some subsets' sums, and the same by a matrix product.
func subsetSums(add func(*Subsets, []uint32, []Run)) (got, want []float64) {
	rng, tables := rand.New(rand.NewPCG(8, 8)), new(Subsets)
	tile, subsets := normals(rng, Lanes*Lanes), []uint32{0, 1, 1 << 31, math.MaxUint32, rng.Uint32(), rng.Uint32()}
	sums, marks := make([]Run, len(subsets)), []float64{}
	tables.Tabulate(tile)
	add(tables, subsets, sums)
	add(tables, subsets, sums)
	for k, subset := range subsets {
		got = append(got, sums[k][:]...)
		for row := range Lanes {
			marks = append(marks, float64(2*(subset>>row&1)))
		}
	}
	want = make([]float64, len(got))
	Down(marks, tile).Measure(Dot, want)
	return got, want
}

func TestSubsetsAreSummed(t *testing.T) {
	got, want := subsetSums((*Subsets).Add)
	if twin, _ := subsetSums(addSubsetsGo); !slices.Equal(got, twin) || !floats.EqualApprox(got, want, 1e-13) {
		t.Errorf("got %v, and the twin %v; want %v", got, twin, want)
	}
}

// blockResults returns a seeded block, with the values between its columns, after all three loops.
func blockResults(
	times func(b Block, v, out *Run), subtract func(b Block, x, p, y, q *Run), reflect func(b Block, x, p, y *Run, tau float64),
) []float64 {
	rng := rand.New(rand.NewPCG(5, 5))
	run := func() *Run { return (*Run)(normals(rng, Lanes)) }
	b, product := Block{Values: normals(rng, 40*Lanes), Stride: 37}, run()
	times(b, run(), product)
	subtract(b, product, run(), run(), run())
	reflect(b, run(), run(), run(), 0.07)
	return b.Values
}

func TestBlocksAgreeWithTheirTwins(t *testing.T) {
	got, want := blockResults(Block.Times, Block.Subtract, Block.Reflect), blockResults(blockTimesGo, blockSubtractGo, blockReflectGo)
	if !floats.EqualApprox(got, want, 1e-13) {
		t.Errorf("they differ by %g", floats.Distance(got, want, math.Inf(1)))
	}
}

func BenchmarkRBFTile(b *testing.B) {
	rows := normals(rand.New(rand.NewPCG(6, 6)), 64*16)
	tile, out := Pack(nil, rows[:Lanes*16], 16), make([]float64, 64*Lanes)
	for b.Loop() {
		Down(rows, tile).Measure(Dist2, out)
		Exp(out, -0.1)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(out)), "ns/value")
}
