package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"charm.land/ssh"
	gossh "golang.org/x/crypto/ssh"

	"kernellab/internal/server/auth"
)

const (
	statusFailed = 1
	statusUsage  = 2
	// restoreTerminal leaves the alternate screen, shows the cursor, wraps lines, and ends colours, mouse reports and bracketed paste.
	restoreTerminal = "\x1b[?1049l\x1b[?25h\x1b[?7h\x1b[0m\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?2004l"
)

// channel is one SSH session: a lab, a command or a transfer.
type channel struct {
	conn   *connection
	raw    gossh.Channel
	ctx    context.Context
	cancel context.CancelCauseFunc
	idle   *time.Timer
	memory *memoryCharge // for the session and its window

	stdout, stderr io.Writer
}

func (c *connection) serveChannel(offered gossh.NewChannel) {
	if err := c.beginChannel(); err != nil {
		_ = offered.Reject(gossh.ResourceShortage, err.Error()) // the connection may be gone
		return
	}
	defer c.endChannel()
	raw, requests, err := offered.Accept()
	if err != nil {
		return
	}
	ch := &channel{conn: c, raw: raw, stdout: &output{to: raw, conn: c}, stderr: &output{to: raw.Stderr(), conn: c}}
	ch.ctx, ch.cancel = context.WithCancelCause(c.ctx)
	ch.idle = time.AfterFunc(c.user.idle, func() { ch.cancel(idleFor(c.user.idle)) })
	defer ch.idle.Stop()

	started, closed := make(chan sessionRequest, 1), make(chan struct{})
	go func() {
		defer close(closed)
		defer ch.cancel(io.ErrClosedPipe)
		readRequests(requests, started, c.noTerminal)
	}()
	status := statusFailed
	select {
	case q := <-started:
		status = ch.run(q)
	case <-ch.ctx.Done():
	}
	ch.finish(status)
	// The client may still be passing the output on, and dropping the socket now would lose it.
	select {
	case <-closed:
	case <-time.After(c.user.idle):
		_ = c.Close() // it is gone either way
	}
}

func (ch *channel) run(q sessionRequest) (status int) {
	user, started := ch.conn.user, time.Now()
	if q.window != nil {
		ch.stdout, ch.stderr = ssh.NewPtyWriter(ch.stdout), ssh.NewPtyWriter(ch.stderr)
	}
	defer func() {
		if r := recover(); r != nil {
			ch.conn.log.Error("panic", "name", user.name, "value", r, "stack", string(debug.Stack()))
			if q.window != nil {
				_, _ = io.WriteString(ch.stdout, restoreTerminal) // nothing more can be done for it
			}
			ch.tell("internal error: the server's log has the details")
			status = statusFailed
		}
		// Arguments stay out of the log: they are the user's own text.
		took := time.Since(started).Round(time.Millisecond)
		ch.conn.log.Info("session ended", "name", user.name, "kind", q.kind(), "status", status, "took", took)
	}()
	ch.memory = ch.newMemoryCharge()
	if !ch.memory.set(bytesForSession(q.window)) {
		ch.cancel(errNoMemory)
		return statusFailed
	}
	if !q.transfer {
		return ch.runCommand(q)
	}
	if err := user.folder.Serve(ch.readInput(nil), ch.stdout, ch.stderr); err != nil {
		return statusFailed
	}
	return 0
}

// newMemoryCharge returns one that ends with the channel.
func (ch *channel) newMemoryCharge() *memoryCharge {
	a := &memoryCharge{server: ch.conn.server, exempt: ch.conn.user.role == auth.Teacher}
	context.AfterFunc(ch.ctx, a.close)
	return a
}

// tell writes a message to the user. If that fails, there is nowhere left to report it.
func (ch *channel) tell(message string) { _, _ = fmt.Fprintln(ch.stderr, "kernellab:", message) }

func (ch *channel) finish(status int) {
	ch.cancel(io.ErrClosedPipe)
	if why, ok := errors.AsType[closeReason](context.Cause(ch.ctx)); ok {
		ch.tell(why.Error())
	}
	// Each of these fails only if the client has gone.
	_ = ch.raw.CloseWrite()
	_, _ = ch.raw.SendRequest("exit-status", false, gossh.Marshal(struct{ Status uint32 }{uint32(status)}))
	_ = ch.raw.Close()
}
