package engine

import (
	"context"
	"math"
	"slices"
	"sync"

	"kernellab/engine/internal/ascent"
)

// Parameters keep six digits, so that an answer is short enough to type and gives the very score that was found.
const typedDigits = 6

// The range of λ in a climb.
const leastLambda, mostLambda = 1e-10, 1e10

// paramSpace gives coordinates to log λ and to those parameters of a kernel that can take any value, most of them by logarithms.
type paramSpace struct {
	kernel Kernel
	specs  []ParamSpec
	smooth []int // places in Params
}

func newParamSpace(k Kernel) paramSpace {
	space := paramSpace{kernel: k, specs: k.ParamSpecs()}
	for i, spec := range space.specs {
		if !spec.Whole && !spec.Discrete {
			space.smooth = append(space.smooth, i)
		}
	}
	return space
}

// place returns the coordinates of λ, and of the value of each smooth parameter.
func (s paramSpace) place(lambda float64, value func(i int) float64) []float64 {
	x := []float64{math.Log(lambda)}
	for _, i := range s.smooth {
		x = append(x, s.coordinate(i, value(i)))
	}
	return x
}

func (s paramSpace) coordinate(i int, value float64) float64 {
	if s.specs[i].Log {
		return math.Log(value)
	}
	return value
}

func (s paramSpace) value(i int, coordinate float64) float64 {
	if s.specs[i].Log {
		return math.Exp(coordinate)
	}
	return coordinate
}

func (s paramSpace) at(x []float64) (k Kernel, lambda float64, err error) {
	k = s.kernel
	for j := 0; j < len(s.smooth) && err == nil; j++ {
		k, err = k.WithParam(s.smooth[j], significant(s.value(s.smooth[j], x[j+1]), typedDigits))
	}
	return k, significant(math.Exp(x[0]), typedDigits), err
}

// problem is the likelihood of a target on x, as a function of the coordinates.
func (s paramSpace) problem(ctx context.Context, x objects, target []float64) ascent.Problem {
	at := func(place []float64) (ascent.Point, error) {
		k, lambda, err := s.at(place)
		if err != nil {
			return ascent.Point{X: place, Value: math.Inf(-1)}, nil
		}
		source, err := x.gram(ctx, k, x)
		if err != nil {
			return ascent.Point{}, err
		}
		p := process{source: centred(source), lambda: lambda, targets: [][]float64{target}, params: len(s.smooth)}
		p.derivatives = s.derivatives(ctx, k, x)
		return p.point(ctx, place)
	}
	return ascent.Problem{
		At:   at,
		Low:  s.place(leastLambda, func(i int) float64 { return s.specs[i].Min }),
		High: s.place(mostLambda, func(i int) float64 { return s.specs[i].Max }),
	}
}

// derivatives come from differences of k itself, so every kernel has them, on every kind of data.
func (s paramSpace) derivatives(ctx context.Context, k Kernel, x objects) func() (derivativeReader, error) {
	sources := sync.OnceValues(func() (sources []gramSource, err error) {
		for _, i := range s.smooth {
			source, err := x.gram(ctx, s.derivative(k, i), x)
			if err != nil {
				return nil, err
			}
			sources = append(sources, source)
		}
		return sources, nil
	})
	return func() (derivativeReader, error) {
		sources, err := sources()
		var readers []*checkedReader
		for _, source := range sources {
			readers = append(readers, newReader(source))
		}
		return func(i, count, first int, use func(int, []float64)) error {
			for param, reader := range readers {
				use(param, reader.uncheckedBlock(i, count, first)) // a value that is not finite ends the climb
			}
			return nil
		}, err
	}
}

// derivative is a central difference, or a one-sided one at the end of the parameter's range.
func (s paramSpace) derivative(k Kernel, i int) Kernel {
	const step = 1e-5 // about the cube root of the rounding, which balances the two errors
	ends, span := [2]Kernel{k, k}, 0.0
	for side, by := range []float64{step, -step} {
		if moved, err := k.WithParam(i, s.value(i, s.coordinate(i, k.Params()[i].Value)+by)); err == nil {
			ends[side] = moved
			span += step
		}
	}
	return Kernel{operation("*", difference(ends[0].root, ends[1].root), &term{kind: numberTerm, value: 1 / span})}
}

// difference returns a − b for two versions of one term. It computes the parts of a sum or product that they share once, or not at all.
func difference(a, b *term) *term {
	for side := 0; side < 2 && (a.is("+") || a.is("*")); side++ {
		if !slices.Equal(Kernel{a.args[side]}.Params(), Kernel{b.args[side]}.Params()) {
			continue
		}
		rest := difference(a.args[1-side], b.args[1-side])
		if a.is("+") {
			return rest
		}
		return operation("*", a.args[side], rest)
	}
	return operation("-", a, b)
}

func operation(name string, a, b *term) *term {
	return &term{kind: operatorTerm, name: name, args: []*term{a, b}}
}
