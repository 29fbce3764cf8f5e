package engine

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"kernellab/advice"
	"kernellab/engine/internal/eigen"
	"kernellab/engine/internal/inverted"
	"kernellab/engine/internal/logistic"
	"kernellab/engine/internal/smo"
	"kernellab/internal/base/format"
	"kernellab/internal/base/sched"
)

// logisticMachine minimises ½‖w‖² + C·Σ log(1 + exp(−y·f)) for each pair of classes.
func logisticMachine() *machine {
	const code, module = "LogisticRegression(C={C}{weights}, tol=1e-8, max_iter=10000)", "linear_model.LogisticRegression"
	cost := costParam()
	cost.Help = "The price of the loss. A large C follows the points, and is sure of its answers; a small one keeps f near zero."
	return &machine{
		name: "logistic", title: "Kernel logistic regression", summary: "kernel logistic regression", task: Classification,
		params: []ParamSpec{cost}, usual: Accuracy,
		solution: Solution{
			Method: "by Newton's method", HasProbability: true,
			Cost: "keeps half of K, so training grows a little faster than N², up to its limit of " + format.Count(ridgeLimit) + " points",
			Loss: &Loss{Name: "logistic", At: logistic.Loss, Pull: logistic.Pull},
			// All the principal components together are the kernel's own features.
			Exact: Estimator{
				Imports: []string{"decomposition.KernelPCA", "pipeline.make_pipeline", module},
				Code:    "make_pipeline(KernelPCA({pairwise}), " + code + ")",
			},
			OnFeatures: Estimator{Imports: []string{module}, Code: code},
		},
		check: checkClasses, fit: fitLogistic, approximate: approximateLogistic,
	}
}

func fitLogistic(ctx context.Context, p *problem) ([]*Result, error) {
	if n := largestPair(p.sorted); n > ridgeLimit && !p.source.shape().linear {
		return nil, advice.Newf("logistic needs the whole Gram matrix of two classes, so these are limited to %d points, not %d: "+
			"use %s, or take a sample with %s", ridgeLimit, n, approxSetting(Nystrom), advice.Setting{Name: "n"})
	}
	return p.withProbabilities(fitPairs(ctx, p, fitLogisticPair))
}

func approximateLogistic(ctx context.Context, p *problem, x *explicit) ([]*Result, error) {
	return p.withProbabilities(approximatePairs(ctx, p, x, fitLogisticFeatures))
}

func largestPair(classes [][]int) (rows int) {
	for _, pair := range classPairs(len(classes)) {
		rows = max(rows, len(classes[pair[0]])+len(classes[pair[1]]))
	}
	return rows
}

// withProbabilities needs no calibration, since f is already the logarithm of the odds.
// Weights on the classes multiply those odds, so the offset takes them out again.
func (p *problem) withProbabilities(results []*Result, err error) ([]*Result, error) {
	var curves []Logistic
	weights := classWeights(p)
	for _, pair := range classPairs(len(p.sorted)) {
		curve := Logistic{Slope: 1}
		if offset := math.Log(weights[pair[0]] / weights[pair[1]]); finite(offset) { // a fold may lack a class
			curve.Offset = offset
		}
		curves = append(curves, curve)
	}
	for _, r := range results {
		if r.Model != nil {
			r.Model.Platt, r.Model.Likeliest = curves, !p.options.Balanced
		}
	}
	return results, err
}

// logisticPair is two classes, each with a factor of C.
type logisticPair struct {
	logistic.Solver
	split   int // where the later class starts
	weights [2]float64
}

func newLogisticPair(earlier, later int, weights [2]float64) *logisticPair {
	y := slices.Repeat([]float64{1}, earlier+later)
	fill(y[:earlier], -1)
	return &logisticPair{logistic.Solver{Y: y}, earlier, weights}
}

// hopeless returns the answer for a pair in which a class has no rows, as a fold may leave it.
func (l *logisticPair) hopeless() (s smo.Solution, is bool) {
	const certain = 40 // the probability at this f rounds to 1
	return smo.Solution{Bias: certain * signOf(float64(len(l.Y)-2*l.split)), Converged: true}, l.split == 0 || l.split == len(l.Y)
}

func (l *logisticPair) solve(ctx context.Context, c, tolerance float64) (smo.Solution, error) {
	cost := slices.Repeat([]float64{c * l.weights[1]}, len(l.Y))
	fill(cost[:l.split], c*l.weights[0])
	// Newton's last step leaves a thousandth of its own size, so the usual tolerance gives six digits.
	a, err := l.Solve(ctx, cost, tolerance/10)
	if err == nil && !finite(a.Primal+l.Bias) {
		err = errOverflow
	}
	return smo.Solution{Bias: l.Bias, Objective: a.Gap - a.Primal, Gap: a.Gap, Iterations: a.Steps, Converged: a.Converged}, err
}

// fitLogisticPair starts each C from the answer for the last.
func fitLogisticPair(ctx context.Context, p *problem, earlier, later []int, weights [2]float64) ([]pairFit, error) {
	l, rows := newLogisticPair(len(earlier), len(later), weights), slices.Concat(earlier, later)
	if solution, is := l.hopeless(); is {
		return slices.Repeat([]pairFit{{Solution: solution}}, len(p.path)), nil
	}
	d := p.dualSolver(rows, true)
	defer p.spare.put(d)
	release, err := l.use(sched.WithProgress(ctx, nil), &d.matrix)
	defer release()
	if err != nil {
		return nil, err
	}
	fits := make([]pairFit, len(p.path))
	for at, c := range p.path {
		fit := &fits[at]
		if fit.Solution, err = l.solve(ctx, c, p.options.Tolerance); err != nil {
			return nil, explainNoMinimum(err)
		}
		fit.Bias = d.uncentre(fit.Bias, l.Beta)
		for i, beta := range l.Beta {
			// A far point's α is too small to survive rounding, but its sign says which class it is of.
			fit.support = append(fit.support, supportVector{row: rows[i], beta: l.Y[i] * max(l.Y[i]*beta, 1e-300)})
		}
	}
	return fits, nil
}

func explainNoMinimum(err error) error {
	if !errors.Is(err, logistic.ErrNoMinimum) {
		return err
	}
	cause := unsuitableError("K has a negative eigenvalue, or rounding has given it one, so the logistic loss has no minimum")
	return advice.Newf("%w: try a valid kernel, a smaller C or %s", cause, advice.Setting{Name: "machine", Value: "svc"})
}

// use gives the solver a Gram matrix, and Nyström's features for it.
func (l *logisticPair) use(ctx context.Context, m *solverMatrix) (release func(), err error) {
	n := len(l.Y)
	// With 4√N features, preparing a step takes about as long as two products with K.
	size := min(int(4*math.Sqrt(float64(n))), n, 400, int(sched.Allowance(ctx)/32)/n+1)
	sparse, isSparse := m.source.(*sparseLinearSource)
	if isSparse {
		size = size/8 + 1 // its products are far cheaper
	}
	bytes := logistic.Bytes(n, size) + 8*int64(n)*int64(size+3)
	if m.linear() == nil {
		bytes += eigen.Bytes(n)
	}
	if release, err = sched.Reserve(ctx, bytes, "the Gram matrix"); err != nil {
		return func() {}, err
	}
	all := spreadRows(n, n)
	c, err := randomCentres(ctx, m.source, spreadRows(n, candidateCount(n, size)), size, rand.New(rand.NewPCG(1, 1)))
	if err != nil {
		return release, err
	}
	l.Near = slices.Repeat(logistic.Features{{0}}, n)
	if c.rows != nil {
		phi, err := c.features(m.source, all).matrix(ctx)
		if err != nil {
			return release, err
		}
		l.Near = slices.Collect(slices.Chunk(phi.Values, phi.Dim))
	}
	if isSparse && inverted.Direct(sparse.points(rowSide).Dim, len(sparse.points(rowSide).Values)) {
		l.Multiply = sparse.multiplier()
		return release, nil
	}
	if m.linear() != nil {
		l.Multiply = func(ctx context.Context, v, out []float64) error { return m.Multiply(ctx, all, all, v, out) }
		return release, nil
	}
	gram := eigen.NewLower(n)
	l.Multiply = func(ctx context.Context, v, out []float64) error {
		clear(out)
		return gram.Multiply(ctx, [][]float64{v}, [][]float64{out})
	}
	return release, fillRows(ctx, m.source, gram.Row)
}

// fitLogisticFeatures returns the w between two classes. byClass has each class's features.
func fitLogisticFeatures(
	ctx context.Context, p *problem, byClass [][]float64, size int, pair [2]int, c float64,
) ([]float64, smo.Solution, error) {
	a, b, weights := pair[0], pair[1], classWeights(p)
	l := newLogisticPair(len(p.sorted[a]), len(p.sorted[b]), [2]float64{weights[a], weights[b]})
	if solution, is := l.hopeless(); is {
		return make([]float64, size), solution, nil
	}
	// A step costs the square of the features that it solves for. The first few hundred are close enough to the rest.
	n, near := len(l.Y), min(size, len(l.Y), 400)
	release, err := sched.ReserveIfBudgeted(ctx, logistic.Bytes(n, near)+2*24*int64(n), "the fit")
	if err != nil {
		return nil, smo.Solution{}, err
	}
	defer release()
	x := make(logistic.Features, 0, n)
	for _, class := range pair {
		x = slices.AppendSeq(x, slices.Chunk(byClass[class], size))
	}
	l.Multiply, l.Near = x.Multiply, slices.Clone(x)
	for i, row := range x {
		l.Near[i] = row[:near]
	}
	solution, err := l.solve(ctx, c, p.options.Tolerance)
	if err != nil {
		return nil, solution, err
	}
	w, err := x.Combine(ctx, l.Beta)
	return w, solution, err
}

// multiplier returns a way to multiply by K, through the weight vector. It needs no index of the points.
func (s *sparseLinearSource) multiplier() func(ctx context.Context, v, out []float64) error {
	x, rows := s.points(rowSide), s.lists[rowSide].members
	w := make([]float64, x.Dim)
	return func(ctx context.Context, v, out []float64) error {
		clear(w)
		for at, row := range rows {
			indices, values := x.Row(row)
			for k, j := range indices {
				w[j] += v[at] * values[k]
			}
		}
		for at, row := range rows {
			indices, values := x.Row(row)
			out[at] = denseProduct(w, indices, values)
		}
		return sched.Checkpoint(ctx)
	}
}
