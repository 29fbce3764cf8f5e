package tui

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"kernellab/internal/experiment"
)

// control is a value in the left column that the keys can change.
type control struct {
	name, label, help string
	value             string // as shown
	typed             string // as offered for editing
	step              func(l *lab, direction int) error
	set               func(l *lab, text string) error
	slider            *float64
	minor             bool // the first to go when room is short
}

// memory lets ←→ return to a file, or to a kernel with the parameters it had.
type memory struct {
	file    experiment.Source
	kernels map[string]string
}

const typedKernel = "typed"

func (m *memory) note(e experiment.Experiment) {
	if e.File != "" {
		m.file = e.Source
	}
	if m.kernels == nil {
		m.kernels = map[string]string{}
	}
	m.kernels[cmp.Or(kernelOf(e.Kernel).Name(), typedKernel)] = e.Kernel
}

// ladder is the values that ←→ step through, ascending.
type ladder []float64

// decades returns round values from 10^low to 10^high, six to a decade.
func decades(low, high int) ladder {
	values := make(ladder, 0, 6*(high-low)+1)
	for exponent := low; exponent < high; exponent++ {
		for _, tenths := range [...]float64{10, 15, 20, 30, 50, 70} {
			// Dividing by an exact power of ten gives the float that the decimal is read as.
			values = append(values, tenths*math.Pow10(max(exponent-1, 0))/math.Pow10(max(1-exponent, 0)))
		}
	}
	return append(values, math.Pow10(high))
}

func (values ladder) next(v float64, direction int) float64 {
	at, on := slices.BinarySearch(values, v)
	if direction < 0 {
		at--
	} else if on {
		at++
	}
	if at < 0 || at >= len(values) {
		return v
	}
	return values[at]
}

func (values ladder) share(v float64) *float64 {
	at, _ := slices.BinarySearch(values, v)
	return new(float64(at) / float64(len(values)-1))
}

// numeric returns a control that steps along a ladder.
func numeric(c control, v float64, values ladder) control {
	c.value, c.typed = cmp.Or(c.value, brief(v)), cmp.Or(c.typed, exact(v))
	c.step = func(l *lab, direction int) error { return c.set(l, exact(values.next(v, direction))) }
	return c
}

func paneControls(s scene) []control {
	var controls []control
	for _, d := range s.pane.settings(s) {
		if d.hidden {
			continue
		}
		value := s.value(d)
		c := control{name: "." + d.name, label: d.label, help: d.help, value: value, typed: value}
		c.step = func(l *lab, direction int) error { return l.set(d.name, d.next(value, direction)) }
		if d.parse != nil {
			c.set = func(l *lab, text string) error { return l.set(d.name, text) }
		}
		controls = append(controls, c)
	}
	return controls
}

func allControls(s scene) []control {
	if _, opening := s.pane.(opener); opening {
		return paneControls(s)
	}
	return slices.Concat(dataControls(s), kernelControls(s), fitControls(s), paneControls(s))
}

// isControl reports whether some experiment gives the pane a control of that name.
func isControl(s scene, name string) bool {
	_, own := s.find(name)
	return own || slices.Contains(strings.Fields("data n held-out noise classes dim seed scale kernel gamma degree coef0 C balanced"), name)
}

// focused returns the place of the control under the cursor. If that has gone, the cursor is on the kernel's first parameter.
func focused(controls []control, name string) int {
	for _, wanted := range []string{name, "." + name, "degree", "gamma", "kernel"} {
		if at := slices.IndexFunc(controls, func(c control) bool { return c.name == wanted }); at >= 0 {
			return at
		}
	}
	return 0
}

// control returns the control that lies some places from the cursor.
func (l *lab) control(offset int) (control, bool) {
	controls := allControls(l.scene())
	if len(controls) == 0 {
		return control{}, false
	}
	return controls[(focused(controls, l.focus)+offset+len(controls))%len(controls)], true
}

func (l *lab) moveFocus(direction int) {
	if c, ok := l.control(direction); ok {
		l.focus = c.name
	}
}

func (l *lab) stepControl(direction int) {
	if c, ok := l.control(0); ok {
		l.focus = c.name
		l.complain(c.step(l, direction))
	}
}

func (l *lab) typeControl() {
	switch c, ok := l.control(0); {
	case !ok:
	case c.set == nil:
		l.stepControl(1)
	default:
		l.focus = c.name
		l.ask(c.label, c.typed, c.set)
	}
}
