package server

import (
	"context"
	"errors"
	"fmt"
	"os"

	"kernellab/internal/analysis"
	"kernellab/internal/base/cache"
	"kernellab/internal/base/memory"
	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/internal/server/home"
	"kernellab/tui"
)

// checkCacheBytes is the cache of one check, whose results are not the class's yet.
const checkCacheBytes = 32 << 20

// check tries a course as a new student would meet it, under the server's limits. Data that does
// not load is an error, since its steps fail for everyone. Any other mistake is a warning.
func (s *Server) check(ctx context.Context, m material) (warnings []string, err error) {
	var candidate home.Shared
	m.publish(&candidate)
	scratch := string(s.dir.Scratch())
	folder, err := home.Open(scratch, home.Quota{}, &candidate)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, folder.Close(), os.RemoveAll(scratch)) }()
	w := s.workspace(folder)
	w.Cache, w.Sample = cache.New(checkCacheBytes), analysis.SampleRows
	ctx, client := memory.WithBudget(ctx, s.budget), s.pool.Client()

	var failures []error
	tried := map[experiment.Source]bool{}
	for _, l := range m.course.Lessons {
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
	for _, l := range m.course.Lessons {
		var problems []lesson.Problem
		err := client.Run(ctx, func(ctx context.Context) error {
			problems = (&lesson.Course{Lessons: []*lesson.Lesson{l}}).Verify(ctx, w, tui.CheckView)
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
		for _, problem := range problems {
			warnings = append(warnings, problem.Error())
		}
	}
	return warnings, nil
}
