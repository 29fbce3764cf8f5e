package lesson

import (
	"context"
	"math"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/engine"
)

const (
	sameAsPoints = 24 // 300 pairs tell kernels apart, and a task is checked at every key
	// sameWithin is the share of K's spread that a named kernel may leave unexplained, and still count as the same.
	sameWithin    = 1e-4
	sameAsDegrees = 8 // each costs a search
	noNamedKernel = "none"
)

var kernelCall = regexp.MustCompile(`([a-z]+)(\([^()]*\))?`)

// sameAs names the kernel that the experiment's equals, up to a factor and an added constant. It compares
// values, so it also sees through 1*rbf, rbf + 0*dot and exp(-dist^2).
func sameAs(ctx context.Context, s subject) (reading, error) {
	g, err := s.workspace.Gram(ctx, s.Source, s.Kernel, sameAsPoints)
	if err != nil {
		return reading{}, err
	}
	values := g.K.RawMatrix().Data
	for _, call := range kernelCall.FindAllStringSubmatch(s.Kernel, -1) {
		if !slices.Contains(engine.KernelNames(), call[1]) {
			continue
		}
		part, err := s.workspace.Gram(ctx, s.Source, call[0], sameAsPoints)
		if err == nil && residualShare(values, part.K.RawMatrix().Data) < sameWithin {
			return reading{text: call[1]}, nil
		}
	}
	if !g.Data.Train.IsDense() {
		return reading{text: noNamedKernel}, ctx.Err()
	}
	return reading{text: fitFamily(values, g.Data.Train.Points().Select(g.Rows))}, ctx.Err()
}

// fitFamily looks for a named kernel, with any parameters, that has these values on the pairs of x.
func fitFamily(values []float64, x datasets.Points) string {
	dot := onPairs(x, floats.Dot)
	if residualShare(values, dot) < sameWithin {
		return "linear"
	}
	decay := func(distance, gamma float64) float64 { return math.Expm1(-gamma * distance) }
	squared := onPairs(x, func(a, b []float64) float64 { return math.Pow(floats.Distance(a, b, 2), 2) })
	if fitsCurve(values, squared, decay) {
		return "rbf"
	}
	if fitsCurve(values, onPairs(x, func(a, b []float64) float64 { return floats.Distance(a, b, 1) }), decay) {
		return "laplace"
	}
	for degree := 2.0; degree <= sameAsDegrees; degree++ {
		if fitsCurve(values, dot, func(product, coef0 float64) float64 { return math.Pow(product+coef0, degree) }) {
			return "poly"
		}
	}
	return noNamedKernel
}

func onPairs(x datasets.Points, f func(a, b []float64) float64) (values []float64) {
	for i := range x.Len() {
		for j := range x.Len() {
			values = append(values, f(x.Row(i), x.Row(j)))
		}
	}
	return values
}

// fitsCurve reports whether some positive parameter makes curve(input) match the values. It searches
// the parameter's logarithm on a grid, which it then narrows around the best place.
func fitsCurve(values, input []float64, curve func(input, parameter float64) float64) bool {
	const rounds, reach = 8, 8
	candidate := make([]float64, len(input))
	best, least, step := 0.0, math.Inf(1), 2.0
	for range rounds {
		centre := best
		for i := -reach; i <= reach; i++ {
			at := centre + float64(i)*step
			parameter := math.Exp(at)
			for pair, v := range input {
				candidate[pair] = curve(v, parameter)
			}
			if m := residualShare(values, candidate); m < least {
				best, least = at, m
			}
		}
		step /= reach
	}
	return least < sameWithin
}

// residualShare is the share of a's spread that is left after the best multiple of b, plus a constant, is taken from it.
func residualShare(a, b []float64) float64 {
	r := stat.Correlation(a, b, nil)
	return math.Sqrt(max(1-r*r, 0))
}
