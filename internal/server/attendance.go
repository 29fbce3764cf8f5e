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
	"kernellab/internal/server/door"
	"kernellab/internal/server/home"
	"kernellab/internal/server/state"
	"kernellab/internal/store"
)

// attendee is what all of one person's connections share, so that opening more gains nothing.
type attendee struct {
	name     string
	role     door.Role
	place    state.Place
	idle     time.Duration
	folder   *home.Folder
	store    *store.Store // nil for a guest
	client   *engine.Client
	channels *semaphore.Weighted
	gone     chan struct{} // closed when nothing of the person's runs any more

	connections map[*connection]door.Person // under the attendance's lock
}

// attendance is who is connected.
type attendance struct {
	server *Server

	mu          sync.Mutex
	present     map[state.Place]*attendee
	barred      map[state.Place]bool // accounts that the teacher is changing
	connections int
	guests      int
	closed      bool
}

var errChanged = errors.New("your account has just been changed: connect again")

func (a *attendance) enter(p door.Person, c *connection) (*attendee, error) {
	limits, place := a.server.config.Limits, a.placeOf(p)
	a.mu.Lock()
	defer a.mu.Unlock()
	who := a.present[place]
	switch {
	case a.closed:
		return nil, errStopping
	case a.barred[place]:
		return nil, errChanged
	case a.connections >= limits.Connections && p.Role != door.Teacher:
		return nil, fmt.Errorf("the server is full at %d connections: try again soon", limits.Connections)
	}
	if err := a.confirm(p, place, c); err != nil {
		return nil, err
	}
	if who == nil {
		var err error
		if who, err = a.arrive(p, place); err != nil {
			return nil, c.fault(err)
		}
	}
	if len(who.connections) >= limits.EachPerson {
		return nil, fmt.Errorf("you have %d connections open, which is the limit: close one", limits.EachPerson)
	}
	who.connections[c] = p
	a.connections++
	return who, nil
}

// fault logs a failure whose text is for the teacher alone.
func (c *connection) fault(err error) error {
	c.log.Error("folder failed", "error", err)
	return errors.New("the server cannot open your folder: tell the teacher")
}

func (a *attendance) placeOf(p door.Person) state.Place {
	switch dir := a.server.dir; p.Role {
	case door.Teacher:
		return dir.Teacher(p.Name)
	case door.Student:
		return dir.Student(p.Name)
	default:
		return dir.Scratch()
	}
}

// confirm checks that a password has not been reset or removed since it was typed.
// A listed key outranks a password of the same name, and ends it for good.
func (a *attendance) confirm(p door.Person, place state.Place, c *connection) error {
	if p.Password.Hash != "" {
		if now, err := place.Password(); err != nil || now != p.Password {
			return errChanged
		}
		return nil
	}
	if who := a.present[place]; who != nil {
		for other, proof := range who.connections {
			if proof.Password.Hash != "" {
				other.end(errNowKey)
			}
		}
	}
	if err := place.DropPassword(); err != nil {
		return c.fault(err)
	}
	return nil
}

func (a *attendance) arrive(p door.Person, place state.Place) (*attendee, error) {
	limits := a.server.config.Limits
	folder, err := home.Open(place.Files(), limits.Folder)
	if err != nil {
		return nil, err
	}
	who := &attendee{
		name: p.Name, role: p.Role, place: place, idle: limits.Idle,
		folder: folder, store: store.Open(place.Work()), client: a.server.pool.Client(),
		channels: semaphore.NewWeighted(int64(limits.EachPerson)),
		gone:     make(chan struct{}), connections: map[*connection]door.Person{},
	}
	switch p.Role {
	case door.Teacher:
		who.idle *= teacherIdle
	case door.Guest:
		a.guests++
		who.name, who.store = fmt.Sprint(state.Guest, "-", a.guests), nil
	}
	a.present[place] = who
	return who, nil
}

func (a *attendance) leave(who *attendee, c *connection) {
	c.log.Info("left", "name", who.name)
	a.mu.Lock()
	delete(who.connections, c)
	a.connections--
	last := len(who.connections) == 0
	if last {
		delete(a.present, who.place)
	}
	a.mu.Unlock()
	if !last {
		return
	}
	defer close(who.gone)
	err := who.folder.Close()
	if who.role == door.Guest {
		a.server.room.Forget(who.name)
		err = errors.Join(err, os.RemoveAll(string(who.place)))
	}
	if err != nil {
		c.log.Error("folder failed", "error", err)
	}
}

// without runs change while the person is off the server. A lab saves as it ends, which would undo a removal.
func (a *attendance) without(place state.Place, why farewell, change func() error) error {
	a.mu.Lock()
	if a.barred[place] {
		a.mu.Unlock()
		return errors.New("this account is being changed already")
	}
	a.barred[place] = true
	var leaving []*attendee
	if who := a.present[place]; who != nil {
		leaving = append(leaving, who)
	}
	a.mu.Unlock()
	defer func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.barred, place)
	}()
	if err := a.dismiss(leaving, why); err != nil {
		return err
	}
	return change()
}

func (a *attendance) dismissAll() error {
	a.mu.Lock()
	a.closed = true
	everyone := slices.Collect(maps.Values(a.present))
	a.mu.Unlock()
	return a.dismiss(everyone, errStopping)
}

func (a *attendance) dismiss(people []*attendee, why farewell) error {
	a.mu.Lock()
	for _, who := range people {
		for c := range who.connections {
			c.end(why)
		}
	}
	a.mu.Unlock()
	// One grace to end politely, and another once the socket has been dropped.
	patience := 2 * a.server.config.Limits.Grace
	deadline := time.After(patience)
	for _, who := range people {
		select {
		case <-who.gone:
		case <-deadline:
			return fmt.Errorf("a lab of %s has not ended after %v", who.name, patience)
		}
	}
	return nil
}

func (a *attendance) count() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.connections
}
