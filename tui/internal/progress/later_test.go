package progress

import (
	"testing"
	"testing/synctest"
	"time"

	"kernellab/internal/lesson/store"
)

func TestALaterChangeIsWrittenAtRestOrWithTheNextAnswer(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		s := NewSaver(store.State{}, store.Open(dir), nil, func(f func()) { f() }, func(text string) { t.Error(text) })
		goTo := func(pane string) { s.SaveLater(func(state *store.State) { state.Pane = pane }) }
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
		s.Save(func(state *store.State) { state.Finish("lesson", "step") }, nil)
		wantSaved("with an answer", "tune")
		goTo("lift")
		if err := s.Flush(); err != nil {
			t.Error(err)
		}
		wantSaved("at the end", "lift")
	})
}
