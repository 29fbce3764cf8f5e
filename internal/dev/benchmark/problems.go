package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"kernellab/datasets"
	"kernellab/engine"
)

// problem is a set, and the γ of the RBF kernel to fit to it.
type problem struct {
	datasets.Set
	gamma float64
}

func moons(n int, noise float64) (datasets.Set, error) {
	set, _, err := datasets.Generate("moons", datasets.Recipe{N: n, Noise: noise, Seed: 1})
	return set, err
}

func noisyMoons(n int) (problem, error) {
	set, err := moons(n, 0.3)
	return problem{set, 1}, err
}

func normal(n, dim int) (datasets.Set, error) {
	set, _, err := datasets.Generate("normal", datasets.Recipe{N: n, Dim: dim, Seed: 1})
	return set, err
}

// load reads a real set, standardised and with γ = 1/D.
func (b *bench) load(name string) (problem, error) {
	if b.data == "" {
		return problem{}, errors.New("--data must name the folder that holds " + name)
	}
	f, err := os.Open(filepath.Join(b.data, name))
	if err != nil {
		return problem{}, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	t, err := datasets.Read(f, datasets.ReadOptions{})
	if err != nil {
		return problem{}, fmt.Errorf("%s: %w", name, err)
	}
	t.X = datasets.NewScaler(datasets.Standard, t.X).Apply(t.X)
	return problem{t.Set, 1 / float64(t.X.Dim)}, nil
}

func (b *bench) letterHalves() (problem, error) {
	p, err := b.load("letter.csv.gz")
	for i, class := range p.Y {
		if p.Y[i] = 0; p.Classes[class] >= "N" {
			p.Y[i] = 1
		}
	}
	p.Classes = []string{"A–M", "N–Z"}
	return p, err
}

// tilted labels normal points by a plane off the origin. The last coordinate drawn
// is noise on the label, and is not among the features.
func tilted(n, dim int) (datasets.Set, error) {
	drawn, err := normal(n, dim+1)
	set := datasets.Set{X: datasets.Points{Dim: dim}, Y: make([]int, drawn.Len()), Classes: []string{"below", "above"}}
	for i := range drawn.Len() {
		height := 1.0
		for _, v := range drawn.X.Row(i) {
			height += v
		}
		if set.X.Values = append(set.X.Values, drawn.X.Row(i)[:dim]...); height > 0 {
			set.Y[i] = 1
		}
	}
	return set, err
}

func rbf(gamma float64) (engine.Kernel, error) {
	return engine.ParseKernel(fmt.Sprintf("rbf(gamma=%v)", gamma))
}

func (b *bench) options() engine.Options {
	return engine.Options{C: cost, Tolerance: tolerance, CacheBytes: b.cacheMB << 20}
}
