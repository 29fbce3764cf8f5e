package rehearsal

import (
	"bufio"
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"kernellab/internal/server"
	"kernellab/internal/server/state"
)

// serverProcess is a throwaway server on loopback. It has a process of its own, so that
// the clients' memory and processor time do not count as the server's.
type serverProcess struct {
	folder  string
	process *exec.Cmd
	stdin   io.Closer // the server stops when this closes, however this process ends
	address string
	dir     *state.Dir
	hostKey ssh.PublicKey
	keys    []ssh.Signer
}

var slidePort = regexp.MustCompile(`ssh -p (\d+) `)

func startServer(ctx context.Context, o Options) (*serverProcess, error) {
	folder, err := os.MkdirTemp("", "kernellab-rehearsal-")
	if err != nil {
		return nil, err
	}
	s := &serverProcess{folder: folder}
	if err = s.writeRoster(o.Students + lone + HeavyUsers); err == nil {
		err = s.start(ctx, o)
	}
	if err != nil {
		return nil, errors.Join(err, s.stop())
	}
	return s, nil
}

func (s *serverProcess) path(name string) string { return filepath.Join(s.folder, name) }

func (s *serverProcess) writeRoster(students int) error {
	var roster []byte
	for i := range students {
		_, private, err := ed25519.GenerateKey(nil)
		if err != nil {
			return err
		}
		key, err := ssh.NewSignerFromKey(private)
		if err != nil {
			return err
		}
		s.keys = append(s.keys, key)
		roster = fmt.Appendf(roster, "%s %s\n", strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key.PublicKey()))), studentName(i))
	}
	return os.WriteFile(s.path("roster"), roster, 0o600)
}

func (s *serverProcess) start(ctx context.Context, o Options) error {
	log, err := os.Create(s.path("log"))
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }() // the child has its own copy
	process := exec.CommandContext(ctx, o.Program, "serve", "--listen", "127.0.0.1:0", "--state", s.path("state"),
		"--authorized-keys", s.path("roster"), "--keys-only", "--tethered",
		"--connections", fmt.Sprint(len(s.keys)), "--memory", fmt.Sprint(o.Memory))
	process.Stderr = log
	if s.stdin, err = process.StdinPipe(); err != nil {
		return err
	}
	slide, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	s.process = process
	line, _ := bufio.NewReader(slide).ReadString('\n') // a failure shows as a line without a port
	port := slidePort.FindStringSubmatch(line)
	if port == nil {
		return errors.New("the rehearsal's server did not start")
	}
	s.address = "127.0.0.1:" + port[1]
	if s.dir, err = state.Open(s.path("state")); err != nil {
		return err
	}
	key, err := s.dir.HostKey()
	if err == nil {
		s.hostKey = key.PublicKey()
	}
	return err
}

// stop stops the server and removes its folder.
func (s *serverProcess) stop() (err error) {
	if s.process != nil {
		_ = s.stdin.Close() // Wait reports how the server ended
		kill := time.AfterFunc(time.Minute/2, func() { _ = s.process.Process.Kill() })
		defer kill.Stop()
		if err = s.process.Wait(); err != nil {
			log, _ := os.ReadFile(s.path("log")) // it only adds to the message
			err = fmt.Errorf("the rehearsal's server failed (%w), and its log says:\n%s", err, failureIn(log))
		}
	}
	return errors.Join(err, os.RemoveAll(s.folder))
}

// notLogged matches the start of a line that the server's logger did not write, such as a crash.
var notLogged = regexp.MustCompile(`(?m)^(?:[^t\n]|t[^i])`)

// failureIn returns the start of a crash in a log, or else the log's end.
func failureIn(log []byte) []byte {
	const shown = 2000
	if at := notLogged.FindIndex(log); at != nil {
		return log[at[0]:min(at[0]+shown, len(log))]
	}
	return log[max(0, len(log)-shown):]
}

func (s *serverProcess) dial(student int) (*ssh.Client, error) {
	return ssh.Dial("tcp", s.address, &ssh.ClientConfig{
		User:            studentName(student),
		Auth:            []ssh.AuthMethod{ssh.PublicKeys(s.keys[student])},
		HostKeyCallback: ssh.FixedHostKey(s.hostKey),
		Timeout:         timeout,
	})
}

func studentName(number int) string { return fmt.Sprint("student", number+1) }

func (s *serverProcess) measure(collect bool) (server.Usage, error) {
	return server.Measure(s.dir, collect)
}
