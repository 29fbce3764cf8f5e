package server

import (
	"context"
	"errors"
	"fmt"
	"os"

	"kernellab/internal/server/state"
)

// Action is something that a teacher does to a class.
type Action string

// The actions on one student. A running server first closes that student's labs.
const (
	Remove        Action = "aside"   // put the account aside. To a server of an earlier release, "remove" means for good
	Erase         Action = "erase"   // delete it for good
	Restore       Action = "restore" // bring it back
	ResetPassword Action = "reset"   // give it a temporary password
)

// The actions on the class.
const (
	Enter   Action = "enter"   // store marks and extensions
	Archive Action = "archive" // end a term
	Reload  Action = "reload"  // see [Server.Reload]
	measure Action = "measure"
)

// Request is an action, and what it needs.
type Request struct {
	Action  Action
	Name    string         // of a student, or of a term
	Changes []state.Change // for Enter
	Force   bool           // Restore may displace an account; measure first hands back all the memory it can
}

// Reply is what an action gave.
type Reply struct {
	Password string
	Usage    Usage
	Warnings []string

	entered []string // the students whose entries have changed
}

// Administer carries out a request on the class in dir: itself if no server runs, and otherwise through the server.
func Administer(dir *state.Dir, q Request) (Reply, error) {
	unlock, err := dir.Lock()
	if errors.Is(err, state.ErrBusy) {
		return call(dir, q)
	}
	if err != nil {
		return Reply{}, err
	}
	defer unlock()
	if err := q.check(dir); err != nil {
		return Reply{}, err
	}
	return q.apply(dir)
}

// check comes before anyone is disconnected. It also gives a student's name its one spelling.
func (q *Request) check(dir *state.Dir) (err error) {
	switch q.Action {
	case Remove, ResetPassword:
		q.Name, err = dir.Known(q.Name)
	case Erase:
		q.Name, err = state.Name(q.Name)
	case Restore:
		if q.Name, err = state.Name(q.Name); err == nil {
			err = dir.CheckRestore(q.Name, q.Force)
		}
	case Archive:
		err = dir.CheckArchive(q.Name)
	case Enter:
		for i := 0; i < len(q.Changes) && err == nil; i++ {
			q.Changes[i].Student, err = dir.Known(q.Changes[i].Student)
		}
	default:
	}
	return err
}

// apply makes the request's change on disk.
func (q *Request) apply(dir *state.Dir) (r Reply, err error) {
	switch q.Action {
	case Remove:
		err = dir.Remove(q.Name)
	case Erase:
		err = dir.Erase(q.Name)
	case Restore:
		err = dir.Restore(q.Name, q.Force)
	case ResetPassword:
		r.Password, err = dir.Student(q.Name).ResetPassword()
	case Archive:
		err = dir.Archive(q.Name)
	case Enter:
		r.entered, err = dir.Enter(q.Changes)
	case Reload, measure:
		err = fmt.Errorf("no server is running on %s: kernellab serve reads the course and files when it starts", dir.Path())
	default:
		err = fmt.Errorf("the server does not know the action %q", q.Action)
	}
	return r, err
}

func (s *Server) administer(ctx context.Context, q Request) (r Reply, err error) {
	if q.Action == Enter {
		return s.enter(q)
	}
	if err := q.check(s.dir); err != nil {
		return r, err
	}
	who, why := q.Name, errRemoved
	switch q.Action {
	case measure:
		r.Usage, err = s.measure(q.Force)
		return r, err
	case Reload:
		r.Warnings, err = s.Reload(ctx)
		return r, err
	case Archive:
		who, why = everyStudent, errArchived
	case Restore:
		why = errRestored
	case ResetPassword:
		why = errReset
	default:
	}
	err = s.users.whileOffline(who, why, func() (err error) {
		if r, err = q.apply(s.dir); err != nil {
			return err
		}
		s.config.Log.Info("class changed", "name", q.Name, "action", q.Action)
		return s.updateRoll(who)
	})
	return r, err
}

// enter disconnects nobody: open labs show the entries at once.
func (s *Server) enter(q Request) (r Reply, err error) {
	s.users.changes.Lock()
	defer s.users.changes.Unlock()
	for _, c := range q.Changes {
		// A student who is late may not have joined at all. Without a key, an account that is made here could never be opened.
		if name, err := state.Name(c.Student); err == nil && s.auth.OnRoster(name) {
			_ = os.Mkdir(string(s.dir.Student(name)), 0o700) // check reports a missing account
		}
	}
	if err := q.check(s.dir); err != nil {
		return r, err
	}
	r, err = q.apply(s.dir)
	for _, name := range r.entered {
		s.room.Enrol(s.dir.WorkOf(name).Student)
	}
	s.config.Log.Info("class changed", "students", len(r.entered), "action", q.Action)
	return r, err
}

// updateRoll reads the work of one student again, or of everyStudent.
func (s *Server) updateRoll(who string) error {
	if who != everyStudent {
		s.room.Forget(who)
		if s.dir.Student(who).Exists() {
			s.room.Enrol(s.dir.WorkOf(who).Student)
		}
		return nil
	}
	s.room.ForgetAll()
	class, err := s.dir.Work()
	for _, work := range class {
		if work.Err != nil {
			s.config.Log.Warn("progress unreadable", "name", work.Name, "error", work.Err)
		}
		s.room.Enrol(work.Student)
	}
	return err
}
