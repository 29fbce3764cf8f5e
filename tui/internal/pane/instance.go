package pane

import (
	"cmp"
	"context"
	"errors"
	"time"

	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/jobs"
	"kernellab/tui/internal/keys"
)

// Instance is a Definition with the state and the job that it has in one lab.
type Instance[S any, Q comparable, R any] struct {
	State S
	def   Definition[S, Q, R]
	slot  jobs.Slot[jobKey[Q], R]
	last  View[S, R] // one key asks for the same settings many times
}

// jobKey is a request, and what its needs are checked on.
type jobKey[Q comparable] struct {
	request Q
	checked experiment.Experiment
}

// New returns a pane for one lab.
func New[S any, Q comparable, R any](def Definition[S, Q, R]) *Instance[S, Q, R] {
	return &Instance[S, Q, R]{def: def}
}

// About implements Pane.
func (p *Instance[S, Q, R]) About() Info { return p.def.Info }

// Settings implements Pane.
func (p *Instance[S, Q, R]) Settings(s Scene) []Setting {
	return p.view(s, p.State, p.slot.Result).settings
}

func (p *Instance[S, Q, R]) view(s Scene, state S, result *R) View[S, R] {
	s.Pane = p.def.Name
	v := View[S, R]{Scene: s, State: state, Result: result}
	switch {
	case p.def.Settings == nil:
	case p.def.Kind != Dialog && p.last.Result == result && p.last.same(s): // a dialog's settings follow its own state
		v.settings = p.last.settings
	default:
		v.settings = p.def.Settings(v)
		p.last = v
	}
	return v
}

// Handle returns what the pane's actions work on.
func (p *Instance[S, Q, R]) Handle(h Host) Handle[S, R] {
	return Handle[S, R]{
		Host: h, State: &p.State, Result: p.slot.Result, Running: p.slot.Running,
		view: func() View[S, R] { return p.view(h.Scene(), p.State, p.slot.Result) },
	}
}

// Bindings implements Pane.
func (p *Instance[S, Q, R]) Bindings(h Host) []keys.Binding {
	if p.def.Bindings == nil {
		return nil
	}
	return p.def.Bindings(p.Handle(h))
}

// Point implements Pane.
func (p *Instance[S, Q, R]) Point(h Host, c Click) error {
	if p.def.Point == nil || p.slot.Result == nil {
		return nil
	}
	return p.def.Point(p.Handle(h), c)
}

// Scope implements Pane.
func (p *Instance[S, Q, R]) Scope(s Scene) Scope {
	if p.def.Scope == nil {
		return Scope{}
	}
	return p.def.Scope(p.view(s, p.State, p.slot.Result))
}

// Period implements Pane.
func (p *Instance[S, Q, R]) Period(s Scene) time.Duration {
	if p.def.Animating == nil || p.slot.Err != nil || !p.def.Animating(p.view(s, p.State, p.slot.Result)) {
		return 0
	}
	return cmp.Or(p.def.Period, 50*time.Millisecond)
}

// Tick implements Pane.
func (p *Instance[S, Q, R]) Tick(h Host) error {
	if p.slot.Running || p.Period(h.Scene()) == 0 {
		return nil
	}
	return p.def.Tick(p.Handle(h))
}

// Submit implements Pane.
func (p *Instance[S, Q, R]) Submit(r *jobs.Runner, w *analysis.Workspace, s Scene) {
	if p.def.Run == nil {
		return
	}
	key, needs := p.request(p.view(s, p.State, p.slot.Result))
	p.slot.Want(r, key, func(ctx context.Context, show func(*R)) (*R, error) { return p.run(ctx, w, key, needs, show) })
}

func (p *Instance[S, Q, R]) request(v View[S, R]) (key jobKey[Q], needs []Need) {
	key.request = p.def.Request(v)
	if p.def.Needs != nil {
		e := v.Experiment
		key.checked = experiment.Experiment{Source: e.Source, Machine: e.Machine, OnlyClasses: e.OnlyClasses, Approx: e.Approx}
		needs = p.def.Needs(v)
		if e.Approx.Method.IsRandom() {
			key.checked.Kernel = e.Kernel
		}
	}
	return key, needs
}

func (p *Instance[S, Q, R]) run(ctx context.Context, w *analysis.Workspace, key jobKey[Q], needs []Need, show func(*R)) (*R, error) {
	if err := check(ctx, w, key.checked, needs); err != nil {
		return nil, err
	}
	return p.def.Run(key.request, ctx, w, show)
}

// Stop implements Pane.
func (p *Instance[S, Q, R]) Stop() {
	p.slot.Stop()
	p.last = View[S, R]{}
}

// Status implements Pane.
func (p *Instance[S, Q, R]) Status() jobs.Status { return p.slot.Status }

// Reset implements Pane.
func (p *Instance[S, Q, R]) Reset() { p.State = *new(S) }

// Clear forgets the last result, so that it is not shown while the next is computed.
func (p *Instance[S, Q, R]) Clear() {
	p.slot.Stop()
	p.slot.Result, p.slot.Err = nil, nil
}

// Draw implements Pane.
func (p *Instance[S, Q, R]) Draw(s Scene) Picture {
	switch {
	case errors.Is(p.slot.Err, errUnsettled):
		return Picture{}
	case p.slot.Err != nil:
		return Failure(s, p.slot.Err)
	case p.slot.Result == nil && p.def.Run != nil:
		return Picture{}
	}
	return p.def.Draw(p.view(s, p.State, p.slot.Result))
}

// RenderJob implements Pane.
func (p *Instance[S, Q, R]) RenderJob(s Scene) func(context.Context, *analysis.Workspace) (Picture, error) {
	v := p.view(s, p.State, p.slot.Result)
	if p.def.Run == nil {
		// Such a pane reads the lab's own state, which only the lab's goroutine may do.
		picture := p.def.Draw(v)
		return func(context.Context, *analysis.Workspace) (Picture, error) { return picture, nil }
	}
	key, needs := p.request(v)
	return func(ctx context.Context, w *analysis.Workspace) (_ Picture, err error) {
		if v.Result, err = p.run(ctx, w, key, needs, func(*R) {}); err != nil {
			return Picture{}, err
		}
		return p.def.Draw(v), nil
	}
}
