package datasets_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"kernellab/datasets"
)

func TestNumericTargets(t *testing.T) {
	const text = "age,region,charges\n19,north,1.5\n33,south,\n28,south,4.25\n40,north,high\n61,north,-2\n"
	numbers := options{Task: datasets.TaskNumbers}
	got := read(t, text, numbers)
	equal(t, "target", got.Target, []float64{1.5, 4.25, -2})
	equal(t, "kept by Select", got.Select([]int{2, 0}).Target, []float64{-2, 1.5})
	equal(t, "by its name", read(t, "target,a,b\n0.5,1.5,2.5\n0.7,2.5,3.5\n", numbers).Target, []float64{0.5, 0.7})
	equal(t, "y first", read(t, "y,a,b\n0.5,1.5,2.5\n0.7,2.5,3.5\n0.9,1,2\n", options{}).Target, []float64{0.5, 0.7, 0.9})

	rows := score(t, saved(t, text, numbers), text, options{})
	equal(t, "to test", fmt.Sprint(rows.Target, rows.Labels), "[1.5 NaN 4.25 NaN -2] []")
	mentions(t, rows.Warnings, "lines 3, 5")
	equal(t, "without one", score(t, got.Schema, "age,region\n1,north\n", options{}).Target, nil)
	equal(t, "of a generated set",
		score(t, datasets.NewSchema(generate(t, "wave", datasets.Recipe{N: 4})), "x1,y\n1,2.5\n", options{}).Target, []float64{2.5})
}

func TestSplitsOfATargetIgnoreRowOrder(t *testing.T) {
	s := generate(t, "wave", datasets.Recipe{N: 60, Noise: 0.1})
	for i, v := range s.Points().Values {
		s.Points().Values[i] = math.Round(v) // so that only the target tells rows apart
	}
	order := rand.New(rand.NewPCG(1, 2)).Perm(s.Len())
	shuffled, folds := s.Select(order), folded(s.Split("", 5, 1))
	for i, fold := range folded(shuffled.Split("", 5, 1)) {
		equal(t, "fold", fold, folds[order[i]])
	}
	equal(t, "sample", slices.Sorted(slices.Values(shuffled.Sample(9, 1).Target)), slices.Sorted(slices.Values(s.Sample(9, 1).Target)))
}

func TestGeneratedCurves(t *testing.T) {
	wave := func(x []float64) float64 { return math.Sin(2 * x[0]) }
	for name, c := range map[string]struct {
		f      func([]float64) float64
		strays int
	}{
		"wave": {wave, 0}, "gap": {wave, 0}, "outliers": {wave, 10},
		"step":    {func(x []float64) float64 { return math.Copysign(1, x[0]) }, 0},
		"surface": {func(x []float64) float64 { return math.Sin(x[0]) * math.Cos(x[1]) }, 0},
	} {
		train, heldOut, err := datasets.Generate(name, datasets.Recipe{N: 100, HeldOut: 50, Seed: 3})
		equal(t, "error", err, nil)
		strays := func(s datasets.Set) (n int) {
			for i, y := range s.Target {
				if y != c.f(s.Points().Row(i)) {
					n++
				}
			}
			return n
		}
		equal(t, name, [3]int{strays(train), strays(heldOut), heldOut.Len()}, [3]int{c.strays, 0, 50})
		noisy := generate(t, name, datasets.Recipe{N: 40, Seed: 3, Noise: 0.2})
		equal(t, "the same points, whatever N and noise", noisy.Points(), train.Points().Head(40))
		equal(t, "noisy", strays(noisy), 40)
		equal(t, name+" has a gap", !slices.ContainsFunc(train.Points().Values, func(x float64) bool { return math.Abs(x) < 1 }),
			name == "gap")
	}
}

func TestUniform(t *testing.T) {
	x := generate(t, "uniform", datasets.Recipe{N: 500, Dim: 3}).Points()
	low, high := slices.Min(x.Values), slices.Max(x.Values)
	equal(t, "fills the open interval", x.Dim == 3 && low > 0 && low < 0.01 && high > 0.99 && high < 1, true)
}

func TestEveryBuiltinIsWhatItSays(t *testing.T) {
	for _, b := range datasets.AllBuiltins() {
		var s datasets.Set
		if b.Generated {
			s = generate(t, b.Name, datasets.Recipe{N: 10})
		} else if table, err := datasets.Embedded(b.Name, options{}); err == nil && b.Credit != "" {
			s = table.Set
		}
		_, text := s.X.(datasets.Texts)
		equal(t, b.Name, [4]bool{s.Len() > 0, s.Y != nil, s.Target != nil, text}, [4]bool{true, b.Labelled, b.Numeric, b.Text})
	}
	co2, err := datasets.Embedded("co2", options{})
	equal(t, "error", err, nil)
	equal(t, "sizes", [2]int{co2.Len(), co2.HeldOut.Len()}, [2]int{401, 120})
	equal(t, "split at 1992", slices.Max(co2.Points().Values) < 1992 && slices.Min(co2.HeldOut.Points().Values) > 1992, true)
}
