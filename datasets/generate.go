package datasets

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"kernellab/advice"
	"kernellab/datasets/internal/phrase"
)

// Recipe says how to generate a set.
type Recipe struct {
	N, HeldOut int
	Noise      float64 // a standard deviation; 0 means none, and Builtin.Noise is the usual one
	Seed       uint64
	Classes    int // for blobs, from 2 to 5; 0 means 3
	Dim        int // for normal and uniform; 0 means 2
}

const maxNoise = 1000

// Generate draws a training set and an independent held-out set. Classes alternate, a larger N
// extends a smaller one, and a change of noise only rescales the same draws. The set xor4 is
// always its four corners, and is tested on other points of their quadrants. Likewise,
// hand is always its six points.
func Generate(name string, r Recipe) (train, heldOut Set, err error) {
	for _, c := range curves() {
		if c.name == name {
			return c.generate(r)
		}
	}
	all := shapes()
	at := slices.IndexFunc(all, func(s shape) bool { return s.name == name })
	if at < 0 {
		return Set{}, Set{}, unknownSet(name, true)
	}
	s, dim := all[at], 2
	switch name {
	case "xor4":
		r.N = 4
	case "hand":
		r.N = 6
	case "normal", "uniform":
		dim = cmp.Or(r.Dim, 2)
	case "blobs":
		r.Classes = cmp.Or(r.Classes, 3)
		if r.Classes < 2 || r.Classes > len(s.classes) {
			return Set{}, Set{}, fmt.Errorf("blobs has from 2 to %d classes, not %d", len(s.classes), r.Classes)
		}
		s.classes = s.classes[:r.Classes]
	}
	if err := r.check(s, dim); err != nil {
		return Set{}, Set{}, err
	}
	random := stream(r.Seed, forHeldOut)
	heldOut = s.sample(r.HeldOut, dim, r.Noise, random)
	if name == "xor4" {
		for i := range heldOut.Points().Values {
			heldOut.Points().Values[i] *= 0.5 + random.Float64() // the corners themselves would not be unseen
		}
	}
	if name == "hand" {
		for i := range heldOut.Points().Values {
			heldOut.Points().Values[i] += random.Float64() - 0.5
		}
	}
	return s.sample(r.N, dim, r.Noise, stream(r.Seed, forTraining)), heldOut, nil
}

func (r Recipe) check(s shape, dim int) error {
	limits := Limits{}.filled()
	if dim < 1 || dim > limits.Columns {
		return fmt.Errorf("the dimension must be from 1 to %d, not %d", limits.Columns, dim)
	}
	least, most := max(len(s.classes), 1), min(limits.Rows, limits.Cells/dim)
	switch {
	case r.N < least || r.N > most:
		return advice.Newf("%s takes from %d to %d points (%s), not %d", s.name, least, most, phrase.Setting("n"), r.N)
	case r.HeldOut < 0 || r.HeldOut > most:
		return fmt.Errorf("%s takes from 0 to %d held-out points, not %d", s.name, most, r.HeldOut)
	case !(r.Noise >= 0 && r.Noise <= maxNoise):
		return advice.Newf("the noise (%s) must be from 0 to %d, not %g", phrase.Setting("noise"), maxNoise, r.Noise)
	}
	return nil
}

func (s shape) sample(n, dim int, noise float64, random *rand.Rand) Set {
	set := Set{Features: numberedNames(dim), X: Points{Dim: dim, Values: make([]float64, n*dim)}, Classes: slices.Clone(s.classes)}
	classes := max(len(s.classes), 1)
	if s.classes != nil {
		set.Y = make([]int, n)
	}
	for i := range n {
		s.place(set.Points().Row(i), draw{Rand: random, class: i % classes, classes: classes, turn: i / classes, noise: noise})
		if set.Y != nil {
			set.Y[i] = i % classes
		}
	}
	return set
}

// numberedNames returns x1, x2, and so on.
func numberedNames(n int) []string {
	names := make([]string, n)
	for j := range names {
		names[j] = numberedName(j)
	}
	return names
}

func numberedName(j int) string { return "x" + strconv.Itoa(j+1) }
