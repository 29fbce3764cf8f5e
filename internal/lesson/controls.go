package lesson

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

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
	controls := []control{{name: "kernel", value: func(e e) string { return e.Kernel }}}
	for _, spec := range experiment.MachineParams() {
		controls = append(controls, control{name: spec.Name, value: func(e e) string { return fmt.Sprint(e.Params.Get(spec)) }})
	}
	return controls
}

// named returns the controls that a keyword lists.
func named(b block, all []control) ([]control, error) {
	var names []string
	for _, c := range all {
		names = append(names, c.name)
	}
	var chosen []control
	for _, name := range strings.Fields(strings.ReplaceAll(b.String(), ",", " ")) {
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

// strayed says how to restore the first fixed control that live has changed, if any.
func (s *Step) strayed(live experiment.Experiment) (advice string) {
	for _, c := range s.kept {
		switch want := c.value(s.Experiment); {
		case c.value(live) == want:
		case c.undo != "":
			return c.undo
		case c.name == "n":
			return "put points back to " + want // as the lab labels it
		default:
			return "put " + c.name + " back to " + want
		}
	}
	return ""
}
