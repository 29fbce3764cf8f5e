package experiment

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
)

// AutoMachine is the value of --machine that leaves the choice to the data: the SVC for classes, and ridge for a measurement.
const AutoMachine = "auto"

// MachineNames lists the machines.
func MachineNames() (names []string) {
	for _, m := range engine.Machines() {
		names = append(names, m.Name())
	}
	return names
}

// Machine returns the machine of a name that is known to be one.
func Machine(name string) engine.Machine {
	m, _ := engine.MachineNamed(name)
	return m
}

// Classifies reports whether e's machine learns classes.
func (e Experiment) Classifies() bool { return e.Machine.Task() == engine.Classification }

// Regresses reports whether e's machine learns a number.
func (e Experiment) Regresses() bool { return e.Machine.Task() == engine.Regression }

// MachineOpen reports whether the machine is still left to a file that has not been read. Until then it is the SVC.
func (e Experiment) MachineOpen() bool {
	return e.File != "" && e.Machine == engine.Machine{} && !e.OnlyClasses
}

// WithMachine returns e with another machine, and without the choices that only the old one had.
func (e Experiment) WithMachine(m engine.Machine) Experiment {
	e.Machine, e.OnlyClasses = m, false
	e.Balanced = e.Balanced && e.Classifies()
	if !m.Approximates() {
		e.Approx = Approx{}
	}
	if !slices.Contains(m.Scores(), e.Score) {
		e.Score = ""
	}
	return e.tasked()
}

// tasked tells the reader of e's file what the machine will do with the label, so that it asks only what matters.
func (e Experiment) tasked() Experiment {
	switch {
	case e.File == "" || e.MachineOpen():
		e.Read.Task = ""
	case e.Classifies():
		e.Read.Task = datasets.TaskClasses
	case e.Regresses():
		e.Read.Task = datasets.TaskEither
	default:
		e.Read.Task = datasets.TaskNone
	}
	return e
}

// WithSource returns e with other data. It keeps the kernel and the machine unless they are known not to suit, and leaves the
// choice to a new file.
func (e Experiment) WithSource(s Source) Experiment {
	sameData := s.Data == e.Data && s.File == e.File
	e.Source = s
	if sameData {
		return e
	}
	e = e.SuitingBuiltin()
	e.OnlyClasses = false
	if b := s.Builtin(); e.Classifies() && b.Numeric || e.Regresses() && (b.Labelled || s.File != "") {
		return e.WithMachine(s.usualMachine())
	}
	return e.tasked()
}

func (s Source) usualMachine() engine.Machine {
	if s.Builtin().Numeric {
		return engine.UsualMachine(engine.Regression)
	}
	return engine.Machine{}
}

func (e Experiment) withMachineNamed(name string) (Experiment, error) {
	if name == AutoMachine {
		return e.WithMachine(e.usualMachine()), nil
	}
	m, known := engine.MachineNamed(name)
	if !known {
		return e, fmt.Errorf("there is no machine %.40q: choose from %s, %s", name, AutoMachine, strings.Join(MachineNames(), ", "))
	}
	e = e.WithMachine(m)
	e.OnlyClasses = e.MachineOpen()
	return e.tasked(), nil
}

// machineArgs is empty for the SVC, unless that was asked for on a file.
func (e Experiment) machineArgs() []string {
	if e.Machine == (engine.Machine{}) && !e.OnlyClasses && !e.Builtin().Numeric {
		return nil
	}
	return []string{"--machine", e.Machine.Name()}
}

// HasParam reports whether e's machine has a parameter of that name.
func (e Experiment) HasParam(name string) bool { return hasParam(e.Machine.Params(), name) }

func hasParam(specs []engine.ParamSpec, name string) bool {
	return slices.ContainsFunc(specs, func(s engine.ParamSpec) bool { return s.Name == name })
}

// machinesWith lists the machines that have a parameter.
func machinesWith(param string) string {
	var names []string
	for _, m := range engine.Machines() {
		if hasParam(m.Params(), param) {
			names = append(names, m.Name())
		}
	}
	return strings.Join(names, ", ")
}

// UnusedFlags warns of each given flag that belongs to other machines than e's.
func (e Experiment) UnusedFlags(fs *pflag.FlagSet) (warnings []*advice.Message) {
	for _, spec := range MachineParams() {
		long, _ := paramFlag(spec)
		if fs.Changed(long) && !e.HasParam(spec.Name) && !hasParam(Kernel(e.Kernel).ParamSpecs(), spec.Name) {
			warnings = append(warnings,
				advice.Newf("%s has no effect on %s: it is for --machine %s", usualFlag(spec), e.Machine, machinesWith(spec.Name)))
		}
	}
	if balanced, _ := fs.GetBool("balanced"); balanced && !e.Classifies() {
		warnings = append(warnings, advice.Newf("--balanced has no effect on %s, which has no classes", e.Machine))
	}
	return warnings
}
