package engine

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine/internal/vec"
)

// Layer is the functions of a model on M random features: f(x) = Σ wⱼ·√(2/M)·g(aⱼ·x + cⱼ) + b.
// g is the cosine for [Fourier], and max(0, ·) for [Neurons].
type Layer struct {
	Inputs  datasets.Points // a, a row for each feature
	Offsets []float64       // c
	Weights []float64       // a row of w for each pair of classes
}

// randomWaves gives each frequency a cosine and a sine, which has less variance than a frequency for each feature.
func randomWaves(k Kernel, l Layer, random *rand.Rand) {
	for j := 0; j < len(l.Offsets); j += 2 {
		k.root.family.frequency(random, k.root.params, l.Inputs.Row(j))
		for d, factor := range k.root.learned.Units {
			l.Inputs.Row(j)[d] *= factor
		}
		l.Offsets[j] = 2 * math.Pi * random.Float64()
		if j+1 < len(l.Offsets) {
			copy(l.Inputs.Row(j+1), l.Inputs.Row(j))
			l.Offsets[j+1] = l.Offsets[j] - math.Pi/2
		}
	}
}

// randomNeurons draws one neuron after another, so that a wider layer holds a narrower one.
func randomNeurons(_ Kernel, l Layer, random *rand.Rand) {
	for j := range l.Offsets {
		fillNormal(random, 1, l.Inputs.Row(j))
		l.Offsets[j] = random.NormFloat64()
	}
}

func rectify(v float64) float64 { return (v + math.Abs(v)) / 2 }

func fillNormal(random *rand.Rand, deviation float64, values []float64) {
	for i := range values {
		values[i] = deviation * random.NormFloat64()
	}
}

func (l *Layer) reader(m Method, x vectors) tileReader {
	addProducts, height, activate := x.products(l.Inputs.Values), math.Sqrt(2/float64(len(l.Offsets))), m.definition().activate
	return func(_ context.Context, first int, tile []float64) error {
		for j, offset := range l.Offsets {
			fill(tileOf(tile, j), offset)
		}
		addProducts(first, tile)
		if firstNotFinite(tile) >= 0 {
			return errOverflow
		}
		for i, sum := range tile {
			tile[i] = height * activate(sum)
		}
		return nil
	}
}

func (m Method) layerFeatures(k Kernel, data datasets.Data, size int, random *rand.Rand) (*explicit, error) {
	x, err := objectsOf(data)
	if err != nil {
		return nil, err
	}
	points, ok := x.(vectors)
	if !ok || !m.Suits(k) {
		return nil, m.Refusal(k)
	}
	l := Layer{Inputs: datasets.Points{Dim: points.dim(), Values: make([]float64, size*points.dim())}, Offsets: make([]float64, size)}
	m.definition().draw(k, l, random)
	return &explicit{
		rows: points.Len(), size: size,
		reader: func() tileReader { return l.reader(m, points) },
		finish: func(r *Result, weights []float64) { r.Model.Layer = &Layer{l.Inputs, l.Offsets, weights} },
	}, nil
}

func (l *Layer) adder(m Method, x vectors) tileAdder {
	read, tile := l.reader(m, x), make([]float64, len(l.Offsets)*vec.Lanes)
	return func(ctx context.Context, first int, f []float64) error {
		if err := read(ctx, first, tile); err != nil {
			return err
		}
		vec.Down(l.Weights, tile).Measure(vec.AddDot, f)
		if firstNotFinite(f) >= 0 {
			return errOverflow
		}
		return nil
	}
}

// Norm returns ‖w‖ for the pair of classes at that place.
func (l *Layer) Norm(pair int) float64 {
	return floats.Norm(l.Weights[pair*len(l.Offsets):][:len(l.Offsets)], 2)
}

func (l *Layer) validate(dim, pairs int) error {
	size := len(l.Offsets)
	switch {
	case size == 0 || dim == 0 || l.Inputs.Dim != dim || len(l.Inputs.Values) != size*dim || len(l.Weights) != size*pairs:
		return errors.New("the waves or neurons do not match the features and classes")
	case firstNotFinite(slices.Concat(l.Offsets, l.Weights)) >= 0 || firstNotFinite(l.Inputs.Values) >= 0:
		return errors.New("the model holds a value that is not finite")
	}
	return nil
}
