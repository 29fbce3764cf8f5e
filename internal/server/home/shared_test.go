package home

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"kernellab/internal/base/files"
	"kernellab/internal/server/shared"
)

func tree(namesAndContents ...string) *shared.File {
	root := shared.NewDir()
	for i := 0; i < len(namesAndContents); i += 2 {
		root.Add(namesAndContents[i], []byte(namesAndContents[i+1]), time.Now())
	}
	return root
}

func TestSharedFilesCannotBeChangedOrReplaced(t *testing.T) {
	f, dir := testFolder(t)
	f.shared.Class.Replace(tree("week1/sonar.csv", "the teacher's"))
	f.shared.Course.Replace(tree("sonar.csv", "the course's"))
	check(t, f.WriteFile("mine", []byte("mine")))
	client, _ := connect(t, f)
	const name = "class/week1/sonar.csv"
	for what, err := range map[string]error{
		"write":              send(client, name, os.O_CREATE|os.O_TRUNC, "x", 0),
		"append":             send(client, "~/"+name, os.O_APPEND, "x", 0),
		"add":                send(client, "mine/../class/new", os.O_CREATE, "x", 0),
		"truncate":           client.Truncate(name, 0),
		"chmod":              client.Chmod(name, 0o666),
		"remove":             client.Remove(name),
		"remove the folder":  client.RemoveDirectory("class"),
		"make a directory":   client.Mkdir("class/new"),
		"rename":             client.Rename(name, "taken"),
		"rename the folder":  client.Rename("class", "taken"),
		"replace":            client.PosixRename("mine", name),
		"replace the folder": client.PosixRename("mine", "class"),
	} {
		if !errors.Is(err, fs.ErrPermission) {
			t.Errorf("%s gives %v", what, err)
		}
	}
	for _, spelling := range []string{name, "/" + name, "~class/week1/sonar.csv", "~course/sonar.csv"} {
		wantError(t, f.WriteFile(spelling, nil), "cannot be changed")
	}
	for _, name := range []string{"~class", "~course"} {
		for _, err := range []error{client.Mkdir(name), send(client, name, os.O_CREATE, "x", 0), client.Rename("mine", name)} {
			if !errors.Is(err, fs.ErrPermission) {
				t.Errorf("making %s gives %v", name, err)
			}
		}
	}
	check(t, os.Mkdir(filepath.Join(dir, "~course"), 0o700))
	check(t, send(client, "~course/sonar.csv", os.O_CREATE, "iris", 0))
	wantContent(t, f, "~course/sonar.csv", "the course's")
	wantContent(t, f, "./~course/sonar.csv", "iris")
	wantContent(t, f, name, "the teacher's")
	file, err := client.Open(name)
	check(t, err)
	if got, err := io.ReadAll(file); string(got) != "the teacher's" || err != nil {
		t.Errorf("the download is %q (%v)", got, err)
	}
	if _, err := f.Open("~class/../../secret"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a path out of the class's files gives %v", err)
	}
}

func TestSharedFilesHideNothingStored(t *testing.T) {
	dir, common := t.TempDir(), new(Shared)
	check(t, os.Mkdir(filepath.Join(dir, "class"), 0o700))
	check(t, os.WriteFile(filepath.Join(dir, "class", "a.csv"), []byte("mine"), 0o600))
	common.Class.Replace(tree("a.csv", "the teacher's", "b.csv", "first"))
	f, err := Open(dir, Quota{Bytes: 100, Entries: 9}, common)
	check(t, err)
	defer func() { check(t, f.Close()) }()
	wantContent(t, f, "class/a.csv", "mine")
	wantContent(t, f, "class-2/a.csv", "the teacher's")
	wantContent(t, f, "~class/a.csv", "the teacher's")
	if listed, err := f.ReadDir("/"); err != nil || len(listed) != 2 || listed[1].Name() != "class-2" {
		t.Errorf("the folder lists %v (%v)", listed, err)
	}

	common.Class.Replace(tree("a.csv", "the teacher's", "b.csv", "second"))
	for name, want := range map[string]files.SharedFile{
		"class/a.csv":   {},
		"class-2/a.csv": {Name: "~class/a.csv", Version: 1},
		"class-2/b.csv": {Name: "~class/b.csv", Version: 2},
	} {
		if got, _ := files.Shared(files.WithMemory(f, "-", nil), name); got != want {
			t.Errorf("%s is shared as %+v, want %+v", name, got, want)
		}
	}
}
