package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"kernellab/datasets"
	"kernellab/engine/internal/bigfloat"
)

func normalPoints(n, dim int) datasets.Points {
	rng := rand.New(rand.NewPCG(7, uint64(dim)))
	x := datasets.Points{Dim: dim, Values: make([]float64, n*dim)}
	for i := range x.Values {
		x.Values[i] = rng.NormFloat64()
	}
	return x
}

func parsedKernel(t testing.TB, spec string) Kernel {
	t.Helper()
	k, err := ParseKernel(spec)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

// ranksInBits returns the rank from a factorisation for just those bits, and checks it against one for the most.
func ranksInBits(t *testing.T, spec string, x datasets.Points, precisions ...int) (ranks []int) {
	t.Helper()
	factorise := func(bits int) *PreciseGram {
		g, err := NewPreciseGram(t.Context(), parsedKernel(t, spec), x, bits)
		if err != nil {
			t.Fatalf("%s: %v", spec, err)
		}
		return g
	}
	deepest := factorise(MaxBits)
	for _, bits := range precisions {
		own, ownErr := factorise(bits).Rank(t.Context(), bits)
		shared, sharedErr := deepest.Rank(t.Context(), bits)
		if err := errors.Join(ownErr, sharedErr); err != nil || own != shared {
			t.Fatalf("%s with %d bits: rank %d, but %d from the deepest factors: %v", spec, bits, own, shared, err)
		}
		ranks = append(ranks, own)
	}
	return ranks
}

func TestRanksInBitsOfKnownFeatureSpaces(t *testing.T) {
	x := normalPoints(50, 2)
	twice := datasets.Points{Dim: 2, Values: append(x.Values[:50:50], x.Values[:50]...)}
	for _, c := range []struct {
		spec string
		x    datasets.Points
		want int
	}{
		{"poly(degree=5)", x, 21},
		{"(dot/3 + 0.1)^(0.1*20)", x, 6},
		{"1e-300*1e-300*dot^2", x, 3},
		{"dist2", x, 4},
		{"cos(1e6*(x1 - z1))", x, 2},
		{"x1*z2", x, 2},
		{"x1 - z1", x, 0},
		{"0*dot", x, 0},
		{"exp(log(dot^2 + 1))", x, 4},
		{"dist", x, 50},
		{"rbf", twice, 25},
		{"sigmoid", twice, 25},
		{"rbf", x.Head(1), 1},
	} {
		if got := ranksInBits(t, c.spec, c.x, 200, 256); got[0] != c.want || got[1] != c.want {
			t.Errorf("%s has ranks %v, want %d", c.spec, got, c.want)
		}
	}
}

// positivePivots counts the eigenvalues of sign·K above tau, by an LDLᵀ of sign·K − τI in math/big.
func positivePivots(f func(x, z []float64) bigfloat.Float, x datasets.Points, sign, tau float64) (count int) {
	number := func() *big.Float { return new(big.Float).SetPrec(700) }
	a := make([][]*big.Float, x.Len())
	for i := range a {
		for j := range i + 1 {
			entry, rest := number(), f(x.Row(i), x.Row(j)).Add(f(x.Row(j), x.Row(i))).Ldexp(-1)
			for range 8 {
				entry.Add(entry, big.NewFloat(sign*rest.Float64()))
				rest = rest.Sub(bigfloat.From(rest.Float64()))
			}
			a[i] = append(a[i], entry)
		}
		a[i][i].Sub(a[i][i], big.NewFloat(tau))
	}
	ratio, product := number(), number()
	for k := range a {
		if a[k][k].Sign() > 0 {
			count++
		}
		for i := k + 1; i < len(a); i++ {
			ratio.Quo(a[i][k], a[k][k])
			for j := k + 1; j <= i; j++ {
				a[i][j].Sub(a[i][j], product.Mul(ratio, a[j][k]))
			}
		}
	}
	return count
}

func TestRanksInBitsAgreeWithTheSignsOfPivots(t *testing.T) {
	x, precisions := normalPoints(40, 1), []int{24, 90, 256}
	for _, spec := range []string{"rbf(gamma=0.01)", "sigmoid(gamma=0.01)",
		"dist2*rbf(gamma=0.01)", "sin(x1*z1/9 + x1)", "poly(degree=30)", "-laplace(gamma=1)"} {
		k := parsedKernel(t, spec)
		s, err := SpectrumOf(t.Context(), k, x, 0)
		f := k.root.expr().Precise()
		if err != nil || f == nil {
			t.Fatal(err)
		}
		for i, got := range ranksInBits(t, spec, x, precisions...) {
			tau := math.Ldexp(s.Tolerance, 53-precisions[i])
			if want := positivePivots(f, x, 1, tau) + positivePivots(f, x, -1, tau); got != want {
				t.Errorf("%s with %d bits has rank %d, want %d", spec, precisions[i], got, want)
			}
		}
	}
}

func TestEveryKernelHasItsValuesInHighPrecision(t *testing.T) {
	x := normalPoints(6, 3)
	specs := append(KernelNames(datasets.KindPoints), "max(x1, z2) - min(l1, dist)/sqrt(abs(dot))",
		"tanh(sin(x3))^3 + cos(z1)*log(2 + dist2)^1.5", "exp(-1/dist)")
	for _, spec := range specs {
		k, err := parsedKernel(t, spec).ResolveOn(x)
		if err != nil {
			continue // not a kernel on points
		}
		variants := []Kernel{k}
		for i, param := range k.ParamSpecs() {
			for _, v := range param.Usual {
				if changed, err := k.WithParam(i, v); err == nil {
					variants = append(variants, changed)
				}
			}
		}
		for _, k := range variants {
			gram, err := GramOf(t.Context(), k, x)
			f := k.root.expr().Precise()
			if err != nil || f == nil {
				t.Fatal(k, err)
			}
			for at, want := range gram.RawMatrix().Data {
				if got := f(x.Row(at/6), x.Row(at%6)).Float64(); !(math.Abs(got-want) <= 1e-9*(1+math.Abs(want))) {
					t.Fatalf("%s gives %g, and %g in float64", k, got, want)
				}
			}
		}
	}
}

func TestPreciseGramRefusesWhatItCannotDo(t *testing.T) {
	x := normalPoints(5, 2)
	for _, c := range []struct {
		k    Kernel
		x    datasets.Data
		bits int
		want string
	}{
		{Linear(), x, 23, "from 24 to 256 bits"},
		{Linear(), x, 257, "from 24 to 256 bits"},
		{Linear(), normalPoints(401, 1), 64, "limited to 400 points"},
		{Linear(), nil, 64, "no points"},
		{Kernel{}, x, 64, "no kernel"},
		{KernelFunc("mine", func(_, _ []float64) float64 { return 1 }), x, 64, "mine(x, z) has no formula"},
		{parsedKernel(t, "1/dist"), x, 64, "is infinite for row 1 with itself"},
		{parsedKernel(t, "sqrt(-1 - dist)"), x, 64, "is not a number"},
	} {
		if _, err := NewPreciseGram(t.Context(), c.k, c.x, c.bits); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := NewPreciseGram(ctx, Linear(), x, 64); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled job gives %v", err)
	}
}

func BenchmarkPreciseGram(b *testing.B) {
	for _, spec := range []string{"poly(degree=3)", "rbf(gamma=0.5)", "sigmoid"} {
		for _, n := range []int{200, 400} {
			k, x := parsedKernel(b, spec), normalPoints(n, 2)
			b.Run(fmt.Sprintf("%s/%d", spec, n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := NewPreciseGram(b.Context(), k, x, MaxBits); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
