package files_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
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
