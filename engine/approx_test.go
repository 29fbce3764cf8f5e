package engine

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
)

// noisyRings has classes by the distance from the origin, and a smooth target.
func noisyRings(n, classes int) datasets.Set {
	random := rand.New(rand.NewPCG(3, 4))
	s := datasets.Set{X: datasets.Points{Dim: 2, Values: make([]float64, 2*n)}, Classes: []string{"a", "b", "c"}[:classes]}
	fillNormal(random, 1, s.Points().Values)
	for i := range n {
		radius := floats.Norm(s.Points().Row(i), 2) + 0.1*random.NormFloat64()
		s.Y, s.Target = append(s.Y, min(int(math.Abs(radius)/0.9), classes-1)), append(s.Target, math.Sin(2*radius))
	}
	return s
}

func approxKernel(t *testing.T, spec string) Kernel {
	t.Helper()
	k, err := ParseKernel(spec)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func decisionsOf(t *testing.T, k Kernel, s datasets.Set, o Options) (*Result, []float64) {
	t.Helper()
	r, err := Fit(t.Context(), k, s, o)
	if err != nil {
		t.Fatal(err)
	}
	p, err := r.Model.PredictData(t.Context(), s.Data())
	if err != nil {
		t.Fatal(err)
	}
	return r, p.Decision
}

// With so many candidates, the later centres are proposed many at a time.
func TestManyCentresStillReproduceTheKernel(t *testing.T) {
	measure := func(size int) ApproxError {
		e, err := Approximation{Method: Nystrom, Size: size}.Measure(t.Context(), approxKernel(t, "rbf(gamma=2)"), noisyRings(2000, 2).Data())
		if err != nil {
			t.Fatal(err)
		}
		return e
	}
	if some, all := measure(200), measure(2000); some.Size != 200 || all.Size < 300 || all.Size > 1000 || all.Largest > 1e-10 {
		t.Errorf("200 centres give %+v, and as many as are needed %+v", some, all)
	}
}

func TestEnoughFeaturesGiveTheExactFit(t *testing.T) {
	ridge, _ := MachineNamed("ridge")
	s := noisyRings(300, 3)
	for _, c := range []struct {
		kernel  string
		machine Machine
		approx  Approximation
		within  float64
	}{
		{"rbf(gamma=0.5)", Machine{}, Approximation{Nystrom, 200, 1}, 1e-3},
		{"laplace", Machine{}, Approximation{Nystrom, 500, 1}, 1e-3},
		{"poly(degree=2)", Machine{}, Approximation{Nystrom, 50, 1}, 1e-3},
		{"rbf(gamma=0.5)", ridge, Approximation{Nystrom, 200, 1}, 1e-6},
		{"rbf(gamma=0.5)", Machine{}, Approximation{Fourier, 1001, 1}, 0.15},
		{"rbf(gamma=0.5)", ridge, Approximation{Fourier, 1000, 1}, 0.05},
	} {
		o, k := Options{Machine: c.machine, Tolerance: 1e-6, Balanced: true}, approxKernel(t, c.kernel)
		exact, want := decisionsOf(t, k, s, o)
		o.Approx = c.approx
		r, got := decisionsOf(t, k, s, o)
		if off := floats.Distance(got, want, 2) / math.Sqrt(float64(len(got))); off > c.within ||
			!r.Converged || r.Model.ApproxSize() > c.approx.Size {
			t.Errorf("%v: off by %g with %d features, converged %t", c, off, r.Model.ApproxSize(), r.Converged)
		}
		if c.approx.Method == Fourier {
			continue
		}
		wantFacts, _ := exact.Facts(t.Context())
		facts, _ := r.Facts(t.Context())
		if math.Abs(r.Objective/exact.Objective-1) > 1e-5 || facts != nil && math.Abs(facts[0].Value-wantFacts[0].Value) > 1e-6 {
			t.Errorf("%v: objective %g and %v, want %g and %v", c, r.Objective, facts, exact.Objective, wantFacts)
		}
	}
}

func TestAStartFromASampleEndsAtTheSameFit(t *testing.T) {
	s, k := noisyRings(17_000, 2), approxKernel(t, "poly(degree=2)")
	r, _ := decisionsOf(t, k, s, Options{Approx: Approximation{Method: Nystrom}})
	if !r.Converged || math.Abs(r.Gap) > 1e-5*-r.Objective || r.Model.ApproxSize() != 6 {
		t.Errorf("gap %g of %g on %d features", r.Gap, r.Objective, r.Model.ApproxSize())
	}
}

func TestApproximationsApproachTheirKernel(t *testing.T) {
	x := noisyRings(100, 2).Points()
	for _, spec := range []string{"rbf(gamma=0.3)", "laplace(gamma=0.3)", "matern(length=2, nu=0.5)",
		"matern(length=2)", "matern(length=2, nu=2.5)", "periodic(length=2, period=3)"} {
		for _, method := range []Method{Nystrom, Fourier} {
			few, _ := Approximation{method, 10, 1}.Measure(t.Context(), approxKernel(t, spec), x)
			many, err := Approximation{method, 8000, 1}.Measure(t.Context(), approxKernel(t, spec), x)
			if limit := map[Method]float64{Nystrom: 1e-10, Fourier: 0.035}[method]; err != nil ||
				many.Relative > limit || few.Relative < many.Relative {
				t.Errorf("%s by %s: %v, then %v, %v", spec, method, few, many, err)
			}
		}
	}
}

func TestApproximationsTakeOtherKindsOfData(t *testing.T) {
	dense := noisyRings(100, 2)
	for method, spec := range map[Method]string{Nystrom: "rbf(gamma=1)", Fourier: "rbf(gamma=1)", Neurons: "relu"} {
		k, o := approxKernel(t, spec), Options{Approx: Approximation{Method: method}}
		_, want := decisionsOf(t, k, dense, o)
		if _, got := decisionsOf(t, k, dense.WithData(datasets.NewSparse(dense.Points())), o); !floats.EqualApprox(got, want, 1e-3) {
			t.Errorf("%s differs on sparse points", method)
		}
	}
	texts := datasets.Set{Y: []int{0, 0, 1, 1},
		Classes: []string{"a", "b"}}.WithData(datasets.Texts{"red apple", "green apple", "fast car", "red car"})
	if _, f := decisionsOf(t, approxKernel(t, "words"), texts, Options{Approx: Approximation{Nystrom, 4, 1}}); max(f[0], f[1]) >= 0 ||
		min(f[2], f[3]) <= 0 {
		t.Errorf("texts get %v", f)
	}
}

func TestApproximationsThatAreRefused(t *testing.T) {
	svr, _ := MachineNamed("svr")
	for want, c := range map[string]struct {
		kernel string
		o      Options
	}{
		"only for the kernel":  {"poly", Options{Approx: Approximation{Method: Fourier}}},
		"not a valid kernel":   {"-dist", Options{Approx: Approximation{Method: Nystrom}}},
		"svr cannot be fitted": {"rbf", Options{Machine: svr, Approx: Approximation{Method: Nystrom}}},
		"no approximation":     {"rbf", Options{Approx: Approximation{Method: "other"}}},
		"from 1 to":            {"rbf", Options{Approx: Approximation{Nystrom, -1, 0}}},
	} {
		if _, err := Fit(t.Context(), approxKernel(t, c.kernel), noisyRings(40, 2), c.o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestStreamedSpectrumAgreesWithTheFactor(t *testing.T) {
	x := noisyRings(3*takenIn+5, 2).Points()
	copy(x.Row(7), []float64{40, 40}) // no first candidate is near it
	for _, spec := range []string{"rbf(gamma=0.1)", "poly(degree=3)"} {
		want, err := SpectrumOf(t.Context(), approxKernel(t, spec), x, 0)
		if err != nil {
			t.Fatal(err)
		}
		k, source, _ := newGramSource(t.Context(), approxKernel(t, spec), x)
		got, err := streamedSpectrum(t.Context(), k, source, float64(x.Len())*epsilon)
		if err != nil {
			t.Fatal(err)
		}
		if off := floats.Distance(got.Eigenvalues, want.Eigenvalues, math.Inf(1)); got.Rank != want.Rank || off > 2*leftover*want.Tolerance {
			t.Errorf("%s: rank %d, want %d; eigenvalues off by %g of the tolerance", spec, got.Rank, want.Rank, off/want.Tolerance)
		}
	}
}
