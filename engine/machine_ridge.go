package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/cholesky"
	"kernellab/engine/internal/eigen"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/format"
	"kernellab/internal/base/sched"
)

const (
	lambdaName = "lambda"
	// ridgeLimit is the most points for a machine that holds half of K, which is 400 MB there.
	ridgeLimit = 10_000
)

// ridgeMachine fits f(x) = ȳ + k(x)ᵀ(K + λI)⁻¹(y − ȳ).
func ridgeMachine() *machine {
	solution := closedForm(Fact{
		Name: "effective_dimension", Title: "Dimension", Label: "effective dimension", Short: "eff. dim.", measure: effectiveDimension,
	})
	solution.Exact = Estimator{ // KernelRidge does not take the mean off the target by itself
		[]string{"compose.TransformedTargetRegressor", "kernel_ridge.KernelRidge", "preprocessing.StandardScaler"},
		"TransformedTargetRegressor(KernelRidge({pairwise}, alpha={lambda}), transformer=StandardScaler(with_std=False))",
	}
	lambda := lambdaParam("The price of a function that bends. A small λ follows the points; a large one stays near their mean.")
	return &machine{
		name: "ridge", title: "Kernel ridge regression", summary: "kernel ridge regression", task: Regression, maxPoints: ridgeLimit,
		params: []ParamSpec{lambda}, usual: RMSE, solution: solution, centres: true, sharesSums: true,
		check: checkTarget, fit: fitRidge, approximate: approximateRidge,
	}
}

// closedForm is the solution of a machine that solves (K + λI)α = y.
func closedForm(facts ...Fact) Solution {
	return Solution{
		Method: "in closed form", Facts: facts,
		OnFeatures: Estimator{[]string{"linear_model.Ridge"}, "Ridge(alpha={lambda})"},
		Cost:       "factorises K, so training grows towards N³, up to its limit of " + format.Count(ridgeLimit) + " points",
		Weight:     func(residual string) string { return "That is its residual, " + residual + ", divided by λ." },
	}
}

func lambdaParam(help string) ParamSpec {
	return ParamSpec{
		Name: lambdaName, Symbol: "λ", Short: "λ", Summary: "ridge's penalty, or the variance of a Gaussian process's noise", Help: help,
		Default: 0.1, Log: true, Max: math.Inf(1),
		Steps: decades(-12, 6), Usual: decades(-6, 3),
		// λ is compared with K's eigenvalues, so it does not depend on the target's units.
		searched: func(searchSpace) []float64 { return []float64{1e-5, 1e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 10} },
	}
}

// shiftedSolver returns (K + λI)⁻¹y and the logarithm of the determinant, or cholesky.ErrNotPositive.
type shiftedSolver func(ctx context.Context, lambda float64, y []float64) (x []float64, logDeterminant float64, err error)

func fitRidge(ctx context.Context, p *problem) ([]*Result, error) {
	rows := slices.Concat(p.sorted...)
	release, err := sched.Reserve(ctx, cholesky.Bytes(len(rows)), "the Gram matrix")
	if err != nil {
		return nil, err
	}
	defer release()
	source := p.source.subset(rows, nil)
	solve, err := p.fastestSolver(ctx, source)
	if err != nil {
		return nil, err
	}
	y, err := centredTarget(p.target, rows)
	if err != nil {
		return nil, err
	}
	results := make([]*Result, len(p.path))
	for at, lambda := range p.path {
		coef, logDeterminant, err := solve(p.stage(ctx, at), lambda, y.values)
		switch {
		case errors.Is(err, cholesky.ErrNotPositive):
			results[at] = &Result{failure: newDefiniteError(source, lambda)}
		case err != nil:
			return nil, err
		default:
			results[at] = ridgeResult(rows, y, coef, logDeterminant)
		}
	}
	return results, nil
}

// fastestSolver factorises K + λI for each of a few λ. For many, it reduces K once, and each then costs only N².
// A search first looks whether K has a low rank, as it has in few dimensions.
func (p *problem) fastestSolver(ctx context.Context, source gramSource) (shiftedSolver, error) {
	const fewValues, fewRows = 4, 256
	if p.options.trial && p.valid && source.shape().rows > fewRows {
		if solve, err := byLowRank(sched.WithProgress(ctx, nil), source, p.path[0]); !errors.Is(err, errHighRank) {
			return solve, err
		}
	}
	if len(p.path) > fewValues {
		return byReduction(ctx, source)
	}
	return byCholesky(source), nil
}

func ridgeResult(rows []int, y target, coef []float64, logDeterminant float64) *Result {
	fit, n := floats.Dot(y.values, coef), float64(len(rows))
	if !finite(fit) {
		return &Result{failure: errOverflow}
	}
	return &Result{
		Model: &Model{Coef: coef, Bias: []float64{y.mean}, TargetScale: y.scale},
		Rows:  rows, Free: len(rows), Objective: -fit / 2, Converged: true,
		evidence: evidence{fit / y.scale / y.scale, logDeterminant, n},
	}
}

func byCholesky(source gramSource) shiftedSolver {
	return func(ctx context.Context, lambda float64, y []float64) ([]float64, float64, error) {
		factor, err := shiftedFactor(ctx, source, lambda)
		if err != nil {
			return nil, 0, err
		}
		x, err := factor.Solve(ctx, y)
		return x, factor.LogDeterminant(), err
	}
}

func byReduction(ctx context.Context, source gramSource) (shiftedSolver, error) {
	gram := eigen.NewLower(source.shape().rows)
	if err := fillRows(ctx, source, gram.Row); err != nil {
		return nil, err
	}
	reduced, err := eigen.ToBand(ctx, gram)
	return byBand(reduced), err
}

func byBand(reduced *eigen.Banded) shiftedSolver {
	return func(ctx context.Context, lambda float64, y []float64) ([]float64, float64, error) {
		x, logDeterminant, ok := reduced.SolveShifted(lambda, y)
		if !ok {
			return nil, 0, cholesky.ErrNotPositive
		}
		return x, logDeterminant, sched.Checkpoint(ctx)
	}
}

// shiftedFactor returns the Cholesky factor of K + λI. The caller reserves its memory.
func shiftedFactor(ctx context.Context, source gramSource, lambda float64) (*cholesky.Factor, error) {
	factor, err := gramPanels(ctx, source)
	if err != nil {
		return nil, err
	}
	return factor, factor.Factorise(ctx, lambda)
}

func gramPanels(ctx context.Context, source gramSource) (*cholesky.Factor, error) {
	shape := source.shape()
	factor := cholesky.New(shape.rows)
	return factor, inTiles(ctx, shape.rows, shape.rows*shape.cost/2, func(ctx context.Context, begin, end int) error {
		reader := newReader(source)
		for first := begin; first < end; first += vec.Lanes {
			if err := reader.panel(ctx, first, factor.Panel(first)); err != nil {
				return err
			}
		}
		return nil
	})
}

// withFactor calls use with the Cholesky factor of the model's K + λI. A model does not keep it, for its size.
// Its progress is that of the factor alone.
func (m *Model) withFactor(ctx context.Context, use func(factor *cholesky.Factor, lambda float64) error) error {
	lambda, ok := m.Param(lambdaName)
	if !ok || m.support.Len() == 0 {
		return errors.New("the model does not hold its λ and its training points")
	}
	source, err := m.support.gram(ctx, m.Kernel, m.support)
	if err != nil {
		return err
	}
	release, err := sched.Reserve(ctx, cholesky.Bytes(m.support.Len())+source.shape().bytes, "the Gram matrix")
	if err != nil {
		return err
	}
	defer release()
	var factor *cholesky.Factor
	switch {
	case m.Approx == "":
		factor, err = shiftedFactor(ctx, source, lambda)
	case m.Condensed == nil:
		return errors.New("the model does not hold the noise of its centres")
	default:
		factor, err = m.Condensed.factor(ctx, source)
	}
	if errors.Is(err, cholesky.ErrNotPositive) {
		return newDefiniteError(source, lambda).about(m.Kernel, Unrefuted)
	}
	if err != nil {
		return err
	}
	return use(factor, lambda)
}

// effectiveDimension finds Σ μ/(μ + λ) over K's eigenvalues as N − λ·trace (K + λI)⁻¹.
func effectiveDimension(ctx context.Context, r *Result) (dimension float64, text string, err error) {
	dimension = r.dimension
	if r.Model.Approx == "" {
		err = r.Model.withFactor(sched.Stage(ctx, 0, 0.5), func(factor *cholesky.Factor, lambda float64) error {
			trace, err := factor.InverseTrace(sched.Stage(ctx, 0.5, 1))
			dimension = float64(len(r.Rows)) - lambda*trace
			return err
		})
	}
	most := min(cmp.Or(r.Model.ApproxSize(), r.points), r.points)
	return dimension, fmt.Sprintf("%.6g effective, of at most %d", dimension, most), err
}
