package analysis

import (
	"context"
	"math"
	"slices"

	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// Separation is how well the decision function between two classes tells their unseen rows apart.
type Separation struct {
	Method             string // how the rows were kept unseen
	Classes            []string
	Positive, Negative int          // the class that is looked for, and the other
	Values             [2][]float64 // f on the negative class's rows, then on the positive one's
	Low, High          float64      // the range of f
	// Curve is of f where the positive class is the later one, and of −f otherwise.
	Curve                 engine.Curve
	AUC, AveragePrecision float64
	MeanAUC               float64 // over all pairs of classes
	Confusion             [][]int // of all the classes
}

// AnyClass leaves the choice of a class to Separation.
const AnyClass = -1

// ClassOrAny returns the class of that name, or AnyClass if there is none.
func (d *Data) ClassOrAny(name string) int { return max(slices.Index(d.Train.Classes, name), AnyClass) }

// Separation compares two classes on e's unseen rows. Left to choose, it takes the pair that is hardest
// to tell apart, and looks for the rarer class. It returns nil if the rows have no such pair.
func (w *Workspace) Separation(ctx context.Context, e experiment.Experiment, positive, negative int) (*Separation, error) {
	score, err := w.Score(ctx, e)
	if err != nil {
		return nil, err
	}
	if negative == positive {
		negative = AnyClass
	}
	type key struct {
		experiment         experiment.Experiment
		positive, negative int
	}
	s, err := Cached(ctx, w, e.Source, key{e, positive, negative}, func() (*Separation, error) {
		return score.HardestPair(ctx, positive, negative)
	})
	if err != nil || s.Curve == nil {
		return nil, err
	}
	return s, nil
}

// HardestPair is [Workspace.Separation] for any score. Its Curve is nil if the rows have no such pair.
func (s *Score) HardestPair(ctx context.Context, positive, negative int) (*Separation, error) {
	counts, hardest := s.Set.Counts(), &Separation{AUC: math.Inf(1)}
	allowed := func(p, n int) bool {
		return (positive == AnyClass || positive == p) && (negative == AnyClass || negative == n)
	}
	for b := range counts {
		if err := sched.Checkpoint(ctx); err != nil {
			return nil, err
		}
		for a := range b {
			p, n := b, a
			if !allowed(p, n) || allowed(n, p) && counts[a] < counts[b] {
				p, n = a, b
			}
			if !allowed(p, n) || counts[a] == 0 || counts[b] == 0 || b >= s.Evaluation.Classes() {
				continue
			}
			if next := s.separation(p, n); next.AUC < hardest.AUC {
				hardest = next
			}
		}
	}
	hardest.Confusion = s.Confusion()
	return hardest, nil
}

func (s *Score) separation(positive, negative int) *Separation {
	f, later := s.Evaluation.Pair(min(positive, negative), max(positive, negative))
	out := &Separation{
		Method: s.Method(), Classes: s.Set.Classes, Positive: positive, Negative: negative,
		Low: slices.Min(f), High: slices.Max(f), MeanAUC: s.Of(engine.AUC).Value,
	}
	signed, isPositive := make([]float64, len(f)), make([]bool, len(f))
	for i, v := range f {
		signed[i], isPositive[i] = out.Sign()*v, later[i] == (positive > negative)
		if isPositive[i] {
			out.Values[1] = append(out.Values[1], v)
		} else {
			out.Values[0] = append(out.Values[0], v)
		}
	}
	out.Curve = engine.NewCurve(signed, isPositive)
	out.AUC, out.AveragePrecision = out.Curve.Area(), out.Curve.AveragePrecision()
	return out
}

// Sign is +1 if the positive class lies at large f, and −1 if at small f.
func (s *Separation) Sign() float64 {
	if s.Positive > s.Negative {
		return 1
	}
	return -1
}

// At returns the counts when the later class is predicted wherever f is above the threshold, as a model does at 0.
func (s *Separation) At(threshold float64) engine.Threshold {
	if s.Sign() > 0 {
		return s.Curve[s.Curve.At(threshold)]
	}
	return s.Curve[s.Curve.At(math.Nextafter(-threshold, math.Inf(-1)))]
}

// Threshold returns the f above which the later of two classes was predicted. Only probabilities move it from 0.
func (s *Score) Threshold() float64 {
	below, above := math.Inf(-1), math.Inf(1)
	for i, f := range s.Evaluation.Decision {
		if s.Evaluation.Class[i] == 0 {
			below = max(below, f)
		} else {
			above = min(above, f)
		}
	}
	switch {
	case s.Evaluation.Classes() > 2, below <= 0 && above > 0:
		return 0
	case math.IsInf(below, 0):
		return math.Nextafter(above, below)
	}
	return below
}
