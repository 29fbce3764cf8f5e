package rehearsal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"golang.org/x/crypto/ssh"

	"kernellab/internal/base/plain"
)

const (
	// timeout is how long a student waits for a picture before counting as dropped.
	timeout = 20 * time.Second

	columns, rows = 120, 36
	left, right   = "\x1b[D", "\x1b[C"
)

// lab is a student's terminal. The lab names its experiment in the window title in the
// frame that first draws the finished picture, so a new title marks an updated picture.
type lab struct {
	session  *ssh.Session
	keys     io.Writer
	pictures chan time.Time
	ended    chan struct{}
	why      error // set before ended closes
}

func startLab(client *ssh.Client, args string) (*lab, error) {
	session, err := client.NewSession()
	if err != nil {
		return nil, err
	}
	l := &lab{session: session, pictures: make(chan time.Time, 1), ended: make(chan struct{})}
	var stderr bytes.Buffer
	session.Stdout, session.Stderr = &titles{changed: l.pictures}, &stderr
	if l.keys, err = session.StdinPipe(); err == nil {
		err = session.RequestPty("xterm-256color", rows, columns, nil)
	}
	if err == nil {
		err = session.Start(args)
	}
	if err != nil {
		l.close()
		return nil, err
	}
	go func() {
		defer close(l.ended)
		_ = session.Wait() // any end is unasked for, and the server says why
		l.why = fmt.Errorf("the lab ended: %s", plain.Line(stderr.String()))
	}()
	return l, nil
}

func (l *lab) close() { _ = l.session.Close() } // it may have ended already

// picture waits for the next one. late may be nil.
func (l *lab) picture(ctx context.Context, late <-chan time.Time) (time.Time, error) {
	select {
	case at := <-l.pictures:
		return at, nil
	case <-l.ended:
		return time.Time{}, l.why
	case <-late:
		return time.Time{}, errors.New("no picture came within " + timeout.String())
	case <-ctx.Done():
		return time.Time{}, ctx.Err()
	}
}

// press returns the time from a key to its picture.
func (l *lab) press(ctx context.Context, key string) (time.Duration, error) {
	select {
	case <-l.pictures: // one that no key asked for
	default:
	}
	pressed := time.Now()
	if _, err := io.WriteString(l.keys, key); err != nil {
		return 0, err
	}
	at, err := l.picture(ctx, time.After(timeout))
	return at.Sub(pressed), err
}

// titles watches a terminal's output for a title that names another experiment than the last.
type titles struct {
	changed chan<- time.Time
	last    string
	rest    []byte // may begin a title that the next write ends
}

func (t *titles) Write(p []byte) (int, error) {
	const opening = "\x1b]2;kernellab "
	text := append(t.rest, p...)
	for {
		start := bytes.Index(text, []byte(opening))
		if start < 0 {
			text = text[max(0, len(text)-len(opening)):]
			break
		}
		title := text[start+len(opening):]
		end := bytes.IndexAny(title, "\a\x1b")
		if end < 0 {
			text = text[start:]
			break
		}
		if now := string(title[:end]); now != t.last {
			t.last = now
			select {
			case t.changed <- time.Now():
			default:
			}
		}
		text = title[end:]
	}
	t.rest = bytes.Clone(text)
	return len(p), nil
}
