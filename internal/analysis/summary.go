package analysis

import (
	"context"

	"kernellab/advice"
	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// Summary is the main facts of an experiment. Its fields fill in from the top.
type Summary struct {
	Asked      experiment.Experiment
	Experiment experiment.Experiment // settled
	Data       *Data                 // as the machine sees it
	Kernel     engine.Kernel         // with γ worked out
	Verdict    engine.Verdict
	Fit        *Fit
	Finished   bool // the fit is no draft
	Diagnoses  []*advice.Message
	Score      *Score
	Facts      Facts
	Unfitted   error
}

// Summary fits and scores e. Where the rest may take a while, it passes a draft to show first.
func (w *Workspace) Summary(ctx context.Context, asked experiment.Experiment, show func(*Summary)) (*Summary, error) {
	e, err := w.Settle(ctx, asked)
	if err != nil {
		return nil, err
	}
	k, d, err := w.Resolve(ctx, e.Source, e.Kernel)
	if err != nil {
		return nil, err
	}
	s := Summary{Asked: asked, Experiment: e, Data: d.For(e.Machine), Kernel: k}
	if e != asked {
		show(new(s)) // so that a lab can take the settled experiment at once
	}
	s.Fit, s.Unfitted = w.Draft(ctx, e)
	if s.Unfitted == nil {
		s.Verdict = s.Fit.Verdict
		if !s.Fit.Converged || d.HeldOut.Len() == 0 {
			show(new(s))
		}
		s.Fit, s.Unfitted = w.Fit(ctx, e)
	}
	if s.Unfitted == nil {
		s.Finished, s.Diagnoses = true, s.Fit.Diagnoses()
		s.Score, s.Unfitted = w.Score(ctx, e)
		if s.Unfitted == nil {
			s.Facts, s.Unfitted = w.Facts(ctx, e)
		}
	} else {
		s.Fit, s.Verdict = nil, w.Verdict(ctx, e.Source, e.Kernel)
	}
	return &s, sched.Checkpoint(ctx)
}
