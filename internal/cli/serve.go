package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"syscall"

	"github.com/charmbracelet/colorprofile"
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"kernellab/internal/base/memory"
	"kernellab/internal/lesson/store"
	"kernellab/internal/server"
)

const (
	// With spareThreads, the network and the keys never queue behind the workers. More would give the garbage collector a whole core.
	spareThreads = 1
	// Keys are slower during a collection, so gcPercent makes those rare while the memory limit is far off.
	gcPercent = 200
)

type serveOptions struct {
	server.Config
	listen, host string
	memory       string
	tethered     bool
}

func (s *session) serveCommand() *cobra.Command {
	o := serveOptions{Config: server.Config{Limits: server.DefaultLimits()}}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the lab to a class over SSH",
		Long: `Serve the lab to a class, who need only ssh. It prints the lines for your slide,
and logs to standard error. A student gives the class code once and chooses a
password, or is known by a key. In a key file, each key's comment is its owner's name.`,
		Example: `  kernellab serve --listen :2222 --teachers teachers.keys
  kernellab serve --listen :2222 --authorized-keys roster.keys --keys-only
  kernellab serve --open`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return s.serve(cmd, o) },
	}
	addStateFlag(cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.listen, "listen", "127.0.0.1:2222", "`ADDR` to listen on; :2222 lets other machines in")
	flags.StringVar(&o.host, "host", "", "this machine's `NAME` on the slide (default its host name)")
	flags.StringVar(&o.ClassCode, "class-code", "", "replace the saved, random class `CODE`")
	flags.StringVar(&o.Roster, "authorized-keys", "", "`FILE` of students' public keys")
	flags.StringVar(&o.Teachers, "teachers", "", "`FILE` of teachers' public keys")
	flags.BoolVar(&o.KeysOnly, "keys-only", false, "take no class code and no passwords")
	flags.BoolVar(&o.Open, "open", false, "admit anyone as a guest, whose work is not kept")
	flags.StringVar(&o.Lessons, "lessons", "", "`DIR` or file of your own course (default the one last served; '' for the built-in one)")
	flags.StringVar(&o.Files, "files", "", "`DIR` of files that every student can read")
	flags.StringVar(&o.memory, "memory", "", "the server's memory, a `SIZE` such as 1500MiB (default GOMEMLIMIT, or 3/4 of what there is)")
	flags.IntVar(&o.Limits.Connections, "connections", o.Limits.Connections, "the most connections of students and guests")
	flags.DurationVar(&o.Limits.Idle, "idle", o.Limits.Idle, "close a lab after this long without input")
	flags.BoolVar(&o.tethered, "tethered", false, "stop when standard input ends")
	flags.Lookup("tethered").Hidden = true // it keeps a rehearsal's server from outliving it
	return cmd
}

func addStateFlag(cmd *cobra.Command) {
	cmd.Flags().String("state", "", "`DIR` of the host key, the class code and students' work (default: class, beside your own progress)")
}

func statePath(cmd *cobra.Command) (string, error) {
	if path, _ := cmd.Flags().GetString("state"); path != "" {
		return path, nil
	}
	own, err := store.UserDir()
	return filepath.Join(own, "class"), err
}

func (o serveOptions) check() error {
	switch {
	case o.KeysOnly && (o.Open || o.ClassCode != ""):
		return usagef("--keys-only goes with neither --open nor --class-code")
	case o.KeysOnly && o.Roster == "" && o.Teachers == "":
		return usagef("with --keys-only nobody could join: give --authorized-keys or --teachers")
	case o.Limits.Connections < 1:
		return usagef("--connections must be 1 or more, not %d", o.Limits.Connections)
	case o.Limits.Idle <= 0:
		return usagef("--idle must be above zero, not %v", o.Limits.Idle)
	}
	return nil
}

func (s *session) serve(cmd *cobra.Command, o serveOptions) (err error) {
	if err := o.check(); err != nil {
		return err
	}
	if o.State, err = statePath(cmd); err != nil {
		return err
	}
	asked, err := memoryLimit(o.memory)
	if err != nil {
		return err
	}
	signal.Ignore(syscall.SIGPIPE) // or Go would end the process at the first line of a log that nobody reads any more
	o.Log = slog.New(slog.NewTextHandler(s.stderr, nil))
	o.Limits.Memory = memory.WithinAddressLimit(asked)
	if o.Limits.Memory < asked {
		o.Log.Warn("using " + humanize.IBytes(uint64(o.Limits.Memory)) + " of memory, which is half of what ulimit allows")
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(o.Limits.Memory))
	if os.Getenv("GOGC") == "" {
		defer debug.SetGCPercent(debug.SetGCPercent(gcPercent))
	}
	o.Limits.Students = max(o.Limits.Students, o.Limits.Connections)
	o.BuiltIn = cmd.Flags().Changed("lessons")
	for _, path := range []*string{&o.Lessons, &o.Files} { // a restart may be in another directory
		if *path != "" && err == nil {
			*path, err = filepath.Abs(*path)
		}
	}
	if err != nil {
		return err
	}
	o.Limits.Pool.Workers = runtime.GOMAXPROCS(0)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(o.Limits.Pool.Workers + spareThreads))
	o.Run = RunRemote
	if runtime.GOOS == "windows" {
		o.Log.Warn("the server is not made for Windows: use Linux, macOS or WSL for a real class")
	}

	listener, err := net.Listen("tcp", o.listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	class, err := server.New(cmd.Context(), o.Config)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	defer class.Close()
	defer reloadOnHangup(cmd.Context(), class)()
	if _, err := io.WriteString(s.stdout, class.Slide(listener.Addr(), o.host)); err != nil {
		return errors.Join(err, listener.Close())
	}
	if address, ok := listener.Addr().(*net.TCPAddr); ok && address.IP.IsLoopback() {
		o.Log.Info(fmt.Sprintf("only this machine can join: --listen :%d lets others in", address.Port))
	}
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	if o.tethered {
		go func() {
			_, _ = io.Copy(io.Discard, s.stdin) // a broken pipe is an end too
			stop()
		}()
	}
	return class.Serve(ctx, listener)
}

// leastMemory is what the program and a few labs need.
const leastMemory = 32 << 20

// memoryLimit reads the value of --memory.
func memoryLimit(text string) (int64, error) {
	if text == "" {
		return max(memory.DefaultLimit(), leastMemory), nil
	}
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes < leastMemory || bytes > math.MaxInt64 {
		return 0, usagef("--memory takes a size of 32MiB or more, such as 1500MiB or 4GB, not %q", text)
	}
	return int64(bytes), nil
}

// reloadOnHangup reloads the course and the files at each SIGHUP, until stop is called.
func reloadOnHangup(ctx context.Context, class *server.Server) (stop func()) {
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	var reloading sync.WaitGroup
	reloading.Go(func() {
		for range hangups {
			_, _ = class.Reload(ctx) // it logs both
		}
	})
	return func() {
		signal.Stop(hangups)
		close(hangups)
		reloading.Wait()
	}
}

// RunRemote carries out the command line of someone on a server.
func RunRemote(ctx context.Context, v server.Session) int {
	s := &session{
		stdin: v.Stdin, stdout: v.Stdout, stderr: v.Stderr,
		workspace: v.Workspace, client: v.Client,
		course: v.Course, spool: v.Spool, store: v.Store, seat: v.Seat, terminal: v.Terminal,
		student: v.Student, class: v.Class, clock: v.Clock,
		remote: true, showProgress: v.Terminal != nil,
	}
	if v.Terminal != nil {
		s.colours, s.keyboard = colorprofile.Env(v.Terminal.Environ), v.Terminal.In
	}
	return s.run(ctx, v.Args)
}
