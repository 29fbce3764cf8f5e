package files_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"kernellab/internal/base/files"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func home(t *testing.T) string {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv("USERPROFILE", dir)
	return dir
}

func content(t *testing.T, name string) string {
	t.Helper()
	f, err := files.Local{}.Open(name)
	must(t, err)
	data, err := io.ReadAll(f)
	must(t, errors.Join(err, f.Close()))
	return string(data)
}

func TestWriteReplacesAndLeavesNothingBehind(t *testing.T) {
	folder, dir := files.Local{}, home(t)
	must(t, folder.WriteFile("~/b.txt", []byte("a long first version")))
	must(t, folder.WriteFile("~/b.txt", []byte("second")))
	t.Chdir(dir)
	must(t, folder.WriteFile("~a.txt", nil))
	if got := content(t, filepath.Join(dir, "b.txt")); got != "second" {
		t.Errorf("content = %q", got)
	}
	entries, err := folder.ReadDir("~")
	must(t, err)
	if len(entries) != 2 || entries[0].Name() != "b.txt" || entries[1].Name() != "~a.txt" {
		t.Errorf("entries = %v", entries)
	}
}

func TestWriteKeepsLinksModesAndOpenReaders(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links and modes are Unix's")
	}
	folder, dir := files.Local{}, home(t)
	target := filepath.Join(dir, "target")
	must(t, os.WriteFile(target, []byte("old"), 0o600))
	must(t, os.Symlink(target, filepath.Join(dir, "link")))
	reader, err := folder.Open(target)
	must(t, err)

	must(t, folder.WriteFile("~/link", []byte("new")))
	old, err := io.ReadAll(reader)
	must(t, errors.Join(err, reader.Close()))
	info, err := os.Stat(target)
	must(t, err)
	if got := content(t, target); got != "new" || string(old) != "old" || info.Mode().Perm() != 0o600 {
		t.Errorf("content %q with mode %v; the earlier reader saw %q", got, info.Mode(), old)
	}
}

func TestErrorsNameTheUsersPath(t *testing.T) {
	folder, dir := files.Local{}, home(t)
	must(t, os.Mkdir(filepath.Join(dir, "sub"), 0o700))
	_, openMissing := folder.Open("~/none/a")
	_, openDir := folder.Open("~/sub")
	_, listMissing := folder.ReadDir("~/none/a")
	for _, err := range []error{openMissing, listMissing, folder.WriteFile("~/none/a", nil)} {
		if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), " ~/none/a: ") || strings.Contains(err.Error(), dir) {
			t.Errorf("error for a missing path = %v", err)
		}
	}
	for _, err := range []error{openDir, folder.WriteFile("~/sub", nil)} {
		if err == nil || !strings.HasSuffix(err.Error(), " ~/sub: is a directory") {
			t.Errorf("error for a directory = %v", err)
		}
	}
}

func TestALinkToNothingIsWrittenThrough(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("sub", 0o700))
	if os.Symlink("../target", "sub/link") != nil {
		t.Skip("there are no links here")
	}
	must(t, files.Local{}.WriteFile("sub/link", []byte("new")))
	if got := content(t, "target"); got != "new" {
		t.Errorf("content = %q", got)
	}
}

// Whoever holds Busy, as a process does before it ends on a signal, finds no temporary file.
func TestBusyIsHeldWhileATemporaryFileExists(t *testing.T) {
	dir, folder := t.TempDir(), files.Local{Busy: new(sync.Mutex)}
	written := make(chan error)
	go func() {
		target, err := files.Target{Name: filepath.Join(dir, "file"), Kind: files.Table()}, error(nil)
		for range 20 {
			err = errors.Join(err, target.Write(folder, []byte("a,b\n")))
		}
		written <- err
	}()
	for {
		select {
		case err := <-written:
			must(t, err)
			return
		default:
		}
		folder.Busy.Lock()
		left, _ := filepath.Glob(filepath.Join(dir, ".*"))
		folder.Busy.Unlock()
		if left != nil {
			t.Errorf("found %v", left)
		}
	}
}
