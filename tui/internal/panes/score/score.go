// Package score is the pane that shows how a model does on rows that it did not see.
package score

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/internal/report/charts"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/pane"
)

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[pane.None, request, result]{
		Info: pane.Info{
			Name: "score", Title: "Score", Scores: true, Focus: "threshold",
			Summary: "ROC and precision–recall curves with a threshold to move, or a regression's residuals",
			Facts:   []string{"accuracy", "recall", "false_alarms", "precision", "balanced_accuracy", "auc"},
		},
		Settings: settings, Bindings: bindings, Point: point,
		Needs:   pane.Always[pane.None, result](pane.Model, pane.Approximable, pane.Scorable),
		Request: newRequest, Run: request.run, Draw: draw,
	})
}

type (
	view   = pane.View[pane.None, result]
	handle = pane.Handle[pane.None, result]
)

const auto = "auto"

// Values of the setting charts.
const onlyValues, withROC = "values", "roc"

func settings(v view) []pane.Setting {
	threshold := pane.Setting{
		Name: "threshold", Label: "threshold", Options: []string{"0"}, Initial: "0",
		Parse: pane.NumberBetween(-math.MaxFloat64, math.MaxFloat64),
		Help:  "The later class is predicted where f is above this. The model itself uses 0.",
	}
	if v.Result.hasCurves() {
		threshold.Options = v.Result.steps
	}
	positive := classSetting(v, "positive", "The class to find. Auto is the rarer one.")
	negative := classSetting(v, "negative", "The class to tell it from. Auto is the one that is hardest to tell from it.")
	negative.Hidden = len(negative.Options) <= 3
	threshold.Hidden, positive.Hidden = v.Experiment.Regresses(), !v.Experiment.Classifies()
	shown := pane.Setting{Name: "charts", Label: "charts", Options: []string{"all", onlyValues, withROC},
		Hidden: v.Experiment.Regresses(), Help: "Everything, the histograms of f alone, or those beside the ROC curve."}
	return []pane.Setting{threshold, positive, negative, shown}
}

func classSetting(v view, name, help string) pane.Setting {
	s := pane.Setting{Name: name, Label: name, Options: []string{auto}, Help: help}
	if d := v.Data(); d != nil {
		s.Options = append(s.Options, d.Train.Classes...)
	} else {
		s.Parse = pane.AnyText // it can be checked only against the data
	}
	return s
}

func bindings(h handle) []keys.Binding {
	return []keys.Binding{
		keys.Try("m", "best threshold", "move the threshold to where the balanced accuracy is highest", func() error {
			return h.Set("threshold", format.Exact(h.Result.bestThreshold()))
		}).Only(h.Result.hasCurves),
		keys.Try("x", "back to 0", "move the threshold back to 0, the model's own", func() error { return h.Set("threshold", "0") }).
			Only(func() bool { return h.Result.hasCurves() && h.View().Number("threshold") != 0 }),
	}
}

// point moves the threshold to the mouse, on the histograms.
func point(h handle, c pane.Click) error {
	r := h.Result
	if !r.hasCurves() {
		return nil
	}
	f := r.Axis.Min + (float64(c.Cell.X)+0.5)/float64(c.Size.X)*(r.Axis.Max-r.Axis.Min)
	value := rounded(math.Round(f/r.Step) * r.Step)
	if c.Action == pane.Press {
		return h.Set("threshold", value)
	}
	return h.Adjust("threshold", value)
}

// rounded writes a multiple of a round step without the error of the product.
func rounded(v float64) string { return strconv.FormatFloat(v+0, 'g', 10, 64) }

type request struct {
	exp                experiment.Experiment
	positive, negative string
	bins               int // about the most that there is room for
	paper              bool
}

func newRequest(v view) request {
	bins := min(max((v.Area.X-charts.LabelWidth)/2, 10), 30)
	return request{v.Experiment, v.Get("positive"), v.Get("negative"), bins, v.Paper}
}

func (r request) run(ctx context.Context, w *analysis.Workspace, _ func(*result)) (*result, error) {
	d, err := w.DataFor(ctx, r.exp)
	if err != nil {
		return nil, err
	}
	if r.exp.Regresses() {
		score, err := w.Score(ctx, r.exp)
		if err != nil {
			return nil, err
		}
		return &result{residuals: charts.NewResiduals(score, d, r.bins)}, nil
	}
	// On the screen, a name that is left from other data counts as auto.
	for _, name := range []string{r.positive, r.negative} {
		if r.paper && name != auto && !slices.Contains(d.Train.Classes, name) {
			return nil, fmt.Errorf("%s has no class %.40q", r.exp.Name(), name)
		}
	}
	s, err := w.Separation(ctx, r.exp, d.ClassOrAny(r.positive), d.ClassOrAny(r.negative))
	switch {
	case err != nil:
		return nil, err
	case s == nil && d.HeldOut.Len() > 0:
		return nil, pane.ToFlags("A curve needs unseen rows of two classes, and too few points are held out.",
			"hold out 300 points", "--held-out", "300")
	case s == nil:
		return nil, pane.ToRings("A curve needs rows of two classes.")
	}
	return newResult(s, r.bins), nil
}
