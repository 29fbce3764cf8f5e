package lesson

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernellab/internal/base/files"
	"kernellab/internal/experiment"
)

// control is a part of an experiment that a task may hold fixed.
type control struct {
	name  string
	value func(experiment.Experiment) string
	// undo says how to restore it, where its value would not.
	undo string
}

// dataControls are fixed unless a task frees them. The set comes first, as the rest follow from it.
func dataControls() []control {
	type e = experiment.Experiment
	return []control{
		{name: "data", value: func(e e) string { return e.Data + e.File }},
		{name: "n", value: points},
		{name: "held-out", value: func(e e) string { return strconv.Itoa(e.HeldOut) }},
		{name: "noise", value: func(e e) string { return fmt.Sprint(e.Noise) }},
		{name: "classes", value: func(e e) string { return strconv.Itoa(e.Classes) }},
		{name: "dim", value: func(e e) string { return strconv.Itoa(e.Dim) }},
		{name: "seed", value: func(e e) string { return fmt.Sprint(e.Seed) }},
		{name: "scale", value: func(e e) string { return e.Scale }},
		{name: "columns", value: func(e e) string { return fmt.Sprint(e.Read) }, undo: "put the columns back as they were"},
		{name: "edits", value: func(e e) string { return string(e.Edits) }, undo: "undo your edits to the points"},
	}
}

func points(e experiment.Experiment) string {
	if e.N == 0 {
		return "all"
	}
	return strconv.Itoa(e.N)
}

// modelControls are free unless a task keeps them.
func modelControls() []control {
	type e = experiment.Experiment
	controls := []control{
		{name: "kernel", value: func(e e) string { return e.Kernel }},
		{name: "machine", value: func(e e) string { return e.Machine.Name() }},
	}
	for _, spec := range experiment.MachineParams() {
		controls = append(controls, control{name: spec.Name, value: func(e e) string { return fmt.Sprint(e.Params.Get(spec)) }})
	}
	return controls
}

// listed returns a keyword's words, which spaces or commas separate.
func listed(b block) []string { return strings.Fields(strings.ReplaceAll(b.String(), ",", " ")) }

// named returns the controls that a keyword lists.
func named(b block, all []control) ([]control, error) {
	var names []string
	for _, c := range all {
		names = append(names, c.name)
	}
	var chosen []control
	for _, name := range listed(b) {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("%.40q is none of %s", name, strings.Join(names, ", "))
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func (s *Step) readFree(b block) error {
	free, err := named(b, dataControls())
	for _, f := range free {
		// Another set brings its own size, noise and columns.
		s.kept = slices.DeleteFunc(s.kept, func(c control) bool { return c.name == f.name || f.name == "data" && c.name != "edits" })
	}
	return err
}

func (s *Step) readKeep(b block) error {
	kept, err := named(b, modelControls())
	s.kept = append(s.kept, kept...)
	return err
}

// unreachable names a control that the solution changes and the step does not show, if there is one.
func (s *Step) unreachable() string {
	if s.Settings[showSetting] == "" {
		return ""
	}
	shown := strings.Split(s.Settings[showSetting], ",")
	start, end := s.Experiment, s.Solution.Experiment
	if slices.Contains(shown, "data") && start.Data != end.Data {
		start = start.WithSource(start.WithData(end.Data))
	}
	from, to := experiment.Kernel(start.Kernel), experiment.Kernel(end.Kernel)
	if from.Name() == to.Name() && len(from.Params()) == len(to.Params()) && !slices.Contains(shown, "kernel") {
		start.Kernel = end.Kernel // its parameters are enough
		for i, p := range to.Params() {
			if p != from.Params()[i] && !slices.Contains(shown, p.Name) && !slices.Contains(shown, "parameters") {
				return p.Name
			}
		}
	}
	for _, c := range slices.Concat(dataControls(), modelControls()) {
		// Those with their own way to undo are changed by keys, and have no control.
		if c.undo == "" && c.value(start) != c.value(end) && !slices.Contains(shown, c.name) {
			return c.name
		}
	}
	return ""
}

// changedControl says how to restore the first fixed control that live has changed, if any.
func (s *Step) changedControl(folder files.Folder, live experiment.Experiment) (advice string) {
	// A machine with another task could meet a goal on its support vectors without doing the task.
	task := live.Machine.Task()
	if task != s.Experiment.Machine.Task() && task != s.Solution.Experiment.Machine.Task() && live.Source == s.Experiment.Source {
		return "put machine back to " + s.Experiment.Machine.Name()
	}
	for _, c := range s.kept {
		switch want := c.value(s.Experiment); {
		case c.value(live) == want:
		case c.undo != "":
			return c.undo
		case c.name == "data":
			return "put data back to " + listedName(folder, want)
		case c.name == "n":
			return "put points back to " + want // as the lab labels it
		default:
			return "put " + c.name + " back to " + want
		}
	}
	return ""
}
