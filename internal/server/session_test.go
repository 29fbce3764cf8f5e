package server_test

import (
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"kernellab/internal/server"
)

// serveRoster serves student1, student2 and a teacher, whose keys it returns in that order.
func serveRoster(t *testing.T, change func(*server.Limits)) (*class, []key) {
	config, keys := rosterConfig(t)
	if change != nil {
		change(&config.Limits)
	}
	return serve(t, config), keys
}

func rosterConfig(t *testing.T) (server.Config, []key) {
	keys, config := []key{newKey(t), newKey(t), newKey(t)}, testConfig(t)
	config.Roster = writeLines(t, keys[0].line("student1"), keys[1].line("student2"))
	config.Teachers = writeLines(t, keys[2].line("teacher"))
	return config, keys
}

func TestCommandLines(t *testing.T) {
	c, keys := serveRoster(t, nil)
	p := c.join("", keys[0].auth())
	p.sees(`-- kernellab echo 'a b' rbf(gamma=1) $HOME;id`, `["a b" "rbf(gamma=1)" "$HOME;id"]`)
	for command, want := range map[string]string{
		"serve --open":                     "serve is not available",
		"class report":                     "class is not available",
		"scp -t .":                         "SFTP",
		"echo 'open":                       "open quote",
		"echo " + strings.Repeat("x", 2e4): "at most 16384 bytes",
	} {
		o := p.run(command)
		if wantIn(t, o.stderr, want); o.status != 2 {
			t.Errorf("%.20s exits with %d", command, o.status)
		}
	}
}

func TestNothingIsForwarded(t *testing.T) {
	c, keys := serveRoster(t, nil)
	p := c.join("", keys[0].auth())
	if _, err := p.Dial("tcp", c.address); err == nil || !strings.Contains(err.Error(), "forwards nothing") {
		t.Errorf("local forwarding: %v", err)
	}
	if _, err := p.Listen("tcp", "127.0.0.1:0"); err == nil {
		t.Error("remote forwarding was granted")
	}
	session := p.session(false)
	for _, request := range []string{"auth-agent-req@openssh.com", "x11-req"} {
		if must(session.SendRequest(request, true, nil))(t) {
			t.Errorf("%s was granted", request)
		}
	}
	if session.RequestSubsystem("netconf") == nil {
		t.Error("an unknown subsystem was granted")
	}
}

func TestStudentsAreApart(t *testing.T) {
	c, keys := serveRoster(t, nil)
	first, again, second := c.join("", keys[0].auth()), c.join("", keys[0].auth()), c.join("", keys[1].auth())
	first.put("data.csv", "first")
	second.put("data.csv", "second")
	again.sees("cat data.csv", "first")
	for _, name := range []string{
		"../../student1/files/data.csv", c.state + "/students/student1/files/data.csv",
		"../work/state.json", "../../../host_key", "/../../../class_code",
	} {
		if o := second.run("cat '" + name + "'"); o.status == 0 || o.stdout != "" {
			t.Errorf("student2 read %s: %+v", name, o)
		}
	}
	second.sees("roll", "")
	own, other := strings.Fields(first.run("share").stdout), strings.Fields(second.run("share").stdout)
	if same := strings.Fields(again.run("share").stdout); own[0] != same[0] || own[0] == other[0] || own[1] != other[1] {
		t.Errorf("want a share of the pool for each person, and one cache: %q, %q and %q", own, same, other)
	}
	first.start(true, "wait")
	c.join("", keys[2].auth()).sees("roll", "student1:true: student2:false: ")
}

func TestTerminalGetsItsSizesAndOnlyItsOwnEnvironment(t *testing.T) {
	c, keys := serveRoster(t, nil)
	p := c.join("", keys[0].auth())
	session := p.session(false)
	check(t, session.Setenv("COLORTERM", "truecolor"))
	if session.Setenv("TERMINFO", "files") == nil || session.Setenv("LANG", strings.Repeat("x", 65)) == nil {
		t.Error("a foreign or overlong variable was accepted")
	}
	check(t, session.RequestPty("../../terminfo", 1<<30, 1<<30, nil))
	r := p.startIn(session, "terminal")
	if want := "65535 65535 [COLORTERM=truecolor SSH_TTY=/dev/tty TERM=xterm]\r\n"; r.first != want {
		t.Errorf("the terminal is %q, want %q", r.first, want)
	}
	for width := range 1000 {
		check(t, session.WindowChange(24, width+1))
	}
	for lines := 0; must(r.lines.ReadString('\n'))(t) != "1000 24\r\n"; lines++ {
		if lines > 900 {
			t.Fatal("a burst of sizes was passed on one by one")
		}
	}
}

func TestClosingFreesTheWork(t *testing.T) {
	c, keys := serveRoster(t, nil)
	p := c.join("", keys[0].auth())
	for _, terminal := range []bool{true, false} {
		check(t, p.start(terminal, "wait").Close())
		<-c.ended
	}
	r := p.start(true, "wait")
	must(r.keys.Write([]byte("\x03")))(t)
	<-c.ended
	p.sees("echo alive", `["alive"]`)
	p.start(false, "wait")
	check(t, p.Close())
	<-c.ended
}

func TestStalledClientIsDroppedAndHoldsNobodyUp(t *testing.T) {
	c, keys := serveRoster(t, func(l *server.Limits) { l.Stall = 2 * time.Second })
	stalled := c.join("", keys[0].auth())
	session := stalled.session(true)
	unread := must(session.StdoutPipe())(t)
	check(t, session.Start("flood"))
	must(unread.Read(make([]byte, 1)))(t)
	other := c.join("", keys[1].auth())
	other.sees("echo during", `["during"]`)
	<-c.ended
	if stalled.Wait() == nil {
		t.Error("the stalled connection ended without an error")
	}
	wantIn(t, c.log.String(), "client stopped reading")
	other.sees("echo after", `["after"]`)
}

func TestPanicEndsOnlyItsOwnSession(t *testing.T) {
	c, keys := serveRoster(t, nil)
	p := c.join("", keys[0].auth())
	o := p.runIn(p.session(true), "panic", "")
	if o.status != 1 || !strings.Contains(o.stdout, "\x1b[?1049l") || strings.Contains(o.stderr, "goroutine") {
		t.Errorf("after a panic: %+v", o)
	}
	wantIn(t, o.stderr, "internal error")
	wantIn(t, c.log.String(), "on request")
	p.sees("echo alive", `["alive"]`)
}

func TestCapsOnConnectionsAndChannels(t *testing.T) {
	c, keys := serveRoster(t, func(l *server.Limits) { l.Connections, l.PerUser = 3, 2 })
	first, again := c.join("", keys[0].auth()), c.join("", keys[0].auth())
	c.refuses("you have 2 connections open", "", keys[0].auth())
	first.start(false, "wait")
	again.start(true, "wait")
	if _, err := first.NewSession(); err == nil || !strings.Contains(err.Error(), "you have 2 labs, commands and transfers open") {
		t.Errorf("a third channel: %v", err)
	}
	c.join("", keys[1].auth()).sees("echo free", `["free"]`)
	c.refuses("the server is full at 3 connections", "", keys[1].auth())
	c.join("", keys[2].auth())
}

func TestCapOnAccounts(t *testing.T) {
	t.Parallel()
	c, _ := serveRoster(t, func(l *server.Limits) { l.Students = 1 })
	c.join("student3", signingUp())
	c.refuses("the class is full", "student4", signingUp())
}

func TestCapOnPastedText(t *testing.T) {
	c, keys := serveRoster(t, func(l *server.Limits) { l.Input.Bytes = 1 << 19 })
	r := c.join("", keys[0].auth()).start(true, "keys")
	must(io.WriteString(r.keys, "\x1b[200~"+strings.Repeat("1,2\n", 1<<18)))(t)
	r.endsWith(t, "at most 1 MiB of typed and pasted text")
}

func TestSilentSocketsCannotBlockHandshakes(t *testing.T) {
	c, keys := serveRoster(t, func(l *server.Limits) { l.Handshakes = 3 })
	var silent []net.Conn
	connect := func() {
		socket := must(net.Dial("tcp", c.address))(t)
		t.Cleanup(func() { _ = socket.Close() })
		must(socket.Read(make([]byte, 1)))(t)
		silent = append(silent, socket)
	}
	// The sockets arrive while a student is typing, and must not push that student out.
	c.join("student3", ssh.KeyboardInteractive(func(_, _ string, questions []string, _ []bool) ([]string, error) {
		if len(questions) == 2 {
			return []string{password, password}, nil
		}
		for range 6 {
			connect()
		}
		return []string{code}, nil
	}))
	connect()
	c.join("", keys[0].auth())
	must(io.ReadAll(silent[0]))(t)
	wantIn(t, c.log.String(), "handshake dropped")
}

func TestStoppingTellsEveryone(t *testing.T) {
	c, keys := serveRoster(t, nil)
	lab, command := c.join("", keys[0].auth()).start(true, "wait"), c.join("", keys[1].auth()).start(false, "wait")
	resting := c.join("", keys[2].auth())
	c.stop()
	if len(c.ended) != 2 {
		t.Errorf("the server stopped after %d of 2 sessions had ended", len(c.ended))
	}
	lab.endsWith(t, "kernellab: the server is stopping\r\n")
	command.endsWith(t, "kernellab: the server is stopping\n")
	if resting.Wait() == nil {
		t.Error("a connection without a channel ended without an error")
	}
}
