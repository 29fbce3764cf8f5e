package datasets

import (
	"context"
	"io"

	"kernellab/advice"
	"kernellab/datasets/internal/format"
	"kernellab/datasets/internal/roles"
	"kernellab/datasets/internal/source"
	"kernellab/internal/base/plain"
)

// Table is a file's usable rows, with an account of how they were read.
type Table struct {
	Set
	Format   string // "table" or "libsvm"
	Schema   Schema
	Columns  []Column // every column of the file, but only the first of sparse points or a matrix
	Dropped  int      // rows left out
	Notes    []string // the choices made
	Warnings []string // what was dropped or looks wrong

	// NoteMessages and WarningMessages are Notes and Warnings, for a front end that words the settings itself.
	NoteMessages, WarningMessages []*advice.Message
	// ClassWarnings are those of WarningMessages that matter only if the label is used as classes.
	ClassWarnings []*advice.Message

	HeldOut Set // the rows that an embedded set keeps for testing; empty for a file

	GroupNames []string // what each number in Groups stands for
}

// Column says what became of a column of the file.
type Column struct {
	Name     string
	Role     string // "label", "number", "category", "text", "group" or "ignored"
	Reason   string
	Examples []string // the first few values
	Excluded bool     // the option Exclude names it
}

// ErrNoClasses matches, under errors.Is, the errors of a file that has no usable label:
// a measurement or an ID stands in its place. With Label "none", the file may still be read.
var ErrNoClasses = roles.ErrNoClasses

// Read reads a delimited table, an .xlsx workbook, an ARFF file or a LIBSVM file, gzipped or not.
// Its errors, and all text in its result, are safe to print.
func Read(r io.Reader, o ReadOptions) (*Table, error) {
	return ReadContext(context.Background(), r, o)
}

// ReadContext is [Read] that stops soon after ctx is done.
func ReadContext(ctx context.Context, r io.Reader, o ReadOptions) (*Table, error) {
	o, err := o.checked()
	if err != nil {
		return nil, err
	}
	content, err := format.Read(ctx, r, o.forSource())
	if err != nil {
		return nil, err
	}
	b := builder{ctx: ctx, options: o, Table: &Table{Schema: Schema{NA: plain.Line(o.NA), Encoding: source.OtherEncoding(o.Encoding)}}}
	if content.Pairs != nil {
		err = b.fromPairs(content.Pairs)
	} else {
		err = b.fromGrid(content.Grid)
	}
	if err != nil {
		return nil, err
	}
	return b.Table, nil
}

func (t *Table) note(messages ...*advice.Message) {
	t.NoteMessages = append(t.NoteMessages, messages...)
	t.Notes = append(t.Notes, plainWording(messages)...)
}

func (t *Table) warn(messages ...*advice.Message) {
	t.WarningMessages = append(t.WarningMessages, messages...)
	t.Warnings = append(t.Warnings, plainWording(messages)...)
}

func (c *Column) setRole(role string, reason *advice.Message) {
	c.Role, c.Reason = role, reason.Error()
}

func plainWording(messages []*advice.Message) []string {
	return advice.SayAll(messages, advice.Setting.String)
}
