package tui

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/geometry"
)

// boundaryPane shows the decision regions. Its modes are in probe.go and replay.go.
type boundaryPane struct{}

func (boundaryPane) name() string { return "boundary" }

func (boundaryPane) settings(s scene) []setting {
	columns, flat := []string{"auto"}, true
	d := s.data()
	if d != nil {
		columns, flat = append(columns, d.Train.Features[:min(d.Train.X.Dim, 200)]...), d.Train.X.Dim <= 2 // the rest can be typed
	}
	column := func(text string) (string, error) {
		if d != nil && !slices.Contains(d.Train.Features, text) {
			return "", fmt.Errorf("there is no feature %.40q", text)
		}
		return text, nil
	}
	principal := s.view["boundary.plane"] == "principal"
	return []setting{
		{name: "view", label: "view", options: []string{"regions", "density"}, help: "The SVM's decision regions, or each class's density estimate."},
		{name: "smoothing", label: "smoothing", options: strings.Fields("0.1 0.2 0.3 0.5 0.7 1 1.5 2 3"), initial: "0.7", parse: numberBetween(0.01, 100),
			hidden: s.view["boundary.view"] != "density", help: "The width of each point's bump, as a multiple of Scott's rule."},
		{name: "plane", label: "plane", options: []string{"auto", "columns", "principal"}, hidden: flat,
			help: "The model uses every feature. The picture is a slice along two columns, or the two principal components."},
		{name: "x", label: "across", options: columns, parse: column, hidden: flat || principal, help: "The column along the horizontal axis."},
		{name: "y", label: "up", options: columns, parse: column, hidden: flat || principal, help: "The column along the vertical axis."},
	}
}

func (boundaryPane) bindings() []binding {
	return slices.Concat([]binding{
		on("p", "probe", "probe f(x) at a cursor, and edit points; or click", (*lab).startProbe),
		on("r", "replay", "replay the solver step by step", (*lab).startReplay),
		on("d", "density", "switch between the SVM and the density estimates", func(l *lab) {
			s := l.scene()
			view, _ := s.find("view")
			l.complain(l.set("view", view.next(s.value(view), 1)))
		}),
	}, probeBindings(), replayBindings())
}

type boundaryRequest struct {
	exp       experiment.Experiment
	stage     stageKey
	smoothing float64 // zero for no densities
	mode      string
	cursor    cursor
}

type boundaryResult struct {
	answer
	*field
	fit       *experiment.Fit
	diagnoses []string
	density   *geometry.Density
	probe     *probe
	replay    *replay
}

func (boundaryPane) request(s scene) request {
	r := boundaryRequest{exp: s.exp, stage: stageKey{source: s.exp.Source, size: s.chartArea(0)}, mode: s.mode}
	if plane := s.get("plane"); plane == "principal" {
		r.stage.axes.Principal = true
	} else {
		r.stage.axes = geometry.Axes{X: s.get("x"), Y: s.get("y"), Columns: plane == "columns"}
	}
	if s.mode == probeMode || s.mode == replayMode {
		r.cursor = s.cursor
	} else if s.get("view") == "density" {
		r.smoothing = s.number("smoothing")
	}
	return r
}

func (r boundaryRequest) run(ctx context.Context, b *experiment.Bench, show func(result)) (result, error) {
	if r.mode == replayMode {
		return r.runReplay(ctx, b)
	}
	fit, err := b.Draft(ctx, r.exp)
	if err != nil {
		return nil, err
	}
	out, err := r.picture(ctx, b, fit)
	if err == nil && !fit.Converged {
		show(out)
		if fit, err = b.Fit(ctx, r.exp); err == nil {
			out, err = r.picture(ctx, b, fit)
		}
	}
	if err != nil {
		return nil, err
	}
	out.diagnoses = fit.Diagnoses()
	return out, nil
}

func (r boundaryRequest) picture(ctx context.Context, b *experiment.Bench, fit *experiment.Fit) (*boundaryResult, error) {
	f, err := fitField(ctx, b, fit, r.stage)
	out := &boundaryResult{field: f, fit: fit}
	switch {
	case err != nil:
	case r.smoothing > 0:
		out.density, err = geometry.NewDensity(ctx, f.window, f.places, f.data.Train.Y, len(f.data.Train.Classes), r.smoothing)
	case r.mode == probeMode:
		out.probe, err = newProbe(ctx, fit, f.stage, r.cursor)
	}
	return out, err
}

func (boundaryPane) draw(s scene, latest result) picture {
	r := latest.(*boundaryResult)
	if r.density != nil {
		return r.drawDensity(s)
	}
	p := picture{title: "Decision regions", charts: []figure.Chart{r.chart()}, note: r.notice(), table: r.table}
	p.legend = regionLegend(s.theme, p.charts[0], len(r.data.Train.Classes), true)
	if r.plane.Held != "" {
		p.title += fmt.Sprintf(", a slice of %d dimensions", r.data.Train.X.Dim)
	}
	if len(r.diagnoses) > 0 {
		p.warning, p.note = true, sentence(r.diagnoses[0])
		if r.plane.Held != "" {
			p.note += " " + sentence("Here "+r.plane.Held)
		}
	}
	if s.paper {
		p.note = fmt.Sprintf("%s with C = %s: %s on the training points. %s", nickname(r.fit.Model.Kernel), brief(s.exp.C), percent(r.fit.Accuracy()), p.note)
	}
	switch {
	case s.mode == probeMode && r.probe != nil:
		r.drawProbe(s, &p)
	case s.mode == replayMode && r.replay != nil:
		r.drawReplay(s, &p)
	}
	return p
}

func (r *boundaryResult) notice() string {
	n, support := r.data.Train.Len(), len(r.fit.Rows)
	wrong := int(math.Round((1 - r.fit.Accuracy()) * float64(n)))
	switch {
	case r.plane.Held != "" && wrong == 0:
		return fmt.Sprintf("In this slice %s. The full model gets all %d points right, whatever region they lie in here.", r.plane.Held, n)
	case r.plane.Held != "":
		return fmt.Sprintf("In this slice %s. The full model gets %d of %d wrong, and ✗ marks those, whatever region they lie in.", r.plane.Held, wrong, n)
	case r.fit.Accuracy() < 0.8:
		return fmt.Sprintf("This boundary cannot follow the classes: %d of %d points are wrong, and %d are spent as support vectors.", wrong, n, support)
	case support == n:
		return fmt.Sprintf("All %d points are support vectors, and the model gets %d of them right.", n, n-wrong)
	case r.fit.Model.Kernel.String() != r.fit.Experiment.Kernel || r.data.Scaling != datasets.NoScaling || r.fit.Experiment.Balanced:
		// Deleting a point would move an automatic γ, the scaling or the weights.
		return fmt.Sprintf("Only the %d support vectors vote on this boundary: the other %d points have α = 0.", support, n-support)
	}
	return fmt.Sprintf("Only the %d support vectors shape this boundary: delete any of the other %d points and it stays put.", support, n-support)
}

func (r *boundaryResult) table() figure.Table {
	train := r.data.Train
	t := figure.Table{Header: []string{"row", r.plane.Labels[0], r.plane.Labels[1], "class", "predicted", "decision", "alpha"}}
	alpha := alphas(r.fit.Result, train.Len())
	for i, class := range train.Y {
		t.Rows = append(t.Rows, []figure.Cell{
			figure.Number(i + 1), figure.Number(r.places.X[i]), figure.Number(r.places.Y[i]),
			figure.Text(train.Classes[class]), figure.Text(train.Classes[r.predicted[i]]), figure.Number(r.fit.Train.Decision[i]), figure.Number(alpha[i]),
		})
	}
	return t
}

// alphas returns each training point's α: the largest over its pairs of classes.
func alphas(fit *engine.Result, n int) []float64 {
	alpha := make([]float64, n)
	for at, coef := range fit.Model.Coef {
		row := fit.Rows[at%len(fit.Rows)]
		alpha[row] = max(alpha[row], math.Abs(coef))
	}
	return alpha
}

func (r *boundaryResult) drawDensity(s scene) picture {
	d, train, c := r.density, r.data.Train, r.stage.chart()
	c.Regions = d.Regions
	c.Series = scatter(train, r.places, nil, d.Predicted)
	for class, lines := range d.Contours {
		c.Series = append(c.Series, figure.Series{Name: "15, 45, 75% of peak", X: lines.X, Y: lines.Y, Ink: figure.Ink(class), Line: figure.Dotted})
	}
	accuracy := engine.Prediction{Class: d.Predicted}.Accuracy(train.Y)
	return picture{
		title: "Density of each class", charts: []figure.Chart{c}, legend: regionLegend(s.theme, c, len(train.Classes), false),
		note: fmt.Sprintf("Smoothing puts an equal bump on all %d points, and the denser class gets %s right. The SVM fits weights for just %d, and gets %s.",
			train.Len(), percent(accuracy), len(r.fit.Rows), percent(r.fit.Accuracy())),
		table: func() figure.Table {
			t := r.table()
			t.Header = append(t.Header, "densest_class")
			for i, class := range d.Predicted {
				t.Rows[i] = append(t.Rows[i], figure.Text(train.Classes[class]))
			}
			return t
		},
	}
}
