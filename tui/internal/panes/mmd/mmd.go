// Package mmd is the pane that tests whether two classes come from one distribution.
package mmd

import (
	"context"
	"image"
	"slices"
	"strings"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[pane.None, request, result]{
		Info: pane.Info{
			Name: "mmd", Title: "MMD", Summary: "a two-sample test: do two classes differ?",
			Facts: []string{"mmd2", "p_value"},
		},
		Scope:    func(view) pane.Scope { return pane.Scope{NoMachine: true} },
		Settings: settings, Needs: pane.Always[pane.None, result](twoSamples),
		Request: newRequest, Run: request.run, Draw: draw,
	})
}

type view = pane.View[pane.None, result]

func twoSamples(e experiment.Experiment, d *analysis.Data) *pane.Inapplicable {
	// A machine without classes sees none, but the test uses no machine.
	if len(d.Train.Classes) < 2 && (e.Classifies() || !d.HasClasses) {
		return pane.ToRings("This test compares two classes, and " + e.Name() + " does not have two.")
	}
	return nil
}

const auto = "auto"

// The values of the setting charts.
const withShuffles, onlyMeans, withMeans, onlyWitness = "test", "means", "means-test", "witness"

func showsShuffles(s view) bool {
	return s.Get("charts") == withShuffles || s.Get("charts") == withMeans
}

// classes are those of the last test while the machine has none of its own.
func classes(s view) []string {
	if d := s.Data(); d != nil && d.Train.Classes != nil {
		return d.Train.Classes
	}
	if s.Result != nil {
		return s.Result.Data.Train.Classes
	}
	return nil
}

func settings(s view) []pane.Setting {
	class := func(name, help string) pane.Setting {
		return pane.Setting{Name: name, Label: name, Options: append([]string{auto}, classes(s)...), Parse: pane.AnyText,
			Hidden: len(classes(s)) <= 2, Help: help}
	}
	return []pane.Setting{
		class("first", "One of the two classes that are compared."),
		class("second", "The other class."),
		{Name: "labels", Label: "labels", Options: []string{"true", "shuffled"},
			Help: "Shuffled labels make two samples of one distribution. Change the seed to shuffle again."},
		{Name: "permutations", Label: "shuffles", Options: strings.Fields("99 999 9999"), Initial: "999", Parse: pane.WholeBetween(9, 99_999),
			Help: "How often the labels are dealt out at random, to see how large MMD² gets by chance."},
		{Name: "charts", Label: "charts", Options: []string{withShuffles, onlyMeans, withMeans, onlyWitness},
			Help: "The witness beside the shuffles, each class's mean bump, the mean bumps beside the shuffles, or the witness alone. " +
				"Mean bumps need one feature."},
	}
}

type request struct {
	test  analysis.MMDRequest
	frame fitted.Framing
	means bool
}

type result struct {
	*analysis.MMD
	atPoints []float64 // the witness at each point of Set
	// The witness over the input space, for one or two features.
	frame *fitted.Frame
	heat  *figure.Heat
	curve figure.Series
	means []figure.Series // each class's mean bump, for one feature
	// How far the means would reach down and up if values of k with opposite signs did not cancel.
	reach [2]float64
}

func newRequest(s view) request {
	e, charts := s.Experiment, 1
	if showsShuffles(s) {
		charts++
	}
	return request{
		analysis.MMDRequest{
			Source: e.Source, Kernel: e.Kernel, Classes: [2]string{s.Get("first"), s.Get("second")},
			Permutations: int(s.Number("permutations")), Shuffled: s.Get("labels") == "shuffled",
		},
		fitted.Framing{Source: e.Source, Size: plot.Grid(charts, s.ChartArea(0))[0].Size().Sub(image.Pt(0, 1)), Bare: s.Area.X < 70},
		s.Get("charts") == onlyMeans || s.Get("charts") == withMeans,
	}
}

func (r request) run(ctx context.Context, w *analysis.Workspace, _ func(*result)) (*result, error) {
	d, err := w.Data(ctx, r.test.Source)
	if err != nil {
		return nil, err
	}
	if err := pane.CheckValid(ctx, w, r.test.Source, r.test.Kernel); err != nil {
		return nil, err
	}
	for side, name := range r.test.Classes {
		// A choice may be left over from other data, or meet the other choice on its way through the classes.
		if !slices.Contains(d.Train.Classes, name) || side == 1 && name == r.test.Classes[0] {
			r.test.Classes[side] = ""
		}
	}
	out := new(result)
	if out.MMD, err = w.MMD(ctx, r.test); err != nil {
		return nil, err
	}
	if out.atPoints, err = out.Witness(ctx, out.Set.Data()); err != nil || !d.Train.IsDense() || d.Train.Points().Dim > 2 {
		return out, err
	}
	if out.frame, err = r.frame.Build(ctx, w); err != nil {
		return nil, err
	}
	switch {
	case !out.frame.OneFeature():
		out.heat, err = out.frame.Heat(ctx, out.Witness)
	case r.means:
		err = out.addMeans(ctx)
	default:
		out.curve, err = out.frame.Curve(ctx, out.Witness)
	}
	return out, err
}

func (r *result) addMeans(ctx context.Context) error {
	for side, class := range r.Pair {
		curve, err := r.frame.Curve(ctx, func(ctx context.Context, x datasets.Data) ([]float64, error) {
			means, below, err := r.MeanBump(ctx, side, x)
			for i, mean := range means {
				r.reach = [2]float64{min(r.reach[0], below[i]), max(r.reach[1], mean-below[i])}
			}
			return means, err
		})
		if err != nil {
			return err
		}
		curve.Name, curve.Ink = "", figure.Ink(class)
		r.means = append(r.means, curve)
	}
	return nil
}
