package engine

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine/internal/vec"
)

// Waves is the functions of a model on M random Fourier features: f(x) = Σ wⱼ·√(2/M)·cos(ωⱼ·x + φⱼ) + b.
type Waves struct {
	Frequencies datasets.Points // ω, a row for each feature
	Phases      []float64       // φ
	Weights     []float64       // a row of w for each pair of classes
}

// HasFourier reports whether random Fourier features can stand for k, as they can for the named kernels of x − z.
func (k Kernel) HasFourier() bool {
	return k.root != nil && k.root.kind == familyTerm && k.root.family.frequency != nil
}

func errNoFourier(k Kernel) error {
	var names []string
	for _, f := range families() {
		if f.frequency != nil {
			names = append(names, f.name)
		}
	}
	return advice.Newf("random Fourier features need a named kernel of x − z (%s), and %s is not one: use %s", strings.Join(names, ", "), k, approxSetting(Nystrom))
}

// randomWaves gives each frequency a cosine and a sine, which has less variance than a frequency for each feature.
func randomWaves(k Kernel, dim, size int, random *rand.Rand) Waves {
	w := Waves{Frequencies: datasets.Points{Dim: dim, Values: make([]float64, size*dim)}, Phases: make([]float64, size)}
	for j := 0; j < size; j += 2 {
		k.root.family.frequency(random, k.root.params, w.Frequencies.Row(j))
		for d, factor := range k.root.learned.Units {
			w.Frequencies.Row(j)[d] *= factor
		}
		w.Phases[j] = 2 * math.Pi * random.Float64()
		if j+1 < size {
			copy(w.Frequencies.Row(j+1), w.Frequencies.Row(j))
			w.Phases[j+1] = w.Phases[j] - math.Pi/2
		}
	}
	return w
}

func fillNormal(random *rand.Rand, deviation float64, values []float64) {
	for i := range values {
		values[i] = deviation * random.NormFloat64()
	}
}

func (w *Waves) reader(x vectors) tileReader {
	addProducts, height := x.products(w.Frequencies.Values), math.Sqrt(2/float64(len(w.Phases)))
	return func(_ context.Context, first int, tile []float64) error {
		for j, phase := range w.Phases {
			fill(tileOf(tile, j), phase)
		}
		addProducts(first, tile)
		if firstNotFinite(tile) >= 0 {
			return errOverflow
		}
		for i, angle := range tile {
			tile[i] = height * math.Cos(angle)
		}
		return nil
	}
}

func fourierFeatures(k Kernel, data datasets.Data, size int, random *rand.Rand) (*explicit, error) {
	x, err := objectsOf(data)
	if err != nil {
		return nil, err
	}
	points, ok := x.(vectors)
	if !ok || !k.HasFourier() {
		return nil, errNoFourier(k)
	}
	w := randomWaves(k, points.dim(), size, random)
	return &explicit{
		rows: points.Len(), size: size,
		reader: func() tileReader { return w.reader(points) },
		finish: func(r *Result, weights []float64) { r.Model.Waves = &Waves{w.Frequencies, w.Phases, weights} },
	}, nil
}

func (w *Waves) adder(x vectors) tileAdder {
	read, tile := w.reader(x), make([]float64, len(w.Phases)*vec.Lanes)
	return func(ctx context.Context, first int, f []float64) error {
		if err := read(ctx, first, tile); err != nil {
			return err
		}
		vec.Down(w.Weights, tile).Measure(vec.AddDot, f)
		if firstNotFinite(f) >= 0 {
			return errOverflow
		}
		return nil
	}
}

// Norm returns ‖w‖ for the pair of classes at that place.
func (w *Waves) Norm(pair int) float64 {
	return floats.Norm(w.Weights[pair*len(w.Phases):][:len(w.Phases)], 2)
}

func (w *Waves) validate(dim, pairs int) error {
	size := len(w.Phases)
	switch {
	case size == 0 || dim == 0 || w.Frequencies.Dim != dim || len(w.Frequencies.Values) != size*dim || len(w.Weights) != size*pairs:
		return errors.New("the waves do not match the features and classes")
	case firstNotFinite(slices.Concat(w.Phases, w.Weights)) >= 0 || firstNotFinite(w.Frequencies.Values) >= 0:
		return errors.New("the model holds a value that is not finite")
	}
	return nil
}
