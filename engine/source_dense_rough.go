package engine

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/vec"
)

// roughProduct multiplies the Gram matrix of an RBF or a polynomial in single precision, several times as fast as in double.
type roughProduct struct {
	// roughness estimates the error of one value. It is infinite if there is no such product, and zero until prepared.
	roughness float64
	degree    int // zero for the RBF
	cost      int
	points    vec.Singles
	sources   vec.Singles
	coef      []float32
}

// prepare writes each value as f(a + a′ + u·u′), where u is a scaled point and a its offset.
func (r *roughProduct) prepare(source gramSource) {
	const mostDim, singleError, mostValue = 512, 0x1p-24, 1e20
	r.roughness = math.Inf(1)
	s, ok := source.(*denseSource)
	if !ok || s.kernel.root.kind != familyTerm || s.traits.linear || s.x.Dim > mostDim || len(s.x.Values) > math.MaxInt32 {
		return
	}
	origin, u := make([]float64, s.x.Dim), make([]float64, s.x.Dim)
	var scale, shift float64
	switch root := s.kernel.root; {
	case root.family.gaussian != nil:
		scale, r.degree = math.Sqrt(2*math.Log2E*root.family.gaussian(root.params)), 0
		if s.way != byNonzeros {
			origin = meanPoint(s.x)
		}
	case root.family.polynomial != nil:
		scale, shift, r.degree = root.family.polynomial(root.params)
		scale = math.Sqrt(scale)
	default:
		return
	}
	r.points.Reset(s.x.Dim)
	largest := 0.0
	for i := range s.x.Len() {
		floats.Scale(scale, floats.SubTo(u, s.x.Row(i), origin))
		square, offset := floats.Dot(u, u), shift/2
		if r.degree == 0 {
			offset = -square / 2
		}
		r.points.Add(u, offset)
		largest = max(largest, square)
	}
	r.cost = s.traits.cost / 4
	if r.degree == 0 {
		if largest < 1e5 { // beyond that, the exponent itself is in doubt
			r.roughness = singleError * (4 + largest)
		}
	} else if value := math.Pow(largest+math.Abs(shift), float64(r.degree)); value > 1/mostValue && value < mostValue {
		r.roughness = singleError * float64(4+r.degree) * value
	}
}

// multiply sets out[t] to about Σ coef[s]·K(sources[s], targets[t]).
func (r *roughProduct) multiply(ctx context.Context, targets, sources []int, coef, out []float64) error {
	const negligible = 0x1p-40
	largest := floats.Norm(coef, math.Inf(1))
	r.sources.Select(&r.points, sources)
	r.coef = r.coef[:0]
	for _, c := range coef {
		if math.Abs(c) <= negligible*largest {
			r.coef = append(r.coef, 0)
		} else {
			r.coef = append(r.coef, float32(c/largest))
		}
	}
	tiles := (len(targets) + vec.SingleLanes - 1) / vec.SingleLanes
	return inSpans(ctx, tiles, vec.SingleLanes*(len(sources)+32)*r.cost, func(_ context.Context, begin, end int) error {
		var tile []float32
		sums := new([vec.SingleLanes]float32)
		for first := begin * vec.SingleLanes; first < end*vec.SingleLanes; first += vec.SingleLanes {
			some := targets[first:min(first+vec.SingleLanes, len(targets))]
			tile = r.points.Pack(tile, some)
			r.sources.Sum(r.coef, tile, r.degree, sums)
			for lane := range some {
				out[first+lane] = largest * float64(sums[lane])
			}
		}
		return nil
	})
}
