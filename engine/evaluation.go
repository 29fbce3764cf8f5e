package engine

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// Evaluation is a model's answers for some rows, beside the right ones.
type Evaluation struct {
	Prediction
	Y      []int     // the true classes; one that the model does not have counts as wrong
	Target []float64 // the true values, for regression

	machine Machine
	classes int
	// unlabelled says that a one-class model's rows count as inside only because nothing else is known.
	unlabelled bool
	// against has, with more than two classes, each row's f between its true class and every other.
	// It is laid out as a column of Model.Coef.
	against []float64
	// pairs has each row's f for every pair of classes, if probabilities are to choose the class.
	pairs []float64
	// naive is each row's class or value by the baseline; see [Evaluation.Against].
	naive []float64
}

// Evaluate predicts a set, which must be scaled as the training points were and have the model's classes or a target.
//
// For a one-class model, a set with the classes −1 and 1 says which rows are outliers. In any other every row
// counts as inside, so that Accuracy is the share that the model finds there, and no other score has a meaning.
func (m *Model) Evaluate(ctx context.Context, s datasets.Set) (*Evaluation, error) {
	release, err := sched.ReserveIfBudgeted(ctx, evaluationBytes(s.Len(), len(m.Classes)), "the decision values")
	if err != nil {
		return nil, err
	}
	defer release()
	return m.evaluate(ctx, s, ownPairs)
}

func evaluationBytes(rows, classes int) int64 { return 8 * int64(rows) * int64(classes+3) }

// detail is how many of a classifier's decision values an evaluation keeps for each row.
type detail uint8

const (
	noPairs  detail = iota
	ownPairs        // those of its true class, for AUC and calibration
	allPairs
)

func (m *Model) evaluate(ctx context.Context, s datasets.Set, kept detail) (e *Evaluation, err error) {
	s = m.Machine.scored(s)
	e = &Evaluation{Y: s.Y, Target: s.Target, machine: m.Machine, classes: len(m.Classes)}
	if m.Machine.Task() == Novelty && s.Y == nil {
		e.Y, e.unlabelled = slices.Repeat([]int{inside}, s.Len()), true
	}
	if len(e.Y)+len(e.Target) != s.Len() {
		return nil, errors.New("a score needs the right answer for each point")
	}
	if kept >= ownPairs && e.classes > 2 {
		e.against = make([]float64, s.Len()*(e.classes-1))
	}
	if kept == allPairs {
		e.pairs = make([]float64, s.Len()*len(m.Bias))
	}
	if e.Prediction, err = m.predict(ctx, s.Data(), e.keepPairs); err != nil {
		return nil, err
	}
	if kept == noPairs {
		e.Probabilities = datasets.Points{} // a search has no memory for those of every cell
	}
	return e, nil
}

func (e *Evaluation) hasClass(y int) bool { return y >= 0 && y < e.classes }

func (e *Evaluation) keepPairs(first, end int, f []float64) {
	count := len(f) / vec.Lanes
	for i := first; i < end && e.pairs != nil; i++ {
		for pair := range count {
			e.pairs[i*count+pair] = f[pair*vec.Lanes+i-first]
		}
	}
	for i := first; i < end && e.against != nil; i++ {
		if !e.hasClass(e.Y[i]) {
			continue
		}
		for row := range e.classes - 1 {
			e.against[i*(e.classes-1)+row] = f[pairOfRow(e.Y[i], row, e.classes)*vec.Lanes+i-first]
		}
	}
}

// Len returns the number of rows.
func (e *Evaluation) Len() int { return len(e.Decision) }

// Score returns a score over all the rows, or NaN where it has no meaning.
func (e *Evaluation) Score(s Score) float64 {
	d := s.definition()
	if d.of == nil || !d.suits(e.machine.definition()) || e.Len() == 0 || e.unlabelled && s != Accuracy {
		return math.NaN()
	}
	return d.of(e)
}

// Baseline returns the score of answers that ignore the features: the largest class, or the mean.
// They come from the training rows where those are known, and otherwise from the scored rows themselves.
func (e *Evaluation) Baseline(s Score) float64 {
	if e.unlabelled || e.Len() == 0 {
		return math.NaN()
	}
	b := *e
	if b.naive == nil {
		b = *e.Against(datasets.Set{Y: e.Y, Target: e.Target}, datasets.Set{}, datasets.Shuffled)
	}
	b.Decision = b.naive
	if e.Y != nil {
		b.Class, b.Decision, b.against = make([]int, e.Len()), make([]float64, e.Len()), make([]float64, len(e.against))
		for i, class := range b.naive {
			b.Class[i] = int(class)
		}
	}
	return b.Score(s)
}

// Against returns e with the baseline that some training rows give for the scored ones.
// A forecast of a number has to beat the last value.
func (e *Evaluation) Against(train, scored datasets.Set, folding datasets.Folding) *Evaluation {
	var answer float64
	with := *e
	switch {
	case e.machine.Task() == Novelty:
		answer = inside
	case e.Y != nil:
		counts := make([]float64, slices.Max(train.Y)+1)
		for _, y := range train.Y {
			counts[y]++
		}
		answer = float64(floats.MaxIdx(counts))
	case folding == datasets.Forward:
		with.naive = lastValues(train, scored)
		return &with
	default:
		answer = stat.Mean(train.Target, nil)
	}
	with.naive = slices.Repeat([]float64{answer}, e.Len())
	return &with
}

// lastValues gives each scored row the latest target of its own series: where times repeat, a file holds
// one for each group, or else for each mix of categories. A new series gets the mean at the latest time.
func lastValues(train, scored datasets.Set) []float64 {
	const all = ""
	several := train.MaxFolds(datasets.Forward)+1 < train.Len()
	series := func(s datasets.Set, row int) (name string) {
		if several && scored.Groups != nil && train.Groups != nil {
			return strconv.Itoa(s.Groups[row])
		}
		for j, is := range train.Indicators {
			if several && is && s.IsDense() && s.Points().Row(row)[j] > 0 {
				name += " " + strconv.Itoa(j)
			}
		}
		return name
	}
	latest, last := map[string]float64{}, map[string][]float64{}
	for i, v := range train.Target {
		for _, name := range slices.Compact([]string{all, series(train, i)}) {
			if last[name] == nil || train.Time(i) > latest[name] {
				last[name], latest[name] = nil, train.Time(i)
			}
			if train.Time(i) == latest[name] {
				last[name] = append(last[name], v)
			}
		}
	}
	means := map[string]float64{}
	for name, values := range last {
		means[name] = stat.Mean(values, nil)
	}
	answers := make([]float64, scored.Len())
	for i := range answers {
		var known bool
		answers[i], known = means[series(scored, i)]
		if !known {
			answers[i] = means[all]
		}
	}
	return answers
}

// Pair returns the f between classes a < b at the rows of those two classes, and which of them are of class b.
func (e *Evaluation) Pair(a, b int) (f []float64, positive []bool) {
	if a >= b || !e.hasClass(a) || !e.hasClass(b) {
		return nil, nil
	}
	return e.pair(e.rowsByClass(), a, b)
}

func (e *Evaluation) pair(rows [][]int, a, b int) (f []float64, positive []bool) {
	values := e.against
	if e.classes == 2 {
		values = e.Decision
	}
	n := len(rows[a]) + len(rows[b])
	f, positive = make([]float64, 0, n), make([]bool, 0, n)
	for _, i := range rows[a] {
		f, positive = append(f, values[i*(e.classes-1)+b-1]), append(positive, false)
	}
	for _, i := range rows[b] {
		f, positive = append(f, values[i*(e.classes-1)+a]), append(positive, true)
	}
	return f, positive
}

// rowsByClass lists the model's classes, and then those that it lacks.
func (e *Evaluation) rowsByClass() [][]int {
	rows := make([][]int, e.classes)
	for class := range rows {
		rows[class] = make([]int, 0, 5*len(e.Y)/(4*e.classes)) // enough where the classes are about equal
	}
	for i, y := range e.Y {
		for y >= len(rows) {
			rows = append(rows, nil)
		}
		if y >= 0 {
			rows[y] = append(rows[y], i)
		}
	}
	return rows
}

// Select returns the evaluation of the given rows, in the given order.
func (e *Evaluation) Select(rows []int) *Evaluation {
	part, n := *e, e.Len()
	part.Class, part.Y = selected(e.Class, n, rows), selected(e.Y, n, rows)
	for _, column := range part.columns() {
		*column = selected(*column, n, rows)
	}
	return &part
}

// Join returns the rows of several evaluations of one machine, one after another.
func Join(parts ...*Evaluation) *Evaluation {
	all := &Evaluation{machine: parts[0].machine, classes: parts[0].classes, unlabelled: parts[0].unlabelled}
	all.Probabilities.Dim = parts[0].Probabilities.Dim
	for _, part := range parts {
		all.Class, all.Y = append(all.Class, part.Class...), append(all.Y, part.Y...)
		for at, column := range all.columns() {
			*column = append(*column, *part.columns()[at]...)
		}
	}
	return all
}

// columns lists the fields that hold the same count of numbers for each row.
func (e *Evaluation) columns() [6]*[]float64 {
	return [...]*[]float64{&e.Decision, &e.Probabilities.Values, &e.Target, &e.against, &e.pairs, &e.naive}
}

// selected returns some rows of a column that has n.
func selected[T int | float64](column []T, n int, rows []int) []T {
	if len(column) == 0 {
		return nil
	}
	width := len(column) / n
	picked := make([]T, 0, width*len(rows))
	for _, i := range rows {
		picked = append(picked, column[i*width:][:width]...)
	}
	return picked
}
