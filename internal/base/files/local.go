package files

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// Local is the Folder of the real file system. A leading ~/ stands for the home directory.
type Local struct {
	// Busy, if set, is held while a temporary file exists. A process takes it before it ends on a signal.
	Busy *sync.Mutex
	// Private makes new files that only their owner can read.
	Private bool
}

var errDirectory = errors.New("is a directory")

// reason is a system's error in plainer words.
type reason struct {
	text string
	is   error
}

func (r reason) Error() string { return r.text }

func (r reason) Unwrap() error { return r.is }

// Open opens a file for reading.
func (Local) Open(name string) (io.ReadCloser, error) {
	path, err := expand(name)
	if err != nil {
		return nil, named("open", name, err)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, named("open", name, errDirectory)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, named("open", name, err)
	}
	return f, nil
}

// Stat describes a file without opening it, and follows links.
func (Local) Stat(name string) (fs.FileInfo, error) {
	path, err := expand(name)
	if err != nil {
		return nil, named("open", name, err)
	}
	info, err := os.Stat(path)
	return info, named("open", name, err)
}

// ReadDir lists a directory, sorted by name.
func (Local) ReadDir(name string) ([]fs.DirEntry, error) {
	path, err := expand(name)
	if err != nil {
		return nil, named("list", name, err)
	}
	entries, err := os.ReadDir(path)
	return entries, named("list", name, err)
}

// CheckWrite makes and removes a temporary file, since only that shows whether a folder takes one.
func (l Local) CheckWrite(name string) error {
	path, old, err := writable(name)
	if err == nil && !special(old) {
		err = l.withTemporary(path, func(f *os.File) error { return errors.Join(f.Close(), os.Remove(f.Name())) })
	}
	return named("write", name, err)
}

// WriteFile replaces a file atomically, keeping its permissions and any link to it.
// A device or pipe, which cannot be replaced, is written to directly.
func (l Local) WriteFile(name string, data []byte) error {
	path, old, err := writable(name)
	switch {
	case err != nil:
	case special(old):
		err = os.WriteFile(path, data, 0o666)
	default:
		err = l.withTemporary(path, func(f *os.File) error { return replace(path, f, data, old) })
	}
	return named("write", name, err)
}

func special(file fs.FileInfo) bool { return file != nil && !file.Mode().IsRegular() }

// writable returns the path at the end of any links, and the file there, which is nil if there is none.
func writable(name string) (path string, old fs.FileInfo, err error) {
	if path, err = expand(name); err != nil {
		return "", nil, err
	}
	old, err = os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return followLinks(path), nil, nil
	case err != nil:
		return "", nil, err
	case old.IsDir():
		return "", nil, errDirectory
	case special(old):
		return path, old, nil
	case Protected(old):
		return "", nil, reason{"it is write-protected", fs.ErrPermission}
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0) // another user's file, in a folder of ours, could be renamed over
	if err != nil {
		return "", nil, err
	}
	return followLinks(path), old, f.Close()
}

// followLinks also follows a link to a file that does not exist yet. The caller's Stat has ruled out a loop.
func followLinks(path string) string {
	for {
		target, err := os.Readlink(path)
		if err != nil {
			return path
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = dir + target
		}
		path = target
	}
}

// withTemporary calls use on a new file beside path. use closes it, and renames or removes it.
func (l Local) withTemporary(path string, use func(*os.File) error) error {
	if l.Busy != nil {
		l.Busy.Lock()
		defer l.Busy.Unlock()
	}
	// os.CreateTemp would ignore the umask and make every export private.
	dir, _ := filepath.Split(path)
	mode := fs.FileMode(0o666)
	if l.Private {
		mode = 0o600
	}
	f, err := os.OpenFile(dir+".kernellab-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrNotExist) {
		return reason{"there is no folder for it", fs.ErrNotExist}
	}
	if err != nil {
		return err
	}
	return use(f)
}

// replace fills f and renames it, so that a reader of path sees the old content or the new.
func replace(path string, f *os.File, data []byte, old fs.FileInfo) (err error) {
	if old != nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions to keep
	}
	if _, err = f.Write(data); err == nil {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		_ = os.Remove(f.Name()) // the first failure is the one to report
	}
	return err
}

func expand(name string) (string, error) {
	if name != "~" && (len(name) < 2 || name[0] != '~' || !os.IsPathSeparator(name[1])) {
		return name, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, name[1:]), err
}

// named restates err in terms of the name that the user gave.
func named(op, name string, err error) error {
	var pathErr *fs.PathError
	var linkErr *os.LinkError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &pathErr):
		err = pathErr.Err
	case errors.As(err, &linkErr):
		err = linkErr.Err
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}
