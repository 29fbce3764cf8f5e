package engine

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"kernellab/engine/internal/ascent"
	"kernellab/engine/internal/cholesky"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// process is a Gaussian process with the covariance A = K + λI, for some centred targets that share it.
// At the best amplitude, its log likelihood for m targets y is −(mN·log q + m·log det A)/2 and a constant, where q = Σ yᵀA⁻¹y.
type process struct {
	source  gramSource
	lambda  float64
	targets [][]float64
	params  int // of the kernel
	// derivatives returns a reader for one goroutine.
	derivatives func() (derivativeReader, error)
}

// derivativeReader shows use the derivative of a block of K by each parameter. The block is as for [checkedReader.block].
type derivativeReader func(i, count, first int, use func(param int, block []float64)) error

// point returns the likelihood. Its slope is by log λ, and then by the kernel's parameters. The caller reserves the factor's memory.
func (p process) point(ctx context.Context, x []float64) (ascent.Point, error) {
	point := ascent.Point{X: x, Value: math.Inf(-1)}
	factor, err := shiftedFactor(ctx, p.source, p.lambda)
	if errors.Is(err, cholesky.ErrNotPositive) {
		return point, nil
	}
	if err != nil {
		return point, unlessKernelFault(err)
	}
	e := evidence{logDeterminant: float64(len(p.targets)) * factor.LogDeterminant()}
	var alphas [][]float64
	for _, y := range p.targets {
		alpha, err := factor.Solve(ctx, y)
		if err != nil {
			return point, err
		}
		e.misfit += floats.Dot(y, alpha)
		e.n += float64(len(y))
		alphas = append(alphas, append(alpha, make([]float64, vec.Pad(len(y))-len(y))...))
	}
	if value := e.at(e.misfit / e.n); finite(value) {
		point.Value = value
	}
	point.Slope = func() ([]float64, *mat.SymDense, error) { return p.slope(ctx, factor, alphas, e) }
	return point, nil
}

// slope has the gradient (mN/q·Σ αᵀA′α − m·trace A⁻¹A′)/2, where α = A⁻¹y. For the curvature it takes the
// average information of Gilmour, Thompson and Cullis (Biometrics 51, 1995), which needs only the vectors A′α.
func (p process) slope(ctx context.Context, factor *cholesky.Factor, alphas [][]float64, e evidence) ([]float64, *mat.SymDense, error) {
	sums, err := p.derivativeSums(ctx, factor, alphas)
	if err != nil {
		return nil, nil, err
	}
	count, padded := p.params+1, len(alphas[0])
	along, curvature := make([]float64, count), mat.NewSymDense(count, nil) // Σ αᵀA′α, and Σ (A′α)ᵀA⁻¹(A′α)
	for target, alpha := range alphas {
		tiles := newTiles(count, padded)
		for param := range count {
			moved := sums.moved(param, target)
			along[param] += floats.Dot(alpha, moved)
			for i, v := range moved[:len(p.targets[target])] {
				tiles[param/vec.Lanes][i*vec.Lanes+param%vec.Lanes] = v
			}
		}
		if err := factor.Forward(ctx, tiles); err != nil {
			return nil, nil, err
		}
		solved := mat.NewDense(count, padded, nil)
		for param := range count {
			for i := range padded {
				solved.Set(param, i, tiles[param/vec.Lanes][i*vec.Lanes+param%vec.Lanes])
			}
		}
		curvature.SymRankK(curvature, 1, solved)
	}
	curvature.SymRankOne(curvature, -1/e.misfit, mat.NewVecDense(count, along)) // the amplitude follows
	curvature.ScaleSym(e.n/e.misfit/2, curvature)
	gradient := make([]float64, count)
	for param := range gradient {
		gradient[param] = (e.n/e.misfit*along[param] - float64(len(alphas))*sums.traces[param]) / 2
	}
	return gradient, curvature, nil
}

// derivativeSums has trace A⁻¹A′ for each parameter, and A′α for each parameter and target.
type derivativeSums struct {
	traces, products []float64
	targets, rows    int
}

func (s *derivativeSums) moved(param, target int) []float64 {
	return s.products[(param*s.targets+target)*s.rows:][:s.rows]
}

// derivativeSums reads the lower halves of A⁻¹ and of each A′ once, and holds neither.
func (p process) derivativeSums(ctx context.Context, factor *cholesky.Factor, alphas [][]float64) (*derivativeSums, error) {
	n, padded := p.source.shape().rows, len(alphas[0])
	size := (p.params + 1) * len(alphas) * padded
	slots := make([]derivativeSums, min(cholesky.TilesAtOnce, padded/vec.Lanes)) // so that timing changes no sum
	release, err := sched.ReserveIfBudgeted(ctx, 8*int64(size)*int64(len(slots)), "the slope of the likelihood")
	if err != nil {
		return nil, err
	}
	defer release()
	for slot := range slots {
		slots[slot] = derivativeSums{make([]float64, p.params+1), make([]float64, size), len(alphas), padded}
	}
	err = factor.Inverse(ctx, func(ctx context.Context, slot, first int, inverse []float64) error {
		read, err := p.derivatives()
		sums := &slots[slot]
		for lane := range vec.Lanes {
			sums.traces[0] += p.lambda * inverse[lane*vec.Lanes+lane]
		}
		for i := first; i < n && err == nil; i += batch {
			err = read(i, min(batch, n-i), first, func(param int, block []float64) { sums.add(param+1, i, first, block, inverse, alphas) })
			if err == nil {
				err = sched.Checkpoint(ctx)
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	all := &slots[0]
	for _, sums := range slots[1:] {
		floats.Add(all.traces, sums.traces)
		floats.Add(all.products, sums.products)
	}
	for target, alpha := range alphas {
		floats.ScaleTo(all.moved(0, target), p.lambda, alpha)
	}
	return all, nil
}

// add takes in a block of one derivative. A block below the diagonal also stands for its mirror image.
func (s *derivativeSums) add(param, i, first int, block, inverse []float64, alphas [][]float64) {
	count, trace := len(block)/vec.Lanes, vec.Inner(block, inverse[(i-first)*vec.Lanes:][:len(block)])
	s.traces[param] += trace
	if i > first {
		s.traces[param] += trace
	}
	for target, alpha := range alphas {
		moved := s.moved(param, target)
		vec.Down(alpha[i:i+count], block).Measure(vec.AddDot, moved[first:first+vec.Lanes])
		for row := 0; row < count && i > first; row++ {
			moved[i+row] += vec.Inner(tileOf(block, row), alpha[first:first+vec.Lanes])
		}
	}
}
