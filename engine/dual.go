package engine

import (
	"context"
	"math"
	"slices"
	"sync"

	"kernellab/engine/internal/smo"
)

// dualSolver is SMO on some rows of a Gram source. A goroutine reuses its memory from one problem to the next.
type dualSolver struct {
	solver smo.Solver
	matrix solverMatrix
	shift  func(i int) float64 // of a centred linear source, else nil
}

// spareSolvers holds the solvers that goroutines have finished with. A sync.Pool would keep
// their memory for two collections after the work has ended, when no budget counts it.
type spareSolvers struct {
	mu   sync.Mutex
	idle []*dualSolver
}

func (s *spareSolvers) get() (d *dualSolver) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if last := len(s.idle) - 1; last >= 0 {
		d, s.idle = s.idle[last], s.idle[:last]
		return d
	}
	return new(dualSolver)
}

func (s *spareSolvers) put(d *dualSolver) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle = append(s.idle, d)
}

// mostLinearColumns is the size above which a linear problem is faster by its weight vector than by whole columns.
const mostLinearColumns = 1024

// dualSolver returns a solver for the given rows of p. The caller hands it back to p.spare.
// Centring is right only where Σβ = 0: the linear dual is then the same anywhere,
// and near the origin its inner products keep their digits.
func (p *problem) dualSolver(rows []int, centred bool) *dualSolver {
	d := p.spare.get()
	d.matrix.source, d.shift = p.source.subset(rows, d.matrix.source), nil
	if linear := d.matrix.linear(); linear != nil && centred {
		d.shift = linear.centre()
	}
	d.matrix.twice, d.matrix.rough.roughness = false, 0
	d.solver.CacheBytes = p.options.CacheBytes
	d.solver.WholeColumns = keepsColumns(p.source.shape(), len(rows), p.options.CacheBytes)
	d.solver.Costly = p.source.shape().costly() && (!p.source.shape().linear || len(rows) <= mostLinearColumns)
	d.solver.Use(&d.matrix)
	return d
}

// newDual returns a problem of n variables in which everything is zero.
func (p *problem) newDual(n int) smo.Problem {
	return smo.Problem{
		Linear: make([]float64, n), Low: make([]float64, n), High: make([]float64, n), Beta: make([]float64, n),
		Tolerance: p.options.Tolerance, MaxIterations: p.options.MaxIterations,
	}
}

// trace passes the solver's steps to the options' Trace. Variable i belongs to rows[i mod len(rows)], and
// alpha gives that row's α. convert, unless it is nil, turns a solution into the user's units.
func (p *problem) trace(dual *smo.Problem, d *dualSolver, rows []int,
	alpha func(beta []float64, i int) float64, convert func(smo.Solution) smo.Solution) {
	if p.options.Trace == nil {
		return
	}
	before := slices.Clone(dual.Beta)
	dual.Trace = func(i, j int, beta []float64, now smo.Solution) {
		now.Bias = d.uncentre(now.Bias, beta)
		if convert != nil {
			now = convert(now)
		}
		p.options.Trace(Step{
			Rows:   [2]int{rows[i%len(rows)], rows[j%len(rows)]},
			Before: [2]float64{alpha(before, i), alpha(before, j)}, Alphas: [2]float64{alpha(beta, i), alpha(beta, j)},
			Objective: now.Objective, Gap: now.Gap, Bias: now.Bias,
		})
		before[i], before[j] = beta[i], beta[j]
	}
}

// singleResult is the fit of a machine that has one function. coef gives the coefficient of rows[i].
func singleResult(rows []int, coef func(i int) float64, bound float64, s smo.Solution) *Result {
	r := &Result{Model: &Model{Bias: []float64{s.Bias}}, Converged: true}
	r.add(s)
	for i, row := range rows {
		c := coef(i)
		if c == 0 {
			continue
		}
		r.Rows, r.Model.Coef = append(r.Rows, row), append(r.Model.Coef, c)
		if math.Abs(c) == bound {
			r.Bounded++
		}
	}
	r.Free = len(r.Rows) - r.Bounded
	return r
}

// add counts one solution in the account of a fit.
func (r *Result) add(s smo.Solution) {
	r.Objective += s.Objective
	r.Gap += s.Gap
	r.Iterations += s.Iterations
	r.Converged = r.Converged && s.Converged
}

// solve returns a solution whose bias holds for the points where they were before centring.
func (d *dualSolver) solve(ctx context.Context, p smo.Problem) (smo.Solution, error) {
	solution, err := d.solver.Solve(ctx, p)
	if err != nil {
		return solution, err
	}
	solution.Bias = d.uncentre(solution.Bias, p.Beta)
	if !finite(solution.Bias + solution.Objective + solution.Gap) {
		return solution, errOverflow
	}
	return solution, nil
}

func (d *dualSolver) uncentre(bias float64, beta []float64) float64 {
	if d.shift == nil {
		return bias
	}
	for i, b := range beta {
		if b != 0 {
			bias -= b * d.shift(i)
		}
	}
	return bias
}
