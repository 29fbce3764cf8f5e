package experiment

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/format"
)

// Params holds the machines' parameters that differ from their defaults, as sorted words such as "C=10".
// They are kept by name, so that one which two machines share survives a change of machine.
type Params string

// Get returns a parameter's value, or NaN for one that is left to the data.
func (p Params) Get(spec engine.ParamSpec) float64 {
	for word := range strings.FieldsSeq(string(p)) {
		if text, found := strings.CutPrefix(word, spec.Name+"="); found {
			value, _ := strconv.ParseFloat(text, 64) // With wrote it
			return value
		}
	}
	if spec.Auto {
		return math.NaN()
	}
	return spec.Default
}

// With returns p with a parameter changed. NaN leaves one to the data, if it can be.
func (p Params) With(spec engine.ParamSpec, value float64) Params {
	words := slices.DeleteFunc(strings.Fields(string(p)), func(word string) bool { return strings.HasPrefix(word, spec.Name+"=") })
	if usual := value == spec.Default && !spec.Auto || spec.Auto && math.IsNaN(value); !usual {
		words = append(words, fmt.Sprint(spec.Name, "=", value))
	}
	slices.Sort(words)
	return Params(strings.Join(words, " "))
}

// MachineParams lists each distinct parameter of the machines.
func MachineParams() (specs []engine.ParamSpec) {
	for _, m := range engine.Machines() {
		for _, spec := range m.Params() {
			if !slices.ContainsFunc(specs, func(s engine.ParamSpec) bool { return s.Name == spec.Name }) {
				specs = append(specs, spec)
			}
		}
	}
	return specs
}

// MainParam is the parameter that changes e's machine most, such as the SVC's C.
func (e Experiment) MainParam() engine.ParamSpec { return e.Machine.Params()[0] }

// MainValue returns the value of MainParam.
func (e Experiment) MainValue() float64 { return e.Params.Get(e.MainParam()) }

// WithMainValue returns e with MainParam changed.
func (e Experiment) WithMainValue(value float64) Experiment {
	e.Params = e.Params.With(e.MainParam(), value)
	return e
}

// Options returns the experiment's settings for the solver.
func (e Experiment) Options() engine.Options {
	o := engine.Options{Machine: e.Machine, Balanced: e.Balanced, Approx: e.Approximation()}
	for _, spec := range e.Machine.Params() {
		if value := e.Params.Get(spec); !spec.Auto || !math.IsNaN(value) {
			o.Params = append(o.Params, engine.Param{Name: spec.Name, Value: value})
		}
	}
	return o
}

// usualFlag is the shorter of a machine parameter's flags.
func usualFlag(spec engine.ParamSpec) string {
	long, short := paramFlag(spec)
	if short != "" {
		return "-" + short
	}
	return "--" + long
}

// paramFlag names a machine parameter's flag. C has the short flag that LIBSVM's users know.
func paramFlag(spec engine.ParamSpec) (long, short string) {
	if spec.Name == "C" {
		return "cost", "C"
	}
	return spec.Name, ""
}

// kernelParams is looked into for each key, and never changes.
var kernelParams = sync.OnceValue(func() []engine.ParamSpec {
	specs := engine.KernelParams()
	for _, name := range engine.KernelNames(datasets.KindPoints) {
		for _, spec := range Kernel(name).ParamSpecs() {
			if !hasParam(specs, spec.Name) {
				specs = append(specs, spec)
			}
		}
	}
	return specs
})

// KernelParams lists each distinct parameter of the named kernels, those that share a name with a machine's too.
func KernelParams() []engine.ParamSpec { return slices.Clone(kernelParams()) }

// WithParams returns e with some of its machine's parameters changed.
func (e Experiment) WithParams(params ...engine.Param) Experiment {
	for _, spec := range e.Machine.Params() {
		for _, p := range params {
			if p.Name == spec.Name {
				e.Params = e.Params.With(spec, p.Value)
			}
		}
	}
	return e
}

// chosenParams lists the machine's parameters that are worth writing: the first, and any other that
// is not at its default. It leaves out those that are left to the data.
func (e Experiment) chosenParams() []engine.ParamSpec {
	return slices.DeleteFunc(e.Machine.Params(), func(spec engine.ParamSpec) bool {
		value := e.Params.Get(spec)
		return math.IsNaN(value) || value == spec.Default && !spec.Auto && spec.Name != e.MainParam().Name
	})
}

// ParamsText writes the machine's parameters, such as "C = 10, ε = 0.1".
func (e Experiment) ParamsText() string {
	var parts []string
	for _, spec := range e.chosenParams() {
		parts = append(parts, spec.Short+" = "+format.Brief(e.Params.Get(spec)))
	}
	return cmp.Or(strings.Join(parts, ", "), e.MainParam().Short+" from the target")
}

func paramUsage(spec engine.ParamSpec) string {
	usual := fmt.Sprint(spec.Default)
	for _, m := range engine.Machines() {
		if slices.ContainsFunc(m.Params(), func(own engine.ParamSpec) bool { return own.Name == spec.Name && own.Auto }) {
			usual += "; for " + m.Name() + ", from the target's spread"
		}
	}
	if spec.Auto {
		usual = "from the target's spread"
	}
	return fmt.Sprintf("%s, for %s (default %s)", spec.Summary, machinesWith(spec.Name), usual)
}
