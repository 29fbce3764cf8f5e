package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"path/filepath"
	"runtime"

	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"

	"kernellab/internal/lesson"
	"kernellab/internal/server"
	"kernellab/internal/store"
)

type serveOptions struct {
	server.Config
	listen, host string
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
	flags.StringVar(&o.Lessons, "lessons", "", "`DIR` or file of your own course")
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
	course, err := s.courseIn(o.Lessons)
	if err != nil {
		return err
	}
	if o.Lessons != "" {
		if o.Lessons, err = filepath.Abs(o.Lessons); err != nil {
			return err
		}
	}
	// With threads to spare, the network and the screens never queue behind the workers and the garbage collector.
	o.Limits.Pool.Workers = runtime.GOMAXPROCS(0)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(o.Limits.Pool.Workers + 6))
	o.Log = slog.New(slog.NewTextHandler(s.stderr, nil))
	o.Run = func(ctx context.Context, v server.Session) int { return runRemote(ctx, v, course) }

	listener, err := net.Listen("tcp", o.listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	class, err := server.New(o.Config)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	defer class.Close()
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

// courseIn returns the course at a path, or the built-in one for none.
func (s *session) courseIn(path string) (*lesson.Course, error) {
	if path == "" {
		return lesson.Builtin()
	}
	return lesson.Load(s.workspace.Folder, path)
}

func runRemote(ctx context.Context, v server.Session, course *lesson.Course) int {
	s := &session{
		stdin: v.Stdin, stdout: v.Stdout, stderr: v.Stderr,
		workspace: v.Workspace, client: v.Client,
		course: course, store: v.Store, seat: v.Seat, terminal: v.Terminal,
		remote: true, showProgress: v.Terminal != nil,
	}
	if v.Terminal != nil {
		s.colours = colorprofile.Env(v.Terminal.Environ)
	}
	if !v.Teacher && s.printsAnswers(v.Args) {
		return s.fail(usagef("on the server, only a teacher may print a course's answers"))
	}
	return s.run(ctx, v.Args)
}

func (s *session) printsAnswers(args []string) bool {
	cmd, _, err := s.rootCommand().Find(args)
	return err == nil && cmd.HasParent() && cmd.Parent().Name() == "lesson" && (cmd.Name() == "key" || cmd.Name() == "source")
}
