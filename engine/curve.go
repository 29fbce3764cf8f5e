package engine

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// Threshold counts the outcomes when a row is called positive if its f is at least Value.
type Threshold struct {
	Value                         float64
	TruePositives, FalsePositives int
	TrueNegatives, FalseNegatives int
}

// Recall is the share of the positive rows that are found: the ROC curve's height.
func (t Threshold) Recall() float64 { return ratio(t.TruePositives, t.TruePositives+t.FalseNegatives) }

// FalsePositiveRate is the share of the negative rows that are called positive.
func (t Threshold) FalsePositiveRate() float64 {
	return ratio(t.FalsePositives, t.FalsePositives+t.TrueNegatives)
}

// Precision is the share of the rows called positive that are so. It is 1 where there are none.
func (t Threshold) Precision() float64 {
	if t.TruePositives+t.FalsePositives == 0 {
		return 1
	}
	return ratio(t.TruePositives, t.TruePositives+t.FalsePositives)
}

// ratio is NaN for 0/0.
func ratio(part, whole int) float64 { return float64(part) / float64(whole) }

// Curve is the points of the ROC and precision–recall curves. Its first threshold
// is +Inf, and the others are the distinct decision values, descending.
type Curve []Threshold

// NewCurve takes each row's decision value, and whether the row is positive. Rows with a NaN are left out.
func NewCurve(f []float64, positive []bool) Curve {
	type row struct {
		f        float64
		positive bool
	}
	now, rows := Threshold{Value: math.Inf(1)}, make([]row, 0, len(f))
	for i, v := range f[:min(len(f), len(positive))] {
		if math.IsNaN(v) {
			continue
		}
		rows = append(rows, row{v, positive[i]})
		if positive[i] {
			now.FalseNegatives++
		} else {
			now.TrueNegatives++
		}
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(b.f, a.f) })
	curve := append(make(Curve, 0, len(rows)+1), now)
	for i, r := range rows {
		if r.positive {
			now.TruePositives++
			now.FalseNegatives--
		} else {
			now.FalsePositives++
			now.TrueNegatives--
		}
		if i+1 == len(rows) || rows[i+1].f != r.f {
			now.Value = r.f
			curve = append(curve, now)
		}
	}
	return curve
}

// Area is the area under the ROC curve: the chance that a positive row has a higher f
// than a negative one, with ties counted as half. It is NaN without rows of both kinds.
func (c Curve) Area() float64 {
	if len(c) == 0 {
		return math.NaN()
	}
	twice := 0
	for i, t := range c[1:] {
		twice += (t.FalsePositives - c[i].FalsePositives) * (t.TruePositives + c[i].TruePositives)
	}
	return ratio(twice, 2*c[0].FalseNegatives*c[0].TrueNegatives)
}

// AveragePrecision is the mean, over the positive rows, of the precision at which each is found.
func (c Curve) AveragePrecision() float64 {
	if len(c) == 0 {
		return math.NaN()
	}
	sum := 0.0
	for i, t := range c[1:] {
		sum += float64(t.TruePositives-c[i].TruePositives) * t.Precision()
	}
	return sum / float64(c[0].FalseNegatives)
}

// At returns the index of the counts when rows with an f above value are called positive. A model's own is At(0).
func (c Curve) At(value float64) int {
	return max(sort.Search(len(c), func(i int) bool { return c[i].Value <= value })-1, 0)
}
