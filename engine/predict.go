package engine

import (
	"context"
	"fmt"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine/internal/platt"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// Prediction is a model's answer for some points.
type Prediction struct {
	// Class is the class with most votes. A pair votes for its earlier class when f ≤ 0
	// within [Model.Ties], and a tie in votes goes to the earliest class. It is nil for regression.
	Class []int
	// Decision is f(x), which for regression is the predicted value. For more than two classes it is the winner's smallest f against
	// any other class, signed so that positive favours the winner.
	Decision []float64
	// Probabilities has a row for each point and a column for each class, if the model is calibrated.
	// Class is then the likeliest, unless the classes were balanced: see [Model.Likeliest].
	Probabilities datasets.Points
}

// Accuracy returns the share of points whose class is as in truth.
func (p Prediction) Accuracy(truth []int) float64 {
	right := 0
	for i, class := range p.Class {
		if i < len(truth) && class == truth[i] {
			right++
		}
	}
	return float64(right) / float64(max(len(p.Class), 1))
}

// PredictData applies the model to x, which must be scaled as the training points were. Dense and sparse points suit
// a model of either. A linear model predicts from its weight vectors, whatever the number of support vectors.
func (m *Model) PredictData(ctx context.Context, x datasets.Data) (Prediction, error) {
	if x == nil {
		return Prediction{}, errNoPoints
	}
	return m.predict(ctx, x, nil)
}

// predict also shows the values of all the decision functions to keep, unless that is nil.
func (m *Model) predict(ctx context.Context, x datasets.Data, keep tileUser) (Prediction, error) {
	if err := m.prepare(); err != nil {
		return Prediction{}, err
	}
	n, classes := max(x.Len(), 0), len(m.Classes)
	p := Prediction{Decision: make([]float64, n)}
	if m.Machine.Task() != Regression {
		p.Class = make([]int, n)
	}
	if m.Platt != nil {
		release, err := sched.ReserveIfBudgeted(ctx, 8*int64(n)*int64(classes), "the probabilities")
		if err != nil {
			return Prediction{}, err
		}
		defer release()
		p.Probabilities = datasets.Points{Dim: classes, Values: make([]float64, n*classes)}
	}
	if err := m.decide(ctx, x, func() tileUser { return m.recorder(p, keep) }); err != nil {
		return Prediction{}, err
	}
	return p, nil
}

// recorder returns a function, for one goroutine, that fills in p.
func (m *Model) recorder(p Prediction, keep tileUser) tileUser {
	if p.Class == nil {
		return func(first, end int, f []float64) { copy(p.Decision[first:end], f) }
	}
	votes := make([]int, len(m.Classes)*vec.Lanes)
	var coupler *platt.Coupler
	if m.Platt != nil {
		coupler = platt.NewCoupler(m.Platt, classPairs(len(m.Classes)), len(m.Classes))
	}
	return func(first, end int, f []float64) {
		vote(f, m.ties, votes, p.Class[first:end], p.Decision[first:end])
		if keep != nil {
			keep(first, end, f)
		}
		if coupler != nil {
			for i := first; i < end; i++ {
				coupler.Probabilities(f[i-first:], vec.Lanes, p.Probabilities.Row(i))
				if m.Likeliest {
					p.Class[i] = floats.MaxIdx(p.Probabilities.Row(i))
				}
				if m.Likeliest && len(m.Classes) > 2 {
					p.Decision[i] = smallestLead(f[i-first:], p.Class[i], len(m.Classes))
				}
			}
		}
	}
}

// tileUser takes the values of every decision function, a tile each, at the points from first to end.
type tileUser func(first, end int, f []float64)

// tileAdder adds the sums of every decision function at one tile of points to f.
type tileAdder func(ctx context.Context, first int, f []float64) error

// decide works out the decision functions at x. Each goroutine gets a user of its own.
func (m *Model) decide(ctx context.Context, data datasets.Data, newUser func() tileUser) error {
	x, err := objectsOf(data)
	if err != nil {
		return err
	}
	n := x.Len()
	if n <= 0 {
		return x.check()
	}
	if x.Kind().Compared() != m.support.Kind().Compared() {
		return fmt.Errorf("the model takes %s, not %s", m.support.Kind().Compared(), x.Kind().Compared())
	}
	if x.dim() != m.support.dim() {
		return fmt.Errorf("the model takes %d features, not %d", m.support.dim(), x.dim())
	}
	newAdder, cost, err := m.adders(ctx, x)
	if err != nil {
		return err
	}
	perPair := 30
	if m.Platt != nil {
		perPair = 500
	}
	var done atomic.Int64
	return inTiles(ctx, n, (cost+perPair*len(m.Bias)+8*denseDim(m.Support))/4, func(ctx context.Context, begin, end int) error {
		add, use, f := newAdder(), newUser(), make([]float64, len(m.Bias)*vec.Lanes)
		for first := begin; first < end; first += vec.Lanes {
			for function, bias := range m.Bias {
				fill(tileOf(f, function), bias)
			}
			if err := add(ctx, first, f); err != nil {
				return err
			}
			use(first, min(first+vec.Lanes, n), f)
		}
		sched.Report(ctx, float64(done.Add(int64(end-begin)))/float64(n))
		return nil
	})
}

func tileOf(values []float64, i int) []float64 { return values[i*vec.Lanes:][:vec.Lanes] }

// adders returns a way to make an adder for each goroutine, and the work for one point.
func (m *Model) adders(ctx context.Context, x objects) (newAdder func() tileAdder, cost int, err error) {
	if points, ok := x.(sparsePoints); ok && m.weights != nil {
		if err := x.check(); err != nil {
			return nil, 0, err
		}
		add := m.weightAdder(points) // it keeps nothing between tiles, so goroutines share it
		return func() tileAdder { return add }, 8 * len(m.Bias) * len(points.Values) / points.Len(), nil
	}
	if points, ok := x.(vectors); ok && m.weights != nil {
		return func() tileAdder { return m.weightAdder(points) }, len(m.weights), nil
	}
	if err := x.check(); err != nil {
		return nil, 0, err
	}
	if points, ok := x.(vectors); ok && m.Layer != nil {
		const cosine = 64
		cost = m.ApproxSize()*(cosine+points.dim()) + len(m.Layer.Weights)
		return func() tileAdder { return m.Layer.adder(m.Approx, points) }, cost, nil
	}
	source, err := m.support.gram(ctx, m.Kernel, x)
	if err != nil {
		return nil, 0, err
	}
	cost = m.support.Len() * (source.shape().cost + m.coefRows() + 1)
	if m.Approx != "" {
		return func() tileAdder { return m.centreAdder(source) }, cost, nil
	}
	return func() tileAdder { return m.kernelAdder(source) }, cost, nil
}

func (m *Model) weightAdder(x vectors) tileAdder {
	add := x.products(m.weights)
	return func(_ context.Context, first int, f []float64) error {
		add(first, f)
		if firstNotFinite(f) < 0 {
			return nil
		}
		// A coordinate that is not finite spoils its sum, so the search for one can wait until now.
		if err := x.check(); err != nil {
			return err
		}
		return errOverflow
	}
}

// kernelAdder computes each support vector's kernel value once, for all the pairs of its class.
func (m *Model) kernelAdder(source gramSource) tileAdder {
	classes := len(m.counts())
	reader, shares := newReader(source), make([]float64, (classes-1)*vec.Lanes)
	runs := m.counts()
	if classes == 2 && source.shape().byRows {
		runs = []int{m.support.Len()} // both classes add to the one function, and one long run is faster
	}
	return func(ctx context.Context, first int, f []float64) error {
		begin := 0
		for class, count := range runs {
			if err := reader.weightedSum(ctx, begin, begin+count, first, m.Coef, shares); err != nil {
				return err
			}
			for row := range classes - 1 {
				floats.Add(tileOf(f, pairOfRow(class, row, classes)), tileOf(shares, row))
			}
			begin += count
		}
		return nil
	}
}

// denseDim is the number of coordinates that have to be packed for each point.
func denseDim(x datasets.Data) int { return datasets.Set{X: x}.Points().Dim }
