package server

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"kernellab/engine"
	"kernellab/internal/lesson/store"
	"kernellab/internal/server/auth"
	"kernellab/internal/server/home"
	"kernellab/internal/server/state"
)

// user is what all of one person's connections share, so that opening more gains nothing.
type user struct {
	name     string
	role     auth.Role
	account  state.Account
	idle     time.Duration
	folder   *home.Folder
	store    *store.Store // nil for a guest
	client   *engine.Client
	channels *semaphore.Weighted
	done     chan struct{} // closed when nothing of the person's runs any more

	connections map[*connection]auth.Identity // under the lock of users
}

// users is the table of those who are connected.
type users struct {
	server *Server
	stores store.Group

	changes sync.Mutex // the teacher's changes take turns

	mu          sync.Mutex
	online      map[state.Account]*user
	changing    string // the student whose account the teacher is changing, or everyStudent
	connections int
	guests      int
	closed      bool
}

// everyStudent stands where a student's name may, and can be none.
const everyStudent = "*"

// affected reports whether the teacher's present change is to this person. The caller holds the lock.
func (us *users) affected(role auth.Role, name string) bool {
	return role == auth.Student && (us.changing == everyStudent || us.changing == name)
}

var errChanged = errors.New("your account has just been changed: connect again")

func (us *users) add(p auth.Identity, c *connection) (*user, error) {
	limits, account := us.server.config.Limits, us.accountOf(p)
	us.mu.Lock()
	defer us.mu.Unlock()
	u := us.online[account]
	switch {
	case us.closed:
		return nil, errStopping
	case us.affected(p.Role, p.Name):
		return nil, errChanged
	case us.connections >= limits.Connections && p.Role != auth.Teacher:
		return nil, fmt.Errorf("the server is full at %d connections: try again soon", limits.Connections)
	}
	if err := us.confirm(p, account, c); err != nil {
		return nil, err
	}
	if u == nil {
		var err error
		if u, err = us.newUser(p, account); err != nil {
			return nil, c.folderError(err)
		}
	}
	if len(u.connections) >= limits.PerUser {
		return nil, fmt.Errorf("you have %d connections open, which is the limit: close one", limits.PerUser)
	}
	u.connections[c] = p
	us.connections++
	return u, nil
}

// folderError logs a failure whose text is for the teacher alone.
func (c *connection) folderError(err error) error {
	c.log.Error("folder failed", "error", err)
	return errors.New("the server cannot open your folder: tell the teacher")
}

func (us *users) accountOf(p auth.Identity) state.Account {
	switch dir := us.server.dir; p.Role {
	case auth.Teacher:
		return dir.Teacher(p.Name)
	case auth.Student:
		return dir.Student(p.Name)
	default:
		return dir.Scratch()
	}
}

// confirm checks that a password has not been reset or removed since it was typed.
// A listed key outranks a password of the same name, and ends it for good.
func (us *users) confirm(p auth.Identity, account state.Account, c *connection) error {
	if p.Password.Hash != "" {
		if now, err := account.Password(); err != nil || now != p.Password {
			return errChanged
		}
		return nil
	}
	if u := us.online[account]; u != nil {
		for other, identity := range u.connections {
			if identity.Password.Hash != "" {
				other.end(errNowKey)
			}
		}
	}
	if err := account.DropPassword(); err != nil {
		return c.folderError(err)
	}
	return nil
}

func (us *users) newUser(p auth.Identity, account state.Account) (*user, error) {
	limits := us.server.config.Limits
	folder, err := home.Open(account.Files(), limits.Folder, &us.server.shared)
	if err != nil {
		return nil, err
	}
	u := &user{
		name: p.Name, role: p.Role, account: account, idle: limits.Idle,
		folder: folder, store: us.stores.Open(account.Work()), client: us.server.pool.Client(),
		channels: semaphore.NewWeighted(int64(limits.PerUser)),
		done:     make(chan struct{}), connections: map[*connection]auth.Identity{},
	}
	switch p.Role {
	case auth.Teacher:
		u.idle *= teacherIdle
	case auth.Guest:
		us.guests++
		u.name, u.store = fmt.Sprint(state.Guest, "-", us.guests), nil
	}
	us.online[account] = u
	return u, nil
}

func (us *users) remove(u *user, c *connection) {
	c.log.Info("left", "name", u.name)
	us.mu.Lock()
	delete(u.connections, c)
	us.connections--
	last := len(u.connections) == 0
	if last {
		delete(us.online, u.account)
	}
	us.mu.Unlock()
	if !last {
		return
	}
	defer close(u.done)
	err := u.folder.Close()
	if u.role == auth.Guest {
		us.server.room.Forget(u.name)
		err = errors.Join(err, os.RemoveAll(string(u.account)))
	}
	if err != nil {
		c.log.Error("folder failed", "error", err)
	}
}

// whileOffline runs change while a student, or everyStudent, is off the server. A lab saves as it ends, which would undo a removal.
func (us *users) whileOffline(who string, why closeReason, change func() error) error {
	us.changes.Lock()
	defer us.changes.Unlock()
	us.mu.Lock()
	us.changing = who
	var leaving []*user
	for _, u := range us.online {
		if us.affected(u.role, u.name) {
			leaving = append(leaving, u)
		}
	}
	us.mu.Unlock()
	defer func() {
		us.mu.Lock()
		defer us.mu.Unlock()
		us.changing = ""
	}()
	if err := us.disconnect(leaving, why); err != nil {
		return err
	}
	return change()
}

func (us *users) disconnectAll() error {
	us.mu.Lock()
	us.closed = true
	everyone := slices.Collect(maps.Values(us.online))
	us.mu.Unlock()
	return us.disconnect(everyone, errStopping)
}

func (us *users) disconnect(people []*user, why closeReason) error {
	us.mu.Lock()
	for _, u := range people {
		for c := range u.connections {
			c.end(why)
		}
	}
	us.mu.Unlock()
	// One grace period to save and end, and another after the socket has been dropped.
	timeout := 2 * us.server.config.Limits.Grace
	deadline := time.After(timeout)
	for _, u := range people {
		select {
		case <-u.done:
		case <-deadline:
			return fmt.Errorf("a lab of %s has not ended after %v", u.name, timeout)
		}
	}
	return nil
}

// storeOf returns the store that a student's open labs watch, if there are any.
func (us *users) storeOf(name string) *store.Store {
	us.mu.Lock()
	defer us.mu.Unlock()
	account := us.server.dir.Student(name)
	if u := us.online[account]; u != nil {
		return u.store
	}
	return us.stores.Open(account.Work())
}

func (us *users) count() int {
	us.mu.Lock()
	defer us.mu.Unlock()
	return us.connections
}
