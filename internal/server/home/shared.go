package home

import (
	"io/fs"
	"path"
	"strings"

	"kernellab/internal/base/files"
	"kernellab/internal/server/shared"
)

// classDir is where a listing shows the class's files, unless the user has stored something under that name.
const classDir = "class"

var (
	errReadOnly   = deniedError("belongs to the class's files, which cannot be changed")
	errSharedName = deniedError("is the lab's name for the teacher's files: choose another name")
)

// Shared is what every user can read and nobody can change.
type Shared struct {
	Class  shared.Folder // the teacher's files
	Course shared.Folder // the data that the course's steps name
}

// sharedPath is a name inside one of the shared folders.
type sharedPath struct {
	root         *shared.File
	prefix, rest string
}

func (f *Folder) sharedPath(name string) (sharedPath, bool) {
	class, course := f.shared.Class.Root(), f.shared.Course.Root()
	for _, p := range []sharedPath{{root: class, prefix: files.ClassPrefix}, {root: course, prefix: files.CoursePrefix}} {
		if rest, found := strings.CutPrefix(name+"/", p.prefix); found && p.root != nil {
			p.rest = path.Clean(rest)
			return p, true
		}
	}
	local, err := resolve(name)
	rest, found := strings.CutPrefix(local+"/", f.classDir+"/")
	return sharedPath{class, files.ClassPrefix, path.Clean(rest)}, found && err == nil && class != nil
}

func (p sharedPath) file() (*shared.File, error) {
	if file := p.root.Find(p.rest); file != nil {
		return file, nil
	}
	return nil, fs.ErrNotExist
}

func (p sharedPath) regularFile() (*shared.File, error) {
	file, err := p.file()
	if err == nil && file.IsDir() {
		return nil, errDirectory
	}
	return file, err
}

// Shared implements files.Sharer.
func (f *Folder) Shared(name string) (files.SharedFile, bool) {
	p, isShared := f.sharedPath(name)
	if !isShared {
		return files.SharedFile{}, false
	}
	file, err := p.regularFile()
	if err != nil {
		return files.SharedFile{}, false
	}
	return files.SharedFile{Name: p.prefix + p.rest, Version: file.Version()}, true
}
