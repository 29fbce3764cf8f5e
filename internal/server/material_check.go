package server

import (
	"context"
	"errors"
	"fmt"
	"os"

	"kernellab/internal/analysis"
	"kernellab/internal/base/cache"
	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/internal/server/home"
	"kernellab/tui"
)

// checkCacheBytes is the cache of one check, whose results are not the class's yet.
const checkCacheBytes = 32 << 20

// trialWorkspace is that of a new student, with material that may not be the class's yet.
func (s *Server) trialWorkspace(m material) (w *analysis.Workspace, done func(), err error) {
	var candidate home.Shared
	m.publish(&candidate)
	scratch := string(s.dir.Scratch())
	folder, err := home.Open(scratch, home.Quota{}, &candidate)
	if err != nil {
		return nil, nil, err
	}
	w = s.workspace(folder)
	w.Cache, w.Sample = cache.New(checkCacheBytes), analysis.SampleRows
	return w, func() {
		// Nothing was written, and the next start clears what is left.
		_ = folder.Close()
		_ = os.RemoveAll(scratch)
	}, nil
}

// check tries a course under the server's limits. Data that does not load is an
// error, since its steps fail for everyone. Any other mistake is a warning.
func (s *Server) check(ctx context.Context, w *analysis.Workspace, course *lesson.Course) (warnings []string, err error) {
	client := s.pool.Client()
	var failures []error
	tried := map[experiment.Source]bool{}
	for _, l := range course.Lessons {
		for _, step := range l.Steps {
			source := step.Experiment.Source
			if source.File == "" || lesson.LearnersOwn(source.File) || tried[source] {
				continue
			}
			tried[source] = true
			err := client.Run(ctx, func(ctx context.Context) error {
				_, err := w.Data(ctx, source)
				return err
			})
			if err != nil {
				failures = append(failures, fmt.Errorf("step %s of lesson %s would fail for every student: %w", step.ID, l.ID, err))
			}
		}
	}
	if len(failures) > 0 {
		return nil, errors.Join(failures...)
	}
	for _, l := range course.Lessons {
		var problems []lesson.Problem
		for trials := l.Trials(); len(trials) > 0 && problems == nil; trials = trials[1:] { // a job each, as a job's time is limited
			err := client.Run(ctx, func(ctx context.Context) error {
				problems = trials[0].Verify(ctx, w, tui.CheckView)
				return ctx.Err()
			})
			if err != nil {
				return nil, err
			}
		}
		for _, problem := range problems {
			warnings = append(warnings, problem.Error())
		}
	}
	return warnings, nil
}
