package engine_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"kernellab/datasets"
	"kernellab/engine"
)

func BenchmarkSVC(b *testing.B) {
	wide, many := randomSet(rand.New(rand.NewPCG(1, 1)), 20_000, 10), generate("blobs", 3000, 3)
	for _, c := range []struct {
		name, spec string
		set        datasets.Set
	}{
		{"small", "rbf", generate("moons", 200, 0.3)},
		{"moons", "rbf", generate("moons", 6000, 0.3)},
		{"classes", "poly(degree=2, gamma=0.02)", many},
		{"linear", "linear", wide},
	} {
		k := kernel(c.spec)
		model := must(engine.Fit(b.Context(), k, c.set, engine.Options{})).Model
		b.Run("fit/"+c.name, func(b *testing.B) {
			for b.Loop() {
				must(engine.Fit(b.Context(), k, c.set, engine.Options{}))
			}
		})
		b.Run("predict/"+c.name, func(b *testing.B) {
			for b.Loop() {
				must(model.PredictData(b.Context(), c.set.Points()))
			}
		})
	}
}

func BenchmarkTune(b *testing.B) {
	cancer := must(datasets.Embedded("cancer", datasets.ReadOptions{})).Set
	for name, s := range map[string]datasets.Set{"moons": generate("moons", 500, 0.3), "cancer": cancer} {
		g := engine.Grid{Values: []float64{0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000}, Folds: engine.Folds{Scaling: datasets.Standard}}
		for _, gamma := range []float64{0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300} {
			g.Kernels = append(g.Kernels, must(kernel("rbf").WithParam(0, gamma/float64(s.Points().Dim))))
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(engine.Tune(b.Context(), s, g))
			}
		})
	}
}

func BenchmarkMachines(b *testing.B) {
	for _, n := range []int{200, 5000} {
		s := randomCurve(1, n, 10)
		for _, name := range []string{"ridge", "svr", "oneclass"} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					must(engine.Fit(b.Context(), kernel("rbf"), s, with(name)))
				}
			})
		}
		b.Run(fmt.Sprint("components/", n), func(b *testing.B) {
			for b.Loop() {
				must(engine.NewComponents(b.Context(), kernel("rbf"), s.Points(), 3))
			}
		})
	}
	b.Run("ridge grid/500", func(b *testing.B) {
		s := randomCurve(1, 500, 10)
		for b.Loop() {
			must(engine.Tune(b.Context(), s, must(engine.NewGrid(kernel("rbf"), s, with("ridge")))))
		}
	})
}
