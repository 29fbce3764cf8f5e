package tui

import (
	"errors"
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/classroom"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/panes/class"
	"kernellab/tui/internal/panes/lessons"
)

const offeredText = "Offered to the class. Each student takes it with t."

// classState is what a lab knows of its class.
type classState struct {
	seat  *classroom.Seat  // nil outside a class
	offer *classroom.Offer // not yet taken or dismissed
	heard int              // the serial of the last offer
	roll  []classroom.Student
}

func (l *lab) teaching() bool { return l.class.seat != nil && l.class.seat.Teacher() }

func (l *lab) classTab() tab {
	return tab{"C", class.New(l.course, func() []classroom.Student { return l.class.roll })}
}

func (l *lab) classBindings() []keys.Binding {
	offered := func() bool { return l.class.heard > 0 }
	return []keys.Binding{
		keys.Try("t", "take offer", "take the experiment that the teacher offers; u undoes it", l.takeOffer).Only(offered),
		keys.Try("T", "offer", "teachers: offer this experiment and pane to everyone", l.makeOffer).Only(l.teaching),
		keys.Try("C", "", "teachers: the Class pane", func() error { return l.setView(class.Name, nil) }).Only(l.teaching),
	}
}

// awaitClass rests before it listens again, since a teacher hears of every key in the class.
func (l *lab) awaitClass() tea.Cmd {
	listen := l.await(l.class.seat.Changed(), classMsg{})
	if !l.teaching() {
		return listen
	}
	return tea.Tick(100*time.Millisecond, func(time.Time) tea.Msg { return listen() })
}

// receiveClassUpdate reports whether the update shows on the screen.
func (l *lab) receiveClassUpdate() bool {
	l.course.SetEntries(l.class.seat.Entries())
	reloaded := l.course.SetCourse(l.class.seat.Course())
	if reloaded {
		l.Reread()
	}
	if l.teaching() {
		l.class.roll = l.class.seat.Roll()
		if _, stands := l.class.seat.Offered(); !stands && l.notice.text == offeredText {
			l.Say(look.Warn, "Your offer is withdrawn, since its file is no longer among the class's files.")
			return true
		}
		return reloaded || l.Pane().About().Name == class.Name
	}
	if offer, ok := l.class.seat.Offered(); !ok {
		l.class.offer = nil
	} else if offer.Serial > l.class.heard {
		l.class.offer, l.class.heard, l.notice = &offer, offer.Serial, notice{}
	}
	return true
}

func (l *lab) makeOffer() error {
	name := l.paneName()
	if name == lessons.Name || name == class.Name {
		name = l.tabs[0].About().Name
	}
	l.Say(look.Good, offeredText)
	return l.class.seat.Offer(classroom.Offer{Setup: lesson.Setup{Experiment: l.exp, Pane: name, Settings: l.values[name]}}, l.folder)
}

func (l *lab) takeOffer() error {
	offer, stands := l.class.seat.Offered()
	l.class.offer = nil
	if !stands {
		return errors.New("the offer was withdrawn, since its file is no longer among the class's files")
	}
	l.course.MarkTask() // the learner's own solution may be waiting for the keys to rest
	l.remember(true)
	l.state = state{exp: offer.Experiment, offer: &offer.Setup}
	l.Say(look.Good, "This is the teacher's experiment. u takes you back to yours.")
	return l.setView(offer.Pane, offer.Settings)
}

func (l *lab) Offer() *lesson.Setup { return l.offer }

func (l *lab) offerNotice() notice {
	offer := l.class.offer
	if offer == nil {
		return notice{}
	}
	kernel := experiment.Kernel(offer.Experiment.Kernel).Brief()
	text := fmt.Sprintf("%s offers %s on %s: t takes it, esc hides this.", offer.From, kernel, offer.Experiment.Name())
	if l.course.PointsAtStake() {
		text += " If it solves your task, that earns no points."
	}
	return notice{look.Accent, text}
}
