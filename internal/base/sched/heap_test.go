package sched

import (
	"context"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"kernellab/internal/base/memory"
)

const heapLimit = 64 << 20

func runWithHeap(t *testing.T, relieve func(), f func(context.Context) error) error {
	ctx := memory.WithHeap(t.Context(), memory.NewHeap(heapLimit, relieve))
	return New(Limits{Slots: 2, JobBytes: DefaultJobBytes}).Client().Run(ctx, f)
}

func reserveHalf(ctx context.Context) (func(), error) {
	return ReserveIfBudgeted(ctx, heapLimit/2, "a half")
}

func TestAHeapCountsReservationsAndWhatIsInUse(t *testing.T) {
	err := runWithHeap(t, func() {}, func(ctx context.Context) error {
		if _, err := reserveHalf(ctx); err != nil || Allowance(ctx) >= heapLimit/2 {
			t.Errorf("the first half gives %v, and leaves %d bytes", err, Allowance(ctx))
		}
		_, err := reserveHalf(ctx)
		return err
	})
	if err == nil || !strings.Contains(err.Error(), "the limit on this machine is 64 MB") {
		t.Errorf("the second half gives %v", err)
	}
	for _, droppable := range []bool{false, true} {
		kept := make([]byte, heapLimit/2)
		relieve := func() {
			if droppable {
				kept = nil
			}
		}
		err := runWithHeap(t, relieve, func(ctx context.Context) error {
			_, err := reserveHalf(ctx)
			return err
		})
		if (err == nil) != droppable {
			t.Errorf("beside %d bytes in use, a half gives %v", len(kept), err)
		}
	}
}

func TestPartsThatDoNotFitTogetherRunInTurn(t *testing.T) {
	var attempts, parts atomic.Int32
	var tried sync.WaitGroup
	tried.Add(2)
	err := runWithHeap(t, func() {}, func(ctx context.Context) error {
		first := attempts.Add(1) == 1
		parts.Store(0)
		return Parallel(ctx, 2, func(ctx context.Context, _ int) error {
			release, err := reserveHalf(ctx)
			if first {
				tried.Done()
			}
			if err == nil {
				tried.Wait()
				parts.Add(1)
				release()
			}
			return err
		})
	})
	if err != nil || attempts.Load() != 2 || parts.Load() != 2 {
		t.Errorf("%v after %d attempts, with %d parts done", err, attempts.Load(), parts.Load())
	}
}

func TestAJobThatGrowsWithoutReservingIsStopped(t *testing.T) {
	err := runWithHeap(t, func() {}, func(ctx context.Context) error {
		grown := make([]byte, heapLimit)
		defer runtime.KeepAlive(grown)
		runtime.GC()
		return Wait(ctx, func() {})
	})
	if err == nil || !strings.Contains(err.Error(), "the limit on this machine") {
		t.Errorf("got %v", err)
	}
}
