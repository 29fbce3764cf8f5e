package home

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strings"

	"github.com/pkg/sftp"
)

// Serve speaks version 3 of SFTP on in and out until in ends. OpenSSH shows a refusal only as
// "Failure", so the reason also goes to explain.
func (f *Folder) Serve(in io.Reader, out, explain io.Writer) error {
	t := &transfer{folder: f, stream: newOrderedStream(in, out), explain: explain, pending: map[string]*pendingFile{}}
	err := sftp.NewRequestServer(t.stream, sftp.Handlers{FileGet: t, FilePut: t, FileCmd: t, FileList: t}).Serve()
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// transfer is one SFTP session. It serves one request at a time.
type transfer struct {
	folder  *Folder
	stream  *orderedStream
	explain io.Writer
	handles int
	pending map[string]*pendingFile // the library names an open file by its path
}

// deniedError and unsupportedError give a refusal its status code.
type (
	deniedError      string
	unsupportedError string
)

func (e deniedError) Error() string      { return string(e) }
func (deniedError) Unwrap() error        { return sftp.ErrSSHFxPermissionDenied }
func (e unsupportedError) Error() string { return string(e) }
func (unsupportedError) Unwrap() error   { return sftp.ErrSSHFxOpUnsupported }

var (
	errLink    = unsupportedError("your folder holds only regular files and directories")
	errSlash   = errors.New("a file's name cannot end in a slash")
	errWriting = errors.New("is open for writing: close it first")
)

// expandHome starts a path again at its first ~, since clients put their working directory before
// whatever has no leading slash. A later ~ is an ordinary name.
func expandHome(name string) string {
	if _, rest, found := strings.Cut(name+"/", "/~/"); found {
		return "/" + strings.TrimSuffix(rest, "/")
	}
	return name
}

func (t *transfer) refuse(op, name string, err error) error {
	if err = named(op, name, err); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrExist) {
		_, _ = fmt.Fprintln(t.explain, "kernellab:", err) // the status packet reports it too
	}
	return err
}

// RealPath makes a path absolute.
func (t *transfer) RealPath(name string) (string, error) {
	return expandHome(sftp.NewRequest("", name).Filepath), nil
}

// Readlink fails, since a folder holds no links.
func (t *transfer) Readlink(name string) (string, error) {
	name, _ = t.RealPath(name) // it never fails
	_, err := t.stat(name)
	if err == nil {
		err = errors.New("is not a link")
	}
	return "", named("read", name, err)
}

// Filecmd makes every change but writing.
func (t *transfer) Filecmd(r *sftp.Request) error {
	name := expandHome(r.Filepath)
	if t.slashAfterFile(name, 1) {
		return t.refuse("change", name, errSlash)
	}
	switch r.Method {
	case "Setstat":
		return named("change", name, t.setstat(name, r))
	case "Rename":
		return t.rename(r, false)
	case "Link", "Symlink":
		return t.refuse("link", name, errLink)
	}
	switch {
	case t.pending[name] != nil:
		return t.refuse("change", name, errWriting)
	case r.Method == "Mkdir":
		return t.refuse("make", name, t.folder.mkdir(name))
	}
	err := t.folder.remove(name, r.Method == "Rmdir")
	if errors.Is(err, errDirectory) { // clients try this first, and then RMDIR
		return named("remove", name, err)
	}
	return t.refuse("remove", name, err)
}

// PosixRename is a rename that may replace its target.
func (t *transfer) PosixRename(r *sftp.Request) error { return t.rename(r, true) }

func (t *transfer) rename(r *sftp.Request, replace bool) error {
	from, to := expandHome(r.Filepath), expandHome(r.Target)
	if t.slashAfterFile(from, 2) {
		return t.refuse("rename", from, errSlash)
	}
	for open := range t.pending {
		if open == to || strings.HasPrefix(open+"/", from+"/") {
			return t.refuse("rename", open, errWriting)
		}
	}
	return t.refuse("rename", from, t.folder.rename(from, to, replace))
}

// setstat changes a file's length, mode and times.
func (t *transfer) setstat(name string, r *sftp.Request) error {
	given, values := r.AttrFlags(), r.Attributes()
	if values == nil {
		return sftp.ErrSSHFxBadMessage
	}
	if given.UidGid {
		return deniedError("a file's owner cannot be changed")
	}
	var change attributes
	if given.Size {
		change.size = new(int64(min(values.Size, math.MaxInt64)))
	}
	if given.Permissions {
		change.mode = new(values.FileMode() &^ fs.ModeType)
	}
	if given.Acmodtime {
		change.accessed, change.modified = values.AccessTime(), values.ModTime()
	}
	if file := t.pending[name]; file != nil {
		return file.set(change)
	}
	if given.Size && t.stream.packetType() == fsetstatPacket {
		return errNotWritable
	}
	return t.folder.set(name, change)
}

// StatVFS describes the quota as if it were a disk.
func (t *transfer) StatVFS(*sftp.Request) (*sftp.StatVFS, error) {
	const block = 1024
	f := t.folder
	disk := &sftp.StatVFS{Bsize: block, Frsize: block, Blocks: uint64(f.quota.Bytes / block), Files: uint64(f.quota.Entries), Namemax: 255}
	err := f.change(func() error {
		disk.Bfree = uint64(max(f.quota.Bytes-f.used.Bytes, 0) / block)
		disk.Ffree = uint64(max(f.quota.Entries-f.used.Entries, 0))
		return nil
	})
	disk.Bavail, disk.Favail = disk.Bfree, disk.Ffree
	return disk, named("measure", "/", err)
}

// Filelist lists a directory or describes one file.
func (t *transfer) Filelist(r *sftp.Request) (sftp.ListerAt, error) {
	name := expandHome(r.Filepath)
	if r.Method == "List" {
		return t.openDir(name)
	}
	if t.slashAfterFile(name, 1) {
		return nil, named("find", name, errSlash)
	}
	info, err := t.stat(name)
	return infos{info}, named("find", name, err)
}

// slashAfterFile reports whether name is a regular file, though one of the request's first paths asks for a directory.
func (t *transfer) slashAfterFile(name string, paths int) bool {
	if !t.stream.namesDirectory(paths) {
		return false
	}
	info, err := t.stat(name)
	return err == nil && !info.IsDir()
}

func (t *transfer) stat(name string) (fs.FileInfo, error) {
	if file := t.pending[name]; file != nil {
		return file.stat()
	}
	if p, isShared := t.folder.sharedPath(name); isShared {
		return p.file()
	}
	_, info, err := t.folder.find(name)
	return info, err
}

type infos []fs.FileInfo

func (all infos) ListAt(page []fs.FileInfo, offset int64) (int, error) {
	if offset >= int64(len(all)) {
		return 0, io.EOF
	}
	return copy(page, all[offset:]), nil
}
