package experiment

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/spf13/pflag"

	"kernellab/engine"
)

// Exact is the value of --approx that asks for the kernel itself.
const Exact = "none"

// Approx says on which explicit features an experiment is fitted. It is zero for an exact fit.
type Approx struct {
	Method engine.Method
	Size   int
}

// Approximate reports whether e is fitted on explicit features.
func (e Experiment) Approximate() bool { return e.Approx.Method != "" }

// Approximation returns e's choice for the engine.
func (e Experiment) Approximation() engine.Approximation {
	if !e.Approximate() {
		return engine.Approximation{}
	}
	return engine.Approximation{Method: e.Approx.Method, Size: e.Approx.Size, Seed: e.Seed}
}

// Args returns the flags that choose a.
func (a Approx) Args() []string {
	if a.Method == "" {
		return nil
	}
	return []string{"--approx", string(a.Method), "--approx-size", strconv.Itoa(a.Size)}
}

// MethodsFor names the methods whose features can stand for k.
func MethodsFor(k engine.Kernel) (names []string) {
	for _, m := range engine.Methods() {
		if m.Suits(k) {
			names = append(names, string(m))
		}
	}
	return names
}

func addApproxFlags(fs *pflag.FlagSet) {
	fs.String("approx", "", "explicit features in place of the kernel, for svc, logistic or ridge on many points: "+
		"none, nystrom, fourier, or neurons for the kernel relu (default none)")
	fs.Var(whole(new(int)), "approx-size", fmt.Sprintf("number of explicit features, for --approx (default %d)", engine.DefaultApproxSize))
}

func (a Approx) withFlags(fs *pflag.FlagSet) (Approx, error) {
	switch name, _ := fs.GetString("approx"); {
	case !fs.Changed("approx"):
	case name == Exact || name == "":
		a = Approx{}
	default:
		a = Approx{engine.Method(name), cmp.Or(a.Size, engine.DefaultApproxSize)}
	}
	if !fs.Changed("approx-size") {
		return a, nil
	}
	if a.Method == "" {
		return a, fmt.Errorf("--approx-size needs --approx %s, %s or %s", engine.Nystrom, engine.Fourier, engine.Neurons)
	}
	a.Size = int(givenNumber(fs, "approx-size"))
	return a, nil
}

func (e Experiment) checkApprox() error {
	switch {
	case !e.Approximate():
		return nil
	case !e.Machine.Approximates():
		return fmt.Errorf("%s cannot be fitted on explicit features: only svc, logistic and ridge can", e.Machine)
	case e.Approx.Size == 0:
		return fmt.Errorf("the number of explicit features must be from 1 to %d, not 0", engine.MaxApproxSize)
	}
	return e.Approximation().Check()
}
