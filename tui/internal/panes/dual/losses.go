package dual

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/figure"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

// Values of the setting parts, each of which gives one chart the whole area.
const onlyLoss, onlyWeights = "loss", "weights"

func (r request) runLosses(ctx context.Context, w *analysis.Workspace) (*result, error) {
	losses, err := w.Losses(ctx, r.exp)
	return &result{exp: r.exp, losses: losses}, err
}

// drawLosses puts every classifier's loss beside its slope, with the fit's points on its own curves.
func (r *result) drawLosses(s view) pane.Picture {
	l, own := r.losses, r.exp.Machine.Solution().Loss
	x := figure.Axis{Label: "y·f", Min: min(slices.Min(l.Margins), -2), Max: max(slices.Max(l.Margins), 3)}
	loss := figure.Chart{Title: "loss", X: x, Y: figure.Axis{Max: 1 - x.Min}}
	weights := figure.Chart{Title: "weight α/C", X: x, Y: figure.Axis{Min: -0.05, Max: 1.05}}
	weights.Y.Ticks = []figure.Tick{{At: 0, Label: "0"}, {At: 0.5, Label: "0.5"}, {At: 1, Label: "1"}}
	along, ink, ownInk := floats.Span(make([]float64, 400), x.Min, x.Max), figure.Ink(2), figure.Plain
	for _, m := range engine.Machines() {
		curve := m.Solution().Loss
		if curve == nil {
			continue
		}
		if curve == own {
			ownInk = ink
		}
		loss.Series = append(loss.Series, figure.Series{Name: curve.Name, X: along, Y: mapped(along, curve.At), Ink: ink, Line: figure.Solid})
		weights.Series = append(weights.Series, figure.Series{X: along, Y: mapped(along, curve.Pull), Ink: ink, Line: figure.Solid})
		ink++
	}
	points := figure.Series{Name: "points of " + r.exp.Machine.Name(), X: l.Margins, Y: l.Weights, Ink: ownInk, Mark: figure.Point}
	weights.Series = append(weights.Series, points)
	p := pane.Picture{Title: "Each loss, and its slope: the weight", Note: r.lossNotice(), Table: r.lossTable}
	switch s.Get("parts") {
	case onlyLoss:
		p.Title, p.Charts = "The loss of one point", []figure.Chart{loss}
		p.Note = "A point with y·f below 0 is on the wrong side. The hinge is flat from y·f = 1 on. The logistic loss never is."
	case onlyWeights:
		p.Title, p.Charts = "The weight of each point", []figure.Chart{weights}
	default:
		weights.Place.Below = s.Area.X < 3*s.Area.Y
		p.Charts = []figure.Chart{loss, weights}
	}
	p.Legend = plot.Legend(s.Theme, append([]figure.Chart{loss}, p.Charts...))
	p.Facts = []pane.Fact{fact("weighted", "α above 0", fmt.Sprintf("%d / %d", len(l.Fit.Rows), len(l.Weights)))}
	return p
}

func mapped(x []float64, f func(float64) float64) []float64 {
	y := make([]float64, len(x))
	for i, v := range x {
		y[i] = f(v)
	}
	return y
}

func (r *result) lossNotice() string {
	const rule = "A point's α is C times the downward slope of its loss. "
	l, solution := r.losses, r.exp.Machine.Solution()
	if solution.HasSupport {
		return fmt.Sprintf(rule+"The %s is flat past y·f = 1, so %d of the %d points have α = 0.",
			solution.Loss.Name, len(l.Weights)-len(l.Fit.Rows), len(l.Weights))
	}
	return fmt.Sprintf(rule+"The %s loss is never flat, so all %d points have a weight.", solution.Loss.Name, len(l.Weights))
}

func (r *result) lossTable() figure.Table {
	l, train := r.losses, r.losses.Fit.Data.Train
	t := figure.Table{Header: []string{"row", "class", "y_times_f", "loss", "alpha_over_c"}}
	for i, m := range l.Margins {
		row := pane.Row(train.Classes[train.Y[i]], m, r.exp.Machine.Solution().Loss.At(m), l.Weights[i])
		t.Rows = append(t.Rows, append([]figure.Cell{figure.Number(i + 1)}, row...))
	}
	return t
}
