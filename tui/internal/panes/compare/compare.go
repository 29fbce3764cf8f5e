// Package compare is the pane that fits four kernels to the same points.
package compare

import (
	"context"
	"strconv"
	"strings"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[pane.None, request, result]{
		Info:     pane.Info{Name: "compare", Title: "Compare", Summary: "four kernels on the same points"},
		Settings: settings, Bindings: bindings,
		Needs:   pane.Always[pane.None, result](pane.Model, pane.Exact("Compare sets the kernels themselves side by side")),
		Request: newRequest, Run: request.run, Draw: draw,
	})
}

type (
	view   = pane.View[pane.None, result]
	handle = pane.Handle[pane.None, result]
)

const slots = 4

func slotName(i int) string { return "kernel" + strconv.Itoa(i+1) }

func settings(s view) []pane.Setting {
	settings := []pane.Setting{{Name: "slot", Options: []string{"1", "2", "3", "4"}, Initial: strconv.Itoa(liveSlot(s) + 1), Hidden: true}}
	for i := range slots {
		settings = append(settings, pane.Setting{Name: slotName(i), Options: []string{""}, Parse: pane.Kernel, Hidden: true})
	}
	return settings
}

// pinned returns the kernel that was pinned into a slot, unless that was on another kind of data.
func pinned(s view, i int) string {
	if spec := s.Get(slotName(i)); spec != "" && experiment.Kernel(spec).Suits(s.Kind()) {
		return spec
	}
	return ""
}

// liveSlot returns the slot that follows the current kernel, so that its controls move a picture.
// That is the free slot that is most like it, and the last among equals.
func liveSlot(s view) int {
	live, best := slots-1, 0
	for i, spec := range analysis.ComparedKernels(s.UsualKernel()) {
		likeness := 1
		if k := experiment.Kernel(spec); k.String() == s.Experiment.Kernel {
			likeness = 3
		} else if k.Name() == s.Typed.Name() {
			likeness = 2
		}
		if likeness >= best && pinned(s, i) == "" {
			live, best = i, likeness
		}
	}
	return live
}

func slotKernel(s view, i int) string {
	if spec := pinned(s, i); spec != "" {
		return spec
	}
	if i == liveSlot(s) {
		return s.Experiment.Kernel
	}
	return analysis.ComparedKernels(s.UsualKernel())[i]
}

func chosenSlot(s view) string { return slotName(int(s.Number("slot")) - 1) }

func bindings(h handle) []keys.Binding {
	return []keys.Binding{
		keys.TryPair(", .", ", .", "slot", "choose the previous or next slot", func(direction int) error { return h.Cycle("slot", direction) }),
		keys.Try("s", "pin", "pin the current kernel into the slot", func() error {
			return h.Set(chosenSlot(h.View()), h.Scene().Experiment.Kernel)
		}),
		keys.Try("m", "make current", "make the slot's kernel the current one", func() error {
			return pane.SetKernel(h, slotKernel(h.View(), int(h.View().Number("slot"))-1))
		}),
		keys.Try("x", "", "free the slot of its pinned kernel", func() error { return h.Set(chosenSlot(h.View()), "") }),
	}
}

type request struct {
	exp     experiment.Experiment // without its kernel
	kernels [slots]string
	frame   fitted.Framing
}

type result struct {
	entries [slots]entry
}

type entry struct {
	kernel engine.Kernel
	fit    *analysis.Fit
	chart  figure.Chart
	frame  *fitted.Frame
	facts  analysis.Facts
	score  *analysis.Score
	err    error
}

// tableRows is the room for the table, which a low window gives to the plots.
func tableRows(s view) int {
	if s.Paper || s.Area.Y < 11 || s.InStep && s.Area.Y < 22 {
		return 0
	}
	return slots + 1
}

// smallRows is the height below which a plot is filled with its points.
const smallRows = 12

// arranged puts the charts side by side where two rows of them would be too low.
func arranged(s view, charts []figure.Chart) []figure.Chart {
	area, widest := s.ChartArea(tableRows(s)), 5
	if s.InStep && tableRows(s) == 0 {
		widest = 4 // so that circles stay round
	}
	if !s.Paper && area.X > widest*area.Y {
		for i := range charts {
			charts[i].Place.Width = 1
		}
	}
	return charts
}

func newRequest(s view) request {
	area := s.ChartArea(tableRows(s))
	if s.Area.Y < 22 {
		area.Y += s.LegendRows()
	}
	r := request{exp: s.Experiment, frame: fitted.Framing{Source: s.Experiment.Source, Placing: fitted.ByDecision, Bare: !s.Paper}}
	r.frame.Size = plot.Places(arranged(s, make([]figure.Chart, slots)), area)[0].Size()
	r.frame.Fill = !s.Paper && r.frame.Size.Y < smallRows
	r.frame.Titled = r.frame.Fill
	r.exp.Kernel = ""
	for i := range r.kernels {
		r.kernels[i] = slotKernel(s, i)
	}
	return r
}

func (r request) run(ctx context.Context, w *analysis.Workspace, show func(*result)) (*result, error) {
	var out result
	// Drafts of all four come first, so that one slow fit holds up no picture.
	for _, final := range []bool{false, true} {
		for i, spec := range r.kernels {
			e, at := r.exp, &out.entries[i]
			e.Kernel, at.kernel = spec, experiment.Kernel(spec)
			fit := w.Draft
			if final {
				fit = w.Fit
			}
			if at.fit, at.err = fit(ctx, e); at.err == nil {
				at.kernel, at.err = at.fit.Model.Kernel, at.draw(ctx, w, r.frame, final)
			}
			if at.err == nil && (final || at.fit.Converged && at.fit.Data.HeldOut.Len() > 0) {
				at.score, at.err = w.Score(ctx, e)
			}
			if at.err == nil && final {
				at.facts, at.err = w.Facts(ctx, e)
			}
			if err := sched.Checkpoint(ctx); err != nil {
				return nil, err
			}
			if final || i == slots-1 && out.usable() != nil {
				show(new(out))
			}
		}
		if out.usable() == nil {
			return nil, out.entries[0].err
		}
	}
	return &out, nil
}

// draw charts the entry's fit. A draft leaves out what would need folds.
func (e *entry) draw(ctx context.Context, w *analysis.Workspace, frame fitted.Framing, final bool) error {
	k := fitted.Key{Framing: frame, Reach: fitted.UsualReach, NoScale: true}
	if !final && e.fit.Data.HeldOut.Len() == 0 {
		k.HeldOut = fitted.Hidden
	}
	p, err := fitted.Of(ctx, w, e.fit, k)
	if err == nil {
		e.chart, e.frame = p.Chart(), p.Frame
	}
	return err
}

func (r *result) usable() *entry {
	for i := range r.entries {
		if r.entries[i].err == nil {
			return &r.entries[i]
		}
	}
	return nil
}

func draw(s view) pane.Picture {
	r, t := s.Result, s.Theme
	if r.usable() == nil {
		return pane.Failure(s.Scene, r.entries[0].err)
	}
	first := r.usable()
	exp, size := first.fit.Experiment, first.size()
	out := pane.Picture{Title: first.title(), Note: r.notice(), Table: r.table}
	out.Fix = r.scalingOffer()
	if out.Fix != nil {
		out.Note = out.Fix.Reason + " Press f to " + out.Fix.Offer + "."
	}
	rows := [][]string{{"  kernel", "train", "held out", size.Label}}
	if exp.Regresses() {
		rows[0][1] = "train RMSE"
	}
	for i, e := range r.entries {
		name := strconv.Itoa(i+1) + " " + e.name()
		chart, row := first.frame.Chart(), []string{"  " + name, "failed", "", ""}
		if e.err == nil {
			chart, row = e.chart, []string{row[0], exp.Judged().Text(e.fit.Trained), "…", e.size().Text}
		}
		if e.err == nil && e.score != nil {
			rows[0][2], row[2] = e.score.Method(), e.score.Sought.Figure()
			if !e.fit.Converged {
				row[0] += t.Paint(look.Warn, " (not converged)")
			}
		}
		chart.Title = name
		if s.Paper && e.score != nil {
			chart.Title += ": " + row[2] + " " + e.score.Method()
		} else if tableRows(s) == 0 {
			chart.Title += " " + row[2]
			if longer := chart.Title + ", " + size.Label + " " + row[3]; s.InStep && look.Width(longer) <= first.frame.Cells().X {
				chart.Title = longer
			}
		}
		if slotName(i) == chosenSlot(s) {
			row[0] = t.Paint(look.Accent, "▸ "+row[0][2:])
			out.Facts = []pane.Fact{
				{Name: "slot", Label: "slot " + strconv.Itoa(i+1), Value: e.name()},
				{Name: "train", Label: rows[0][1], Value: row[1]},
				{Name: "held_out", Label: rows[0][2], Value: row[2]},
				{Name: strings.TrimSuffix(size.Name, "_vectors"), Label: size.Label, Value: row[3]},
			}
		}
		out.Charts, rows = append(out.Charts, chart), append(rows, row)
	}
	out.Charts = arranged(s, out.Charts)
	if s.Area.Y >= 22 {
		out.Legend = fitted.Legend(t, first.chart, exp.Classifies())
	}
	if tableRows(s) > 0 {
		out.Below = t.Table(rows, 1, s.Area.X)
	}
	return out
}
