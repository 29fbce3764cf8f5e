// Package spectrum is the pane that shows the Gram matrix's eigenvalues.
package spectrum

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[pane.None, request, result]{
		Info: pane.Info{
			Name: "spectrum", Title: "Spectrum", Summary: "eigenvalues, and whether the kernel is valid",
			Facts: []string{"rank", "null", "smallest", "negative", "finding", "above", "effective_dimension"},
		},
		Settings: settings, Bindings: bindings,
		Scope: func(s view) pane.Scope {
			return pane.Scope{NoMachine: !s.InStep && !s.Experiment.HasParam(lambdaName)}
		},
		Request: newRequest, Run: request.run, Draw: draw,
	})
}

type (
	view   = pane.View[pane.None, result]
	handle = pane.Handle[pane.None, result]
)

func settings(s view) []pane.Setting {
	pins := func(text string) (string, error) {
		specs := strings.FieldsFunc(text, func(r rune) bool { return r == ';' })
		for _, spec := range specs {
			if _, err := engine.ParseKernel(spec); err != nil {
				return "", err
			}
		}
		return strings.Join(specs[max(len(specs)-4, 0):], ";"), nil
	}
	return []pane.Setting{
		{Name: "overlay", Label: "overlay", Options: []string{"none", "contrast", "five"},
			Help: "Contrast adds a cubic and an RBF. Five adds the kernels of the Rank pane. s pins any kernel."},
		pane.ToleranceSetting(),
		{Name: "kept", Label: "kept", Options: []string{"shown", "hidden"}, Hidden: !s.Experiment.HasParam(lambdaName),
			Help: "λ among the eigenvalues, and the share of each direction that the machine keeps."},
		{Name: "axes", Options: []string{"log", "linear"}, Hidden: true},
		{Name: "pinned", Parse: pins, Hidden: true},
	}
}

func bindings(h handle) []keys.Binding {
	pinned := func() string { return h.View().Get("pinned") }
	return []keys.Binding{
		keys.Try("s", "pin", "keep the current kernel's spectrum as an overlay", func() error {
			return h.Set("pinned", pinned()+";"+h.Scene().Experiment.Kernel)
		}),
		keys.Try("x", "unpin", "clear the pinned spectra", func() error { return h.Set("pinned", "") }).
			Only(func() bool { return pinned() != "" }),
		keys.On("z", "verdict", "the verdict in full: the rule that proves it, or the weights v that refute it", func() {
			h.Open(h.Result.verdictSheet())
		}).Only(h.HasResult),
	}
}

type request struct {
	source    experiment.Source
	kernels   string // the current one first, parted by semicolons
	tolerance float64
}

type result struct {
	spectra []*analysis.Spectrum // the current kernel's first
	skipped error
}

func newRequest(s view) request {
	others := map[string][]string{"contrast": analysis.ContrastKernels(s.Kind()), "five": analysis.RankKernelsFor(s.Kind())}[s.Get("overlay")]
	specs := []string{s.Experiment.Kernel}
	for _, spec := range slices.Concat(others, strings.Split(s.Get("pinned"), ";")) {
		if spec != "" && !slices.Contains(specs, spec) {
			specs = append(specs, spec)
		}
	}
	return request{s.Experiment.Source, strings.Join(specs, ";"), s.Number("tolerance")}
}

func (r request) run(ctx context.Context, w *analysis.Workspace, show func(*result)) (*result, error) {
	d, err := w.Data(ctx, r.source)
	if err != nil {
		return nil, err
	}
	// A large matrix takes seconds, so a small one stands in while a key is held.
	if d.Train.Len() > 800 {
		small := r
		small.source = r.source.Resized(300)
		if draft, err := small.run(ctx, w, func(*result) {}); err == nil {
			show(draft)
		}
	}
	out := new(result)
	for i, spec := range strings.Split(r.kernels, ";") {
		s, err := w.Spectrum(ctx, r.source, spec, r.tolerance)
		switch {
		case err == nil:
			out.spectra = append(out.spectra, s)
		case i == 0 || ctx.Err() != nil:
			return nil, err
		default:
			out.skipped = err
		}
	}
	return out, nil
}

func draw(s view) pane.Picture {
	r, t := s.Result, s.Theme
	own := r.spectra[0]
	filter, symbol := newFilter(s, own), "λ"
	if s.Experiment.HasParam(lambdaName) {
		symbol = "μ" // λ is the machine's
	}
	n, largest := float64(len(own.Eigenvalues)), 0.0
	for _, spectrum := range r.spectra {
		largest = max(largest, spectrum.Eigenvalues[0], -spectrum.Min())
	}
	floor := min(own.Tolerance*1e-4, max(own.Eigenvalues[0], -own.Min())*1e-17) // low enough to show the rounding errors
	chart := figure.Chart{
		X: figure.Axis{Label: "i", Min: 0.9, Max: max(n, 2) * 1.05, Log: true},
		Y: figure.Axis{Label: "|" + symbol + "|", Min: floor, Max: largest * 10, Log: true},
	}
	chart.Y = chart.Y.Usable()
	chart.Series = []figure.Series{{
		X: []float64{chart.X.Max, chart.X.Min}, Y: []float64{own.Tolerance, own.Tolerance},
		Ink: figure.Plain, Line: figure.Dotted,
	}, {X: []float64{chart.X.Min}, Y: []float64{own.Tolerance * 6}, Ink: figure.Plain, EndLabel: "tolerance " + format.Brief(own.Tolerance)}}
	for i, spectrum := range slices.Backward(r.spectra) {
		ink := figure.Ink(i - 1)
		if i == 0 {
			ink = figure.Accent
		}
		chart.Series = append(chart.Series, eigenSeries(spectrum, ink, chart.Y.Min)...)
	}
	p := pane.Picture{Title: fmt.Sprintf("Eigenvalues of K by size, N = %s", format.Count(int(n))),
		Charts: []figure.Chart{chart}, Note: r.notice(), Table: r.table}
	linear := filter == nil && len(r.spectra) == 1 && s.Get("axes") == "linear"
	if linear {
		p.Charts[0] = barChart(own, symbol)
	}
	if filter != nil {
		filter.draw(s, &p)
	}
	p.Legend, p.Warning = plot.Legend(t, p.Charts), own.Verdict == engine.Refuted
	if own.Witness != nil && !s.Paper {
		p.Note += " Press z to see it."
	}
	if !s.Paper && !linear {
		p.Legend = append(p.Legend, t.Paint(look.Muted, "|"+symbol+"|: size of the i-th eigenvalue"))
	}
	facts := []pane.Fact{{Name: "rank", Label: "rank", Value: format.Count(own.Rank)}}
	details := []pane.Fact{
		{Name: "null", Label: own.Lacking(), Value: format.Count(int(n) - own.Rank)},
		{Name: "smallest", Label: "smallest " + symbol, Value: format.Brief(own.Min())},
		{Name: "negative", Label: "negative", Value: format.Count(own.Negative)},
		{Name: "finding", Label: "verdict", Value: verdictWord(t, own.Verdict)},
	}
	if filter == nil || s.InStep || s.Spaced() { // otherwise the second chart needs their rows
		facts = append(facts, details...)
	}
	if filter != nil {
		facts = append(facts, filter.facts()...)
	}
	s.PlaceFacts(&p, facts...)
	if s.Area.Y < 12 && len(r.spectra) == 1 {
		p.Legend = nil
	}
	return p
}

// eigenSeries draws the magnitudes in falling order. Those under the floor lie on it.
func eigenSeries(s *analysis.Spectrum, ink figure.Ink, floor float64) []figure.Series {
	values := slices.Clone(s.Eigenvalues[:s.Computed])
	slices.SortStableFunc(values, func(a, b float64) int { return cmp.Compare(math.Abs(b), math.Abs(a)) })
	line := figure.Series{Name: s.Kernel.Brief(), Ink: ink, Line: figure.Solid}
	marks := figure.Series{Ink: ink, Mark: figure.Point}
	negative := figure.Series{Name: "negative", Ink: figure.Bad, Mark: figure.Down}
	for i, v := range values {
		x, y := float64(i+1), max(math.Abs(v), floor)
		line.X, line.Y = append(line.X, x), append(line.Y, y)
		switch {
		case v < -s.Tolerance:
			negative.X, negative.Y = append(negative.X, x), append(negative.Y, y)
		case v > s.Tolerance && s.Rank <= 30: // so few can be counted by eye
			marks.X, marks.Y = append(marks.X, x), append(marks.Y, y)
		}
	}
	if s.Computed < len(s.Eigenvalues) {
		line.X, line.Y = append(line.X, float64(s.Computed+1)), append(line.Y, floor)
	}
	if marks.X != nil {
		marks.Name = line.Name
	}
	if negative.X == nil {
		return []figure.Series{line, marks}
	}
	return []figure.Series{line, marks, negative}
}

func (r *result) table() figure.Table {
	t := figure.Table{Header: []string{"kernel", "index", "eigenvalue", "tolerance"}}
	for _, s := range r.spectra {
		name := s.Kernel.String()
		for i, v := range s.Eigenvalues {
			t.Rows = append(t.Rows, pane.Row(name, float64(i+1), v, s.Tolerance))
		}
	}
	return t
}
