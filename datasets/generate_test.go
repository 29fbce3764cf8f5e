package datasets_test

import (
	"math"
	"slices"
	"testing"

	"kernellab/datasets"
)

func generate(t *testing.T, name string, r datasets.Recipe) datasets.Set {
	t.Helper()
	train, _, err := datasets.Generate(name, r)
	if err != nil {
		t.Fatal(err)
	}
	return train
}

func TestGeneratedSetsAreSeededAndNested(t *testing.T) {
	for _, b := range datasets.Builtins() {
		if !b.Generated || b.Name == "xor4" || b.Name == "hand" {
			continue
		}
		t.Run(b.Name, func(t *testing.T) {
			large, heldOut, err := datasets.Generate(b.Name, datasets.Recipe{N: 60, HeldOut: 30, Noise: b.Noise, Seed: 1})
			if err != nil {
				t.Fatal(err)
			}
			equal(t, "smaller sample", generate(t, b.Name, datasets.Recipe{N: 25, Noise: b.Noise, Seed: 1}).Points(),
				large.Points().Head(25))
			equal(t, "held out", heldOut.Len(), 30)
			equal(t, "labelled", large.Y != nil, b.Labelled)
			equal(t, "classes sorted", slices.IsSorted(large.Classes), true)
			for i, y := range large.Y {
				equal(t, "class", y, i%len(large.Classes))
			}
			other := generate(t, b.Name, datasets.Recipe{N: 60, Noise: b.Noise, Seed: 2})
			for _, v := range slices.Concat(heldOut.Points().Values, other.Points().Values) {
				equal(t, "shares a draw", slices.Contains(large.Points().Values, v), false)
			}

			at := func(noise float64) []float64 {
				return generate(t, b.Name, datasets.Recipe{N: 20, Noise: noise}).Points().Values
			}
			none, some, twice := at(0), at(0.1), at(0.2)
			equal(t, "noise applies", !slices.Equal(none, some), b.Noise > 0)
			for i := range none {
				if math.Abs(twice[i]-2*some[i]+none[i]) > 1e-12 {
					t.Fatalf("noise does not rescale coordinate %d: %v, %v, %v", i, none[i], some[i], twice[i])
				}
			}
		})
	}
}

func TestShapesWithoutNoise(t *testing.T) {
	near := func(a, b float64) bool { return math.Abs(a-b) < 1e-14 }
	for name, holds := range map[string]func(x, y float64, class string) bool{
		"rings": func(x, y float64, class string) bool {
			return near(math.Hypot(x, y), map[string]float64{"inner": 1, "outer": 3}[class])
		},
		"xor":    func(x, y float64, class string) bool { return (x*y == 1) == (class == "same") },
		"circle": func(x, y float64, _ string) bool { return near(math.Hypot(x, y), 1) },
		"moons": func(x, y float64, class string) bool {
			if class == "lower" {
				x, y = 1-x, 0.5-y
			}
			return y >= 0 && near(math.Hypot(x, y), 1)
		},
		"checkerboard": func(x, y float64, class string) bool { return ((int(x+2)+int(y+2))%2 == 0) == (class == "black") },
		"spirals": func(x, y float64, class string) bool {
			return (math.Cos(math.Atan2(y, x)-math.Pi*math.Hypot(x, y)) > 0.99) == (class == "first")
		},
	} {
		s := generate(t, name, datasets.Recipe{N: 100})
		for i := range s.Len() {
			class := ""
			if s.Y != nil {
				class = s.Classes[s.Y[i]]
			}
			if p := s.Points().Row(i); !holds(p[0], p[1], class) {
				t.Errorf("%s: %v of class %q is off the shape", name, p, class)
			}
		}
	}
}

func TestRecipeOptions(t *testing.T) {
	train, heldOut, err := datasets.Generate("xor4", datasets.Recipe{N: 100, HeldOut: 50, Noise: 1})
	equal(t, "error", err, nil)
	equal(t, "corners", train.Points().Values, []float64{1, -1, 1, 1, -1, 1, -1, -1})
	equal(t, "held out", heldOut.Counts(), []int{25, 25})
	for i, class := range heldOut.Y {
		product := heldOut.Points().Row(i)[0] * heldOut.Points().Row(i)[1]
		equal(t, "an unseen point of the right quadrant", product > 0 == (class == 1) && product*product != 1, true)
	}
	equal(t, "blobs", generate(t, "blobs", datasets.Recipe{N: 10, Classes: 5}).Counts(), []int{2, 2, 2, 2, 2})
	equal(t, "normal", generate(t, "normal", datasets.Recipe{N: 10, Dim: 3}).Features, []string{"x1", "x2", "x3"})

	for _, c := range []struct {
		name   string
		recipe datasets.Recipe
		want   string
	}{
		{"donuts", datasets.Recipe{N: 10}, "rings, xor"},
		{"rings", datasets.Recipe{N: 1}, "--n"},
		{"rings", datasets.Recipe{N: math.MaxInt}, "--n"},
		{"rings", datasets.Recipe{N: 10, HeldOut: -1}, "held-out"},
		{"rings", datasets.Recipe{N: 10, Noise: math.NaN()}, "--noise"},
		{"blobs", datasets.Recipe{N: 10, Classes: 6}, "2 to 5"},
		{"normal", datasets.Recipe{N: 10, Dim: -1}, "dimension"},
	} {
		_, _, err := datasets.Generate(c.name, c.recipe)
		refused(t, err, c.want)
	}
}
