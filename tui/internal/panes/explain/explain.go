// Package explain is the pane that shows which columns matter to the model, and how its answer changes along one.
package explain

import (
	"context"
	"fmt"
	"image"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/report"
	"kernellab/internal/report/charts"
	"kernellab/models"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[pane.None, request, result]{
		Info: pane.Info{
			Name: "explain", Title: "Explain", Scores: true, Focus: "feature",
			Summary: "which features matter, and how the answer changes along one",
		},
		Settings: settings, Bindings: bindings,
		Needs:   pane.Always[pane.None, result](pane.Model, pane.Approximable),
		Request: func(v view) request { return request{v.Experiment, v.Get("feature"), v.Paper} },
		Run:     request.run, Draw: draw,
	})
}

type view = pane.View[pane.None, result]

const auto = "auto"

func settings(v view) []pane.Setting {
	feature := pane.Setting{
		Name: "feature", Label: "along", Options: []string{auto}, Parse: pane.AnyText, // it can be checked only against the data
		Hidden: v.Kind().Compared() != datasets.KindPoints,
		Help:   "The column along which the answer is drawn. Auto is the one that matters most.",
	}
	if d := v.Data(); d != nil {
		feature.Hidden = feature.Hidden || len(d.Schema.Fields) == 1
		feature.Parse = func(name string) (string, error) {
			f, err := analysis.FindFeature(d.Schema, name)
			return f.Name, err
		}
	}
	if v.Result != nil && !feature.Hidden {
		for _, f := range v.Result.Features {
			feature.Options = append(feature.Options, f.Name)
		}
	}
	return []pane.Setting{feature}
}

func bindings(h pane.Handle[pane.None, result]) []keys.Binding {
	return []keys.Binding{
		keys.TryPair(", .", ", .", "feature", "follow the answer along the previous or next feature", func(direction int) error {
			options := settings(h.View())[0].Options[1:]
			return h.Set("feature", pane.Cycle(options, h.Result.Effect.Name, direction))
		}).Only(func() bool { return h.HasResult() && h.Result.Effect != nil && !settings(h.View())[0].Hidden }),
	}
}

type request struct {
	exp   experiment.Experiment
	along string
	paper bool
}

type result struct{ *analysis.Explanation }

func (r request) run(ctx context.Context, w *analysis.Workspace, _ func(*result)) (*result, error) {
	measured, err := w.Importances(ctx, r.exp)
	if err != nil {
		return nil, err
	}
	f, err := w.Fit(ctx, r.exp)
	if err != nil {
		return nil, err
	}
	m, err := models.New(f.Model, f.Data.Scaler, f.Data.Schema)
	if err != nil {
		return nil, err
	}
	// On the screen, a name that is left from other data counts as auto.
	if _, err := analysis.FindFeature(f.Data.Schema, r.along); err != nil && (r.along == auto || !r.paper) {
		r.along = ""
	}
	x, err := analysis.Explain(ctx, measured, m, f.Data.Raw, r.along)
	return &result{x}, err
}

func draw(v view) pane.Picture {
	const mostOnPaper, axisRows = 20, 3
	x := v.Result.Explanation
	p := pane.Picture{Title: "What matters, " + x.Score.Method(), Note: report.Leaders(x), Scored: true}
	p.Table = func() figure.Table { return report.ExplanationTable(x) }
	if x.Words == nil {
		p.Note = "A line is a shuffled column's cost, with its interval. " + p.Note
	}
	if x.Score.Sought.Name != v.Experiment.Judged() {
		p.Title += ": uneven classes, so " + x.Score.Sought.Name.Title()
	}
	if len(x.Twins) > 0 {
		names := x.Twins[0].Names
		p.Note += fmt.Sprintf(" %s and %s move together, and share their importance.", v.Room().Name(names[0]), v.Room().Name(names[1]))
	}
	if v.Paper {
		p.Charts = charts.Explanation(x, mostOnPaper, v.Room())
		return p
	}
	if len(x.Weights) == 1 {
		var weights []string
		for _, w := range x.Weights[0].Weights[:min(len(x.Weights[0].Weights), mostOnPaper)] {
			weights = append(weights, v.Inline(v.Theme.Clip(w.Name, 16), format.Brief(w.Value)))
		}
		p.Below = v.Theme.Flow(append([]string{"weights"}, weights...), "  ", v.Area.X)[:1]
	}
	rows, room := v.ChartArea(len(p.Below)).Y, v.Room()

	room.Width = min(3*room.Width/2, 120) // a name may take more of a ranking than of a sentence
	if x.Effect == nil {
		inner := max(rows-axisRows+1, 1)
		p.Charts = charts.Explanation(x, inner, room)
		p.Charts[0].Title, p.Charts[0].Y.Min = "", p.Charts[0].Y.Max-float64(inner) // one row for each
		p.Legend = plot.Legend(v.Theme, p.Charts)
		return p
	}
	// Each feature gets one row, and the effect the rest.
	shown := min(len(x.Features), max(rows/2-axisRows+1, 1))
	ranking := charts.Importances(x.Importances, shown, room)
	ranking.Title = ""
	p.Above = plot.Draw(v.Theme, ranking, image.Pt(v.Area.X, shown+axisRows-1)).Lines
	if v.Spaced() {
		p.Above = append(p.Above, "")
	}
	effect := charts.Effect(x.Effect, room)
	effect.Title = ""
	p.Charts = []figure.Chart{effect}
	p.Legend = plot.Legend(v.Theme, p.Charts)
	return p
}
