package tui

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/sched"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/plot"
)

// comparePane fits four kernels to the same points.
type comparePane struct{}

const slots = 4

func (comparePane) name() string { return "compare" }

func slotName(i int) string { return "kernel" + strconv.Itoa(i+1) }

func (comparePane) settings(scene) []setting {
	settings := []setting{{name: "slot", label: "slot", options: []string{"1", "2", "3", "4"}, help: "s pins the current kernel into this slot, and m makes the slot's kernel current."}}
	for i, spec := range [slots]string{"linear", "poly(degree=2)", "poly(degree=3)", "rbf(gamma=0.5)"} {
		settings = append(settings, setting{name: slotName(i), initial: spec, parse: canonicalKernel, hidden: true})
	}
	return settings
}

func chosenSlot(s scene) string { return slotName(int(s.number("slot")) - 1) }

func (comparePane) bindings() []binding {
	return []binding{
		pair(", .", ", .", "slot", "choose the previous or next slot", func(l *lab, direction int) {
			l.complain(l.set("slot", strconv.Itoa((int(l.scene().number("slot"))-1+direction+slots)%slots+1)))
		}),
		on("s", "pin", "pin the current kernel into the slot", func(l *lab) { l.complain(l.set(chosenSlot(l.scene()), l.exp.Kernel)) }),
		on("m", "make current", "make the slot's kernel the current one", func(l *lab) { l.complain(l.setKernel(l.scene().get(chosenSlot(l.scene())))) }),
	}
}

type compareRequest struct {
	exp     experiment.Experiment // without its kernel
	kernels [slots]string
	stage   stageKey
}

type compareResult struct {
	answer
	entries [slots]entry
}

type entry struct {
	kernel engine.Kernel
	fit    *experiment.Fit
	field  *field
	score  *experiment.Score
	err    error
}

// tableRows is the room for the table, which a low window gives to the plots.
func (comparePane) tableRows(s scene) int {
	if s.paper || s.area.Y < 11 {
		return 0
	}
	return slots + 1
}

func (p comparePane) request(s scene) request {
	area := s.chartArea(p.tableRows(s))
	if s.area.Y < 22 {
		area.Y += s.legendRows()
	}
	r := compareRequest{exp: s.exp, stage: stageKey{source: s.exp.Source, size: plot.Grid(slots, area)[0].Size(), bare: !s.paper}}
	r.exp.Kernel = ""
	for i := range r.kernels {
		r.kernels[i] = s.get(slotName(i))
	}
	return r
}

func (r compareRequest) run(ctx context.Context, b *experiment.Bench, show func(result)) (result, error) {
	var out compareResult
	// Drafts of all four come first, so that one slow fit holds up no picture.
	for _, final := range []bool{false, true} {
		for i, spec := range r.kernels {
			e, at := r.exp, &out.entries[i]
			e.Kernel, at.kernel = spec, kernelOf(spec)
			fit := b.Draft
			if final {
				fit = b.Fit
			}
			if at.fit, at.err = fit(ctx, e); at.err == nil {
				at.field, at.err = fitField(ctx, b, at.fit, r.stage)
			}
			if at.err == nil && (final || at.fit.Converged && at.fit.Data.HeldOut.Len() > 0) {
				at.score, at.err = b.Score(ctx, e)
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

func (r *compareResult) usable() *entry {
	for i := range r.entries {
		if r.entries[i].err == nil {
			return &r.entries[i]
		}
	}
	return nil
}

func (p comparePane) draw(s scene, latest result) picture {
	r, t := latest.(*compareResult), s.theme
	if r.usable() == nil {
		return failure(s, r.entries[0].err)
	}
	out := picture{title: "Four kernels, one set, C = " + brief(r.usable().fit.Experiment.C), note: r.notice(), table: r.table}
	if plane := r.usable().field.plane; plane.Held != "" && s.area.X >= 76 {
		out.title += fmt.Sprintf(": a slice along %s (across) and %s", plane.Labels[0], plane.Labels[1])
	} else if plane.Held != "" {
		out.title = "Slices: " + strings.Join(plane.Labels[:], " × ")
	}
	rows := [][]string{{"  kernel", "train", "held out", "support"}}
	for i, e := range r.entries {
		name := strconv.Itoa(i+1) + " " + nickname(e.kernel)
		chart, row := r.usable().field.stage.chart(), []string{"  " + name, "failed", "", ""}
		if e.err == nil {
			chart, row = e.field.chart(), []string{row[0], percent(e.fit.Accuracy()), "…", count(len(e.fit.Rows))}
		}
		if e.err == nil && e.score != nil {
			rows[0][2], row[2] = e.score.Method(), percent(e.score.Accuracy)
			if !e.fit.Converged {
				row[0] += t.Paint(look.Warn, " (not converged)")
			}
		}
		if chart.Title = name; p.tableRows(s) == 0 {
			chart.Title += " " + row[2]
		}
		if slotName(i) == chosenSlot(s) {
			row[0] = t.Paint(look.Accent, "▸ "+row[0][2:])
		}
		out.charts, rows = append(out.charts, chart), append(rows, row)
	}
	if f := r.usable().field; s.area.Y >= 22 {
		out.legend = regionLegend(t, f.chart(), len(f.data.Train.Classes), true)
	}
	if p.tableRows(s) > 0 {
		out.below = t.Table(rows, 1, s.area.X)
	}
	return out
}

func (r *compareResult) notice() string {
	var best, worst *entry
	for i := range r.entries {
		e := &r.entries[i]
		if e.err != nil {
			return fmt.Sprintf("Slot %d failed: %s.", i+1, e.err)
		}
		if e.score == nil {
			return "Testing the four models…"
		}
		if best == nil || e.score.Accuracy > best.score.Accuracy || e.score.Accuracy == best.score.Accuracy && len(e.fit.Rows) < len(best.fit.Rows) {
			best = e
		}
		if worst == nil || e.score.Accuracy < worst.score.Accuracy {
			worst = e
		}
	}
	if best.score.Accuracy-worst.score.Accuracy < 0.02 {
		return fmt.Sprintf("All four do about as well on unseen points, from %s to %s, so the simplest will do.", percent(worst.score.Accuracy), percent(best.score.Accuracy))
	}
	return fmt.Sprintf("On unseen points %s does best, %s from %d support vectors, while %s spends %d for %s.",
		nickname(best.kernel), percent(best.score.Accuracy), len(best.fit.Rows), nickname(worst.kernel), len(worst.fit.Rows), percent(worst.score.Accuracy))
}

func (r *compareResult) table() figure.Table {
	t := figure.Table{Header: []string{"kernel", "train_accuracy", "held_out_accuracy", "support_vectors"}}
	for _, e := range r.entries {
		numbers := [3]float64{math.NaN(), math.NaN(), math.NaN()}
		if e.err == nil {
			numbers = [3]float64{e.fit.Accuracy(), e.score.Accuracy, float64(len(e.fit.Rows))}
		}
		t.Rows = append(t.Rows, numberRow(e.kernel.String(), numbers[:]...))
	}
	return t
}

func numberRow(name string, numbers ...float64) []figure.Cell {
	row := []figure.Cell{figure.Text(name)}
	for _, v := range numbers {
		row = append(row, figure.Number(v))
	}
	return row
}
