package tui

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kernellab/engine"
	"kernellab/internal/experiment"
)

// maxPoints bounds what the controls offer. Flags may ask for more.
const maxPoints = 5000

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
	var values ladder
	for exponent := low; exponent < high; exponent++ {
		for _, digits := range []string{"1", "1.5", "2", "3", "5", "7"} {
			v, _ := strconv.ParseFloat(digits+"e"+strconv.Itoa(exponent), 64)
			values = append(values, v)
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

// flagControl returns a control that is set as the flag of its name is.
func flagControl(name, label, help string) control {
	return control{name: name, label: label, help: help, set: func(l *lab, text string) error {
		e := l.exp
		if err := e.Set(name, text); err != nil {
			return err
		}
		if e.N != l.exp.N && e.N > maxPoints || e.HeldOut != l.exp.HeldOut && e.HeldOut > maxPoints {
			return fmt.Errorf("the controls go up to %s points; the command line can ask for more", count(maxPoints))
		}
		return l.change(e)
	}}
}

func dataControls(s scene) []control {
	e, builtin := s.exp, s.exp.Builtin()
	controls := []control{{
		name: "data", label: "set", value: e.Name(), typed: e.Data, step: (*lab).stepData, set: (*lab).setData,
		help: sentence(cmp.Or(builtin.Summary, "your own file; o changes how it is read")) + " " + builtin.Credit,
	}}
	if e.Data != "xor4" {
		controls = append(controls, pointsControl(s))
	}
	if builtin.Generated && builtin.Labelled && e.Data != "xor4" {
		c := flagControl("held-out", "held out", "Further points from the same source, which the model never sees. With none, it is cross-validated.")
		c.minor = true
		controls = append(controls, numeric(c, float64(e.HeldOut), ladder{0, 50, 100, 300, 1000, 3000}))
	}
	if builtin.Noise > 0 {
		c := flagControl("noise", "noise", "How far the points scatter: a standard deviation.")
		controls = append(controls, numeric(c, e.Noise, ladder{0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 1, 1.5, 2}))
	}
	if e.Classes > 0 {
		controls = append(controls, numeric(flagControl("classes", "classes", "With more than two classes, one SVM for each pair votes."), float64(e.Classes), ladder{2, 3, 4, 5}))
	}
	if e.Dim > 0 {
		controls = append(controls, numeric(flagControl("dim", "dimension", "The coordinates of each point."), float64(e.Dim), ladder{1, 2, 3, 4, 5, 10, 20, 50}))
	}
	seed := flagControl("seed", "seed", "Fixes the random draws: the points, a file's sample and the folds.")
	seed.value = strconv.FormatUint(e.Seed, 10)
	seed.typed, seed.step = seed.value, func(l *lab, direction int) error {
		if direction < 0 && e.Seed == 0 {
			return nil
		}
		return seed.set(l, strconv.FormatUint(e.Seed+uint64(direction), 10))
	}
	scale := flagControl("scale", "scale", "Brings the features to one range, from the training rows only. Auto standardises tables.")
	scale.value, scale.typed = e.Scale, e.Scale
	if d := s.data(); d != nil && e.Scale == "auto" {
		scale.value = "auto: " + string(d.Scaling)
	}
	scale.step = func(l *lab, direction int) error { return scale.set(l, cycle(experiment.Scales(), e.Scale, direction)) }
	return append(controls, seed, scale)
}

func pointsControl(s scene) control {
	c, n := flagControl("n", "points", "The training points. A larger sample extends a smaller one."), s.exp.N
	sizes := ladder{4, 10, 20, 30, 50, 80, 120, 200, 300, 500, 800, 1200, 2000, 3000, maxPoints}
	if d := s.data(); d != nil && !s.exp.Builtin().Generated {
		total := float64(d.Total)
		sizes = slices.DeleteFunc(sizes, func(size float64) bool { return size >= total })
		if n = min(cmp.Or(n, SampleRows), d.Total); d.Total <= maxPoints {
			sizes = append(sizes, total)
		}
		if n < d.Total {
			c.label, c.value = "sample", fmt.Sprintf("%d/%d", n, d.Total)
		}
	} else if n == 0 {
		n, c.value = SampleRows, "all"
	}
	return numeric(c, float64(n), sizes)
}

func (l *lab) stepData(direction int) error {
	const file = ""
	names, e := experiment.DataNames(), l.exp
	if l.memory.note(e); l.memory.file.File != "" {
		names = append(names, file)
	}
	if name := cycle(names, e.Data, direction); name == file {
		e.Source = l.memory.file
	} else {
		e.Source = e.WithData(name)
	}
	return l.change(e)
}

func (l *lab) setData(text string) error {
	if strings.ContainsAny(text, "./\\") {
		l.preview(text)
		return nil
	}
	return l.changeBy("--data", text)
}

func kernelControls(s scene) []control {
	k := s.typed
	controls := []control{{
		name: "kernel", label: "kernel", value: cmp.Or(k.Name(), s.exp.Kernel), typed: s.exp.Kernel, step: (*lab).stepKernel, set: (*lab).setKernel,
		help: "Enter types any formula, such as 0.5*rbf(gamma=2) + linear or exp(-dist).",
	}}
	for i, p := range k.Params() {
		c := control{name: p.Name, label: symbol(p.Name), set: func(l *lab, text string) error { return l.setParam(i, text) }}
		for slices.ContainsFunc(controls, func(earlier control) bool { return earlier.name == c.name }) {
			c.name, c.label = c.name+"'", c.label+"'"
		}
		values, v := decades(-4, 4), s.kernel().Params()[i].Value
		switch p.Name {
		case "gamma":
			c.help = "Scales the input of the kernel. For rbf and laplace, a larger γ makes similarity fade sooner with distance."
			if p.Value == 0 {
				c.value, c.typed, v = "auto "+brief(v), "auto", cmp.Or(v, 1)
				c.value = strings.TrimSuffix(c.value, " 0")
			}
		case "degree":
			values, c.help = ladder{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, "The highest power in the feature map."
		default:
			values, c.help = ladder{-5, -3, -2, -1, -0.5, 0, 0.5, 1, 2, 3, 5, 10}, "The constant added to γ x·z. In a polynomial it weights the lower powers; at zero they vanish."
		}
		c.slider = values.share(v)
		if p.Name == "gamma" {
			values = decades(-12, 6)
		}
		controls = append(controls, numeric(c, v, values))
	}
	return controls
}

func (l *lab) stepKernel(direction int) error {
	names := engine.KernelNames()
	if l.memory.note(l.exp); l.memory.kernels[typedKernel] != "" {
		names = append(names, typedKernel)
	}
	name := cycle(names, cmp.Or(kernelOf(l.exp.Kernel).Name(), typedKernel), direction)
	return l.changeBy("--kernel", cmp.Or(l.memory.kernels[name], name))
}

func (l *lab) setKernel(spec string) error {
	k, err := engine.ParseKernel(spec)
	if d := l.scene().data(); err == nil && d != nil {
		_, err = k.Resolve(d.Train.X.Head(1))
	}
	if err != nil {
		return err
	}
	return l.changeBy("--kernel", spec)
}

func (l *lab) setParam(i int, text string) error {
	k := kernelOf(l.exp.Kernel)
	if k.Name() != "" && len(k.Params()) == 1 {
		// One parameter can be left to the data, or given under another name.
		if text == "auto" {
			return l.setKernel(k.Name())
		}
		if strings.Contains(text, "=") {
			err := l.setKernel(k.Name() + "(" + text + ")")
			if at, ok := errors.AsType[*engine.SpecError](err); ok {
				return errors.New(at.Message)
			}
			return err
		}
	}
	v, err := experiment.ParseNumber(text)
	if err == nil {
		k, err = k.WithParam(i, v)
	}
	if err != nil {
		return err
	}
	return l.setKernel(k.String())
}

func fitControls(s scene) []control {
	cost := control{
		name: "C", label: "C", slider: decades(-3, 5).share(s.exp.C),
		help: "The price of a point inside the margin. A large C follows the points; a small one keeps the margin wide.",
		set: func(l *lab, text string) (err error) {
			e := l.exp
			if e.C, err = experiment.ParseNumber(text); err != nil {
				return err
			}
			return l.change(e)
		},
	}
	weights := control{name: "balanced", label: "classes", value: "unweighted", minor: !s.exp.Balanced, help: "Balanced gives a small class a larger C, so that each class weighs the same."}
	if s.exp.Balanced {
		weights.value = "balanced"
	}
	weights.step = func(l *lab, _ int) error { return l.changeBy(fmt.Sprint("--balanced=", !l.exp.Balanced)) }
	return []control{numeric(cost, s.exp.C, decades(-3, 5)), weights}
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
