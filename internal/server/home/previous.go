package home

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
)

// On Ctrl-C, sftp closes its file as it does after a whole upload, so a fragment cannot be refused.
// Instead, whatever an upload replaces is kept. That has a quota of its own, so it never blocks an upload.
const (
	previousDir = "previous"            // as it is listed, unless the user has stored something under that name
	keptDir     = ".kernellab.previous" // as it is stored
)

var (
	errKept = deniedError("is among the copies of what uploads replaced, which can only be read, moved out or removed")
	// olderCopy ends the name of a copy that a later one has pushed aside.
	olderCopy = regexp.MustCompile(`\.~\d+~$`)
)

func isKept(local string) bool { return strings.HasPrefix(local+"/", keptDir+"/") }

// stored turns the listed path of a copy into its real one. Other paths stay as they are.
func (f *Folder) stored(local string) string {
	first, rest, _ := strings.Cut(local, "/")
	if strings.HasPrefix(first, previousDir) && f.exists(keptDir) && first == f.freeName(previousDir) {
		return path.Join(keptDir, rest)
	}
	return local
}

// listedAs is a directory's entry under another name.
type listedAs struct {
	fs.FileInfo
	name string
}

func (l listedAs) Name() string { return l.name }

// keep copies a file that is about to be replaced. The caller holds the lock.
func (f *Folder) keep(local string) error {
	target := path.Join(keptDir, local)
	// A second Ctrl-C must not push the whole file out with the first fragment.
	for name := target; name != keptDir; name = path.Dir(name) {
		if info, err := f.root.Lstat(name); err == nil && (name == target || !info.IsDir()) {
			if err := f.pushAside(name); err != nil {
				return err
			}
		}
	}
	if err := f.root.MkdirAll(path.Dir(target), 0o700); err != nil {
		return err
	}
	// With a link, the file's own name is never missing. Not every file system has links.
	if f.root.Link(local, target) != nil {
		if err := f.root.Rename(local, target); err != nil {
			return err
		}
	}
	return f.root.Chtimes(target, time.Time{}, time.Now())
}

func (f *Folder) pushAside(local string) error {
	for n := 1; ; n++ {
		if aside := fmt.Sprintf("%s.~%d~", local, n); !f.exists(aside) {
			return f.root.Rename(local, aside)
		}
	}
}

// trimKept removes copies until they fit their quota: first those that were pushed aside, and the oldest first.
func (f *Folder) trimKept() {
	var copies []listedAs
	var used Quota
	_ = fs.WalkDir(f.root.FS(), keptDir, func(local string, e fs.DirEntry, err error) error { // it returns no error
		if err != nil {
			return nil
		}
		if info, err := e.Info(); err == nil && !e.IsDir() {
			copies = append(copies, listedAs{info, local})
			used.Bytes += info.Size()
			used.Entries += strings.Count(local, "/") // its directories count too
		}
		return nil
	})
	rank := func(c listedAs) int {
		if olderCopy.MatchString(c.name) {
			return 0
		}
		return 1
	}
	slices.SortFunc(copies, func(a, b listedAs) int { return cmp.Or(rank(a)-rank(b), a.ModTime().Compare(b.ModTime())) })
	for _, c := range copies {
		if used.Bytes <= f.quota.Bytes && used.Entries <= f.quota.Entries {
			return
		}
		used.Bytes -= c.Size()
		used.Entries -= strings.Count(c.name, "/")
		for name := c.name; name != keptDir && f.root.Remove(name) == nil; {
			name = path.Dir(name) // it goes too, if it is empty now
		}
	}
}

// fitsRestored checks the quota for a copy that moves out, over old or to a new name. The caller holds the lock.
func (f *Folder) fitsRestored(copied, old fs.FileInfo) error {
	switch {
	case copied.IsDir():
		return errDirectory
	case old == nil:
		return cmp.Or(f.fitsBytes(copied.Size()), f.fitsEntries(1))
	}
	return f.fitsBytes(copied.Size() - old.Size())
}
