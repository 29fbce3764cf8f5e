// Package source unpacks and decodes a file, and holds it to its limits.
package source

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

// Options says how to read a file. An empty string leaves the choice to the reader.
type Options struct {
	Encoding, Delimiter, Decimal, Header, Format string // as in datasets.ReadOptions, in lower case
	Unlabelled                                   bool   // no label is wanted
	Limits                                       Limits
	Trained                                      *Training // nil unless the file is read for a model to score
}

// Training is what is known of the file that a model was trained on.
type Training struct {
	Names   []string // of the feature columns; nil without a header
	Decimal string
	Pairs   bool // it had index:value pairs, so that a line with one number is a label
}

// Source is an unpacked file, and the options to read it by.
type Source struct {
	Options
	Magic string    // the first bytes
	Bytes io.Reader // all of them

	// decode sets these, to UTF-8 text with Unix line ends.
	Head string    // the first whole lines, from which the layout is judged
	Text io.Reader // everything, the head included
}

// ErrNoRows is the error for a file with nothing but a header or comments.
var ErrNoRows = errors.New("the file has no data rows")

// Open undoes gzip and holds the bytes, before and after, to their limit.
func Open(r io.Reader, o Options) (*Source, error) {
	limits := o.Limits
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() > limits.Bytes {
			return nil, limits.tooManyBytes()
		}
	}
	s := &Source{Options: o}
	if err := s.start(r); err != nil || !strings.HasPrefix(s.Magic, "\x1f\x8b") {
		return s, err
	}
	unzipped, err := gzip.NewReader(s.Bytes)
	if err != nil {
		return nil, fmt.Errorf("the gzip data is damaged: %w", err)
	}
	return s, s.start(unzipped)
}

// start makes r the source's bytes.
func (s *Source) start(r io.Reader) error {
	const magicBytes = 128
	buffered := bufio.NewReaderSize(&limitedReader{r: r, limits: s.Limits}, 1<<16)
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

// limitedReader fails once its reader has given more bytes than the limit.
type limitedReader struct {
	r      io.Reader
	limits Limits
	read   int64
}

func (c *limitedReader) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	if c.read += int64(n); c.read > c.limits.Bytes {
		return 0, c.limits.tooManyBytes()
	}
	return n, err
}
