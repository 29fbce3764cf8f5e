package engine

import (
	"context"
	"math"
	"slices"

	"kernellab/engine/internal/smo"
	"kernellab/engine/internal/vec"
)

// dualSolver is SMO on some rows of a Gram source. A goroutine reuses its memory from one problem to the next.
type dualSolver struct {
	solver smo.Solver
	matrix solverMatrix
	shift  func(i int) float64 // of a centred linear source, else nil
}

// dualSolver returns a solver for the given rows of p. The caller hands it back to p.spare.
// Centring is right only where Σβ = 0: the linear dual is then the same anywhere,
// and near the origin its inner products keep their digits.
func (p *problem) dualSolver(rows []int, centred bool) *dualSolver {
	d, ok := p.spare.Get().(*dualSolver)
	if !ok {
		d = new(dualSolver)
	}
	d.matrix.source, d.shift = p.source.subset(rows, d.matrix.source), nil
	if linear := d.matrix.linear(); linear != nil && centred {
		d.shift = linear.centre()
	}
	d.matrix.twice = false
	d.solver.CacheBytes = p.options.CacheBytes
	d.solver.WholeColumns = keepsColumns(p.source.shape(), len(rows), p.options.CacheBytes)
	d.solver.Costly = p.source.shape().costly() && !p.source.shape().linear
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
func (p *problem) trace(dual *smo.Problem, d *dualSolver, rows []int, alpha func(beta []float64, i int) float64, convert func(smo.Solution) smo.Solution) {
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

// solverMatrix gives SMO a Gram source, a piece at a time.
type solverMatrix struct {
	source, focus, piece gramSource
	part                 gramSource     // the last focus that was not the whole source
	reader               *checkedReader // of focus
	twice                bool           // the second half of the rows repeats the first
}

func (m *solverMatrix) linear() linearSource {
	if !m.source.shape().linear {
		return nil
	}
	linear, _ := m.source.(linearSource)
	return linear
}

func (m *solverMatrix) Focus(rows []int) {
	m.focus = m.source
	if len(rows) != m.source.shape().rows || !slices.IsSorted(rows) || !m.source.shape().costly() {
		m.part = m.source.subset(rows, m.part)
		m.focus = m.part
	}
	m.reader = newReader(m.focus)
}

func (m *solverMatrix) Column(i int, dst []float64) error { return m.reader.row(i, 0, dst) }

func (m *solverMatrix) Diagonal(dst []float64) error { return m.focus.diagonal(dst) }

func (m *solverMatrix) Columns(ctx context.Context, which []int, dst [][]float64) error {
	if len(which) == 0 {
		return nil
	}
	m.piece = m.focus.cross(which, nil, m.piece)
	shape := m.piece.shape()
	if shape.byRows {
		const spread = 4 // short spans share a few columns evenly
		return inSpans(ctx, len(which), spread*shape.columns*shape.cost, func(_ context.Context, begin, end int) error {
			reader := newReader(m.piece)
			for i := begin; i < end; i++ {
				if err := reader.row(i, 0, dst[i]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return inTiles(ctx, shape.columns, shape.rows*shape.cost, func(ctx context.Context, begin, end int) error {
		reader := newReader(m.piece)
		for first := begin; first < end; first += vec.Lanes {
			for i := 0; i < len(which); i += batch {
				if err := reader.pace(ctx, i/batch); err != nil {
					return err
				}
				some := dst[i:min(i+batch, len(which))]
				block, err := reader.block(i, len(some), first)
				if err != nil {
					return err
				}
				for c, column := range some {
					copy(column[first:first+vec.Lanes], block[c*vec.Lanes:])
				}
			}
		}
		return nil
	})
}

func (m *solverMatrix) Multiply(ctx context.Context, targets, sources []int, coef, out []float64) error {
	if len(sources) == 0 || len(targets) == 0 {
		clear(out)
		return nil
	}
	if linear := m.linear(); linear != nil {
		return multiplyRows(ctx, linear.combine(sources, coef, targets), []float64{1}, out)
	}
	if m.twice {
		return m.multiplyOnce(ctx, targets, sources, coef, out)
	}
	m.piece = m.source.cross(sources, targets, m.piece)
	return multiplyRows(ctx, m.piece, coef, out)
}

// multiplyOnce is Multiply with one sum for the two targets that are the same point.
func (m *solverMatrix) multiplyOnce(ctx context.Context, targets, sources []int, coef, out []float64) error {
	points := m.source.shape().rows / 2
	place, distinct := slices.Repeat([]int{-1}, points), make([]int, 0, len(targets))
	for _, t := range targets {
		if place[t%points] < 0 {
			place[t%points], distinct = len(distinct), append(distinct, t%points)
		}
	}
	sums := make([]float64, len(distinct))
	m.piece = m.source.cross(sources, distinct, m.piece)
	err := multiplyRows(ctx, m.piece, coef, sums)
	for k, t := range targets {
		out[k] = sums[place[t%points]]
	}
	return err
}
