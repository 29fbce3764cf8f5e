// Package auth decides who is at the other end of an SSH connection: a teacher or student
// by a proven key, a student by password, or a guest.
package auth

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/sync/semaphore"

	"kernellab/internal/server/state"
)

// Role is what a person may do.
type Role string

// The roles.
const (
	Student Role = "student"
	Teacher Role = "teacher"
	Guest   Role = "guest"
)

// Identity is who a connection has proved to be.
type Identity struct {
	Role Role
	Name string // empty for a guest
	// Password is the stored password that the person matched; zero for a key holder or a guest.
	Password state.Password
	// NoTerminal is set for a key whose line says restrict or no-pty.
	NoTerminal bool
}

// Options says who may join.
type Options struct {
	Roster, Teachers string // authorized_keys files; empty for none
	Code             string // the class code; empty for no passwords at all
	Open             bool   // whether to admit guests
	Students         int    // how many accounts the class code may make
}

// Authenticator checks keys, passwords and the class code. It is safe for concurrent use.
type Authenticator struct {
	options          Options
	dir              *state.Dir
	log              *slog.Logger
	roster, teachers *keyFile
	byName           *throttle
	byAddress        *throttle
	hashing          *semaphore.Weighted
	accounts         sync.Mutex // orders the changes to accounts
}

// New reads the key files. It logs and skips their bad lines.
func New(dir *state.Dir, o Options, log *slog.Logger) (*Authenticator, error) {
	au := &Authenticator{
		options: o, dir: dir, log: log,
		// A person mistypes a few times, and a program gets 12 guesses a minute.
		byName: newThrottle(5, 5*time.Second),
		// A whole class behind one address may be waiting for its passwords to be checked.
		byAddress: newThrottle(300, 250*time.Millisecond),
		hashing:   semaphore.NewWeighted(int64(max(1, runtime.NumCPU()/2))),
	}
	var err error
	if au.roster, err = openKeys(o.Roster, log); err != nil {
		return nil, fmt.Errorf("the roster: %w", err)
	}
	if au.teachers, err = openKeys(o.Teachers, log); err != nil {
		return nil, fmt.Errorf("the teachers' keys: %w", err)
	}
	return au, nil
}

// Conn is one connection, as an Authenticator needs it.
type Conn interface {
	// Admit is called once the person is proven, and may still refuse.
	Admit(Identity) error
	// Close drops the connection.
	Close() error
}

var (
	errNotListed = errors.New("the key is not listed")
	errUnproven  = errors.New("no key or password was given")
)

// Config returns the rules for one connection, which lasts as long as ctx.
func (au *Authenticator) Config(ctx context.Context, client Conn) *ssh.ServerConfig {
	a := &attempt{Authenticator: au, ctx: ctx, client: client}
	config := &ssh.ServerConfig{
		MaxAuthTries:         12, // an agent may offer many keys first
		PreAuthConnCallback:  func(conn ssh.ServerPreAuthConn) { a.conn = conn },
		NoClientAuth:         au.options.Open,
		NoClientAuthCallback: func(ssh.ConnMetadata) (*ssh.Permissions, error) { return nil, a.withoutCredentials() },
		// This key is only claimed. Nothing is remembered of it until the next callback.
		PublicKeyCallback: func(_ ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
			_, err := a.keyOwner(key)
			return nil, err
		},
		VerifiedPublicKeyCallback: func(_ ssh.ConnMetadata, key ssh.PublicKey, _ *ssh.Permissions, _ string) (*ssh.Permissions, error) {
			p, err := a.keyOwner(key)
			if err != nil {
				return nil, err
			}
			return nil, a.finish(p, nil)
		},
		KeyboardInteractiveCallback: func(_ ssh.ConnMetadata, ask ssh.KeyboardInteractiveChallenge) (*ssh.Permissions, error) {
			return nil, a.finish(a.keyboardInteractive(ask))
		},
	}
	if au.options.Code != "" || au.options.Open {
		config.PasswordCallback = func(_ ssh.ConnMetadata, typed []byte) (*ssh.Permissions, error) {
			return nil, a.finish(a.plainPassword(string(typed)))
		}
	}
	return config
}

// attempt is one connection's attempt to join.
type attempt struct {
	*Authenticator
	ctx    context.Context
	client Conn
	conn   ssh.ServerPreAuthConn
}

// withoutCredentials admits a guest without a prompt, unless that would keep a key or password from being tried.
func (a *attempt) withoutCredentials() error {
	o := a.options
	if a.wantsToBeGuest() || o.Roster == "" && o.Teachers == "" && o.Code == "" {
		return a.finish(Identity{Role: Guest}, nil)
	}
	return errUnproven
}

func (a *attempt) wantsToBeGuest() bool {
	return a.options.Open && strings.EqualFold(a.conn.User(), state.Guest)
}

// keyOwner returns whose key this is. The name that the client gave never decides that.
func (a *attempt) keyOwner(key ssh.PublicKey) (Identity, error) {
	if line, listed := a.teachers.find(key); listed {
		return Identity{Role: Teacher, Name: line.name, NoTerminal: line.noTerminal}, nil
	}
	if line, listed := a.roster.find(key); listed {
		return Identity{Role: Student, Name: line.name, NoTerminal: line.noTerminal}, nil
	}
	// Someone who gives a listed name may have the right key still to come.
	if a.options.Open && a.options.Code == "" && !a.needsKey(strings.ToLower(a.conn.User())) {
		return Identity{Role: Guest}, nil
	}
	return Identity{}, errNotListed
}

// OnRoster reports whether the students' key file has a name.
func (au *Authenticator) OnRoster(name string) bool { return au.roster.lists(name) }

func (au *Authenticator) needsKey(name string) bool {
	return au.roster.lists(name) || au.teachers.lists(name)
}

// retryable is a refusal after which the same connection may try again.
type retryable struct{ error }

// finish admits the person, or says why not.
func (a *attempt) finish(p Identity, err error) error {
	if err == nil {
		err = a.client.Admit(p)
	}
	if err == nil || a.ctx.Err() != nil {
		return err
	}
	// The name stays out of the log: people type passwords in the wrong place.
	a.log.Info("refused", "address", a.conn.RemoteAddr().String(), "reason", err)
	_ = a.conn.SendAuthBanner("kernellab: " + err.Error() + "\n") // the refusal holds even if the client does not read it
	if _, again := errors.AsType[retryable](err); !again {
		_ = a.client.Close() // or ssh would ask twice more
	}
	return err
}

// Network names where a connection comes from: its IPv4 address, or its IPv6 /64.
func Network(from net.Addr) string {
	address, err := netip.ParseAddrPort(from.String())
	if err != nil {
		return from.String()
	}
	if ip := address.Addr().Unmap(); ip.Is4() {
		return ip.String()
	}
	return netip.PrefixFrom(address.Addr(), 64).Masked().String()
}
