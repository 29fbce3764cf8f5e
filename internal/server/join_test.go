package server_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/crypto/ssh"

	"kernellab/internal/server"
	"kernellab/internal/server/state"
)

func TestCodeOnceThenPassword(t *testing.T) {
	t.Parallel()
	c := serve(t, testConfig(t))
	c.refuses("not the class code", "student1", typing("a guess"))
	c.refuses("not the class code", "student1", typing(""))
	c.refuses("", "student1")
	c.refuses("", "student1", newKey(t).auth())
	c.join("Student1", typing(" kerneltrick", password, password)).put("mine", "work")

	c.refuses("not the password", "student1", signingUp())
	c.refuses("not the password", "STUDENT1", typing("wrong horse"))
	again := c.join("student1", typing(password))
	again.sees("who", "student1 teacher=false kept=true")
	again.sees("cat mine", "work")

	for _, secret := range []string{password, "wrong horse", code, "a guess"} {
		if strings.Contains(c.log.String(), secret) {
			t.Errorf("the log holds %q", secret)
		}
	}
	stored := must(c.dir().Student("student1").Password())(t)
	if !strings.HasPrefix(stored.Hash, "$2a$10$") {
		t.Errorf("the password is stored as %q", stored.Hash)
	}
}

func TestPoorPasswordsAreAskedAgain(t *testing.T) {
	t.Parallel()
	c := serve(t, testConfig(t))
	long := strings.Repeat("x", 73)
	c.refuses("at most 72 bytes", "student1", typing(code, "short", "short", code, code, long, long))
	c.join("student1", typing(code, password, "a slip of the hand", password, password))
}

func TestNamesThatCannotBeFolders(t *testing.T) {
	c := serve(t, testConfig(t))
	for _, name := range []string{
		"", "..", "../staff/teacher", "a/b", `a\b`, "NUL", "com1.txt", "a.",
		"guest", "guest-1", "=1+1", "\x1b[2J", "\u212aelvin", strings.Repeat("a", 65),
	} {
		c.refuses("join as ssh NAME@host", name, signingUp())
	}
	if names := must(c.dir().Students())(t); len(names) > 0 {
		t.Errorf("accounts were made: %q", names)
	}
}

func TestOneOfTwoWhoRaceGetsTheName(t *testing.T) {
	t.Parallel()
	c := serve(t, testConfig(t))
	var prompted, racers sync.WaitGroup
	var admitted atomic.Int32
	prompted.Add(2)
	for i := range 2 {
		own := fmt.Sprint(password, i)
		racers.Go(func() {
			_, _, err := c.dial("student1", ssh.KeyboardInteractive(func(_, _ string, questions []string, _ []bool) ([]string, error) {
				if len(questions) == 1 {
					return []string{code}, nil
				}
				prompted.Done()
				prompted.Wait()
				return []string{own, own}, nil
			}))
			if err == nil {
				admitted.Add(1)
			}
		})
	}
	if racers.Wait(); admitted.Load() != 1 {
		t.Errorf("%d were admitted under one name", admitted.Load())
	}
}

// claimed offers a public key whose private half it lacks.
type claimed struct {
	ssh.Signer
	public ssh.PublicKey
}

func (c claimed) PublicKey() ssh.PublicKey { return c.public }

func TestKeysAreBoundToTheirNames(t *testing.T) {
	teacher, first, second, nameless, fenced := newKey(t), newKey(t), newKey(t), newKey(t), newKey(t)
	config := testConfig(t)
	config.Teachers = writeLines(t, teacher.line("teacher"))
	config.Roster = writeLines(t, "# the class", "ssh-ed25519 cut-short student4", nameless.line(""), first.line("Student1")+"\r",
		`from="192.0.2.1" `+fenced.line("student3"), first.line("student5"), second.line("student2"))
	c := serve(t, config)
	for _, problem := range []string{
		`line=2 reason="it is not a public key`, `line=3 reason="it has no name`,
		`line=5 reason="the option from`, `line=6 reason="the same key`,
	} {
		wantIn(t, c.log.String(), problem)
	}
	c.join("student1", first.auth()).sees("who", "student1 teacher=false kept=true")
	c.join("teacher", second.auth()).sees("who", "student2 teacher=false kept=true")
	c.join("anyone", ssh.PublicKeys(newKey(t), teacher)).sees("who", "teacher teacher=true kept=true")

	c.refuses("", "student3", fenced.auth())
	c.refuses("", "student1", nameless.auth())
	c.refuses("", "teacher", ssh.PublicKeys(claimed{second.Signer, teacher.PublicKey()}))
	for _, name := range []string{"teacher", "STUDENT1", "student3", "student4"} {
		c.refuses("joins by its key", name, signingUp())
	}
}

func TestKeyHoldersWorkStaysClosedWithoutTheRoster(t *testing.T) {
	student, teacher, config := newKey(t), newKey(t), testConfig(t)
	config.Roster, config.Teachers = writeLines(t, student.line("student1")), writeLines(t, teacher.line("teacher"))
	c := serve(t, config)
	c.join("", student.auth())
	c.join("", teacher.auth())
	c.stop()
	config.Roster, config.Teachers = "", ""
	c = serve(t, config)
	c.refuses("joins by its key", "student1", signingUp())
	c.refuses("joins by its key", "teacher", signingUp())
}

func TestKeyAddedWhileServingEndsThePassword(t *testing.T) {
	t.Parallel()
	student, config := newKey(t), testConfig(t)
	config.Roster = writeLines(t, "# nobody yet")
	c := serve(t, config)
	lab := c.join("student1", signingUp()).start(true, "wait")
	check(t, os.WriteFile(config.Roster, []byte(student.line("student1")), 0o600))
	c.refuses("joins by its key", "student1", typing(password))
	c.join("student1", student.auth())
	lab.endsWith(t, "now joins by its key")
	check(t, os.WriteFile(config.Roster, nil, 0o600))
	c.refuses("joins by its key", "student1", student.auth(), typing(password))
}

func TestKeysOnly(t *testing.T) {
	student, config := newKey(t), testConfig(t)
	config.Roster, config.KeysOnly, config.ClassCode = writeLines(t, student.line("student1")), true, ""
	c := serve(t, config)
	c.join("student1", student.auth())
	c.refuses("listed keys only", "student2", signingUp())
	if strings.Contains(c.slide, "code") {
		t.Errorf("the slide offers a code:\n%s", c.slide)
	}
}

func TestGuestsKeepNothingAndOpenNothing(t *testing.T) {
	t.Parallel()
	config := testConfig(t)
	c := serve(t, config)
	c.join("student1", signingUp()).put("mine", "work")
	c.stop()

	config.Open, config.ClassCode = true, ""
	c = serve(t, config)
	first, second := c.join("student1"), c.join("student1")
	first.sees("who", "guest-1 teacher=false kept=false")
	first.put("note", "a guest's")
	first.sees("cat note", "a guest's")
	wantIn(t, first.run("cat mine").stderr, "mine")
	wantIn(t, second.run("cat note").stderr, "note")
	c.stop()
	check(t, filepath.WalkDir(c.state, func(path string, e fs.DirEntry, err error) error {
		if err == nil && e.Name() == "note" {
			t.Errorf("%s was kept", path)
		}
		return err
	}))
}

func TestOpenClassStillKnowsKeysAndPasswords(t *testing.T) {
	t.Parallel()
	teacher, config := newKey(t), testConfig(t)
	config.Open, config.Teachers = true, writeLines(t, teacher.line("teacher"))
	c := serve(t, config)
	c.join("guest").sees("who", "guest-1 teacher=false kept=false")
	c.join("visitor", typing("")).sees("who", "guest-2 teacher=false kept=false")
	c.join("student1", signingUp()).sees("who", "student1 teacher=false kept=true")
	c.stop()

	config.ClassCode = ""
	c = serve(t, config)
	c.join("teacher", ssh.PublicKeys(newKey(t), teacher)).sees("who", "teacher teacher=true kept=true")
	c.join("teacher", typing()).sees("who", "guest-1 teacher=false kept=false")
	c.join("student1", newKey(t).auth()).sees("who", "guest-2 teacher=false kept=false")
}

func TestOneStudentsWrongGuessesLeaveTheAddressOpen(t *testing.T) {
	t.Parallel()
	c := serve(t, testConfig(t))
	for i := range 40 {
		c.refuses("not the class code", fmt.Sprint("guesser", i/5), typing("a guess"))
	}
	c.join("student1", signingUp())
}

func TestKeyAndCodeSurviveARestart(t *testing.T) {
	t.Parallel()
	config := testConfig(t)
	config.ClassCode = ""
	c := serve(t, config)
	shown := regexp.MustCompile(`(?s)^Join: +ssh -p \d+ YOUR-NAME@127.0.0.1\n` +
		`(Host key: +SHA256:.*Class code: +(\w{4}-\w{4})\n)$`).FindStringSubmatch(c.slide)
	if shown == nil {
		t.Fatalf("the slide is\n%s", c.slide)
	}
	if _, err := server.New(t.Context(), config); !errors.Is(err, state.ErrBusy) {
		t.Errorf("a second server on the same folder: %v", err)
	}
	c.stop()
	c = serve(t, config)
	wantIn(t, c.slide, shown[1])
	c.join("student1", typing(shown[2], password, password))
}

func TestPlainPasswordOpensExistingAccountsOnly(t *testing.T) {
	t.Parallel()
	config, _ := rosterConfig(t)
	c := serve(t, config)
	c.refuses("join once with ssh", "student3", ssh.Password(code))
	c.refuses("joins by its key", "student1", ssh.Password(password))
	c.join("student3", ssh.Password(password), signingUp()) // a client that tries this method first can still sign up
	c.refuses("not the password", "student3", ssh.Password("wrong horse"))
	c.join("Student3", ssh.Password(password)).sees("who", "student3 teacher=false kept=true")
	temporary := must(server.Administer(c.dir(), server.Request{Action: server.ResetPassword, Name: "student3"}))(t).Password
	c.refuses("this password is temporary", "student3", ssh.Password(temporary))
	if log := c.log.String(); strings.Contains(log, "horse") || strings.Contains(log, temporary) {
		t.Errorf("the log holds a password:\n%s", log)
	}
}

func TestRestrictedKeysGetNoTerminal(t *testing.T) {
	config := testConfig(t)
	allowed := map[string]bool{"restrict": false, "no-pty": false, "pty,restrict": false, "restrict,pty": true, "no-user-rc": true}
	keys := map[string]key{}
	var lines []string
	for options := range allowed {
		keys[options] = newKey(t)
		lines = append(lines, options+" "+keys[options].line("student1"))
	}
	config.Roster = writeLines(t, lines...)
	c := serve(t, config)
	for options, want := range allowed {
		p := c.join("", keys[options].auth())
		session := p.session(false)
		if got := session.RequestPty("xterm", 24, 80, nil) == nil; got != want {
			t.Errorf("with %s, a terminal is granted: %t", options, got)
		}
		wantIn(t, p.runIn(session, "echo runs", "").stdout, "runs")
	}
}

func TestADefaultCommentDoesNotJoinTwoPeople(t *testing.T) {
	t.Parallel()
	for comment, shared := range map[string]bool{
		"student1": true, "student1@example.edu": true,
		"user@laptop": false, "me@MacBook-Air.local": false, "root@host.example.edu": false, "rsa-key-20270101": false,
	} {
		first, second, config := newKey(t), newKey(t), testConfig(t)
		config.Roster = writeLines(t, first.line(comment), first.line(comment), second.line(comment))
		c := serve(t, config)
		c.join("", first.auth())
		if _, _, err := c.dial("", second.auth()); shared != (err == nil) {
			t.Errorf("the second key of %s: %v", comment, err)
		}
		if !shared {
			wantIn(t, c.log.String(), "lines 2 and 3 both have the default comment")
		}
	}
}
