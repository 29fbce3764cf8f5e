package shared

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxFiles bounds a folder, so that a wrong path such as / is refused quickly.
const maxFiles = 1000

// Read copies a directory's files into memory. It leaves out names that start with a dot,
// whatever is not a regular file or a link to one, and each path that withheld reports.
func Read(dir string, maxBytes int64, withheld func(path string) bool) (*File, error) {
	if _, err := os.ReadDir(dir); err != nil {
		return nil, err
	}
	root, count, left := NewDir(), 0, maxBytes
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if hidden := strings.HasPrefix(entry.Name(), "."); hidden && entry.IsDir() {
			return fs.SkipDir
		} else if hidden {
			return nil
		}
		count++
		if count > maxFiles {
			return fmt.Errorf("%s holds more than %d files and directories", dir, maxFiles)
		}
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() || withheld(path) {
			return err
		}
		left -= info.Size()
		if left < 0 {
			return fmt.Errorf("%s holds more than %.4g MiB", dir, float64(maxBytes)/(1<<20))
		}
		return root.AddFrom(name, path, info.Size())
	})
	return root, err
}

// AddFrom is Add for the regular file at path, which may have at most maxBytes.
func (f *File) AddFrom(name, path string, maxBytes int64) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxBytes:
		return fmt.Errorf("%s passes the limit of %.4g MiB", path, float64(maxBytes)/(1<<20))
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	if err = errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	f.Add(name, data, info.ModTime())
	return nil
}
