// Package lift is the pane that shows the points in three dimensions, where a plane can separate them.
package lift

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/format"
	"kernellab/internal/geometry"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
	"kernellab/tui/internal/regions"
)

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[pane.None, request, result]{
		Info:     pane.Info{Name: "lift", Title: "Lift", Summary: "the points lifted into three dimensions"},
		Settings: settings, Bindings: bindings, Needs: needs,
		Request: newRequest, Run: request.run, Draw: draw,
	})
}

type (
	view   = pane.View[pane.None, result]
	handle = pane.Handle[pane.None, result]
)

const rotateMode = "rotate"

func needs(s view) []pane.Need {
	all := []pane.Need{pane.TwoClasses("One plane parts two classes"), pane.Model}
	if s.Get("lift") == "kpca" {
		return all
	}
	return append(all, func(e experiment.Experiment, d *analysis.Data) *pane.Inapplicable {
		if d.Train.X.Dim == 2 {
			return nil
		}
		return pane.ToRings(fmt.Sprintf("This lift starts from two features, and %s has %d. The kpca lift takes any number.", e.Name(), d.Train.X.Dim))
	})
}

func settings(view) []pane.Setting {
	return []pane.Setting{
		{Name: "lift", Label: "lift", Options: strings.Fields("squares radius product kpca"),
			Help: "Squares is the map of (x·z)². Radius and product add one feature as height. kpca shows the current kernel's three main directions."},
		{Name: "edge", Label: "edge-on", Options: []string{"no", "yes"}, Help: "Looks along the plane, so that it shrinks to a line."},
		{Name: "turn", Initial: "30", Parse: pane.NumberBetween(-360, 360), Hidden: true},
		{Name: "tilt", Initial: "20", Parse: pane.NumberBetween(-90, 90), Hidden: true},
	}
}

func bindings(h handle) []keys.Binding {
	edgeOn := keys.Try("v", "edge-on", "turn the plane edge-on, or back", func() error { return h.Cycle("edge", 1) })
	turn := keys.Arrows("rotate", "turn and tilt", func(by image.Point) error { return rotate(h, by) }).Only(h.HasResult)
	start := keys.On("r", "rotate", "rotate the view with the arrows", func() { h.SetMode(rotateMode) })
	return append([]keys.Binding{start, edgeOn}, h.InMode(rotateMode, "r", turn, edgeOn)...)
}

// rotate leaves no mark in the undo history.
func rotate(h handle, by image.Point) error {
	camera := h.Result.camera(h.View())
	return errors.Join(
		h.Adjust("edge", "no"),
		h.Adjust("turn", format.Exact(math.Round(math.Remainder(camera.Turn+10*float64(by.X), 360)))),
		h.Adjust("tilt", format.Exact(min(max(camera.Tilt+10*float64(by.Y), -90), 90))))
}

type request struct {
	exp   experiment.Experiment // with a kernel only for kpca
	lift  string
	frame regions.Key
}

type result struct {
	*regions.Map
	name   string
	lifted *geometry.Lifted
	cube   geometry.Cube
	share  float64 // of the variance, for kpca
}

func (r *result) Bytes() int { return r.Map.Bytes() + 80*len(r.cube.Points) }

func places(s view) []image.Rectangle {
	if s.Paper {
		s.Area.X = 4 * s.Area.Y // two squares
	}
	return plot.Grid(2, s.ChartArea(2))
}

func newRequest(s view) request {
	r := request{exp: s.Experiment, lift: s.Get("lift"), frame: regions.Key{Source: s.Experiment.Source, Size: places(s)[1].Size(), Bare: s.Area.X < 70}}
	if r.lift != "kpca" {
		r.exp.Kernel = "linear"
	}
	return r
}

func (r request) run(ctx context.Context, w *analysis.Workspace, _ func(*result)) (*result, error) {
	return analysis.Cached(ctx, w, r.exp.Source, r, func() (*result, error) {
		s, err := r.frame.Build(ctx, w)
		if err != nil {
			return nil, err
		}
		train, out := s.Data.Train, &result{name: r.lift}
		lift := map[string]geometry.Lift{"squares": geometry.Squares(), "radius": geometry.Radius(), "product": geometry.Product()}[r.lift]
		if r.lift == "kpca" {
			if lift, out.share, err = r.components(ctx, w); err != nil {
				return nil, err
			}
		}
		o := r.exp.Options()
		o.MaxIterations = 100_000
		if out.lifted, err = lift.Separate(ctx, train, o); err != nil {
			return nil, err
		}
		out.cube = out.lifted.Cube()
		out.Map, err = s.Classify(ctx, out.lifted.Classify, out.lifted.Fit.Rows, out.lifted.Prediction.Class)
		return out, err
	})
}

func (r request) components(ctx context.Context, w *analysis.Workspace) (geometry.Lift, float64, error) {
	k, _, err := w.Resolve(ctx, r.exp.Source, r.exp.Kernel)
	if err != nil {
		return geometry.Lift{}, 0, err
	}
	if w.Verdict(ctx, r.exp.Source, r.exp.Kernel) == engine.Refuted {
		return geometry.Lift{}, 0, &pane.Inapplicable{
			Reason: format.Kernel(k) + " is not a valid kernel, so it has no feature space to look into.",
			Offer:  "switch to the RBF kernel", Args: []string{"--kernel", "rbf"},
		}
	}
	return w.ComponentLift(ctx, r.exp.Source, r.exp.Kernel)
}

func (r *result) camera(s view) geometry.Camera {
	if s.Get("edge") == "yes" {
		return r.cube.EdgeOn()
	}
	return geometry.Camera{Turn: s.Number("turn"), Tilt: s.Number("tilt")}
}

func draw(s view) pane.Picture {
	r, t := s.Result, s.Theme
	labels, flat := r.lifted.Labels, r.Chart()
	out := pane.Picture{
		Title:  "Lifted to (" + strings.Join(labels[:], ", ") + "), and back",
		Charts: []figure.Chart{r.space(r.camera(s), places(s)[0].Size()), flat},
		Legend: append(plot.Legend(t, []figure.Chart{flat}), plot.Sample(t, figure.Series{Line: figure.Solid, Ink: figure.Accent})+t.Paint(look.Muted, " plane"), t.Paint(look.Muted, "dim is far")),
		Table:  r.table,
	}
	ranges, apart := r.heights()
	accuracy := r.lifted.Prediction.Accuracy(r.Data.Train.Y)
	out.Note = fmt.Sprintf("A flat plane up there gets %s right, and comes back down as the boundary on the right.", format.Percent(accuracy))
	for class, span := range ranges {
		name := t.Tint(t.Palette.Class(class).Ink, t.Clip(r.Data.Train.Classes[class], 14))
		out.Below = append(out.Below, fmt.Sprintf("%s %s %s to %s", t.Paint(look.Muted, labels[2]+" of"), name, format.Brief(span[0]), format.Brief(span[1])))
	}
	switch {
	case r.name == "squares":
		out.Note += " It is the fit of the kernel (x·z)²."
		out.Below = t.Block(t.Wrap(look.Muted, r.equation(), s.Area.X), s.Area.X, 2)
	case r.name == "kpca":
		out.Note += fmt.Sprintf(" These three directions hold %.0f%% of the variance.", 100*r.share)
		out.Below = t.Block(t.Wrap(look.Muted, r.equation(), s.Area.X), s.Area.X, 2)
	case apart:
		out.Note = fmt.Sprintf("The two ranges of %s do not overlap, so this one feature alone separates the classes. The plane gets %s right.", labels[2], format.Percent(accuracy))
	default:
		out.Note = fmt.Sprintf("The two ranges of %s overlap, so it does not separate the classes alone. With x₁ and x₂, the plane gets %s right.", labels[2], format.Percent(accuracy))
	}
	return out
}

func (r *result) equation() string {
	text := ""
	for axis, w := range r.lifted.W {
		text += " " + format.Signed(w) + "·" + r.lifted.Labels[axis]
	}
	return "The plane is 0 = " + strings.TrimPrefix(text[1:], "+") + " " + format.Signed(r.lifted.Fit.Model.Bias[0])
}

// heights returns each class's range of the third coordinate.
func (r *result) heights() (ranges [2][2]float64, apart bool) {
	ranges = [2][2]float64{{math.Inf(1), math.Inf(-1)}, {math.Inf(1), math.Inf(-1)}}
	for i, class := range r.Data.Train.Y {
		height := r.lifted.Points.Row(i)[2]
		ranges[class] = [2]float64{min(ranges[class][0], height), max(ranges[class][1], height)}
	}
	return ranges, ranges[0][1] < ranges[1][0] || ranges[1][1] < ranges[0][0]
}

func (r *result) table() figure.Table {
	t, train := figure.Table{Header: slices.Concat([]string{"class"}, r.lifted.Labels[:], []string{"decision", "row"})}, r.Data.Train
	for i, class := range train.Y {
		t.Rows = append(t.Rows, append(pane.Row(train.Classes[class], r.lifted.Points.Row(i)...), figure.Number(r.lifted.Prediction.Decision[i]), figure.Number(i+1)))
	}
	return t
}
