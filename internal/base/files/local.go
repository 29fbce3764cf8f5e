package files

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Local is the Folder of the real file system. A leading ~/ stands for the home directory.
type Local struct{}

var errDirectory = errors.New("is a directory")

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

// WriteFile replaces a file atomically, keeping its permissions and any link to it.
// A device or pipe, which cannot be replaced, is written to directly.
func (Local) WriteFile(name string, data []byte) error {
	path, err := expand(name)
	if err != nil {
		return named("write", name, err)
	}
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = replace(path, data, nil)
	case err != nil:
	case old.IsDir():
		err = errDirectory
	case !old.Mode().IsRegular():
		err = os.WriteFile(path, data, 0o666)
	default:
		if path, err = filepath.EvalSymlinks(path); err == nil {
			err = replace(path, data, old)
		}
	}
	return named("write", name, err)
}

// replace writes beside path and renames, so that a reader sees the old content or the new.
func replace(path string, data []byte, old fs.FileInfo) error {
	// os.CreateTemp would ignore the umask and make every export private.
	dir, _ := filepath.Split(path)
	temp := dir + ".kernellab-" + rand.Text()
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if old != nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no permissions to keep
	}
	if _, err = f.Write(data); err == nil {
		err = f.Sync()
	}
	if err = errors.Join(err, f.Close()); err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp) // the first failure is the one to report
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
