package server_test

import (
	"bufio"
	"bytes"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/crypto/ssh"

	"kernellab/internal/server"
	"kernellab/internal/server/state"
)

const (
	code     = "Kernel-Trick"
	password = "correct horse"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantIn(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%q lacks %q", got, want)
	}
}

// transcript is text that is written and read from different goroutines.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *transcript) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *transcript) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// class is a server on loopback, in this process or another.
type class struct {
	*testing.T
	address, state, slide string
	log                   *transcript
	ended                 chan string // the first word of each probe that saw its session end
	stop                  func()
}

func testConfig(t *testing.T) server.Config {
	return server.Config{State: filepath.Join(t.TempDir(), "class"), ClassCode: code, Limits: server.DefaultLimits()}
}

func (c *class) open(config server.Config) *server.Server {
	c.state, c.log, c.ended = config.State, new(transcript), make(chan string, 100)
	if config.Log = slog.New(slog.NewTextHandler(c.log, nil)); config.Run == nil {
		config.Run = c.probe
	}
	return must(server.New(c.Context(), config))(c.T)
}

// serve runs a server whose commands are probes, unless the configuration has others.
func serve(t *testing.T, config server.Config) *class {
	c := &class{T: t}
	s := c.open(config)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	c.address, c.slide = listener.Addr().String(), s.Slide(listener.Addr(), "")
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- s.Serve(ctx, listener) }()
	c.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
		s.Close()
	})
	t.Cleanup(c.stop)
	return c
}

// probe shows a client what its session was given, or misbehaves on request.
func (c *class) probe(ctx context.Context, v server.Session) int {
	var err error
	switch folder := v.Workspace.Folder; v.Args[0] {
	case "echo":
		_, err = fmt.Fprintf(v.Stdout, "%q", v.Args[1:])
	case "who":
		_, err = fmt.Fprintf(v.Stdout, "%s teacher=%t kept=%t", v.Seat.Name(), v.Seat.Teacher(), v.Store != nil)
	case "share":
		_, err = fmt.Fprintf(v.Stdout, "%p %p", v.Client, v.Workspace.Cache)
	case "roll":
		for _, s := range v.Seat.Roll() {
			_, err = fmt.Fprintf(v.Stdout, "%s:%t:%s ", s.Name, s.Online, s.State.Step)
		}
	case "put":
		var data []byte
		if data, err = io.ReadAll(v.Stdin); err == nil {
			err = folder.WriteFile(v.Args[1], data)
		}
	case "cat":
		var f io.ReadCloser
		if f, err = folder.Open(v.Args[1]); err == nil {
			_, err = io.Copy(v.Stdout, f)
			err = errors.Join(err, f.Close())
		}
	case "terminal":
		_, err = fmt.Fprintln(v.Stdout, v.Terminal.Width, v.Terminal.Height, v.Terminal.Environ)
		for size := range v.Terminal.Resize {
			_, err = fmt.Fprintln(v.Stdout, size.Width, size.Height)
		}
	case "keys":
		_, _ = fmt.Fprintln(v.Stdout, "ready")
		_, err = io.Copy(io.Discard, v.Terminal.In)
	case "wait":
		_, err = fmt.Fprintln(v.Stdout, "ready")
		<-ctx.Done()
		c.ended <- "wait"
	case "flood":
		for page := make([]byte, 1<<16); err == nil; {
			_, err = v.Stdout.Write(page)
		}
		<-ctx.Done()
		c.ended <- "flood"
	case "panic":
		panic("on request")
	}
	if err != nil {
		_, _ = fmt.Fprint(v.Stderr, err)
		return 1
	}
	return 0
}

func (c *class) dir() *state.Dir { return must(state.Open(c.state))(c.T) }

type key struct {
	ssh.Signer
	private ed25519.PrivateKey
}

func newKey(t *testing.T) key {
	_, private, err := ed25519.GenerateKey(nil)
	check(t, err)
	return key{must(ssh.NewSignerFromKey(private))(t), private}
}

func (k key) line(comment string) string {
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(k.PublicKey()))) + " " + comment
}

func (k key) auth() ssh.AuthMethod { return ssh.PublicKeys(k) }

func writeLines(t *testing.T, lines ...string) string {
	path := filepath.Join(t.TempDir(), "lines")
	check(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return path
}

// typing answers the prompts in order.
func typing(answers ...string) ssh.AuthMethod {
	return ssh.KeyboardInteractive(func(_, _ string, questions []string, _ []bool) ([]string, error) {
		if len(questions) > len(answers) {
			return nil, fmt.Errorf("unexpected prompts %q", questions)
		}
		given := answers[:len(questions)]
		answers = answers[len(questions):]
		return given, nil
	})
}

func signingUp() ssh.AuthMethod { return typing(code, password, password) }

// dial also returns what the server said while it decided.
func (c *class) dial(name string, auth ...ssh.AuthMethod) (*ssh.Client, string, error) {
	var said string
	client, err := ssh.Dial("tcp", c.address, &ssh.ClientConfig{
		User: name, Auth: auth,
		BannerCallback: func(message string) error { said += message; return nil },
		HostKeyCallback: func(_ string, _ net.Addr, key ssh.PublicKey) error {
			if !strings.Contains(c.slide, ssh.FingerprintSHA256(key)) {
				return errors.New("the host key is not the slide's")
			}
			return nil
		},
	})
	if err == nil {
		c.Cleanup(func() { _ = client.Close() })
	}
	return client, said, err
}

type person struct {
	*ssh.Client
	t *testing.T
}

func (c *class) join(name string, auth ...ssh.AuthMethod) person {
	c.Helper()
	client, said, err := c.dial(name, auth...)
	if err != nil {
		c.Fatalf("%s cannot join: %v: %s", name, err, said)
	}
	return person{client, c.T}
}

func (c *class) refuses(why, name string, auth ...ssh.AuthMethod) {
	c.Helper()
	_, said, err := c.dial(name, auth...)
	if err == nil {
		c.Fatalf("%q was admitted", name)
	}
	wantIn(c.T, said, why)
}

type outcome struct {
	stdout, stderr string
	status         int
}

func statusOf(t *testing.T, err error) int {
	t.Helper()
	if exit, ok := errors.AsType[*ssh.ExitError](err); ok {
		return exit.ExitStatus()
	}
	check(t, err)
	return 0
}

func (p person) session(terminal bool) *ssh.Session {
	p.t.Helper()
	session := must(p.NewSession())(p.t)
	if terminal {
		check(p.t, session.RequestPty("xterm-256color", 36, 120, nil))
	}
	return session
}

func (p person) runIn(session *ssh.Session, command, stdin string) outcome {
	p.t.Helper()
	var stdout, stderr bytes.Buffer
	session.Stdin, session.Stdout, session.Stderr = strings.NewReader(stdin), &stdout, &stderr
	status := statusOf(p.t, session.Run(command))
	return outcome{stdout.String(), stderr.String(), status}
}

func (p person) run(command string) outcome {
	p.t.Helper()
	return p.runIn(p.session(false), command, "")
}

func (p person) put(name, content string) {
	p.t.Helper()
	if o := p.runIn(p.session(false), "put "+name, content); o.status != 0 {
		p.t.Fatalf("put %s: %s", name, o.stderr)
	}
}

func (p person) sees(command, want string) {
	p.t.Helper()
	if o := p.runIn(p.session(true), command, ""); o.stdout != want {
		p.t.Errorf("%s gives %+v, want %q", command, o, want)
	}
}

// running is a command that has printed its first line.
type running struct {
	*ssh.Session
	keys   io.Writer
	lines  *bufio.Reader
	first  string
	stderr *transcript
}

func (p person) startIn(session *ssh.Session, command string) running {
	p.t.Helper()
	r := running{Session: session, stderr: new(transcript)}
	r.keys, r.lines, session.Stderr = must(session.StdinPipe())(p.t), bufio.NewReader(must(session.StdoutPipe())(p.t)), r.stderr
	check(p.t, session.Start(command))
	r.first = must(r.lines.ReadString('\n'))(p.t)
	return r
}

func (p person) start(terminal bool, command string) running {
	p.t.Helper()
	return p.startIn(p.session(terminal), command)
}

func (r running) endsWith(t *testing.T, want string) {
	t.Helper()
	statusOf(t, r.Wait())
	wantIn(t, r.stderr.String(), want)
}
