// Package server serves a class over SSH. It owns the connections, the users and what they
// share, and hands each command line to a function that knows the commands.
package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"charm.land/ssh"
	"charm.land/wish/v2"
	gossh "golang.org/x/crypto/ssh"

	"kernellab/engine"
	"kernellab/internal/base/cache"
	"kernellab/internal/base/memory"
	"kernellab/internal/lesson/classroom"
	"kernellab/internal/lesson/store"
	"kernellab/internal/server/auth"
	"kernellab/internal/server/home"
	"kernellab/internal/server/state"
)

// Config describes a class.
type Config struct {
	State            string // the folder that outlives restarts
	Roster, Teachers string // authorized_keys files whose comments are names; empty for none
	ClassCode        string // replaces the saved code
	KeysOnly         bool   // no class code and no passwords
	Open             bool   // admit guests, and take passwords only if ClassCode is given
	Lessons          string // the course's file or directory; empty for the one last served
	BuiltIn          bool   // without Lessons, serve the built-in course whatever was served before
	Files            string // a directory that everyone can read; empty for none
	Limits           Limits
	Log              *slog.Logger
	Clock            func() time.Time // by which lessons open and close; nil for the system's
	// Run carries out one command line and returns its exit status. It must return soon after ctx ends.
	Run func(ctx context.Context, v Session) int
}

// Server is one class.
type Server struct {
	config  Config
	dir     *state.Dir
	unlock  func()
	hostKey gossh.Signer
	code    string // empty where passwords are off
	auth    *auth.Authenticator
	control *control

	pool   *engine.Pool
	cache  *cache.Cache
	room   *classroom.Room
	budget *memory.Budget

	shared        home.Shared
	reloading     sync.Mutex
	materialBytes int64 // as charged; under reloading

	handshakes handshakes
	users      users
}

// New opens or begins the class, and holds its folder until Close.
func New(ctx context.Context, c Config) (*Server, error) {
	dir, err := state.Create(c.State)
	if err != nil {
		return nil, err
	}
	c.Limits.Pool.Log = c.Log
	s := &Server{
		config: c, dir: dir, pool: engine.NewPool(c.Limits.Pool), cache: cache.New(0), // each charge sizes it
		room: classroom.NewRoom(), budget: memory.NewBudget(budgetOf(c.Limits.Memory), c.Limits.Pool.JobBytes),
	}
	s.handshakes.limit = c.Limits.Handshakes
	s.users = users{server: s, stores: store.NewGroup(diskWriters), online: map[state.Account]*user{}}
	if s.unlock, err = dir.Lock(); err != nil {
		return nil, err
	}
	if err := s.start(ctx); err != nil {
		s.unlock()
		return nil, err
	}
	return s, nil
}

func (s *Server) start(ctx context.Context) (err error) {
	c := s.config
	if s.hostKey, err = s.dir.HostKey(); err != nil {
		return err
	}
	if !c.KeysOnly && (!c.Open || c.ClassCode != "") {
		if s.code, err = s.dir.ClassCode(c.ClassCode); err != nil {
			return err
		}
	}
	admitted := auth.Options{Roster: c.Roster, Teachers: c.Teachers, Code: s.code, Open: c.Open, Students: c.Limits.Students}
	if s.auth, err = auth.New(s.dir, admitted, c.Log); err != nil {
		return err
	}
	if err := s.updateRoll(everyStudent); err != nil {
		return err
	}
	if err := s.loadFirst(ctx); err != nil {
		return err
	}
	s.control, err = s.listenForControl()
	return err
}

// Close lets go of the class's folder. It comes after Serve has returned.
func (s *Server) Close() {
	s.control.close()
	s.unlock()
}

// Serve takes connections until ctx ends. Then it ends every lab, waits for them
// to save and restore their terminals, and returns nil. It closes the listener.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server, err := wish.NewServer(wish.WithVersion("kernellab"), s.configure)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })() // Serve reports it
	s.config.Log.Info("serving", "address", listener.Addr().String(), "state", s.dir.Path(), "memory_mib", s.config.Limits.Memory>>20)
	if err = server.Serve(listener); ctx.Err() != nil {
		err = nil
	}
	s.handshakes.close()
	if late := s.users.disconnectAll(); late != nil {
		err = errors.Join(err, late)
	}
	s.config.Log.Info("stopped")
	return err
}

// configure leaves Wish the accepting and the handshake. Its own session channel keeps
// environment without bound, and tells a command without a terminal nothing of its closing.
func (s *Server) configure(server *ssh.Server) error {
	type key struct{}
	of := func(ctx ssh.Context) *connection { return ctx.Value(key{}).(*connection) }
	server.AddHostKey(s.hostKey)
	server.HandshakeTimeout = s.config.Limits.Handshake
	server.ConnCallback = func(ctx ssh.Context, socket net.Conn) net.Conn {
		c := s.newConnection(socket)
		ctx.SetValue(key{}, c)
		s.handshakes.add(c)
		return c
	}
	server.ServerConfigCallback = func(ctx ssh.Context) *gossh.ServerConfig { return s.auth.Config(of(ctx).ctx, of(ctx)) }
	server.RequestHandlers = map[string]ssh.RequestHandler{} // none, so no remote forwarding
	server.ChannelHandlers = map[string]ssh.ChannelHandler{
		"session": func(_ *ssh.Server, _ *gossh.ServerConn, offered gossh.NewChannel, ctx ssh.Context) {
			of(ctx).serveChannel(offered)
		},
		"default": func(_ *ssh.Server, _ *gossh.ServerConn, offered gossh.NewChannel, _ ssh.Context) {
			_ = offered.Reject(gossh.Prohibited, "kernellab forwards nothing") // the connection may be gone
		},
	}
	return nil
}

// closeReason is a reason for ending a session that the user is to read.
type closeReason string

func (f closeReason) Error() string { return string(f) }

const (
	errStopping closeReason = "the server is stopping"
	errRemoved  closeReason = "the teacher has removed your account"
	errRestored closeReason = "the teacher has brought your earlier account back"
	errArchived closeReason = "the teacher has ended the term"
	errReset    closeReason = "the teacher has reset your password"
	errNowKey   closeReason = "this name now joins by its key"
)

func idleFor(d time.Duration) closeReason {
	if d%time.Minute == 0 && d > time.Minute {
		return closeReason(fmt.Sprintf("closed after %d minutes without input", d/time.Minute))
	}
	return closeReason(fmt.Sprintf("closed after %v without input", d))
}
