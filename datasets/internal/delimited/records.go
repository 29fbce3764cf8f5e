package delimited

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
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
	text    *bufio.Reader
	parser  *csv.Reader
	limits  source.Limits
	unfed   []byte // the rest of a line that the parser has begun
	err     error  // what followed that line
	pending bytes.Buffer
	offset  int64    // of pending, in what the parser was fed
	line    int      // of the last row
	width   int      // of the last row
	queue   []record // rows that are split, but not yet returned
}

func newRecords(text io.Reader, mark rune, limits source.Limits) *records {
	r := &records{text: bufio.NewReaderSize(text, 1<<16), limits: limits}
	r.parser = newParser(r, mark)
	return r
}

func newParser(text io.Reader, mark rune) *csv.Reader {
	parser := csv.NewReader(text)
	parser.Comma, parser.FieldsPerRecord, parser.ReuseRecord = mark, -1, true
	parser.TrimLeadingSpace = mark != '\t'
	return parser
}

// Read feeds the parser, a line at a time.
func (r *records) Read(p []byte) (int, error) {
	if r.pending.Len() > r.limits.RowBytes() {
		return 0, r.limits.RowTooLong(r.line + 1)
	}
	if len(r.unfed) == 0 && r.err == nil {
		r.readLine()
	}
	if len(r.unfed) == 0 {
		return 0, r.err
	}
	n := copy(p, r.unfed)
	r.unfed = r.unfed[n:]
	r.pending.Write(p[:n])
	return n, nil
}

func (r *records) readLine() {
	r.unfed, r.err = r.text.ReadSlice('\n')
	if r.parser.Comma == ' ' {
		for i, b := range r.unfed {
			if b == '\t' {
				r.unfed[i] = ' '
			}
		}
	}
	if errors.Is(r.err, bufio.ErrBufferFull) {
		r.err = nil
		return
	}
	r.unfed = unescape(r.unfed, r.parser.Comma)
}

// next returns the next row that holds anything, or io.EOF. Its fields last until the next call.
func (r *records) next() (record, error) {
	for {
		row, err := r.split()
		if err != nil {
			return record{}, err
		}
		for j, field := range row.fields {
			row.fields[j] = cell.Trim(field)
		}
		r.line = row.line
		n := cell.FilledWidth(row.fields)
		if n == 0 || strings.HasPrefix(row.fields[0], "```") {
			continue
		}
		if r.parser.Comma == ' ' {
			row.fields = row.fields[:n]
		}
		r.width = len(row.fields)
		return row, nil
	}
}

// split returns the next row as it is written.
func (r *records) split() (row record, err error) {
	if len(r.queue) > 0 {
		row, r.queue = r.queue[0], r.queue[1:]
		return row, nil
	}
	row.fields, err = r.parser.Read()
	raw := r.pending.Next(int(r.parser.InputOffset() - r.offset))
	r.offset += int64(len(raw))
	var bad *csv.ParseError
	if err == nil {
		row.line, _ = r.parser.FieldPos(0)
	} else if bad = parseError(err); bad != nil {
		row.line = bad.StartLine
	} else {
		return row, err
	}
	if r.parser.Comma == '\t' && r.width > 1 && bytes.Contains(bytes.Trim(raw, "\n"), []byte{'\n'}) {
		if r.queue = literalRows(raw, row.line, r.width); r.queue != nil {
			return r.split()
		}
	}
	switch {
	case bad == nil:
	case bad.Line > bad.StartLine:
		err = openQuote(raw, row.line)
	default:
		row.fields, err = readLeniently(raw, r.parser.Comma)
	}
	return row, err
}

func parseError(err error) *csv.ParseError {
	bad, _ := errors.AsType[*csv.ParseError](err)
	return bad
}
