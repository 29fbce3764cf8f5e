package files

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Folder reads and writes files by the names that a user gives.
type Folder interface {
	// Open opens a file for reading.
	Open(name string) (io.ReadCloser, error)
	// Stat describes a file without opening it, and follows links.
	Stat(name string) (fs.FileInfo, error)
	// ReadDir lists a directory, sorted by name.
	ReadDir(name string) ([]fs.DirEntry, error)
	// CheckWrite returns the error that WriteFile would give whatever the data, and changes nothing.
	CheckWrite(name string) error
	// WriteFile replaces a file atomically: a failure leaves the old content whole. It does not look
	// at what it replaces, so a name that comes from a user goes through a Target.
	WriteFile(name string, data []byte) error
}

// Same reports whether two names lead to one file, also through links. The file need not exist yet.
func Same(folder Folder, a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	if filepath.Clean(a) == filepath.Clean(b) || sameExisting(folder, a, b) {
		return true
	}
	return filepath.Base(a) == filepath.Base(b) && sameExisting(folder, filepath.Dir(a), filepath.Dir(b))
}

func sameExisting(folder Folder, a, b string) bool {
	first, errFirst := folder.Stat(a)
	second, errSecond := folder.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// Protected reports whether a file's owner has marked it as not to be written.
// A rename would replace it all the same, and so would any write by the superuser.
func Protected(file fs.FileInfo) bool { return file.Mode().Perm()&0o200 == 0 }
