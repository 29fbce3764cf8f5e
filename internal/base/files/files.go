package files

import (
	"io"
	"io/fs"
)

// Folder reads and writes files by the names that a user gives.
type Folder interface {
	// Open opens a file for reading.
	Open(name string) (io.ReadCloser, error)
	// WriteFile replaces a file atomically: a failure leaves the old content whole.
	WriteFile(name string, data []byte) error
	// ReadDir lists a directory, sorted by name.
	ReadDir(name string) ([]fs.DirEntry, error)
}
