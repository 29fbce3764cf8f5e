package tui

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/geometry"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/plot"
)

// liftPane shows the points in three dimensions, where a plane can part them.
type liftPane struct{}

const (
	rotateMode = "rotate"
	// componentSample bounds the points from which kernel principal components are found.
	componentSample = 300
)

func (liftPane) name() string { return "lift" }

func (liftPane) settings(scene) []setting {
	return []setting{
		{name: "lift", label: "lift", options: strings.Fields("squares radius product kpca"),
			help: "Squares is the map of (x·z)². Radius and product add one feature as height. kpca shows the current kernel's three main directions."},
		{name: "edge", label: "edge-on", options: []string{"no", "yes"}, help: "Looks along the plane, so that it shrinks to a line."},
		{name: "turn", initial: "30", parse: numberBetween(-360, 360), hidden: true},
		{name: "tilt", initial: "20", parse: numberBetween(-90, 90), hidden: true},
	}
}

func (liftPane) bindings() []binding {
	edgeOn := on("v", "edge-on", "turn the plane edge-on, or back", func(l *lab) {
		l.complain(l.set("edge", cycle([]string{"no", "yes"}, l.scene().get("edge"), 1)))
	})
	return append([]binding{on("r", "rotate", "rotate the view with the arrows", func(l *lab) { l.mode = rotateMode }), edgeOn},
		inMode(rotateMode, "r", arrows("rotate", "turn and tilt", (*lab).rotate), edgeOn)...)
}

// rotate leaves no mark in the undo history.
func (l *lab) rotate(dx, dy int) {
	r, ok := l.slot().result.(*liftResult)
	if !ok {
		return
	}
	s := l.scene()
	camera := r.camera(s)
	for name, value := range map[string]string{
		"edge": "no",
		"turn": exact(math.Round(math.Remainder(camera.Turn+10*float64(dx), 360))),
		"tilt": exact(min(max(camera.Tilt+10*float64(dy), -90), 90)),
	} {
		s.state, _ = s.with(name, value) // each is in range
	}
	l.state = s.state
}

type liftRequest struct {
	exp   experiment.Experiment // with a kernel only for kpca
	lift  string
	stage stageKey
}

type liftResult struct {
	answer
	*field
	name   string
	lifted *geometry.Lifted
	cube   geometry.Cube
	share  float64 // of the variance, for kpca
}

func (r *liftResult) Bytes() int { return r.field.Bytes() + 80*len(r.cube.Points) }

func (liftPane) places(s scene) []image.Rectangle {
	if s.paper {
		s.area.X = 4 * s.area.Y // two squares
	}
	return plot.Grid(2, s.chartArea(2))
}

func (p liftPane) request(s scene) request {
	r := liftRequest{exp: s.exp, lift: s.get("lift"), stage: stageKey{source: s.exp.Source, size: p.places(s)[1].Size(), bare: s.area.X < 70}}
	if r.lift != "kpca" {
		r.exp.Kernel = "linear"
	}
	return r
}

func (r liftRequest) run(ctx context.Context, b *experiment.Bench, _ func(result)) (result, error) {
	return experiment.Cached(ctx, b, r.exp.Source, r, func() (*liftResult, error) {
		s, err := r.stage.build(ctx, b)
		if err != nil {
			return nil, err
		}
		train, out := s.data.Train, &liftResult{name: r.lift}
		if len(train.Classes) != 2 {
			return nil, toRings(fmt.Sprintf("One plane parts two classes, and %s has %d.", r.exp.Name(), len(train.Classes)))
		}
		lift := map[string]geometry.Lift{"squares": geometry.Squares(), "radius": geometry.Radius(), "product": geometry.Product()}[r.lift]
		if r.lift == "kpca" {
			if lift, out.share, err = r.components(ctx, b); err != nil {
				return nil, err
			}
		} else if train.X.Dim != 2 {
			return nil, toRings(fmt.Sprintf("This lift starts from two features, and %s has %d. The kpca lift takes any number.", r.exp.Name(), train.X.Dim))
		}
		o := r.exp.Options()
		o.MaxIterations = 100_000
		if out.lifted, err = lift.Separate(ctx, train, o); err != nil {
			return nil, err
		}
		out.cube = out.lifted.Cube()
		out.field, err = s.field(ctx, out.lifted.Classify, out.lifted.Fit.Rows, out.lifted.Prediction.Class)
		return out, err
	})
}

func (r liftRequest) components(ctx context.Context, b *experiment.Bench) (geometry.Lift, float64, error) {
	k, d, err := b.Resolve(ctx, r.exp.Source, r.exp.Kernel)
	if err != nil {
		return geometry.Lift{}, 0, err
	}
	if verdictAlone(ctx, b, r.exp, d) == engine.Refuted {
		return geometry.Lift{}, 0, &inapplicable{nickname(k) + " is not a valid kernel, so it has no feature space to look into.", "switch to the RBF kernel", []string{"--kernel", "rbf"}}
	}
	return geometry.Components(ctx, k, d.Train.Sample(componentSample, r.exp.Seed).X)
}

func (r *liftResult) camera(s scene) geometry.Camera {
	if s.get("edge") == "yes" {
		return r.cube.EdgeOn()
	}
	return geometry.Camera{Turn: s.number("turn"), Tilt: s.number("tilt")}
}

func (p liftPane) draw(s scene, latest result) picture {
	r, t := latest.(*liftResult), s.theme
	labels, flat := r.lifted.Labels, r.chart()
	out := picture{
		title:  "Lifted to (" + strings.Join(labels[:], ", ") + "), and back",
		charts: []figure.Chart{r.space(r.camera(s), p.places(s)[0].Size()), flat},
		legend: append(plot.Legend(t, []figure.Chart{flat}), plot.Sample(t, figure.Series{Line: figure.Solid, Ink: figure.Accent})+t.Paint(look.Muted, " plane"), t.Paint(look.Muted, "dim is far")),
		table:  r.table,
	}
	ranges, apart := r.heights()
	accuracy := r.lifted.Prediction.Accuracy(r.data.Train.Y)
	out.note = fmt.Sprintf("A flat plane up there gets %s right, and comes back down as the boundary on the right.", percent(accuracy))
	for class, span := range ranges {
		name := t.Tint(t.Palette.Class(class).Ink, t.Clip(r.data.Train.Classes[class], 14))
		out.below = append(out.below, fmt.Sprintf("%s %s %s to %s", t.Paint(look.Muted, labels[2]+" of"), name, brief(span[0]), brief(span[1])))
	}
	switch {
	case r.name == "squares":
		out.note += " It is the fit of the kernel (x·z)²."
		out.below = t.Block(t.Wrap(look.Muted, r.equation(), s.area.X), s.area.X, 2)
	case r.name == "kpca":
		out.note += fmt.Sprintf(" These three directions hold %.0f%% of the variance.", 100*r.share)
		out.below = t.Block(t.Wrap(look.Muted, r.equation(), s.area.X), s.area.X, 2)
	case apart:
		out.note = fmt.Sprintf("The two ranges of %s do not overlap, so this one feature alone separates the classes. The plane gets %s right.", labels[2], percent(accuracy))
	default:
		out.note = fmt.Sprintf("The two ranges of %s overlap, so it does not separate the classes alone. With x₁ and x₂, the plane gets %s right.", labels[2], percent(accuracy))
	}
	return out
}

func (r *liftResult) equation() string {
	text := ""
	for axis, w := range r.lifted.W {
		text += " " + signed(w) + "·" + r.lifted.Labels[axis]
	}
	return "The plane is 0 =" + strings.Replace(text, "+", "", oneIf(r.lifted.W[0] >= 0)) + " " + signed(r.lifted.Fit.Model.Bias[0])
}

// heights returns each class's range of the third coordinate.
func (r *liftResult) heights() (ranges [2][2]float64, apart bool) {
	ranges = [2][2]float64{{math.Inf(1), math.Inf(-1)}, {math.Inf(1), math.Inf(-1)}}
	for i, class := range r.data.Train.Y {
		height := r.lifted.Points.Row(i)[2]
		ranges[class] = [2]float64{min(ranges[class][0], height), max(ranges[class][1], height)}
	}
	return ranges, ranges[0][1] < ranges[1][0] || ranges[1][1] < ranges[0][0]
}

func (r *liftResult) table() figure.Table {
	t, train := figure.Table{Header: slices.Concat([]string{"class"}, r.lifted.Labels[:], []string{"decision", "row"})}, r.data.Train
	for i, class := range train.Y {
		t.Rows = append(t.Rows, append(numberRow(train.Classes[class], r.lifted.Points.Row(i)...), figure.Number(r.lifted.Prediction.Decision[i]), figure.Number(i+1)))
	}
	return t
}
