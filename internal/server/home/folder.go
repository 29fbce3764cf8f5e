// Package home is one person's private folder on the server: confined by os.Root, bounded
// by a quota, and reached by the lab as a files.Folder and by scp and sftp through Serve.
package home

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"kernellab/internal/base/files"
)

// Quota bounds a folder.
type Quota struct {
	Bytes   int64
	Entries int // files and directories
}

// Folder holds regular files and directories only. It is safe for concurrent use,
// and its quota holds as long as a directory has one Folder at a time.
type Folder struct {
	root  *os.Root
	quota Quota

	shared   *Shared
	classDir string // the name under which the class's files are listed

	mu   sync.Mutex
	used Quota // unfinished uploads included
}

var (
	errSpecial      = errors.New("is not a regular file or a directory")
	errDirectory    = errors.New("is a directory")
	errNotEmpty     = errors.New("the directory is not empty: remove what it holds first")
	errNotDirectory = errors.New("is not a directory")
)

// Open opens dir, making it if need be, and clears away uploads that a crash cut short.
func Open(dir string, quota Quota, shared *Shared) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	leftovers, _ := fs.Glob(root.FS(), pendingPrefix+"*") // the pattern is valid
	for _, name := range leftovers {
		_ = root.Remove(name) // one that stays only counts against the quota
	}
	f := &Folder{root: root, quota: quota, shared: shared}
	f.classDir = f.freeName(classDir)
	return f, nil
}

// Close releases the directory.
func (f *Folder) Close() error { return f.root.Close() }

// Open opens a file for reading.
func (f *Folder) Open(name string) (io.ReadCloser, error) {
	if p, isShared := f.sharedPath(name); isShared {
		file, err := p.regularFile()
		if err != nil {
			return nil, named("open", name, err)
		}
		return files.Section(file.Reader(), file.Size()), nil
	}
	file, err := f.open(name)
	if err != nil {
		return nil, named("open", name, err)
	}
	return reader{file, name}, nil
}

func (f *Folder) open(name string) (*os.File, error) {
	local, info, err := f.find(name)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, errDirectory
	}
	return f.root.Open(local)
}

// reader keeps the server's own path out of errors.
type reader struct {
	file *os.File
	name string
}

func (r reader) Close() error { return named("close", r.name, r.file.Close()) }

// Stat tells a reader how large the file is.
func (r reader) Stat() (fs.FileInfo, error) {
	info, err := r.file.Stat()
	return info, named("find", r.name, err)
}

func (r reader) Read(p []byte) (int, error) {
	n, err := r.file.Read(p)
	return n, named("read", r.name, err)
}

// Stat describes a file or a directory.
func (f *Folder) Stat(name string) (info fs.FileInfo, err error) {
	if p, isShared := f.sharedPath(name); isShared {
		info, err = p.file()
	} else {
		_, info, err = f.find(name)
	}
	return info, named("find", name, err)
}

// CheckWrite begins a write and gives it up.
func (f *Folder) CheckWrite(name string) error {
	file, err := f.beginWrite(name, writeMode{create: true})
	if err != nil {
		return named("write", name, err)
	}
	file.changed = false
	return file.Close()
}

// WriteFile replaces a file atomically, if the quota allows.
func (f *Folder) WriteFile(name string, data []byte) error {
	file, err := f.beginWrite(name, writeMode{create: true})
	if err != nil {
		return named("write", name, err)
	}
	_, _ = file.WriteAt(data, 0) // Close reports the failure
	return file.Close()
}

// ReadDir lists a directory, sorted by name.
func (f *Folder) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := f.readDir(name)
	return entries, named("list", name, err)
}

func (f *Folder) readDir(name string) ([]fs.DirEntry, error) {
	if p, isShared := f.sharedPath(name); isShared {
		dir, err := p.file()
		if err != nil {
			return nil, err
		}
		if !dir.IsDir() {
			return nil, errNotDirectory
		}
		return dir.Entries(), nil
	}
	local, _, err := f.find(name)
	if err != nil {
		return nil, err
	}
	entries, err := fs.ReadDir(f.root.FS(), local)
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return reserved(e.Name()) || !ordinary(e.Type()) })
	if local != "." {
		return entries, err
	}
	if class := f.shared.Class.Root(); class != nil {
		entries = append(entries, fs.FileInfoToDirEntry(listedAs{class, f.classDir}))
	}
	if kept, err := f.root.Lstat(keptDir); err == nil {
		entries = append(entries, fs.FileInfoToDirEntry(listedAs{kept, f.freeName(previousDir)}))
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

// freeName returns the first of name, name-2, name-3, … that hides nothing of the user's.
func (f *Folder) freeName(name string) string {
	free := name
	for n := 2; f.exists(free); n++ {
		free = fmt.Sprint(name, "-", n)
	}
	return free
}

func (f *Folder) exists(local string) bool {
	_, err := f.root.Lstat(local)
	return err == nil
}

func ordinary(mode fs.FileMode) bool { return mode.IsRegular() || mode.IsDir() }

// find resolves a name without following any link. If only the file is missing, it still returns the path.
// Every change goes through here, so it refuses the shared files.
func (f *Folder) find(name string) (local string, info fs.FileInfo, err error) {
	if _, isShared := f.sharedPath(name); isShared {
		return "", nil, errReadOnly
	}
	if local, err = resolve(name); err != nil {
		return "", nil, err
	}
	local = f.stored(local)
	for dir := path.Dir(local); dir != "."; dir = path.Dir(dir) {
		if _, err := f.lstat(dir); err != nil {
			return "", nil, err
		}
	}
	info, err = f.lstat(local)
	return local, info, err
}

// findOrNew is find for a name that need not exist, whose info is then nil.
func (f *Folder) findOrNew(name string) (local string, info fs.FileInfo, err error) {
	local, info, err = f.find(name)
	switch {
	case isKept(local):
		return "", nil, errKept
	case local == "" || !errors.Is(err, fs.ErrNotExist):
		return local, info, err
	case local+"/" == files.ClassPrefix || local+"/" == files.CoursePrefix:
		return "", nil, errSharedName
	}
	return local, nil, nil
}

func (f *Folder) lstat(local string) (fs.FileInfo, error) {
	info, err := f.root.Lstat(local)
	if err == nil && !ordinary(info.Mode()) {
		return nil, errSpecial
	}
	return info, err
}

// change runs one change at a time, with the folder's use measured afresh.
func (f *Folder) change(do func() error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.used = Quota{}
	err := fs.WalkDir(f.root.FS(), ".", func(local string, e fs.DirEntry, err error) error {
		if err != nil || local == "." {
			return err
		}
		if local == keptDir {
			return fs.SkipDir
		}
		f.used.Entries++
		if info, err := e.Info(); err == nil && info.Mode().IsRegular() {
			f.used.Bytes += info.Size()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return do()
}

type quotaError struct{ limit string }

func (e quotaError) Error() string {
	return "your folder holds at most " + e.limit + ": remove some files with sftp"
}

// fitsBytes checks the quota as it would stand with that much more. The caller holds the lock.
func (f *Folder) fitsBytes(more int64) error {
	if more > f.quota.Bytes-f.used.Bytes {
		return quotaError{fmt.Sprintf("%.4g MiB", float64(f.quota.Bytes)/(1<<20))}
	}
	return nil
}

func (f *Folder) fitsEntries(more int) error {
	if more > f.quota.Entries-f.used.Entries {
		return quotaError{fmt.Sprint(f.quota.Entries, " files and directories")}
	}
	return nil
}

func (f *Folder) mkdir(name string) error {
	return f.change(func() error {
		local, _, err := f.findOrNew(name)
		if err != nil {
			return err
		}
		if err := f.fitsEntries(1); err != nil {
			return err
		}
		return f.root.Mkdir(local, 0o700)
	})
}

func (f *Folder) remove(name string, wantDir bool) error {
	return f.change(func() error {
		local, info, err := f.find(name)
		switch {
		case err != nil:
			return err
		case info.IsDir() && !wantDir:
			return errDirectory
		case !info.IsDir() && wantDir:
			return errNotDirectory
		}
		if err = f.root.Remove(local); errors.Is(err, fs.ErrExist) {
			return errNotEmpty
		}
		return err
	})
}

func (f *Folder) rename(from, to string, replace bool) error {
	return f.change(func() error {
		source, moved, err := f.find(from)
		if err != nil {
			return err
		}
		target, old, err := f.findOrNew(to)
		if err != nil {
			return err
		}
		if old != nil && !replace {
			return fs.ErrExist
		}
		if isKept(source) {
			if err := f.fitsRestored(moved, old); err != nil {
				return err
			}
		}
		return f.root.Rename(source, target)
	})
}
