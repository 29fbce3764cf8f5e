// Package gram is the pane that shows K itself.
package gram

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/base/plain"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/pane"
)

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[cursor, request, result]{
		Info:     pane.Info{Name: "gram", Title: "Gram", Summary: "the Gram matrix as a heat map"},
		Settings: settings, Bindings: bindings, Point: point,
		Scope:   func(s view) pane.Scope { return pane.Scope{NoMachine: !s.InStep} },
		Request: newRequest, Run: request.run, Draw: draw,
	})
}

type (
	view   = pane.View[cursor, result]
	handle = pane.Handle[cursor, result]
)

// cursor is on a row and a column of the picture.
type cursor struct{ row, column int }

const cursorMode = "cursor"

// At most this many points are drawn, evenly spread over the classes.
const onScreen, onPaper = 200, 1000

func settings(view) []pane.Setting {
	return []pane.Setting{{Name: "pair", Parse: checkPair, Hidden: true}}
}

func bindings(h handle) []keys.Binding {
	start := keys.On("p", "cursor", "a cursor that names each pair and its value; or click", func() {
		first := cursor{column: 1}
		if at, set := h.Result.chosen(h.View()); set {
			first = at
		}
		h.SetMode(cursorMode)
		*h.State = first
	})
	move := keys.Arrows("move", "move the cursor", func(by image.Point) error {
		*h.State = cursor{h.Result.clamp(h.State.row + by.Y), h.Result.clamp(h.State.column + by.X)}
		return nil
	})
	return append([]keys.Binding{start}, h.InMode(cursorMode, "p", move.Only(h.HasResult))...)
}

func point(h handle, c pane.Click) error {
	n := len(h.Result.Rows)
	h.SetMode(cursorMode)
	*h.State = cursor{(2*c.Cell.Y + 1) * n / (2 * c.Size.Y), (2*c.Cell.X + 1) * n / (2 * c.Size.X)}
	return nil
}

type request struct {
	source experiment.Source
	kernel string
	most   int
	// For texts, whose shared pieces are part of the result: the cursor, or else the setting pair.
	cursor cursor
	inMode bool
	pair   string
}

type result struct {
	*analysis.Gram
	shared *sharedPieces
}

func (r *result) clamp(at int) int { return min(max(at, 0), len(r.Rows)-1) }

func newRequest(s view) request {
	r := request{source: s.Experiment.Source, kernel: s.Experiment.Kernel, most: onScreen}
	if s.Paper {
		r.most = onPaper
	}
	if s.Kind() == datasets.KindTexts {
		r.cursor, r.inMode, r.pair = s.State, s.Mode == cursorMode, s.Get("pair")
	}
	return r
}

func (r request) run(ctx context.Context, w *analysis.Workspace, _ func(*result)) (*result, error) {
	g, err := w.Gram(ctx, r.source, r.kernel, r.most)
	if err != nil {
		return nil, err
	}
	out := &result{Gram: g}
	if at, shown := out.cursorAt(r.inMode, r.cursor, r.pair); shown {
		out.shared, err = out.sharedAt(ctx, r.kernel, at)
	}
	return out, err
}

func draw(s view) pane.Picture {
	r := s.Result
	n, values, train := float64(len(r.Rows)), r.K.RawMatrix().Data, r.Data.Train
	wide := n >= 4 && n <= 8 // square cells would be too narrow for their values
	chart := figure.Chart{
		X: figure.Axis{Max: n, Ticks: []figure.Tick{}}, Y: figure.Axis{Max: n, Ticks: []figure.Tick{}}, Equal: !wide || s.Paper,
		Heat: &figure.Heat{W: len(r.Rows), H: len(r.Rows), Values: values, Min: min(slices.Min(values), 0), Max: slices.Max(values), Label: "k"},
	}
	tick := func(at float64, name string) {
		chart.X.Ticks = append(chart.X.Ticks, figure.Tick{At: at, Label: name})
		chart.Y.Ticks = append(chart.Y.Ticks, figure.Tick{At: n - at, Label: name})
	}
	names := r.names(s)
	for at, name := range names {
		tick(float64(at)+0.5, name)
	}
	for first, at := 0, 1; at <= len(r.Rows) && train.Y != nil && names == nil; at++ {
		if at == len(r.Rows) || r.Class(at) != r.Class(first) {
			tick(float64(first+at)/2, train.Classes[r.Class(first)])
			first = at
		}
	}
	p := pane.Picture{Title: "Gram matrix, sorted by class", Note: r.notice(), Table: r.table}
	if len(r.Rows) < train.Len() {
		p.Title = fmt.Sprintf("Gram matrix of %d of %d points, by class", len(r.Rows), train.Len())
	}
	if train.Y == nil {
		p.Title, _, _ = strings.Cut(p.Title, ",")
	}
	if at, shown := r.chosen(s); shown {
		if r.shared != nil {
			at = r.shared.at
			p.Below, p.Note = r.shared.lines(s), r.shared.notice()
		}
		i, j := at.row, at.column
		chart.Series = []figure.Series{{X: []float64{float64(j) + 0.5}, Y: []float64{n - float64(i) - 0.5},
			Ink: figure.Plain, Mark: figure.Cursor}}
		if s.Mode == cursorMode {
			p.Panel = r.pairPanel(s, i, j)
		} else {
			x, z := r.rowName(s, i), r.rowName(s, j)
			if names != nil {
				x, z = names[i], names[j]
			}
			p.Below = append(p.Below, s.Inline(x+" and "+z+": k(x, z) =", fmt.Sprintf("%.6g", r.K.At(i, j))))
		}
	}
	p.Charts = []figure.Chart{chart}
	return p
}

// A few objects are named on the axes, in place of their classes.
const mostNamed, longestName = 8, 10

// names returns the texts or the objects' names in the picture's order, if there are few.
func (r *result) names(s view) (names []string) {
	var all []string
	switch objects := r.Data.Train.X.(type) {
	case datasets.Texts:
		all = objects
	case datasets.Matrix:
		all = objects.Names
	}
	if all == nil || len(r.Rows) > mostNamed {
		return nil
	}
	for _, row := range r.Rows {
		names = append(names, s.Theme.Clip(plain.Line(all[row]), longestName))
	}
	return names
}

func (r *result) notice() string {
	switch {
	case r.OffDiagonal < 1 && len(r.Rows) > 4: // with fewer points, any K has few other entries
		return "K is nearly the identity: " +
			"each point is similar only to itself, so the model learns the points one by one and fails between them. It overfits."
	case r.Least > 0.9:
		return fmt.Sprintf("K is nearly constant: even the least alike pair has similarity %.3f, so the fit can hardly tell points apart. "+
			"It underfits.", math.Floor(1000*r.Least)/1000)
	case math.IsNaN(r.Between) || math.IsNaN(r.Within):
		return "Each entry is k(xᵢ, xⱼ), the inner product of one pair in feature space. This matrix is all that any machine sees of the points."
	}
	return fmt.Sprintf("k averages %s within a class and %s between classes. This matrix is all that the machine sees of the points.",
		format.Brief(r.Within), format.Brief(r.Between))
}

func (r *result) table() figure.Table {
	t := figure.Table{Header: []string{"point"}}
	for i, row := range r.Rows {
		t.Header, t.Rows = append(t.Header, r.Data.Row(row)), append(t.Rows, pane.Row(r.Data.Row(row), r.K.RawRowView(i)...))
	}
	return t
}
