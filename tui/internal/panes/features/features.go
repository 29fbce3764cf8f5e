// Package features is the pane that writes a polynomial kernel's map out, and checks it against the kernel.
package features

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
)

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[pane.None, request, result]{
		Info: pane.Info{
			Name: "features", Title: "Features", Summary: "a polynomial kernel's feature map, written out",
			Facts: []string{"size", "error", "kernel-time", "map-time", "used", "per-text"},
		},
		Scope:    func(s view) pane.Scope { return pane.Scope{NoData: ownDim(s) > 0, NoMachine: true} },
		Settings: settings, Bindings: bindings,
		Request: newRequest, Run: request.run, Draw: draw,
	})
}

type (
	view   = pane.View[pane.None, result]
	handle = pane.Handle[pane.None, result]
)

// ownDim is the dimension of the pane's own points, or zero for the experiment's data.
func ownDim(s view) int {
	if s.Kind() != datasets.KindPoints {
		return 0
	}
	return int(s.Number("dim"))
}

func settings(s view) []pane.Setting {
	return []pane.Setting{{
		Name: "dim", Label: "dimension", Options: strings.Fields("data 1 2 3 5 10 20 50 100 200 500 1000"),
		Parse: pane.WholeBetween(1, 1000), Hidden: s.Kind() != datasets.KindPoints,
		Help: "The current data, or normal points with this many coordinates. Maps are built up to 250,000 terms.",
	}, {
		Name: "view", Label: "view", Options: []string{"map", "growth"}, Hidden: s.Kind() != datasets.KindPoints,
		Help: "The map, checked against the kernel on pairs of points, or how its size grows with the dimension D.",
	}}
}

func bindings(h handle) []keys.Binding {
	return []keys.Binding{keys.On("z", "all terms", "every term of the map", func() {
		terms := h.Result.terms(5000)
		h.Open(pane.Sheet{
			Title: "The " + format.Plural(h.Result.Map.Len(), "coordinate") + " of φ(x)",
			Lines: func(t *look.Theme, w int) []string { return t.Flow(terms, " ", w) },
		})
	}).Only(func() bool { return h.HasResult() && h.Result.Map != nil })}
}

type request struct {
	source experiment.Source
	kernel string
}

type result struct {
	*analysis.Features
	series []string           // the first terms of an RBF's endless map
	growth []engine.TextSpace // of kmer on the same texts, from k = 1
}

func newRequest(s view) request {
	if dim := ownDim(s); dim > 0 {
		return request{experiment.Normal(100, dim, s.Experiment.Seed), s.Experiment.Kernel}
	}
	return request{s.Experiment.Source, s.Experiment.Kernel}
}

func (r request) run(ctx context.Context, w *analysis.Workspace, show func(*result)) (*result, error) {
	f, err := w.Features(ctx, r.source, r.kernel)
	switch {
	case err == nil && f.Dim > 0 && f.Kernel.Name() == "rbf":
		series, err := r.firstTerms(ctx, w, f)
		return &result{Features: f, series: series}, err
	case err != nil || f.Dim > 0:
	case f.Texts != nil:
		show(&result{Features: f})
		growth, err := r.pieceGrowth(ctx, w)
		return &result{Features: f, growth: growth}, err
	default:
		err = pane.ToPane("A kernel matrix gives only inner products, so there is no map to write out. "+
			"Components finds coordinates that have these products.", "go to Components", "components")
	}
	return &result{Features: f}, err
}

// firstTerms uses exp(−γ‖x−z‖²) = exp(−γ‖x‖²)·exp(−γ‖z‖²)·Σ (2γ x·z)ᵖ/p!, whose first powers are a polynomial kernel.
func (r request) firstTerms(ctx context.Context, w *analysis.Workspace, rbf *analysis.Features) ([]string, error) {
	const enough = 10
	gamma, spec := rbf.Kernel.Params()[0].Value, "1"
	for p, weight := 1, 2*gamma; p == 1 || p <= 3 && rbf.Dim <= enough; p++ {
		spec += fmt.Sprintf(" + %v*dot^%d", weight, p)
		weight *= 2 * gamma / float64(p+1)
	}
	start, err := w.Features(ctx, experiment.Normal(2, rbf.Dim, 1), spec)
	if err != nil || start.Map == nil {
		return nil, ctx.Err() // an extreme γ overflows, and the picture does without
	}
	terms := result{Features: start}.terms(enough)
	terms = slices.DeleteFunc(terms, func(term string) bool { return term == "…" })
	terms[0], terms[len(terms)-1] = "("+terms[0], strings.TrimSuffix(terms[len(terms)-1], ",")+", …)"
	return append([]string{"φ(x) = exp(−" + format.Brief(gamma) + "‖x‖²) ×"}, terms...), nil
}

func draw(s view) pane.Picture {
	r, t, w := s.Result, s.Theme, s.Area.X
	if r.Texts != nil {
		return r.drawPieces(s)
	}
	p := pane.Picture{Title: "Feature map of " + r.Kernel.Brief() + " at D = " + format.Count(r.Dim), Table: r.table}
	sizes := dimensionTable(t, w)
	size := pane.Fact{Name: "size", Label: "features", Value: format.Grouped(r.Dimension.String())}
	if growth := s.Get("view") == "growth"; growth || r.Map == nil {
		p.Note = "Whatever the size of the map, the kernel needs D products for a pair. That is the trick."
		p.Charts = []figure.Chart{growthChart(r.Dim, r.Dimension)}
		if !growth {
			p.Above = r.unbuilt(s, &p)
		}
		if s.InStep {
			p.Facts = []pane.Fact{size}
		} else if s.Area.Y-len(p.Above) >= len(sizes)+7 {
			p.Below = sizes
		}
		if s.Area.Y-len(p.Above)-len(p.Below) < 7 && !s.Paper {
			p.Charts = nil
		}
		return p
	}

	terms, rows := t.Flow(append([]string{"φ(x) ="}, r.terms(200)...), " ", w), min(max(s.Area.Y/6, 2), 6)
	if s.InStep {
		rows = max(rows, min(s.Area.Y-12, 4))
	}
	if len(terms) > rows {
		more := t.Paint(look.Muted, "  z: all "+format.Count(r.Map.Len()))
		terms = append(terms[:rows-1], t.Clip(terms[rows-1], w-look.Width(more))+more)
	}
	p.Above = terms
	s.PlaceFacts(&p, size,
		pane.Fact{Name: "error", Label: "largest |k − φ·φ|", Value: format.Brief(r.MaxError)},
		pane.Fact{Name: "kernel-time", Label: "time by k", Value: format.Duration(r.KernelTime)},
		pane.Fact{Name: "map-time", Label: "by φ", Value: format.Duration(r.MapTime)})
	if !s.InStep && s.Area.Y-len(p.Above)-len(p.Below)-len(sizes) >= 6 {
		p.Below = append(p.Below, sizes...)
	}
	low, high := slices.Min(r.ByKernel), slices.Max(r.ByKernel)
	axis := figure.Axis{Min: low - 0.04*(high-low), Max: high + 0.04*(high-low)}
	chart := figure.Chart{X: axis, Y: axis, Series: []figure.Series{
		{X: []float64{axis.Min, axis.Max}, Y: []float64{axis.Min, axis.Max}, Ink: figure.Muted, Line: figure.Dotted},
		{X: r.ByKernel, Y: r.ByMap, Mark: figure.Point},
	}}
	chart.X.Label, chart.Y.Label = "k(x, z)", "φ(x)·φ(z)"
	if s.Paper {
		chart.X.Label, chart.Y.Label = "k(x, z)", "⟨φ(x), φ(z)⟩"
	}
	p.Charts = []figure.Chart{chart}
	p.Note = fmt.Sprintf("On %d × %d pairs, k(x, z) and the inner product of the two %s-long maps differ by at most %s. "+
		"The map took %.1f× as long.",
		r.Rows, r.Columns, format.Count(r.Map.Len()), format.Brief(r.MaxError), r.MapTime.Seconds()/r.KernelTime.Seconds())
	return p
}

func (r result) unbuilt(s view, p *pane.Picture) []string {
	t := s.Theme
	if r.Dimension.Finite != nil {
		text := fmt.Sprintf("This map has %s coordinates: too many to build, as the limit is 250,000. "+
			"Lower the degree or the dimension to see it.", format.Grouped(r.Dimension.String()))
		return append(t.Wrap(look.Plain, text, s.Area.X), "")
	}
	p.Fix = &pane.Inapplicable{
		Reason: r.Kernel.Brief() + " is not a polynomial in x·z with non-negative weights, so no map can be written out.",
		Offer:  "see the quadratic kernel's whole map", Args: []string{"--kernel", "poly(degree=2)"},
	}
	if r.Dimension.Infinite {
		p.Fix.Reason = r.Kernel.Brief() + " has infinitely many features."
	}
	var lines []string
	if r.series != nil && !s.InStep {
		lines = t.Flow(r.series, " ", s.Area.X)
	}
	return slices.Concat(lines, t.Wrap(look.Plain, p.Fix.Reason, s.Area.X), t.Wrap(look.Accent, "Press f to "+p.Fix.Offer+".", s.Area.X))
}

// terms writes out the first coordinates, with commas between.
func (r result) terms(most int) []string {
	terms := make([]string, min(r.Map.Len(), most))
	for i := range terms {
		terms[i] = format.Monomial(r.Map.Term(i))
		if i < r.Map.Len()-1 {
			terms[i] += ","
		}
	}
	if len(terms) < r.Map.Len() {
		terms = append(terms, "…")
	}
	return terms
}

func (r result) table() figure.Table {
	if r.Map == nil {
		t := figure.Table{Header: []string{"dimension", "degree", "coordinates"}}
		for _, row := range analysis.DimensionTable(tableDegrees()) {
			for i, degree := range tableDegrees() {
				t.Rows = append(t.Rows, []figure.Cell{figure.Number(row.Dim), figure.Number(degree), figure.Text(row.Sizes[i].String())})
			}
		}
		return t
	}
	t := figure.Table{Header: []string{"x", "z", "kernel", "inner_product_of_maps"}}
	for i, k := range r.ByKernel {
		t.Rows = append(t.Rows, []figure.Cell{figure.Number(i/r.Columns + 1), figure.Number(i%r.Columns + 1),
			figure.Number(k), figure.Number(r.ByMap[i])})
	}
	return t
}
