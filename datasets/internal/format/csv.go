package format

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/source"
)

// splitter gives the records of delimited text. RFC 4180 wins wherever it reads a record.
// encoding/csv cannot give a record that it refuses a second reading, nor bound its length.
type splitter struct {
	*lines
	mark  byte // a space stands for any run of spaces and tabs
	na    *cell.MissingWords
	cells []cell.Cell

	backslashes bool // the file has turned out to write a quote as \", as R's write.table does
}

func newSplitter(text io.Reader, mark byte, s *source.Source) *splitter {
	return &splitter{lines: newLines(text, s.Limits), mark: mark, na: s.NA}
}

// quoting says how the quotes of a record are read.
type quoting uint8

const (
	strict  quoting = iota // RFC 4180, with spaces allowed around a field
	lenient                // a quote ends its field only before a delimiter, on the same line
	literal                // a quote is an ordinary character
)

var errQuote = errors.New("a quote is opened and never properly closed")

// record is a layout.Next.
func (p *splitter) record() (cell.Record, error) {
	text, err := p.next()
	if p.number == 1 && strings.HasPrefix(text, "sep=") && len(strings.TrimSpace(text)) <= len("sep=;") { // a hint for Excel
		text, err = p.next()
	}
	line := p.number
	if err != nil || (cell.Trim(text) == "" && (p.mark != '\t' || !strings.Contains(text, "\t"))) {
		return cell.Record{Line: line}, err
	}
	err = p.splitRecord(text)
	if errors.Is(err, errQuote) {
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return cell.Record{Line: line, Cells: p.cells}, err
}

func (p *splitter) splitRecord(text string) error {
	more, err := p.split(text, strict)
	if !errors.Is(err, errQuote) {
		return err
	}
	p.takeBack(more)
	if !p.backslashes && (strings.Contains(text, `\"`) || strings.Contains(strings.Join(more, ""), `\"`)) {
		p.backslashes = true
		return p.splitRecord(text)
	}
	if p.mark == '\t' { // such files are often written without any quoting
		_, err = p.split(text, literal)
	} else {
		_, err = p.split(text, lenient)
	}
	return err
}

// split reads the record that starts with text into p.cells. It returns the further lines that it took.
func (p *splitter) split(text string, rule quoting) (more []string, err error) {
	p.cells = p.cells[:0]
	if p.mark == ' ' {
		text = strings.TrimSpace(strings.ReplaceAll(text, "\t", " "))
	}
	q := quoted{splitter: p, rule: rule, first: text}
	for found := true; found; {
		for text != "" && text[0] == ' ' {
			text = text[1:]
		}
		field := text
		if text != "" && text[0] == '"' && rule != literal {
			if field, text, err = q.read(text[1:]); err != nil {
				return q.more, err
			}
			found = text != ""
			text = text[min(len(text), 1):]
		} else if end := strings.IndexByte(text, p.mark); end >= 0 {
			field, text = text[:end], text[end+1:]
		} else {
			found = false
		}
		p.cells = append(p.cells, p.na.Read(cell.Trim(field)))
	}
	return q.more, nil
}

// quoted reads the quoted fields of one record.
type quoted struct {
	*splitter
	rule  quoting
	first string // the record's first line
	more  []string
	size  int
}

// read takes the text after an opening quote. It returns the field, and the rest of its last line from the delimiter on.
func (q *quoted) read(text string) (field, rest string, err error) {
	var pieces strings.Builder
	for {
		before, after, found := strings.Cut(text, `"`)
		rest = after
		if q.mark != ' ' {
			rest = strings.TrimLeft(after, " ")
		}
		ends := rest == "" || rest[0] == q.mark
		escaped := q.backslashes && strings.HasSuffix(before, `\`) && (q.rule == strict || !ends)
		switch {
		case !found:
			pieces.WriteString(before + "\n")
			if text, err = q.nextLine(); err != nil {
				return "", "", err
			}
		case escaped:
			pieces.WriteString(before[:len(before)-1] + `"`)
			text = after
		case ends && pieces.Len() == 0:
			return before, rest, nil
		case ends:
			return pieces.String() + before, rest, nil
		case after[0] == '"' && (q.rule == strict || !q.endsField(after[1:])):
			pieces.WriteString(before + `"`)
			text = after[1:]
		case q.rule == lenient:
			pieces.WriteString(before + `"`)
			text = after
		default:
			return "", "", errQuote
		}
	}
}

func (q *quoted) endsField(after string) bool { return after == "" || after[0] == q.mark }

// nextLine returns the line on which a field goes on.
func (q *quoted) nextLine() (string, error) {
	if q.rule != strict {
		return "", errQuote
	}
	text, err := q.raw()
	if errors.Is(err, io.EOF) {
		return "", errQuote
	} else if err != nil {
		return "", err
	}
	q.more, q.size = append(q.more, text), q.size+len(text)+1
	tabs := strings.Count(text, "\t")
	switch {
	case q.size > q.limits.RowBytes():
		return "", q.limits.RowTooLong(q.number - len(q.more))
	case q.mark == '\t' && tabs > 0 && tabs == strings.Count(q.first, "\t"): // a whole row: the quote only began a sentence
		return "", errQuote
	}
	return text, nil
}
