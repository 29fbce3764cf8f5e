package sidebar

import (
	"cmp"
	"fmt"
	"math"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/wording"
)

func (b *Sidebar) machineControl(e experiment.Experiment) control {
	name := e.Machine.Name()
	return control{
		name: "machine", label: "machine", value: name, typed: name, set: b.SetMachine,
		main: e.Machine != experiment.Default().Machine || e.Data == experiment.Blank,
		help: e.Machine.Summary() + ". Every machine learns from the same Gram matrix.",
		step: func(direction int) error { return b.SetMachine(pane.Cycle(experiment.MachineNames(), name, direction)) },
	}
}

// SetMachine changes the machine and keeps the kernel. It keeps the data too, if the machine can learn from that.
func (b *Sidebar) SetMachine(name string) error {
	s := b.host.Scene()
	was, d := s.Experiment, s.Data()
	e, err := was.With("--machine", name)
	if err != nil {
		return err
	}
	e = e.WithMachine(e.Machine) // the lab leaves a measurement to ridge, even once the SVC has been chosen
	switch numeric, classes := labelKinds(was, d); {
	case e.Regresses() && classes && !numeric:
		e = b.withOtherData(e, b.numericData, "wave", "a number to predict")
	case e.Classifies() && numeric && !classes && name != experiment.AutoMachine:
		e = b.withOtherData(e, b.classData, "moons", "classes")
	case e.Machine.Task() == engine.Novelty && numeric && e.File != "" && e.Read.Label == "" && d != nil && d.Schema.Format != "libsvm":
		e.Read.Label = analysis.LabelOption(d.Schema)
		b.host.Say(look.Muted, fmt.Sprintf("%s ignores the label. To use that column as a feature, press o and set label to none.", name))
	}
	return b.host.Change(e)
}

// labelKinds says whether the label can be taken as numbers, and as classes. Both are false while a file is being read.
func labelKinds(e experiment.Experiment, d *analysis.Data) (numeric, classes bool) {
	if d != nil {
		return d.HasNumbers, d.HasClasses
	}
	return e.Builtin().Numeric, e.Builtin().Labelled
}

// withOtherData returns e with the data that was last used for its kind of machine, or else with a built-in set.
func (b *Sidebar) withOtherData(e experiment.Experiment, last experiment.Source, builtin, need string) experiment.Experiment {
	old := e.Source
	if e.Regresses() {
		b.classData = old
	} else {
		b.numericData = old
	}
	if old.Data == experiment.Blank {
		e.Source = last
		if last.Data != experiment.Blank {
			e.Source = old.WithData(experiment.Blank)
		}
		b.host.Say(look.Accent, fmt.Sprintf("%s needs %s, so it has a page of its own. Your other drawing is kept.", e.Machine, need))
		return e
	}
	e.Source = cmp.Or(last, e.WithData(builtin))
	e = e.SuitingBuiltin()
	if e.Builtin().Numeric && !suitsOneFeature(experiment.Kernel(e.Kernel)) {
		e.Source = e.WithData("surface")
	}
	b.host.Say(look.Accent, fmt.Sprintf("%s needs %s, so the data is now %s, not %s.", e.Machine, need, e.Name(), old.Name()))
	return e
}

// suitsOneFeature is false for a formula that names a second coordinate.
func suitsOneFeature(k engine.Kernel) bool {
	_, err := k.ResolveOn(datasets.Points{Dim: 1, Values: []float64{0}})
	return err == nil
}

// SetData switches to a built-in set, and says so if the machine has to change with it.
func (b *Sidebar) SetData(name string) error {
	e, err := b.host.Scene().Experiment.With("--data", name)
	if err != nil {
		return err
	}
	return b.changeData(e)
}

func (b *Sidebar) changeData(e experiment.Experiment) error {
	was := b.host.Scene().Experiment
	if e.Kernel != was.Kernel {
		// Passing through data of another kind does not lose the kernel.
		b.lastOfKind[experiment.Kernel(was.Kernel).Kind()] = was.Kernel
		if e.File == "" {
			e.Kernel = cmp.Or(b.lastOfKind[experiment.Kernel(e.Kernel).Kind()], e.Kernel)
		}
		b.host.Say(look.Accent, wording.KernelChange(e))
	}
	if e.Machine != was.Machine {
		b.host.Say(look.Accent, wording.MachineChange(e))
	}
	return b.host.Change(e)
}

func (b *Sidebar) setMachineParam(spec engine.ParamSpec, text string) (err error) {
	value := math.NaN()
	if text != "auto" || !spec.Auto {
		if value, err = experiment.ParseNumber(text); err != nil {
			return err
		}
	}
	return b.host.Change(b.host.Scene().Experiment.WithParams(engine.Param{Name: spec.Name, Value: value}))
}
