package lesson

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"kernellab/internal/analysis"
)

const (
	// seeds is many more than a class has students, and few enough to type.
	seeds = 1_000_000
	// TrialSeeds is on how many seeds a check tries a lesson that varies.
	TrialSeeds = 30
)

// For returns the course as one student gets it. Without a name, it is the course as written.
func (c *Course) For(student string) *Course {
	if student == "" || !slices.ContainsFunc(c.Lessons, func(l *Lesson) bool { return l.Varies }) {
		return c
	}
	own := *c
	own.Lessons = slices.Clone(c.Lessons)
	for i, l := range own.Lessons {
		if l.Varies {
			own.Lessons[i] = l.varied(student)
		}
	}
	return &own
}

// varied adds one number to every step's seed, so steps that share a sample still do. Stored answers rely on that number.
func (l *Lesson) varied(student string) *Lesson {
	own := *l
	sum := sha256.Sum256([]byte(l.ID + " " + student))
	own.shift, own.Steps = 1+binary.BigEndian.Uint64(sum[:])%seeds, nil
	for _, written := range l.Steps {
		s := *written
		shifted := func(setup Setup) *Setup {
			if setup.Experiment.Seed == written.Experiment.Seed { // any other is one that the learner is to type
				setup.Experiment.Seed += own.shift
			}
			return &setup
		}
		s.Lesson, s.Setup, s.Solution, s.rejects = &own, *shifted(s.Setup), *shifted(s.Solution), nil
		if s.Reveal != nil {
			s.Reveal = shifted(*s.Reveal)
		}
		for _, miss := range written.rejects {
			s.rejects = append(s.rejects, placedSetup{shifted(*miss.Setup), miss.at})
		}
		own.Steps = append(own.Steps, &s)
	}
	return &own
}

// Trials returns the lesson as written and, if it varies, as many students would get it.
func (l *Lesson) Trials() []*Lesson {
	trials := []*Lesson{l}
	for i := 1; l.Varies && i <= TrialSeeds; i++ {
		trials = append(trials, l.varied(fmt.Sprint("student", i)))
	}
	return trials
}

// Unvaried returns the number steps of a lesson that varies, in which the answer as written is right on every trial.
func (l *Lesson) Unvaried(ctx context.Context, w *analysis.Workspace) (same []*Step) {
	trials := l.Trials()
	for i, s := range l.Steps {
		if !l.Varies || s.Kind != Number || s.ownFiles != nil {
			continue
		}
		written, err := s.Card(ctx, w)
		differs := func(trial *Lesson) bool {
			card, err := trial.Steps[i].Card(ctx, w)
			return err != nil || !card.numbers.right(written.Answer)
		}
		if err == nil && !slices.ContainsFunc(trials, differs) {
			same = append(same, s)
		}
	}
	return same
}
