// Package smo solves the duals of support vector machines. It sees a matrix and knows no kernel.
//
// The problem is to maximise pᵀβ − ½βᵀKβ subject to lowᵢ ≤ βᵢ ≤ highᵢ, with Σβ kept as it is at
// the start. For a classifier βᵢ = yᵢαᵢ and p = y. The gradient is g = p − Kβ.
// β is optimal when no variable that can rise has a higher
// gradient than one that can fall. Each step moves one pair, chosen to second order as in
// Fan, Chen and Lin, "Working set selection using second order information for training
// support vector machines", JMLR 6 (2005).
//
// A large problem is solved a working set at a time, so that the steps run in cache, and
// the rest of the gradient is then brought up to date by one parallel matrix product.
package smo

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// Matrix is a symmetric matrix K, computed on demand.
type Matrix interface {
	// Focus restricts Column and Diagonal to the given rows, and renumbers them from zero.
	Focus(rows []int)
	// Column and Diagonal fill dst, whose length is whole tiles, with finite values.
	Column(i int, dst []float64) error
	Diagonal(dst []float64) error
	// Columns is Column for many at once, which can be done in cache and in parallel.
	Columns(ctx context.Context, which []int, dst [][]float64) error
	// Multiply sets out[t] to Σ coef[s]·K(sources[s], targets[t]).
	Multiply(ctx context.Context, targets, sources []int, coef, out []float64) error
}

// RoughMatrix is a Matrix with a faster product that is less exact. It serves the search, and never the check of an answer.
type RoughMatrix interface {
	// Roughness estimates the error of MultiplyRoughly for coefficients of length one. It may be infinite.
	Roughness() float64
	MultiplyRoughly(ctx context.Context, targets, sources []int, coef, out []float64) error
}

// Problem is one dual problem.
type Problem struct {
	Linear        []float64 // p
	Low, High     []float64 // finite, with Low below High
	Beta          []float64 // a feasible start, overwritten by the answer
	Tolerance     float64
	MaxIterations int
	// Trace sees every step. It makes the solver work on the whole problem at once.
	Trace func(i, j int, beta []float64, now Solution)
}

// Solution describes β, from a gradient computed afresh.
type Solution struct {
	Bias float64
	// LeastBias is the highest gradient that can rise. With a lower bias, some variable that can rise would gain by it.
	LeastBias  float64
	Objective  float64 // ½βᵀKβ − pᵀβ
	Gap        float64 // the primal's value less the dual's
	Iterations int
	Converged  bool
	// Limited says that the bounds other than zero may have mattered: β did not start at zero, or a step ended on one.
	Limited bool
}

// Solver holds memory that one problem after another can reuse.
type Solver struct {
	CacheBytes int
	// WholeColumns makes the solver work on the whole problem at once, however large. The cache should hold most columns.
	WholeColumns bool
	// Costly says that a value takes far longer to compute than to fetch, and less in a batch of columns.
	Costly bool

	Problem
	matrix     Matrix
	g          []float64
	checked    struct{ beta, g []float64 } // at the last refresh of this problem
	all        []int
	iterations int
	limited    bool
	outgrown   bool // the columns that byGrowing needs do not fit in the cache
	set        workingSet
	whole      bool // the working set is the whole of matrix, and its columns are still good
}

const (
	// wholeLimit is the size up to which scanning every variable at every step is the faster way.
	wholeLimit = 1024
	// maxChecks stops the solver where rounding keeps the fresh gradient from ever agreeing.
	maxChecks = 50
)

// Use sets the matrix of the problems to come. They share its cached columns.
func (s *Solver) Use(m Matrix) { s.matrix, s.whole = m, false }

// Solve runs until the optimality conditions hold for a fresh gradient, the
// iterations are spent, or rounding leaves no step to take.
func (s *Solver) Solve(ctx context.Context, p Problem) (Solution, error) {
	n := len(p.Linear)
	s.Problem, s.iterations, s.g, s.all = p, 0, vec.Grow(s.g, n), s.all[:0]
	for i := range n {
		s.all = append(s.all, i)
	}
	s.checked.beta = s.checked.beta[:0]
	s.limited = slices.ContainsFunc(p.Beta, func(beta float64) bool { return beta != 0 })
	s.whole = s.whole && !s.limited // so that the first gradient is rounded alike, whatever was solved before
	improve := s.byWorkingSets
	if n <= wholeLimit || s.WholeColumns || p.Trace != nil {
		improve = s.atOnce
	}
	if room := capacity(n, s.CacheBytes); s.Costly && p.Trace == nil && room >= min(n, max(n/16, 4*mostBatch)) {
		improve, s.outgrown = s.byGrowing, false
	}
	for checks, stuck := 1, false; ; checks++ {
		if err := s.refresh(ctx); err != nil {
			return Solution{}, err
		}
		highest, lowest := s.extremes(s.all)
		if converged := highest-lowest < p.Tolerance; converged || stuck || s.iterations >= p.MaxIterations {
			s.settleLast()
			solution := describe(p, p.Beta, s.g)
			solution.LeastBias = highest
			solution.Iterations, solution.Converged, solution.Limited = s.iterations, converged, s.limited
			return solution, nil
		}
		before := s.iterations
		if err := improve(ctx); err != nil {
			return Solution{}, err
		}
		stuck = s.iterations == before || checks == maxChecks
	}
}

func (s *Solver) focusOnAll() error {
	if s.whole {
		return nil
	}
	err := s.set.focus(s.matrix, s.all, s.CacheBytes)
	s.whole = err == nil
	return err
}

func (s *Solver) atOnce(ctx context.Context) error {
	if err := s.focusOnAll(); err != nil {
		return err
	}
	s.set.load(s, s.all)
	err := s.set.solve(ctx, s, s.Tolerance, s.MaxIterations)
	copy(s.Beta, s.set.beta)
	return err
}

// box returns the bounds of βᵢ.
func (p *Problem) box(i int) (low, high float64) { return p.Low[i], p.High[i] }

// extremes returns the highest gradient that can rise and the lowest that can fall.
func (s *Solver) extremes(rows []int) (highest, lowest float64) {
	highest, lowest = math.Inf(-1), math.Inf(1)
	for _, i := range rows {
		low, high := s.box(i)
		if s.g[i] > highest && s.Beta[i] < high {
			highest = s.g[i]
		}
		if s.g[i] < lowest && s.Beta[i] > low {
			lowest = s.g[i]
		}
	}
	return highest, lowest
}

// report estimates the work done. At first the dual's value climbs towards the primal's
// while the violation stays put; then the violation, which starts at 2, falls.
func (s *Solver) report(ctx context.Context, violation float64) {
	now := describe(s.Problem, s.Beta, s.g)
	if now.Objective < 0 && !math.IsInf(now.Gap, 0) {
		sched.Report(ctx, 0.75*now.Objective/(now.Objective-now.Gap)+0.15*max(math.Log(2/violation)/math.Log(2/s.Tolerance), 0))
	}
}

// nearBound is the distance within which a variable is on its bound. Keeping Σβ exactly
// can leave one a rounding error away, and that one must not fix the bias as a free one would.
func nearBound(beta []float64) float64 { return 1e-9 * floats.Norm(beta, math.Inf(1)) }

// settleLast puts a variable on its bound if it is near it and no other is off its own.
func (s *Solver) settleLast() {
	last := -1
	for i, beta := range s.Beta {
		if beta == s.Low[i] || beta == s.High[i] {
			continue
		}
		if last >= 0 {
			return
		}
		last = i
	}
	if last < 0 {
		return
	}
	for _, bound := range []float64{s.Low[last], s.High[last]} {
		if math.Abs(s.Beta[last]-bound) <= nearBound(s.Beta) {
			s.Beta[last] = bound
			return
		}
	}
}

func describe(p Problem, beta, g []float64) (s Solution) {
	// Free variables fix the bias. Without any, the bounded ones leave it an interval, and it takes the middle.
	near := nearBound(beta)
	free, sum, highest, lowest := 0, 0.0, math.Inf(-1), math.Inf(1)
	for i := range p.Linear {
		switch low, high := p.box(i); {
		case beta[i]-low <= min(near, high-beta[i]):
			highest = max(highest, g[i])
		case high-beta[i] <= near:
			lowest = min(lowest, g[i])
		default:
			free, sum = free+1, sum+g[i]
		}
	}
	switch {
	case free > 0:
		s.Bias = sum / float64(free)
	case math.IsInf(highest, 0):
		s.Bias = lowest
	case math.IsInf(lowest, 0):
		s.Bias = highest
	default:
		s.Bias = (highest + lowest) / 2
	}
	for i, linear := range p.Linear {
		residual := g[i] - s.Bias // pᵢ − f(xᵢ)
		s.Objective -= beta[i] * (linear + g[i]) / 2
		s.Gap += max(p.Low[i]*residual, p.High[i]*residual) - beta[i]*residual
	}
	return s
}
