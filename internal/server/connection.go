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

	"kernellab/internal/server/door"
)

// connection is one socket, from its handshake until the last of its channels has finished.
type connection struct {
	net.Conn
	server  *Server
	network string
	log     *slog.Logger
	spoke   atomic.Bool
	ctx     context.Context
	cancel  context.CancelCauseFunc

	mu       sync.Mutex
	who      *attendee // nil until admitted, and set before any channel opens
	channels int
	closed   bool
	unused   *time.Timer // runs while there is no channel, whatever keepalives arrive
}

func (s *Server) newConnection(socket net.Conn) *connection {
	c := &connection{Conn: socket, server: s, network: door.Network(socket.RemoteAddr())}
	c.log = s.config.Log.With("address", socket.RemoteAddr().String())
	c.ctx, c.cancel = context.WithCancelCause(context.Background())
	return c
}

func (c *connection) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if err != nil {
		_ = c.Close() // the read's error is the one to report
	}
	c.spoke.Store(true)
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

// Close drops the socket at once, which ends every visit on it. It waits for nothing.
func (c *connection) Close() error {
	c.cancel(net.ErrClosed)
	err := c.Conn.Close()
	c.server.lobby.leave(c)
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed {
		c.closed = true
		c.settle()
	}
	return err
}

// settle acts on the last channel's end. The caller holds the lock.
func (c *connection) settle() {
	switch {
	case c.who == nil || c.channels > 0:
	case c.closed:
		c.unused.Stop()
		go c.server.attendance.leave(c.who, c)
	case c.ctx.Err() != nil:
		c.unused.Reset(0)
	default:
		c.unused.Reset(c.who.idle)
	}
}

// end asks the connection's visits to finish, and drops it when they have or their time is up.
func (c *connection) end(why farewell) {
	c.cancel(why)
	time.AfterFunc(c.server.config.Limits.Grace, func() { _ = c.Close() }) // it is gone either way
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed {
		c.settle()
	}
}

// Admit takes the connection from the lobby into the class.
func (c *connection) Admit(p door.Person) error {
	who, err := c.server.attendance.enter(p, c)
	if err != nil {
		return err
	}
	c.server.lobby.leave(c)
	c.log.Info("joined", "name", who.name, "role", who.role)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.who, c.unused = who, time.AfterFunc(who.idle, func() { _ = c.Close() }) // it is gone either way
	c.settle()
	return nil
}

func (c *connection) beginChannel() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() != nil {
		return context.Cause(c.ctx)
	}
	if !c.who.channels.TryAcquire(1) {
		return fmt.Errorf("you have %d labs, commands and transfers open, which is the limit: close one", c.server.config.Limits.EachPerson)
	}
	c.channels++
	c.unused.Stop()
	return nil
}

func (c *connection) endChannel() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.who.channels.Release(1)
	c.channels--
	c.settle()
}
