package classroom

import (
	"errors"
	"fmt"
	"maps"

	"kernellab/internal/base/files"
	"kernellab/internal/lesson"
)

// Offer is a teacher's screen, for any student to take.
type Offer struct {
	Serial int    // rises with each offer, from 1; the room sets it
	From   string // the teacher's name; the room sets it
	lesson.Setup

	withdrawn bool
}

// Offer replaces the room's offer and tells every student. A file must be one that folder shares with the class.
func (s *Seat) Offer(o Offer, folder files.Folder) error {
	if !s.teacher {
		return errors.New("only a teacher can offer an experiment to the class")
	}
	if o.Experiment.File != "" {
		file, isShared := files.Shared(folder, o.Experiment.File)
		if !isShared {
			const advice = "offer an experiment on a built-in set or on the class's files"
			return fmt.Errorf("students cannot open %s, which is in your private folder: %s", o.Experiment.Name(), advice)
		}
		o.Experiment.File, o.Experiment.Revision = file.Name, 0
	}
	r := s.room
	r.mu.Lock()
	defer r.mu.Unlock()
	o.Serial, o.From, o.Settings = r.offer.Serial+1, s.name, maps.Clone(o.Settings)
	r.offer = o
	for seat := range r.seats {
		if !seat.teacher {
			seat.notify()
		}
	}
	return nil
}

// WithdrawOffer takes back an offer whose file is gone, and tells every lab.
func (r *Room) WithdrawOffer(isGone func(file string) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if file := r.offer.Experiment.File; file == "" || !isGone(file) {
		return
	}
	r.offer = Offer{Serial: r.offer.Serial, withdrawn: true}
	for seat := range r.seats {
		seat.notify()
	}
}

// Offered returns the caller's own copy of the latest offer, if one stands.
func (s *Seat) Offered() (Offer, bool) {
	s.room.mu.Lock()
	defer s.room.mu.Unlock()
	o := s.room.offer
	o.Settings = maps.Clone(o.Settings)
	return o, o.Serial > 0 && !o.withdrawn
}
