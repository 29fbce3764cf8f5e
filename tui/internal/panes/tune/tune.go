// Package tune is the pane that cross-validates a grid.
package tune

import (
	"context"
	"errors"
	"image"
	"math"
	"strings"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
)

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[cursor, request, result]{
		Info: pane.Info{Name: "tune", Title: "Tune", Summary: "a grid search by cross-validation",
			Scores: true, Facts: []string{"best_cell", "nested"}},
		Settings: settings, Bindings: bindings, Point: point,
		Needs:   pane.Always[cursor, result](pane.Model, pane.Approximable, pane.Scorable),
		Request: newRequest, Run: request.run, Draw: draw,
	})
}

type (
	view   = pane.View[cursor, result]
	handle = pane.Handle[cursor, result]
)

const pickMode = "pick"

func settings(s view) []pane.Setting {
	hidden := s.Experiment.Sought().OnTraining()
	return []pane.Setting{{
		Name: "folds", Label: "folds", Options: strings.Fields("auto 2 3 5 10"), Parse: pane.WholeBetween(2, 20), Hidden: hidden,
		Help: "Each fold is predicted by a model scaled and fitted on the others. The folds are stratified, and fixed by the seed. " +
			"Auto is 5, or fewer for a tiny set.",
	}, {
		Name: "search", Label: "search", Options: []string{"plain", "nested"}, Hidden: hidden,
		Help: "The best cell's score is partly luck. Nested repeats the whole search without each fold, and tests its choice on that fold.",
	}, {
		Name: "grid", Label: "grid", Options: []string{string(analysis.QuickGrid), string(analysis.FullGrid)}, Hidden: !isLarge(s),
		Help: "Quick drops hopeless cells early, and leaves them empty. Full fits them all, which takes about ten times as long.",
	}}
}

// isLarge reports whether a search may drop cells. A smaller set always has the whole picture.
func isLarge(s view) bool { return s.Data() != nil && s.Data().Train.Len() > analysis.MostFullRows }

// cursor is on a kernel and a value of the machine's first parameter, by their places in the grid.
type cursor struct{ kernel, c int }

func bindings(h handle) []keys.Binding {
	r := h.Result
	return append([]keys.Binding{
		keys.On("p", "pick a cell", "pick a cell, starting on the best; or click", func() {
			if r != nil {
				h.SetMode(pickMode)
				h.State.kernel, h.State.c = engine.Best(r.Cells)
			}
		}),
		keys.Try("m", "adopt best", "adopt the best cell", func() error {
			if r == nil {
				return nil
			}
			return adopt(h, r.best())
		}),
	}, h.InMode(pickMode, "p",
		keys.Arrows("move", "move over the grid", func(by image.Point) error {
			h.State.kernel, h.State.c = r.clamp(h.State.kernel+by.X, h.State.c-by.Y)
			return nil
		}).Only(h.HasResult),
		keys.Try("enter", "adopt", "adopt the cell's parameter and C", func() error {
			return adopt(h, r.cell(h.State.kernel, h.State.c))
		}).Only(h.HasResult))...)
}

func point(h handle, c pane.Click) error {
	g := h.Result.Grid
	h.SetMode(pickMode)
	*h.State = cursor{c.Cell.X * len(g.Kernels) / c.Size.X, (c.Size.Y - 1 - c.Cell.Y) * len(g.Values) / c.Size.Y}
	return nil
}

func adopt(h handle, c engine.Cell) error {
	h.SetMode("")
	if c.Err != nil {
		return c.Err
	}
	e, searched := h.Scene().Experiment, h.Result.Experiment.WithMainValue(c.C)
	if c.Amplitude != 0 {
		searched = searched.WithParams(engine.Param{Name: "amplitude", Value: c.Amplitude})
	}
	if e.Machine != searched.Machine {
		return errors.New("the grid of this machine is still on its way")
	}
	e.Kernel = c.Kernel.String()
	for _, spec := range e.Machine.Params() {
		e.Params = e.Params.With(spec, searched.Params.Get(spec))
	}
	h.Say(look.Good, "Adopted "+h.Result.describe(c)+".")
	return h.Change(e)
}

type request struct {
	exp     experiment.Experiment // with the swept parameter at 1, so that moving it restarts nothing
	folds   int
	nested  bool
	breadth analysis.Breadth
}

type result struct {
	*analysis.Sweep
	nested *analysis.Score // nil until known
}

func newRequest(s view) request {
	e := s.Experiment
	// A formula's grid follows its values, and the likelihood is climbed from them.
	if k, err := s.Typed.WithParam(0, 1); err == nil && k.Name() != "" && !e.Sought().OnTraining() {
		e.Kernel = k.String()
	}
	r := request{exp: e, folds: int(s.Number("folds")), nested: s.Get("search") == "nested" && !e.Sought().OnTraining()}
	if s.Get("grid") == string(analysis.FullGrid) {
		r.breadth = analysis.FullGrid
	}
	return r
}

func (r request) run(ctx context.Context, w *analysis.Workspace, show func(*result)) (*result, error) {
	search, share := analysis.Search{Folds: r.folds, Breadth: r.breadth}, 1.0
	if r.nested {
		share = 0.3
	}
	sweep, err := w.Sweep(sched.Stage(ctx, 0, share), r.exp, search, func(s *analysis.Sweep) { show(&result{Sweep: s}) })
	if err != nil || !r.nested {
		return &result{Sweep: sweep}, err
	}
	show(&result{Sweep: sweep})
	nested, err := w.NestedSweep(sched.Stage(ctx, share, 1), r.exp, search)
	return &result{sweep, nested}, err
}

func (r *result) clamp(i, j int) (int, int) {
	return min(max(i, 0), len(r.Grid.Kernels)-1), min(max(j, 0), len(r.Grid.Values)-1)
}

// best returns the search's answer, or the best cell so far.
func (r *result) best() engine.Cell {
	if r.Choice != nil {
		return *r.Choice
	}
	return r.cell(engine.Best(r.Cells))
}

func (r *result) describe(c engine.Cell) string {
	e := r.Experiment.WithMainValue(c.C)
	return c.Kernel.Brief() + " with " + e.ParamsText()
}

// cell returns a place of the grid, with a score of NaN until that is known.
func (r *result) cell(i, j int) engine.Cell {
	i, j = r.clamp(i, j)
	if r.Cells[i] == nil {
		return engine.Cell{Kernel: r.Grid.Kernels[i], C: r.Grid.Values[j], Accuracy: math.NaN(), Score: math.NaN(), Converged: true}
	}
	c := r.Cells[i][j]
	if c.Err != nil {
		c.Score = math.NaN()
	}
	return c
}
