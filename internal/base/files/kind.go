package files

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strings"
)

// headBytes is enough of a file to show its kind.
const headBytes = 2048

// Kind is what a file holds, as its first bytes show it. Its name shows nothing: a table may be called model.json.
type Kind struct {
	noun     string
	start    string // a pattern for the first bytes
	byHeader bool
}

// Model is the kind of a model in kernellab's format or LIBSVM's.
func Model() Kind {
	return Kind{noun: "a model", start: `^\s*(\{\s*"format"\s*:\s*"kernellab-model"|svm_type\s)`}
}

// Table is the kind of a CSV file. Users' own data is CSV too, so only the same header makes it the same kind.
func Table() Kind { return Kind{noun: "a table with the same header", byHeader: true} }

// Export is the kind that an export of this name has: a table for .csv, and else a picture.
func Export(name string) Kind {
	if strings.EqualFold(filepath.Ext(name), ".csv") {
		return Table()
	}
	// The first byte of a PNG is no UTF-8, so a pattern sees it as U+FFFD. Most PDFs are documents, so only one that
	// starts as ours do is a picture.
	const ownPDF = `%PDF-1\.\d\n(%.*\n)?3 0 obj\n<</Type /Page\n`
	return Kind{noun: "a picture", start: `^(\x{FFFD}PNG\r\n|` + ownPDF + `|(?s:\s*(<[?!].*)?<svg\b))`}
}

// matches reports whether a file that starts with old is of the kind of data, which is nil before the work.
func (k Kind) matches(old, data []byte) bool {
	if k.byHeader {
		return data == nil || bytes.Equal(firstLine(old), firstLine(data))
	}
	return regexp.MustCompile(k.start).Match(withoutMark(old))
}

func firstLine(text []byte) []byte {
	line, _, _ := bytes.Cut(withoutMark(text), []byte("\n"))
	return bytes.TrimSuffix(line, []byte("\r"))
}

// withoutMark drops the byte order mark that editors and spreadsheets add when they save a file again.
func withoutMark(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\uFEFF")) }
