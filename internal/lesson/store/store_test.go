package store_test

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"kernellab/internal/lesson/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holding(t *testing.T, content string) (dir, path string) {
	dir = t.TempDir()
	path = filepath.Join(dir, "state.json")
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return dir, path
}

func finishOne(s *store.State) { s.Finish("l", "s") }

func TestVersionOneStillOpens(t *testing.T) {
	state, err := store.Peek("../../../testdata/state/v1")
	must(t, err)
	want := map[string]store.Record{
		"welcome":       {Done: true},
		"predict-rings": {Done: true, Tries: 2, Wrong: 1, Answer: "3"},
		"why-xor":       {Done: true, Tries: 1, Answer: "1", FirstRight: true},
		"bend":          {Hints: 1},
	}
	if !reflect.DeepEqual(state.Progress["line"], want) || state.Lesson != "line" || state.Step != "bend" ||
		state.Pane != "boundary" || len(state.Experiment) != 6 || state.Updated.Year() != 2026 {
		t.Errorf("state = %+v", state)
	}
}

func TestVersionTwoHoldsHowEachStepWent(t *testing.T) {
	state, err := store.Peek("../../../testdata/state/v2")
	must(t, err)
	at := func(minute, second int) time.Time { return time.Date(2026, 12, 20, 10, minute, second, 0, time.UTC) }
	var want store.State
	want.Work("circles", "look", at(19, 48), at(20, 0))
	want.Finish("circles", "look")
	want.Work("circles", "look", at(25, 0), at(26, 0)) // a second look costs no time
	want.Work("circles", "bend", at(20, 0), at(20, 30))
	want.Predict("circles", "bend", store.Reply{Answer: "2", Choice: "A line"})
	want.TakeOffer("circles", "bend")
	want.Predict("circles", "bend", store.Reply{Answer: "1", Right: true}) // the first prediction stands
	want.Hint("circles", "bend")
	want.Work("circles", "bend", at(20, 30), at(22, 0))
	want.Solve("circles", "bend", "kernellab --data rings --kernel 'poly(degree=2)' -C 10 --pane boundary")
	want.Solve("circles", "bend", "a later solution")
	if !want.Progress["circles"]["bend"].Missed() {
		t.Error("a wrong prediction does not count as missed")
	}
	want.Review("circles", "bend")
	want.Work("circles", "why", at(29, 15), at(30, 0))
	want.Write("circles", "why", "It has the squares as features.", at(30, 0))
	if !reflect.DeepEqual(state.Progress, want.Progress) {
		t.Errorf("the sample holds\n%+v\nand the same work gives\n%+v", state.Progress, want.Progress)
	}
}

func TestUpdateIsWhatTheNextLoadSees(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "folder")
	state, notice, err := store.Open(dir).Load()
	must(t, err)
	if _, err := os.Stat(dir); err == nil || notice != "" || state.Progress != nil {
		t.Fatalf("loading nothing gave %+v, %q, and the folder's error is %v", state, notice, err)
	}
	saved, err := store.Open(dir).Update(func(s *store.State) {
		s.Experiment = []string{"--data", "xor"}
		s.Hint("l", "q")
		s.Answer("l", "q", store.Reply{Answer: "1"})
		s.Answer("l", "q", store.Reply{Answer: "2", Right: true})
		s.Answer("l", "q", store.Reply{Answer: "3"}) // reading another reason costs nothing
		s.Answer("l", "r", store.Reply{Answer: "7", Right: true})
	})
	must(t, err)
	state, _, err = store.Open(dir).Load()
	must(t, err)
	want := map[string]store.Record{
		"q": {Done: true, Tries: 2, Wrong: 1, Hints: 1, Answer: "2"},
		"r": {Done: true, Tries: 1, Answer: "7", FirstRight: true},
	}
	if !reflect.DeepEqual(state, saved) || !reflect.DeepEqual(state.Progress["l"], want) {
		t.Errorf("saved %+v, loaded %+v", saved, state)
	}
}

func TestTwoStoresLoseNoAnswers(t *testing.T) {
	const writers, each = 4, 10
	dir := t.TempDir()
	stores := []*store.Store{store.Open(dir), store.Open(dir)}
	var wg sync.WaitGroup
	for w := range writers {
		wg.Go(func() {
			for i := range each {
				_, err := stores[w%2].Update(func(s *store.State) {
					s.Answer("own", strconv.Itoa(w*each+i), store.Reply{Answer: "1", Right: true})
					s.Answer("shared", "q", store.Reply{Answer: "2"})
				})
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	state, err := store.Peek(dir)
	must(t, err)
	if own, shared := len(state.Progress["own"]), state.Progress["shared"]["q"].Tries; own != writers*each || shared != own {
		t.Errorf("kept %d and %d of %d answers", own, shared, writers*each)
	}
}

func TestEveryDamagedFileIsKept(t *testing.T) {
	dir, path := holding(t, "")
	s := store.Open(dir)
	kept := map[string]string{} // by notice
	for i, content := range []string{"", `{"version": 1, "progr`, "null", `{"version": 1, "progress": 7}`} {
		must(t, os.WriteFile(path, []byte(content), 0o600))
		if _, err := store.Peek(dir); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("Peek of %q: %v", content, err)
		}
		if i%2 == 0 {
			_, notice, err := s.Load()
			must(t, err)
			kept[notice] = content
		}
		state, err := s.Update(finishOne)
		must(t, err)
		if i%2 == 1 {
			kept[state.Notice] = content
		}
	}
	if len(kept) != 4 {
		t.Fatalf("notices = %q", kept)
	}
	for notice, want := range kept {
		name := strings.TrimSuffix(notice[strings.LastIndex(notice, " ")+1:], ".")
		if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
		}
	}
}

func TestNewerFileIsLeftAlone(t *testing.T) {
	const content = `{"progress": ["another shape"], "version": 3}`
	dir, path := holding(t, content)
	_, _, loadErr := store.Open(dir).Load()
	_, updateErr := store.Open(dir).Update(finishOne)
	for _, err := range []error{loadErr, updateErr} {
		if err == nil || !strings.Contains(err.Error(), "format 3") {
			t.Errorf("error = %v", err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != content {
		t.Errorf("the file now holds %q (%v)", got, err)
	}
}

func TestCloneSharesNothing(t *testing.T) {
	state := store.State{Experiment: []string{"a"}}
	state.Hint("l", "s")
	clone := state.Clone()
	clone.Experiment[0] = "b"
	clone.Finish("l", "s")
	clone.Finish("m", "s")
	if state.Experiment[0] != "a" || state.Progress["l"]["s"].Done || len(state.Progress) != 1 {
		t.Errorf("the original became %+v", state)
	}
}

func TestUserDirFollowsXDG(t *testing.T) {
	base := t.TempDir()
	t.Setenv("XDG_STATE_HOME", base)
	if dir, err := store.UserDir(); err != nil || dir != filepath.Join(base, "kernellab") {
		t.Errorf("UserDir = %q, %v", dir, err)
	}
}

func TestAGroupsStoresTakeTurns(t *testing.T) {
	const writers = 2
	group := store.NewGroup(writers)
	var writing atomic.Int32
	var all sync.WaitGroup
	for range 12 {
		s := group.Open(t.TempDir())
		all.Go(func() {
			_, err := s.Update(func(*store.State) {
				if now := writing.Add(1); now > writers {
					t.Errorf("%d stores write at once", now)
				}
				for range 1000 {
					runtime.Gosched()
				}
				writing.Add(-1)
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
}
