package home

import (
	"errors"
	"io/fs"
	"time"
)

// attributes is a change to a file. Nil and zero leave a value as it is.
type attributes struct {
	size               *int64
	mode               *fs.FileMode
	accessed, modified time.Time
}

// check refuses a mode that would keep the server from reading or removing the file.
func (a attributes) check(isDir bool) error {
	needed := fs.FileMode(0o400)
	if isDir {
		needed = 0o700
	}
	if a.mode != nil && (*a.mode&needed != needed || *a.mode != a.mode.Perm()) {
		return deniedError("a file must stay readable by you, a directory must stay open to you, and neither takes special bits")
	}
	return nil
}

// set changes a file that is not being written.
func (f *Folder) set(name string, a attributes) error {
	if a.size != nil {
		file, err := f.beginWrite(name, writeMode{keep: true})
		if err != nil {
			return err
		}
		file.fail(file.set(a))
		return file.Close()
	}
	return f.change(func() error {
		local, info, err := f.find(name)
		if err != nil {
			return err
		}
		if err := a.check(info.IsDir()); err != nil {
			return err
		}
		return f.setModeAndTimes(local, a)
	})
}

func (f *Folder) setModeAndTimes(local string, a attributes) (err error) {
	if a.mode != nil {
		err = f.root.Chmod(local, *a.mode)
	}
	if !a.modified.IsZero() {
		err = errors.Join(err, f.root.Chtimes(local, a.accessed, a.modified))
	}
	return err
}
