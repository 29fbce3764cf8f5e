package home

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pkg/sftp"

	"kernellab/internal/base/files"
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

// testFolder lies beside a file named secret.
func testFolder(t *testing.T) (f *Folder, dir string) {
	outer := t.TempDir()
	check(t, os.WriteFile(filepath.Join(outer, "secret"), []byte("secret"), 0o600))
	dir = filepath.Join(outer, "files")
	f, err := Open(dir, Quota{Bytes: 1 << 20, Entries: 4}, new(Shared))
	check(t, err)
	t.Cleanup(func() {
		check(t, f.Close())
		if beside, _ := os.ReadDir(outer); len(beside) != 2 {
			t.Errorf("beside the folder are %v", beside)
		}
		if secret, _ := os.ReadFile(filepath.Join(outer, "secret")); string(secret) != "secret" {
			t.Errorf("the file beside the folder holds %q", secret)
		}
		if pending, _ := filepath.Glob(filepath.Join(dir, pendingPrefix+"*")); len(pending) > 0 {
			t.Errorf("drafts were left: %q", pending)
		}
	})
	return f, dir
}

func wantContent(t *testing.T, f *Folder, name, want string) {
	t.Helper()
	r, err := f.Open(name)
	check(t, err)
	got, err := io.ReadAll(r)
	if check(t, errors.Join(err, r.Close())); string(got) != want {
		t.Errorf("%s holds %.40q, want %.40q", name, got, want)
	}
}

func TestEverySpellingStaysInside(t *testing.T) {
	f, dir := testFolder(t)
	check(t, f.WriteFile("my γ.csv", []byte("mine")))
	for _, name := range []string{"/my γ.csv", "~/my γ.csv", "./x/../my γ.csv"} {
		wantContent(t, f, name, "mine")
	}
	names := []string{"../secret", "/../secret", "~/../secret", "a/../../secret", `..\secret`, filepath.Join(dir, "../secret"),
		"a\x1b[2J", "a\nb", "a\u202e", "a\xff", "a\x00", ".KERNELLAB-x", strings.Repeat("a/", 300)}
	if os.Symlink("../secret", filepath.Join(dir, "link")) == nil {
		check(t, os.Symlink("..", filepath.Join(dir, "up")))
		names = append(names, "link", "up/secret", "up")
	}
	for _, name := range names {
		_, openErr := f.Open(name)
		_, listErr := f.ReadDir(name)
		for _, err := range []error{openErr, listErr, f.WriteFile(name, nil)} {
			if err == nil || strings.ContainsAny(err.Error(), "\x1b\n\u202e") || strings.Count(err.Error(), dir) > strings.Count(name, dir) {
				t.Errorf("%.40q: %v", name, err)
			}
		}
	}
	if entries, err := f.ReadDir("~"); err != nil || len(entries) != 1 {
		t.Errorf("the folder lists %v (%v)", entries, err)
	}
	if _, err := f.Open("absent"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestQuotaLosesNothing(t *testing.T) {
	f, _ := testFolder(t)
	most := strings.Repeat("x", 1<<20-3)
	check(t, f.WriteFile("small", []byte("old")))
	check(t, f.WriteFile("large", []byte(most)))
	wantError(t, f.WriteFile("small", []byte("four")), "at most 1 MiB")
	wantContent(t, f, "small", "old")
	check(t, f.WriteFile("large", []byte(strings.ToUpper(most))))

	check(t, f.WriteFile("third", nil))
	check(t, f.mkdir("fourth"))
	wantError(t, f.WriteFile("fourth/fifth", nil), "at most 4 files")
	wantError(t, f.mkdir("fifth"), "at most 4 files")
	check(t, f.WriteFile("small", []byte("new")))
}

func TestQuotaHoldsAgainstWritersAtOnce(t *testing.T) {
	f, _ := testFolder(t)
	var writers sync.WaitGroup
	for _, name := range []string{"a", "b", "c", "d"} {
		writers.Go(func() { _ = f.WriteFile(name, make([]byte, 600<<10)) })
	}
	writers.Wait()
	if entries, err := f.ReadDir("."); err != nil || len(entries) != 1 {
		t.Errorf("the folder holds %v (%v), and has room for one", entries, err)
	}
}

// connect returns a client, and a function that drops it and returns what the server explained.
func connect(t *testing.T, f *Folder) (*sftp.Client, func() string) {
	near, far := net.Pipe()
	var explained bytes.Buffer
	var serving sync.WaitGroup
	serving.Go(func() {
		_ = f.Serve(far, far, &explained)
		_ = far.Close()
	})
	client, err := sftp.NewClientPipe(near, near)
	check(t, err)
	drop := func() string {
		_ = client.Close()
		serving.Wait()
		return explained.String()
	}
	t.Cleanup(func() { drop() })
	return client, drop
}

func send(client *sftp.Client, name string, flags int, content string, at int64) error {
	file, err := client.OpenFile(name, os.O_WRONLY|flags)
	if err != nil {
		return err
	}
	_, err = file.WriteAt([]byte(content), at)
	return errors.Join(err, file.Close())
}

func TestSFTPChangesFiles(t *testing.T) {
	f, _ := testFolder(t)
	client, _ := connect(t, f)
	check(t, client.Mkdir("data"))
	check(t, send(client, "data/a", os.O_CREATE, "first half", 0))
	check(t, send(client, "data/a", 0, ", resumed", 10))
	check(t, send(client, "b", os.O_CREATE, "other", 0))
	if client.Rename("data/a", "b") == nil || send(client, "b", os.O_CREATE|os.O_EXCL, "", 0) == nil {
		t.Error("an existing file was replaced unasked")
	}
	check(t, client.PosixRename("data/a", "b"))
	check(t, client.RemoveDirectory("data"))
	file, err := client.Open("b")
	check(t, err)
	if got, err := io.ReadAll(file); err != nil || string(got) != "first half, resumed" {
		t.Errorf("b holds %q (%v)", got, err)
	}
	check(t, f.WriteFile("b", []byte("replaced")))
	_, err = file.ReadAt(make([]byte, 4), 0)
	wantError(t, err, "replaced during the download")
	check(t, client.Remove("b"))
	if left, err := client.ReadDir("/"); err != nil || len(left) != 1 || left[0].Name() != previousDir {
		t.Errorf("the folder holds %v (%v)", left, err)
	}
}

func TestSFTPStaysInside(t *testing.T) {
	f, _ := testFolder(t)
	client, _ := connect(t, f)
	if _, err := client.Open("../secret"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("opening ../secret: %v", err)
	}
	check(t, send(client, "../../secret", os.O_CREATE, "mine", 0))
	check(t, client.Rename("secret", "../moved"))
	wantContent(t, f, "moved", "mine")
	wantError(t, client.Symlink("../secret", "link"), "only regular files")
	wantError(t, client.Link("moved", "link"), "only regular files")
	if client.RemoveDirectory("/") == nil || client.Truncate("moved", 1<<40) == nil {
		t.Error("the folder was removed, or a file stretched")
	}
}

func TestFailedUploadsLeaveTheOldFile(t *testing.T) {
	f, _ := testFolder(t)
	check(t, f.WriteFile("a", []byte("old")))
	client, drop := connect(t, f)
	wantError(t, send(client, "a", os.O_TRUNC, strings.Repeat("x", 1<<20+1), 0), "at most 1 MiB")
	for _, hole := range []int64{1 << 40, math.MaxInt64, -1} {
		if send(client, "a", os.O_TRUNC, "x", hole) == nil {
			t.Errorf("a write at %d passed", hole)
		}
	}
	unfinished, err := client.Create("a")
	check(t, err)
	_, err = unfinished.Write([]byte("half"))
	check(t, err)
	for err == nil {
		_, err = client.Open("/a")
	}
	wantError(t, err, "files may be open at once")
	if explained := drop(); !strings.Contains(explained, "kernellab: write /a: your folder holds at most 1 MiB") {
		t.Errorf("the user was told %q", explained)
	}
	wantContent(t, f, "a", "old")
}

func TestATargetIsCheckedAndAProtectedFileStays(t *testing.T) {
	dir := t.TempDir()
	f, err := Open(dir, Quota{Bytes: 100, Entries: 4}, &Shared{})
	check(t, err)
	defer func() { check(t, f.Close()) }()
	check(t, f.WriteFile("data.csv", []byte("a,b\n")))
	check(t, f.CheckWrite("data.csv"))
	check(t, f.CheckWrite("new"))
	wantError(t, files.Target{Name: "data.csv", Kind: files.Model()}.Check(f), "not a model")
	wantError(t, files.Target{Name: "~/data.csv", Replace: files.AnyKind, Inputs: []string{"data.csv"}}.Check(f), "would overwrite")
	check(t, os.Chmod(filepath.Join(dir, "data.csv"), 0o400))
	wantError(t, f.WriteFile("data.csv", nil), "write-protected")
	data, err := os.ReadFile(filepath.Join(dir, "data.csv"))
	if entries, _ := os.ReadDir(dir); err != nil || len(entries) != 1 || string(data) != "a,b\n" {
		t.Errorf("the folder holds %v, and the file %q", entries, data)
	}
}
