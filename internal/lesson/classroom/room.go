// Package classroom is what the labs of one class know of each other: who is on, how far
// each student has come, the course, and the experiment that the teacher offers. No method waits for
// another lab, and a room holds no goroutine.
package classroom

import (
	"sync"

	"kernellab/internal/lesson"
	"kernellab/internal/lesson/marks"
)

// Room is one class. It is safe for concurrent use.
type Room struct {
	mu       sync.Mutex
	work     map[string]marks.Student
	seats    map[*Seat]struct{}
	teachers []*Seat // those of the seats
	offer    Offer
	course   *lesson.Course
}

// NewRoom returns an empty room.
func NewRoom() *Room { return &Room{work: map[string]marks.Student{}, seats: map[*Seat]struct{}{}} }

// Enrol puts a student on the roll as saved, and tells the student's labs.
func (r *Room) Enrol(saved marks.Student) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.work[saved.Name] = saved
	for s := range r.seats {
		if s.teacher || s.name == saved.Name {
			s.notify()
		}
	}
}

// Entries returns what the teacher has entered for a student.
func (r *Room) Entries(name string) marks.Entries {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.work[name].Entries
}

// Join seats one lab. A person with several labs has several seats.
func (r *Room) Join(name string, teacher bool) *Seat {
	s := &Seat{room: r, name: name, teacher: teacher, changed: make(chan struct{}, 1)}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seats[s] = struct{}{}
	if teacher {
		r.teachers = append(r.teachers, s)
		return s
	}
	if _, known := r.work[name]; !known {
		r.work[name] = marks.Student{Name: name}
	}
	s.notify() // of an offer, and of what has changed while the lab was starting
	r.notifyTeachers()
	return s
}

// SetCourse replaces the course, and tells every lab.
func (r *Room) SetCourse(c *lesson.Course) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.course = c
	for s := range r.seats {
		s.notify()
	}
}

// Course returns the course that is taught now, or nil if none has been set.
func (r *Room) Course() *lesson.Course {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.course
}

// Forget takes a student off the roll, and ignores any seat that the student still holds.
func (r *Room) Forget(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.work, name)
	for s := range r.seats {
		if s.name == name && !s.teacher {
			delete(r.seats, s)
		}
	}
	r.notifyTeachers()
}

// ForgetAll empties the roll.
func (r *Room) ForgetAll() {
	r.mu.Lock()
	defer r.mu.Unlock()
	clear(r.work)
	r.notifyTeachers()
}

func (r *Room) notifyTeachers() {
	for _, s := range r.teachers {
		s.notify()
	}
}
