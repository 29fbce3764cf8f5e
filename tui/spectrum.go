package tui

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/plot"
)

// spectrumPane shows the Gram matrix's eigenvalues.
type spectrumPane struct{}

func (spectrumPane) name() string { return "spectrum" }

func (spectrumPane) settings(scene) []setting {
	pins := func(text string) (string, error) {
		specs := strings.FieldsFunc(text, func(r rune) bool { return r == ';' })
		for _, spec := range specs {
			if _, err := engine.ParseKernel(spec); err != nil {
				return "", err
			}
		}
		return strings.Join(specs[max(len(specs)-4, 0):], ";"), nil
	}
	return []setting{
		{name: "overlay", label: "overlay", options: []string{"none", "contrast", "five"}, help: "Contrast adds a cubic's cliff and an RBF's decay; five, the kernels of the Rank pane. s pins any kernel."},
		toleranceSetting(),
		{name: "pinned", parse: pins, hidden: true},
	}
}

func (spectrumPane) bindings() []binding {
	return []binding{
		on("s", "pin", "keep the current kernel's spectrum as an overlay", func(l *lab) { l.complain(l.set("pinned", l.scene().get("pinned")+";"+l.exp.Kernel)) }),
		on("x", "unpin", "clear the pinned spectra", func(l *lab) { l.complain(l.set("pinned", "")) }).only(func(l *lab) bool { return l.scene().get("pinned") != "" }),
		on("z", "verdict", "the verdict in full: the rule that proves it, or the z that refutes it", func(l *lab) {
			if r, ok := l.slot().result.(*spectrumResult); ok {
				l.sheet = r.verdictSheet()
			}
		}),
	}
}

type spectrumRequest struct {
	source    experiment.Source
	kernels   string // the current one first, parted by semicolons
	tolerance float64
}

type spectrumResult struct {
	answer
	spectra []*experiment.Spectrum // the current kernel's first
	data    *experiment.Data
	skipped error
}

func (spectrumPane) request(s scene) request {
	others := map[string][]string{"contrast": {"poly(degree=3)", "rbf(gamma=0.5)"}, "five": experiment.RankKernels()}[s.get("overlay")]
	specs := []string{s.exp.Kernel}
	for _, spec := range slices.Concat(others, strings.Split(s.get("pinned"), ";")) {
		if spec != "" && !slices.Contains(specs, spec) {
			specs = append(specs, spec)
		}
	}
	return spectrumRequest{s.exp.Source, strings.Join(specs, ";"), s.number("tolerance")}
}

func (r spectrumRequest) run(ctx context.Context, b *experiment.Bench, show func(result)) (result, error) {
	d, err := b.Data(ctx, r.source)
	if err != nil {
		return nil, err
	}
	// A large matrix takes seconds, so a small one stands in while a key is held.
	if d.Train.Len() > 800 {
		small := r
		small.source = r.source.Resized(300)
		if draft, err := small.run(ctx, b, func(result) {}); err == nil {
			show(draft)
		}
	}
	out := &spectrumResult{data: d}
	for i, spec := range strings.Split(r.kernels, ";") {
		s, err := b.Spectrum(ctx, r.source, spec, r.tolerance)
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

func (spectrumPane) draw(s scene, latest result) picture {
	r, t := latest.(*spectrumResult), s.theme
	own := r.spectra[0]
	n, largest := float64(len(own.Eigenvalues)), 0.0
	for _, spectrum := range r.spectra {
		largest = max(largest, spectrum.Eigenvalues[0], -spectrum.Min())
	}
	chart := figure.Chart{
		X: figure.Axis{Label: "i", Min: 0.9, Max: max(n, 2) * 1.05, Log: true},
		Y: figure.Axis{Label: "|λ|", Min: min(own.Tolerance*1e-4, max(own.Eigenvalues[0], -own.Min())*1e-17), Max: largest * 10, Log: true},
	}
	chart.Y = chart.Y.Usable()
	chart.Series = []figure.Series{{
		X: []float64{chart.X.Max, chart.X.Min}, Y: []float64{own.Tolerance, own.Tolerance},
		Ink: figure.Plain, Line: figure.Dotted,
	}, {X: []float64{chart.X.Min}, Y: []float64{own.Tolerance * 6}, Ink: figure.Plain, EndLabel: "tolerance " + brief(own.Tolerance)}}
	for i, spectrum := range slices.Backward(r.spectra) {
		ink := figure.Ink(i - 1)
		if i == 0 {
			ink = figure.Accent
		}
		chart.Series = append(chart.Series, eigenSeries(spectrum, ink, chart.Y.Min)...)
	}
	p := picture{title: fmt.Sprintf("Eigenvalues of K by size, N = %s", count(int(n))), charts: []figure.Chart{chart}, note: r.notice(), table: r.table}
	p.legend, p.warning = plot.Legend(t, p.charts), own.Verdict == engine.Refuted
	if own.Witness != nil && !s.paper {
		p.note += " Press z to see it."
	}
	p.below = t.Flow([]string{
		s.inline("rank", count(own.Rank)), s.inline("null space", count(int(n)-own.Rank)), s.inline("smallest λ", brief(own.Min())),
		s.inline("negative", count(own.Negative)), s.inline("verdict", verdictWord(t, own.Verdict)),
	}, "   ", s.area.X)
	if s.area.Y < 12 && len(r.spectra) == 1 {
		p.legend = nil
	}
	return p
}

func verdictWord(t *look.Theme, v engine.Verdict) string {
	switch v {
	case engine.Proved:
		return t.Paint(look.Good, "proved")
	case engine.Refuted:
		return t.Paint(look.Bad, "refuted")
	}
	return t.Paint(look.Warn, "no counterexample")
}

// eigenSeries draws the magnitudes in falling order. Those under the floor lie on it.
func eigenSeries(s *experiment.Spectrum, ink figure.Ink, floor float64) []figure.Series {
	values := slices.Clone(s.Eigenvalues[:s.Computed])
	slices.SortStableFunc(values, func(a, b float64) int { return cmp.Compare(math.Abs(b), math.Abs(a)) })
	line := figure.Series{Name: nickname(s.Kernel), Ink: ink, Line: figure.Solid}
	marks := figure.Series{Ink: ink, Mark: figure.Point}
	negative := figure.Series{Name: "negative", Ink: figure.Bad, Mark: figure.Down}
	for i, v := range values {
		x, y := float64(i+1), max(math.Abs(v), floor)
		switch line.X, line.Y = append(line.X, x), append(line.Y, y); {
		case v < -s.Tolerance:
			negative.X, negative.Y = append(negative.X, x), append(negative.Y, y)
		case v > s.Tolerance && s.Rank <= 30:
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

func (r *spectrumResult) notice() string {
	s := r.spectra[0]
	n, rank := len(s.Eigenvalues), s.Rank
	switch {
	case s.Asymmetry != nil:
		return "This is not symmetric, so it is no kernel: " + s.Asymmetry.String() + "."
	case s.Verdict == engine.Refuted:
		return fmt.Sprintf("With %s below zero, no feature map exists: a unit z gives zᵀKz = %s.", plural(s.Negative, "eigenvalue"), brief(s.Min()))
	case r.skipped != nil:
		return "An overlay is left out: " + r.skipped.Error() + "."
	case s.Verdict == engine.Unrefuted:
		return "No eigenvalue is below −tolerance on this sample. That proves nothing: other points could still refute it."
	case rank == n:
		return fmt.Sprintf("All %d eigenvalues clear the tolerance, so K has full rank: these points are independent in the feature space.", n)
	case rank == 0:
		return "Every eigenvalue is zero: this kernel sends all these points to the origin."
	case s.Eigenvalues[rank-1] > 1e3*s.Tolerance && s.Dimension.Infinite:
		return fmt.Sprintf("A cliff after eigenvalue %d, though the feature space is infinite: points that coincide, or are too alike for this kernel, add no dimension.", rank)
	case s.Eigenvalues[rank-1] > 1e3*s.Tolerance:
		return fmt.Sprintf("A cliff after eigenvalue %d: the points span that many dimensions of the feature space, and the rest is rounding noise.", rank)
	}
	return fmt.Sprintf("No cliff, only decay: the eigenvalues slide under the tolerance after number %d, so this rank depends on where that line is drawn.", rank)
}

func (r *spectrumResult) verdictSheet() *sheet {
	s := r.spectra[0]
	return &sheet{title: "Is it a kernel?", lines: func(l *lab, w int) []string {
		t := l.theme
		lines := append(t.Hang("k = ", look.Strong, s.Kernel.Formula(), w), "", verdictWord(t, s.Verdict), "")
		if rule, proved := s.Kernel.Proof(); proved {
			return append(lines, t.Wrap(look.Plain, "By construction: "+rule+". So zᵀKz ≥ 0 for every z on every sample, and an eigenvalue just below zero is rounding.", w)...)
		}
		if s.Witness == nil || s.Asymmetry != nil {
			lines = append(lines, t.Wrap(look.Plain, r.notice(), w)...)
		}
		if s.Witness == nil {
			return lines
		}
		lines = append(lines, t.Wrap(look.Plain, fmt.Sprintf("A kernel makes zᵀKz a squared length, ‖Σ zᵢφ(xᵢ)‖², which cannot be negative. This z, with one entry for each point, gives zᵀKz = %.6g:", s.Min()), w)...)
		entries := make([]string, len(s.Witness))
		for i, v := range s.Witness {
			entries[i] = fmt.Sprintf("%+.4f", v)
		}
		return slices.Concat(lines, []string{""}, t.Flow(entries, " ", w))
	}}
}

func (r *spectrumResult) table() figure.Table {
	t := figure.Table{Header: []string{"kernel", "index", "eigenvalue", "tolerance"}}
	for _, s := range r.spectra {
		name := s.Kernel.String()
		for i, v := range s.Eigenvalues {
			t.Rows = append(t.Rows, numberRow(name, float64(i+1), v, s.Tolerance))
		}
	}
	return t
}
