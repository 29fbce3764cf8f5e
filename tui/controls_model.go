package tui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/internal/experiment"
)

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
	weights := control{name: "balanced", label: "weights", value: "equal", minor: !s.exp.Balanced, help: "Balanced gives a small class a larger C, so that each class weighs the same."}
	if s.exp.Balanced {
		weights.value = "balanced"
	}
	weights.step = func(l *lab, _ int) error { return l.changeBy(fmt.Sprint("--balanced=", !l.exp.Balanced)) }
	return []control{numeric(cost, s.exp.C, decades(-3, 5)), weights}
}
