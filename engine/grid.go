package engine

import "kernellab/datasets"

// Grid is a search over kernels and values of the machine's first parameter.
type Grid struct {
	Kernels []Kernel
	Cs      []float64 // the values of the machine's first parameter, which is C for the SVC; ascending
	Folds   Folds
	// Options apply to every fit, except for that parameter and Trace. MaxIterations defaults to the larger
	// of 100,000 and 100·N here, so that a hopeless corner does not take most of the time.
	Options Options
}

// NewGrid returns the usual search: the machine's first parameter against the kernel's first, if it has one.
// The grid does not depend on the values that these two have now. It follows the size of the
// data, so pass the points as the kernel will see them, after scaling. The caller sets Folds.
func NewGrid(k Kernel, data datasets.Set, o Options) (Grid, error) {
	x, err := k.accepts(data.Data())
	if err == nil {
		err = x.check()
	}
	if err != nil {
		return Grid{}, err
	}
	g := Grid{Cs: o.Machine.definition().params[0].search(x), Options: o}
	specs := k.ParamSpecs()
	if len(specs) == 0 {
		g.Kernels = []Kernel{k}
		return g, nil
	}
	for _, v := range specs[0].search(x) {
		varied, err := k.WithParam(0, v)
		if err != nil {
			return Grid{}, err
		}
		g.Kernels = append(g.Kernels, varied)
	}
	return g, nil
}

// check refuses a search in which no kernel could be fitted.
func (g Grid) check(data datasets.Set) error {
	o := g.Options
	o.C = 0 // the grid has its own
	if _, err := o.values(); err != nil {
		return err
	}
	for _, c := range g.Cs {
		if err := checkMachineParam(g.Options.Machine.definition().params[0], c); err != nil {
			return err
		}
	}
	if err := g.Options.check(data); err != nil {
		return err
	}
	if err := g.Folds.Scaling.Check(); err != nil {
		return err
	}
	if data.Len() <= 0 {
		return errNoPoints
	}
	x, err := objectsOf(data.Data())
	if err != nil {
		return err
	}
	return x.check()
}
