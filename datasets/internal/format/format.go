// Package format knows the file formats. A new one is a file here and a line in readers.
package format

import (
	"errors"
	"io"
	"strings"

	"kernellab/datasets/internal/delimited"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/source"
)

// The two shapes of content, by the names that options and schemas give them.
const (
	Table  = "table"
	LIBSVM = "libsvm"
)

// fileContent is a file's cells. Exactly one of its fields is set.
type fileContent struct {
	Grid  *grid.Grid
	Pairs *grid.Pairs
}

// reader reads one format.
type reader struct {
	magic   string                    // how a binary format starts; empty for text
	matches func(*source.Source) bool // whether decoded text is in this format
	read    func(*source.Source) (fileContent, error)
}

// readers lists the formats. The first that fits a file reads it.
func readers() []reader {
	return []reader{
		unsupported("PK\x03\x04", "a spreadsheet workbook or a zip archive: save the sheet as CSV, or unpack it"),
		unsupported("\xd0\xcf\x11\xe0", "an Excel workbook: save the sheet as CSV"),
		unsupported("PAR1\x15", "a Parquet file: save it as CSV"),
		unsupported("BZh91AY", "compressed with bzip2: unpack it first"),
		unsupported("\xfd7zXZ", "compressed with xz: unpack it first"),
		{matches: isLIBSVM, read: readLIBSVM},
	}
}

// unsupported is a binary format that is named, with a remedy, but not read.
func unsupported(magic, what string) reader {
	return reader{magic: magic, read: func(*source.Source) (fileContent, error) { return fileContent{}, errors.New("the file is " + what) }}
}

// Read judges a file's format by its content and reads it. Text in no other format is a delimited table.
func Read(r io.Reader, o source.Options) (fileContent, error) {
	src, err := source.Open(r, o)
	if err != nil {
		return fileContent{}, err
	}
	for _, f := range readers() {
		if f.magic != "" && strings.HasPrefix(src.Magic, f.magic) {
			return f.read(src)
		}
	}
	if err := src.Decode(); err != nil {
		return fileContent{}, err
	}
	for _, f := range readers() {
		if f.matches != nil && f.matches(src) {
			return f.read(src)
		}
	}
	g, err := delimited.Read(src)
	return fileContent{Grid: g}, err
}
