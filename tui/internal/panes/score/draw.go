package score

import (
	"fmt"
	"image"

	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/internal/report/charts"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

// drawing is a result at one threshold.
type drawing struct {
	charts.Cut
	view view
}

func draw(v view) pane.Picture {
	if r := v.Result.residuals; r != nil {
		return drawResiduals(r, v.Scene)
	}
	d := drawing{v.Result.CutAt(v.Number("threshold"), v.Room()), v}
	p := pane.Picture{Title: fmt.Sprintf("%s against %s, %s", d.Class(d.Positive), d.Class(d.Negative), d.Method), Table: v.Result.table}
	p.Note, p.Warning = d.notice()
	if v.InStep {
		p.Facts = d.facts()
	}
	switch shown := v.Get("charts"); {
	case shown == onlyValues:
		p.Charts = []figure.Chart{d.Histograms()}
		return p
	case shown == withROC:
		p.Charts = []figure.Chart{d.ROC(), d.Histograms()}
		return p
	case v.Paper:
		p.Charts = d.All()
		return p
	}
	// The curves are drawn here, so that the histograms below them get the whole width, and the mouse.
	p.Below = d.confusionLines()
	rows := (v.Area.Y - len(p.Below)) * 13 / 20
	if rows < 8 { // the curves have no room for their titles
		p.Title += ", AUC " + engine.AUC.Text(d.AUC)
	}
	p.Above = plot.DrawAll(v.Theme, []figure.Chart{d.ROC(), d.Precision()}, image.Pt(v.Area.X, rows)).Lines
	if v.Spaced() {
		p.Above = append(p.Above, "")
	}
	p.Charts = []figure.Chart{d.Histograms()}
	return p
}

// facts are those at the threshold.
func (d drawing) facts() []pane.Fact {
	c, precision := d.Counts, "none"
	if d.CallsAny() {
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

func (d drawing) confusionLines() []string {
	t, classes := d.view.Theme, [2]int{d.Positive, d.Negative}
	rows := [][]string{{"true class", "→ " + d.Class(d.Positive), "→ " + d.Class(d.Negative), "recall"}}
	for i, counts := range d.Matrix() {
		name := t.Tint(t.Palette.Class(classes[i]).Ink, d.Class(classes[i]))
		cells := []string{format.Count(counts[0]), format.Count(counts[1])}
		if counts[1-i] > 0 {
			cells[1-i] = t.Paint(look.Bad, cells[1-i])
		}
		rows = append(rows, []string{name, cells[0], cells[1], format.Percent(float64(counts[i]) / float64(counts[0]+counts[1]))})
	}
	return t.Table(rows, 1, d.Width)
}

func (d drawing) notice() (note string, warning bool) {
	c, side := d.Counts, ">"
	if d.Sign() < 0 {
		side = "≤"
	}
	note = fmt.Sprintf("f %s %s finds %s of %s “%s”",
		side, format.Prose(d.Threshold), format.Count(c.TruePositives), format.Count(len(d.Values[1])), d.Class(d.Positive))
	if d.CallsAny() {
		note += fmt.Sprintf(", with %s: precision %s.", format.Plural(c.FalsePositives, "false alarm"), format.Percent(c.Precision()))
	} else {
		note += "."
	}
	best := balancedAccuracy(d.Curve[d.view.Result.best])
	switch {
	case d.AUC <= 0.5:
		return note + " f orders these rows no better than chance.", true
	case len(d.Classes) > 2:
		note += fmt.Sprintf(" The mean AUC over all %d pairs is %s.", len(d.Classes)*(len(d.Classes)-1)/2, engine.AUC.Text(d.MeanAUC))
	case best > balancedAccuracy(c)+0.1 && !d.Paper:
		note += fmt.Sprintf(" Press m: balanced accuracy on these rows rises from %s to %s.",
			format.Percent(balancedAccuracy(c)), format.Percent(best))
	default:
		note += fmt.Sprintf(" Balanced accuracy is %s.", format.Percent(balancedAccuracy(c)))
	}
	return note, false
}
