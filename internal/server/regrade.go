package server

import (
	"context"
	"errors"

	"kernellab/internal/analysis"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/store"
	"kernellab/internal/server/gradebook"
)

// regrade stores new verdicts where the teacher has changed a computed key, which a report could not do without
// the class's data. It returns the gradebook's warnings.
func (s *Server) regrade(ctx context.Context, w *analysis.Workspace, course *lesson.Course) []string {
	s.users.changes.Lock() // a save would bring back an account that is being removed
	defer s.users.changes.Unlock()
	class, err := s.dir.Work()
	if err != nil {
		return []string{"the students' work could not be read: " + err.Error()}
	}
	client := s.pool.Client()
	for i, work := range class {
		var change func(*store.State)
		err := client.Run(ctx, func(ctx context.Context) (err error) {
			change, err = work.Rejudge(ctx, w, course)
			return err
		})
		if change != nil {
			err = errors.Join(err, s.users.storeOf(work.Name).Amend(change))
			class[i] = s.dir.WorkOf(work.Name)
			s.room.Enrol(class[i].Student)
		}
		if err != nil {
			s.config.Log.Warn("not regraded", "name", work.Name, "error", err)
		}
	}
	return gradebook.Book{Course: course, Class: class}.Warnings()
}
