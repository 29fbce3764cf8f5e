package progress

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"kernellab/internal/lesson/store"
)

func TestALaterChangeIsWrittenAtRestOrWithTheNextAnswer(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		s := NewSaver(store.State{}, store.Open(dir), nil, func(f func()) { f() }, func(text string) { t.Error(text) })
		goTo := func(pane string) { s.SavePlace(func(state *store.State) { state.Pane = pane }) }
		wantSaved := func(when, want string) {
			synctest.Wait()
			if got, err := store.Peek(dir); got.Pane != want || err != nil {
				t.Errorf("%s, the saved pane is %q (%v), want %q", when, got.Pane, err, want)
			}
		}
		for range longestDelay / time.Second {
			wantSaved("while the keys go on", "")
			goTo("rank")
			time.Sleep(time.Second)
		}
		wantSaved("after the longest delay", "rank")
		goTo("gram")
		time.Sleep(restDelay)
		wantSaved("at rest", "gram")
		goTo("tune")
		s.Save(func(state *store.State) { state.Step = "next" }, nil)
		wantSaved("with an answer", "tune")
		goTo("lift")
		if err := s.Close(); err != nil {
			t.Error(err)
		}
		wantSaved("at the end", "lift")
	})
}

func TestADraftIsWrittenWithinASecondAndReachesAnotherProcess(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		posted := make(chan func(), 10)
		open := func() *Saver {
			return NewSaver(store.State{}, store.Open(dir), nil, func(f func()) { posted <- f }, func(text string) { t.Error(text) })
		}
		writer, other := open(), open()
		other.SavePlace(func(state *store.State) { state.Pane = "rank" })
		writer.SaveDraft(func(state *store.State) { state.Progress.Edit("l", "s", func(r *store.Record) { r.Draft = "Half" }) })
		writer.SavePlace(func(state *store.State) { state.Pane = "gram" })
		time.Sleep(time.Second)
		synctest.Wait()
		if saved, err := store.Peek(dir); saved.Progress["l"]["s"].Draft != "Half" {
			t.Errorf("after a second, the file holds %+v (%v)", saved, err)
		}
		(<-posted)()
		if got := other.State(); got.Progress["l"]["s"].Draft != "Half" || got.Pane != "rank" {
			t.Errorf("the other lab has %+v", got)
		}
		if err := errors.Join(writer.Close(), other.Close()); err != nil {
			t.Error(err)
		}
	})
}
