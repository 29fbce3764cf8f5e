package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/anmitsu/go-shlex"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/classroom"
	"kernellab/internal/lesson/marks"
	"kernellab/internal/lesson/store"
	"kernellab/internal/server/auth"
	"kernellab/internal/server/state"
	"kernellab/tui"
)

// Session is one command line of one person, with all that it may touch.
type Session struct {
	Args           []string
	Student        marks.Student // without the state; the zero value for a teacher
	Class          *state.Dir    // nil for anyone but a teacher
	Clock          func() time.Time
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Workspace      *analysis.Workspace
	Course         *lesson.Course
	// Spool keeps what it reads on disk until the session ends, so that input costs no memory while its job waits.
	Spool    func(io.Reader) (content io.ReaderAt, size int64, err error)
	Client   *engine.Client
	Store    *store.Store    // nil for a guest
	Seat     *classroom.Seat // nil without a terminal
	Terminal *tui.Terminal   // nil without a terminal
}

// resizePause keeps a stream of new sizes from becoming a stream of repaints.
const resizePause = 50 * time.Millisecond

func (ch *channel) runCommand(q sessionRequest) int {
	args, err := split(q.command, ch.conn.user.role)
	if err != nil {
		ch.tell(err.Error())
		return statusUsage
	}
	s, user := ch.conn.server, ch.conn.user
	limits := s.config.Limits
	session := Session{
		Args: args, Clock: s.config.Clock, Stdout: ch.stdout, Stderr: ch.stderr, Client: user.client, Store: user.store,
		Workspace: s.workspace(user.folder), Course: s.room.Course(), Spool: ch.spool,
	}
	teacher := user.role == auth.Teacher
	if teacher {
		session.Class = s.dir
	} else {
		session.Student = marks.Student{Name: user.name, Entries: s.room.Entries(user.name)}
	}
	if q.window == nil {
		session.Stdin = ch.readInput(nil)
		return s.config.Run(s.budget.WithTicket(ch.ctx), session)
	}
	if user.role == auth.Guest {
		ch.tell("you are a guest, so your work is not kept")
	}
	session.Seat = s.room.Join(user.name, teacher)
	defer session.Seat.Leave()
	resize := make(chan tui.Size)
	go ch.forwardSizes(q.resized, resize)
	session.Stdin, session.Terminal = noStdin{}, &tui.Terminal{
		In: ch.readInput(newKeyLimiter(2 * limits.Input.Bytes)), Out: ch.stdout, Environ: q.environ(),
		Width: q.window.Width, Height: q.window.Height, Resize: resize, Remote: true,
	}
	return s.config.Run(s.budget.WithTicket(ch.ctx), session)
}

func (s *Server) workspace(folder files.Folder) *analysis.Workspace {
	return &analysis.Workspace{Folder: folder, Cache: s.cache, Limits: s.config.Limits.Input, MaxPoints: s.config.Limits.Points}
}

func (ch *channel) spool(r io.Reader) (io.ReaderAt, int64, error) {
	file, err := os.OpenFile(string(ch.conn.server.dir.Scratch()), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, 0, ch.conn.folderError(err)
	}
	context.AfterFunc(ch.ctx, func() {
		// The next start clears what is left.
		_ = file.Close()
		_ = os.Remove(file.Name())
	})
	size, err := io.Copy(file, r)
	if _, onDisk := errors.AsType[*os.PathError](err); onDisk && ch.ctx.Err() == nil {
		err = ch.conn.folderError(err)
	}
	return file, size, err
}

// split reads a command line as a POSIX shell would, but expands nothing.
func split(command string, role auth.Role) ([]string, error) {
	if len(command) > maxCommand {
		return nil, fmt.Errorf("a command line has at most %d bytes here, not %d", maxCommand, len(command))
	}
	args, err := shlex.Split(command, true)
	if err != nil {
		return nil, errors.New("the command line has an open quote, or ends in a backslash")
	}
	// Some clients pass -- on, and a line copied from a handout starts with the program's name.
	for _, prefix := range []string{"--", "kernellab"} {
		if len(args) > 0 && args[0] == prefix {
			args = args[1:]
		}
	}
	switch {
	case len(args) == 0:
	case args[0] == "serve":
		return nil, errors.New("serve is not available over SSH")
	case args[0] == "class" && role != auth.Teacher:
		return nil, errors.New("class is not available to students")
	case slices.Contains([]string{"scp", "rsync"}, args[0]):
		return nil, errors.New("files travel by SFTP here: use sftp, or the scp of OpenSSH 9 or later without -O")
	}
	return args, nil
}

func (ch *channel) forwardSizes(from <-chan tui.Size, to chan<- tui.Size) {
	defer close(to)
	for {
		select {
		case size := <-from:
			if !ch.memory.set(bytesForSession(&size)) {
				continue // the lab keeps its smaller size
			}
			select {
			case to <- size:
				time.Sleep(resizePause)
			case <-ch.ctx.Done():
				return
			}
		case <-ch.ctx.Done():
			return
		}
	}
}

// noStdin stands in where the input is a raw keyboard, which neither echoes nor ends.
type noStdin struct{}

func (noStdin) Read([]byte) (int, error) {
	return 0, errors.New("it is the terminal: to pipe data in, leave out ssh's -t")
}
