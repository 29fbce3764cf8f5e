package experiment

import (
	"slices"

	"kernellab/engine"
)

// FlagGroup is some of an experiment's flags, as --help lists them.
type FlagGroup struct {
	Title string
	Names []string
}

// FlagGroups sorts all of an experiment's flags by what they set.
func FlagGroups() []FlagGroup {
	points, reading := []string{"data"}, []string(nil)
	for _, f := range fields() {
		if IsReadingFlag(f.name) {
			reading = append(reading, f.name)
		} else {
			points = append(points, f.name)
		}
	}
	return []FlagGroup{
		{"Scores", []string{"score", "folds", "cv", "nested"}},
		{"The machine", slices.Concat([]string{"machine"}, paramFlags(MachineParams()), []string{"balanced", "approx", "approx-size"})},
		{"The kernel", append([]string{"kernel"}, paramFlags(KernelParams())...)},
		{"Reading a file", reading},
		{"The points", points},
	}
}

func paramFlags(specs []engine.ParamSpec) (names []string) {
	for _, spec := range specs {
		long, _ := paramFlag(spec)
		names = append(names, long)
	}
	return names
}
