package source

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// OtherEncoding returns the standard name of an encoding. It is empty for UTF-8 and for an unknown name.
func OtherEncoding(name string) string {
	named, err := htmlindex.Get(name)
	if err != nil {
		return ""
	}
	if name, err = htmlindex.Name(named); err != nil || name == "utf-8" {
		return ""
	}
	return name
}

// asTrained decodes the bytes as the training file's were, unless they are UTF-8 or have a byte-order mark.
func (s *Source) asTrained() io.Reader {
	trained, err := htmlindex.Get(s.Trained.Encoding)
	hasMark := strings.HasPrefix(s.Magic, "\xff\xfe") || strings.HasPrefix(s.Magic, "\xfe\xff") || strings.HasPrefix(s.Magic, "\xef\xbb\xbf")
	switch {
	case err != nil, hasMark:
		return s.Bytes
	case !strings.HasPrefix(s.Trained.Encoding, "utf-16"):
		const lookahead = 1 << 16
		return &eitherReader{source: bufio.NewReaderSize(s.Bytes, lookahead), other: trained, escapes: s.Trained.Encoding == "iso-2022-jp"}
	case strings.Contains(s.Magic, "\x00"): // as each delimiter and line end has in UTF-16
		return trained.NewDecoder().Reader(s.Bytes)
	}
	return s.Bytes
}

// eitherReader reads text that is in UTF-8 or in one other encoding. The two agree on ASCII,
// so it decides at the first other byte, however far into the file, by what follows that.
type eitherReader struct {
	source  *bufio.Reader
	other   encoding.Encoding
	escapes bool      // the other encoding has only ASCII bytes, and switches with an escape
	decided io.Reader // nil before the decision
}

func (r *eitherReader) Read(p []byte) (int, error) {
	if r.decided != nil {
		return r.decided.Read(p)
	}
	ahead, err := r.source.Peek(r.source.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	const escape = 0x1b
	first := slices.IndexFunc(ahead[:min(len(ahead), len(p))], func(b byte) bool { return b >= utf8.RuneSelf || r.escapes && b == escape })
	switch {
	case first < 0:
		return r.source.Read(p)
	case first > 0:
		return r.source.Read(p[:first])
	}
	if err == nil { // the window may end inside a character
		ahead = bytes.TrimRightFunc(ahead, func(c rune) bool { return c == utf8.RuneError })
	}
	if r.decided = r.source; len(ahead) == 0 || ahead[0] == escape || !utf8.Valid(ahead) {
		r.decided = r.other.NewDecoder().Reader(r.source)
	}
	return r.decided.Read(p)
}
