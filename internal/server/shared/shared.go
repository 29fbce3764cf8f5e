// Package shared holds read-only files in memory, once for the whole class.
package shared

import (
	"bytes"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// File is a file or directory. It never changes.
type File struct {
	name     string
	data     []byte
	modified time.Time
	entries  map[string]*File // nil for a regular file
	version  int
}

// NewDir returns an empty directory.
func NewDir() *File { return &File{name: ".", modified: time.Now(), entries: map[string]*File{}} }

// Add puts a file under a directory that is not yet in a Folder. name is a clean path with slashes.
func (f *File) Add(name string, data []byte, modified time.Time) {
	first, rest, nested := strings.Cut(name, "/")
	if !nested {
		f.entries[first] = &File{name: first, data: data, modified: modified}
		return
	}
	if old := f.entries[first]; old == nil || !old.IsDir() {
		f.entries[first] = &File{name: first, modified: modified, entries: map[string]*File{}}
	}
	f.entries[first].Add(rest, data, modified)
}

// Find returns what a clean path names under f, or nil.
func (f *File) Find(name string) *File {
	if name == "." {
		return f
	}
	for part := range strings.SplitSeq(name, "/") {
		f = f.entries[part]
		if f == nil {
			return nil
		}
	}
	return f
}

// Reader returns a new reader of the content.
func (f *File) Reader() *bytes.Reader { return bytes.NewReader(f.data) }

// Entries lists a directory, sorted by name.
func (f *File) Entries() []fs.DirEntry {
	var entries []fs.DirEntry
	for _, name := range slices.Sorted(maps.Keys(f.entries)) {
		entries = append(entries, fs.FileInfoToDirEntry(f.entries[name]))
	}
	return entries
}

// Version differs between two contents that one path of a Folder has had. It is never zero.
func (f *File) Version() int { return f.version }

// Total returns the bytes of all files under f.
func (f *File) Total() int64 {
	total := f.Size()
	for _, entry := range f.entries {
		total += entry.Total()
	}
	return total
}

// Name implements fs.FileInfo.
func (f *File) Name() string { return f.name }

// Size implements fs.FileInfo.
func (f *File) Size() int64 { return int64(len(f.data)) }

// ModTime implements fs.FileInfo.
func (f *File) ModTime() time.Time { return f.modified }

// IsDir implements fs.FileInfo.
func (f *File) IsDir() bool { return f.entries != nil }

// Sys implements fs.FileInfo.
func (f *File) Sys() any { return nil }

// Mode implements fs.FileInfo. A directory's has the write bit, since scp copies the mode and then fills the copy.
func (f *File) Mode() fs.FileMode {
	if f.IsDir() {
		return fs.ModeDir | 0o755
	}
	return 0o444
}

// Folder is a tree of files that can be replaced while others read it. The zero value has no tree.
type Folder struct{ root atomic.Pointer[File] }

// Root returns the present tree, or nil.
func (f *Folder) Root() *File { return f.root.Load() }

// Replace publishes a new tree, for one caller at a time. A file that has not changed keeps its version.
func (f *Folder) Replace(root *File) {
	version := 1
	old := f.Root()
	if old != nil {
		version = old.version + 1
	}
	root.setVersions(old, version)
	f.root.Store(root)
}

func (f *File) setVersions(old *File, version int) {
	f.version = version
	if old == nil {
		old = new(File)
	} else if !f.IsDir() && !old.IsDir() && bytes.Equal(f.data, old.data) {
		f.data, f.version = old.data, old.version
	}
	for name, entry := range f.entries {
		entry.setVersions(old.entries[name], version)
	}
}
