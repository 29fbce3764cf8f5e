package tui

import (
	"context"
	"strings"

	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/internal/sched"
	"kernellab/tui/internal/look"
)

const summarySlot = "summary"

// summary is what the left column says about the experiment. It fills in from the top.
type summary struct {
	answer
	exp       experiment.Experiment
	data      *experiment.Data
	kernel    engine.Kernel // with γ worked out
	verdict   engine.Verdict
	fit       *experiment.Fit
	diagnoses []string
	score     *experiment.Score
	unfitted  error
}

type summaryRequest struct{ exp experiment.Experiment }

func (r summaryRequest) run(ctx context.Context, b *experiment.Bench, show func(result)) (result, error) {
	k, d, err := b.Resolve(ctx, r.exp.Source, r.exp.Kernel)
	if err != nil {
		return nil, err
	}
	s := summary{exp: r.exp, data: d, kernel: k}
	if s.fit, s.unfitted = b.Draft(ctx, r.exp); s.unfitted == nil {
		if s.verdict = s.fit.Verdict; !s.fit.Converged || d.HeldOut.Len() == 0 {
			show(new(s))
		}
		s.fit, s.unfitted = b.Fit(ctx, r.exp)
	}
	if s.unfitted == nil {
		s.diagnoses = s.fit.Diagnoses()
		s.score, s.unfitted = b.Score(ctx, r.exp)
	} else if s.fit = nil; ctx.Err() == nil {
		s.verdict = verdictAlone(ctx, b, r.exp, d)
	}
	return &s, sched.Checkpoint(ctx)
}

// verdictAlone judges a kernel that was not fitted, on as many points as a fit would use.
func verdictAlone(ctx context.Context, b *experiment.Bench, e experiment.Experiment, d *experiment.Data) engine.Verdict {
	if _, proved := kernelOf(e.Kernel).Proof(); proved {
		return engine.Proved
	}
	s, err := b.Spectrum(ctx, atMost(e.Source, d, 400), e.Kernel, 0)
	if err != nil {
		return ""
	}
	return s.Verdict
}

// atMost returns the source, cut down to n points if its data has more.
func atMost(s experiment.Source, d *experiment.Data, n int) experiment.Source {
	if d.Train.Len() > n {
		return s.Resized(n)
	}
	return s
}

// noticeData says once for each table what was chosen, dropped or sampled in reading it.
func (l *lab) noticeData() {
	s := l.scene().summary
	if s == nil || s.exp.Source != l.exp.Source {
		return
	}
	table := experiment.Source{Data: l.exp.Data, File: l.exp.File, Read: l.exp.Read, Revision: l.exp.Revision}
	if table == l.announced {
		return
	}
	l.announced = table
	d, role := s.data, look.Muted
	if l.notice.text != "" && l.notice.role != look.Accent || l.exp.File == "" && d.Warnings == nil || l.cardShown() {
		return
	}
	facts := []string{"Read " + plural(d.Total, "row")}
	if name := d.Schema.Label.Name; name != "" && d.Raw.Y != nil {
		facts = append(facts, "label "+l.theme.Clip(name, 16))
	}
	if d.Raw.Len() < d.Total && l.exp.Edits == "" {
		facts = append(facts, "sampled "+count(d.Raw.Len()))
	}
	if d.Dropped > 0 {
		facts, role = append(facts, "dropped "+count(d.Dropped)), look.Warn
	} else if d.Warnings != nil {
		facts, role = append(facts, plural(len(d.Warnings), "warning")), look.Warn
	}
	l.say(role, strings.Join(facts, ", ")+". w has the details.")
}

// data returns the experiment's data if it has been loaded, perhaps at another size.
func (s scene) data() *experiment.Data {
	if s.summary == nil {
		return nil
	}
	if was := s.summary.exp; was.Data != s.exp.Data || was.File != s.exp.File || was.Read != s.exp.Read || was.Dim != s.exp.Dim {
		return nil
	}
	return s.summary.data
}

// kernel returns the experiment's kernel, with γ worked out if that is known yet.
func (s scene) kernel() engine.Kernel {
	if s.summary != nil && s.summary.exp.Kernel == s.exp.Kernel {
		return s.summary.kernel
	}
	return s.typed
}
