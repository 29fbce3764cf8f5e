package tty

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/charmbracelet/x/term"
)

// UntilHangUp returns a context that ends when the process's terminal f is closed, even if SIGHUP was ignored.
func UntilHangUp(ctx context.Context, f *os.File) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	// The signal goes only to the shell, and one that ignores it does not pass it on.
	ticker := time.NewTicker(500 * time.Millisecond)
	go func() {
		defer ticker.Stop()
		defer stop()
		watch(ctx, ticker.C, func() bool { return term.IsTerminal(f.Fd()) })
	}()
	return ctx, stop
}

// watch returns when ctx ends, or at the first tick at which the terminal is not open.
func watch(ctx context.Context, ticks <-chan time.Time, open func() bool) {
	for open() {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}
