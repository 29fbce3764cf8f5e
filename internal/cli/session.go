// Package cli is kernellab's command line. Only Main touches the process's own streams and
// files, so that the server can run many command lines at once.
package cli

import (
	"context"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/term"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
	"kernellab/internal/base/memory"
	"kernellab/internal/base/tty"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/classroom"
	"kernellab/internal/lesson/marks"
	"kernellab/internal/lesson/store"
	"kernellab/internal/server/state"
	"kernellab/tui"
)

// session is one user's run of one command line.
type session struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	workspace      *analysis.Workspace
	client         *engine.Client
	remote         bool                 // the user came through the server
	showProgress   bool                 // stderr is a terminal
	colours        colorprofile.Profile // of stdout

	keyboard io.Reader // nil unless a person is there to answer a question

	// spool keeps standard input out of memory. It may be nil.
	spool func(io.Reader) (io.ReaderAt, int64, error)

	// For the lab. Each may be missing.
	terminal *tui.Terminal
	course   *lesson.Course // in place of the built-in one
	store    *store.Store
	seat     *classroom.Seat
	dir      string // the working directory, on this machine

	// On a server.
	student marks.Student    // has no name for a teacher
	class   *state.Dir       // nil for anyone but a teacher
	clock   func() time.Time // nil for the system's

	ownsProcess bool      // the process ends when the command does
	outputs     []*output // the files that the present command has yet to write
	kernelGiven bool      // by the flags of the present command
}

// largestData is the largest table with its scaled copy. A cache without room for it would make it again
// at each use, beside the last one. The heap empties the cache when a job needs the room.
const largestData = 1700 << 20

func (s *session) now() time.Time {
	if s.clock == nil {
		return time.Now()
	}
	return s.clock()
}

// Main runs the process's command line and returns its exit status.
func Main() int {
	folder := files.Local{Busy: new(sync.Mutex)}
	ctx := untilSignal(folder.Busy)
	s := &session{
		stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr,
		workspace:    analysis.NewWorkspace(),
		ownsProcess:  true,
		client:       engine.NewPool(engine.PoolOptions{}).Client(),
		showProgress: term.IsTerminal(os.Stderr.Fd()),
	}
	s.workspace.Folder = folder
	limit := memory.OwnLimit()
	debug.SetMemoryLimit(limit)
	s.workspace.Cache.Resize(int(min(limit, largestData)))
	ctx = memory.WithHeap(ctx, memory.NewHeap(limit, s.workspace.Cache.Clear))
	if term.IsTerminal(os.Stdout.Fd()) {
		s.terminal = &tui.Terminal{Out: os.Stdout, Environ: os.Environ()}
		s.colours = colorprofile.Detect(os.Stdout, tty.Environ(os.Environ()))
		if s.showProgress && term.IsTerminal(os.Stdin.Fd()) {
			s.keyboard = os.Stdin
		}
	}
	if dir, err := store.UserDir(); err == nil {
		s.store = store.Open(dir)
	}
	s.dir, _ = os.Getwd() // without it, a file is saved under the name given
	return s.run(ctx, os.Args[1:])
}

// untilSignal returns a context that ends with the first signal to stop. A second one ends
// the process outright, but not in the middle of a write, which would leave a temporary file.
func untilSignal(writing *sync.Mutex) context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel()
		<-signals
		writing.Lock()
		os.Exit(1)
	}()
	return ctx
}

// run carries out a command line and returns its exit status.
func (s *session) run(ctx context.Context, args []string) int {
	if s.remote && asksForCompletion(args) {
		return s.fail(usagef("shell completion is not available on the server"))
	}
	err := s.execute(ctx, args)
	for q := questionIn(err); q != nil && s.canAsk(args); q = questionIn(err) {
		if args, err = s.ask(ctx, err, q, args); err == nil {
			err = s.execute(ctx, args)
		}
	}
	if err != nil {
		return s.fail(err)
	}
	return 0
}

func (s *session) execute(ctx context.Context, args []string) error {
	s.outputs = nil
	root := s.rootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean the process's arguments
	root.SetIn(s.stdin)
	root.SetOut(s.stdout)
	root.SetErr(s.stderr)
	return root.ExecuteContext(ctx)
}
