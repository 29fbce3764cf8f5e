package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kernellab/internal/classroom"
	"kernellab/internal/figure"
	"kernellab/internal/lesson"
	"kernellab/internal/store"
	"kernellab/tui/internal/look"
)

// classPane is the teacher's view of the class. The cursor's i is the first student listed.
type classPane struct{}

func (classPane) name() string { return "class" }

func (classPane) settings(scene) []setting { return nil }

func (classPane) request(scene) request { return nil }

func (classPane) bindings() []binding {
	return []binding{pair("pgup pgdown , .", ", .", "scroll", "scroll the list of students", func(l *lab, direction int) {
		l.cursor.i = max(min(l.cursor.i+5*direction, len(l.school.roll)-1), 0)
	})}
}

func teaching(l *lab) bool { return l.school.seat != nil && l.school.seat.Teacher() }

func classBindings() []binding {
	return []binding{
		on("t", "take offer", "take the experiment that the teacher offers; u undoes it", (*lab).takeOffer).
			only(func(l *lab) bool { return l.school.heard > 0 }),
		on("T", "offer", "teachers: offer this experiment and pane to everyone", (*lab).makeOffer).only(teaching),
		on("c", "", "teachers: the Class pane", func(l *lab) { l.show(len(l.panes) - 1) }).only(teaching),
	}
}

// hearRoom takes in the room's news, and reports whether it shows on the screen.
func (l *lab) hearRoom() bool {
	if teaching(l) {
		l.school.roll = l.school.seat.Roll()
		_, watching := l.pane().(classPane)
		return watching
	}
	if offer, ok := l.school.seat.Offered(); ok && offer.Serial > l.school.heard {
		l.school.offer, l.school.heard, l.notice = &offer, offer.Serial, notice{}
	}
	return true
}

func (l *lab) makeOffer() {
	offer := classroom.Offer{Experiment: l.exp, Pane: l.panes[l.at].name(), Settings: map[string]string{}}
	if l.at >= len(panes())-1 {
		offer.Pane = l.panes[0].name()
	}
	for key, value := range l.view {
		if name, own := strings.CutPrefix(key, offer.Pane+"."); own {
			offer.Settings[name] = value
		}
	}
	l.say(look.Good, "Offered to the class. Each student takes it with t.")
	l.complain(l.school.seat.Offer(offer))
}

func (l *lab) takeOffer() {
	offer, _ := l.school.seat.Offered()
	l.school.offer = nil
	l.remember(true)
	l.state = state{exp: offer.Experiment}
	l.say(look.Good, "This is the teacher's experiment. u takes you back to yours.")
	l.complain(l.setView(offer.Pane, offer.Settings))
}

func (s school) offerNotice() notice {
	if s.offer == nil {
		return notice{}
	}
	e := s.offer.Experiment
	return notice{look.Accent, fmt.Sprintf("%s offers %s on %s: t takes it, esc hides this.", s.offer.From, nickname(kernelOf(e.Kernel)), e.Name())}
}

func (classPane) draw(s scene, _ result) picture {
	t, course, roll := s.theme, s.school.course, slices.Clone(s.school.roll)
	slices.SortStableFunc(roll, func(a, b classroom.Student) int { return cmp.Compare(oneIf(b.Online), oneIf(a.Online)) })
	online, rows := 0, [][]string{{"  student", "where", "steps done"}}
	table := figure.Table{Header: []string{"student", "steps_done", "online", "where"}}
	for _, student := range roll {
		done, light := 0, t.Paint(look.Muted, "○ ")
		for _, l := range course.Lessons {
			done += stepsDone(student.State, l)
		}
		if student.Online {
			online, light = online+1, t.Paint(look.Good, "● ")
		}
		where := whereabouts(course, student.State)
		rows = append(rows, []string{light + t.Clip(student.Name, 20), where, count(done)})
		table.Rows = append(table.Rows, append(numberRow(student.Name, float64(done), float64(oneIf(student.Online))), figure.Text(where)))
	}
	p := picture{title: fmt.Sprintf("Class: %d on, of %d", online, len(roll)), table: func() figure.Table { return table }}
	p.note = "Nobody has missed a question yet. T offers your experiment to everyone."
	if misses := hardest(course, roll); misses != nil {
		missed := [][]string{{"most often wrong at first", "wrong", "tried"}}
		for _, m := range misses[:min(len(misses), max(s.area.Y/4, 1))] {
			missed = append(missed, []string{m.name, count(m.wrong), count(m.tried)})
		}
		p.below = append([]string{""}, t.Table(missed, 1, s.area.X)...)
		p.note = fmt.Sprintf("%d of %d first got %s wrong. T offers your experiment to everyone.", misses[0].wrong, misses[0].tried, misses[0].name)
	}
	lines, room := t.Table(rows, 2, s.area.X), max(s.area.Y-len(p.below)-1, 1)
	first := 1 + max(min(s.cursor.i, len(roll)-room), 0)
	p.above = t.Block(append(lines[:1:1], lines[first:]...), s.area.X, room+1)
	return p
}

func stepName(lessonAt, stepAt int, step *lesson.Step) string {
	return fmt.Sprintf("%d.%d %s", lessonAt+1, stepAt+1, step.Title)
}

func whereabouts(course *lesson.Course, s store.State) string {
	for i, l := range course.Lessons {
		if at := slices.IndexFunc(l.Steps, func(step *lesson.Step) bool { return step.ID == s.Step }); l.ID == s.Lesson && at >= 0 {
			return stepName(i, at, l.Steps[at])
		}
	}
	if slices.Contains(PaneNames(), s.Pane) {
		return "exploring " + s.Pane
	}
	return ""
}

type miss struct {
	name         string
	wrong, tried int
}

func hardest(course *lesson.Course, roll []classroom.Student) []miss {
	var misses []miss
	for i, l := range course.Lessons {
		for at, step := range l.Steps {
			m := miss{name: stepName(i, at, step)}
			for _, student := range roll {
				if record := student.State.Progress[l.ID][step.ID]; record.Tries > 0 {
					m.tried, m.wrong = m.tried+1, m.wrong+1-oneIf(record.FirstRight)
				}
			}
			if m.wrong > 0 {
				misses = append(misses, m)
			}
		}
	}
	slices.SortStableFunc(misses, func(a, b miss) int { return b.wrong - a.wrong })
	return misses
}
