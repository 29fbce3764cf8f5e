// Package format has a reader for each file format. A reader knows only its syntax, and gives records of typed cells.
// A new one is a file here and a line in readers.
package format

import (
	"context"
	"io"
	"strings"

	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/source"
)

// The two shapes of content, by the names that options and schemas give them.
const (
	Table  = "table"
	LIBSVM = "libsvm"
)

// Content is a file's cells. Exactly one of its fields is set.
type Content struct {
	Grid  *grid.Grid
	Pairs *grid.Pairs
}

// reader reads one format.
type reader struct {
	magic   string                    // how a binary format starts; empty for text
	matches func(*source.Source) bool // whether decoded text is in this format
	read    func(*source.Source) (Content, error)
}

// readers lists the formats. The first that fits a file reads it.
func readers() []reader {
	return []reader{
		{magic: "PK\x03\x04", read: readXLSX},
		{matches: isARFF, read: readARFF},
		{matches: isLIBSVM, read: readLIBSVM},
	}
}

// Read judges a file's format by its content, reads it, and gives each column its type.
func Read(ctx context.Context, r io.Reader, o source.Options) (Content, error) {
	src, err := source.Open(ctx, r, o)
	if err != nil {
		return Content{}, err
	}
	content, err := read(src)
	if err == nil && content.Grid != nil {
		err = content.Grid.Settle(ctx)
		if strings.HasPrefix(src.Magic, "\xff\xfe") || strings.HasPrefix(src.Magic, "\xfe\xff") {
			content.Grid.Syntax.Encoding = "utf-16"
		}
	}
	return content, err
}

func read(src *source.Source) (Content, error) {
	for _, f := range readers() {
		if f.magic != "" && strings.HasPrefix(src.Magic, f.magic) {
			return f.read(src)
		}
	}
	if err := checkSupported(src.Magic); err != nil {
		return Content{}, err
	}
	if err := src.Decode(); err != nil {
		return Content{}, err
	}
	for _, f := range readers() {
		if f.matches != nil && f.matches(src) {
			return f.read(src)
		}
	}
	return readDelimited(src)
}
