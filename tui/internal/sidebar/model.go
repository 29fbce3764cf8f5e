package sidebar

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/pane"
)

func (b *Sidebar) kernelControls(s pane.Scene) []control {
	k := s.Typed
	controls := []control{{
		name: "kernel", main: true, label: "kernel", value: cmp.Or(k.Name(), withBriefNumbers(s.Experiment.Kernel)), typed: s.Experiment.Kernel,
		step: b.stepKernel, set: func(spec string) error { return pane.SetKernel(b.host, spec) },
		help: "How alike two points are. Enter types any formula, such as " + formulaExamples(s.Kind()) + ".", first: len(k.Params()) == 0,
	}}
	typed, resolved := k.Params(), s.Kernel().Params()
	for i, spec := range k.ParamSpecs() {
		c := paramControl(spec, resolved[i].Value, spec.Auto && typed[i].Value == 0, func(text string) error { return b.setParam(i, text) })
		for slices.ContainsFunc(controls, func(earlier control) bool { return earlier.label == c.label }) {
			c.label += "'"
		}
		c.first = i == 0
		controls = append(controls, c)
	}
	return controls
}

var decimal = regexp.MustCompile(`\d+\.\d+(e[-+]?\d+)?`)

// withBriefNumbers writes the decimal numbers of a formula to three digits.
func withBriefNumbers(formula string) string {
	return decimal.ReplaceAllStringFunc(formula, func(number string) string {
		v, err := strconv.ParseFloat(number, 64)
		if err != nil {
			return number
		}
		return format.Brief(v)
	})
}

func formulaExamples(kind datasets.Kind) string {
	return map[datasets.Kind]string{
		datasets.KindPoints: "0.5*rbf(gamma=2) + linear or exp(-dist)",
		datasets.KindTexts:  "kmer(k=3) + kmer(k=5) or exp(words)",
		datasets.KindMatrix: "(precomputed + 1)^2",
	}[kind]
}

// paramControl is the control of a kernel's or a machine's parameter. An automatic value is zero until it is known.
func paramControl(spec engine.ParamSpec, v float64, auto bool, set func(string) error) control {
	c := control{name: spec.Name, label: spec.Symbol, help: spec.Help, set: set, main: true}
	if auto {
		c.value, c.typed = "auto", "auto"
		c.help += " Auto suits it to the spread of the points."
		if v == 0 {
			v = 1
		} else {
			c.value += " " + format.Brief(v)
		}
	}
	c.slider = stepValues(spec.Usual).share(v)
	return numeric(c, v, spec.Steps)
}

func (b *Sidebar) stepKernel(direction int) error {
	s := b.host.Scene()
	names := engine.KernelNames(s.Kind())
	b.Remember(s.Experiment)
	if experiment.Kernel(b.kernels[typedKernel]).Suits(s.Kind()) {
		names = append(names, typedKernel)
	}
	name := pane.Cycle(names, cmp.Or(s.Typed.Name(), typedKernel), direction)
	return pane.ChangeBy(b.host, "--kernel", cmp.Or(b.kernels[name], name))
}

func (b *Sidebar) setParam(i int, text string) error {
	k := b.host.Scene().Typed
	if k.Name() != "" && len(k.Params()) == 1 {
		// One parameter can be left to the data, or given under another name.
		if text == "auto" {
			return pane.SetKernel(b.host, k.Name())
		}
		if strings.Contains(text, "=") {
			err := pane.SetKernel(b.host, k.Name()+"("+text+")")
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
	e := b.host.Scene().Experiment
	e.Kernel = k.String() // only a number has changed, so the kernel still suits the data
	return b.host.Change(e)
}

func (b *Sidebar) fitControls(s pane.Scene) (controls []control) {
	e := s.Experiment
	controls = append(controls, b.machineControl(e))
	for i, spec := range e.Machine.Params() {
		value := e.Params.Get(spec)
		auto := math.IsNaN(value)
		if d := s.Data(); auto && d != nil {
			value = d.Params(e)[i].Value
		} else if auto {
			value = 0
		}
		c := paramControl(spec, value, auto, func(text string) error { return b.setMachineParam(spec, text) })
		c.main = i == 0 || value != spec.Default || spec.Auto
		controls = append(controls, c)
	}
	controls = append(controls, b.approxControls(s)...)
	if !e.Classifies() {
		if len(e.Machine.Scores()) > 1 && (e.Score != "" || b.host.Pane().About().Name == "tune") {
			controls = append(controls, b.scoreControl(e))
		}
		return controls
	}
	weights := control{name: "balanced", label: "weights", value: "equal", main: e.Balanced,
		help: "Balanced gives a small class a larger C, so that each class weighs the same."}
	if e.Balanced {
		weights.value = "balanced"
	}
	if d := s.Data(); d != nil && analysis.Imbalanced(d.Train.Counts()) {
		weights.main = true // advice may name it
	}
	weights.step = func(int) error { return pane.ChangeBy(b.host, fmt.Sprint("--balanced=", !e.Balanced)) }
	controls = append(controls, weights)
	// Where the figures are plain accuracy, only the panes that are about scores offer a choice.
	if e.Score != "" || e.Balanced || b.host.Pane().About().Scores {
		controls = append(controls, b.scoreControl(e))
	}
	return controls
}

func (b *Sidebar) scoreControl(e experiment.Experiment) control {
	c := control{name: "score", main: e.Score != "" || b.host.Pane().About().Scores, label: "score", value: string(e.Sought()),
		help: e.Sought().Help()}
	c.step = func(direction int) error {
		return pane.ChangeBy(b.host, "--score", pane.Cycle(e.ScoreNames()[1:], c.value, direction))
	}
	return c
}
