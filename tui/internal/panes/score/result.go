package score

import (
	"math"
	"strconv"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/figure"
	"kernellab/internal/report/charts"
)

// result holds all that does not depend on the threshold, so that moving that computes nothing.
type result struct {
	*charts.Curves
	steps []string
	best  int // the place on the curve with the highest balanced accuracy

	residuals *charts.Residuals // a regression has only these
}

func (r *result) hasCurves() bool { return r != nil && r.Curves != nil }

func newResult(s *analysis.Separation, mostBins int) *result {
	r := &result{Curves: charts.NewCurves(s, mostBins)}
	for i := math.Round(r.Axis.Min / r.Step); i <= math.Round(r.Axis.Max/r.Step); i++ {
		r.steps = append(r.steps, rounded(i*r.Step))
	}
	for i, c := range s.Curve {
		if balancedAccuracy(c) > balancedAccuracy(s.Curve[r.best]) {
			r.best = i
		}
	}
	return r
}

func balancedAccuracy(c engine.Threshold) float64 {
	return (c.Recall() + 1 - c.FalsePositiveRate()) / 2
}

// bestThreshold returns the shortest number that gives the counts with the highest balanced accuracy.
func (r *result) bestThreshold() float64 {
	if r.best == 0 {
		return 0 // no threshold is better than chance
	}
	middle := r.Sign() * (r.Curve[r.best].Value + r.Curve[r.best+1].Value) / 2
	for digits := 1; digits < 17; digits++ {
		short, _ := strconv.ParseFloat(strconv.FormatFloat(middle, 'g', digits, 64), 64) // it was just written
		if r.At(short) == r.Curve[r.best] {
			return short
		}
	}
	return middle
}

func (r *result) table() figure.Table {
	rule := "f >= threshold"
	if r.Sign() < 0 {
		rule = "f <= threshold"
	}
	t := figure.Table{Header: []string{
		"positive", "negative", "positive_if", "threshold", "true_positives", "false_positives",
		"true_negatives", "false_negatives", "recall", "false_positive_rate", "precision",
	}}
	for _, c := range r.Curve[1:] {
		t.Rows = append(t.Rows, []figure.Cell{
			figure.Text(r.Classes[r.Positive]), figure.Text(r.Classes[r.Negative]), figure.Text(rule), figure.Number(r.Sign() * c.Value),
			figure.Number(c.TruePositives), figure.Number(c.FalsePositives), figure.Number(c.TrueNegatives), figure.Number(c.FalseNegatives),
			figure.Number(c.Recall()), figure.Number(c.FalsePositiveRate()), figure.Number(c.Precision()),
		})
	}
	return t
}
