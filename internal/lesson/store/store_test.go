package store_test

import (
	"encoding/json"
	"errors"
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

func finishOne(s *store.State) { s.Progress.Edit("l", "s", func(r *store.Record) { r.Done = true }) }

func answer(s *store.State, lesson, step, text string) {
	s.Progress.Edit(lesson, step, func(r *store.Record) { r.Add(store.Answer{Text: text}, time.Now()) })
}

func TestVersionOneStillOpens(t *testing.T) {
	state, err := store.Peek("../../../testdata/state/v1")
	must(t, err)
	want := map[string]store.Record{
		"welcome":       {Done: true},
		"predict-rings": {Done: true, Answers: []store.Answer{{Text: "3", Right: true, Seen: true, Skipped: 1, Old: true}}},
		"why-xor":       {Done: true, Answers: []store.Answer{{Text: "1", Right: true, Seen: true, Old: true}}},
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
	want := map[string]store.Record{
		"look": {Done: true, Time: at(20, 0), Seconds: 12},
		"bend": {
			Done: true, Hints: 1, RightLater: true, AfterOffer: true, Time: at(22, 0), Seconds: 120,
			Answers:  []store.Answer{{Text: "2", Choice: "A line", Seen: true, Old: true, Time: at(22, 0)}},
			Solution: "kernellab --data rings --kernel 'poly(degree=2)' -C 10 --pane boundary",
		},
		"why": {
			Done: true, Time: at(30, 0), Seconds: 45,
			Answers: []store.Answer{{Text: "It has the squares as features.", Right: true, Seen: true, Old: true, Time: at(30, 0)}},
		},
	}
	if !reflect.DeepEqual(state.Progress["circles"], want) {
		t.Errorf("the sample holds\n%+v\nnot\n%+v", state.Progress, want)
	}
}

func TestEveryVersionIsSavedAgainWhole(t *testing.T) {
	for _, version := range []string{"v1", "v2", "v3"} {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS("../../../testdata/state/"+version)))
		before, err := store.Peek(dir)
		must(t, err)
		must(t, store.Open(dir).Amend(func(*store.State) {}))
		after, err := store.Peek(dir)
		must(t, err)
		if before.Version = 3; !reflect.DeepEqual(before, after) {
			t.Errorf("%s held\n%+v\nand now holds\n%+v", version, before, after)
		}
	}
}

func TestVersionThreeHasNoFieldThatIsNotRead(t *testing.T) {
	f, err := os.Open("../../../testdata/state/v3/state.json")
	must(t, err)
	decoder := json.NewDecoder(f)
	decoder.DisallowUnknownFields()
	must(t, errors.Join(decoder.Decode(new(store.State)), f.Close()))
}

func TestARecordKeepsItsFirstAndLastAnswers(t *testing.T) {
	var s store.State
	for i := range 500 {
		answer(&s, "l", "s", strconv.Itoa(i))
	}
	if all := s.Progress["l"]["s"].Answers; len(all) != 100 || all[49].Text != "49" || all[50].Skipped != 400 || all[50].Text != "450" {
		t.Errorf("it holds %+v", all)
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
		answer(s, "l", "q", "1")
	})
	must(t, err)
	state, _, err = store.Open(dir).Load()
	must(t, err)
	if !reflect.DeepEqual(state, saved) || state.Progress["l"]["q"].Latest().Text != "1" {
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
					answer(s, "own", strconv.Itoa(w*each+i), "1")
					answer(s, "shared", "q", "2")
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
	if own, shared := len(state.Progress["own"]), len(state.Progress["shared"]["q"].Answers); own != writers*each || shared != own {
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
	const content = `{"progress": ["another shape"], "version": 4}`
	dir, path := holding(t, content)
	_, _, loadErr := store.Open(dir).Load()
	_, updateErr := store.Open(dir).Update(finishOne)
	for _, err := range []error{loadErr, updateErr} {
		if err == nil || !strings.Contains(err.Error(), "format 4") {
			t.Errorf("error = %v", err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != content {
		t.Errorf("the file now holds %q (%v)", got, err)
	}
}

func TestAnEditLeavesCopiesAlone(t *testing.T) {
	var state store.State
	answer(&state, "l", "s", "1")
	edited := state
	answer(&edited, "m", "s", "2")
	edited.Progress.Edit("l", "s", (*store.Record).See)
	if state.Progress["l"]["s"].Latest().Seen || len(state.Progress) != 1 {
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
