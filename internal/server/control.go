package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"kernellab/internal/server/state"
)

const (
	// longestSocketPath is the least that Linux, macOS and Windows all allow.
	longestSocketPath = 100
	controlTimeout    = 5 * time.Minute
)

var errNotListening = errors.New("the server does not answer: it may be starting or stopping")

type action string

const (
	removeAction  action = "remove"
	resetAction   action = "reset"
	reloadAction  action = "reload"
	measureAction action = "measure"
)

type request struct {
	Action  action
	Name    string
	Collect bool
}

type reply struct {
	Error    string
	Password string
	Usage    Usage
	Warnings []string
}

// control is the socket by which the class commands reach a running server. It lies in a
// folder that only the server's user can enter, and costs nothing while nobody calls.
type control struct {
	listener net.Listener
	folder   string
	serving  sync.WaitGroup
}

func (s *Server) listenForControl() (*control, error) {
	c := &control{folder: string(s.dir.Scratch())}
	const name = "socket"
	var err error
	if len(filepath.Join(c.folder, name)) <= longestSocketPath {
		err = os.Mkdir(c.folder, 0o700)
	} else {
		c.folder, err = os.MkdirTemp("", "kernellab-")
	}
	if err != nil {
		return nil, err
	}
	path := filepath.Join(c.folder, name)
	if err = s.dir.SetControl(path); err == nil {
		c.listener, err = net.Listen("unix", path)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("the control socket: %w", err), os.RemoveAll(c.folder))
	}
	c.serving.Go(func() {
		for {
			conn, err := c.listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err != nil {
				time.Sleep(time.Second) // out of descriptors, for now
				continue
			}
			c.serving.Go(func() { s.serveControl(conn) })
		}
	})
	return c, nil
}

// close fails only in leaving an empty folder behind.
func (c *control) close() {
	_ = c.listener.Close()
	c.serving.Wait()
	_ = os.RemoveAll(c.folder)
}

// serveControl serves one request. A failure to talk shows at the caller's end.
func (s *Server) serveControl(conn net.Conn) {
	defer func() { _ = conn.Close() }()
	_ = conn.SetDeadline(time.Now().Add(controlTimeout))
	var q request
	if json.NewDecoder(conn).Decode(&q) != nil {
		return
	}
	r, err := s.handleControl(q)
	if err != nil {
		r.Error = err.Error()
	}
	_ = json.NewEncoder(conn).Encode(r)
}

func (s *Server) handleControl(q request) (r reply, err error) {
	if q.Action == measureAction {
		r.Usage, err = s.measure(q.Collect)
		return r, err
	}
	if q.Action == reloadAction {
		ctx, cancel := context.WithTimeout(context.Background(), controlTimeout*9/10)
		defer cancel()
		if r.Warnings, err = s.Reload(ctx); err != nil {
			s.config.Log.Warn("keeping the course and files as last read", "reason", err)
		}
		return r, err
	}
	if q.Name, err = s.dir.Known(q.Name); err != nil {
		return r, err
	}
	why := errReset
	if q.Action == removeAction {
		why = errRemoved
	}
	err = s.users.whileOffline(s.dir.Student(q.Name), why, func() (err error) {
		if r, err = changeAccount(s.dir, q); err != nil {
			return err
		}
		if q.Action == removeAction {
			s.room.Forget(q.Name)
		}
		s.config.Log.Info("account changed", "name", q.Name, "action", q.Action)
		return nil
	})
	return r, err
}

func changeAccount(dir *state.Dir, q request) (r reply, err error) {
	switch q.Action {
	case removeAction:
		err = dir.Remove(q.Name)
	case resetAction:
		r.Password, err = dir.Student(q.Name).ResetPassword()
	default:
		err = fmt.Errorf("the server does not know the action %q", q.Action)
	}
	return r, err
}

// Remove deletes a student's account, progress and files. A running server first closes the student's labs.
func Remove(dir *state.Dir, name string) error {
	_, err := administer(dir, request{Action: removeAction, Name: name})
	return err
}

// ResetPassword returns a student's new, temporary password. A running server first closes the student's labs.
func ResetPassword(dir *state.Dir, name string) (string, error) {
	r, err := administer(dir, request{Action: resetAction, Name: name})
	return r.Password, err
}

// Reload has the server that runs on dir read its course and files again. See [Server.Reload].
func Reload(dir *state.Dir) (warnings []string, err error) {
	r, err := call(dir, request{Action: reloadAction})
	if errors.Is(err, errNotListening) {
		err = fmt.Errorf("no server is running on %s: kernellab serve reads the course and files when it starts", dir.Path())
	}
	return r.Warnings, err
}

// administer makes a change itself if no server runs, and otherwise asks the server to.
func administer(dir *state.Dir, q request) (r reply, err error) {
	if q.Name, err = dir.Known(q.Name); err != nil {
		return r, err
	}
	unlock, err := dir.Lock()
	if errors.Is(err, state.ErrBusy) {
		return call(dir, q)
	} else if err != nil {
		return r, err
	}
	defer unlock()
	return changeAccount(dir, q)
}

func call(dir *state.Dir, q request) (r reply, err error) {
	path, err := dir.Control()
	if err != nil {
		return r, err
	}
	conn, err := net.Dial("unix", path)
	if path == "" || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) {
		return r, errNotListening
	}
	if err != nil {
		return r, fmt.Errorf("the server does not answer: %w", err)
	}
	defer func() { _ = conn.Close() }() // the reply has been read
	if err = conn.SetDeadline(time.Now().Add(controlTimeout)); err == nil {
		err = json.NewEncoder(conn).Encode(q)
	}
	if err == nil {
		err = json.NewDecoder(conn).Decode(&r)
	}
	if err != nil {
		return r, fmt.Errorf("the server does not answer: %w", err)
	}
	if r.Error != "" {
		return r, errors.New(r.Error)
	}
	return r, nil
}
