package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"kernellab/internal/base/memory"
	"kernellab/internal/server/auth"
)

// connection is one socket, from its handshake until the last of its channels has finished.
type connection struct {
	net.Conn
	server   *Server
	network  string
	log      *slog.Logger
	received atomic.Bool
	ctx      context.Context
	cancel   context.CancelCauseFunc

	mu         sync.Mutex
	user       *user // nil until admitted, and set before any channel opens
	noTerminal bool  // the key that opened it allows none
	channels   int
	closed     bool
	unused     *time.Timer // runs while there is no channel, whatever keepalives arrive
}

func (s *Server) newConnection(socket net.Conn) *connection {
	c := &connection{Conn: socket, server: s, network: auth.Network(socket.RemoteAddr())}
	c.log = s.config.Log.With("address", socket.RemoteAddr().String())
	c.ctx, c.cancel = context.WithCancelCause(memory.WithBudget(context.Background(), s.budget))
	return c
}

func (c *connection) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if err != nil {
		_ = c.Close() // the read's error is the one to report
	}
	c.received.Store(true)
	return n, err
}

// Write gives up on a peer that takes nothing more from the socket.
func (c *connection) Write(p []byte) (int, error) {
	_ = c.SetWriteDeadline(time.Now().Add(c.server.config.Limits.Stall)) // the write reports a closed socket
	n, err := c.Conn.Write(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		c.stalled()
	}
	return n, err
}

func (c *connection) stalled() {
	c.log.Warn("client stopped reading", "limit", c.server.config.Limits.Stall)
	_ = c.Close() // it is gone either way
}

// Close drops the socket at once, which ends every session on it. It waits for nothing.
func (c *connection) Close() error {
	c.cancel(net.ErrClosed)
	err := c.Conn.Close()
	c.server.handshakes.remove(c)
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed {
		c.closed = true
		c.checkUnused()
	}
	return err
}

// checkUnused closes the connection, or starts its timer, once it has no channel. The caller holds the lock.
func (c *connection) checkUnused() {
	switch {
	case c.user == nil || c.channels > 0:
	case c.closed:
		c.unused.Stop()
		go c.server.users.remove(c.user, c)
	case c.ctx.Err() != nil:
		c.unused.Reset(0)
	default:
		c.unused.Reset(c.user.idle)
	}
}

// end asks the connection's sessions to finish, and drops it when they have or their time is up.
func (c *connection) end(why closeReason) {
	c.cancel(why)
	time.AfterFunc(c.server.config.Limits.Grace, func() { _ = c.Close() }) // it is gone either way
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed {
		c.checkUnused()
	}
}

// Admit ends the handshake and gives the connection its user.
func (c *connection) Admit(p auth.Identity) error {
	charged := &memoryCharge{server: c.server, exempt: p.Role == auth.Teacher}
	if !charged.set(connectionBytes) {
		return errNoMemory
	}
	user, err := c.server.users.add(p, c)
	if err != nil {
		charged.close()
		return err
	}
	context.AfterFunc(c.ctx, charged.close)
	c.server.handshakes.remove(c)
	c.log.Info("joined", "name", user.name, "role", user.role)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.noTerminal = p.NoTerminal
	c.user, c.unused = user, time.AfterFunc(user.idle, func() { _ = c.Close() }) // it is gone either way
	c.checkUnused()
	return nil
}

func (c *connection) beginChannel() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() != nil {
		return context.Cause(c.ctx)
	}
	if !c.user.channels.TryAcquire(1) {
		return fmt.Errorf("you have %d labs, commands and transfers open, which is the limit: close one", c.server.config.Limits.PerUser)
	}
	c.channels++
	c.unused.Stop()
	return nil
}

func (c *connection) endChannel() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.user.channels.Release(1)
	c.channels--
	c.checkUnused()
}
