package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/experiment"
)

// LearningCurve is the score against the number of training rows, as far as it is known.
type LearningCurve struct {
	Score   engine.Score
	Method  string // how the rows were held out, such as "5-fold CV"
	Folding datasets.Folding
	Largest float64 // the N at which it will end
	Points  []LearningPoint
}

// LearningPoint is the scores of models that were trained on N rows each, on average.
type LearningPoint struct {
	N, Train, HeldOut float64
	Parts             []float64 // the held-out score of each fold or sample
	method            string
}

// Spread is the standard deviation of the held-out score over the folds or samples.
func (p LearningPoint) Spread() float64 { return stat.PopStdDev(p.Parts, nil) }

// learningSamples is how many samples of a generated set are averaged.
const learningSamples = 8

// LearningCurve trains on growing shares of each fold's training rows, and always scores the same other rows.
// So with folds, its last point is the experiment's own score.
func (w *Workspace) LearningCurve(ctx context.Context, e experiment.Experiment, show func(*LearningCurve)) (*LearningCurve, error) {
	t, err := w.newTrials(ctx, e, learningSamples)
	if err != nil {
		return nil, err
	}
	if !t.crossed && t.folding == datasets.Forward && !Renewable(e.Source) {
		t.all = t.all[:1] // the latest rows are always the same
	}
	curve := LearningCurve{Score: t.data.Seeking(e).Judged(), Folding: t.folding}
	for _, one := range t.all {
		curve.Largest += float64(one.train.Len()) / float64(len(t.all))
	}
	shares := learningShares(curve.Largest, len(t.data.Raw.Classes))
	with := func(points []LearningPoint) *LearningCurve {
		c := curve
		c.Points, c.Method = points, points[0].method
		return &c
	}
	type key struct {
		experiment.Experiment
		share float64
	}
	points, err := fillIn(ctx, len(shares), func(i int) (LearningPoint, error) {
		return Cached(ctx, w, e.Source, key{e, shares[i]}, func() (LearningPoint, error) { return t.learn(ctx, curve.Score, shares[i]) })
	}, func(points []LearningPoint) { show(with(points)) })
	if err != nil {
		return nil, err
	}
	return with(points), nil
}

// learningShares rise by √2 to 1, so that every second one doubles the rows.
func learningShares(rows float64, classes int) []float64 {
	const most, fewestRows = 11, 6
	shares := []float64{1}
	for len(shares) < 3 || len(shares) < most && shares[0]/math.Sqrt2*rows >= float64(max(fewestRows, 2*classes)) {
		shares = slices.Insert(shares, 0, math.Pow(2, -float64(len(shares))/2))
	}
	return shares
}

func (t *trials) learn(ctx context.Context, score engine.Score, share float64) (p LearningPoint, err error) {
	trained := make([]*engine.Evaluation, len(t.all))
	tested, err := each(ctx, len(t.all), func(ctx context.Context, i int) (*engine.Evaluation, error) {
		train := t.all[i].train
		train = portion(train, int(math.Ceil(share*float64(train.Len()))), t.folding, otherSeed(t.Seed, i))
		m, err := t.fit(ctx, t.kernel, t.Options(), train)
		if err != nil {
			return nil, err
		}
		if trained[i], err = m.Evaluate(ctx, train); err != nil {
			return nil, err
		}
		return m.Evaluate(ctx, t.all[i].test)
	})
	if err != nil {
		return p, err
	}
	onTraining, how := engine.Join(trained...), Score{Folding: t.folding}
	if t.crossed {
		how.Folds = len(t.all)
	}
	p.N, p.method = float64(onTraining.Len())/float64(len(t.all)), how.Method()
	p.Train, p.HeldOut = onTraining.Score(score), engine.Join(tested...).Score(score)
	for _, part := range tested {
		if v := part.Score(score); !math.IsNaN(v) { // a fold may lack a class
			p.Parts = append(p.Parts, v)
		}
	}
	return p, nil
}

// Doubling compares the whole curve's last point with that for half as many rows.
type Doubling struct {
	Half, Whole LearningPoint
	// Helped says that the gain is large enough to matter, and more than twice its standard error over the folds or samples.
	Helped bool
	// Better is a point with fewer rows and a clearly better score, as where old rows of a series mislead. It may be nil.
	Better *LearningPoint
	// Met says that the training score is hardly better than the held-out one, which leaves more rows nothing to gain.
	Met bool
}

// Doubling is nil while the curve has too few points.
func (c *LearningCurve) Doubling() *Doubling {
	last := len(c.Points) - 1
	if last < 2 {
		return nil
	}
	d := &Doubling{Half: c.Points[last-2], Whole: c.Points[last]}
	sign, small := 1.0, 0.005
	if c.Score.IsError() {
		sign, small = -1, 0.02*d.Whole.HeldOut
	}
	beats := func(a, b LearningPoint) bool {
		doubt := 0.0
		if n := len(a.Parts); n > 1 && n == len(b.Parts) {
			doubt = 2 * stat.StdDev(floats.SubTo(make([]float64, n), a.Parts, b.Parts), nil) / math.Sqrt(float64(n))
		}
		return sign*(a.HeldOut-b.HeldOut) > max(doubt, small)
	}
	best := slices.MaxFunc(c.Points, func(a, b LearningPoint) int { return cmp.Compare(sign*a.HeldOut, sign*b.HeldOut) })
	if beats(best, d.Whole) {
		d.Better = &best
	}
	d.Helped = beats(d.Whole, d.Half)
	d.Met = sign*(d.Whole.Train-d.Whole.HeldOut) < 2*small
	return d
}
