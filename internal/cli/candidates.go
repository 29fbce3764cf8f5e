package cli

import (
	"slices"

	"github.com/spf13/pflag"

	"kernellab/internal/experiment"
)

// repeated is a flag that also keeps every value that it was given.
type repeated struct {
	pflag.Value
	all []string
}

func (r *repeated) Set(value string) error {
	r.all = append(r.all, value)
	return r.Value.Set(value)
}

// mostCandidates keeps a pasted list from turning into hours of searches.
const mostCandidates = 24

// candidates returns an experiment for each --kernel with each --machine. last is what the flags give elsewhere.
func candidates(flags *pflag.FlagSet, last experiment.Experiment) (all []experiment.Experiment, err error) {
	machine := flags.Lookup("machine").Value.(*repeated)
	for i := range max(len(machine.all), 1) {
		if machine.all != nil {
			_ = machine.Value.Set(machine.all[i]) // it takes any text
		}
		e, err := experiment.Default().WithFlags(flags, last.File)
		if err != nil {
			return nil, usageError{err}
		}
		e.Test = last.Test
		kernels := []string{e.Kernel}
		if flags.Changed("kernel") {
			kernels, _ = e.Kernels(flags) // WithFlags has read them
		}
		for _, spec := range kernels {
			own, err := e.With("--kernel", spec)
			if err != nil {
				return nil, usageError{err}
			}
			if !slices.Contains(all, own) {
				all = append(all, own)
			}
		}
	}
	if len(all) > mostCandidates {
		return nil, usagef("tune compares up to %d pairs of a kernel and a machine, not %d", mostCandidates, len(all))
	}
	return all, nil
}
