// Package classroom is what the labs of one class know of each other: who is on, how far
// each student has come, the course, and the experiment that the teacher offers. No method waits for
// another lab, and a room holds no goroutine.
package classroom

import (
	"sync"

	"kernellab/internal/lesson"
	"kernellab/internal/lesson/store"
)

// Room is one class. It is safe for concurrent use.
type Room struct {
	mu       sync.Mutex
	work     map[string]store.State // each student's latest state, never changed in place
	seats    map[*Seat]struct{}
	teachers []*Seat // those of the seats
	offer    Offer
	course   *lesson.Course
}

// NewRoom returns an empty room.
func NewRoom() *Room { return &Room{work: map[string]store.State{}, seats: map[*Seat]struct{}{}} }

// Enrol puts a student's saved work on the roll.
func (r *Room) Enrol(name string, saved store.State) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.work[name] = saved
	r.notifyTeachers()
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
		r.work[name] = store.State{}
	}
	if r.offer.Serial > 0 {
		s.notify()
	}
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
