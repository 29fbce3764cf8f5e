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

func addApproxFlags(fs *pflag.FlagSet) {
	fs.String("approx", "", "explicit features in place of the kernel, for svc or ridge on many points: none, nystrom or fourier (default none)")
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
		return a, fmt.Errorf("--approx-size needs --approx %s or --approx %s", engine.Nystrom, engine.Fourier)
	}
	a.Size = int(givenNumber(fs, "approx-size"))
	return a, nil
}

func (e Experiment) checkApprox() error {
	switch {
	case !e.Approximate():
		return nil
	case !e.Machine.Approximates():
		return fmt.Errorf("only svc and ridge can be fitted on explicit features, not %s", e.Machine)
	case e.Approx.Size == 0:
		return fmt.Errorf("the number of explicit features must be from 1 to %d, not 0", engine.MaxApproxSize)
	}
	return e.Approximation().Check()
}
