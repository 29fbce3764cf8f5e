package vec

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// singleSums returns the sums between 20 points and the first 50, and their values in double precision.
func singleSums(dim, degree int, sum func(*Singles, []float32, []float32, int, *[SingleLanes]float32)) (got, want []float64) {
	values := scattered(70, dim, 0.5)
	row := func(i int) []float64 { return values[i*dim:][:dim] }
	offset := func(i int) float64 { return -floats.Dot(row(i), row(i)) / 2 }
	var all, sources Singles
	var rows []int
	var coef []float32
	all.Reset(dim)
	for i := range 70 {
		all.Add(row(i), offset(i))
		rows, coef = append(rows, i), append(coef, float32(i%5-2))
	}
	sources.Select(&all, rows[50:])
	var out [SingleLanes]float32
	sum(&sources, coef[50:], all.Pack(nil, rows[:50]), degree, &out)
	for j := range 50 {
		exact := 0.0
		for _, i := range rows[50:] {
			if x := offset(i) + offset(j) + floats.Dot(row(i), row(j)); degree == 0 {
				exact += float64(coef[i]) * math.Exp2(x)
			} else {
				exact += float64(coef[i]) * math.Pow(x, float64(degree))
			}
		}
		got, want = append(got, float64(out[j])), append(want, exact)
	}
	return got, want
}

func TestSingleSumsHaveSinglePrecision(t *testing.T) {
	for _, dim := range []int{1, 3, 17, 130} {
		for degree := range 4 {
			for _, sum := range []func(*Singles, []float32, []float32, int, *[SingleLanes]float32){(*Singles).Sum, singleSumGo} {
				got, want := singleSums(dim, degree, sum)
				if wrong := floats.Distance(got, want, math.Inf(1)); !(wrong < 1e-5*max(floats.Norm(want, math.Inf(1)), 1)) {
					t.Errorf("dimension %d, degree %d: wrong by %g", dim, degree, wrong)
				}
			}
		}
	}
}

func TestSymmetricRow(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, n := range []int{0, 5, 8, 43} {
		a, u, p := normals(rng, n), normals(rng, n), normals(rng, n)
		want := floats.AddScaledTo(make([]float64, n), p, 0.7, a)
		if dot := SymmetricRow(a, u, p, 0.7); math.Abs(dot-floats.Dot(a, u)) > 1e-13 || !floats.EqualApprox(p, want, 1e-14) {
			t.Errorf("n = %d: the product is %v and the sums are %v, want %v and %v", n, dot, p, floats.Dot(a, u), want)
		}
	}
}
