package files

import (
	"bytes"
	"io"
	"io/fs"
)

// WithMemory returns a Folder that opens name from data, as often as it is asked,
// and leaves everything else to inner.
func WithMemory(inner Folder, name string, data []byte) Folder {
	return WithContent(inner, name, bytes.NewReader(data), int64(len(data)), nil)
}

// WithContent is WithMemory for content that may be on disk. origin is the file that it was copied from, or nil.
func WithContent(inner Folder, name string, content io.ReaderAt, size int64, origin fs.FileInfo) Folder {
	return &overlay{Folder: inner, name: name, content: content, size: size, origin: origin}
}

type overlay struct {
	Folder
	name    string
	content io.ReaderAt
	size    int64
	origin  fs.FileInfo
}

func (o *overlay) Open(name string) (io.ReadCloser, error) {
	if name == o.name {
		return Section(o.content, o.size), nil
	}
	return o.Folder.Open(name)
}

func (o *overlay) Stat(name string) (fs.FileInfo, error) {
	if name == o.name && o.origin != nil {
		return o.origin, nil
	}
	return o.Folder.Stat(name)
}

func (o *overlay) Shared(name string) (SharedFile, bool) { return Shared(o.Folder, name) }

// Section returns an open file that reads size bytes of content. Closing it does nothing.
func Section(content io.ReaderAt, size int64) io.ReadCloser {
	return section{io.NewSectionReader(content, 0, size)}
}

type section struct{ *io.SectionReader }

func (section) Close() error { return nil }
