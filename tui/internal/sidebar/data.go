package sidebar

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/pane"
)

// maxPoints bounds what the controls offer. Flags may ask for more.
const maxPoints = 5000

// flagControl returns a control that is set as the flag of its name is.
func (b *Sidebar) flagControl(name, label, help string) control {
	return control{name: name, label: label, help: help, set: func(text string) error {
		was := b.host.Scene().Experiment
		e := was
		if err := e.Set(name, text); err != nil {
			return err
		}
		if e.N != was.N && e.N > maxPoints || e.HeldOut != was.HeldOut && e.HeldOut > maxPoints {
			return fmt.Errorf("the controls go up to %s points; the command line can ask for more", format.Count(maxPoints))
		}
		return b.host.Change(e)
	}}
}

func (b *Sidebar) dataControls(s pane.Scene) []control {
	e, builtin := s.Experiment, s.Experiment.Builtin()
	controls := append(make([]control, 0, 8), control{
		name: "data", label: "data", main: true, value: e.Name(), typed: e.Data, step: b.stepData, set: b.setData,
		help: cmp.Or(builtin.Summary, "your own file; o changes how it is read") + ". " + builtin.Credit,
	})
	if e.Data != "xor4" && e.Data != "hand" && e.Data != experiment.Blank {
		controls = append(controls, b.pointsControl(s))
	}
	if builtin.Generated && (builtin.Labelled || builtin.Numeric) {
		c := b.flagControl("held-out", "held out",
			"Further points from the same source, which the model never sees. With none, it is cross-validated.")
		controls = append(controls, numeric(c, float64(e.HeldOut), stepValues{0, 50, 100, 300, 1000, 3000}))
	}
	if builtin.Noise > 0 {
		c := b.flagControl("noise", "noise", "How far the points scatter: a standard deviation.")
		controls = append(controls, numeric(c, e.Noise, stepValues{0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 1, 1.5, 2}))
	}
	if e.Classes > 0 {
		const help = "With more than two classes, each pair gets a model of its own."
		controls = append(controls, numeric(b.flagControl("classes", "classes", help), float64(e.Classes), stepValues{2, 3, 4, 5}))
	}
	if e.Dim > 0 {
		controls = append(controls, numeric(b.flagControl("dim", "dimension", "The coordinates of each point."),
			float64(e.Dim), stepValues{1, 2, 3, 4, 5, 10, 20, 50}))
	}
	controls = append(controls, b.columnControls(s)...)
	seed := b.flagControl("seed", "seed", "Fixes the random draws: the points, a file's sample and the folds.")
	seed.value = strconv.FormatUint(e.Seed, 10)
	seed.typed, seed.step = seed.value, func(direction int) error {
		if direction < 0 && e.Seed == 0 {
			return nil
		}
		return seed.set(strconv.FormatUint(e.Seed+uint64(direction), 10))
	}
	if s.Kind() != datasets.KindPoints {
		return append(controls, seed)
	}
	scale := b.flagControl("scale", "scale", "Brings the features to one range, from the training rows only. Auto standardises tables.")
	scale.value, scale.typed = e.Scale, e.Scale
	if d := s.Data(); d != nil && e.Scale == "auto" {
		scale.value = "auto: " + string(d.Scaling)
	}
	scale.step = func(direction int) error { return scale.set(pane.Cycle(experiment.Scales(), e.Scale, direction)) }
	return append(controls, seed, scale)
}

func (b *Sidebar) pointsControl(s pane.Scene) control {
	c, n := b.flagControl("n", "points", "The training points. A larger sample extends a smaller one."), s.Experiment.N
	sizes := stepValues{4, 10, 20, 30, 50, 80, 120, 200, 300, 500, 800, 1200, 2000, 3000, maxPoints}
	if d := s.Data(); d != nil && !s.Experiment.Builtin().Generated {
		total := float64(d.Total)
		sizes = slices.DeleteFunc(sizes, func(size float64) bool { return size >= total })
		n = min(cmp.Or(n, analysis.SampleRows), d.Total)
		if d.Total <= maxPoints {
			sizes = append(sizes, total)
		}
		if n < d.Total {
			c.label, c.value = "sample", fmt.Sprintf("%d/%d", n, d.Total)
		}
	} else if n == 0 {
		n, c.value = analysis.SampleRows, "all"
	}
	return numeric(c, float64(n), sizes)
}

func (b *Sidebar) stepData(direction int) error {
	const file = ""
	e := b.host.Scene().Experiment
	var names []string
	for _, set := range experiment.Builtins() {
		if !set.ForLesson || set.Name == e.Data { // the finder has the others
			names = append(names, set.Name)
		}
	}
	b.Remember(e)
	if b.file.File != "" {
		names = append(names, file)
	}
	if name := pane.Cycle(names, e.Data, direction); name == file {
		e.Source = b.file.Source
		e = e.WithMachine(b.file.Machine)
		if experiment.Kernel(e.Kernel).Kind() != experiment.Kernel(b.file.Kernel).Kind() {
			e.Kernel = b.file.Kernel
		}
	} else {
		e = e.WithSource(e.WithData(name))
	}
	return b.changeData(e)
}

func (b *Sidebar) setData(text string) error {
	if strings.ContainsAny(text, "./\\") {
		b.host.Preview(text)
		return nil
	}
	return b.SetData(text)
}
