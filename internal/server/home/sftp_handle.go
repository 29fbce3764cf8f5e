package home

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/pkg/sftp"
)

const (
	// maxHandles bounds what one transfer may hold open.
	maxHandles = 16
	// knownFlags are READ, WRITE, APPEND, CREAT, TRUNC and EXCL.
	knownFlags = 0x3f
)

var (
	errNotReadable = deniedError("is not open for reading")
	errNotWritable = deniedError("is not open for writing")
	errHandles     = fmt.Errorf("at most %d files may be open at once", maxHandles)
)

// handle is an open file.
type handle struct {
	transfer *transfer
	name     string
	flags    sftp.FileOpenFlags
	content  io.ReaderAt
	pending  *pendingFile // nil if the file is only read
}

// Fileread opens a file for reading.
func (t *transfer) Fileread(r *sftp.Request) (io.ReaderAt, error) { return t.OpenFile(r) }

// Filewrite opens a file for writing.
func (t *transfer) Filewrite(r *sftp.Request) (io.WriterAt, error) { return t.OpenFile(r) }

// OpenFile opens a file with any flags.
func (t *transfer) OpenFile(r *sftp.Request) (sftp.WriterAtReaderAt, error) {
	h := &handle{transfer: t, name: expandHome(r.Filepath), flags: r.Pflags()}
	var err error
	switch flags := h.flags; {
	case r.Flags&^knownFlags != 0:
		err = unsupportedError("the open flags are not those of SFTP version 3")
	case !flags.Read && !flags.Write && !flags.Creat, flags.Trunc && !flags.Write, flags.Excl && !flags.Creat:
		err = errors.New("the open flags contradict each other")
	case t.handles == maxHandles:
		err = errHandles
	case t.stream.namesDirectory(1):
		err = errSlash
	case flags.Write:
		err = h.openPending(r)
	default:
		err = h.openForReading(r)
	}
	if err != nil {
		return nil, t.refuse("open", h.name, err)
	}
	t.handles++
	return h, nil
}

func (h *handle) openForReading(r *sftp.Request) error {
	t := h.transfer
	if _, err := t.stat(h.name); h.flags.Excl || h.flags.Creat && errors.Is(err, fs.ErrNotExist) {
		return h.openPending(r)
	}
	if p, isShared := t.folder.sharedPath(h.name); isShared {
		file, err := p.regularFile()
		if err == nil {
			h.content = file.Reader()
		}
		return err
	}
	info, err := t.stat(h.name)
	if err == nil && info.IsDir() {
		return errDirectory
	}
	h.content = download{t.folder, h.name, info}
	return err
}

func (h *handle) openPending(r *sftp.Request) error {
	t := h.transfer
	if t.pending[h.name] != nil {
		return errWriting
	}
	file, err := t.folder.beginWrite(h.name, writeMode{create: h.flags.Creat, exclusive: h.flags.Excl, keep: !h.flags.Trunc, upload: true})
	if err != nil {
		return err
	}
	if values := r.Attributes(); file.old == nil && values != nil && r.AttrFlags().Permissions {
		// The rest is masked, as a umask would.
		file.fail(file.set(attributes{mode: new(values.FileMode()&0o755 | 0o400)}))
	}
	h.pending, t.pending[h.name] = file, file
	return nil
}

// ReadAt sees what this session has written and not yet closed.
func (h *handle) ReadAt(p []byte, offset int64) (int, error) {
	switch {
	case h.transfer.stream.packetType() != readPacket:
		return 0, named("write", h.name, errNotWritable)
	case !h.flags.Read:
		return 0, named("read", h.name, errNotReadable)
	}
	content := h.content
	if file := h.transfer.pending[h.name]; file != nil {
		content = file.file
	}
	n, err := content.ReadAt(p, offset)
	return n, named("read", h.name, err)
}

func (h *handle) WriteAt(p []byte, offset int64) (int, error) {
	switch {
	case h.transfer.stream.packetType() != writePacket:
		return 0, named("read", h.name, errNotReadable)
	case !h.flags.Write:
		return 0, named("write", h.name, errNotWritable)
	case h.flags.Append:
		offset = h.pending.size
	}
	return h.pending.WriteAt(p, offset)
}

// TransferError keeps half a file from replacing a whole one when the connection drops.
func (h *handle) TransferError(err error) {
	if h.pending != nil {
		h.pending.fail(fmt.Errorf("the upload broke off: %w", err))
	}
}

func (h *handle) Close() error {
	t := h.transfer
	t.handles--
	if h.pending == nil {
		return nil
	}
	delete(t.pending, h.name)
	return t.refuse("write", h.name, h.pending.Close())
}

// download opens its file for each read: a file held open after its removal would escape the quota.
type download struct {
	folder *Folder
	name   string
	first  fs.FileInfo
}

func (d download) ReadAt(p []byte, offset int64) (int, error) {
	file, err := d.folder.open(d.name)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }() // nothing was written
	if now, err := file.Stat(); err != nil || !unchanged(d.first, now) {
		return 0, errors.New("it was replaced during the download")
	}
	return file.ReadAt(p, offset)
}

// listing is an open directory.
type listing struct {
	infos    infos
	transfer *transfer
}

func (t *transfer) openDir(name string) (sftp.ListerAt, error) {
	entries, err := t.folder.ReadDir(name)
	if err == nil && t.handles == maxHandles {
		err = errHandles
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
	t.handles++
	return l, nil
}

func (l listing) ListAt(page []fs.FileInfo, offset int64) (int, error) {
	if l.transfer.stream.packetType() != readdirPacket {
		return 0, errDirectory
	}
	return l.infos.ListAt(page, offset)
}

func (l listing) Close() error {
	l.transfer.handles--
	return nil
}
