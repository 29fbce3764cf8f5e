package engine_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"kernellab/datasets"
	"kernellab/engine"
)

// mostlyZeros returns points with three classes and a target. Their first coordinate lies around offset, unless that is zero.
func mostlyZeros(seed uint64, n, dim int, offset float64) datasets.Set {
	rng := rand.New(rand.NewPCG(seed, 3))
	s := datasets.Set{X: datasets.Points{Dim: dim, Values: make([]float64, n*dim)}, Classes: []string{"a", "b", "c"}}
	for i := range n {
		row, class := s.Points().Row(i), i%3
		for range rng.IntN(6) {
			row[rng.IntN(dim)] = rng.NormFloat64()
		}
		row[1+class+3*rng.IntN(2)] += rng.Float64()
		if offset != 0 {
			row[0] = offset + rng.NormFloat64()
		}
		s.Y, s.Target = append(s.Y, class), append(s.Target, floats.Sum(row[1:])+rng.Float64())
	}
	return s
}

func sparse(s datasets.Set) datasets.Set { return s.WithData(datasets.NewSparse(s.Points())) }

func precomputed(t *testing.T, k engine.Kernel, s datasets.Set) datasets.Set {
	gram := must(engine.GramOf(t.Context(), k, s.Points()))
	return s.WithData(must(datasets.NewMatrix(points(s.Len(), gram.RawMatrix().Data...))))
}

func checkClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, tolerance) {
		t.Errorf("%s: differs by %g", what, floats.Distance(got, want, math.Inf(1)))
	}
}

func TestSparseGramMatricesEqualDenseOnes(t *testing.T) {
	kernels := []engine.Kernel{engine.KernelFunc("sum", func(x, z []float64) float64 { return floats.Sum(x) - z[2] })}
	for _, spec := range append(engine.KernelNames(datasets.KindPoints), "dist + l1*x2 - z3*dot/(1 + dist2)", "3") {
		kernels = append(kernels, kernel(spec))
	}
	for _, offset := range []float64{0, 1e9} {
		for _, scaling := range []datasets.Scaling{datasets.NoScaling, datasets.Standard} {
			s := mostlyZeros(1, 3200, 12, offset)
			scaler := datasets.NewScaler(scaling, s.Points())
			x, few := must(scaler.TransformData(sparse(s).X, datasets.Limits{})), []int{7, 3100, 3}
			dense := scaler.Apply(s.Points())
			for _, k := range kernels {
				what := fmt.Sprint(k, " at ", offset, " ", scaling)
				want := must(engine.CrossOf(t.Context(), k, dense.Select(few), dense)).RawMatrix().Data
				checkClose(t, what, must(engine.CrossOf(t.Context(), k, x.Subset(few), x)).RawMatrix().Data, want, 1e-11)
				checkClose(t, what+", mixed", must(engine.CrossOf(t.Context(), k, dense.Select(few), x)).RawMatrix().Data, want, 1e-11)
			}
		}
	}
}

// checkSameAnswers compares every machine and analysis on two forms of one problem.
func checkSameAnswers(t *testing.T, k engine.Kernel, s datasets.Set, dense engine.Kernel, points datasets.Set, scaling datasets.Scaling) {
	t.Helper()
	ctx, folds := t.Context(), engine.Folds{K: 3, Scaling: scaling}
	for _, machine := range engine.Machines() {
		o, what := engine.Options{Machine: machine, Tolerance: 1e-7}, fmt.Sprint(machine, " with ", dense)
		got, want := must(engine.Fit(ctx, k, s, o)), must(engine.Fit(ctx, dense, points, o))
		checkClose(t, what+": objective", []float64{got.Objective}, []float64{want.Objective}, 1e-6)
		checkClose(t, what, must(got.Model.PredictData(ctx, s.Data())).Decision,
			must(want.Model.PredictData(ctx, points.Points())).Decision, 1e-4)
		checkClose(t, what+": objective", []float64{got.Objective}, []float64{want.Objective}, 1e-4)
		if machine.Solution().HasStd {
			checkClose(t, what+": std", must(got.Model.Std(ctx, s.Data())), must(want.Model.Std(ctx, points.Points())), 1e-8)
		}
		if _, matrix := s.X.(datasets.Matrix); !matrix { // its rows have another order, and so other folds
			checkClose(t, what+": folds", must(engine.Validate(ctx, k, s, folds, o)).Decision,
				must(engine.Validate(ctx, dense, points, folds, o)).Decision, 1e-4)
		}
	}
	checkClose(t, "spectrum", must(engine.SpectrumOf(ctx, k, s.Data(), 0)).Eigenvalues,
		must(engine.SpectrumOf(ctx, dense, points.Points(), 0)).Eigenvalues, 1e-9)
	components := must(engine.NewComponents(ctx, k, s.Data(), 3))
	checkClose(t, "components", components.Eigenvalues, must(engine.NewComponents(ctx, dense, points.Points(), 3)).Eigenvalues, 1e-8)
	checkClose(t, "projection", must(components.Project(ctx, s.Data())).Values, components.Scores.Values, 1e-5)
	checkClose(t, "MMD", []float64{must(engine.NewMMD(ctx, k, s, 0, 1, 9, 1)).MMD2},
		[]float64{must(engine.NewMMD(ctx, dense, points, 0, 1, 9, 1)).MMD2}, 1e-10)
}

func TestSparseEqualsDenseForEveryMachine(t *testing.T) {
	for seed, spec := range []string{"rbf", "linear", "poly + laplace"} {
		s := mostlyZeros(uint64(seed), 70, 25, float64(seed))
		checkSameAnswers(t, kernel(spec), sparse(s), kernel(spec), s,
			[]datasets.Scaling{datasets.Standard, datasets.MinMax, datasets.NoScaling}[seed])
	}
}

func TestAPrecomputedRBFEqualsTheRBFForEveryMachine(t *testing.T) {
	k := kernel("rbf(gamma=0.3)")
	for seed := range uint64(2) {
		s := mostlyZeros(seed, 70, 10, 1)
		matrix := precomputed(t, k, s)
		checkSameAnswers(t, kernel("precomputed"), matrix, k, s, datasets.NoScaling)
		folds, o := engine.Folds{K: s.Len()}, engine.Options{Tolerance: 1e-7}
		checkClose(t, "leaving one out", must(engine.Validate(t.Context(), kernel("precomputed"), matrix, folds, o)).Decision,
			must(engine.Validate(t.Context(), k, s, folds, o)).Decision, 1e-4)
	}
}

func TestLargeAndDistantSparseFitsEqualDenseOnes(t *testing.T) {
	s := mostlyZeros(4, 1600, 30, 1e9)
	wide := datasets.NewSparse(s.Points())
	wide.Dim = 100_000
	for _, k := range []engine.Kernel{kernel("rbf(gamma=0.5)"), engine.Linear()} {
		want := must(engine.Fit(t.Context(), k, s, engine.Options{}))
		for _, x := range []datasets.Data{datasets.NewSparse(s.Points()), wide} {
			got := must(engine.Fit(t.Context(), k, s.WithData(x), engine.Options{}))
			checkClose(t, k.String(), []float64{got.Objective}, []float64{want.Objective}, 1e-5)
			if !got.Converged {
				t.Errorf("%s did not converge", k)
			}
		}
	}
}

func TestSparseRankInBits(t *testing.T) {
	s, k := mostlyZeros(5, 30, 8, 0), kernel("linear + x3*z3")
	if rank := must(must(engine.NewPreciseGram(t.Context(), k, sparse(s).X, 100)).Rank(t.Context(), 100)); rank != 8 {
		t.Errorf("rank %d", rank)
	}
}

func TestAMatrixIsJudgedWithinTheDigitsOfItsFile(t *testing.T) {
	gram := must(engine.GramOf(t.Context(), engine.Linear(), mostlyZeros(6, 40, 8, 1).Points())).RawMatrix().Data
	for i, v := range gram {
		gram[i] = must(strconv.ParseFloat(fmt.Sprintf("%.6g", v), 64))
	}
	for want, values := range map[engine.Verdict][]float64{engine.Unrefuted: gram, engine.Refuted: {1, 0.9, 0, 0.9, 1, 0.9, 0, 0.9, 1}} {
		matrix := must(datasets.NewMatrix(points(int(math.Sqrt(float64(len(values)))), values...)))
		if s := must(engine.SpectrumOf(t.Context(), kernel("precomputed"), matrix, 0)); s.Verdict != want || s.Min() >= 0 {
			t.Errorf("%s with the eigenvalue %g, want %s", s.Verdict, s.Min(), want)
		}
	}
	fresh := datasets.NewMatrixRows(points(2, 1, 2, 3, 4))
	if err := errorOf(engine.GramOf(t.Context(), kernel("precomputed"), fresh)); !errors.Is(err, engine.ErrNoOwnValues) {
		t.Errorf("new rows with each other: %v", err)
	}
}

func TestTextKernelsMatchTheReference(t *testing.T) {
	var reference struct {
		Text []struct {
			Kernel     string
			C          float64
			Value      float64 `json:"k_of_rows_1_and_2"`
			Eigenvalue float64 `json:"largest_eigenvalue"`
			Objective  float64 `json:"dual_objective"`
		}
	}
	if err := json.NewDecoder(open(t, "reference/machines.json")).Decode(&reference); err != nil || len(reference.Text) == 0 {
		t.Fatal("no cases: ", err)
	}
	ctx, s := t.Context(), must(datasets.Embedded("promoters", datasets.ReadOptions{})).Set
	for _, c := range reference.Text {
		k := kernel(c.Kernel)
		spectrum := must(engine.SpectrumOf(ctx, k, s.X, 0))
		checkClose(t, c.Kernel, []float64{must(engine.GramOf(ctx, k, s.X)).At(0, 1), spectrum.Eigenvalues[0]},
			[]float64{c.Value, c.Eigenvalue}, 1e-12)
		checkClose(t, c.Kernel, []float64{must(engine.Fit(ctx, k, s, engine.Options{C: c.C, Tolerance: 1e-6})).Objective},
			[]float64{c.Objective}, 1e-7)
		if spectrum.Verdict != engine.Proved {
			t.Errorf("%s is %s", k, spectrum.Verdict)
		}
	}
}

func TestTextKernelsByHand(t *testing.T) {
	for _, c := range []struct {
		spec, x, z string
		want       float64
	}{
		{"subsequence(k=2, decay=0.3)", "cat", "CAR", 1 / 2.09},
		{"subsequence(k=4)", "cat", "cat", 0},
		{"kmer(k=2)", "aaa", "AAb", 2 / math.Sqrt(4*2)},
		{"kmer(k=1)", "ΟΔΟΣ", "οδος", 1},
		{"words", "Call me, call 911!", "call-me", 3 / math.Sqrt(6*2)},
		{"words", "…", "…", 0},
		{"2*words + kmer(k=1)^2", "a b", "a", 2/math.Sqrt2 + 1.0/3},
	} {
		got := must(engine.CrossOf(t.Context(), kernel(c.spec), datasets.Texts{c.x}, datasets.Texts{c.z})).At(0, 0)
		if _, proved := kernel(c.spec).Proof(); !proved || math.Abs(got-c.want) > 1e-15 {
			t.Errorf("%+v: %v, proved %v", c, got, proved)
		}
	}
}

// One text with many different characters makes the alphabet too large for the subsequences to be listed.
func TestMatchedSubsequencesEqualListedOnes(t *testing.T) {
	dna, _ := must(datasets.Embedded("promoters", datasets.ReadOptions{})).X.(datasets.Texts)
	few := append(dna[:6:6], "", "ac")
	for _, k := range []engine.Kernel{kernel("subsequence(k=3, decay=0.7)"), kernel("subsequence(k=5, decay=1)")} {
		matched := must(engine.GramOf(t.Context(), k, append(slices.Clone(few), "the quick brown fox jumps")))
		if !mat.EqualApprox(matched.Slice(0, len(few), 0, len(few)), must(engine.GramOf(t.Context(), k, few)), 1e-13) {
			t.Errorf("%s differs", k)
		}
	}
}

func TestPiecesAddUp(t *testing.T) {
	ctx, s := t.Context(), must(datasets.Embedded("promoters", datasets.ReadOptions{})).Set
	shared := must(kernel("words").SharedPieces(ctx, "é to be or not TO", "to go"))
	if got := fmt.Sprint(len(shared), shared[0].Text, shared[0].Spans); got != "1to[[{2 4} {15 17}] [{0 2}]]" {
		t.Errorf("shared: %s", got)
	}
	const probe = "ttgacattttataatgc"
	m := must(engine.Fit(ctx, kernel("kmer(k=4) + kmer(k=2)"), s, engine.Options{})).Model
	coef, f := m.Pair(0, 1)
	for _, piece := range must(m.DecidingPieces(ctx, probe, coef)) {
		f += piece.Value
	}
	checkClose(t, "f", []float64{f}, must(m.PredictData(ctx, datasets.Texts{probe})).Decision, 1e-12)
	gapped := must(kernel("subsequence(k=2)").SharedPieces(ctx, "cat", "car"))
	checkClose(t, "ca", []float64{gapped[0].Value}, []float64{1 / 2.25}, 1e-15)
	space := must(kernel("kmer(k=40)").TextSpaces(ctx, datasets.Texts{strings.Repeat("acgt", 11)}))[0]
	if got := fmt.Sprint(space.Alphabet, space.Possible, space.Used); got != "4 1208925819614629174706176 4" {
		t.Errorf("the space: %s", got)
	}
}

func TestAKernelRefusesAnotherKindOfData(t *testing.T) {
	for _, c := range []struct {
		spec  string
		data  datasets.Data
		cause string
	}{
		{"kmer + rbf", datasets.Texts{"a"}, "rbf compares points with coordinates, and these are texts"},
		{"words", points(1, 1), "words compares texts"},
		{"precomputed", points(1, 1), "precomputed compares the rows of a kernel matrix"},
		{"subsequence", datasets.Texts{strings.Repeat("é", 1001)}, "up to 1000 characters, and one has 1001"},
		{"log(words)", datasets.Texts{"a", "b"}, `rows 1 and 2, x = "a" and z = "b"`},
	} {
		if err := errorOf(engine.GramOf(t.Context(), kernel(c.spec), c.data)); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s: %v", c.spec, err)
		}
	}
}

// Many long texts have their whole matrix worked out at once, and two alone do not.
func TestLongTextsHaveTheValuesOfEachPairAlone(t *testing.T) {
	rng, letters := rand.New(rand.NewPCG(4, 4)), []rune("acgTé高\x00")
	texts := make(datasets.Texts, 70)
	for i := range texts[1:] {
		for range 1500 {
			texts[i] += string(letters[rng.IntN(len(letters))])
		}
	}
	k := kernel("kmer(k=3)")
	gram, cross := must(engine.GramOf(t.Context(), k, texts)), must(engine.CrossOf(t.Context(), k, texts[:20], texts[20:]))
	counts := func(text string) map[string]float64 {
		all, characters := map[string]float64{}, []rune(strings.ToLower(text))
		for end := 3; end <= len(characters); end++ {
			all[string(characters[end-3:end])]++
		}
		return all
	}
	product := func(x, z map[string]float64) (sum float64) {
		for piece, count := range x {
			sum += count * z[piece]
		}
		return sum
	}
	for i := range 20 {
		j := 69 - 2*i
		x, z := counts(texts[i]), counts(texts[j])
		want := product(x, z) / math.Sqrt(max(product(x, x)*product(z, z), 1))
		alone := must(engine.GramOf(t.Context(), k, datasets.Texts{texts[i], texts[j]})).At(0, 1)
		if math.Abs(alone-want) > 1e-14 || gram.At(i, j) != alone || gram.At(j, i) != alone || cross.At(i, j-20) != alone {
			t.Errorf("texts %d and %d: %v, %v and %v, want %v", i, j, alone, gram.At(i, j), cross.At(i, j-20), want)
		}
	}
}
