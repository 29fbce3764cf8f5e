package analysis

import (
	"bytes"
	"io"
	"io/fs"
)

// While a table is read, each byte of its file may become readingFactor bytes, as a cell of one digit does.
// The limits bound that too: a cell takes cellBytes, beside textCopies of its text.
const (
	readingFactor = 16
	cellBytes     = 32
	textCopies    = 3
	readerBytes   = 256 << 10
)

// bytesToRead estimates the working memory that reading a file takes. start is its first bytes.
func (w *Workspace) bytesToRead(f io.Reader, start []byte) int64 {
	most := cellBytes*int64(w.Limits.Cells) + textCopies*w.Limits.Bytes
	size, known := sizeOf(f)
	if packed := bytes.HasPrefix(start, []byte("\x1f\x8b")) || bytes.HasPrefix(start, []byte("PK\x03\x04")); packed || !known {
		return most
	}
	// A model's file may be larger than a table's limit.
	return readerBytes + min(readingFactor*size, max(most, textCopies*size))
}

func sizeOf(f io.Reader) (size int64, known bool) {
	switch f := f.(type) {
	case interface{ Size() int64 }:
		return f.Size(), true
	case interface{ Stat() (fs.FileInfo, error) }:
		if info, err := f.Stat(); err == nil {
			return info.Size(), true
		}
	}
	return 0, false
}
