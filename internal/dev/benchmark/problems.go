package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"kernellab/datasets"
	"kernellab/engine"
)

// problem is a set, and what to fit to it.
type problem struct {
	datasets.Set
	gamma  float64
	kernel string  // "rbf", which is the default, "linear", or "poly" for a cubic with c₀ = 1
	cost   float64 // zero for the usual C
}

func (p problem) ourKernel() (engine.Kernel, error) {
	switch p.kernel {
	case "linear":
		return engine.Linear(), nil
	case "poly":
		return engine.Polynomial(3, p.gamma, 1)
	}
	return rbf(p.gamma)
}

func moons(n int, noise float64) (datasets.Set, error) {
	set, _, err := datasets.Generate("moons", datasets.Recipe{N: n, Noise: noise, Seed: 1})
	return set, err
}

func noisyMoons(n int) (problem, error) {
	set, err := moons(n, 0.3)
	return problem{Set: set, gamma: 1}, err
}

func normal(n, dim int) (datasets.Set, error) {
	set, _, err := datasets.Generate("normal", datasets.Recipe{N: n, Dim: dim, Seed: 1})
	return set, err
}

// load reads a real set, standardised and with γ = 1/D.
func (b *bench) load(name string) (problem, error) {
	set, err := b.read(name)
	if err != nil {
		return problem{}, err
	}
	set.X = datasets.NewScaler(datasets.Standard, set.Points()).Apply(set.Points())
	return problem{Set: set, gamma: 1 / float64(set.Points().Dim)}, nil
}

func (b *bench) read(name string) (datasets.Set, error) {
	if b.data == "" {
		return datasets.Set{}, errors.New("--data must name the folder that holds " + name)
	}
	f, err := os.Open(filepath.Join(b.data, name))
	if err != nil {
		return datasets.Set{}, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	t, err := datasets.Read(f, datasets.ReadOptions{})
	if err != nil {
		return datasets.Set{}, fmt.Errorf("%s: %w", name, err)
	}
	return t.Set, nil
}

func (b *bench) letterHalves() (problem, error) {
	p, err := b.load("letter.csv.gz")
	for i, class := range p.Y {
		p.Y[i] = 0
		if p.Classes[class] >= "N" {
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
		for _, v := range drawn.Points().Row(i) {
			height += v
		}
		set.X = datasets.Points{Dim: dim, Values: append(set.Points().Values, drawn.Points().Row(i)[:dim]...)}
		if height > 0 {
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
