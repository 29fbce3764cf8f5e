package charts

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/charmbracelet/x/ansi"
	"gonum.org/v1/gonum/floats"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
)

// Curves holds all that the charts of two classes need beside a threshold, so that moving that computes nothing.
type Curves struct {
	*analysis.Separation
	Axis figure.Axis // of f
	Step float64     // a round one, of which the axis has some dozens

	roc, precision figure.Series
	histograms     [2]figure.Bars // in per cent of each class: the negative one, then the positive
}

// NewCurves gives the histograms about so many bins at most.
func NewCurves(s *analysis.Separation, mostBins int) *Curves {
	r := &Curves{Separation: s}
	bins := r.layOutAxis(mostBins)
	for class, values := range s.Values {
		r.histograms[class] = figure.Histogram(values, r.Axis.Min, r.Axis.Max, bins)
		floats.Scale(100/float64(len(values)), r.histograms[class].Y)
	}
	const mostPoints = 2000
	stride := len(s.Curve)/mostPoints + 1
	for i, c := range s.Curve {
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
func (r *Curves) addPrecision(c engine.Threshold) {
	before := 0.0
	if n := len(r.precision.X); n > 0 {
		before = r.precision.X[n-1]
	}
	r.precision.X = append(r.precision.X, before, c.Recall())
	r.precision.Y = append(r.precision.Y, c.Precision(), c.Precision())
}

// layOutAxis covers the values and 0 with some dozens of round steps, and returns the number
// of bins. A bin is a whole number of steps, so that none lies on both sides of 0.
func (r *Curves) layOutAxis(mostBins int) (bins int) {
	const leastSteps = 24
	low, high := min(r.Low, 0), max(r.High, 0)
	if high-low < 1e-9 {
		low, high = -1, 1
	}
	wanted := high/leastSteps - low/leastSteps
	power := math.Pow(10, math.Floor(math.Log10(wanted)))
	r.Step = power
	for _, factor := range []float64{2, 5} {
		if factor*power <= wanted {
			r.Step = factor * power
		}
	}
	perBin := math.Ceil((high - low) / r.Step / float64(mostBins))
	first, last := perBin*(math.Ceil(low/r.Step/perBin)-1), perBin*(math.Floor(high/r.Step/perBin)+1)
	r.Axis = figure.Axis{Label: "f", Min: first * r.Step, Max: last * r.Step}
	return int((last - first) / perBin)
}

// Cut is the curves at one threshold.
type Cut struct {
	*Curves
	Room
	Threshold float64
	Counts    engine.Threshold
}

// CutAt predicts the later class wherever f is above the threshold.
func (r *Curves) CutAt(threshold float64, room Room) Cut {
	return Cut{r, room, threshold, r.At(threshold)}
}

// Class returns a class's name, as far as there is room.
func (d Cut) Class(class int) string { return d.Name(d.Classes[class]) }

// CallsAny reports whether some row is called positive, so that there is a precision.
func (d Cut) CallsAny() bool { return d.Counts.TruePositives+d.Counts.FalsePositives > 0 }

// Matrix is by true class, then by predicted class, with the positive class first.
func (d Cut) Matrix() [][]int {
	return [][]int{{d.Counts.TruePositives, d.Counts.FalseNegatives}, {d.Counts.FalsePositives, d.Counts.TrueNegatives}}
}

// All returns the charts of a figure. With more than two classes, the whole confusion matrix comes first.
func (d Cut) All() []figure.Chart {
	const crowded = 8 // so many classes need the whole page
	if len(d.Classes) == 2 {
		confusion := Confusion([]string{d.Class(d.Positive), d.Class(d.Negative)}, d.Matrix())
		confusion.Title += " at f = " + format.Prose(d.Threshold)
		return []figure.Chart{d.ROC(), d.Precision(), d.Histograms(), confusion}
	}
	all := []figure.Chart{Confusion(d.Classes, d.Confusion), d.ROC(), d.Precision(), d.Histograms()}
	if len(d.Classes) > crowded {
		return all[:1]
	}
	for i := 1; i < len(all); i++ {
		all[i].Title += ": " + d.Class(d.Positive) + " against " + d.Class(d.Negative)
	}
	return all
}

func (d Cut) shareAxis(label string) figure.Axis {
	if d.Paper {
		return figure.Axis{Label: label, Min: -0.02, Max: 1.02}
	}
	return figure.Axis{Label: label, Max: 1, Ticks: []figure.Tick{{At: 0, Label: "0"}, {At: 0.5, Label: "0.5"}, {At: 1, Label: "1"}}}
}

// curveChart draws a curve, what chance would give, and the threshold's place.
func (d Cut) curveChart(curve figure.Series, chance [2]float64, x, y float64) figure.Chart {
	curve.Ink, curve.Line = figure.Ink(d.Positive), figure.Solid
	return figure.Chart{Series: []figure.Series{
		{Name: "chance", X: []float64{0, 1}, Y: chance[:], Ink: figure.Muted, Line: figure.Dotted},
		curve,
		{Name: "at f = " + format.Prose(d.Threshold), X: []float64{x}, Y: []float64{y}, Ink: figure.Accent, Mark: figure.Star},
	}}
}

// ROC draws the recall against the false alarms.
func (d Cut) ROC() figure.Chart {
	c := d.curveChart(d.roc, [2]float64{0, 1}, d.Counts.FalsePositiveRate(), d.Counts.Recall())
	c.Title, c.X, c.Y = "ROC, AUC "+engine.AUC.Text(d.AUC), d.shareAxis("false positive rate"), d.shareAxis("recall")
	switch {
	case d.Width < tightWidth:
		c.X.Label, c.Y.Label = "FPR", "rec."
	case d.Width < narrowWidth:
		c.X.Label = "false alarms"
	}
	return c
}

// Precision draws the precision against the recall.
func (d Cut) Precision() figure.Chart {
	share := d.Curve[len(d.Curve)-1].Precision()
	c := d.curveChart(d.precision, [2]float64{share, share}, d.Counts.Recall(), d.Counts.Precision())
	if !d.CallsAny() {
		c.Series = c.Series[:2] // there is no precision to mark
	}
	c.Title, c.X, c.Y = "Average precision "+engine.AUC.Text(d.AveragePrecision), d.shareAxis("recall"), d.shareAxis("precision")
	if d.Width < tightWidth {
		c.Title, c.X.Label, c.Y.Label = "Avg. precision "+engine.AUC.Text(d.AveragePrecision), "rec.", "pre."
	}
	return c
}

// LabelWidth is the room for the classes' names beside the histograms.
const LabelWidth = 10

// Histograms draws the values of f. On a screen the positive class is above the axis and the other below, where neither hides the other.
func (d Cut) Histograms() figure.Chart {
	negative, positive := d.histograms[0], d.histograms[1]
	top := max(slices.Max(negative.Y), slices.Max(positive.Y))
	negative.Ink, positive.Ink = figure.Ink(d.Negative), figure.Ink(d.Positive)
	c := figure.Chart{X: d.Axis}
	if d.Paper {
		negative.Name, positive.Name = d.Class(d.Negative), d.Class(d.Positive)
		c.Title, c.X.Label, c.Y = "Decision values", "f(x)", figure.Axis{Label: "% of the class", Max: 1.1 * top}
	} else {
		negative.Y = floats.ScaleTo(make([]float64, len(negative.Y)), -1, negative.Y)
		tick := func(class int, at float64) figure.Tick {
			return figure.Tick{At: at, Label: d.Clip(d.Classes[class], LabelWidth)}
		}
		c.Y = figure.Axis{Min: -top, Max: top, Ticks: []figure.Tick{tick(d.Negative, -0.6*top), tick(d.Positive, 0.6*top)}}
	}
	c.Bars, c.Series = []figure.Bars{negative, positive}, []figure.Series{upright(d.Threshold, c.Y, figure.Accent)}
	return c
}

// Confusion shades each count by its share of the true class.
func Confusion(classes []string, matrix [][]int) figure.Chart {
	const mostNumbered, lettersAcross = 16, 40
	n, longest := len(classes), 0
	for _, name := range classes {
		longest = max(longest, ansi.StringWidth(name))
	}
	c := figure.Chart{
		Title: "Confusion matrix", X: figure.Axis{Label: "predicted", Max: float64(n)}, Y: figure.Axis{Label: "true", Max: float64(n)},
		Heat: &figure.Heat{W: n, H: n, Max: 100, Label: "% of the true class"},
	}
	for i, counts := range matrix {
		x, y := figure.Tick{At: float64(i) + 0.5, Label: classes[i]}, figure.Tick{At: float64(n-i) - 0.5, Label: classes[i]}
		if n > 2 && n*longest > lettersAcross { // the names would run into each other
			x.Label, y.Label = strconv.Itoa(i+1), fmt.Sprint(i+1, ". ", classes[i])
		}
		c.X.Ticks, c.Y.Ticks = append(c.X.Ticks, x), append(c.Y.Ticks, y)
		total := 0
		for _, count := range counts {
			total += count
		}
		for j, count := range counts {
			c.Heat.Values = append(c.Heat.Values, 100*float64(count)/float64(total))
			if n <= mostNumbered && (count > 0 || n == 2) {
				c.Labels = append(c.Labels, figure.Label{X: float64(j) + 0.5, Y: y.At, Text: format.Count(count), Ink: figure.Plain, Centred: true})
			}
		}
	}
	return c
}
