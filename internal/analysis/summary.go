package analysis

import (
	"context"

	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/internal/sched"
)

// Summary is the main facts of an experiment. Its fields fill in from the top.
type Summary struct {
	Experiment experiment.Experiment
	Data       *Data
	Kernel     engine.Kernel // with γ worked out
	Verdict    engine.Verdict
	Fit        *Fit
	Finished   bool // the fit is no draft
	Diagnoses  []Diagnosis
	Score      *Score
	Unfitted   error
}

// Summary fits and scores e. Where the rest may take a while, it passes a draft to show first.
func (w *Workspace) Summary(ctx context.Context, e experiment.Experiment, show func(*Summary)) (*Summary, error) {
	k, d, err := w.Resolve(ctx, e.Source, e.Kernel)
	if err != nil {
		return nil, err
	}
	s := Summary{Experiment: e, Data: d, Kernel: k}
	if s.Fit, s.Unfitted = w.Draft(ctx, e); s.Unfitted == nil {
		s.Verdict = s.Fit.Verdict
		if !s.Fit.Converged || d.HeldOut.Len() == 0 {
			show(new(s))
		}
		s.Fit, s.Unfitted = w.Fit(ctx, e)
	}
	if s.Unfitted == nil {
		s.Finished, s.Diagnoses = true, s.Fit.Diagnoses()
		s.Score, s.Unfitted = w.Score(ctx, e)
	} else {
		s.Fit, s.Verdict = nil, w.Verdict(ctx, e.Source, e.Kernel)
	}
	return &s, sched.Checkpoint(ctx)
}
