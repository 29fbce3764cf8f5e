package pane

import (
	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/look"
)

// Host is all that a pane's actions can do to the lab.
type Host interface {
	Scene() Scene
	// Change replaces the experiment, and Set changes one of the pane's settings. Each is a step of undo.
	Change(experiment.Experiment) error
	Set(name, value string) error
	// Amend and Adjust do the same as a part of the last step.
	Amend(experiment.Experiment)
	Adjust(name, value string) error
	// SetMode gives the arrows to the bindings of that mode. Empty gives them back to the controls.
	SetMode(mode string)
	Say(role look.Role, text string)
	// Ask takes a typed line, and stays open while accept fails.
	Ask(label, value string, accept func(text string) error)
	Open(Sheet)
}

// Handle is a host, with the pane's own state and latest result, which may be nil.
type Handle[S, R any] struct {
	Host
	State   *S
	Result  *R
	Running bool // a newer result is on its way
	view    func() View[S, R]
}

// View returns what the pane sees just now.
func (h Handle[S, R]) View() View[S, R] { return h.view() }

// HasResult reports whether there is a result to act on.
func (h Handle[S, R]) HasResult() bool { return h.Result != nil }

// InMode returns bindings that work while a mode is on, with the keys that end it.
func (h Handle[S, R]) InMode(mode, key string, bindings ...keys.Binding) []keys.Binding {
	return keys.InMode(mode, key, func() { h.SetMode("") }, bindings...)
}

// Cycle moves a setting to its next or previous option, and round at the ends.
func (h Handle[S, R]) Cycle(name string, direction int) error {
	v := h.View()
	return h.Set(name, Cycle(v.setting(name).Options, v.Get(name), direction))
}

// ChangeBy changes the experiment as command-line flags would.
func ChangeBy(h Host, args ...string) error {
	e, err := h.Scene().Experiment.With(args...)
	if err != nil {
		return err
	}
	return h.Change(e)
}

// SetKernel makes a SPEC the experiment's kernel, if it suits the data.
func SetKernel(h Host, spec string) error {
	k, err := engine.ParseKernel(spec)
	if d := h.Scene().Data(); err == nil && d != nil {
		_, err = k.ResolveOn(d.Train.Data().Subset([]int{0}))
	}
	if err != nil {
		return err
	}
	return ChangeBy(h, "--kernel", spec)
}

// Sheet is a page of text that covers the lab until it is closed.
type Sheet struct {
	Title string
	Lines func(t *look.Theme, width int) []string
	Keys  []keys.Binding
}
