package engine_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"kernellab/datasets"
	"kernellab/engine"
)

func TestKernelValues(t *testing.T) {
	x, z := datasets.Points{Dim: 2, Values: []float64{1, 2}}, datasets.Points{Dim: 2, Values: []float64{4, -2}}
	for spec, want := range map[string]float64{
		"linear + 3":                         3,
		"poly(degree=3, coef0=-2)":           -8,
		"rbf(gamma=0.1)":                     math.Exp(-2.5),
		"Gaussian(width=10)":                 math.Exp(-2.5),
		"rbf(sigma=5)":                       math.Exp(-0.5),
		"rbf":                                math.Exp(-25 / (2 * 0.25)),
		"laplace":                            math.Exp(-3.5),
		"sigmoid":                            math.Tanh(1),
		"dist + dist2/l1":                    5 + 25.0/7,
		"-2^2 + 2^3^2 - 2**-1":               507.5,
		"x1*z2 - x2/z1":                      -2.5,
		"min(x2, z1)*max(x1, abs(z2))":       4,
		"sin(x1) + cos(z1)*log(sqrt(dist2))": math.Sin(1) + math.Cos(4)*math.Log(5),
		"1/(1 + exp(200*dist))":              0,
		"cos(pi*x1) + π":                     math.Pi - 1,
		"tanh(dist^0.5)":                     math.Tanh(math.Sqrt(5)),
	} {
		if got := must(engine.CrossOf(t.Context(), kernel(spec), x, z)).At(0, 0); math.Abs(got-want) > 1e-14*math.Abs(want) {
			t.Errorf("%s = %v, want %v", spec, got, want)
		}
	}
}

func TestSpecErrorsPointAtTheColumn(t *testing.T) {
	for _, c := range []struct {
		spec, says string
		column     int
	}{
		{"", "expected a kernel", 1},
		{"rbff", "unknown name", 1},
		{"linear + rbf(gama=1)", "no parameter \"gama\"", 14},
		{"rbf(gamma=-1)", "above zero", 5},
		{"rbf(gamma=1, width=2)", "given twice", 14},
		{"rbf(0.5)", "name the parameter", 5},
		{"poly(degree=2.5)", "whole number", 6},
		{"rbf(gamma=dot)", "must be a number", 5},
		{"dot $ 2", "unexpected '$'", 5},
		{"(dot + 1", "closing bracket", 9},
		{"dot + ", "expected a kernel", 7},
		{"exp", "one argument", 1},
		{"dot + 1/0", "not a finite number", 8},
		{strings.Repeat("(", 600), "limited to 512 bytes", 513},
	} {
		_, err := engine.ParseKernel(c.spec)
		if at, ok := errors.AsType[*engine.SpecError](err); !ok || at.Column != c.column || !strings.Contains(at.Message, c.says) {
			t.Errorf("%.20q: %v; want column %d: %s", c.spec, err, c.column, c.says)
		}
	}
}

func TestVerdicts(t *testing.T) {
	x := generate("rings", 90, 0.2).Points()
	for verdict, specs := range map[engine.Verdict][]string{
		engine.Proved:    {"0.5*rbf(gamma=2) + linear", "exp(-dist)", "exp(-dist2/2 - l1)", "(dot + 1)^3/7", "2*sin(x1)*sin(z1)", "exp(dot)"},
		engine.Refuted:   {"sigmoid", "(dot - 1)^2", "x1*z2", "dist", "poly(coef0=-1)", "-linear", "exp(-dist^3)", "max(x1, z1)"},
		engine.Unrefuted: {"1/(1 + dist2)", "cos(x1 - z1)", "x1*z1 + x1*z2 + x2*z1 + x2*z2"},
	} {
		for _, spec := range specs {
			s := must(engine.SpectrumOf(t.Context(), kernel(spec), x, 0))
			if s.Verdict != verdict || (s.Asymmetry != nil) != (spec == "x1*z2") {
				t.Errorf("%s is %s, asymmetry %v", spec, s.Verdict, s.Asymmetry)
			}
			if verdict == engine.Refuted {
				z := mat.NewVecDense(x.Len(), s.Witness)
				if form := mat.Inner(z, must(engine.GramOf(t.Context(), kernel(spec), x)), z); !(form < 0) || math.Abs(form/s.Min()-1) > 1e-6 {
					t.Errorf("%s: zᵀKz = %g, smallest eigenvalue %g", spec, form, s.Min())
				}
			}
		}
	}
}

func TestDeepNestingIsJudgedAtOnce(t *testing.T) {
	if _, proved := kernel(strings.Repeat("exp(0+", 55) + "x1" + strings.Repeat(")", 55)).Proof(); proved {
		t.Error("a function of x alone was proved")
	}
}

func TestRoundingDoesNotRefute(t *testing.T) {
	x := generate("normal", 120, 0).Points()
	floats.Scale(100, x.Values)
	if s := must(engine.SpectrumOf(t.Context(), kernel("(dot + 2 - 1)^3"), x, 0)); s.Verdict != engine.Unrefuted || s.Min() > -1e-6 {
		t.Errorf("%s with a smallest eigenvalue of %g", s.Verdict, s.Min())
	}
}

// randomSpec mixes rules that keep a kernel valid with ones that do not.
func randomSpec(rng *rand.Rand, depth int) string {
	if depth == 0 {
		leaves := strings.Fields("linear poly poly(coef0=-1) matern periodic rbf laplace sigmoid dot dist dist2 l1 x1 z1 x1*z1 x2 0.5 2 -1 0 " +
			"-dist -l1")
		return "(" + leaves[rng.IntN(len(leaves))] + ")"
	}
	forms := strings.Fields("(A+B) (A+B) (A*B) (A*B) (A-B) (A/3) (A/-3) (A^2) (A^1.5) exp(A/9) exp(-A) (-A) A")
	return strings.NewReplacer("A", randomSpec(rng, depth-1), "B", randomSpec(rng, rng.IntN(depth))).Replace(forms[rng.IntN(len(forms))])
}

func TestNoProvedKernelIsRefuted(t *testing.T) {
	rng, x, tried := rand.New(rand.NewPCG(7, 7)), generate("normal", 40, 0).Points(), 0
	for tried < 400 {
		k, err := engine.ParseKernel(randomSpec(rng, 1+rng.IntN(3)))
		if err != nil {
			continue
		}
		if _, proved := k.Proof(); !proved {
			continue
		}
		gram, err := engine.GramOf(t.Context(), k, x)
		if err != nil {
			continue // an overflow
		}
		tried++
		s, size := must(engine.SpectrumOf(t.Context(), k, x, 0)), k.Dimension(2).Finite
		if s.Negative > 0 || !mat.EqualApprox(gram, gram.T(), 1e-12) || size != nil && int64(s.Rank) > size.Int64() {
			t.Fatalf("%s: %d negative eigenvalues, rank %d in dimension %v", k, s.Negative, s.Rank, size)
		}
	}
}

func TestDimensionTable(t *testing.T) {
	for dim, want := range map[int][3]string{
		2: {"6", "10", "21"}, 10: {"66", "286", "3003"}, 50: {"1326", "23426", "3478761"},
		200: {"20301", "1373701", "2872408791"}, 1000: {"501501", "167668501", "8459043543951"},
	} {
		for i, degree := range []int{2, 3, 5} {
			if got := kernel(fmt.Sprintf("poly(degree=%d)", degree)).Dimension(dim).String(); got != want[i] {
				t.Errorf("D = %d, p = %d: %s, want %s", dim, degree, got, want[i])
			}
		}
	}
	for spec, want := range map[string]string{
		"poly(degree=2, coef0=0)": "500500", "linear": "1000", "rbf + linear": "infinite", "sigmoid": "unknown", "0*rbf + dot": "unknown",
	} {
		if got := kernel(spec).Dimension(1000).String(); got != want {
			t.Errorf("%s: %s, want %s", spec, got, want)
		}
	}
	if kernel("poly(degree=8)").Dimension(1000).Finite.IsInt64() {
		t.Error("D = 1000, p = 8 should pass int64")
	}
}

func TestTheMapGivesTheKernel(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	for trial := range 100 {
		dim, spec := 1+rng.IntN(6), fmt.Sprintf("poly(degree=%d, gamma=%g, coef0=%g)",
			1+rng.IntN(6), 0.1+rng.Float64(), max(0, 3*rng.Float64()-1))
		if trial%5 == 0 {
			spec += "*dot/2 + (dot + 2)^2"
		}
		k, x := kernel(spec), randomSet(rng, 20, dim).Points()
		phi := must(must(engine.NewFeatureMap(k, dim)).Apply(x))
		gram := must(engine.GramOf(t.Context(), k, x))
		if int64(phi.Dim) != k.Dimension(dim).Finite.Int64() {
			t.Fatalf("%s: %d coordinates, want %s", k, phi.Dim, k.Dimension(dim))
		}
		for i := range x.Len() {
			for j := range x.Len() {
				if got := floats.Dot(phi.Row(i), phi.Row(j)); math.Abs(got-gram.At(i, j)) > 1e-12*math.Sqrt(gram.At(i, i)*gram.At(j, j)) {
					t.Fatalf("%s, D = %d: ⟨φ, φ⟩ = %v, k = %v", k, dim, got, gram.At(i, j))
				}
			}
		}
	}
	if _, err := engine.NewFeatureMap(kernel("poly(degree=5)"), 1000); !errors.Is(err, engine.ErrNoFeatureMap) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestRankOnACircleAndAtScale(t *testing.T) {
	circle, normal := generate("circle", 300, 0).Points(), generate("normal", 4000, 0).Points()
	for spec, want := range map[string]int{"poly(degree=2)": 5, "poly(degree=3)": 7} {
		if got := must(engine.RankOf(t.Context(), kernel(spec), circle, 0)); got != want {
			t.Errorf("%s on a circle: %d, want %d", spec, got, want)
		}
	}
	s := must(engine.SpectrumOf(t.Context(), kernel("rbf(gamma=0.5)"), normal, 0))
	if trace := floats.Sum(s.Eigenvalues); s.Rank < 200 || s.Rank > 230 || s.Computed > 500 || math.Abs(trace-4000) > 1e-8 {
		t.Errorf("rank %d from %d columns, trace %v", s.Rank, s.Computed, trace)
	}
}

func FuzzParseKernel(f *testing.F) {
	for _, spec := range []string{"0.5*rbf(gamma=2) + linear", "exp(-dist)", "(dot - 1)^2", "x1*z2",
		"poly(degree=3, coef0=-1)/-2^-l1", "min(x1,(z1", "a*matern(nu=2.5) + periodic^p; a=pi, p=2"} {
		f.Add(spec)
	}
	x := generate("normal", 5, 0).Points()
	f.Fuzz(func(t *testing.T, spec string) {
		k, err := engine.ParseKernel(spec)
		if err != nil {
			if at, ok := errors.AsType[*engine.SpecError](err); !ok || at.Column < 1 || at.Column > len(spec)+1 {
				t.Fatalf("%q: %v", spec, err)
			}
			return
		}
		again, err := engine.ParseKernel(k.String())
		if err != nil || again.String() != k.String() || k.Formula() == "" || k.Dimension(2).String() == "" {
			t.Fatalf("%q became %q, then %q: %v", spec, k, again, err)
		}
		a, errA := engine.GramOf(t.Context(), k, x)
		b, errB := engine.GramOf(t.Context(), again, x)
		if (errA == nil) != (errB == nil) || errA == nil && !mat.Equal(a, b) {
			t.Fatalf("%q and %q differ: %v, %v", spec, k, errA, errB)
		}
	})
}

func TestNumPy(t *testing.T) {
	for spec, want := range map[string]string{
		"2*laplace(gamma=3) - dist^2":   `((2 * np.exp(((-3) * cdist(X, Z, "cityblock")))) - (cdist(X, Z) ** 2))`,
		"dot*min(2,3)^-1 + (-2)^dot/pi": "(((X @ Z.T) * 0.5) + (((-2) ** (X @ Z.T)) / np.pi))",
		"min(x1, z2)":                   "np.minimum(X[:, [0]], Z[:, 1]) + np.zeros((len(X), len(Z)))",
	} {
		if got := kernel(spec).NumPy(); got != want {
			t.Errorf("%s gave %s", spec, got)
		}
	}
}

func TestRoundingDoesNotRefuteOnSmallSamples(t *testing.T) {
	samples := []datasets.Points{points(2, 1, 1, -1, -1, 1, -1, -1, 1)}
	for _, n := range []int{3, 5, 12, 40} {
		samples = append(samples, generate("rings", n, 0.2).Points())
	}
	for _, x := range samples {
		for _, spec := range []string{"cos(100*(x1-z1))", "cos(1e7*(x1-z1))", "log(exp(dot/100))",
			"log(exp(dot/1e9))", "(dot + 1e8) - 1e8", "(x1 + 1e6)*z1 - 1e6*z1"} {
			if s := must(engine.SpectrumOf(t.Context(), kernel(spec), x, 0)); s.Verdict != engine.Unrefuted || !s.PSD() || s.Witness != nil {
				t.Errorf("%s on %d points is %s: %g against a margin of %g", spec, x.Len(), s.Verdict, s.Min(), s.Margin)
			}
		}
		if s := must(engine.SpectrumOf(t.Context(), kernel("dot - 1e-6"), x, 0)); s.Verdict != engine.Refuted {
			t.Errorf("a small but real fault on %d points: %g against a margin of %g", x.Len(), s.Min(), s.Margin)
		}
	}
}

func TestAProofCoversEveryFactor(t *testing.T) {
	for spec, want := range map[string]string{
		"x1*z1*rbf": "a product of valid kernels: x1*z1 (g(x)·g(z) is an inner product, " +
			"with the one feature g) and rbf (the exponential of 2γ x·z, times a weight for each point)",
		"2*rbf*linear": "a product of valid kernels: rbf (the exponential of 2γ x·z, " +
			"times a weight for each point) and linear (x·z is an inner product)",
		"2*x1*z1": "g(x)·g(z) is an inner product, with the one feature g",
		"pi*rbf":  "a non-negative multiple of a valid kernel",
	} {
		if got, _ := kernel(spec).Proof(); got != want {
			t.Errorf("%s: %s", spec, got)
		}
	}
}

func TestAPointWithoutItsCoordinateGetsAnExample(t *testing.T) {
	for _, spec := range []string{"min(x,z)", "x1*z"} {
		if _, err := engine.ParseKernel(spec); err == nil || !strings.Contains(err.Error(), "min(x1,z1)") {
			t.Errorf("%s: %v", spec, err)
		}
	}
}
