package engine

import (
	"context"
	"errors"
	"math"
	"slices"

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

	classes int
	// against has, with more than two classes, each row's f between its true class and every other, laid out as a column of Model.Coef.
	against []float64
	// background has a one-class model's f at as many random points as there are rows.
	background []float64
}

// Evaluate predicts a set, which must be scaled as the training points were and have the model's classes or a target.
//
// For a one-class model every row counts as inside, so Accuracy is the share that it finds there. Balanced accuracy,
// AUC, Pair and Confusion set the rows against as many points spread evenly over their box, which count as outliers.
func (m *Model) Evaluate(ctx context.Context, s datasets.Set) (*Evaluation, error) {
	release, err := sched.ReserveIfBudgeted(ctx, evaluationBytes(s.Len(), len(m.Classes)), "the decision values")
	if err != nil {
		return nil, err
	}
	defer release()
	return m.evaluate(ctx, s, true, backgroundOf(m.Machine, s.Data(), s.Len(), 0))
}

func evaluationBytes(rows, classes int) int64 { return 8 * int64(rows) * int64(classes+2) }

// evaluate leaves out what only AUC and calibration need, unless withPairs is set.
func (m *Model) evaluate(ctx context.Context, s datasets.Set, withPairs bool, background datasets.Data) (e *Evaluation, err error) {
	e = &Evaluation{classes: len(m.Classes)}
	switch m.Machine.Task() {
	case Classification:
		e.Y = s.Y
	case Regression:
		e.Target = s.Target
	case Novelty:
		e.Y = slices.Repeat([]int{1}, s.Len())
	}
	if len(e.Y)+len(e.Target) != s.Len() {
		return nil, errors.New("a score needs the right answer for each point")
	}
	var keep tileUser
	if withPairs && e.classes > 2 {
		e.against = make([]float64, s.Len()*(e.classes-1))
		keep = e.keepPairs
	}
	if e.Prediction, err = m.predict(ctx, s.Data(), keep); err != nil {
		return nil, err
	}
	if background != nil {
		p, err := m.predict(ctx, background, nil)
		if err != nil {
			return nil, err
		}
		e.background = p.Decision
	}
	return e, nil
}

func (e *Evaluation) hasClass(y int) bool { return y >= 0 && y < e.classes }

func (e *Evaluation) keepPairs(first, end int, f []float64) {
	for i := first; i < end; i++ {
		if !e.hasClass(e.Y[i]) {
			continue
		}
		for row := range e.classes - 1 {
			e.against[i*(e.classes-1)+row] = f[pairOfRow(e.Y[i], row, e.classes)*vec.Lanes+i-first]
		}
	}
}

// Bytes returns about how much memory e takes.
func (e *Evaluation) Bytes() int {
	return 8 * (len(e.Class) + len(e.Decision) + len(e.Probabilities.Values) + len(e.Y) + len(e.Target) + len(e.against) + len(e.background))
}

// Score returns a score over all the rows, or NaN where it has no meaning.
func (e *Evaluation) Score(s Score) float64 {
	switch {
	case s == RMSE && len(e.Target) > 0:
		return floats.Distance(e.Decision, e.Target, 2) / math.Sqrt(float64(len(e.Target)))
	case len(e.Y) == 0:
	case s == Accuracy:
		return e.Accuracy(e.Y)
	case s == BalancedAccuracy:
		return e.withBackground().meanRecall()
	case s == AUC:
		return e.withBackground().meanArea()
	}
	return math.NaN()
}

// Baseline returns the best score that one answer for all the rows can get.
func (e *Evaluation) Baseline(s Score) float64 {
	largest, present := 0, 0
	for _, rows := range e.rowsByClass() {
		largest = max(largest, len(rows))
		present += min(len(rows), 1)
	}
	switch {
	case s == RMSE && len(e.Target) > 0:
		return stat.PopStdDev(e.Target, nil)
	case present == 0:
	case s == Accuracy:
		return ratio(largest, len(e.Y))
	case s == AUC, s == BalancedAccuracy && e.background != nil:
		return 0.5
	case s == BalancedAccuracy:
		return ratio(1, present)
	}
	return math.NaN()
}

// R2 returns the share of the target's variance that the model explains. It is NaN if there is none.
func (e *Evaluation) R2() float64 {
	share := e.Score(RMSE) / e.Baseline(RMSE)
	if !finite(share) {
		return math.NaN()
	}
	return 1 - share*share
}

// Confusion counts the rows by true class, then by predicted class.
func (e *Evaluation) Confusion() [][]int {
	e = e.withBackground()
	counts := make([][]int, e.classes)
	for class, rows := range e.rowsByClass() {
		counts[class] = make([]int, e.classes)
		for _, i := range rows {
			counts[class][e.Class[i]]++
		}
	}
	return counts
}

// Pair returns the f between classes a < b at the rows of those two classes, and which of them are of class b.
func (e *Evaluation) Pair(a, b int) (f []float64, positive []bool) {
	if a >= b || !e.hasClass(a) || !e.hasClass(b) {
		return nil, nil
	}
	e = e.withBackground()
	return e.pair(e.rowsByClass(), a, b)
}

func (e *Evaluation) pair(rows [][]int, a, b int) (f []float64, positive []bool) {
	values := e.against
	if e.classes == 2 {
		values = e.Decision
	}
	for _, i := range rows[a] {
		f, positive = append(f, values[i*(e.classes-1)+b-1]), append(positive, false)
	}
	for _, i := range rows[b] {
		f, positive = append(f, values[i*(e.classes-1)+a]), append(positive, true)
	}
	return f, positive
}

func (e *Evaluation) rowsByClass() [][]int {
	rows := make([][]int, e.classes)
	for i, y := range e.Y {
		if e.hasClass(y) {
			rows[y] = append(rows[y], i)
		}
	}
	return rows
}

// meanRecall counts all the labels that the model lacks as one more class.
func (e *Evaluation) meanRecall() float64 {
	right, sizes := make([]int, e.classes+1), make([]int, e.classes+1)
	for i, y := range e.Y {
		if !e.hasClass(y) {
			y = e.classes
		}
		sizes[y]++
		if e.Class[i] == y {
			right[y]++
		}
	}
	var recalls []float64
	for class, size := range sizes {
		if size > 0 {
			recalls = append(recalls, ratio(right[class], size))
		}
	}
	return stat.Mean(recalls, nil)
}

func (e *Evaluation) meanArea() float64 {
	var areas []float64
	rows := e.rowsByClass()
	for _, pair := range classPairs(e.classes) {
		if a, b := pair[0], pair[1]; len(rows[a]) > 0 && len(rows[b]) > 0 {
			areas = append(areas, NewCurve(e.pair(rows, a, b)).Area())
		}
	}
	return stat.Mean(areas, nil)
}

// withRows returns an evaluation of n rows that has the same columns as e, all zero.
func (e *Evaluation) withRows(n int) *Evaluation {
	rows := len(e.Decision)
	blank := &Evaluation{classes: e.classes, Y: resized(e.Y, rows, n), Target: resized(e.Target, rows, n), against: resized(e.against, rows, n)}
	blank.Class, blank.Decision = resized(e.Class, rows, n), make([]float64, n)
	blank.background = resized(e.background, rows, n)
	return blank
}

func resized[T int | float64](column []T, rows, n int) []T {
	if column == nil {
		return nil
	}
	return make([]T, len(column)/rows*n)
}

// copyRow sets row i of e to row j of another evaluation with the same columns.
func (e *Evaluation) copyRow(i int, from *Evaluation, j int) {
	e.Decision[i] = from.Decision[j]
	if e.Y != nil {
		e.Class[i], e.Y[i] = from.Class[j], from.Y[j]
	}
	if e.Target != nil {
		e.Target[i] = from.Target[j]
	}
	if e.background != nil {
		e.background[i] = from.background[j]
	}
	if width := e.classes - 1; e.against != nil {
		copy(e.against[i*width:][:width], from.against[j*width:])
	}
}
