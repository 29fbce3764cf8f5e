package home

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"

	"kernellab/internal/base/files"
)

// pendingFile is a file being written, by one goroutine at a time. It takes its name only when
// closed without a failure, so a broken or oversized upload leaves the old content whole.
type pendingFile struct {
	folder     *Folder
	name, temp string
	mode       writeMode
	file       *os.File
	old        fs.FileInfo // what it replaces; nil for nothing
	size       int64
	changed    bool
	failed     error
}

// writeMode says what becomes of a file that exists, and of one that does not.
type writeMode struct {
	create    bool // it need not exist
	exclusive bool // it must not exist
	keep      bool // its content is the start of the new one
	upload    bool // what it replaces is kept
}

var errConflict = errors.New("something else changed it while it was open, and that change is kept: try again")

// beginWrite begins a new version of name.
func (f *Folder) beginWrite(name string, mode writeMode) (*pendingFile, error) {
	p := &pendingFile{folder: f, name: name, mode: mode, temp: pendingPrefix + rand.Text()}
	err := f.change(func() (err error) {
		_, p.old, err = f.findOrNew(name)
		switch {
		case err != nil:
		case p.old == nil && !mode.create:
			err = fs.ErrNotExist
		case p.old == nil:
			err = f.fitsEntries(1)
		case mode.exclusive:
			err = fs.ErrExist
		case p.old.IsDir():
			err = errDirectory
		case files.Protected(p.old):
			err = deniedError("it is write-protected")
		}
		if err == nil {
			p.file, err = f.root.OpenFile(p.temp, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if p.old != nil {
		_ = p.file.Chmod(p.old.Mode().Perm()) // some file systems have no permissions to keep
	}
	if p.old != nil && mode.keep {
		p.fail(p.copyOld())
	}
	p.changed = p.old == nil || !mode.keep
	if p.failed != nil {
		return nil, p.Close()
	}
	return p, nil
}

func (p *pendingFile) copyOld() error {
	old, err := p.folder.open(p.name)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.NewOffsetWriter(p, 0), old)
	return errors.Join(err, old.Close())
}

func (p *pendingFile) fail(err error) { p.failed = cmp.Or(p.failed, err) }

func (p *pendingFile) stat() (fs.FileInfo, error) {
	if !p.changed {
		return p.old, nil
	}
	return p.file.Stat()
}

// WriteAt charges the quota for the file's length, holes included.
func (p *pendingFile) WriteAt(data []byte, offset int64) (n int, err error) {
	if len(data) == 0 {
		return 0, named("write", p.name, p.failed)
	}
	if end := offset + int64(len(data)); end < 0 || end > p.size {
		p.resize(end)
	}
	if p.failed == nil {
		n, p.failed = p.file.WriteAt(data, offset)
	}
	p.changed = true
	return n, named("write", p.name, p.failed)
}

func (p *pendingFile) set(a attributes) error {
	if err := a.check(false); err != nil {
		return err
	}
	p.changed = true
	if a.size != nil {
		p.resize(*a.size)
	}
	return cmp.Or(p.failed, p.folder.setModeAndTimes(p.temp, a))
}

func (p *pendingFile) resize(size int64) {
	if size < 0 {
		p.fail(fs.ErrInvalid)
	}
	if p.failed != nil {
		return
	}
	var replaced int64 // bytes that the quota gets back on closing
	if p.old != nil {
		replaced = p.old.Size()
	}
	f := p.folder
	f.mu.Lock()
	defer f.mu.Unlock()
	if size > p.size {
		p.failed = f.fitsBytes(size - p.size - replaced)
	}
	if p.failed == nil {
		p.failed = p.file.Truncate(size)
	}
	if p.failed == nil {
		f.used.Bytes += size - p.size
		p.size = size
	}
}

// Close gives the file its name, or discards it and reports why. A file that was only read stays as it was.
func (p *pendingFile) Close() error {
	err := p.failed
	if err == nil && p.changed {
		err = p.file.Sync()
	}
	if err = cmp.Or(err, p.file.Close()); err == nil && p.changed {
		err = p.folder.change(p.publish)
	}
	if err != nil || !p.changed {
		_ = p.folder.change(func() error { return p.folder.root.Remove(p.temp) }) // the first failure is the one to report
	}
	return named("write", p.name, err)
}

// publish checks the quota again, since the file to be replaced may have been renamed meanwhile.
func (p *pendingFile) publish() error {
	f := p.folder
	local, now, err := f.findOrNew(p.name)
	switch {
	case err != nil:
	case (p.mode.keep || p.mode.exclusive) && !unchanged(p.old, now):
		err = errConflict
	case now == nil:
		err = cmp.Or(f.fitsBytes(0), f.fitsEntries(0))
	case p.size > now.Size():
		err = f.fitsBytes(-now.Size())
	}
	if err != nil {
		return err
	}
	if p.mode.upload && now != nil && now.Size() > 0 {
		defer f.trimKept()
		_ = f.keep(local) // the copy is a help, and must not fail an upload
	}
	return f.root.Rename(p.temp, local)
}

// unchanged reports whether two looks at a name found the same content. Nil stands for no file.
func unchanged(before, now fs.FileInfo) bool {
	if before == nil || now == nil {
		return before == nil && now == nil
	}
	return os.SameFile(before, now) && before.Size() == now.Size() && before.ModTime().Equal(now.ModTime())
}
