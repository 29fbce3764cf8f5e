package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine/internal/vec"
	"kernellab/internal/sched"
)

// Model is a fitted SVM: one decision function f(x) = Σ αᵢyᵢk(xᵢ, x) + b for each pair of
// classes, with y = +1 for the later of the two. Pairs run (0,1), (0,2), …, (1,2), ….
// Do not change a model after its first prediction.
type Model struct {
	Kernel  Kernel // with every γ worked out
	Classes []string
	Support datasets.Points // the support vectors, a class after another
	Counts  []int           // how many belong to each class
	// Coef holds αᵢyᵢ in len(Classes)−1 rows of one value for each support vector. A vector of
	// class a has its value against class b in row b if b < a, else in row b−1, as in LIBSVM.
	Coef []float64
	Bias []float64 // one for each pair

	collapse sync.Once
	weights  []float64 // of a linear model: w for each pair
}

// Validate reports what is wrong with a model that was put together by hand or read from a file.
func (m *Model) Validate() error {
	classes, vectors := len(m.Classes), 0
	for _, n := range m.Counts {
		if n < 0 || n > m.Support.Len() {
			return errors.New("a class has an impossible number of support vectors")
		}
		vectors += n
	}
	notFinite := func(v float64) bool { return !finite(v) }
	switch {
	case classes < 2 || len(m.Counts) != classes:
		return errors.New("a model needs two classes or more, and a count for each")
	case m.Support.Dim < 1 || vectors != m.Support.Len() || len(m.Support.Values)%m.Support.Dim != 0:
		return errors.New("the support vectors do not match their counts")
	case len(m.Coef) != (classes-1)*vectors || len(m.Bias) != classes*(classes-1)/2:
		return errors.New("the coefficients do not match the support vectors and classes")
	case slices.ContainsFunc(m.Coef, notFinite) || slices.ContainsFunc(m.Bias, notFinite) || slices.ContainsFunc(m.Support.Values, notFinite):
		return errors.New("the model holds a value that is not finite")
	}
	if err := m.Kernel.checkDim(m.Support.Dim); err != nil {
		return err
	}
	if name := m.Kernel.openParam(); name != "" {
		return fmt.Errorf("the model's kernel %s has no value for %s", m.Kernel, name)
	}
	return nil
}

// Pair returns the decision function between classes a < b: for each support
// vector its αᵢyᵢ, which is zero outside the two classes, and the bias.
func (m *Model) Pair(a, b int) (coef []float64, bias float64) {
	n, first := m.Support.Len(), 0
	coef = make([]float64, n)
	for class, count := range m.Counts {
		switch class {
		case a:
			copy(coef[first:first+count], m.Coef[(b-1)*n+first:])
		case b:
			copy(coef[first:first+count], m.Coef[a*n+first:])
		}
		first += count
	}
	return coef, m.Bias[pairIndex(a, b, len(m.Classes))]
}

func pairIndex(a, b, classes int) int { return a*(2*classes-a-1)/2 + b - a - 1 }

// Prediction is a model's answer for some points.
type Prediction struct {
	// Class is the class with most votes. A pair votes for its earlier class when f ≤ 0,
	// and a tie in votes goes to the earliest class.
	Class []int
	// Decision is f(x) for two classes. For more it is the winner's smallest f against
	// any other class, signed so that positive favours the winner.
	Decision []float64
}

// Accuracy returns the share of points whose class is as in truth.
func (p Prediction) Accuracy(truth []int) float64 {
	right := 0
	for i, class := range p.Class {
		if class == truth[i] {
			right++
		}
	}
	return float64(right) / float64(max(len(p.Class), 1))
}

// Predict classifies x, which must be scaled as the training points were.
// A linear model predicts from its weight vectors, whatever the number of support vectors.
func (m *Model) Predict(ctx context.Context, x datasets.Points) (Prediction, error) {
	n := x.Len()
	if n > 0 && x.Dim != m.Support.Dim {
		return Prediction{}, fmt.Errorf("the model takes %d features, not %d", m.Support.Dim, x.Dim)
	}
	m.collapse.Do(m.findWeights)
	p := Prediction{Class: make([]int, n), Decision: make([]float64, n)}
	cost := m.Support.Len() * (m.Kernel.root.cost(x.Dim) + len(m.Classes))
	if m.weights != nil {
		cost = len(m.weights)
	}
	var done atomic.Int64
	err := inSpans(ctx, vec.Pad(n)/vec.Lanes, vec.Lanes*(cost+30*len(m.Bias)+8*x.Dim)/4, func(ctx context.Context, first, end int) error {
		s, classes := summer{evaluator: evaluator{kernel: m.Kernel}}, len(m.Classes)
		f, shares := make([]float64, len(m.Bias)*vec.Lanes), make([]float64, (classes-1)*vec.Lanes)
		votes := make([]int, classes*vec.Lanes)
		for at := first * vec.Lanes; at < end*vec.Lanes; at += vec.Lanes {
			stop := min(at+vec.Lanes, n)
			s.tile = vec.Pack(s.tile, x.Values[at*x.Dim:stop*x.Dim], x.Dim)
			if err := m.decide(ctx, &s, f, shares); err != nil {
				return err
			}
			vote(f, votes, p.Class[at:stop], p.Decision[at:stop])
		}
		sched.Report(ctx, float64(done.Add(int64(end-first))*vec.Lanes)/float64(n))
		return nil
	})
	return p, err
}

func (m *Model) findWeights() {
	if !m.Kernel.linear() || m.Support.Len() == 0 {
		return
	}
	dim, origin := m.Support.Dim, m.Support.Row(0)
	offset := make([]float64, dim)
	for a := range m.Classes {
		for b := a + 1; b < len(m.Classes); b++ {
			coef, _ := m.Pair(a, b)
			w := make([]float64, dim)
			for i, c := range coef {
				if c != 0 {
					// Σαy = 0, so any origin gives the same w, and a near one keeps its digits.
					floats.AddScaled(w, c, floats.SubTo(offset, m.Support.Row(i), origin))
				}
			}
			m.weights = append(m.weights, w...)
		}
	}
}

// decide writes every pair's decision values at the summer's tile to f.
func (m *Model) decide(ctx context.Context, s *summer, f, shares []float64) error {
	lanes := func(v []float64, i int) []float64 { return v[i*vec.Lanes:][:vec.Lanes] }
	for pair, bias := range m.Bias {
		fill(lanes(f, pair), bias)
	}
	if m.weights != nil {
		vec.Down(m.weights, s.tile).Measure(vec.AddDot, f)
		return nil
	}
	// Each support vector's kernel value is computed once, and serves all the pairs of its class.
	first, dim := 0, m.Support.Dim
	for class, count := range m.Counts {
		own := datasets.Points{Dim: dim, Values: m.Support.Values[first*dim:][:count*dim]}
		if err := s.sum(ctx, own, m.Coef[first:], m.Support.Len(), shares); err != nil {
			return err
		}
		for row := range len(m.Classes) - 1 {
			a, b := row, class
			if row >= class {
				a, b = class, row+1
			}
			floats.Add(lanes(f, pairIndex(a, b, len(m.Classes))), lanes(shares, row))
		}
		first += count
	}
	return nil
}

// tie is how near zero a decision value counts as zero, so that rounding never settles a tie.
const tie = 1e-12

func vote(f []float64, votes, winners []int, decisions []float64) {
	classes, pair := len(votes)/vec.Lanes, 0
	if classes == 2 {
		for lane, v := range f[:len(winners)] {
			if decisions[lane] = v; v > tie {
				winners[lane] = 1
			}
		}
		return
	}
	clear(votes)
	for a := range classes {
		for b := a + 1; b < classes; b++ {
			for lane, v := range f[pair*vec.Lanes:][:vec.Lanes] {
				chosen := a
				if v > tie {
					chosen = b
				}
				votes[lane*classes+chosen]++
			}
			pair++
		}
	}
	for lane := range winners {
		own := votes[lane*classes:][:classes]
		winner := slices.Index(own, slices.Max(own))
		winners[lane], decisions[lane] = winner, lead(f[lane:], winner, classes)
	}
}

func lead(f []float64, winner, classes int) float64 {
	smallest := 1e308
	for other := range classes {
		if other < winner {
			smallest = min(smallest, f[pairIndex(other, winner, classes)*vec.Lanes])
		} else if other > winner {
			smallest = min(smallest, -f[pairIndex(winner, other, classes)*vec.Lanes])
		}
	}
	return smallest
}
