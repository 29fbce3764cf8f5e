// Package state is the server's folder on disk:
//
//	format            the layout's version
//	host_key, class_code, lessons_path, files_path
//	course.lesson     a copy of the teacher's course as last served
//	students/NAME/    password.json (absent for a key holder), entries.json (the teacher's), work/ (a store), files/
//	removed/NAME/N/   the same, as it was at the student's Nth removal
//	archive/TERM/     a class of its own, with the students of a term that has ended
//	staff/NAME/       work/, files/
//	scratch/          guests' folders and whatever is on its way in or out; emptied at each start
//
// Anyone may read it at any time. Only the holder of its lock changes it.
package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"kernellab/internal/base/files"
)

const format = 1

const (
	formatFile  = "format"
	hostKeyFile = "host_key"
	codeFile    = "class_code"
	lessonsFile = "lessons_path"
	filesFile   = "files_path"
	courseFile  = "course.lesson"
	controlFile = "control_path"
	lockFile    = "serve.lock"
	studentsDir = "students"
	removedDir  = "removed"
	archiveDir  = "archive"
	staffDir    = "staff"
	scratchDir  = "scratch"
)

// ErrBusy says that another process holds the folder's lock.
var ErrBusy = errors.New("another kernellab is serving this class")

// Dir is a class's folder.
type Dir struct{ path string }

// Open opens an existing class.
func Open(path string) (*Dir, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	d := &Dir{absolute}
	text, err := d.read(formatFile)
	if err != nil {
		return nil, err
	}
	switch version, err := strconv.Atoi(text); {
	case text == "":
		return nil, noClassError{path}
	case err != nil || version < 1:
		return nil, fmt.Errorf("%s is damaged: it should hold the number %d", d.join(formatFile), format)
	case version > format:
		return nil, fmt.Errorf("%s is in format %d and this kernellab reads format %d: upgrade it", path, version, format)
	}
	return d, nil
}

type noClassError struct{ path string }

func (e noClassError) Error() string {
	return "there is no class in " + e.path + ": give the --state that kernellab serve uses"
}

// Create opens a class, and begins one if path has none.
func Create(path string) (*Dir, error) {
	d, err := Open(path)
	if _, isNew := errors.AsType[noClassError](err); !isNew {
		return d, err
	}
	// Somebody else's folders of these names would be taken over, and one of them emptied.
	for _, name := range []string{studentsDir, staffDir, scratchDir} {
		if _, err := os.Lstat(filepath.Join(path, name)); err == nil {
			return nil, fmt.Errorf("%s holds %s but is not a class's folder: choose another --state", path, name)
		}
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return nil, err
	}
	if err := writePrivate(filepath.Join(path, formatFile), fmt.Appendln(nil, format)); err != nil {
		return nil, err
	}
	return Open(path)
}

// Private reports whether a path leads to what any class keeps in its folder, also through links.
func Private(path string) bool {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return false // then it cannot be read either
	}
	own := []string{hostKeyFile, codeFile, courseFile, studentsDir, removedDir, archiveDir, staffDir, scratchDir}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if !slices.Contains(own, filepath.Base(path)) {
			continue
		}
		if _, err := Open(filepath.Dir(path)); err == nil {
			return true
		}
	}
	return false
}

// Path is the folder's absolute path.
func (d *Dir) Path() string { return d.path }

// Lock claims the right to change the folder, and empties its scratch space.
// The claim ends with the process, however that ends.
func (d *Dir) Lock() (unlock func(), err error) {
	lock := flock.New(d.join(lockFile))
	if held, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("lock %s: %w", lock.Path(), err)
	} else if !held {
		return nil, fmt.Errorf("%s: %w", d.path, ErrBusy)
	}
	unlock = func() { _ = lock.Unlock() } // exiting unlocks too
	err = os.RemoveAll(d.join(scratchDir))
	for _, name := range []string{studentsDir, staffDir, scratchDir} {
		err = errors.Join(err, os.MkdirAll(d.join(name), 0o700))
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// Served is where the course and the class's files were last read from. The paths are empty for the built-in course, and for no files.
type Served struct {
	Lessons, Files string
	// Text is the class's copy of the course, or Lessons if the server kept none.
	Text string
}

// Served returns what was last served.
func (d *Dir) Served() (s Served, err error) {
	if s.Lessons, err = d.read(lessonsFile); err != nil || s.Lessons == "" {
		return s, err
	}
	s.Text = d.join(courseFile)
	if _, noCopy := os.Stat(s.Text); noCopy != nil {
		s.Text = s.Lessons
	}
	s.Files, err = d.read(filesFile)
	return s, err
}

// SetServed keeps a copy of the course, so that neither a report nor a restart depends on lesson files that are being edited.
func (d *Dir) SetServed(lessons, classFiles, source string) error {
	if lessons != "" {
		if err := writePrivate(d.join(courseFile), []byte(source)); err != nil {
			return err
		}
	}
	return errors.Join(d.write(lessonsFile, lessons), d.write(filesFile, classFiles))
}

// Control returns the path of the running server's control socket.
func (d *Dir) Control() (string, error) { return d.read(controlFile) }

// SetControl records the path of the control socket.
func (d *Dir) SetControl(path string) error { return d.write(controlFile, path) }

func (d *Dir) join(names ...string) string { return filepath.Join(d.path, filepath.Join(names...)) }

// read returns a one-line file's text, which is empty if there is no file.
func (d *Dir) read(name string) (string, error) {
	data, err := os.ReadFile(d.join(name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimRight(string(data), "\r\n"), err
}

func (d *Dir) write(name, line string) error { return writePrivate(d.join(name), []byte(line+"\n")) }

func writePrivate(path string, data []byte) error {
	return files.Local{Private: true}.WriteFile(path, data)
}
