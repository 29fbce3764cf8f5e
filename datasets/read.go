package datasets

import (
	"io"

	"kernellab/advice"
	"kernellab/datasets/internal/format"
	"kernellab/datasets/internal/roles"
)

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
var ErrNoClasses = roles.ErrNoClasses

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
	o, err := o.checked()
	if err != nil {
		return nil, err
	}
	content, err := format.Read(r, o.forSource())
	if err != nil {
		return nil, err
	}
	if content.Pairs != nil {
		return pairsTable(content.Pairs, o)
	}
	return gridTable(content.Grid, o)
}
