package datasets

import (
	"context"
	"io"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/format"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/roles"
	"kernellab/datasets/internal/source"
	"kernellab/internal/base/plain"
)

// Table is a file's usable rows, with an account of how they were read.
type Table struct {
	Set
	HeldOut Set // the rows that an embedded set keeps for testing; empty for a file
	Schema  Schema
	Columns []Column // every column of the file, but only the first of sparse points or a matrix
	Syntax  Syntax
	Sheets  []string // of a workbook
	Usable  int      // rows; more than the set has only where the option Sample let some go
	Dropped int      // rows left out

	// Where Groups and Times come from. Groups may come from a column, from rows that are copies, or from both.
	GroupColumn string
	GroupNames  []string // the values of that column; Groups counts them in this order, and then other groups
	Copies      int      // the rows that repeat an earlier one, if they are more than chance gives
	TimeColumn  string
	TimeIsDate  bool // Times then counts days since 1970

	Summary  *advice.Message   // one sentence: what is predicted from what, and which settings change that; nil without a label
	Notes    []*advice.Message // the other choices made
	Warnings []*advice.Message // what was dropped or looks wrong
	// OfClasses lists those of the notes and warnings that matter only if the label is used as classes.
	OfClasses []*advice.Message
}

// Syntax is what another program must know to read the same table.
type Syntax = grid.Syntax

// MissingCategory is the category of a gap in a column of words.
const MissingCategory = grid.MissingCategory

// MissingWords lists what usually means missing.
func MissingWords() []string { return cell.UsuallyMissing() }

// Column says what became of a column of the file.
type Column struct {
	Name     string
	Option   string   // how an option names it
	Role     string   // "label", "number", "date", "category", "text", "group", "time" or "ignored"
	Examples []string // the first few values
	Excluded bool     // the option Exclude names it
}

var (
	// ErrNoLabel matches, under errors.Is, the errors of a file that has no usable label. With Label "none", it may still be read.
	ErrNoLabel = roles.ErrNoLabel
	// ErrEncoding matches the error of a file whose bytes are not text in the encoding by which it was read.
	ErrEncoding = source.ErrEncoding
)

// Read reads a delimited table, an .xlsx workbook, an ARFF file or a LIBSVM file, gzipped or not.
// Where the file can be meant in two ways, the error is an [advice.Question], which [ReadOptions.With] answers.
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

func (t *Table) note(messages ...*advice.Message) { t.Notes = append(t.Notes, messages...) }

func (t *Table) warn(messages ...*advice.Message) { t.Warnings = append(t.Warnings, messages...) }
