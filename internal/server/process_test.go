package server_test

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"golang.org/x/crypto/ssh"

	"kernellab/internal/cli"
	"kernellab/internal/server"
)

const asKernellab = "KERNELLAB_TEST_MAIN"

// TestMain lets the test binary stand in for kernellab.
func TestMain(m *testing.M) {
	if os.Getenv(asKernellab) != "" {
		os.Exit(cli.Main())
	}
	os.Exit(m.Run())
}

func kernellab(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.Command(must(os.Executable())(t), args...)
	cmd.Env = append(os.Environ(), asKernellab+"=1", "XDG_STATE_HOME="+t.TempDir(), "GORACE=atexit_sleep_ms=0")
	return cmd
}

func finish(t *testing.T, cmd *exec.Cmd) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func succeed(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	o := finish(t, cmd)
	if o.status != 0 {
		t.Fatalf("%q: %+v", cmd.Args, o)
	}
	return o.stdout
}

// launch runs the real kernellab serve as a child.
func launch(t *testing.T, config server.Config, more ...string) (*class, *exec.Cmd) {
	cmd := kernellab(t, append([]string{"serve", "--tethered", "--listen", "127.0.0.1:0", "--state", config.State,
		"--class-code", code, "--authorized-keys", config.Roster, "--teachers", config.Teachers}, more...)...)
	c := &class{T: t, state: config.State, log: new(transcript)}
	cmd.Stderr = c.log
	tether, slide := must(cmd.StdinPipe())(t), bufio.NewScanner(must(cmd.StdoutPipe())(t))
	check(t, cmd.Start())
	c.stop = sync.OnceFunc(func() {
		_ = tether.Close()
		_ = cmd.Wait()
		if log := c.log.String(); strings.Contains(log, "DATA RACE") || strings.Contains(log, "level=ERROR") {
			t.Errorf("the server logged:\n%s", log)
		}
	})
	t.Cleanup(c.stop)
	for !strings.Contains(c.slide, code) && slide.Scan() {
		c.slide += slide.Text() + "\n"
	}
	port := regexp.MustCompile(`-p (\d+)`).FindStringSubmatch(c.slide)
	if port == nil {
		c.stop()
		t.Fatalf("the server did not start: %s", c.log)
	}
	c.address = "127.0.0.1:" + port[1]
	return c, cmd
}

const table = "x,y,class\n0,0,a\n0,1,a\n1,0,a\n5,5,b\n5,6,b\n6,5,b\n"

func wantFit(t *testing.T, output string, n int) {
	t.Helper()
	var fit struct{ N int }
	if err := json.Unmarshal([]byte(output), &fit); err != nil || fit.N != n {
		t.Errorf("want a fit of %d points, got %q (%v)", n, output, err)
	}
}

func TestCommandsOverSSH(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	c, _ := launch(t, config)
	first, second := c.join("", keys[0].auth()), c.join("", keys[1].auth())
	wantFit(t, first.run("fit --data rings --json").stdout, 120)
	wantFit(t, first.runIn(first.session(false), "fit - --json --save model", table).stdout, 6)
	if o := first.runIn(first.session(false), "predict model -", table); o.stdout != "a\na\na\nb\nb\nb\n" {
		t.Errorf("predict: %+v", o)
	}
	outside := writeLines(t, table)
	for command, want := range map[string]outcome{
		"fit --no-such-flag":                        {stderr: "no-such-flag", status: 2},
		"fit --data moons --n 2001":                 {stderr: "the limit here is 2000 points", status: 1},
		"predict model -":                           {stderr: "model", status: 1},
		"predict ../../student1/files/model -":      {stderr: "outside your folder", status: 1},
		"fit --data moons --save ../password.json":  {stderr: "outside your folder", status: 1},
		"fit --data moons --test ../../../host_key": {stderr: "outside your folder", status: 1},
		"lesson key":                                {stderr: "only a teacher", status: 2},
		"lesson source":                             {stderr: "only a teacher", status: 2},
		"lesson list ..":                            {stderr: "outside your folder", status: 1},
		"fit '" + outside + "'":                     {stderr: "lines", status: 1},
	} {
		o := second.run(command)
		if wantIn(t, o.stderr, want.stderr); o.status != want.status {
			t.Errorf("%s: %+v, want the status %d", command, o, want.status)
		}
	}
	wantIn(t, second.runIn(second.session(false), "fit -", strings.Repeat("x", 8<<20+1)).stderr, "passes the limit")
	wantIn(t, c.join("", keys[2].auth()).run("lesson source").stdout, "@answer")
	help := second.run("--help").stdout
	if !strings.Contains(help, "\n  fit ") || strings.Contains(help, "\n  serve ") || strings.Contains(help, "\n  class ") {
		t.Errorf("a student's help is\n%s", help)
	}
}

// marks returns a student's row of the gradebook, by column.
func marks(t *testing.T, state, name string) map[string]string {
	t.Helper()
	rows := must(csv.NewReader(strings.NewReader(succeed(t, kernellab(t, "class", "report", "--state", state)))).ReadAll())(t)
	found := map[string]string{}
	for _, row := range rows[1:] {
		for i, cell := range row {
			if row[0] == name {
				found[rows[0][i]] = cell
			}
		}
	}
	return found
}

func TestClassCommandsBesideTheServer(t *testing.T) {
	t.Parallel()
	config := testConfig(t)
	config.State = sample(t)
	c, _ := launch(t, config)
	if got := marks(t, c.state, "student1"); got["steps_done"] != "2" || got["wrong_answers"] != "1" || got["step"] != "why-xor" {
		t.Errorf("student1's marks are %v", got)
	}
	words := strings.Fields(succeed(t, kernellab(t, "class", "remove", "student1", "--password", "--state", c.state)))
	c.join("student1", typing(words[len(words)-1], password, password))
	succeed(t, kernellab(t, "class", "remove", "student1", "--state", c.state))
	if got := marks(t, c.state, "student1"); len(got) > 0 {
		t.Errorf("a removed student has the marks %v", got)
	}
	for want, args := range map[string][]string{
		"no student named student1": {"class", "remove", "student1", "--state", c.state},
		"there is no class in":      {"class", "report", "--state", t.TempDir()},
		"another kernellab":         {"serve", "--listen", "127.0.0.1:0", "--state", c.state},
		"the roster":                {"serve", "--listen", "127.0.0.1:0", "--authorized-keys", filepath.Join(c.state, "absent")},
		"nobody could join":         {"serve", "--keys-only"},
	} {
		o := finish(t, kernellab(t, args...))
		if wantIn(t, o.stderr, want); o.status == 0 {
			t.Errorf("%q succeeded", args)
		}
	}
}

// openSSH returns a function that makes a command of OpenSSH's, with none of this user's own settings.
func openSSH(t *testing.T, c *class) func(tool string, args ...string) *exec.Cmd {
	for _, tool := range []string{"ssh", "scp", "sftp"} {
		if _, err := exec.LookPath(tool); err != nil || runtime.GOOS == "windows" {
			t.Skipf("NOTICE: skipped, since it needs OpenSSH's %s on Unix (Debian's openssh-client)", tool)
		}
	}
	_, port, err := net.SplitHostPort(c.address)
	check(t, err)
	known := writeLines(t, fmt.Sprintf("[127.0.0.1]:%s %s", port, ssh.MarshalAuthorizedKey(must(c.dir().HostKey())(t).PublicKey())))
	return func(tool string, args ...string) *exec.Cmd {
		return exec.Command(tool, append([]string{"-F", os.DevNull, "-o", "Port=" + port, "-o", "UserKnownHostsFile=" + known,
			"-o", "GlobalKnownHostsFile=" + os.DevNull, "-o", "StrictHostKeyChecking=yes",
			"-o", "IdentityAgent=none", "-o", "IdentitiesOnly=yes"}, args...)...)
	}
}

func TestRealSSHAndSCP(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	c, _ := launch(t, config)
	command := openSSH(t, c)
	identity := writeLines(t, string(pem.EncodeToMemory(must(ssh.MarshalPrivateKey(keys[0].private, ""))(t))))
	keyed := func(tool string, args ...string) *exec.Cmd {
		return command(tool, append([]string{"-i", identity, "-o", "BatchMode=yes"}, args...)...)
	}
	const host = "student1@127.0.0.1"

	// The shorter file must replace the longer one whole, although scp writes in place.
	succeed(t, keyed("scp", "-s", writeLines(t, table+strings.Repeat("9,9,b\n", 9000)), host+":points.csv"))
	succeed(t, keyed("scp", "-s", "-p", writeLines(t, table), host+":~/points.csv"))
	huge := finish(t, keyed("scp", "-s", writeLines(t, strings.Repeat("x", 21<<20)), host+":points.csv"))
	if wantIn(t, huge.stderr, "your folder holds at most 20 MiB"); huge.status == 0 {
		t.Error("scp passed the quota")
	}
	wantFit(t, succeed(t, keyed("ssh", host, "fit", "points.csv", "--json", "--save", "model")), 6)
	if o := finish(t, keyed("ssh", host, "--", "fit", "--no-such-flag")); o.status != 2 {
		t.Errorf("a wrong flag gives %+v", o)
	}

	local := t.TempDir()
	succeed(t, keyed("scp", "-s", host+":mod*", local))
	if got := succeed(t, kernellab(t, "predict", filepath.Join(local, "model"), writeLines(t, table))); got != "a\na\na\nb\nb\nb\n" {
		t.Errorf("the model that was copied out predicts %q", got)
	}
	if o := finish(t, keyed("scp", "-s", host+":../../../host_key", local)); o.status == 0 {
		t.Error("scp reached the host key")
	}
	succeed(t, keyed("scp", "-s", "-r", local, host+":copies"))
	listed := succeed(t, keyed("sftp", "-b", writeLines(t, "rm points.csv", "rename copies/model kept", "ls -1"), host))
	wantIn(t, listed, "ls -1\ncopies\nkept\nmodel\nprevious\n")

	// ssh puts each prompt to this program, as it would to a student.
	askpass := writeLines(t, "#!/bin/sh", `case "$1" in *code*) echo `+code+`;; *) echo "$PASSWORD";; esac`)
	check(t, os.Chmod(askpass, 0o700))
	withPassword := func(typed string) *exec.Cmd {
		cmd := command("ssh", "-o", "PubkeyAuthentication=no", "student3@127.0.0.1", "fit", "--data", "moons", "--json")
		cmd.Env = append(os.Environ(), "SSH_ASKPASS="+askpass, "SSH_ASKPASS_REQUIRE=force", "PASSWORD="+typed)
		return cmd
	}
	wantFit(t, succeed(t, withPassword(password)), 120)
	wantFit(t, succeed(t, withPassword(password)), 120)
	wantIn(t, finish(t, withPassword("wrong horse")).stderr, "kernellab: that is not the password")
}

func TestTheServerOutlivesItsLog(t *testing.T) {
	t.Parallel()
	log, pipe, err := os.Pipe()
	check(t, err)
	cmd := kernellab(t, "serve", "--tethered", "--open", "--listen", "127.0.0.1:0")
	cmd.Stderr = pipe
	tether := must(cmd.StdinPipe())(t)
	check(t, errors.Join(log.Close(), cmd.Start(), pipe.Close(), tether.Close()))
	check(t, cmd.Wait())
}

func TestShowHasColourOnlyInATerminal(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	c, _ := launch(t, config)
	p := c.join("", keys[0].auth())
	for _, terminal := range []bool{true, false} {
		if got := strings.Contains(p.runIn(p.session(terminal), "show", "").stdout, "38;5;"); got != terminal {
			t.Errorf("with a terminal: %t, with colour: %t", terminal, got)
		}
	}
}
