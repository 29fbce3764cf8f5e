package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"kernellab/datasets"
)

// machines lists the ways to learn from a Gram matrix. It is built once and never changes.
var machines = sync.OnceValue(func() []*machine {
	return []*machine{
		svcMachine(),
		logisticMachine(),
		ridgeMachine(),
		gpMachine(),
		svrMachine(),
		oneClassMachine(),
	}
})

// Task is what a machine learns.
type Task string

// The tasks.
const (
	Classification Task = "classification" // a set's classes
	Regression     Task = "regression"     // a set's numeric target
	Novelty        Task = "novelty"        // the region in which the points lie; labels are ignored
)

// Machine is a way to learn from a Gram matrix. The zero value is the SVC.
type Machine struct{ index int }

// machine defines a [Machine].
type machine struct {
	name, title, summary string
	task                 Task
	maxPoints            int         // zero for no limit
	params               []ParamSpec // a grid searches the first
	usual                Score       // what a search seeks unless told otherwise
	solution             Solution
	// centres says that the points of a linear kernel are moved to their mean first. Then their offset costs no penalty.
	centres bool
	// countsCopiesOnce says that a row which its file repeats is no further evidence.
	countsCopiesOnce bool
	// sharesSums says that on explicit features a whole path costs about as much as one of its values.
	sharesSums bool
	// check refuses a set whose targets do not suit the machine.
	check func(s datasets.Set, o Options) error
	// fit returns a result for each value of the path, and the same one where nothing changes.
	// Its models lack the kernel and the support vectors themselves.
	fit func(ctx context.Context, p *problem) ([]*Result, error)
	// approximate is fit on explicit features, whose rows are those of p.sorted. It is nil for a machine that has none.
	approximate func(ctx context.Context, p *problem, x *explicit) ([]*Result, error)
}

// problem is what a machine is given to fit. It holds no points.
type problem struct {
	source  gramSource
	valid   bool // the kernel is proved, so the matrix has no negative eigenvalue
	hasStd  bool // see [Solution]
	classes []string
	target  []float64
	// sorted has each class's rows in an order that depends on their content alone. Without classes it has one list.
	sorted  [][]int
	options Options   // with the defaults filled in
	params  []float64 // the machine's; path stands for the first
	path    []float64 // ascending values of the machine's first parameter
	spare   *spareSolvers
}

// Machines lists the machines, the SVC first.
func Machines() []Machine {
	all := make([]Machine, len(machines()))
	for i := range all {
		all[i] = Machine{i}
	}
	return all
}

// MachineNamed finds a machine by its [Machine.Name].
func MachineNamed(name string) (Machine, bool) {
	i := slices.IndexFunc(machines(), func(m *machine) bool { return m.name == name })
	return Machine{max(i, 0)}, i >= 0
}

func (m Machine) definition() *machine { return machines()[m.index] }

// Name returns a short word, such as "svc".
func (m Machine) Name() string { return m.definition().name }

// String returns the name.
func (m Machine) String() string { return m.Name() }

// Summary says in a few words what the machine is.
func (m Machine) Summary() string { return m.definition().summary }

// MaxPoints returns the most points that the machine fits, or zero if it has no limit of its own.
func (m Machine) MaxPoints() int { return m.definition().maxPoints }

// Title names the machine at the head of a picture.
func (m Machine) Title() string { return m.definition().title }

// Solution describes what a fit of the machine gives.
func (m Machine) Solution() Solution { return m.definition().solution }

func isMachineParam(name string) bool {
	return slices.ContainsFunc(machines(), func(m *machine) bool { return indexOfParam(m.params, name) >= 0 })
}

// Task returns what the machine learns.
func (m Machine) Task() Task { return m.definition().task }

// Params describes the machine's parameters. A [Grid] searches the first.
func (m Machine) Params() []ParamSpec { return slices.Clone(m.definition().params) }

// MarshalText returns the name.
func (m Machine) MarshalText() ([]byte, error) { return []byte(m.Name()), nil }

// UnmarshalText reads a name.
func (m *Machine) UnmarshalText(name []byte) error {
	named, ok := MachineNamed(string(name))
	if !ok {
		return fmt.Errorf("there is no machine %.40q", name)
	}
	*m = named
	return nil
}

// values returns the machine's parameters as o sets them for a target, in the order of [Machine.Params].
func (o Options) values(target []float64) ([]float64, error) {
	specs := o.Machine.definition().params
	values := make([]float64, len(specs))
	for i, spec := range specs {
		switch {
		case spec.Name == costName && o.C != 0:
			values[i] = o.C
		case spec.Auto:
			// Twelve digits hide the order of summation, and so the order of the rows.
			values[i] = significant(spec.ofTarget*targetScale(target), 12)
		default:
			values[i] = spec.Default
		}
	}
	for _, p := range o.Params {
		i := indexOfParam(specs, p.Name)
		if i < 0 {
			return nil, fmt.Errorf("the machine %s has no parameter %q", o.Machine, p.Name)
		}
		values[i] = p.Value
	}
	for i, spec := range specs {
		if err := checkMachineParam(spec, values[i]); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// ParamsFor returns all of the machine's parameters, with those that are left to the data worked out for s.
func (o Options) ParamsFor(s datasets.Set) (params []Param, err error) {
	values, err := o.values(s.Target)
	for i, v := range values {
		params = append(params, Param{o.Machine.definition().params[i].Name, v})
	}
	return params, err
}

// withFirstParam returns o with the machine's first parameter set to v.
func (o Options) withFirstParam(v float64) Options {
	return o.with(o.Machine.definition().params[0].Name, v)
}

func (o Options) with(name string, v float64) Options {
	o.Params = slices.DeleteFunc(slices.Clone(o.Params), func(p Param) bool { return p.Name == name })
	o.Params = append(o.Params, Param{name, v})
	if name == costName {
		o.C = v
	}
	return o
}

func checkMachineParam(spec ParamSpec, v float64) error {
	if spec.Check(v) == nil {
		return nil
	}
	return fmt.Errorf("%s must be %s, not %g", cmp.Or(spec.title, spec.Name), spec.validValues(), v)
}

// relevant returns s without the labels that the machine ignores, so that they change neither the order of the rows nor the folds.
func (m Machine) relevant(s datasets.Set) datasets.Set {
	if m.Task() != Classification {
		s.Y, s.Classes = nil, nil
	}
	if m.Task() != Regression {
		s.Target = nil
	}
	return s
}

// scored is relevant, but keeps the labels that say which of a one-class model's rows are outliers.
func (m Machine) scored(s datasets.Set) datasets.Set {
	if m.Task() == Novelty && slices.Equal(s.Classes, OutlierClasses()) {
		s.Target = nil
		return s
	}
	return m.relevant(s)
}

// UsualMachine returns the first machine that has a task.
func UsualMachine(task Task) Machine {
	return Machine{slices.IndexFunc(machines(), func(m *machine) bool { return m.task == task })}
}

// CanBeScored reports whether s has answers that tell a good model from a bad one. A one-class
// model needs labelled outliers for that: random points are no guide to real ones.
func (m Machine) CanBeScored(s datasets.Set) bool {
	s = m.scored(s)
	return s.Y != nil || s.Target != nil
}
