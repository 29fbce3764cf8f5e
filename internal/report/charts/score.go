package charts

import (
	"context"
	"slices"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
)

// paperBins is the most bins of a histogram in a figure.
const paperBins = 30

// Score returns the figure of a score: what the Score pane exports, for any machine and any unseen rows.
func Score(ctx context.Context, s *analysis.Score, d *analysis.Data) ([]figure.Chart, error) {
	switch {
	case s.Evaluation.Class == nil:
		return NewResiduals(s, d, paperBins).All(Paper()), nil
	case s.Set.Y == nil:
		return []figure.Chart{Observed("f(x), which is below 0 for an outlier", s.Evaluation.Decision, 0, paperBins)}, nil
	}
	a, b := mostConfused(s)
	pair, err := s.HardestPair(ctx, a, b)
	if err != nil {
		return nil, err
	}
	if pair.Curve == nil { // the rows are of one class
		return []figure.Chart{Confusion(s.Set.Classes, s.Confusion())}, nil
	}
	return NewCurves(pair, paperBins).CutAt(s.Threshold(), Paper()).All(), nil
}

// mostConfused returns the two classes with most mistakes between them, the rarer one first. Without any, the AUC chooses.
func mostConfused(s *analysis.Score) (positive, negative int) {
	positive, negative = analysis.AnyClass, analysis.AnyClass
	confusion, counts, most := s.Confusion(), s.Set.Counts(), 0
	for a := range s.Evaluation.Classes() {
		for b := range s.Evaluation.Classes() {
			rarer := counts[a] < counts[b] || counts[a] == counts[b] && a > b
			if n := confusion[a][b] + confusion[b][a]; rarer && counts[a] > 0 && n > most {
				positive, negative, most = a, b, n
			}
		}
	}
	return positive, negative
}

// Observed draws a histogram of some values, and a line at one other.
func Observed(label string, values []float64, observed float64, bins int) figure.Chart {
	x := Around(label, values, []float64{observed})
	bars := figure.Histogram(values, x.Min, x.Max, bins)
	bars.Ink = figure.Muted
	y := figure.Axis{Max: 1.1 * slices.Max(bars.Y)}
	return figure.Chart{X: x, Y: y, Bars: []figure.Bars{bars}, Series: []figure.Series{upright(observed, y, figure.Accent)}}
}

// Shuffles draws the distance between two samples among those that chance gives.
func Shuffles(m *engine.MMD, bins int) figure.Chart {
	c := Observed("MMD²", m.Permuted, m.MMD2, bins)
	c.Title, c.Bars[0].Name, c.Series[0].Name = format.Count(len(m.Permuted))+" shuffles", "by chance", "observed"
	return c
}

// Entry is a named value in a [Ranking].
type Entry struct {
	Name  string
	Value float64
	Reach [2]float64 // the ends of its line
	Ink   figure.Ink
}

// Ranking draws each entry as a point on a line, the first at the top, beside a line at zero.
func Ranking(label string, entries []Entry, room Room) figure.Chart {
	c, values := figure.Chart{Y: figure.Axis{Max: float64(len(entries)), Ticks: []figure.Tick{}}}, []float64{0}
	c.Series = []figure.Series{upright(0, c.Y, figure.Muted)}
	for i, e := range entries {
		y := float64(len(entries)-i) - 0.5
		c.Y.Ticks = append(c.Y.Ticks, figure.Tick{At: y, Label: room.Name(e.Name)})
		c.Series = append(c.Series,
			figure.Series{X: e.Reach[:], Y: []float64{y, y}, Ink: e.Ink, Line: figure.Solid},
			figure.Series{X: []float64{e.Value}, Y: []float64{y}, Ink: e.Ink, Mark: figure.Point})
		values = append(values, e.Value, e.Reach[0], e.Reach[1])
	}
	c.X = Around(label, values)
	return c
}

// Points gives a difference of two scores in the unit in which people speak of it: percentage points for a share.
func Points(score engine.Score, difference float64) float64 {
	if score.Style() == format.Share {
		return 100 * difference
	}
	return difference
}

// Difference is the entry of a difference of two scores. It is muted where its interval has 0.
func Difference(name string, score engine.Score, d engine.Difference) Entry {
	e := Entry{Name: name, Value: Points(score, d.Value), Reach: [2]float64{Points(score, d.Interval[0]), Points(score, d.Interval[1])}}
	if !d.IsClear() {
		e.Ink = figure.Muted
	}
	return e
}

// Unit follows the name of a difference of two scores.
func Unit(score engine.Score) string {
	if score.Style() == format.Share {
		return ", points"
	}
	return ""
}
