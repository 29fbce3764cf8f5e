package lift

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/internal/analysis"
	"kernellab/internal/figure"
	"kernellab/internal/format"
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
	p := pane.Picture{Title: "Lifted to (" + strings.Join(r.Labels[:], ", ") + ")", Note: r.note(), Charts: []figure.Chart{space}, Facts: r.facts(), Table: r.table}
	if rise(s) == 0 {
		p.Title, p.Note = "The flat page, before the lift", "Each point is still where the data puts it, and a curve divides the page. Lifted, that curve will lie in one flat plane."
	}
	if showsPage(s) {
		p.Charts, _ = arrange(s, space, r.pageChart())
	}
	p.Legend = plot.Legend(t, p.Charts[:1])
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
	if s.Paper {
		p.Note += " " + r.equation() + "."
	}
	return p
}

// factNames are the facts that lessons can ask for.
func factNames() []string { return []string{"shape", "train", "held-out", "heights", "variance"} }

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
		add("held-out", r.Score.Method(), format.Percent(r.Score.Accuracy))
	}
	if ranges, _ := r.heights(); r.Graph {
		for class, span := range ranges {
			add("heights", r.page.Data.Train.Classes[class], format.Brief(span[0])+" to "+format.Brief(span[1]))
		}
	}
	return facts
}

func (r *result) note() string {
	right := "The plane gets " + format.Percent(r.Accuracy) + " of these points right"
	if r.Score != nil && r.Score.Folds == 0 {
		right += ", and " + format.Percent(r.Score.Accuracy) + " of the held-out ones"
	} else if r.Score != nil {
		right += ", and " + format.Percent(r.Score.Accuracy) + " in cross-validation"
	}
	switch _, apart := r.heights(); {
	case r.Name == analysis.SquaresLift:
		return "The kernel (x·z)² rolls the page into a cone, with x and −x at one place. " + right + "."
	case r.Name == analysis.ComponentsLift:
		return fmt.Sprintf("These three directions hold %.0f%% of the variance in the feature space of %s. %s.", 100*r.Share, r.kernel, right)
	case apart:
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

// heights returns each class's range of the third coordinate.
func (r *result) heights() (ranges [2][2]float64, apart bool) {
	ranges = [2][2]float64{{math.Inf(1), math.Inf(-1)}, {math.Inf(1), math.Inf(-1)}}
	for i, class := range r.page.Data.Train.Y {
		height := r.Points.Row(i)[2]
		ranges[class] = [2]float64{min(ranges[class][0], height), max(ranges[class][1], height)}
	}
	return ranges, ranges[0][1] < ranges[1][0] || ranges[1][1] < ranges[0][0]
}

func (r *result) table() figure.Table {
	t, train := figure.Table{Header: slices.Concat([]string{"class"}, r.Labels[:], []string{"decision", "row"})}, r.page.Data.Train
	for i, class := range train.Y {
		t.Rows = append(t.Rows, append(pane.Row(train.Classes[class], r.Points.Row(i)...), figure.Number(r.Prediction.Decision[i]), figure.Number(i+1)))
	}
	return t
}
