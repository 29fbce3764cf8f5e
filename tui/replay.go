package tui

import (
	"context"
	"fmt"
	"math"

	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

// In replayMode the cursor's i is the step, from 1.
const replayMode = "replay"

// A replay follows at most this many steps on at most this many points.
const replaySteps, replayPoints = 5000, 5000

type trace struct {
	steps     []engine.Step
	converged bool
}

func (t *trace) Bytes() int { return 32 * len(t.steps) }

type replay struct {
	*trace
	step int
}

func replayBindings() []binding {
	move := func(l *lab, steps int) {
		last := replaySteps
		if r := l.boundary(); r != nil && r.replay != nil {
			last = len(r.replay.steps)
		}
		l.cursor.i = max(min(l.cursor.i+steps, last), 1)
	}
	return inMode(replayMode, "r",
		pair("left right h l", "←→", "step", "one step back or on", move),
		pair("down up j k", "↑↓", "ten steps", "ten steps on or back", func(l *lab, direction int) { move(l, 10*direction) }),
		pair("home end", "end", "finish", "the last step; home, the first", func(l *lab, direction int) { move(l, replaySteps*direction) }))
}

func (l *lab) startReplay() { l.mode, l.cursor = replayMode, cursor{i: 1} }

// runReplay fits again and stops early. The solver is deterministic, so it takes the same steps.
func (r boundaryRequest) runReplay(ctx context.Context, b *experiment.Bench) (result, error) {
	type key experiment.Experiment
	d, err := b.Data(ctx, r.exp.Source)
	switch {
	case err != nil:
		return nil, err
	case len(d.Train.Classes) > 2:
		return nil, toRings(fmt.Sprintf("A replay follows one pair of classes, and %s has %d classes.", r.exp.Name(), len(d.Train.Classes)))
	case d.Train.Len() > replayPoints:
		return nil, &inapplicable{"A replay takes up to " + count(replayPoints) + " points.", "use 200 points", []string{"--n", "200"}}
	}
	o := r.exp.Options()
	whole, err := experiment.Cached(ctx, b, r.exp.Source, key(r.exp), func() (*trace, error) {
		t := new(trace)
		o.MaxIterations, o.Trace = replaySteps, func(s engine.Step) { t.steps = append(t.steps, s) }
		fit, err := b.FitWith(ctx, r.exp, o)
		t.converged = err == nil && fit.Converged
		return t, err
	})
	if err != nil {
		return nil, err
	}
	if len(whole.steps) == 0 {
		return nil, fmt.Errorf("the solver could not take a single step on %s", r.exp.Name())
	}
	o.MaxIterations, o.Trace = min(max(r.cursor.i, 1), len(whole.steps)), func(engine.Step) {}
	fit, err := b.FitWith(ctx, r.exp, o)
	if err != nil {
		return nil, err
	}
	s, err := r.stage.build(ctx, b)
	if err != nil {
		return nil, err
	}
	f, err := s.field(ctx, fit.Model.Predict, fit.Rows, fit.Train.Class)
	return &boundaryResult{field: f, fit: fit, replay: &replay{whole, o.MaxIterations}}, err
}

func (r *boundaryResult) drawReplay(s scene, p *picture) {
	t, steps, at := s.theme, r.replay.steps, r.replay.step
	step := steps[at-1]
	chosen := figure.Series{Ink: figure.Accent, Mark: figure.Cursor}
	for _, row := range step.Rows {
		chosen.X, chosen.Y = append(chosen.X, r.places.X[row]), append(chosen.Y, r.places.Y[row])
	}
	p.charts[0].Series = append(p.charts[0].Series, chosen)
	p.panel = &look.Box{Title: "Replay", Lines: []string{
		s.fact("step", fmt.Sprintf("%d / %d", at, len(steps))),
		s.fact("pair", fmt.Sprintf("rows %d, %d", step.Rows[0]+1, step.Rows[1]+1)),
		s.fact("support", count(len(r.support))),
		s.fact("objective", fmt.Sprintf("%.5g", step.Objective)),
		s.fact("duality gap", brief(max(step.Gap, 0))),
		r.replay.sparkline(t, s.sideWidth),
		t.Paint(look.Muted, "gap by step, log"),
	}}
	p.title = "The solver at work"
	p.note = fmt.Sprintf("Step %d moves the α of the two highlighted points, the most promising pair. That leaves a duality gap of %s, which is 0 at the optimum.", at, brief(max(step.Gap, 0)))
	switch {
	case at < len(steps):
	case r.replay.converged:
		p.note = fmt.Sprintf("After %s no pair can improve the dual. The duality gap has shrunk from %s to %s.", plural(at, "step"), brief(steps[0].Gap), brief(max(step.Gap, 0)))
	default:
		p.note = fmt.Sprintf("The replay ends here, after %s, with a duality gap of %s still open.", plural(at, "step"), brief(step.Gap))
	}
}

func (r *replay) sparkline(t *look.Theme, w int) string {
	height := func(s engine.Step) float64 { return math.Log(max(s.Gap, 1e-6)) }
	low, high := math.Inf(1), math.Inf(-1)
	for _, s := range r.steps {
		low, high = min(low, height(s)), max(high, height(s))
	}
	var past, future []rune
	for column := range w {
		at := column * (len(r.steps) - 1) / max(w-1, 1)
		bar := []rune("▁▂▃▄▅▆▇█")[int(7.49*(height(r.steps[at])-low)/max(high-low, 1e-9))]
		if at < r.step {
			past = append(past, bar)
		} else {
			future = append(future, bar)
		}
	}
	return t.Paint(look.Accent, string(past)) + t.Paint(look.Frame, string(future))
}
