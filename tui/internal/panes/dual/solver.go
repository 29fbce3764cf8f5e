package dual

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kernellab/internal/analysis"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/wording"
)

// solver is one step, and the last, which fixes the scales so that they hold still.
type solver struct {
	*analysis.Dual
	last *analysis.Dual
}

func (r request) runSolver(ctx context.Context, w *analysis.Workspace) (*result, error) {
	last, err := w.Dual(ctx, r.exp, analysis.LastStep)
	if wide, ok := errors.AsType[analysis.WideTubeError](err); ok && wide.Span > 0 {
		return nil, narrowerTube(wide)
	}
	if err != nil {
		return nil, err
	}
	now, err := w.Dual(ctx, r.exp, r.step)
	if err != nil {
		return nil, err
	}
	out := &result{exp: r.exp, solver: &solver{now, last}}
	if now.Fit == nil {
		if out.frame, err = r.startFrame(ctx, w, now.Data); err != nil {
			return nil, err
		}
		out.points = out.frame.Chart()
		out.points.Series = fitted.Scatter(now.Data.Train, out.frame.Places, []int{}, now.Data.Train.Y)
		return out, nil
	}
	drawn, err := r.drawFit(ctx, w, now.Fit)
	if err != nil {
		return nil, err
	}
	out.frame, out.points = drawn.frame, drawn.points
	return out, nil
}

// narrowerTube offers an ε of about a tenth of the targets' span.
func narrowerTube(wide analysis.WideTubeError) *pane.Inapplicable {
	epsilon := fmt.Sprintf("%.1g", wide.Span/10)
	return pane.ToFlags(wording.Error(wide), "use ε = "+epsilon, "--epsilon", epsilon)
}

// startFrame frames the points before the first step. Where f is across, they all stand at f = 0.
func (r request) startFrame(ctx context.Context, w *analysis.Workspace, d *analysis.Data) (*fitted.Frame, error) {
	if d.Train.IsDense() && d.Train.Points().Dim <= 2 {
		return r.frameKey().Build(ctx, w)
	}
	directions, err := w.Directions(ctx, r.exp.Source, r.exp.Kernel)
	if err != nil {
		return nil, err
	}
	return r.frameKey().Laid(d, geometry.NewSides(make([]float64, d.Train.Len()), directions.Points)), nil
}

func (r *result) drawSolver(s view) pane.Picture {
	d, points, charts := r.solver, r.points, s.Get("charts")
	points.Series = slices.Clone(points.Series)
	r.markWeights(s, &points)
	marked := []int{markChosen(s, &points, r.frame)}
	if d.Step < d.Steps && d.Step > 0 && marked[0] < 0 {
		marked = d.Moved
		highlight(&points, r.frame, marked...)
	}
	p := pane.Picture{Title: fmt.Sprintf("The solver, step %s of %s", format.Count(d.Step), format.Count(d.Steps)),
		Note: d.notice(), Facts: d.facts(s), Table: d.table}
	if charts == "points" && d.Step == d.Steps && r.exp.Classifies() {
		p.Title, p.Note, p.TitleAlone = "The margin", d.marginNotice(), s.InStep
	}
	if r.frame.Plane == nil && r.exp.Classifies() {
		p.Title += ", f(x) across"
	}
	withBars := charts == "all" || charts == "alphas"
	for row := range d.Alpha {
		if withBars && len(d.Alpha) <= fewPoints && row != chosenRow(s) {
			nameRow(&points, r.frame, row, figure.Muted)
		}
	}
	p.Charts = []figure.Chart{points}
	if withBars {
		p.Charts = append(p.Charts, d.alphaChart(marked, chartColumns(s, 1)))
	}
	if charts == "all" || charts == "values" {
		p.Charts = append(p.Charts, d.valueChart(s.Paper, chartColumns(s, len(p.Charts))))
	}
	p.Charts, p.Legend = placed(s, p.Charts), r.legend(s, p.Charts)
	return p
}

// markWeights draws w and the margin's width, where both lie in the plane of the picture.
// The arrow's length is ‖w‖ against that of the last step.
func (r *result) markWeights(s view, c *figure.Chart) {
	d := r.solver
	if !r.exp.Classifies() || len(d.Weights) != 2 || !(d.Norm > 0 && d.last.Norm > 0) {
		return
	}
	normal := analysis.Ray{
		Origin:    analysis.LineOf(d.Margin, d.Data.Train.Points()).Ray(d.Data.Train.Points()).Origin,
		Direction: []float64{d.Weights[0] / d.Norm, d.Weights[1] / d.Norm},
	}
	outline(s, c, r.frame, normal, d.Width())
	short, _ := extent(r.frame)
	aside := short / 5
	if normal.Direction[0] < 0 {
		aside = -aside
	}
	markWidth(c, r.frame, normal, d.Width(), -aside)
	normal.Origin = normal.Left().At(aside)
	arrow := segment(r.frame, normal, 0, short*min(max(0.27*d.Norm/d.last.Norm, 0.1), 0.4), figure.Accent, figure.Arrow)
	c.Series = append(c.Series, arrow)
	c.Labels = append(c.Labels, figure.Label{X: arrow.X[1], Y: arrow.Y[1], Text: "w", Ink: figure.Accent})
}

func (d *solver) notice() string {
	primal, dual := number(d.Primal[d.Step]), number(d.Dual.Dual[d.Step])
	switch {
	case d.Step == 0:
		return fmt.Sprintf("At the start every α is 0, so w is 0 and there is no boundary. The primal is %s and the dual is 0. "+
			"The optimum lies between them.", primal)
	case d.Step < d.Steps:
		return fmt.Sprintf("Step %d changes the α of the marked rows, %d and %d. The dual rises to %s and the primal is %s. "+
			"The optimum lies between them.",
			d.Step, slices.Min(d.Moved)+1, slices.Max(d.Moved)+1, dual, primal)
	case !d.Converged:
		return fmt.Sprintf("The replay ends here, after %s. The optimum lies between the dual, %s, and the primal, %s.",
			format.Plural(d.Step, "step"), dual, primal)
	case d.Data.Train.Y == nil:
		return fmt.Sprintf("After %s the dual is %s and the primal is %s. "+
			"The %d points whose α is not 0 are the support vectors, and f is built from them alone.",
			format.Plural(d.Step, "step"), dual, primal, len(d.Fit.Rows))
	}
	return fmt.Sprintf("After %s the dual is %s and the primal is %s. "+
		"The %d points with α above 0 are the support vectors, and w is built from them alone.",
		format.Plural(d.Step, "step"), dual, primal, len(d.Fit.Rows))
}

func (d *solver) table() figure.Table {
	if d.Data.Train.Y == nil {
		t := figure.Table{Header: []string{"row", "alpha", "f"}}
		for i, alpha := range d.Alpha {
			record := figure.Number(analysis.Record(d.Data.Train, i))
			t.Rows = append(t.Rows, []figure.Cell{record, figure.Number(alpha), figure.Number(d.Fit.Train.Decision[i])})
		}
		return t
	}
	loss := d.last.Fit.Experiment.Machine.Solution().Loss
	t, train := figure.Table{Header: []string{"row", "class", "y", "alpha", "decision", loss.Name}}, d.Data.Train
	for i, class := range train.Y {
		y, f := float64(2*class-1), 0.0
		if d.Fit != nil {
			f = d.Fit.Train.Decision[i]
		}
		record := figure.Number(analysis.Record(train, i))
		t.Rows = append(t.Rows, append([]figure.Cell{record}, pane.Row(train.Classes[class], y, d.Alpha[i], f, loss.At(y*f))...))
	}
	return t
}

// marginNotice is for the points alone, so it names no α and no dual.
func (d *solver) marginNotice() string {
	if d.Weights == nil {
		return fmt.Sprintf("The margin, between f = −1 and f = +1, is 2/‖w‖ = %s wide in the kernel's feature space, where w lives.",
			number(d.Width()))
	}
	return fmt.Sprintf("w is at right angles to the boundary. Its length is %s, so the margin is 2/‖w‖ = %s wide.",
		number(d.Norm), number(d.Width()))
}
