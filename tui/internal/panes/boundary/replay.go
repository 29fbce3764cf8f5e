package boundary

import (
	"context"
	"fmt"
	"math"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
)

const replayMode = "replay"

type replay struct {
	*analysis.Trace
	step int
}

func replayBindings(h handle) []keys.Binding {
	move := func(steps int) {
		last := analysis.MaxTraceSteps
		if h.Result != nil && h.Result.replay != nil && h.Result.fit.Experiment == h.Scene().Experiment {
			last = len(h.Result.replay.Steps)
		}
		h.State.step = max(min(h.State.step+steps, last), 1)
	}
	return h.InMode(replayMode, "r",
		keys.Pair("left right h l", "←→", "step", "one step back or on", move),
		keys.Pair("down up j k", "↑↓", "ten steps", "ten steps on or back", func(direction int) { move(10 * direction) }),
		keys.Pair("home end", "end", "finish", "the last step; home, the first", func(direction int) {
			move(analysis.MaxTraceSteps * direction)
		}))
}

func (r request) runReplay(ctx context.Context, w *analysis.Workspace) (*result, error) {
	trace, err := w.Trace(ctx, r.exp)
	if err != nil {
		return nil, err
	}
	step := min(max(r.state.step, 1), len(trace.Steps))
	fit, err := w.FitAfter(ctx, r.exp, step)
	if err != nil {
		return nil, err
	}
	if r.plot.Placing == fitted.Automatic {
		r.plot.Placing = fitted.ByDecision // the kind of picture must not change from step to step
	}
	p, err := fitted.New(ctx, w, fit, r.plot)
	if err != nil {
		return nil, err
	}
	out := newResult(p)
	out.replay = &replay{trace, step}
	return out, nil
}

func (r *result) drawReplay(s view, p *pane.Picture) {
	t, steps, at := s.Theme, r.replay.Steps, r.replay.step
	step := steps[at-1]
	chosen := figure.Series{Ink: figure.Accent, Mark: figure.Cursor}
	for _, row := range step.Rows {
		chosen.X, chosen.Y = append(chosen.X, r.Places.X[row]), append(chosen.Y, r.Places.Y[row])
	}
	p.Charts[0].Series = append(p.Charts[0].Series, chosen)
	p.Panel = &look.Box{Title: "Replay", Lines: []string{
		s.Fact("step", fmt.Sprintf("%d / %d", at, len(steps))),
		s.Fact("pair", fmt.Sprintf("rows %d, %d", step.Rows[0]+1, step.Rows[1]+1)),
		s.Fact("support", format.Count(len(r.Support))),
		s.Fact("objective", fmt.Sprintf("%.5g", step.Objective)),
		s.Fact("duality gap", format.Brief(max(step.Gap, 0))),
		r.replay.sparkline(t, s.SideWidth),
		t.Paint(look.Muted, "gap by step, log"),
	}}
	p.Title = "The solver at work"
	p.Note = fmt.Sprintf("Step %d moves the α of the two highlighted points, the most promising pair. "+
		"That leaves a duality gap of %s, which is 0 at the optimum.", at, format.Brief(max(step.Gap, 0)))
	switch {
	case at < len(steps):
	case r.replay.Converged:
		p.Note = fmt.Sprintf("After %s no pair can improve the dual by much. The duality gap has shrunk from %s to %s.",
			format.Plural(at, "step"), format.Brief(steps[0].Gap), format.Brief(max(step.Gap, 0)))
	default:
		p.Note = fmt.Sprintf("The replay ends here, after %s, with a duality gap of %s still open.",
			format.Plural(at, "step"), format.Brief(step.Gap))
	}
}

func (r *replay) sparkline(t *look.Theme, w int) string {
	height := func(s engine.Step) float64 { return math.Log(max(s.Gap, 1e-6)) }
	low, high := math.Inf(1), math.Inf(-1)
	for _, s := range r.Steps {
		low, high = min(low, height(s)), max(high, height(s))
	}
	var past, future []rune
	for column := range w {
		at := column * (len(r.Steps) - 1) / max(w-1, 1)
		bar := []rune("▁▂▃▄▅▆▇█")[int(7.49*(height(r.Steps[at])-low)/max(high-low, 1e-9))]
		if at < r.step {
			past = append(past, bar)
		} else {
			future = append(future, bar)
		}
	}
	return t.Paint(look.Accent, string(past)) + t.Paint(look.Frame, string(future))
}
