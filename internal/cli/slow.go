package cli

import (
	"context"
	"time"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
)

// computeFits is compute for a job that fits e. If that will take minutes, it offers a faster way while
// there is still time to take it: at once where the data's size shows it, and else when the progress does.
func (s *session) computeFits(ctx context.Context, title string, e experiment.Experiment, job func(context.Context) error) error {
	var offer string
	var surelySlow bool
	err := s.compute(ctx, "reading", func(ctx context.Context) error {
		e := e
		k, d, err := s.prepare(ctx, &e, false)
		if err == nil {
			offer, surelySlow = fasterWay(e, k, d), analysis.WorthApproximating(e, k, d)
		}
		return err
	})
	if err != nil {
		return err
	}
	if surelySlow {
		s.say(offer)
		offer = ""
	}
	return s.computeWith(ctx, &bar{title: title, offer: offer}, job)
}

// fasterWay is empty where the number of points is not what makes e slow, or e is approximate already.
func fasterWay(e experiment.Experiment, k engine.Kernel, d *analysis.Data) string {
	const fewPoints, problem = 1000, "an exact fit on so many points may take minutes; "
	switch {
	case e.Approximate() || d.IsTooLarge(e) || d.Train.Len() <= fewPoints:
		return ""
	case e.Machine.Approximates() && k.Name() != "linear":
		return problem + "--approx nystrom is much faster, and so are fewer points with --n"
	}
	return problem + "fewer points with --n are much faster"
}

// takesMinutes judges a job by its pace so far. The first seconds say too little.
func takesMinutes(worked time.Duration, percent int) bool {
	const enough, long = 8 * time.Second, 2 * time.Minute
	return worked >= enough && 100*worked >= long*time.Duration(percent) && percent < 75
}
