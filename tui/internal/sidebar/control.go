// Package sidebar is the left column: the controls of the experiment and of the pane, and the main facts of the fit.
package sidebar

import (
	"cmp"
	"slices"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/wording"
)

// Host is what the controls change.
type Host interface {
	pane.Host
	// Pane returns the pane that is shown.
	Pane() pane.Pane
	// Selection returns what an open lesson's step is about.
	Selection() Selection
	// Preview shows how a file would be read.
	Preview(file string)
}

// Sidebar is the controls, and the cursor on them.
type Sidebar struct {
	Focus    string // the name of the control under the cursor
	before   string // Focus, before a pane took the cursor
	host     Host
	scrolled int // the rows of controls that lie above the box
	// With these, ←→ return to a file, or to a kernel with the parameters that it had.
	file    experiment.Experiment
	kernels map[string]string
	// With these, a change of machine returns to the data that was left for lack of a suitable label.
	classData, numericData experiment.Source
	lastOfKind             map[datasets.Kind]string // the kernel that was last used on each kind of data
}

// New returns a sidebar with the cursor on the kernel's first parameter.
func New(h Host) *Sidebar {
	return &Sidebar{host: h, kernels: map[string]string{}, lastOfKind: map[datasets.Kind]string{}}
}

const typedKernel = "typed"

// Remember notes an experiment that is being left.
func (b *Sidebar) Remember(e experiment.Experiment) {
	if e.File != "" {
		b.file = e
	}
	b.kernels[cmp.Or(experiment.Kernel(e.Kernel).Name(), typedKernel)] = e.Kernel
}

// MoveFocus takes the cursor back from the setting of a pane that is left, and gives it to that of the next. Either may be empty.
func (b *Sidebar) MoveFocus(from, to string) {
	if from != "" && b.Focus == "."+from {
		b.Focus = b.before
	}
	if to != "" {
		b.before, b.Focus = b.Focus, "."+to
	}
}

// control is a value that the keys can change.
type control struct {
	name, label, help string
	value             string // as shown
	typed             string // as offered for editing
	step              func(direction int) error
	set               func(text string) error
	slider            *float64
	main              bool // it is shown while the column is folded
	first             bool // the cursor comes here when its control has gone
}

// helpText makes a sentence of the help only when that is shown, since the controls are listed several times for each key.
func (c control) helpText() string {
	if c.help == "" {
		return ""
	}
	return wording.Sentence(strings.TrimSpace(c.help))
}

// numeric returns a control that steps through some values.
func numeric(c control, v float64, values stepValues) control {
	c.value, c.typed = cmp.Or(c.value, format.Brief(v)), cmp.Or(c.typed, format.Exact(v))
	c.step = func(direction int) error { return c.set(format.Exact(values.next(v, direction))) }
	return c
}

// paneControls have names that start with a point, so that they never hide one of the experiment's.
func (b *Sidebar) paneControls(s pane.Scene) []control {
	var controls []control
	for _, d := range b.host.Pane().Settings(s) {
		if d.Hidden {
			continue
		}
		value := s.Value(d)
		_, given := s.Values[s.Pane][d.Name]
		c := control{name: "." + d.Name, label: d.Label, help: d.Help, value: value, typed: value, main: !d.Minor || given}
		c.step = func(direction int) error { return b.host.Set(d.Name, d.Next(value, direction)) }
		if d.Parse != nil {
			c.set = func(text string) error { return b.host.Set(d.Name, text) }
		}
		controls = append(controls, c)
	}
	return controls
}

// controlSet is every control that applies, by section.
type controlSet struct{ data, kernel, fit, own []control }

// controls returns those that move the picture, as far as an open lesson's step is about them.
func (b *Sidebar) controls(s pane.Scene) controlSet {
	set := controlSet{own: b.paneControls(s)}
	if b.host.Pane().About().Kind == pane.Dialog {
		return set
	}
	scope := b.host.Pane().Scope(s)
	set.data = slices.DeleteFunc(b.dataControls(s), func(c control) bool {
		switch c.name {
		case "seed":
			return false
		case "held-out":
			return scope.NoData || scope.NoMachine || scope.NoScore
		case "noise": // a regression's is in its targets, which only a machine sees
			return scope.NoData || scope.NoMachine && s.Experiment.Builtin().Numeric
		}
		return scope.NoData
	})
	if !scope.NoKernel {
		set.kernel = b.kernelControls(s)
	}
	if at := slices.IndexFunc(set.own, func(c control) bool { return c.name == "."+scope.First }); at >= 0 {
		set.own[at].first = true
	}
	if !scope.NoMachine {
		set.fit = b.fitControls(s)
	}
	makeDistinct(set.kernel, slices.Concat(set.data, set.fit))
	only := b.host.Selection()
	hidden := func(c control) bool {
		return slices.Contains(scope.Idle, c.name) || !only.has(c.name) || s.Folded && !c.main && c.name != b.Focus
	}
	for _, group := range []*[]control{&set.data, &set.kernel, &set.fit, &set.own} {
		*group = slices.DeleteFunc(*group, hidden)
	}
	return set
}

// makeDistinct renames those of a kernel's controls that share a name with others, as matern's ν does with the one-class SVM's.
func makeDistinct(controls, others []control) {
	for i := range controls {
		c := &controls[i]
		same := func(other control) bool { return other.name == c.name }
		for slices.ContainsFunc(others, same) || slices.ContainsFunc(controls[:i], same) {
			c.name += "'"
		}
	}
}

func (set controlSet) all() []control { return slices.Concat(set.data, set.kernel, set.fit, set.own) }

// Control describes a control for the finder. Name is a value for Focus.
type Control struct {
	Name, Title, Help string
	Main              bool // the folded column has it
}

// Controls lists those that apply. A label that is a symbol is followed by the name, which can be typed.
func (b *Sidebar) Controls() (list []Control) {
	s := b.host.Scene()
	s.Folded = false
	for _, c := range b.controls(s).all() {
		title := c.label
		if name := strings.Trim(c.name, ".'"); !strings.Contains(title, name) {
			title += " (" + name + ")"
		}
		list = append(list, Control{c.name, title, c.helpText(), c.main})
	}
	return list
}

// HasControls reports whether there is anything for the arrows to change.
func (b *Sidebar) HasControls() bool {
	set := b.controls(b.host.Scene())
	return len(set.data)+len(set.kernel)+len(set.fit)+len(set.own) > 0
}

// near returns the control that lies some places from the one named.
func (set controlSet) near(name string, offset int) (control, bool) {
	all := set.all()
	if len(all) == 0 {
		return control{}, false
	}
	at := slices.IndexFunc(all, func(c control) bool { return c.name == name })
	if at < 0 {
		at = slices.IndexFunc(all, func(c control) bool { return c.name == "."+name })
	}
	if at < 0 {
		at = max(slices.IndexFunc(all, func(c control) bool { return c.first }), 0)
	}
	return all[(at+offset+len(all))%len(all)], true
}

// IsControl reports whether some experiment has a control of that name.
func IsControl(name string) bool {
	fixed := strings.Fields("data n held-out noise classes dim exclude group seed scale kernel machine balanced score approx approx-size")
	return slices.Contains(fixed, name) || hasParam(engine.KernelParams(), name) || hasParam(experiment.MachineParams(), name)
}

// moveFocus puts the cursor some places on, and returns the control there.
func (b *Sidebar) moveFocus(offset int) (control, bool) {
	c, ok := b.controls(b.host.Scene()).near(b.Focus, offset)
	if ok {
		b.Focus = c.name
	}
	return c, ok
}

// Bindings returns the keys that choose a control, change it, and type its value.
func (b *Sidebar) Bindings() (choose, change, enter keys.Binding) {
	choose = keys.Pair("up down k j", "↑↓", "choose", "choose a control (also k and j)", func(direction int) { b.moveFocus(direction) })
	change = keys.TryPair("left right h l", "←→", "change", "change it (also h and l)", func(direction int) error {
		if c, ok := b.moveFocus(0); ok {
			return c.step(direction)
		}
		return nil
	})
	enter = keys.Try("enter =", "type", "type its value; on the kernel, any formula", func() error {
		switch c, ok := b.moveFocus(0); {
		case !ok:
		case c.set == nil:
			return c.step(1)
		default:
			b.host.Ask(c.label, c.typed, c.set)
		}
		return nil
	})
	return choose, change, enter
}
