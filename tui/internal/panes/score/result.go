package score

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/figure"
)

// result holds all that does not depend on the threshold, so that moving that computes nothing.
type result struct {
	*analysis.Separation
	roc, precision  figure.Series
	histograms      [2]figure.Bars // in per cent of each class: the negative one, then the positive
	low, high, step float64        // the axis of f, and the threshold's step along it
	steps           []string
	best            int // the place on the curve with the highest balanced accuracy

	residuals *residuals // a regression has only these
}

func (r *result) hasCurves() bool { return r != nil && r.Separation != nil }

func newResult(s *analysis.Separation, mostBins int) *result {
	r := &result{Separation: s}
	bins := r.layOutAxis(mostBins)
	for class, values := range s.Values {
		r.histograms[class] = figure.Histogram(values, r.low, r.high, bins)
		floats.Scale(100/float64(len(values)), r.histograms[class].Y)
	}
	const mostPoints = 2000
	stride := len(s.Curve)/mostPoints + 1
	for i, c := range s.Curve {
		if balancedAccuracy(c) > balancedAccuracy(s.Curve[r.best]) {
			r.best = i
		}
		if i%stride != 0 && i != len(s.Curve)-1 {
			continue
		}
		r.roc.X, r.roc.Y = append(r.roc.X, c.FalsePositiveRate()), append(r.roc.Y, c.Recall())
		if c.TruePositives > 0 {
			r.addPrecision(c)
		}
	}
	return r
}

// addPrecision draws steps, whose area is the average precision. A slope between two points would overstate it.
func (r *result) addPrecision(c engine.Threshold) {
	before := 0.0
	if n := len(r.precision.X); n > 0 {
		before = r.precision.X[n-1]
	}
	r.precision.X = append(r.precision.X, before, c.Recall())
	r.precision.Y = append(r.precision.Y, c.Precision(), c.Precision())
}

// layOutAxis covers the values and 0 with some dozens of round steps, and returns the number
// of bins. A bin is a whole number of steps, so that none lies on both sides of 0.
func (r *result) layOutAxis(mostBins int) (bins int) {
	const leastSteps = 24
	low, high := min(r.Low, 0), max(r.High, 0)
	if high-low < 1e-9 {
		low, high = -1, 1
	}
	wanted := high/leastSteps - low/leastSteps
	power := math.Pow(10, math.Floor(math.Log10(wanted)))
	r.step = power
	for _, factor := range []float64{2, 5} {
		if factor*power <= wanted {
			r.step = factor * power
		}
	}
	perBin := math.Ceil((high - low) / r.step / float64(mostBins))
	first, last := perBin*(math.Ceil(low/r.step/perBin)-1), perBin*(math.Floor(high/r.step/perBin)+1)
	r.low, r.high = first*r.step, last*r.step
	for i := first; i <= last; i++ {
		r.steps = append(r.steps, rounded(i*r.step))
	}
	return int((last - first) / perBin)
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
