package tui

import (
	"errors"
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"kernellab/internal/experiment"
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
	return tab{"c", class.New(l.course.Course, func() []classroom.Student { return l.class.roll })}
}

func (l *lab) classBindings() []keys.Binding {
	return []keys.Binding{
		keys.Try("t", "take offer", "take the experiment that the teacher offers; u undoes it", l.takeOffer).Only(func() bool { return l.class.heard > 0 }),
		keys.Try("T", "offer", "teachers: offer this experiment and pane to everyone", l.makeOffer).Only(l.teaching),
		keys.Try("c", "", "teachers: the Class pane", func() error { return l.setView(class.Name, nil) }).Only(l.teaching),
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
	taught := l.class.seat.Course()
	reloaded := taught != nil && taught != l.course.Course()
	if reloaded {
		l.course.SetCourse(taught)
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
	return l.class.seat.Offer(classroom.Offer{Experiment: l.exp, Pane: name, Settings: l.values[name]}, l.folder)
}

func (l *lab) takeOffer() error {
	offer, stands := l.class.seat.Offered()
	l.class.offer = nil
	if !stands {
		return errors.New("the offer was withdrawn, since its file is no longer among the class's files")
	}
	l.remember(true)
	l.state = state{exp: offer.Experiment, offered: true}
	l.Say(look.Good, "This is the teacher's experiment. u takes you back to yours.")
	return l.setView(offer.Pane, offer.Settings)
}

func (l *lab) Offered() bool { return l.offered }

func (c classState) offerNotice() notice {
	if c.offer == nil {
		return notice{}
	}
	e := c.offer.Experiment
	return notice{look.Accent, fmt.Sprintf("%s offers %s on %s: t takes it, esc hides this.", c.offer.From, experiment.Kernel(e.Kernel).Brief(), e.Name())}
}
