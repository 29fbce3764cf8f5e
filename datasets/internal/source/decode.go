package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kernellab/advice"
	"kernellab/datasets/internal/phrase"
)

// ErrEncoding is matched by the error for bytes that are not text in the encoding by which they are read.
var ErrEncoding = errors.New("name the file's encoding")

// lookUp finds an encoding by its WHATWG name, or by the name that Python or Windows gives it.
func lookUp(name string) (encoding.Encoding, error) {
	others := map[string]string{
		"latin-1": "latin1", "latin-2": "latin2", "utf-8-sig": "utf-8", "utf-16-le": "utf-16le", "utf-16-be": "utf-16be",
		"cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5", "mac-roman": "macintosh",
	}
	if named, err := htmlindex.Get(name); err == nil {
		return named, nil
	}
	name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	return htmlindex.Get(cmp.Or(others[name], name))
}

// OtherEncoding returns the standard name of an encoding. It is empty for UTF-8 and for an unknown name.
func OtherEncoding(name string) string {
	named, err := lookUp(name)
	if err != nil || named == unicode.UTF8 {
		return ""
	}
	name, _ = htmlindex.Name(named) // it knows every encoding that it gives
	return name
}

// Decode turns the bytes into text, and reads its head.
func (s *Source) Decode() error {
	named, err := lookUp(cmp.Or(s.Encoding, "utf-8"))
	if err != nil {
		return advice.Newf("%s %s is unknown: try utf-8, windows-1252, utf-16le or shift_jis", phrase.Setting("encoding"),
			phrase.Quote(s.Encoding))
	}
	if s.Encoding == "" && isBinary(s.Magic) {
		return errors.New("the file is binary, not text: save the data as CSV, .xlsx, ARFF or LIBSVM text")
	}
	var decoder transform.Transformer = named.NewDecoder()
	if named == unicode.UTF8 { // its decoder would hide invalid bytes
		decoder = transform.Nop
	}
	text := transform.NewReader(s.Bytes, transform.Chain(unicode.BOMOverride(decoder), encoding.UTF8Validator))
	return s.readHead(&lineEnds{r: text, source: s, decoded: named != unicode.UTF8})
}

// wrongEncoding offers the training file's encoding, or else the given one.
func (s *Source) wrongEncoding(line int, likely string) error {
	if s.Trained != nil && s.Trained.Encoding != "" && s.Trained.Encoding != OtherEncoding(s.Encoding) {
		likely = s.Trained.Encoding
	} else if OtherEncoding(s.Encoding) == likely {
		likely = "utf-8"
	}
	return advice.Newf("line %d is not %s text: %w, as in %s",
		line, cmp.Or(OtherEncoding(s.Encoding), "UTF-8"), ErrEncoding, advice.Setting{Name: "encoding", Value: likely})
}

// isBinary reports whether a file's first bytes are text in no encoding: they have many control
// characters, and neither the byte-order mark of UTF-16 nor its NUL in every other place.
func isBinary(start string) bool {
	if strings.HasPrefix(start, "\xff\xfe") || strings.HasPrefix(start, "\xfe\xff") {
		return false
	}
	start = strings.TrimRight(start, "\x00") // some programs pad text so
	var nuls [2]int
	controls := 0
	for i := range len(start) {
		switch b := start[i]; {
		case b == 0:
			nuls[i%2]++
			controls++
		case b < ' ' && !strings.Contains("\a\t\n\v\f\r\x1a\x1b", start[i:i+1]):
			controls++
		}
	}
	utf16 := 4*max(nuls[0], nuls[1]) >= len(start)/2 && 20*min(nuls[0], nuls[1]) <= max(nuls[0], nuls[1])
	return !utf16 && controls > 2 && 20*controls > len(start)
}

func (s *Source) readHead(text *lineEnds) error {
	const chunk, enoughLines = 1 << 17, 32
	var head strings.Builder
	var err error
	for err == nil && text.lines < enoughLines && head.Len() <= s.Limits.RowBytes() {
		_, err = io.CopyN(&head, text, chunk)
	}
	s.Head = head.String()
	s.Text = strings.NewReader(s.Head)
	switch {
	case err == nil && text.lines == 0:
		return s.Limits.RowTooLong(1)
	case err == nil:
		s.Text = io.MultiReader(s.Text, text)
		s.Head = s.Head[:strings.LastIndexByte(s.Head, '\n')+1]
	case !errors.Is(err, io.EOF):
		return err
	}
	start := strings.TrimSpace(s.Head)
	switch {
	case start == "":
		return errors.New("the file is empty")
	case strings.Count(start[:min(len(start), 8)], "\x00") >= 2:
		return s.wrongEncoding(1, "utf-16le")
	case strings.HasPrefix(start, `{"`), strings.HasPrefix(start, "[{"), strings.HasPrefix(start, "{\n"), strings.HasPrefix(start, "[\n"):
		return errors.New("the file is JSON, not a table or LIBSVM data: save the data as CSV")
	}
	return nil
}

// lineEnds turns CRLF and CR into LF, and says on which line the text went wrong.
type lineEnds struct {
	r       io.Reader
	source  *Source
	decoded bool // from another encoding, whose decoder turns bad bytes into U+FFFD without an error
	afterCR bool
	lines   int
}

func (l *lineEnds) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if l.afterCR || bytes.IndexByte(p[:n], '\r') >= 0 {
		kept := p[:0]
		for _, b := range p[:n] {
			switch {
			case b == '\r':
				kept = append(kept, '\n')
			case b != '\n' || !l.afterCR:
				kept = append(kept, b)
			}
			l.afterCR = b == '\r'
		}
		n = len(kept)
	}
	if l.decoded {
		if bad := bytes.Index(p[:n], []byte("\ufffd")); bad >= 0 {
			n, err = bad, encoding.ErrInvalidUTF8
		}
	}
	l.lines += bytes.Count(p[:n], []byte{'\n'})
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		err = l.source.wrongEncoding(l.lines+1, "windows-1252")
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = fmt.Errorf("the file is cut short at line %d: %w", l.lines+1, err)
	}
	return n, err
}
