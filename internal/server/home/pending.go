package home

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
)

// pendingFile is a file being written. It takes its name only when closed without a failure,
// so a broken or oversized upload leaves the old content whole.
type pendingFile struct {
	folder     *Folder
	name, temp string
	file       *os.File
	replaced   int64 // bytes that the quota gets back on closing

	mu     sync.Mutex
	size   int64
	failed error
}

// beginWrite begins a new version of name, empty or with its present content.
func (f *Folder) beginWrite(name string, keep bool) (*pendingFile, error) {
	d := &pendingFile{folder: f, name: name, temp: pendingPrefix + rand.Text()}
	err := f.change(func() error {
		_, old, err := f.findOrNew(name)
		switch {
		case err != nil:
		case old == nil:
			err = f.fitsEntries(1)
		case old.IsDir():
			err = errDirectory
		default:
			d.replaced = old.Size()
		}
		if err == nil {
			d.file, err = f.root.OpenFile(d.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if keep && d.replaced > 0 {
		d.fail(d.copyOld())
	}
	return d, nil
}

func (d *pendingFile) copyOld() error {
	old, err := d.folder.open(d.name)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.NewOffsetWriter(d, 0), old)
	return errors.Join(err, old.Close())
}

func (d *pendingFile) fail(err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.failed = cmp.Or(d.failed, err)
}

// WriteAt charges the quota for the file's length, holes included.
func (d *pendingFile) WriteAt(p []byte, offset int64) (n int, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if end := offset + int64(len(p)); end < 0 || end > d.size {
		d.resize(end)
	}
	if d.failed == nil {
		n, d.failed = d.file.WriteAt(p, offset)
	}
	return n, named("write", d.name, d.failed)
}

func (d *pendingFile) truncate(size int64) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.resize(size)
	return d.failed
}

func (d *pendingFile) resize(size int64) {
	if size < 0 {
		d.failed = cmp.Or(d.failed, fs.ErrInvalid)
	}
	if d.failed != nil {
		return
	}
	f := d.folder
	f.mu.Lock()
	defer f.mu.Unlock()
	if size > d.size {
		d.failed = f.fitsBytes(size - d.size - d.replaced)
	}
	if d.failed == nil {
		d.failed = d.file.Truncate(size)
	}
	if d.failed == nil {
		f.used.Bytes, d.size = f.used.Bytes+size-d.size, size
	}
}

// Close gives the file its name, or discards it and reports why.
func (d *pendingFile) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	err := d.failed
	if err == nil {
		err = d.file.Sync()
	}
	if err = cmp.Or(err, d.file.Close()); err == nil {
		err = d.folder.change(d.publish)
	}
	if err != nil {
		_ = d.folder.root.Remove(d.temp) // the first failure is the one to report
	}
	return named("write", d.name, err)
}

// publish checks the quota again, since the file to be replaced may have been renamed meanwhile.
func (d *pendingFile) publish() error {
	f := d.folder
	local, old, err := f.findOrNew(d.name)
	if err != nil {
		return err
	}
	if old == nil {
		err = cmp.Or(f.fitsBytes(0), f.fitsEntries(0))
	} else if d.size > old.Size() {
		err = f.fitsBytes(-old.Size())
	}
	if err != nil {
		return err
	}
	return f.root.Rename(d.temp, local)
}
