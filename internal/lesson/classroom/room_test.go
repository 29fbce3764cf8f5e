package classroom

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"kernellab/internal/base/files"
	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/marks"
	"kernellab/internal/lesson/store"
)

func notified(s *Seat) bool {
	select {
	case <-s.Changed():
		return true
	default:
		return false
	}
}

func wantRoll(t *testing.T, teacher *Seat, want string) {
	t.Helper()
	var lines []string
	for _, s := range teacher.Roll() {
		lines = append(lines, fmt.Sprintf("%s:%t:%s", s.Name, s.Online, s.State.Pane))
	}
	if got := strings.Join(lines, " "); got != want {
		t.Errorf("the roll is %q, want %q", got, want)
	}
}

func TestRollFollowsTheStudents(t *testing.T) {
	room := NewRoom()
	room.Enrol(marks.Student{Name: "student2", State: store.State{Pane: "rank"}})
	teacher := room.Join("teacher", true)
	first, second := room.Join("student1", false), room.Join("student1", false)
	notified(teacher)
	notified(second)
	first.Report(store.State{Pane: "tune"})
	if !notified(teacher) || notified(second) {
		t.Error("a report must wake the teacher and no student")
	}
	first.Leave()
	wantRoll(t, teacher, "student1:true:tune student2:false:rank")
	second.Leave()
	second.Report(store.State{Pane: "late"})
	teacher.Report(store.State{Pane: "gram"})
	wantRoll(t, teacher, "student1:false:tune student2:false:rank")
	if roll := first.Roll(); roll != nil {
		t.Errorf("a student sees the roll %v", roll)
	}
}

func TestForgottenStudentStaysOffTheRoll(t *testing.T) {
	room := NewRoom()
	teacher, student := room.Join("teacher", true), room.Join("student1", false)
	room.Forget("student1")
	student.Report(store.State{Pane: "rank"})
	student.Leave()
	wantRoll(t, teacher, "")
}

func TestOfferReachesPresentAndLateStudents(t *testing.T) {
	room := NewRoom()
	teacher, early := room.Join("teacher", true), room.Join("student1", false)
	if _, made := early.Offered(); made || !notified(early) {
		t.Fatal("an offer before any was made")
	}
	settings := map[string]string{"largest": "400"}
	for _, pane := range []string{"gram", "rank"} {
		offered := lesson.Setup{Experiment: experiment.Default(), Pane: pane, Settings: settings}
		if err := teacher.Offer(Offer{Setup: offered}, files.Local{}); err != nil {
			t.Fatal(err)
		}
	}
	settings["largest"] = "changed by the teacher"
	for _, s := range []*Seat{early, room.Join("student2", false)} {
		o, made := s.Offered()
		if !notified(s) || !made || o.Serial != 2 || o.From != "teacher" || o.Pane != "rank" || o.Settings["largest"] != "400" {
			t.Errorf("%s has the offer %+v", s.Name(), o)
		}
		o.Settings["largest"] = "changed by a student"
	}
}

func TestOffersThatAreRefused(t *testing.T) {
	room := NewRoom()
	teacher, student := room.Join("teacher", true), room.Join("student1", false)
	if err := student.Offer(Offer{}, files.Local{}); err == nil {
		t.Error("a student made an offer")
	}
	private := experiment.Default()
	private.Source = private.WithFile("marks.csv")
	err := teacher.Offer(Offer{Setup: lesson.Setup{Experiment: private}}, files.Local{})
	if err == nil || !strings.Contains(err.Error(), "marks.csv") {
		t.Errorf("offering a private file: %v", err)
	}
	if _, made := student.Offered(); made {
		t.Error("a refused offer reached the class")
	}
}

func TestNobodyWaitsForATeacherWhoNeverLooks(t *testing.T) {
	room := NewRoom()
	teacher := room.Join("teacher", true)
	var class sync.WaitGroup
	for i := range 50 {
		class.Go(func() {
			s := room.Join(fmt.Sprint("student", i), false)
			defer s.Leave()
			s.Report(store.State{Pane: "lift"})
			teacher.Roll()
		})
	}
	class.Wait()
	if n := len(teacher.Roll()); n != 50 {
		t.Errorf("%d students are on the roll, want 50", n)
	}
}
