package rehearsal

import (
	"testing"
	"time"
)

func TestOnlyANewTitleIsAPicture(t *testing.T) {
	const output = "frame\x1b]2;kernellab boundary a\aframe\x1b]2;\a\x1b]2;kernellab boundary a\a\x1b]2;kernellab boundary b\x1b\\frame"
	for cut := range len(output) {
		changed := make(chan time.Time, 9)
		watcher := &titles{changed: changed}
		_, _ = watcher.Write([]byte(output[:cut]))
		_, _ = watcher.Write([]byte(output[cut:]))
		if len(changed) != 2 || watcher.last != "boundary b" {
			t.Fatalf("cut at %d: %d pictures, the last %q", cut, len(changed), watcher.last)
		}
	}
}

func TestQuantilesAreByNearestRank(t *testing.T) {
	var waits []time.Duration
	for i := range 200 {
		waits = append(waits, time.Duration(200-i))
	}
	if got, want := summarise(waits), (Waits{200, 100, 190}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
