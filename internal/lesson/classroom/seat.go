package classroom

import (
	"slices"
	"strings"

	"kernellab/internal/lesson"
	"kernellab/internal/lesson/marks"
	"kernellab/internal/lesson/store"
)

// Seat is one lab's place in a room. It is safe for concurrent use.
type Seat struct {
	room    *Room
	name    string
	teacher bool
	changed chan struct{}
}

// Name is the name of the lab's user.
func (s *Seat) Name() string { return s.name }

// Teacher reports whether the lab is a teacher's.
func (s *Seat) Teacher() bool { return s.teacher }

// Changed is a channel that holds one signal. It tells a student of new entries and of an offer, one made before
// the student joined included, a teacher of any change in the roll, and both of a new course. It is never closed.
func (s *Seat) Changed() <-chan struct{} { return s.changed }

func (s *Seat) notify() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// Course is the room's.
func (s *Seat) Course() *lesson.Course { return s.room.Course() }

// Leave gives up the seat. The student's work stays on the roll.
func (s *Seat) Leave() {
	r := s.room
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, seated := r.seats[s]; seated {
		delete(r.seats, s)
		if s.teacher {
			r.teachers = slices.DeleteFunc(r.teachers, func(other *Seat) bool { return other == s })
		} else {
			r.notifyTeachers()
		}
	}
}

// Report puts a student's state on the roll.
func (s *Seat) Report(state store.State) {
	r := s.room
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, seated := r.seats[s]; seated && !s.teacher {
		r.work[s.name] = marks.Student{Name: s.name, State: state, Entries: r.work[s.name].Entries}
		r.notifyTeachers()
	}
}

// Entries returns what the teacher has entered for the seat's student.
func (s *Seat) Entries() marks.Entries {
	if s.teacher {
		return marks.Entries{} // a student may have the same name
	}
	return s.room.Entries(s.name)
}

// Student is one line of the roll.
type Student struct {
	marks.Student
	Online bool
}

// Roll lists the students by name. It is nil for anyone but a teacher.
func (s *Seat) Roll() []Student {
	if !s.teacher {
		return nil
	}
	r := s.room
	r.mu.Lock()
	online := make(map[string]bool, len(r.seats))
	for seat := range r.seats {
		if !seat.teacher {
			online[seat.name] = true
		}
	}
	roll := make([]Student, 0, len(r.work))
	for name, student := range r.work {
		roll = append(roll, Student{student, online[name]})
	}
	r.mu.Unlock()
	slices.SortFunc(roll, func(a, b Student) int { return strings.Compare(a.Name, b.Name) })
	return roll
}
