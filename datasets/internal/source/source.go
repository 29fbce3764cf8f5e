// Package source unpacks and decodes a file, and holds it to its limits.
package source

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"kernellab/datasets/internal/cell"
	"kernellab/internal/base/sched"
)

// Options says how to read a file. An empty string leaves the choice to the reader.
type Options struct {
	Encoding, Delimiter, Decimal, Dates, Header, Format, Sheet string // as in datasets.ReadOptions

	Unlabelled bool // no label is wanted
	Sparse     bool // pairs are held to the limits of sparse points
	Texts      bool // a column may be free text
	Sample     int  // if not zero, so many rows of long texts are enough
	KeepCells  bool // each record is also kept as it is written
	NA         *cell.MissingWords
	Limits     Limits
	Trained    *Training // nil unless the file is read for a model to score
}

// Training is what is known of the file that a model was trained on.
type Training struct {
	Names    []string // of the feature columns; nil without a header
	Width    int      // the number of all columns
	Decimal  string
	Dates    string
	Encoding string // from OtherEncoding
	Pairs    bool   // it had index:value pairs, so that a line with one number is a label
}

// Source is an unpacked file, and the options to read it by.
type Source struct {
	Options
	Context context.Context // reading stops when it is done
	Magic   string          // the first bytes
	Bytes   io.Reader       // all of them

	// Decode sets these, to UTF-8 text with Unix line ends.
	Head string    // the first whole lines, from which the layout is judged
	Text io.Reader // everything, the head included
}

// ErrNoRows is the error for a file with nothing but a header or comments.
var ErrNoRows = errors.New("the file has no data rows")

// Open undoes gzip and holds the bytes, before and after, to their limit.
func Open(ctx context.Context, r io.Reader, o Options) (*Source, error) {
	limits := o.Limits
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() > limits.Bytes {
			return nil, limits.TooManyBytes()
		}
	}
	s := &Source{Options: o, Context: ctx}
	if err := s.SetBytes(r); err != nil || !strings.HasPrefix(s.Magic, "\x1f\x8b") {
		return s, err
	}
	unzipped, err := gzip.NewReader(s.Bytes)
	if err != nil {
		return nil, fmt.Errorf("the gzip data is damaged: %w", err)
	}
	return s, s.SetBytes(unzipped)
}

// SetBytes makes r the source's bytes.
func (s *Source) SetBytes(r io.Reader) error {
	const magicBytes = 1024
	buffered := bufio.NewReaderSize(&limitedReader{ctx: s.Context, r: r, limits: s.Limits}, 1<<16)
	magic, err := buffered.Peek(magicBytes)
	s.Magic, s.Bytes = string(magic), buffered
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("the file is cut short at line %d: %w", 1+strings.Count(s.Magic, "\n"), err)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// limitedReader fails once its reader has given more bytes than the limit, or its context is done.
type limitedReader struct {
	ctx    context.Context
	r      io.Reader
	limits Limits
	read   int64
}

func (c *limitedReader) Read(p []byte) (int, error) {
	if err := sched.Checkpoint(c.ctx); err != nil {
		return 0, err
	}
	n, err := c.r.Read(p)
	c.read += int64(n)
	if c.read > c.limits.Bytes {
		return 0, c.limits.TooManyBytes()
	}
	return n, err
}
