package pane

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/format"
	"kernellab/tui/internal/wording"
)

// Inapplicable says why a pane has nothing to show, and what would give it something.
type Inapplicable struct {
	Reason string
	Offer  string   // completes "Press f to …"
	Args   []string // the flags that do it
}

func (e *Inapplicable) Error() string { return e.Reason }

// ToRings offers the data that every pane can show.
func ToRings(reason string) *Inapplicable {
	return &Inapplicable{reason, "switch to the rings", []string{"--data", "rings"}}
}

// ToMachine offers another machine on the same data.
func ToMachine(reason, machine string) *Inapplicable {
	return &Inapplicable{reason, "switch to the machine " + machine, []string{"--machine", machine}}
}

// Need returns why a pane cannot show some data with some machine, or nil.
// e has only its source, machine and approximation, and d is as that machine sees it.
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
	d, err := w.DataFor(ctx, e)
	if err != nil {
		return err
	}
	for _, need := range needs {
		if why := need(e, d); why != nil {
			return why
		}
	}
	return nil
}

// Model needs data that the machine can be fitted to.
func Model(e experiment.Experiment, d *analysis.Data) *Inapplicable {
	const others = " Rank, Spectrum and Gram need no labels."
	switch {
	case d.NoLabel == nil:
	case d.Train.Target != nil:
		return ToMachine(wording.Error(d.NoLabel), "ridge")
	case d.Train.Y != nil:
		return ToMachine(wording.Error(d.NoLabel), "svc")
	case e.Regresses():
		return &Inapplicable{wording.Error(d.NoLabel) + others, "switch to the wave", []string{"--data", "wave"}}
	default:
		return ToRings(wording.Error(d.NoLabel) + others)
	}
	if only := slices.Index(d.Train.Counts(), d.Train.Len()); only >= 0 {
		return ToRings(fmt.Sprintf("An SVM needs two classes, and every row has the label %q: choose another label column: o opens the file's choices.", d.Train.Classes[only]) + others)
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
		if d.HasClasses {
			return ToMachine(reason, "svc")
		}
		return &Inapplicable{reason, "switch to svc on the rings", []string{"--data", "rings", "--machine", "svc"}}
	}
}

// Dual needs a machine that solves a dual with bounds on α, and so has support vectors. what starts the sentence that says so.
func Dual(what string) Need {
	return func(e experiment.Experiment, _ *analysis.Data) *Inapplicable {
		if e.Machine.HasDual() {
			return nil
		}
		return ToMachine(fmt.Sprintf("%s, and %s has none: it solves one linear system, in which every point has a weight.", what, e.Machine), "svr")
	}
}

// TwoClasses needs exactly two classes. why starts the sentence that says so.
func TwoClasses(why string) Need {
	return func(e experiment.Experiment, d *analysis.Data) *Inapplicable {
		if n := len(d.Train.Classes); n != 2 && e.Classifies() {
			return ToRings(fmt.Sprintf("%s, and %s has %d.", why, e.Name(), n))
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

// Exact needs a fit on the kernel itself. what starts the sentence that says so.
func Exact(what string) Need {
	return func(e experiment.Experiment, _ *analysis.Data) *Inapplicable {
		if e.Approximate() {
			return &Inapplicable{what + ", and this fit is on explicit features.", "fit on the kernel itself", []string{"--approx", experiment.Exact}}
		}
		return nil
	}
}

// AtMost needs no more than so many points. what starts the sentence that says so.
func AtMost(points int, what string) Need {
	return func(_ experiment.Experiment, d *analysis.Data) *Inapplicable {
		if d.Train.Len() > points {
			return &Inapplicable{what + " takes up to " + format.Count(points) + " points.", "use 200 points", []string{"--n", "200"}}
		}
		return nil
	}
}

// CheckValid returns an Inapplicable for a kernel that has no feature space.
func CheckValid(ctx context.Context, w *analysis.Workspace, s experiment.Source, kernel string) error {
	if w.Verdict(ctx, s, kernel) != engine.Refuted {
		return nil
	}
	reason := format.Kernel(experiment.Kernel(kernel)) + " is not a valid kernel, so it has no feature space to look into."
	switch experiment.KernelKind(experiment.Kernel(kernel)) {
	case experiment.Texts:
		return &Inapplicable{reason, "switch to the kernel kmer", []string{"--kernel", "kmer"}}
	case experiment.Matrix:
		return ToRings(reason)
	case experiment.Points:
	}
	return &Inapplicable{reason, "switch to the RBF kernel", []string{"--kernel", "rbf"}}
}

// Coordinates needs points, dense or sparse. what starts the sentence that says so.
func Coordinates(what string) Need {
	return func(e experiment.Experiment, d *analysis.Data) *Inapplicable {
		if d.Kind() == experiment.Points {
			return nil
		}
		return ToRings(fmt.Sprintf("%s, and the rows of %s have none.", what, e.Name()))
	}
}
