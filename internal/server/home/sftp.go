package home

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"sync"

	"github.com/pkg/sftp"
)

// maxHandles bounds what one transfer may hold open.
const maxHandles = 16

// Serve speaks SFTP on in and out until in ends. OpenSSH shows a refusal only as
// "Failure", so the reason also goes to explain.
func (f *Folder) Serve(in io.Reader, out, explain io.Writer) error {
	t := &transfer{folder: f, explain: explain, pending: map[string]*pendingFile{}}
	err := sftp.NewRequestServer(stream{in, out}, sftp.Handlers{FileGet: t, FilePut: t, FileCmd: t, FileList: t}).Serve()
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// stream leaves closing to its owner, who has an exit status to send first.
type stream struct {
	io.Reader
	io.Writer
}

func (stream) Close() error { return nil }

// transfer is one SFTP session.
type transfer struct {
	folder  *Folder
	explain io.Writer

	mu      sync.Mutex
	handles int
	pending map[string]*pendingFile // the library names an open file by its path
}

func (t *transfer) refuse(op, name string, err error) error {
	if err = named(op, name, err); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrExist) {
		_, _ = fmt.Fprintln(t.explain, "kernellab:", err) // the status packet reports it too
	}
	return err
}

// hold counts a handle, and fails if there are too many.
func (t *transfer) hold() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.handles == maxHandles {
		return fmt.Errorf("at most %d files may be open at once", maxHandles)
	}
	t.handles++
	return nil
}

func (t *transfer) release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.handles--
}

func (t *transfer) pendingOf(name string) *pendingFile {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.pending[name]
}

// Fileread opens a download.
func (t *transfer) Fileread(r *sftp.Request) (io.ReaderAt, error) {
	_, info, err := t.folder.find(r.Filepath)
	if err == nil && info.IsDir() {
		err = errDirectory
	}
	if err == nil {
		err = t.hold()
	}
	if err != nil {
		return nil, t.refuse("open", r.Filepath, err)
	}
	return download{t, r.Filepath, info}, nil
}

// download opens its file for each read: a file held open after its removal would escape the quota.
type download struct {
	transfer *transfer
	name     string
	first    fs.FileInfo
}

func (d download) ReadAt(p []byte, offset int64) (int, error) {
	file, err := d.transfer.folder.open(d.name)
	if err != nil {
		return 0, named("read", d.name, err)
	}
	defer func() { _ = file.Close() }() // nothing was written
	if now, err := file.Stat(); err != nil || !os.SameFile(now, d.first) || !now.ModTime().Equal(d.first.ModTime()) {
		return 0, named("read", d.name, errors.New("it was replaced during the download"))
	}
	n, err := file.ReadAt(p, offset)
	return n, named("read", d.name, err)
}

func (d download) Close() error {
	d.transfer.release()
	return nil
}

// Filewrite opens an upload.
func (t *transfer) Filewrite(r *sftp.Request) (io.WriterAt, error) {
	name, flags := r.Filepath, r.Pflags()
	_, old, err := t.folder.findOrNew(name)
	switch {
	case err != nil:
	case old == nil && !flags.Creat:
		err = fs.ErrNotExist
	case old != nil && flags.Excl:
		err = fs.ErrExist
	case t.pendingOf(name) != nil:
		err = errors.New("it is being written already")
	default:
		err = t.hold()
	}
	if err != nil {
		return nil, t.refuse("write", name, err)
	}
	d, err := t.folder.beginWrite(name, !flags.Trunc)
	if err != nil {
		t.release()
		return nil, t.refuse("write", name, err)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pending[name] = d
	return upload{d, t}, nil
}

type upload struct {
	*pendingFile
	transfer *transfer
}

// TransferError keeps half a file from replacing a whole one when the connection drops.
func (u upload) TransferError(err error) { u.fail(fmt.Errorf("the upload broke off: %w", err)) }

func (u upload) Close() error {
	t := u.transfer
	t.mu.Lock()
	delete(t.pending, u.name)
	t.handles--
	t.mu.Unlock()
	return t.refuse("write", u.name, u.pendingFile.Close())
}

// Filecmd makes every change but writing.
func (t *transfer) Filecmd(r *sftp.Request) error {
	name := r.Filepath
	switch r.Method {
	case "Mkdir":
		return t.refuse("make", name, t.folder.mkdir(name))
	case "Remove", "Rmdir":
		return t.refuse("remove", name, t.folder.remove(name))
	case "Rename":
		return t.refuse("rename", name, t.folder.rename(name, r.Target, false))
	case "Setstat":
		return named("change", name, t.setstat(r))
	}
	return t.refuse("link", name, errors.New("your folder holds only regular files and directories"))
}

// PosixRename is a rename that may replace its target.
func (t *transfer) PosixRename(r *sftp.Request) error {
	return t.refuse("rename", r.Filepath, t.folder.rename(r.Filepath, r.Target, true))
}

// setstat cuts an upload to length, as scp does at its end. It accepts modes and times, and keeps neither.
func (t *transfer) setstat(r *sftp.Request) error {
	d := t.pendingOf(r.Filepath)
	if !r.AttrFlags().Size {
		if d != nil {
			return nil
		}
		_, _, err := t.folder.find(r.Filepath)
		return err
	}
	attributes := r.Attributes()
	if d == nil || attributes == nil {
		return sftp.ErrSSHFxOpUnsupported
	}
	return d.truncate(int64(min(attributes.Size, math.MaxInt64)))
}

// Filelist lists a directory or describes one file.
func (t *transfer) Filelist(r *sftp.Request) (sftp.ListerAt, error) {
	switch r.Method {
	case "List":
		return t.list(r.Filepath)
	case "Stat":
		info, err := t.stat(r.Filepath)
		return infos{info}, named("find", r.Filepath, err)
	}
	return nil, sftp.ErrSSHFxOpUnsupported
}

func (t *transfer) stat(name string) (fs.FileInfo, error) {
	if d := t.pendingOf(name); d != nil {
		return d.file.Stat()
	}
	_, info, err := t.folder.find(name)
	return info, err
}

func (t *transfer) list(name string) (sftp.ListerAt, error) {
	entries, err := t.folder.ReadDir(name)
	if err == nil {
		err = t.hold()
	}
	if err != nil {
		return nil, t.refuse("list", name, err)
	}
	l := listing{transfer: t}
	for _, e := range entries {
		if info, err := e.Info(); err == nil {
			l.infos = append(l.infos, info)
		}
	}
	return l, nil
}

type infos []fs.FileInfo

func (all infos) ListAt(page []fs.FileInfo, offset int64) (int, error) {
	if offset >= int64(len(all)) {
		return 0, io.EOF
	}
	return copy(page, all[offset:]), nil
}

type listing struct {
	infos
	transfer *transfer
}

func (l listing) Close() error {
	l.transfer.release()
	return nil
}
