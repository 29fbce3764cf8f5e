package format

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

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
		if line = cell.Trim(line); line != "" && line[0] != '%' && !strings.HasPrefix(line, "```") {
			keyword, _ := arffKeyword(line)
			return keyword == "@relation" || keyword == "@attribute"
		}
	}
	return true // the comments are longer than the head
}

func arffKeyword(line string) (keyword, rest string) {
	end := strings.IndexFunc(line, unicode.IsSpace)
	if end < 0 {
		end = len(line)
	}
	return strings.ToLower(line[:end]), cell.Trim(line[end:])
}

// arffFile is an ARFF file as far as it has been read.
type arffFile struct {
	*source.Source
	names   []string
	absent  []string // each attribute's value where a sparse row leaves it out
	nominal []bool
	grid    *grid.Grid // nil before the data
}

func readARFF(s *source.Source) (Content, error) {
	f := arffFile{Source: s}
	err := eachLine(s, func(line int, text string) error {
		switch {
		case text[0] == '%':
			return nil
		case f.grid == nil:
			return f.declare(line, text)
		}
		return f.addRow(line, text)
	})
	if err != nil {
		return Content{}, err
	}
	if f.grid == nil || len(f.grid.Lines) == 0 {
		return Content{}, source.ErrNoRows
	}
	f.grid.SettleDecimals(cmp.Or(s.Decimal, grid.DecimalPoint), "", false)
	return Content{Grid: f.grid}, nil
}

func (f *arffFile) declare(line int, text string) error {
	switch keyword, rest := arffKeyword(text); {
	case keyword == "@relation":
		return nil
	case keyword == "@attribute":
		return f.addAttribute(line, rest)
	case keyword == "@data" && f.names != nil:
		f.grid = grid.New(f.names, len(f.names), cmp.Or(f.NA, cell.NewMissingWords("?")))
		for j, c := range f.grid.Columns {
			c.Nominal = f.nominal[j]
		}
		return nil
	}
	return fmt.Errorf("line %d: an ARFF file needs @attribute lines and then @data, not %s", line, phrase.Quote(text))
}

func (f *arffFile) addAttribute(line int, text string) error {
	name, kind, closed := arffValue(text, " \t{")
	switch {
	case !closed || kind == "":
		return fmt.Errorf("line %d: an attribute needs a name and a type, such as numeric", line)
	case strings.HasPrefix(strings.ToLower(kind), "relational"):
		return fmt.Errorf("line %d: the attribute %s is relational, and a row can hold only single values", line, phrase.Quote(name))
	}
	absent := "0"
	values, nominal := strings.CutPrefix(kind, "{")
	if nominal {
		absent, _, _ = arffValue(values, ",}")
	}
	f.names, f.absent, f.nominal = append(f.names, name), append(f.absent, absent), append(f.nominal, nominal)
	return f.Limits.Check(line, 0, len(f.names))
}

// arffValue reads a value, quoted or ending before one of the stops, and returns the trimmed text after it.
func arffValue(text, stops string) (value, rest string, closed bool) {
	text = cell.Trim(text)
	if text == "" || (text[0] != '\'' && text[0] != '"') {
		end := strings.IndexAny(text, stops)
		if end < 0 {
			end = len(text)
		}
		return cell.Trim(text[:end]), cell.Trim(text[end:]), true
	}
	var unquoted strings.Builder
	for i := 1; i < len(text); i++ {
		b := text[i]
		if b == text[0] {
			return cell.Trim(unquoted.String()), cell.Trim(text[i+1:]), true
		}
		if b == '\\' && i+1 < len(text) {
			i++
			if b = text[i]; b == 'n' || b == 'r' || b == 't' {
				b = ' '
			}
		}
		unquoted.WriteByte(b)
	}
	return "", "", false
}

func (f *arffFile) addRow(line int, text string) error {
	if err := f.Limits.Check(line, len(f.grid.Lines)+1, len(f.names)); err != nil {
		return err
	}
	split := f.denseRow
	if text[0] == '{' {
		split = f.sparseRow
	}
	fields, err := split(text)
	if err != nil {
		return fmt.Errorf("line %d: %w", line, err)
	}
	f.grid.Add(line, fields)
	return nil
}

var errOpenQuote = errors.New("a quote is opened and never properly closed")

// denseRow splits a row at commas or, if it has none, at white space. It ignores a comment or a {weight} at its end.
func (f *arffFile) denseRow(text string) (fields []string, err error) {
	stops := ",%"
	if len(f.names) > 1 && !strings.Contains(text, ",") {
		stops = " \t%"
	}
	for text != "" && text[0] != '%' && (text[0] != '{' || len(fields) < len(f.names)) {
		value, rest, closed := arffValue(text, stops)
		if !closed {
			return nil, errOpenQuote
		}
		fields, text = append(fields, value), cell.Trim(strings.TrimPrefix(rest, ","))
	}
	if len(f.grid.Lines) == 0 && cell.FilledWidth(fields) > len(f.names) {
		return nil, fmt.Errorf("the first row has %s, but the file declares %s", phrase.Count(len(fields), "value"), phrase.Count(len(f.names), "attribute"))
	}
	return fields, nil
}

// sparseRow reads a row such as {0 1.5, 3 yes}.
func (f *arffFile) sparseRow(text string) ([]string, error) {
	fields := slices.Clone(f.absent)
	for text = cell.Trim(text[1:]); !strings.HasPrefix(text, "}"); {
		index, rest := arffKeyword(text)
		j, err := strconv.Atoi(index)
		if err != nil || j < 0 || j >= len(fields) {
			return nil, fmt.Errorf("a sparse row needs an index from 0 to %d, or its closing brace, in place of %s", len(fields)-1, phrase.Quote(index))
		}
		value, rest, closed := arffValue(rest, ",}")
		if !closed {
			return nil, errOpenQuote
		}
		fields[j], text = value, cell.Trim(strings.TrimPrefix(rest, ","))
	}
	return fields, nil
}
