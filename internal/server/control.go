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
	// controlTimeout leaves time for a reload, which checks the whole course.
	controlTimeout = 5 * time.Minute
)

var errNotListening = errors.New("the server does not answer: it may be starting or stopping")

// envelope is a reply on its way through the socket.
type envelope struct {
	Reply
	Error string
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
	var q Request
	if json.NewDecoder(conn).Decode(&q) != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), controlTimeout*9/10) // so that the reply can still be sent
	defer cancel()
	r, err := s.administer(ctx, q)
	sent := envelope{Reply: r}
	if err != nil {
		sent.Error = err.Error()
	}
	_ = json.NewEncoder(conn).Encode(sent)
}

func call(dir *state.Dir, q Request) (r Reply, err error) {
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
	var got envelope
	if err == nil {
		err = json.NewDecoder(conn).Decode(&got)
	}
	if err != nil {
		return r, fmt.Errorf("the server does not answer: %w", err)
	}
	if got.Error != "" {
		return r, errors.New(got.Error)
	}
	return got.Reply, nil
}
