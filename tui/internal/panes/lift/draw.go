package lift

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

// textRows is the room for the plane's equation, which a small picture cannot spare.
func textRows(s view) int {
	if s.Area.Y < 22 || s.Area.X < 70 {
		return 0
	}
	return 1
}

func draw(s view) pane.Picture {
	r, t, space := s.Result, s.Theme, spaceChart(s)
	p := pane.Picture{Title: "Lifted to (" + strings.Join(r.Labels[:], ", ") + ")", Note: r.note(),
		Charts: []figure.Chart{space}, Facts: r.facts(), Table: r.table}
	if rise(s) == 0 && r.page != nil {
		p.Title = "The flat page, before the lift"
		p.Note = "Each point is still where the data puts it, and the boundary between the classes is a curve. " +
			"Once the page is lifted, a flat plane makes that cut."
	}
	if r.page != nil && showsPage(s) {
		p.Charts, _ = arrange(s, space, pageChart(s))
	}
	p.Legend = plot.Legend(t, p.Charts[:1])
	if showsMeans(s) {
		p.Note = "Each star is the mean of one class's points."
		return p
	}
	plane, cut := plot.SpaceLegend(t)
	if len(space.Space.Plane) > 0 {
		p.Legend = append(p.Legend, plane)
	}
	if len(space.Space.Mesh.Nodes) > 0 {
		p.Legend = append(p.Legend, cut)
	}
	if textRows(s) > 0 {
		p.Below = []string{t.Paint(look.Muted, r.equation())}
	}
	p.Fix = r.clearCase(s)
	if p.Fix != nil {
		p.Note = p.Fix.Reason + " Press f to " + p.Fix.Offer + "."
	}
	if s.Paper {
		p.Note += " " + r.equation() + "."
	}
	return p
}

// clearCase offers the rings where a made-up set is too tangled for three dimensions, and so does not show the trick.
func (r *result) clearCase(s view) *pane.Inapplicable {
	const enough = 0.97
	if r.Accuracy >= enough || s.Get("lift") != analysis.AutoLift || !s.Experiment.Builtin().Generated || s.Experiment.Data == "rings" {
		return nil
	}
	if s.InStep || s.Paper {
		return nil
	}
	reason := "This lift does not part the " + s.Experiment.Name() + ": the plane gets " + format.Percent(r.Accuracy) + " right."
	return pane.ToFlags(reason, "see the rings, which one plane parts", "--data", "rings")
}

// factNames are the facts that lessons can ask for.
func factNames() []string { return []string{"shape", "train", "held_out", "gap", "variance"} }

func (r *result) facts() []pane.Fact {
	var facts []pane.Fact
	add := func(name, label, value string) {
		facts = append(facts, pane.Fact{Name: name, Label: label, Value: value})
	}
	if shape, ok := map[string]string{analysis.RadiusLift: "bowl", analysis.ProductLift: "saddle", analysis.SquaresLift: "cone"}[r.Name]; ok {
		add("shape", "shape", shape)
	} else {
		add("variance", "variance", fmt.Sprintf("%.0f%%", 100*r.Share))
	}
	add("train", "train", format.Percent(r.Accuracy))
	if r.Score != nil {
		add("held_out", r.Score.Method(), r.Score.Of(engine.Accuracy).Figure())
	}
	if gap := r.heightGap(); r.Graph && gap > 0 {
		add("gap", "gap in height", format.Brief(gap))
	} else if r.Graph {
		add("gap", "gap in height", "none")
	}
	return facts
}

func (r *result) note() string {
	right := "The plane gets " + format.Percent(r.Accuracy) + " of these points right"
	if r.Score != nil && r.Score.Folds == 0 {
		right += ", and " + r.Score.Of(engine.Accuracy).Figure() + " of the held-out ones"
	} else if r.Score != nil {
		right += ", and " + r.Score.Of(engine.Accuracy).Figure() + " in cross-validation"
	}
	switch {
	case r.Name == analysis.SquaresLift:
		return "The kernel (x·z)² rolls the page into a cone, with x and −x at one place. " + right + "."
	case r.Name == analysis.ComponentsLift:
		return fmt.Sprintf("These three directions hold %.0f%% of the variance in the feature space of %s. %s.", 100*r.Share, r.kernel, right)
	case r.heightGap() > 0:
		return "The height " + r.Labels[2] + " alone separates the classes. " + right + "."
	}
	return "The classes overlap in the height " + r.Labels[2] + ". " + right + "."
}

func (r *result) equation() string {
	text := ""
	for axis, w := range r.W {
		label := r.Labels[axis]
		if strings.Contains(label, "+") {
			label = "(" + label + ")"
		}
		text += " " + format.Signed(w) + "·" + label
	}
	return "The plane is 0 = " + strings.TrimPrefix(text[1:], "+") + " " + format.Signed(r.Fit.Model.Bias[0])
}

// heightGap returns how far the lowest point of one class is above the highest of the other. It is negative where they overlap.
func (r *result) heightGap() float64 {
	low, high := [2]float64{math.Inf(1), math.Inf(1)}, [2]float64{math.Inf(-1), math.Inf(-1)}
	for i, class := range r.train.Y {
		height := r.Points.Row(i)[2]
		low[class], high[class] = min(low[class], height), max(high[class], height)
	}
	return max(low[1]-high[0], low[0]-high[1])
}

func (r *result) table() figure.Table {
	t, train := figure.Table{Header: slices.Concat([]string{"class"}, r.Labels[:], []string{"decision", "row"})}, r.train
	for i, class := range train.Y {
		row := pane.Row(train.Classes[class], r.Points.Row(i)...)
		t.Rows = append(t.Rows, append(row, figure.Number(r.Prediction.Decision[i]), figure.Number(analysis.Record(train, i))))
	}
	return t
}
