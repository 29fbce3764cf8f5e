package datasets

import (
	"errors"
	"io"
	"slices"
	"strings"

	"kernellab/advice"
)

// ReadOptions holds the choices by which a file is read. An empty string leaves the choice to the reader.
type ReadOptions struct {
	Label     string // a column's name, its number from 1, or "none"
	Features  string // names or numbers, separated by commas
	Encoding  string // such as "windows-1252"; a byte-order mark overrides it
	Delimiter string // "comma", "semicolon", "tab", "space" or "pipe"
	Decimal   string // "point" or "comma"
	Header    string // "yes" or "no"
	Format    string // "table" or "libsvm"
	Limits    Limits
}

// Table is a file's usable rows, with an account of how they were read.
type Table struct {
	Set
	Format   string // "table" or "libsvm"
	Schema   Schema
	Columns  []Column // every column of the file
	Dropped  int      // rows left out
	Notes    []string // the choices made
	Warnings []string // what was dropped or looks wrong

	// NoteMessages and WarningMessages are Notes and Warnings, for a front end that words the settings itself.
	NoteMessages, WarningMessages []*advice.Message
}

// Column says what became of a column of the file.
type Column struct {
	Name     string
	Role     string // "label", "number", "category" or "ignored"
	Reason   string
	Examples []string // the first few values

	// ReasonMessage is Reason, for a front end that words the settings itself. Read never leaves it nil.
	ReasonMessage *advice.Message
}

// ErrNoClasses matches, under errors.Is, the errors of a file that has no usable label:
// a measurement or an ID stands in its place. With Label "none", the file may still be read.
var ErrNoClasses = errors.New("no column of classes")

const (
	formatTable  = "table"
	formatLIBSVM = "libsvm"

	roleLabel    = "label"
	roleNumber   = "number"
	roleCategory = "category"
	roleIgnored  = "ignored"

	noLabel      = "none"
	decimalPoint = "point"
	decimalComma = "comma"
)

// Read reads a delimited table or a LIBSVM file, gzipped or not, in one pass.
// Its errors, and all text in its result, are safe to print.
func Read(r io.Reader, o ReadOptions) (*Table, error) {
	t, err := read(r, o)
	if err != nil {
		return nil, err
	}
	t.Notes, t.Warnings = plainWording(t.NoteMessages), plainWording(t.WarningMessages)
	for j, c := range t.Columns {
		t.Columns[j].Reason = c.ReasonMessage.Error()
	}
	return t, nil
}

func plainWording(messages []*advice.Message) []string {
	return advice.SayAll(messages, advice.Setting.String)
}

func read(r io.Reader, o ReadOptions) (*Table, error) {
	src, err := open(r, o)
	if err != nil {
		return nil, err
	}
	if src.Format == formatLIBSVM {
		file, err := src.scanLIBSVM()
		if err != nil {
			return nil, err
		}
		return file.table(src.ReadOptions)
	}
	layout, err := src.findLayout(nil)
	if err != nil {
		return nil, err
	}
	g, err := src.scanGrid(layout, nil)
	if err != nil {
		return nil, err
	}
	return g.table(src.ReadOptions)
}

// checked returns o with its keywords in lower case and its limits filled in.
func (o ReadOptions) checked() (ReadOptions, error) {
	o.Limits = o.Limits.withDefaults()
	o.Label = strings.TrimSpace(o.Label)
	if strings.EqualFold(o.Label, noLabel) {
		o.Label = noLabel
	}
	var names []string
	for _, d := range delimiters() {
		names = append(names, d.name)
		if o.Delimiter == string(d.mark) || (o.Delimiter == `\t` && d.mark == '\t') {
			o.Delimiter = d.name
		}
	}
	for _, option := range []struct {
		name    string
		value   *string
		choices []string
	}{
		{"delimiter", &o.Delimiter, names},
		{"decimal", &o.Decimal, []string{decimalPoint, decimalComma}},
		{"header", &o.Header, []string{"yes", "no"}},
		{"format", &o.Format, []string{formatTable, formatLIBSVM}},
	} {
		value := strings.ToLower(*option.value)
		if value != "" && !slices.Contains(option.choices, value) {
			return o, advice.Newf("%s cannot be %s: choose from %s", setting(option.name), quote(*option.value), list(option.choices))
		}
		*option.value = value
	}
	return o, nil
}
