package format

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/source"
)

// isARFF reports whether a file is in Weka's format: after comments, it declares a relation or an attribute.
func isARFF(s *source.Source) bool {
	if s.Format == LIBSVM {
		return false
	}
	for line := range strings.Lines(s.Head) {
		line = cell.Trim(line)
		if line != "" && line[0] != '%' && !fence.MatchString(line) {
			keyword := strings.ToLower(strings.Fields(line)[0])
			return keyword == "@relation" || keyword == "@attribute"
		}
	}
	return strings.Contains(s.Head, "%") // the comments are longer than the head
}

// attribute is a column as the file declares it.
type attribute struct {
	name   string
	kind   grid.Type
	values map[string]bool // of a nominal attribute
	layout string          // of a date, in Go's notation
	absent cell.Cell       // its value where a sparse row leaves it out
}

// arffFile is an ARFF file as far as it has been read.
type arffFile struct {
	*source.Source
	attributes []attribute
	grid       *grid.Grid // nil before the data
	weighted   bool
}

func readARFF(s *source.Source) (Content, error) {
	f := arffFile{Source: s}
	err := eachLine(s, func(line int, text string) error {
		tokens, err := arffTokens(text)
		var cells []cell.Cell
		switch {
		case f.grid == nil && strings.HasPrefix(strings.ToLower(text), "@relation"):
			return nil
		case err != nil, len(tokens) == 0:
		case f.grid == nil:
			err = f.declare(tokens)
		default:
			if cells, err = f.row(tokens); err == nil {
				return f.grid.Add(cell.Record{Line: line, Cells: cells})
			}
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
		return s.Limits.Check(line, 0, len(f.attributes))
	})
	if err == nil && (f.grid == nil || f.grid.Rows() == 0) {
		err = source.ErrNoRows
	}
	if f.grid != nil {
		f.grid.Syntax = grid.Syntax{Delimiter: ",", Quote: "'"}
	}
	if f.weighted {
		f.grid.Notes = append(f.grid.Notes, advice.Text("the weights of the rows are not used: every row counts once"))
	}
	return Content{Grid: f.grid}, err
}

// token is a word, a quoted text or a brace.
type token struct {
	text   string
	quoted bool
}

func (t token) is(text string) bool { return !t.quoted && strings.EqualFold(t.text, text) }

// arffTokens splits a line as Weka does: commas and blanks both separate, and % starts a comment.
func arffTokens(line string) (tokens []token, err error) {
	for {
		line = strings.TrimLeft(line, ", \t")
		if line == "" || line[0] == '%' {
			return tokens, nil
		}
		var t token
		t.quoted = line[0] == '\'' || line[0] == '"'
		if t.quoted {
			if t.text, line, err = arffQuoted(line[1:], line[0]); err != nil {
				return nil, err
			}
		} else {
			end := strings.IndexAny(line, ", \t%{}")
			if end < 0 {
				end = len(line)
			}
			end = max(end, 1) // a brace
			t.text, line = line[:end], line[end:]
		}
		tokens = append(tokens, t)
	}
}

// arffQuoted reads up to the closing quote, with Java's escapes.
func arffQuoted(text string, quote byte) (value, rest string, err error) {
	var unquoted strings.Builder
	for text != "" && text[0] != quote {
		r, _, tail, err := strconv.UnquoteChar(text, quote)
		if err != nil && len(text) > 1 { // a backslash before any other character only protects it
			unquoted.WriteByte(text[1])
			tail = text[2:]
		} else {
			unquoted.WriteRune(r)
		}
		text = tail
	}
	if text == "" {
		return "", "", errQuote
	}
	return cell.Trim(unquoted.String()), text[1:], nil
}

func (f *arffFile) declare(tokens []token) error {
	switch {
	case tokens[0].is("@attribute"):
		a, err := newAttribute(tokens[1:])
		f.attributes = append(f.attributes, a)
		return err
	case !tokens[0].is("@data") || f.attributes == nil:
		return fmt.Errorf("an ARFF file needs @attribute lines and then @data, not %s", phrase.Quote(tokens[0].text))
	}
	var names []string
	for _, a := range f.attributes {
		names = append(names, a.name)
	}
	f.grid = grid.New(names, len(names), &f.Options)
	f.grid.LabelLast = true
	for j, c := range f.grid.Columns {
		c.Type, c.Declared, c.Nominal = f.attributes[j].kind, true, f.attributes[j].values != nil
	}
	return nil
}

func newAttribute(tokens []token) (attribute, error) {
	if len(tokens) < 2 {
		return attribute{}, errors.New("an attribute needs a name and a type, such as numeric")
	}
	a, kind, rest := attribute{name: tokens[0].text, kind: grid.Texts}, tokens[1], tokens[2:]
	switch {
	case kind.is("numeric"), kind.is("real"), kind.is("integer"):
		a.kind, a.absent = grid.Numbers, cell.Cell{Form: cell.Exact, Text: "0"}
	case kind.is("string"):
	case kind.is("date"):
		a.kind, a.layout = grid.Dates, "2006-1-2T15:4:5"
		if len(rest) > 0 {
			a.layout = dateLayout(rest[0].text)
		}
	case kind.is("{") && len(rest) > 1 && rest[len(rest)-1].is("}"):
		a.values, a.absent = map[string]bool{}, cell.Cell{Form: cell.Word, Text: rest[0].text}
		for _, value := range rest[:len(rest)-1] {
			a.values[value.text] = true
		}
	default:
		return a, fmt.Errorf("the attribute %s has the type %s, and only numeric, string, date and a list in braces can be read",
			phrase.Quote(a.name), phrase.Quote(kind.text))
	}
	return a, nil
}

// dateLayout translates the pattern of Java's SimpleDateFormat.
func dateLayout(pattern string) string {
	return strings.NewReplacer("'Z'", "Z", "'", "", "yyyy", "2006", "yy", "06", "MMMM", "January", "MMM", "Jan",
		"MM", "01", "M", "1", "dd", "02", "d", "2", "HH", "15", "H", "15", "hh", "03", "h", "3", "mm", "04", "ss", "05", "SSS", "000",
		"a", "PM", "EEEE", "Monday", "EEE", "Mon", "XXX", "Z07:00", "Z", "-0700", "z", "MST").Replace(pattern)
}

// read types a value as its attribute declares.
func (a attribute) read(t token, na *cell.MissingWords) (cell.Cell, error) {
	c := cell.Cell{Form: cell.Word, Text: t.text}
	if t.is("?") || t.text == "" || na.Apply(c).Form == cell.Gap {
		return cell.Cell{Text: t.text}, nil
	}
	fits := a.values == nil || a.values[t.text]
	switch a.kind {
	case grid.Numbers:
		v, err := strconv.ParseFloat(t.text, 64)
		c.Form, c.Value, fits = cell.Exact, v, err == nil
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return cell.Cell{Text: t.text}, nil
		}
	case grid.Dates:
		date, err := time.Parse(a.layout, t.text)
		c.Form, c.Value, fits = cell.Date, cell.Days(date), err == nil
		if !fits { // Java also takes 1 for 01
			c.Value, fits = cell.ParseDate(t.text, a.order())
		}
	}
	if !fits {
		return c, fmt.Errorf("%s is no value that the attribute %s declares", phrase.Quote(t.text), phrase.Quote(a.name))
	}
	return na.Apply(c), nil
}

func (a attribute) order() string {
	if strings.HasPrefix(a.layout, "02") || strings.HasPrefix(a.layout, "2") {
		return cell.DayFirst
	}
	return cell.MonthFirst
}

// row reads a dense row, or a sparse one such as {0 1.5, 3 yes}. Either may end in a weight, such as {2}.
func (f *arffFile) row(tokens []token) (cells []cell.Cell, err error) {
	if n := len(tokens); n > 3 && tokens[n-3].is("{") && tokens[n-1].is("}") {
		f.weighted = f.weighted || !slices.Contains([]string{"1", "1.0"}, tokens[n-2].text)
		tokens = tokens[:n-3]
	}
	cells = make([]cell.Cell, len(f.attributes))
	if tokens[0].is("{") {
		return cells, f.sparseRow(tokens[1:], cells)
	}
	if len(tokens) != len(cells) {
		return nil, fmt.Errorf("the row has %s, but the file declares %s", phrase.Count(len(tokens), "value"),
			phrase.Count(len(cells), "attribute"))
	}
	for j := 0; j < len(cells) && err == nil; j++ {
		cells[j], err = f.attributes[j].read(tokens[j], f.NA)
	}
	return cells, err
}

func (f *arffFile) sparseRow(tokens []token, cells []cell.Cell) error {
	for j, a := range f.attributes {
		cells[j] = a.absent
	}
	for ; len(tokens) != 1 || !tokens[0].is("}"); tokens = tokens[2:] {
		if len(tokens) < 3 {
			return errors.New("a sparse row needs pairs of an index and a value, and then its closing brace")
		}
		j, err := strconv.Atoi(tokens[0].text)
		if err != nil || j < 0 || j >= len(cells) {
			return fmt.Errorf("a sparse row needs an index from 0 to %d in place of %s", len(cells)-1, phrase.Quote(tokens[0].text))
		}
		if cells[j], err = f.attributes[j].read(tokens[1], f.NA); err != nil {
			return err
		}
	}
	return nil
}
