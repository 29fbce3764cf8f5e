package server

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/anmitsu/go-shlex"

	"kernellab/engine"
	"kernellab/internal/classroom"
	"kernellab/internal/experiment"
	"kernellab/internal/server/door"
	"kernellab/internal/store"
	"kernellab/tui"
)

// Visit is one command line of one person, with all that it may touch.
type Visit struct {
	Args           []string
	Teacher        bool
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Bench          *experiment.Bench
	Client         *engine.Client
	Store          *store.Store    // nil for a guest
	Seat           *classroom.Seat // nil without a terminal
	Terminal       *tui.Terminal   // nil without a terminal
}

// resizePause keeps a stream of new sizes from becoming a stream of repaints.
const resizePause = 50 * time.Millisecond

func (ch *channel) visit(o order) int {
	args, err := split(o.command)
	if err != nil {
		ch.say(err.Error())
		return statusUsage
	}
	s, who := ch.conn.server, ch.conn.who
	limits := s.config.Limits
	v := Visit{
		Args: args, Teacher: who.role == door.Teacher, Stdout: ch.stdout, Stderr: ch.stderr, Client: who.client, Store: who.store,
		Bench: &experiment.Bench{Folder: who.folder, Cache: s.cache, Limits: limits.Input, MaxPoints: limits.Points},
	}
	if o.window == nil {
		v.Stdin = ch.listen(nil)
		return s.config.Run(ch.ctx, v)
	}
	if who.role == door.Guest {
		ch.say("you are a guest, so your work is not kept")
	}
	v.Seat = s.room.Join(who.name, v.Teacher)
	defer v.Seat.Leave()
	resize := make(chan tui.Size)
	go ch.passSizes(o.resized, resize)
	v.Stdin, v.Terminal = noStdin{}, &tui.Terminal{
		In: ch.listen(newKeyboard(2 * limits.Input.Bytes)), Out: ch.stdout, Environ: o.environ(),
		Width: o.window.Width, Height: o.window.Height, Resize: resize, Remote: true,
	}
	return s.config.Run(ch.ctx, v)
}

// split reads a command line as a POSIX shell would, but expands nothing.
func split(command string) ([]string, error) {
	if len(command) > maxCommand {
		return nil, fmt.Errorf("a command line has at most %d bytes here, not %d", maxCommand, len(command))
	}
	args, err := shlex.Split(command, true)
	if err != nil {
		return nil, errors.New("the command line has an open quote, or ends in a backslash")
	}
	// Some clients pass -- on, and a line copied from a handout starts with the program's name.
	for _, lead := range []string{"--", "kernellab"} {
		if len(args) > 0 && args[0] == lead {
			args = args[1:]
		}
	}
	switch {
	case len(args) == 0:
	case slices.Contains([]string{"serve", "class"}, args[0]):
		return nil, fmt.Errorf("%s is not available over SSH", args[0])
	case slices.Contains([]string{"scp", "rsync"}, args[0]):
		return nil, errors.New("files travel by SFTP here: use sftp, or the scp of OpenSSH 9 or later without -O")
	}
	return args, nil
}

func (ch *channel) passSizes(from <-chan tui.Size, to chan<- tui.Size) {
	defer close(to)
	for {
		select {
		case size := <-from:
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
