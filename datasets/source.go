package datasets

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"kernellab/advice"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// source is a file as UTF-8 text with Unix line ends, and the options to read it by.
type source struct {
	ReadOptions
	head string    // the first whole lines, from which the layout is judged
	text io.Reader // everything, the head included
}

var errNoRows = errors.New("the file has no data rows")

func open(r io.Reader, o ReadOptions) (*source, error) {
	o, err := o.checked()
	if err != nil {
		return nil, err
	}
	var decoder transform.Transformer = transform.Nop
	if o.Encoding != "" {
		named, err := htmlindex.Get(o.Encoding)
		if err != nil {
			return nil, advice.Newf("%s %s is unknown: try utf-8, windows-1252, utf-16le or shift_jis", setting("encoding"), quote(o.Encoding))
		}
		if named != unicode.UTF8 { // its decoder would hide invalid bytes
			decoder = named.NewDecoder()
		}
	}
	if r, err = unpack(r, o.Limits); err != nil {
		return nil, err
	}
	text := &lineEnds{r: transform.NewReader(r, transform.Chain(unicode.BOMOverride(decoder), encoding.UTF8Validator))}

	src := &source{ReadOptions: o}
	if err := src.readHead(text); err != nil {
		return nil, err
	}
	if src.Format == "" {
		src.Format = formatTable
		if looksLikeLIBSVM(src.head) {
			src.Format = formatLIBSVM
		}
	}
	return src, nil
}

// unpack undoes gzip and holds the bytes, before and after, to their limit.
func unpack(r io.Reader, limits Limits) (io.Reader, error) {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() && info.Size() > limits.Bytes {
			return nil, limits.tooManyBytes()
		}
	}
	buffered := bufio.NewReaderSize(&capped{r: r, limits: limits}, 1<<16)
	magic, err := buffered.Peek(8)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	for _, other := range []struct{ magic, advice string }{
		{"PK\x03\x04", "a spreadsheet workbook or a zip archive: save the sheet as CSV, or unpack it"},
		{"\xd0\xcf\x11\xe0", "an Excel workbook: save the sheet as CSV"},
		{"PAR1\x15", "a Parquet file: save it as CSV"},
		{"BZh91AY", "compressed with bzip2: unpack it first"},
		{"\xfd7zXZ", "compressed with xz: unpack it first"},
	} {
		if bytes.HasPrefix(magic, []byte(other.magic)) {
			return nil, errors.New("the file is " + other.advice)
		}
	}
	if !bytes.HasPrefix(magic, []byte("\x1f\x8b")) {
		return buffered, nil
	}
	unzipped, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, fmt.Errorf("the gzip data is damaged: %w", err)
	}
	return &capped{r: unzipped, limits: limits}, nil
}

func (s *source) readHead(text *lineEnds) error {
	const chunk, enoughLines = 1 << 17, 32
	var head strings.Builder
	var err error
	for err == nil && text.lines < enoughLines && head.Len() <= s.Limits.rowBytes() {
		_, err = io.CopyN(&head, text, chunk)
	}
	s.head = head.String()
	s.text = strings.NewReader(s.head)
	switch {
	case err == nil && text.lines == 0:
		return s.Limits.rowTooLong(1)
	case err == nil:
		s.text = io.MultiReader(s.text, text)
		s.head = s.head[:strings.LastIndexByte(s.head, '\n')+1]
	case !errors.Is(err, io.EOF):
		return err
	}
	start := strings.TrimSpace(s.head)
	switch {
	case start == "":
		return errors.New("the file is empty")
	case strings.Count(start[:min(len(start), 8)], "\x00") >= 2:
		return advice.Newf("line 1 holds NUL bytes: if the file is text, name its encoding, as in %s", advice.Setting{Name: "encoding", Value: "utf-16le"})
	case strings.HasPrefix(start, `{"`), strings.HasPrefix(start, "[{"), strings.HasPrefix(start, "{\n"), strings.HasPrefix(start, "[\n"):
		return errors.New("the file is JSON, not a table or LIBSVM data: save the data as CSV")
	}
	return nil
}

// capped fails once its reader has given more bytes than the limit.
type capped struct {
	r      io.Reader
	limits Limits
	read   int64
}

func (c *capped) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	if c.read += int64(n); c.read > c.limits.Bytes {
		return 0, c.limits.tooManyBytes()
	}
	return n, err
}

// lineEnds turns CRLF and CR into LF, and says on which line the text went wrong.
type lineEnds struct {
	r       io.Reader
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
	l.lines += bytes.Count(p[:n], []byte{'\n'})
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		err = advice.Newf("line %d is not UTF-8 text: name the file's encoding, as in %s", l.lines+1, advice.Setting{Name: "encoding", Value: "windows-1252"})
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = fmt.Errorf("the file is cut short at line %d: %w", l.lines+1, err)
	}
	return n, err
}
