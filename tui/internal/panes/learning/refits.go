package learning

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/figure/contour"
	"kernellab/internal/report/charts"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/pane"
)

// refits is the answers of many models at the same places.
type refits struct {
	exp     experiment.Experiment
	data    *analysis.Data
	frame   *fitted.Frame // of a plane, in which the boundaries are drawn; else nil
	places  datasets.Data // not scaled
	along   []float64     // the places, if the data has one feature; else nil
	truth   datasets.Set  // without noise, if that is known and can be drawn
	answers []engine.Prediction
	done    bool
}

// How many places are asked: along a curve, along each side of a plane, and among the rows of other data.
const curvePlaces, planePlaces, rowPlaces = 200, 56, 60

func (r request) runRefits(ctx context.Context, w *analysis.Workspace, show func(*result)) (_ *result, err error) {
	out := refits{exp: r.exp}
	if out.data, err = w.DataFor(ctx, r.exp); err != nil {
		return nil, err
	}
	switch raw := out.data.Raw; {
	case raw.Points().Dim == 1:
		err = out.layCurve(ctx, w)
	case raw.Points().Dim == 2 && !r.exp.Regresses():
		err = out.layPlane(ctx, w, r.size)
	default:
		out.places = raw.Sample(rowPlaces, r.exp.Seed).X
	}
	if err != nil {
		return nil, err
	}
	out.answers, err = w.RefitAll(ctx, r.exp, out.places, func(answers []engine.Prediction) {
		draft := out
		draft.answers = answers
		show(&result{draft})
	})
	out.done = true
	return &result{out}, err
}

func (r *refits) layCurve(ctx context.Context, w *analysis.Workspace) (err error) {
	if analysis.Renewable(r.exp.Source) && r.exp.Builtin().Numeric && r.exp.Regresses() {
		r.truth, err = w.Truth(ctx, r.exp)
	}
	x := charts.Around("", r.data.Raw.Points().Values, r.truth.Points().Values)
	r.along = floats.Span(make([]float64, curvePlaces), x.Min, x.Max)
	r.places = datasets.Points{Dim: 1, Values: r.along}
	return err
}

func (r *refits) layPlane(ctx context.Context, w *analysis.Workspace, size image.Point) (err error) {
	if r.frame, err = (fitted.Framing{Source: r.exp.Source, Size: size}).Build(ctx, w); err != nil {
		return err
	}
	places := datasets.Points{Dim: 2}
	for i := range planePlaces * planePlaces {
		x, y := r.inPlane(float64(i%planePlaces), float64(i/planePlaces))
		places.Values = append(places.Values, x, y)
	}
	r.places = places
	return nil
}

// inPlane turns a column and a row of the places into coordinates.
func (r refits) inPlane(column, row float64) (x, y float64) {
	along := func(a figure.Axis, at float64) float64 { return a.Min + (a.Max-a.Min)*at/(planePlaces-1) }
	return along(r.frame.Window.X, column), along(r.frame.Window.Y, row)
}

func (r refits) draw(s view) pane.Picture {
	title, source := fmt.Sprintf("%d refits, on resamples", len(r.answers)), "a resample of the rows"
	if analysis.Renewable(r.exp.Source) {
		title, source = fmt.Sprintf("%d refits, on fresh samples", len(r.answers)), "a fresh sample"
	}
	if withheld(s) {
		title = "One fit, to one sample"
	}
	var c figure.Chart
	switch {
	case r.frame != nil:
		c = r.boundaries()
	case r.along != nil:
		c = r.curves(withheld(s))
	default:
		c = r.sortedRows()
	}
	p := picture(s, title, c, r.table)
	fact, spread := r.spread()
	p.Facts = []pane.Fact{fact}
	if r.done {
		p.Note = fmt.Sprintf("Each line is the same model, fitted to %s. %s Such change is its variance.", source, spread)
	}
	if r.done && r.frame == nil && r.along == nil {
		p.Note += fmt.Sprintf(" Up to %d rows are drawn.", rowPlaces)
	}
	if r.done && r.frame == nil && len(r.data.Train.Classes) > 2 {
		p.Note += " f is above 0 where a refit gives the majority's class."
	}
	return p
}

// spread says how far the refits differ at the places, as a figure and in a sentence.
func (r refits) spread() (pane.Fact, string) {
	n, sum := r.places.Len(), 0.0
	for i := range n {
		if r.exp.Regresses() {
			sum += stat.PopVariance(analysis.DecisionsAt(r.answers, i), nil)
		} else {
			_, dissent := analysis.MajorityAt(r.answers, i)
			sum += dissent
		}
	}
	if r.exp.Regresses() {
		std := format.Brief(math.Sqrt(sum / float64(n)))
		return pane.Fact{Name: "spread", Label: "std of f", Value: std}, "They differ from their mean by about " + std + "."
	}
	share := format.Percent(sum / float64(n))
	sentence := "In this picture, " + share + " of their answers differ from the majority's."
	return pane.Fact{Name: "spread", Label: "disagree", Value: share}, sentence
}

// heights returns each refit's f, or for more than two classes, how far f favours the class that most refits give.
func (r refits) heights(place int) []float64 {
	f := analysis.DecisionsAt(r.answers, place)
	if len(r.data.Train.Classes) > 2 {
		class, _ := analysis.MajorityAt(r.answers, place)
		for i, p := range r.answers {
			if p.Class[place] != class {
				f[i] = -math.Abs(f[i])
			}
		}
	}
	return f
}

// overlay draws each refit through the given places, with their mean on top.
func (r refits) overlay(x []float64, order []int) []figure.Series {
	series := make([]figure.Series, len(r.answers)+1)
	for _, place := range order {
		f := r.heights(place)
		for i, v := range append(f, stat.Mean(f, nil)) {
			series[i] = figure.Series{Name: "refit", X: x, Y: append(series[i].Y, v), Ink: trainInk, Line: figure.Solid}
		}
	}
	mean := &series[len(r.answers)]
	mean.Name, mean.Ink, mean.Front = "their mean", figure.Plain, true
	return series
}

func (r refits) inOrder() []int {
	order := make([]int, r.places.Len())
	for i := range order {
		order[i] = i
	}
	return order
}

func (r refits) curves(alone bool) figure.Chart {
	raw := r.data.Raw
	c := figure.Chart{Series: r.overlay(r.along, r.inOrder())}
	c.X = figure.Axis{Label: format.Feature(raw.FeatureName(0)), Min: r.along[0], Max: r.along[curvePlaces-1]}
	// The targets fix the scale, so that wild refits leave the chart and do not flatten it.
	c.Y = charts.Around("f", raw.Target)
	if raw.Target == nil {
		c.Y = charts.Around("f", c.Series[len(r.answers)].Y, []float64{-1, 1})
	}
	room := (c.Y.Max - c.Y.Min) / 5
	c.Y.Min, c.Y.Max = c.Y.Min-room, c.Y.Max+room
	if alone {
		c.Series = c.Series[:1]
		c.Series[0].Name = "f"
		c.Series = append(c.Series, figure.Series{Name: "its points", X: raw.Points().Values, Y: raw.Target, Ink: thirdInk, Mark: figure.Point})
	}
	if r.truth.Target != nil {
		x, order := slices.Clone(r.truth.Points().Values), make([]int, r.truth.Len())
		floats.Argsort(x, order)
		truth := figure.Series{Name: "truth", X: x, Y: r.truth.Select(order).Target, Ink: heldOutInk, Line: figure.Solid, Front: true}
		c.Series = append(c.Series, truth)
	}
	return c
}

func (r refits) sortedRows() figure.Chart {
	order, means := r.inOrder(), make([]float64, r.places.Len())
	for i := range means {
		means[i] = stat.Mean(r.heights(i), nil)
	}
	floats.Argsort(means, order)
	x := make([]float64, len(order))
	for i := range x {
		x[i] = float64(i + 1)
	}
	c := figure.Chart{X: figure.Axis{Label: "rows, by mean f", Min: 1, Max: float64(len(x))}.Usable(), Series: r.overlay(x, order)}
	var all []float64
	for _, s := range c.Series {
		all = append(all, s.Y...)
	}
	c.Y = charts.Around("f", all)
	if !r.exp.Regresses() {
		c.Series = append(c.Series, figure.Series{Name: "f = 0", X: x, Y: make([]float64, len(x)), Ink: heldOutInk, Line: figure.Dotted})
	}
	return c
}

// boundaries draws each refit's, over the experiment's own points.
func (r refits) boundaries() figure.Chart {
	c, train := r.frame.Chart(), r.data.Train
	lines := figure.Series{Name: "boundaries", Ink: figure.Plain, Line: figure.Solid}
	for _, p := range r.answers {
		for class := 1; class < max(len(train.Classes), 2); class++ { // the first has no border of its own
			lead := make([]float64, len(p.Class))
			for i, f := range p.Decision {
				lead[i] = -math.Abs(f)
				if p.Class[i] == class {
					lead[i] = math.Abs(f)
				}
			}
			for _, curve := range contour.Lines(lead, planePlaces, planePlaces, 0) {
				for _, at := range append(curve, contour.Point{X: math.NaN()}) {
					x, y := r.inPlane(at.X, at.Y)
					lines.X, lines.Y = append(lines.X, x), append(lines.Y, y)
				}
			}
		}
	}
	c.Series = []figure.Series{{Name: "points", X: r.frame.Places.X, Y: r.frame.Places.Y, Ink: trainInk, Mark: figure.Point}}
	if train.Y != nil {
		c.Series = fitted.Scatter(train, r.frame.Places, nil, train.Y)[:len(train.Classes)]
	}
	c.Series = slices.Insert(c.Series, 0, lines)
	return c
}

// table has a row for each place, and a column for each refit: its f, or its class where there are more than two.
func (r refits) table() (t figure.Table) {
	grid, _ := r.places.(datasets.Points)
	t.Header = []string{"place"}
	if r.frame != nil || r.along != nil {
		t.Header = append(t.Header, r.data.Raw.Features...)
	}
	dim := len(t.Header) - 1
	for i := range r.answers {
		t.Header = append(t.Header, fmt.Sprint("refit_", i+1))
	}
	for place := range r.places.Len() {
		row := append(numbers(float64(place+1)), numbers(grid.Values[place*dim:][:dim]...)...)
		for _, p := range r.answers {
			if classes := r.data.Train.Classes; len(classes) > 2 {
				row = append(row, figure.Text(classes[p.Class[place]]))
			} else {
				row = append(row, figure.Number(p.Decision[place]))
			}
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
