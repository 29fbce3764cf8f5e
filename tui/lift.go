package tui

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r3"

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

// space draws the cube as the camera sees it.
func (r *liftResult) space(camera geometry.Camera, cells image.Point) figure.Chart {
	const reach = 1.62 // the cube's corners pass this only at steep tilts
	w, h := float64(cells.X*plot.DotsAcross), float64(cells.Y*plot.DotsDown)
	across, up := reach*w/min(w, h), reach*h/min(w, h)
	if w < h {
		across, up = 1.45, 1.45*h/w
	}
	chart := figure.Chart{X: figure.Axis{Min: -across, Max: across, Hidden: true}, Y: figure.Axis{Min: -up, Max: up, Hidden: true}, Equal: true}
	lines := func(segments []geometry.Segment, ink figure.Ink, line figure.Line) figure.Series {
		s := figure.Series{Ink: ink, Line: line}
		for _, segment := range segments {
			x0, y0, _ := camera.See(segment[0])
			x1, y1, _ := camera.See(segment[1])
			s.X, s.Y = append(s.X, math.NaN(), x0, x1), append(s.Y, math.NaN(), y0, y1)
		}
		return s
	}
	outline, hatching := r.cube.Plane()
	edges := geometry.Edges()
	chart.Series = []figure.Series{lines(edges, figure.Muted, figure.Dotted), lines(hatching, figure.Accent, figure.Dotted), lines(outline, figure.Accent, figure.Solid)}
	for axis, label := range r.lifted.Labels {
		// Each axis is named at the middle of its lowest edge, or its leftmost for the height.
		out := func(e geometry.Segment) float64 {
			x, y, _ := camera.See(r3.Scale(0.5, r3.Add(e[0], e[1])))
			return map[bool]float64{true: x, false: y}[axis == 2]
		}
		edge := slices.MinFunc(edges[4*axis:4*axis+4], func(a, b geometry.Segment) int { return cmp.Compare(out(a), out(b)) })
		at := r3.Scale(0.5, r3.Add(edge[0], edge[1]))
		if axis == 2 {
			at = edge[1]
		}
		x, y, _ := camera.See(at)
		chart.Series = append(chart.Series, figure.Series{X: []float64{max(x-0.25, -across)}, Y: []float64{min(max(y+float64(axis/2)*0.4-0.2, -up), up)}, Ink: figure.Plain, EndLabel: label})
	}

	var seen geometry.Places
	far := make([]figure.Series, 2)
	alpha := alphas(r.lifted.Fit, len(r.predicted))
	for row, p := range r.cube.Points {
		x, y, depth := camera.See(p)
		if class := r.data.Train.Y[row]; depth > 0 && alpha[row] == 0 {
			far[class] = figure.Series{X: append(far[class].X, x), Y: append(far[class].Y, y), Ink: figure.Ink(class), Mark: figure.Far}
			x = math.NaN()
		}
		seen.X, seen.Y = append(seen.X, x), append(seen.Y, y)
	}
	chart.Series = slices.Concat(chart.Series, far, scatter(r.data.Train, seen, r.support, r.predicted))
	return chart
}

func (r *liftResult) table() figure.Table {
	t, train := figure.Table{Header: slices.Concat([]string{"class"}, r.lifted.Labels[:], []string{"decision", "row"})}, r.data.Train
	for i, class := range train.Y {
		t.Rows = append(t.Rows, append(numberRow(train.Classes[class], r.lifted.Points.Row(i)...), figure.Number(r.lifted.Prediction.Decision[i]), figure.Number(i+1)))
	}
	return t
}
