package analysis

import (
	"context"
	"time"

	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
)

// ApproxError is how far explicit features are from their kernel.
type ApproxError struct{ engine.ApproxError }

// Percent writes the relative error.
func (e ApproxError) Percent() string { return format.Brief(100*e.Relative) + "%" }

// Large reports whether a fit on these features may well be worse than the exact one.
func (e ApproxError) Large() bool { return e.Relative > 0.02 }

// ApproxError compares e's explicit features with its kernel.
func (w *Workspace) ApproxError(ctx context.Context, e experiment.Experiment) (ApproxError, error) {
	type key experiment.Experiment
	e = experiment.Experiment{Source: e.Source, Kernel: e.Kernel, Approx: e.Approx}
	return Cached(ctx, w, e.Source, key(e), func() (ApproxError, error) {
		k, d, err := w.Resolve(ctx, e.Source, e.Kernel)
		if err != nil {
			return ApproxError{}, err
		}
		measured, err := e.Approximation().Measure(ctx, k, d.Train.Data())
		return ApproxError{measured}, err
	})
}

// FitTime is how long a fit takes on one processor.
type FitTime struct{ time.Duration }

// FitTime times e's fit.
func (w *Workspace) FitTime(ctx context.Context, e experiment.Experiment) (FitTime, error) {
	type key struct{ timed experiment.Experiment }
	return Cached(ctx, w, e.Source, key{e}, func() (t FitTime, err error) {
		k, d, err := w.labelled(ctx, e)
		if err != nil {
			return t, err
		}
		t.Duration, err = fastest(ctx, func(ctx context.Context) error {
			_, err := engine.Fit(ctx, k, d.Train, e.Options())
			return err
		})
		return t, err
	})
}

// Features names the explicit features of an approximate fit, as in "100 Nyström features".
func (f *Fit) Features() string { return f.Model.Approx.Count(f.Model.ApproxSize()) }

// WorthApproximating reports whether e's exact fit may take minutes on d, and explicit features would not.
func WorthApproximating(e experiment.Experiment, k engine.Kernel, d *Data) bool {
	// The work grows as N² kernel values, each of which costs its coordinates and a little more.
	const minutes, perValue, mostCounted = 1e12, 16, 1000
	n := float64(d.Train.Len())
	return e.Classifies() && !e.Approximate() && k.Name() != "linear" && n*n*float64(perValue+min(d.Train.Dim(), mostCounted)) > minutes
}
