package dual

import (
	"context"
	"fmt"
	"math"
	"slices"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/pane"
)

func (r request) runLine(ctx context.Context, w *analysis.Workspace) (*result, error) {
	y, err := w.YourLine(ctx, r.exp, r.line)
	if err != nil {
		return nil, err
	}
	out := &result{exp: r.exp, line: y}
	if out.frame, err = r.frameKey().Build(ctx, w); err != nil {
		return nil, err
	}
	predicted := slices.Clone(y.Data.Train.Y)
	for _, row := range y.Yours.Mistakes {
		predicted[row] = 1 - predicted[row]
	}
	sides := func(_ context.Context, x datasets.Points) (p engine.Prediction, _ error) {
		p.Class, p.Decision = make([]int, x.Len()), make([]float64, x.Len())
		for i := range p.Class {
			distance := y.Yours.Normal.Along(x.Row(i))
			p.Decision[i] = 2 * distance / max(y.Width(y.Yours), math.SmallestNonzeroFloat64)
			if r.noStrip {
				p.Decision[i] = math.Copysign(0.5, distance) // the tint inside a margin is the lighter one, and a card's arrows show on it
			}
			if distance > 0 {
				p.Class[i] = 1
			}
		}
		return p, nil
	}
	classified, err := out.frame.Classify(ctx, sides, nil, predicted)
	if err != nil {
		return nil, err
	}
	out.points = classified.Chart()
	return out, nil
}

func (r *result) drawLine(s view) pane.Picture {
	y, c, withBest := r.line, r.points, s.Get("optimum") == "shown"
	c.Series = slices.Clone(c.Series)
	if withBest && !y.NoBest {
		best := wholeLine(r.frame, y.Best.Normal.Left(), figure.Accent, figure.Solid)
		best.Name = "best line"
		c.Series = append(c.Series, best)
		c.Series = append(c.Series, edges(r.frame, y.Best.Normal, y.Width(y.Best), figure.Accent)...)
	}
	width := y.Width(y.Yours)
	if s.Get("strip") == "hidden" {
		width = 0
	}
	outline(s, &c, r.frame, y.Yours.Normal, width)
	markWidth(&c, r.frame, y.Yours.Normal, width, 0)
	markChosen(s, &c, r.frame)
	p := pane.Picture{Title: "Your line", Charts: []figure.Chart{c}, Note: lineNotice(y), Facts: lineFacts(y),
		Table: r.lineTable, TitleAlone: s.InStep}
	yours := figure.Series{Name: "your line", Ink: figure.Plain, Line: figure.Solid}
	if s.Get("line") == "given" {
		p.Title, yours.Name = "A line", "the line"
	}
	p.Legend = r.legend(s, p.Charts, yours)
	return p
}

func lineNotice(y *analysis.YourLine) string {
	const closeEnough = 0.98
	yours, best, wrong := y.Yours, y.Best, format.Plural(len(y.Yours.Mistakes), "point")
	switch {
	case y.NoBest:
		return fmt.Sprintf("Your line has %s on the wrong side, and costs %s. No line helps here: the least cost, %s, comes from w = 0.",
			wrong, number(yours.Cost), number(best.Cost))
	case y.Soft:
		return fmt.Sprintf("Your line has %s on the wrong side. Its cost, ½‖w‖² + C·Σ hinge, is %s. The best line costs %s.",
			wrong, number(yours.Cost), number(best.Cost))
	case len(yours.Mistakes) > 0:
		return fmt.Sprintf("Your line has %s on the wrong side, so it has no margin. Turn and shift it until it separates the classes.", wrong)
	case yours.Empty >= closeEnough*best.Empty:
		return fmt.Sprintf("Your margin is %s wide, and the widest is %s. So this is the line that an SVM finds, or very near it.",
			number(yours.Empty), number(best.Empty))
	}
	return fmt.Sprintf("Your line separates the classes, with an empty strip %s wide around it: its margin. The widest margin is %s.",
		number(yours.Empty), number(best.Empty))
}

func (r *result) lineTable() figure.Table {
	y, t := r.line, figure.Table{Header: []string{"line", "angle", "shift", "mistakes", "margin_width", "cost"}}
	add := func(name string, s analysis.LineScore) {
		t.Rows = append(t.Rows, pane.Row(name, s.Angle, s.Shift, float64(len(s.Mistakes)), y.Width(s), s.Cost))
	}
	add("yours", y.Yours)
	if !y.NoBest {
		add("best", y.Best)
	}
	return t
}
