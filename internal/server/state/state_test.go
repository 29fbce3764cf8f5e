package state

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

func lockedDir(t *testing.T) *Dir {
	d, err := Create(filepath.Join(t.TempDir(), "class"))
	check(t, err)
	unlock, err := d.Lock()
	check(t, err)
	t.Cleanup(unlock)
	return d
}

func TestOnlyAKnownFormatOpens(t *testing.T) {
	for content, want := range map[string]string{"": "there is no class", "one\n": "is damaged", "0\n": "is damaged", "2\n": "upgrade"} {
		path := t.TempDir()
		check(t, os.WriteFile(filepath.Join(path, formatFile), []byte(content), 0o600))
		_, err := Open(path)
		wantError(t, err, want)
	}
}

func TestCreateTakesOverNoOtherFolder(t *testing.T) {
	for _, name := range []string{studentsDir, staffDir, scratchDir} {
		path := t.TempDir()
		check(t, os.Mkdir(filepath.Join(path, name), 0o700))
		_, err := Create(path)
		wantError(t, err, "not a class's folder")
	}
}

func TestOneHolderOfTheLockEmptiesScratch(t *testing.T) {
	d, err := Create(t.TempDir())
	check(t, err)
	unlock, err := d.Lock()
	check(t, err)
	guest := d.Scratch()
	check(t, os.Mkdir(string(guest), 0o700))
	if _, err := d.Lock(); !errors.Is(err, ErrBusy) || !guest.Exists() {
		t.Errorf("a second lock gives %v, and the guest's folder exists: %t", err, guest.Exists())
	}
	unlock()
	unlock, err = d.Lock()
	check(t, err)
	defer unlock()
	if guest.Exists() {
		t.Error("a guest's folder outlived a restart")
	}
}

func TestNames(t *testing.T) {
	longest := strings.Repeat("a", 64)
	for given, want := range map[string]string{
		"Student1": "student1", "a.b-c@d_": "a.b-c@d_", "guests": "guests", "console": "console", longest: longest,
	} {
		if got, err := Name(given); got != want || err != nil {
			t.Errorf("Name(%q) = %q, %v", given, got, err)
		}
	}
	for _, given := range []string{
		"", ".", "..", "a/b", `a\b`, "a.", "-a", "a b", "a\n", "NUL", "com1.txt", "Guest", "guest-12", "\u212a", longest + "a",
	} {
		if got, err := Name(given); err == nil {
			t.Errorf("Name(%q) = %q", given, got)
		}
	}
}

func TestEnrolAndRemove(t *testing.T) {
	d, first := lockedDir(t), Password{Hash: "first"}
	check(t, d.Enrol("student2", first))
	check(t, d.Enrol("student1", first))
	if err := d.Enrol("student1", Password{Hash: "second"}); !errors.Is(err, ErrTaken) {
		t.Errorf("a second enrolment gives %v", err)
	}
	if got, err := d.Student("student1").Password(); got != first || err != nil {
		t.Errorf("the password is %v (%v)", got, err)
	}
	check(t, os.Mkdir(d.join(studentsDir, "not a name"), 0o700))
	if names, err := d.Students(); !slices.Equal(names, []string{"student1", "student2"}) || err != nil {
		t.Errorf("the students are %q (%v)", names, err)
	}
	check(t, d.Remove("student1"))
	_, err := d.Known("student1")
	wantError(t, err, "no student named student1")
	if name, err := d.Known("STUDENT2"); name != "student2" || err != nil {
		t.Errorf("the other student is %q (%v)", name, err)
	}
	if left, err := os.ReadDir(d.join(scratchDir)); len(left) > 0 || err != nil {
		t.Errorf("scratch holds %v (%v)", left, err)
	}
}

func TestResetAndDropPassword(t *testing.T) {
	d := lockedDir(t)
	check(t, d.Enrol("student1", Password{Hash: "old"}))
	account := d.Student("student1")
	text, err := account.ResetPassword()
	check(t, err)
	stored, err := account.Password()
	check(t, err)
	if !stored.Temporary || !stored.Matches(text) || stored.Matches(text+"x") {
		t.Errorf("after a reset to %q the password is %+v", text, stored)
	}
	check(t, account.DropPassword())
	if stored, err = account.Password(); stored != (Password{}) || stored.Matches("") || err != nil {
		t.Errorf("a dropped password is %+v (%v)", stored, err)
	}
	check(t, os.WriteFile(account.passwordFile(), []byte("{"), 0o600))
	_, err = account.Password()
	wantError(t, err, "password.json")
}

func TestSecretsAreMadeOnceAndKeptPrivate(t *testing.T) {
	d := lockedDir(t)
	secrets := func() (code, key string) {
		code, err := d.ClassCode("")
		check(t, err)
		signer, err := d.HostKey()
		check(t, err)
		return code, string(signer.PublicKey().Marshal())
	}
	code, key := secrets()
	if codeAgain, keyAgain := secrets(); codeAgain != code || keyAgain != key || !regexp.MustCompile(`^\w{4}-\w{4}$`).MatchString(code) {
		t.Errorf("the code was %q and is %q, or the key changed", code, codeAgain)
	}
	for _, bad := range []string{" - ", "a\x1b", strings.Repeat("a", 65)} {
		_, err := d.ClassCode(bad)
		wantError(t, err, "64 printable characters")
	}
	_, err := d.ClassCode("Kernel Trick")
	check(t, err)
	if code, _ = secrets(); FoldCode(code) != FoldCode("kernel-TRICK") {
		t.Errorf("the chosen code became %q", code)
	}
	for _, name := range []string{codeFile, hostKeyFile} {
		info, err := os.Stat(d.join(name))
		check(t, err)
		if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has the mode %v", name, info.Mode())
		}
	}
}

func TestDamagedWorkHidesNoOtherStudent(t *testing.T) {
	path := filepath.Join(t.TempDir(), "class")
	check(t, os.CopyFS(path, os.DirFS("../../../testdata/server/v1")))
	d, err := Open(path)
	check(t, err)
	work := d.Student("student0").Work()
	check(t, os.MkdirAll(work, 0o700))
	check(t, os.WriteFile(filepath.Join(work, "state.json"), []byte("{"), 0o600))
	all, err := d.Work()
	check(t, err)
	if len(all) != 3 || all[0].Err == nil || all[1].State.Step != "why-xor" || all[2].Err != nil {
		t.Errorf("the work is %+v", all)
	}
}
