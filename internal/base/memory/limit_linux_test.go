package memory

import (
	"syscall"
	"testing"
)

func TestAnAddressLimitLeavesRoomForGaps(t *testing.T) {
	const allowed = 1 << 46 // far more than the test needs
	var old syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_DATA, &old); err != nil || addressLimit() < allowed {
		t.Skip("the test runs under a limit already")
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: allowed, Max: old.Max}); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = syscall.Setrlimit(syscall.RLIMIT_DATA, &old) }() // the limit does no harm if it stays
	for asked, want := range map[int64]int64{allowed: allowed / 2, 1 << 30: 1 << 30} {
		if got := WithinAddressLimit(asked); got != want {
			t.Errorf("%d bytes became %d, want %d", asked, got, want)
		}
	}
}
