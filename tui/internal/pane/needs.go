package pane

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/wording"
)

// Need returns why a pane cannot show some data with some machine, or nil.
// e has only its source, machine and approximation, with the kernel if that is by random features. d is as the machine sees it.
type Need func(e experiment.Experiment, d *analysis.Data) *Inapplicable

// Always is Definition.Needs for a pane whose needs do not depend on its settings.
func Always[S, R any](needs ...Need) func(View[S, R]) []Need {
	return func(View[S, R]) []Need { return needs }
}

// errUnsettled stands for a picture until the lab has taken the machine that its file calls for.
var errUnsettled = errors.New("the machine is still to be chosen")

func check(ctx context.Context, w *analysis.Workspace, e experiment.Experiment, needs []Need) error {
	if len(needs) == 0 {
		return nil
	}
	settled, err := w.Settle(ctx, e)
	if err != nil {
		return err
	}
	if settled != e {
		return errUnsettled
	}
	why, err := firstUnmet(ctx, w, e, needs)
	if why == nil {
		return err
	}
	// One key must lead to a picture, so the offer also takes in whatever the pane would ask for next.
	for range needs {
		next := unmetAfter(ctx, w, e, why, needs)
		if next == nil {
			break
		}
		why = why.then(next)
	}
	return why
}

func firstUnmet(ctx context.Context, w *analysis.Workspace, e experiment.Experiment, needs []Need) (*Inapplicable, error) {
	d, err := w.DataFor(ctx, e)
	if err != nil {
		return nil, err
	}
	for _, need := range needs {
		if why := need(e, d); why != nil {
			return why, nil
		}
	}
	return nil, nil
}

// unmetAfter returns the need that is left once an offer of flags is taken. An error is left for the pane to show then.
func unmetAfter(ctx context.Context, w *analysis.Workspace, e experiment.Experiment, offer *Inapplicable, needs []Need) *Inapplicable {
	if offer.Pane != "" || offer.Settings != nil {
		return nil
	}
	d, err := w.Data(ctx, e.Source)
	if err != nil {
		return nil
	}
	e.Kernel = cmp.Or(e.Kernel, engine.DefaultKernel(d.Train.Data()).String()) // flags apply only to a whole experiment
	if e, err = e.With(offer.Args...); err != nil {
		return nil
	}
	why, _ := firstUnmet(ctx, w, e, needs)
	return why
}

// Model needs data that the machine can be fitted to.
func Model(_ experiment.Experiment, d *analysis.Data) *Inapplicable {
	const others = " Rank, Spectrum and Gram need no labels."
	switch {
	case d.NoLabel == nil:
	case d.Train.Target != nil:
		return ToMachine(wording.Error(d.NoLabel), "ridge")
	case d.Train.Y != nil:
		return ToMachine(wording.Error(d.NoLabel), "svc")
	default:
		return ToMachine(wording.Error(d.NoLabel)+others, "oneclass")
	}
	if only := slices.Index(d.Train.Counts(), d.Train.Len()); only >= 0 {
		return ToMachine(fmt.Sprintf("A classifier needs two classes, and every row has the label %q. Press o to choose another label column.",
			d.Train.Classes[only])+others, "oneclass")
	}
	return nil
}

// Classes needs the machine that learns classes. what starts the sentence that says so.
func Classes(what string) Need {
	return func(e experiment.Experiment, d *analysis.Data) *Inapplicable {
		if e.Classifies() {
			return nil
		}
		reason := fmt.Sprintf("%s, and the machine %s learns none.", what, e.Machine)
		if d.HasClasses && !d.OneClass {
			return ToMachine(reason, "svc")
		}
		return ToFlags(reason, "switch to svc on the rings", "--data", "rings", "--machine", "svc")
	}
}

// Dual needs a machine that solves a dual with bounds on α, and so has support vectors. what starts the sentence that says so.
func Dual(what string) Need {
	return func(e experiment.Experiment, _ *analysis.Data) *Inapplicable {
		if e.Machine.Solution().HasSteps {
			return nil
		}
		return ToMachine(fmt.Sprintf("%s, and %s has none: it is solved %s, and every point has a weight.",
			what, e.Machine, e.Machine.Solution().Method), stepped(e.Machine.Task()))
	}
}

// TwoClasses needs exactly two classes. why starts the sentence that says so.
func TwoClasses(why string) Need {
	return func(e experiment.Experiment, d *analysis.Data) *Inapplicable {
		if n := len(d.Train.Classes); n != 2 && e.Classifies() {
			count := "none"
			if n > 0 {
				count = format.Count(n)
			}
			return ToRings(fmt.Sprintf("%s, and %s has %s.", why, e.Name(), count))
		}
		return Classes(why)(e, d)
	}
}

// OnePair is TwoClasses for a pane that also takes the machines without classes.
func OnePair(why string) Need {
	return func(e experiment.Experiment, d *analysis.Data) *Inapplicable {
		if !e.Classifies() {
			return nil
		}
		return TwoClasses(why)(e, d)
	}
}

// Approximable needs a kernel that the chosen explicit features can stand for.
func Approximable(e experiment.Experiment, _ *analysis.Data) *Inapplicable {
	method, k := e.Approx.Method, experiment.Kernel(e.Kernel)
	if method.Suits(k) {
		return nil
	}
	reason := fmt.Sprintf("The kernel %s has no %s: they stand only for %s.", k.Brief(), method.Title(), strings.Join(method.Kernels(), ", "))
	return ToFlags(reason, "use Nyström features", "--approx", string(engine.Nystrom))
}

// Exact needs a fit on the kernel itself. what starts the sentence that says so.
func Exact(what string) Need {
	return func(e experiment.Experiment, _ *analysis.Data) *Inapplicable {
		if e.Approximate() {
			return ToFlags(what+", and this fit is on explicit features.", "fit on the kernel itself", "--approx", experiment.Exact)
		}
		return nil
	}
}

// AtMost needs no more than so many points. what starts the sentence that says so.
func AtMost(points int, what string) Need {
	return func(_ experiment.Experiment, d *analysis.Data) *Inapplicable {
		if d.Train.Len() > points {
			return ToFlags(what+" takes up to "+format.Count(points)+" points.", "use 200 points", "--n", "200")
		}
		return nil
	}
}

// CheckValid returns an Inapplicable for a kernel that has no feature space.
func CheckValid(ctx context.Context, w *analysis.Workspace, s experiment.Source, kernel string) error {
	if w.Verdict(ctx, s, kernel) != engine.Refuted {
		return nil
	}
	reason := experiment.Kernel(kernel).Brief() + " is not a valid kernel, so it has no feature space to look into."
	switch experiment.Kernel(kernel).Kind() {
	case datasets.KindTexts:
		return ToFlags(reason, "switch to the kernel kmer", "--kernel", "kmer")
	case datasets.KindMatrix:
		return ToPane(reason, "see its negative eigenvalues in Spectrum", "spectrum")
	case datasets.KindPoints:
	}
	return ToFlags(reason, "switch to the RBF kernel", "--kernel", "rbf")
}

// Scorable needs a score that can tell a good model from a bad one.
func Scorable(e experiment.Experiment, d *analysis.Data) *Inapplicable {
	if e.Machine.CanBeScored(d.Raw) {
		return nil
	}
	const reason = "Without labelled outliers (the classes −1 and 1), no score tells a good one-class model from a bad one."
	switch {
	case d.HasClasses && !d.OneClass:
		return ToMachine(reason, "svc")
	case d.HasNumbers && !d.OneClass:
		return ToMachine(reason, "ridge")
	}
	return ToPane(reason, "see its outliers in Boundary", "boundary")
}

// stepped names the machine for a task whose solver has steps to follow.
func stepped(task engine.Task) string {
	all := engine.Machines()
	return all[slices.IndexFunc(all, func(m engine.Machine) bool { return m.Task() == task && m.Solution().HasSteps })].Name()
}
