package tui

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	tea "charm.land/bubbletea/v2"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

// gramPane shows K itself. In its mode the cursor is on row i and column j of the picture.
type gramPane struct{}

const gramMode = "cursor"

// At most this many points are drawn, evenly spread over the classes.
const gramOnScreen, gramOnPaper = 200, 1000

func (gramPane) name() string { return "gram" }

func (gramPane) settings(scene) []setting { return nil }

func (gramPane) bindings() []binding {
	start := on("p", "cursor", "a cursor that names each pair and its value; or click", func(l *lab) { l.mode, l.cursor = gramMode, cursor{j: 1} })
	return append([]binding{start}, inMode(gramMode, "p", arrows("move", "move the cursor", func(l *lab, dx, dy int) {
		if r, ok := l.slot().result.(*gramResult); ok {
			l.cursor.i, l.cursor.j = r.clamp(l.cursor.i+dy), r.clamp(l.cursor.j+dx)
		}
	}))...)
}

func (gramPane) point(l *lab, _ tea.MouseMsg, cell, size image.Point) {
	if r, ok := l.slot().result.(*gramResult); ok {
		l.mode, l.cursor = gramMode, cursor{i: (2*cell.Y + 1) * len(r.rows) / (2 * size.Y), j: (2*cell.X + 1) * len(r.rows) / (2 * size.X)}
	}
}

type gramRequest struct {
	source experiment.Source
	kernel string
	most   int
}

type gramResult struct {
	answer
	data *experiment.Data
	rows []int // the points drawn, sorted by class
	k    *mat.Dense
	// Similarities are k(x, z)/√(k(x, x)·k(z, z)) between different points.
	typical, least  float64
	within, between float64
}

func (r *gramResult) Bytes() int { return 8*len(r.rows)*len(r.rows) + r.data.Bytes() }

func (r *gramResult) clamp(at int) int { return min(max(at, 0), len(r.rows)-1) }

func (gramPane) request(s scene) request {
	if s.paper {
		return gramRequest{s.exp.Source, s.exp.Kernel, gramOnPaper}
	}
	return gramRequest{s.exp.Source, s.exp.Kernel, gramOnScreen}
}

func (r gramRequest) run(ctx context.Context, b *experiment.Bench, _ func(result)) (result, error) {
	return experiment.Cached(ctx, b, r.source, r, func() (*gramResult, error) {
		k, d, err := b.Resolve(ctx, r.source, r.kernel)
		if err != nil {
			return nil, err
		}
		sorted := slices.Concat(d.Train.SortedRows()...)
		out := &gramResult{data: d, rows: make([]int, min(len(sorted), r.most))}
		for i := range out.rows {
			out.rows[i] = sorted[i*len(sorted)/len(out.rows)]
		}
		out.chain()
		if out.k, err = engine.Gram(ctx, k, d.Train.X.Select(out.rows)); err != nil {
			return nil, err
		}
		out.measure()
		return out, nil
	})
}

func (r *gramResult) class(at int) int {
	if r.data.Train.Y == nil {
		return 0
	}
	return r.data.Train.Y[r.rows[at]]
}

// chain orders each class so that every point is followed by its nearest, which turns speckle into bands.
func (r *gramResult) chain() {
	x := r.data.Train.X
	for at := 1; at < len(r.rows); at++ {
		nearest, least := at, math.Inf(1)
		for next := at; next < len(r.rows) && r.class(next) == r.class(at-1); next++ {
			// A few coordinates are enough for an order, however many there are.
			if d := floats.Distance(x.Row(r.rows[at-1])[:min(x.Dim, 64)], x.Row(r.rows[next])[:min(x.Dim, 64)], 1); d < least {
				nearest, least = next, d
			}
		}
		r.rows[at], r.rows[nearest] = r.rows[nearest], r.rows[at]
	}
}

func (r *gramResult) measure() {
	var sums, counts [2]float64
	r.least = math.Inf(1)
	for i := range r.rows {
		for j, v := range r.k.RawRowView(i) {
			if i == j {
				continue
			}
			across := oneIf(r.class(i) != r.class(j))
			sums[across], counts[across] = sums[across]+v, counts[across]+1
			similarity := v / math.Sqrt(r.k.At(i, i)) / math.Sqrt(r.k.At(j, j))
			r.typical, r.least = r.typical+math.Abs(similarity), min(r.least, similarity)
		}
	}
	r.typical /= float64(len(r.rows)) // the weight of a row's other entries against its own
	r.within, r.between = sums[0]/counts[0], sums[1]/counts[1]
}

func (gramPane) draw(s scene, latest result) picture {
	r := latest.(*gramResult)
	n, values, train := float64(len(r.rows)), r.k.RawMatrix().Data, r.data.Train
	chart := figure.Chart{
		X: figure.Axis{Max: n, Ticks: []figure.Tick{}}, Y: figure.Axis{Max: n, Ticks: []figure.Tick{}}, Equal: true,
		Heat: &figure.Heat{W: len(r.rows), H: len(r.rows), Values: values, Min: min(slices.Min(values), 0), Max: slices.Max(values), Label: "k"},
	}
	for first, at := 0, 1; at <= len(r.rows) && train.Y != nil; at++ {
		if at == len(r.rows) || r.class(at) != r.class(first) {
			middle, name := float64(first+at)/2, train.Classes[r.class(first)]
			chart.X.Ticks, chart.Y.Ticks = append(chart.X.Ticks, figure.Tick{At: middle, Label: name}), append(chart.Y.Ticks, figure.Tick{At: n - middle, Label: name})
			first = at
		}
	}
	p := picture{title: "Gram matrix, sorted by class", note: r.notice(), table: r.table}
	if len(r.rows) < train.Len() {
		p.title = fmt.Sprintf("Gram matrix of %d of %d points, by class", len(r.rows), train.Len())
	}
	if i, j := r.clamp(s.cursor.i), r.clamp(s.cursor.j); s.mode == gramMode {
		chart.Series = []figure.Series{{X: []float64{float64(j) + 0.5}, Y: []float64{n - float64(i) - 0.5}, Ink: figure.Plain, Mark: figure.Cursor}}
		p.panel = r.pairPanel(s, i, j)
	}
	p.charts = []figure.Chart{chart}
	return p
}

func (r *gramResult) pairPanel(s scene, i, j int) *look.Box {
	t, train := s.theme, r.data.Train
	var lines []string
	for side, at := range []int{i, j} {
		class, x := "", train.X.Row(r.rows[at])
		if train.Y != nil {
			class = t.Tint(t.Palette.Class(r.class(at)).Ink, train.Classes[r.class(at)])
		}
		place := "  (" + brief(x[0])
		if len(x) > 1 {
			place += ", " + brief(x[1])
		}
		if len(x) > 2 {
			place += ", …"
		}
		lines = append(lines, t.Spread("xz"[side:side+1]+" "+r.data.Row(r.rows[at]), class, s.sideWidth), t.Paint(look.Muted, place+")"))
	}
	return &look.Box{Title: "Pair", Lines: append(lines, t.Spread(t.Paint(look.Strong, "k(x, z)"), t.Paint(look.Strong, fmt.Sprintf("%.6g", r.k.At(i, j))), s.sideWidth))}
}

func (r *gramResult) notice() string {
	switch {
	case r.typical < 1 && len(r.rows) > 4:
		return "K is nearly the identity: each point resembles only itself, so the fit memorises the points and says little between them. It overfits."
	case r.least > 0.9:
		return fmt.Sprintf("K is nearly constant: even the least alike pair has similarity %.3f, so the fit can hardly tell points apart. It underfits.", math.Floor(1000*r.least)/1000)
	case math.IsNaN(r.between) || math.IsNaN(r.within):
		return "Each entry is k(xᵢ, xⱼ), the similarity of one pair. This matrix is all that an SVM sees of the points."
	}
	return fmt.Sprintf("k averages %s within a class and %s between classes. This matrix is all that the SVM sees of the points.", brief(r.within), brief(r.between))
}

func (r *gramResult) table() figure.Table {
	t := figure.Table{Header: []string{"point"}}
	for i, row := range r.rows {
		t.Header, t.Rows = append(t.Header, r.data.Row(row)), append(t.Rows, numberRow(r.data.Row(row), r.k.RawRowView(i)...))
	}
	return t
}
