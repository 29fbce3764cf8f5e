package server_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kernellab/internal/server"
	"kernellab/internal/server/state"
)

func (c *class) do(action server.Action, name string) error {
	_, err := server.Administer(c.dir(), server.Request{Action: action, Name: name})
	return err
}

func TestARemovedStudentComesBackWhole(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	c := serve(t, config)
	c.join("student3", signingUp()).put("mine", "first")
	check(t, c.do(server.Remove, "student3"))
	check(t, c.do(server.Restore, "Student3"))
	c.join("", keys[2].auth()).sees("roll", "student3:false: ")
	c.join("student3", typing(password)).sees("cat mine", "first")

	check(t, c.do(server.Remove, "student3"))
	c.join("student3", signingUp()).put("mine", "second")
	wantIn(t, fmt.Sprint(c.do(server.Restore, "student3")), "--force")
	for _, want := range []string{"first", "second"} {
		must(server.Administer(c.dir(), server.Request{Action: server.Restore, Name: "student3", Force: true}))(t)
		c.join("student3", typing(password)).sees("cat mine", want)
	}

	check(t, c.do(server.Erase, "student3"))
	wantIn(t, fmt.Sprint(c.do(server.Restore, "student3")), "no student named student3 has been removed")
	wantIn(t, fmt.Sprint(c.do(server.Erase, "student3")), "no student named student3")
	if left, _ := filepath.Glob(filepath.Join(c.state, "*", "student3")); left != nil {
		t.Errorf("%q is left", left)
	}
}

func TestArchiveEndsATerm(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	config.State = sample(t)
	c := serve(t, config)
	lab, teacher := c.join("", keys[1].auth()).start(true, "wait"), c.join("", keys[2].auth())
	before := succeed(t, kernellab(t, "class", "report", "--state", c.state))
	succeed(t, kernellab(t, "class", "archive", "autumn", "--state", c.state))
	lab.endsWith(t, "the teacher has ended the term")
	teacher.sees("roll", "")
	if after := succeed(t, kernellab(t, "class", "report", "--state", c.dir().Archived("autumn"))); after != before {
		t.Errorf("the archive reports\n%s\nnot\n%s", after, before)
	}
	if o := c.join("", keys[1].auth()).run("cat points.csv"); o.status == 0 { // joining checks the host key
		t.Errorf("the new term has the old file: %+v", o)
	}
	wantIn(t, fmt.Sprint(c.do(server.Archive, "autumn")), "already")
	wantIn(t, fmt.Sprint(c.do(server.Archive, "../autumn")), "cannot name a term")
}

func TestRemoveOnARunningServer(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	config.State = filepath.Join(config.State, strings.Repeat("long", 30)) // too long for a socket's path
	c := serve(t, config)
	student := c.join("student3", signingUp())
	student.put("mine", "work")
	lab, other := student.start(true, "wait"), c.join("", keys[0].auth())
	other.put("mine", "other work")

	check(t, c.do(server.Remove, "Student3"))
	lab.endsWith(t, "the teacher has removed your account")
	if c.dir().Student("student3").Exists() {
		t.Error("the student's folder is still there")
	}
	c.join("", keys[2].auth()).sees("roll", "")
	other.sees("cat mine", "other work")
	c.refuses("not the class code", "student3", typing(password))
	if o := c.join("student3", signingUp()).run("cat mine"); o.status == 0 {
		t.Errorf("the new account has the old file: %+v", o)
	}
	for _, name := range []string{"nobody", "..", "../staff/teacher"} {
		if c.do(server.Remove, name) == nil {
			t.Errorf("%s was removed", name)
		}
	}
}

func TestResetKeepsTheWorkFromClassmates(t *testing.T) {
	t.Parallel()
	c := serve(t, testConfig(t))
	student := c.join("student1", signingUp())
	student.put("mine", "work")
	lab := student.start(true, "wait")
	temporary := must(server.Administer(c.dir(), server.Request{Action: server.ResetPassword, Name: "student1"}))(t).Password
	lab.endsWith(t, "the teacher has reset your password")

	c.refuses("not the password", "student1", signingUp())
	c.refuses("not the password", "student1", typing(password))
	c.join("student1", typing(temporary, "another horse", "another horse")).sees("cat mine", "work")
	c.refuses("not the password", "student1", typing(temporary))
	c.join("student1", typing("another horse"))
	if strings.Contains(c.log.String(), temporary) {
		t.Error("the log holds the temporary password")
	}
	c.stop()
	check(t, c.do(server.Remove, "student1"))
	if names := must(c.dir().Students())(t); len(names) > 0 {
		t.Errorf("removal without a server left %q", names)
	}
}

// sample copies the class that format 1 wrote. It has no host key, which does not belong in a repository.
func sample(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "class")
	check(t, os.CopyFS(path, os.DirFS("../../testdata/server/v1")))
	return path
}

func TestFormat1StillOpens(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	config.State, config.Roster, config.ClassCode = sample(t), "", ""
	c := serve(t, config)
	wantIn(t, c.slide, "k7m2-x9qd")
	c.join("", keys[2].auth()).sees("roll", "student1:false:why-xor student2:false: ")
	wantIn(t, c.join("student1", typing(password)).run("cat points.csv").stdout, "x,y,class")
	c.refuses("joins by its key", "student2", typing("k7m2-x9qd", password, password))
}

func TestFoldersThatAreNotOpened(t *testing.T) {
	newer := sample(t)
	check(t, os.WriteFile(filepath.Join(newer, "format"), []byte("2\n"), 0o600))
	foreign := t.TempDir()
	check(t, os.Mkdir(filepath.Join(foreign, "scratch"), 0o700))
	for path, want := range map[string]string{newer: "upgrade", foreign: "not a class's folder"} {
		if _, err := state.Create(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
