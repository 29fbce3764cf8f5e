// Package door decides who is at the other end of an SSH connection: a teacher or student
// by a proven key, a student by password, or a guest.
package door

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

// Person is who a connection has proved to be.
type Person struct {
	Role Role
	Name string // empty for a guest
	// Password is the stored password that the person matched; zero for a key holder or a guest.
	Password state.Password
}

// Options says who may join.
type Options struct {
	Roster, Teachers string // authorized_keys files; empty for none
	Code             string // the class code; empty for no passwords at all
	Open             bool   // whether to admit guests
	Students         int    // how many accounts the class code may make
}

// Door is safe for concurrent use.
type Door struct {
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
func New(dir *state.Dir, o Options, log *slog.Logger) (*Door, error) {
	d := &Door{
		options: o, dir: dir, log: log,
		byName: newThrottle(5, 5*time.Second),
		// A whole class behind one address may be waiting for its passwords to be checked.
		byAddress: newThrottle(300, 250*time.Millisecond),
		hashing:   semaphore.NewWeighted(int64(max(1, runtime.NumCPU()/2))),
	}
	var err error
	if d.roster, err = openKeys(o.Roster, log); err != nil {
		return nil, fmt.Errorf("the roster: %w", err)
	}
	if d.teachers, err = openKeys(o.Teachers, log); err != nil {
		return nil, fmt.Errorf("the teachers' keys: %w", err)
	}
	return d, nil
}

// Caller is one connection, as the door needs it.
type Caller interface {
	// Admit is called once the person is proven, and may still refuse.
	Admit(Person) error
	// Close drops the connection.
	Close() error
}

var (
	errNotListed = errors.New("the key is not listed")
	errUnproven  = errors.New("no key or password was given")
)

// Config returns the rules for one connection, which lasts as long as ctx.
func (d *Door) Config(ctx context.Context, caller Caller) *ssh.ServerConfig {
	k := &knock{Door: d, ctx: ctx, caller: caller}
	return &ssh.ServerConfig{
		MaxAuthTries:         12, // an agent may offer many keys first
		PreAuthConnCallback:  func(conn ssh.ServerPreAuthConn) { k.conn = conn },
		NoClientAuth:         d.options.Open,
		NoClientAuthCallback: func(ssh.ConnMetadata) (*ssh.Permissions, error) { return nil, k.withNothing() },
		// This key is only claimed. Nothing is remembered of it until the next callback.
		PublicKeyCallback: func(_ ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
			_, err := k.holder(key)
			return nil, err
		},
		VerifiedPublicKeyCallback: func(_ ssh.ConnMetadata, key ssh.PublicKey, _ *ssh.Permissions, _ string) (*ssh.Permissions, error) {
			p, err := k.holder(key)
			if err != nil {
				return nil, err
			}
			return nil, k.conclude(p, nil)
		},
		KeyboardInteractiveCallback: func(_ ssh.ConnMetadata, ask ssh.KeyboardInteractiveChallenge) (*ssh.Permissions, error) {
			return nil, k.conclude(k.interview(ask))
		},
	}
}

// knock is one connection's attempt to join.
type knock struct {
	*Door
	ctx    context.Context
	caller Caller
	conn   ssh.ServerPreAuthConn
}

// withNothing admits a guest without a word, unless that would keep a key or password from being tried.
func (k *knock) withNothing() error {
	o := k.options
	if k.wantsToBeGuest() || o.Roster == "" && o.Teachers == "" && o.Code == "" {
		return k.conclude(Person{Role: Guest}, nil)
	}
	return errUnproven
}

func (k *knock) wantsToBeGuest() bool {
	return k.options.Open && strings.EqualFold(k.conn.User(), state.Guest)
}

// holder returns whose key this is. The name that the client gave never decides that.
func (k *knock) holder(key ssh.PublicKey) (Person, error) {
	if name, listed := k.teachers.owner(key); listed {
		return Person{Role: Teacher, Name: name}, nil
	}
	if name, listed := k.roster.owner(key); listed {
		return Person{Role: Student, Name: name}, nil
	}
	// Someone who gives a listed name may have the right key still to come.
	if k.options.Open && k.options.Code == "" && !k.needsKey(strings.ToLower(k.conn.User())) {
		return Person{Role: Guest}, nil
	}
	return Person{}, errNotListed
}

func (d *Door) needsKey(name string) bool { return d.roster.lists(name) || d.teachers.lists(name) }

// retry is a refusal after which the same connection may try again.
type retry struct{ error }

// conclude admits the person, or says why not.
func (k *knock) conclude(p Person, err error) error {
	if err == nil {
		err = k.caller.Admit(p)
	}
	if err == nil || k.ctx.Err() != nil {
		return err
	}
	// The name stays out of the log: people type passwords in the wrong place.
	k.log.Info("refused", "address", k.conn.RemoteAddr().String(), "reason", err)
	_ = k.conn.SendAuthBanner("kernellab: " + err.Error() + "\n") // the refusal stands unread
	if _, again := errors.AsType[retry](err); !again {
		_ = k.caller.Close() // or ssh would ask twice more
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
