package score

import (
	"fmt"
	"image"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

// drawing is a result at one threshold.
type drawing struct {
	*result
	pane.Scene
	threshold float64
	counts    engine.Threshold
}

func draw(v view) pane.Picture {
	if r := v.Result.residuals; r != nil {
		return r.draw(v.Scene)
	}
	d := drawing{result: v.Result, Scene: v.Scene, threshold: v.Number("threshold")}
	d.counts = d.At(d.threshold)
	p := pane.Picture{Title: fmt.Sprintf("%s against %s, %s", d.name(d.Positive), d.name(d.Negative), d.Method), Table: d.table}
	p.Note, p.Warning = d.notice()
	if v.InStep {
		p.Facts = d.facts()
	}
	switch charts := v.Get("charts"); {
	case charts == onlyValues:
		p.Charts = []figure.Chart{d.histogramChart()}
		return p
	case charts == withROC:
		p.Charts = []figure.Chart{d.rocChart(), d.histogramChart()}
		return p
	case v.Paper:
		p.Charts = []figure.Chart{d.rocChart(), d.precisionChart(), d.histogramChart(), d.confusionChart()}
		return p
	}
	// The curves are drawn here, so that the histograms below them get the whole width, and the mouse.
	p.Below = d.confusionLines()
	rows := (v.Area.Y - len(p.Below)) * 13 / 20
	if rows < 8 { // the curves have no room for their titles
		p.Title += ", AUC " + engine.AUC.Text(d.AUC)
	}
	p.Above = plot.DrawAll(v.Theme, []figure.Chart{d.rocChart(), d.precisionChart()}, image.Pt(v.Area.X, rows)).Lines
	if v.Spaced() {
		p.Above = append(p.Above, "")
	}
	p.Charts = []figure.Chart{d.histogramChart()}
	return p
}

// facts are those at the threshold.
func (d drawing) facts() []pane.Fact {
	c, precision := d.counts, "none"
	if d.callsAny() {
		precision = format.Percent(c.Precision())
	}
	right, wrong := float64(c.TruePositives+c.TrueNegatives), float64(c.FalsePositives+c.FalseNegatives)
	return []pane.Fact{
		{Name: "accuracy", Label: "accuracy", Value: format.Percent(right / (right + wrong))},
		{Name: "recall", Label: "recall", Value: format.Percent(c.Recall())},
		{Name: "false_alarms", Label: "false alarms", Value: format.Count(c.FalsePositives)},
		{Name: "precision", Label: "precision", Value: precision},
		{Name: "balanced_accuracy", Label: "balanced", Value: format.Percent(balancedAccuracy(c))},
		{Name: "auc", Label: "AUC", Value: engine.AUC.Text(d.AUC)},
	}
}

func (d drawing) name(class int) string { return d.Theme.Clip(d.Classes[class], max(d.Area.X/5, 8)) }

func (d drawing) shareAxis(label string) figure.Axis {
	ticks := []figure.Tick{{At: 0, Label: "0"}, {At: 0.5, Label: "0.5"}, {At: 1, Label: "1"}}
	if d.Paper {
		return figure.Axis{Label: label, Min: -0.02, Max: 1.02}
	}
	return figure.Axis{Label: label, Max: 1, Ticks: ticks}
}

// curveChart draws a curve, what chance would give, and the threshold's place.
func (d drawing) curveChart(curve figure.Series, chance [2]float64, x, y float64) figure.Chart {
	curve.Ink, curve.Line = figure.Ink(d.Positive), figure.Solid
	return figure.Chart{Series: []figure.Series{
		{Name: "chance", X: []float64{0, 1}, Y: chance[:], Ink: figure.Muted, Line: figure.Dotted},
		curve,
		{Name: "at f = " + format.Prose(d.threshold), X: []float64{x}, Y: []float64{y}, Ink: figure.Accent, Mark: figure.Star},
	}}
}

func (d drawing) rocChart() figure.Chart {
	c := d.curveChart(d.roc, [2]float64{0, 1}, d.counts.FalsePositiveRate(), d.counts.Recall())
	c.Title, c.X, c.Y = "ROC, AUC "+engine.AUC.Text(d.AUC), d.shareAxis("false positive rate"), d.shareAxis("recall")
	switch {
	case d.Area.X < tightWidth:
		c.X.Label, c.Y.Label = "FPR", "rec."
	case d.Area.X < narrowWidth:
		c.X.Label = "false alarms"
	}
	return c
}

func (d drawing) precisionChart() figure.Chart {
	share := d.Curve[len(d.Curve)-1].Precision()
	c := d.curveChart(d.precision, [2]float64{share, share}, d.counts.Recall(), d.counts.Precision())
	if !d.callsAny() {
		c.Series = c.Series[:2] // there is no precision to mark
	}
	c.Title, c.X, c.Y = "Average precision "+engine.AUC.Text(d.AveragePrecision), d.shareAxis("recall"), d.shareAxis("precision")
	if d.Area.X < tightWidth {
		c.Title, c.X.Label, c.Y.Label = "Avg. precision "+engine.AUC.Text(d.AveragePrecision), "rec.", "pre."
	}
	return c
}

// Below these widths the axes need shorter labels.
const narrowWidth, tightWidth = 72, 48

func (d drawing) callsAny() bool { return d.counts.TruePositives+d.counts.FalsePositives > 0 }

// labelWidth is the room for the classes' names beside the histograms.
const labelWidth = 10

// histogramChart has the positive class above the axis and the other below, where neither can hide the other.
func (d drawing) histogramChart() figure.Chart {
	negative, positive := d.histograms[0], d.histograms[1]
	top := max(slices.Max(negative.Y), slices.Max(positive.Y))
	negative.Ink, positive.Ink = figure.Ink(d.Negative), figure.Ink(d.Positive)
	c := figure.Chart{X: figure.Axis{Label: "f", Min: d.low, Max: d.high}}
	if d.Paper {
		negative.Name, positive.Name = d.name(d.Negative), d.name(d.Positive)
		c.Title, c.X.Label, c.Y = "Decision values", "f(x)", figure.Axis{Label: "% of the class", Max: 1.1 * top}
	} else {
		negative.Y = floats.ScaleTo(make([]float64, len(negative.Y)), -1, negative.Y)
		label := func(class int) string { return d.Theme.Clip(d.Classes[class], labelWidth) }
		c.Y = figure.Axis{Min: -top, Max: top, Ticks: []figure.Tick{{At: -0.6 * top, Label: label(d.Negative)}, {At: 0.6 * top, Label: label(d.Positive)}}}
	}
	c.Bars = []figure.Bars{negative, positive}
	c.Series = []figure.Series{{X: []float64{d.threshold, d.threshold}, Y: []float64{c.Y.Min, c.Y.Max}, Ink: figure.Accent, Line: figure.Solid}}
	return c
}

// matrix is by true class, then by predicted class, with the positive class first.
func (d drawing) matrix() [2][2]int {
	return [2][2]int{{d.counts.TruePositives, d.counts.FalseNegatives}, {d.counts.FalsePositives, d.counts.TrueNegatives}}
}

func (d drawing) confusionLines() []string {
	t, classes := d.Theme, [2]int{d.Positive, d.Negative}
	rows := [][]string{{"true class", "→ " + d.name(d.Positive), "→ " + d.name(d.Negative), "recall"}}
	for i, counts := range d.matrix() {
		name := t.Tint(t.Palette.Class(classes[i]).Ink, d.name(classes[i]))
		cells := []string{format.Count(counts[0]), format.Count(counts[1])}
		if counts[1-i] > 0 {
			cells[1-i] = t.Paint(look.Bad, cells[1-i])
		}
		rows = append(rows, []string{name, cells[0], cells[1], format.Percent(float64(counts[i]) / float64(counts[0]+counts[1]))})
	}
	return t.Table(rows, 1, d.Area.X)
}

// confusionChart shades each count by its share of the true class.
func (d drawing) confusionChart() figure.Chart {
	positive, negative := d.name(d.Positive), d.name(d.Negative)
	c := figure.Chart{
		Title: "Confusion matrix at f = " + format.Prose(d.threshold),
		X:     figure.Axis{Label: "predicted", Max: 2, Ticks: []figure.Tick{{At: 0.5, Label: positive}, {At: 1.5, Label: negative}}},
		Y:     figure.Axis{Label: "true", Max: 2, Ticks: []figure.Tick{{At: 0.5, Label: negative}, {At: 1.5, Label: positive}}},
		Heat:  &figure.Heat{W: 2, H: 2, Max: 100, Label: "% of the true class"},
	}
	for i, counts := range d.matrix() {
		for j, n := range counts {
			c.Heat.Values = append(c.Heat.Values, 100*float64(n)/float64(counts[0]+counts[1]))
			c.Labels = append(c.Labels, figure.Label{X: float64(j) + 0.38, Y: 1.5 - float64(i), Text: format.Count(n), Ink: figure.Plain})
		}
	}
	return c
}

func (d drawing) notice() (note string, warning bool) {
	c, side := d.counts, ">"
	if d.Sign() < 0 {
		side = "≤"
	}
	note = fmt.Sprintf("f %s %s finds %s of %s “%s”", side, format.Prose(d.threshold), format.Count(c.TruePositives), format.Count(len(d.Separation.Values[1])), d.name(d.Positive))
	if d.callsAny() {
		note += fmt.Sprintf(", with %s: precision %s.", format.Plural(c.FalsePositives, "false alarm"), format.Percent(c.Precision()))
	} else {
		note += "."
	}
	best := balancedAccuracy(d.Curve[d.best])
	switch {
	case d.AUC <= 0.5:
		return note + " f orders these rows no better than chance.", true
	case len(d.Classes) > 2:
		note += fmt.Sprintf(" The mean AUC over all %d pairs is %s.", len(d.Classes)*(len(d.Classes)-1)/2, engine.AUC.Text(d.MeanAUC))
	case best > balancedAccuracy(c)+0.1 && !d.Paper:
		note += fmt.Sprintf(" Press m: balanced accuracy on these rows rises from %s to %s.", format.Percent(balancedAccuracy(c)), format.Percent(best))
	default:
		note += fmt.Sprintf(" Balanced accuracy is %s.", format.Percent(balancedAccuracy(c)))
	}
	return note, false
}
