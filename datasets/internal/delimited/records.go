package delimited

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/source"
)

// record is a row of fields and the line on which it starts.
type record struct {
	line   int
	fields []string
}

// records splits text into rows. It keeps the bytes of the current row, to bound its
// length and to give a row with a stray quote a second reading.
type records struct {
	text    io.Reader
	parser  *csv.Reader
	limits  source.Limits
	pending bytes.Buffer
	offset  int64 // of pending, in the text
	line    int   // of the last row
}

func newRecords(text io.Reader, mark rune, limits source.Limits) *records {
	r := &records{text: text, limits: limits}
	r.parser = newParser(r, mark)
	return r
}

func newParser(text io.Reader, mark rune) *csv.Reader {
	parser := csv.NewReader(text)
	parser.Comma, parser.FieldsPerRecord, parser.ReuseRecord = mark, -1, true
	parser.TrimLeadingSpace = mark != '\t'
	return parser
}

// Read feeds the parser.
func (r *records) Read(p []byte) (int, error) {
	if r.pending.Len() > r.limits.RowBytes() {
		return 0, r.limits.RowTooLong(r.line + 1)
	}
	n, err := r.text.Read(p)
	if r.parser.Comma == ' ' {
		for i, b := range p[:n] {
			if b == '\t' {
				p[i] = ' '
			}
		}
	}
	r.pending.Write(p[:n])
	return n, err
}

// next returns the next row that holds anything, or io.EOF. Its fields last until the next call.
func (r *records) next() (record, error) {
	for {
		fields, err := r.parser.Read()
		raw := r.pending.Next(int(r.parser.InputOffset() - r.offset))
		r.offset += int64(len(raw))
		if err == nil {
			r.line, _ = r.parser.FieldPos(0)
		} else if fields, err = r.forgive(raw, err); err != nil {
			return record{}, err
		}
		for j, field := range fields {
			fields[j] = cell.Trim(field)
		}
		n := cell.FilledWidth(fields)
		if n == 0 || strings.HasPrefix(fields[0], "```") {
			continue
		}
		if r.parser.Comma == ' ' {
			fields = fields[:n]
		}
		return record{r.line, fields}, nil
	}
}

// forgive reads a line with a stray quote, such as 5'11". Allowing those everywhere would let
// one open quote swallow the rest of the file unnoticed.
func (r *records) forgive(raw []byte, err error) ([]string, error) {
	var bad *csv.ParseError
	if !errors.As(err, &bad) {
		return nil, err
	}
	if bad.Line > bad.StartLine {
		return nil, fmt.Errorf("line %d: a quote is opened and never properly closed", bad.StartLine)
	}
	r.line = bad.StartLine
	mark := string(r.parser.Comma)
	lenient := newParser(strings.NewReader(strings.ReplaceAll(trimEnd(raw), `" `+mark, `"`+mark)), r.parser.Comma)
	lenient.LazyQuotes = true
	return lenient.Read()
}

func trimEnd(line []byte) string { return string(bytes.TrimRight(line, " \n")) }
