package datasets

import (
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/delimited"
	"kernellab/datasets/internal/format"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/roles"
	"kernellab/datasets/internal/source"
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

	Exclude string // columns to leave out, written as Features is
	Group   string // the column whose equal values keep rows in one fold; it is no feature
	Missing string // [MissingDrop], the default, or [MissingFill]
	NA      string // the words that mean missing, separated by commas, in place of the usual ones; see [NoWords]
	Task    string // [TaskClasses], the default, [TaskNumbers] or [TaskAuto]

	Allow       Kinds // the kinds of data, beside dense points, that the caller can use
	Precomputed bool  // the file is a kernel matrix, to be read as a [Matrix]
	WantsText   bool  // a column of text is the one feature, even beside others, or where its values repeat; it needs [AllowTexts]
}

// What becomes of a row with a missing feature.
const (
	MissingDrop = "drop" // it is left out
	MissingFill = "fill" // it is kept, with NaN for a number and a category of its own for text
)

// NoWords is the value of [ReadOptions].NA with which only a blank means missing.
const NoWords = ","

// What the label holds.
const (
	TaskClasses = "classes" // a measurement is refused
	TaskNumbers = "numbers" // it becomes [Set].Target, and text is refused
	TaskAuto    = "auto"    // classes, or numbers where it is a measurement
)

// Kinds is a set of kinds of data.
type Kinds uint8

// The kinds that [Read] gives only to a caller that allows them.
const (
	AllowSparse Kinds = 1 << iota // [Sparse], for a large LIBSVM file that is mostly zeros
	AllowTexts                    // [Texts], for a table whose only feature is free text
	AllowMatrix                   // [Matrix], for a LIBSVM file of a precomputed kernel
	AllowAll    = AllowSparse | AllowTexts | AllowMatrix
)

// Limits bounds what a file may hold. A zero field means the default given beside it.
// [Sparse] points may have 50 times as many features as Columns, and Cells counts only their non-zeros.
type Limits struct {
	Bytes   int64 // 1 GiB, before and after decompression
	Rows    int   // 5,000,000
	Columns int   // 100,000: a table's columns, its features once encoded, or LIBSVM indices
	Cells   int   // 100,000,000: rows times columns
}

// filled returns l with its defaults in place of zeros.
func (l Limits) filled() source.Limits { return source.Limits(l).WithDefaults() }

// checked returns o with its keywords in lower case.
func (o ReadOptions) checked() (ReadOptions, error) {
	o.Label = strings.TrimSpace(o.Label)
	if strings.EqualFold(o.Label, roles.NoLabel) {
		o.Label = roles.NoLabel
	}
	o.Delimiter = delimited.Name(o.Delimiter)
	for _, option := range []struct {
		name    string
		value   *string
		choices []string
	}{
		{"delimiter", &o.Delimiter, delimited.Names()},
		{"decimal", &o.Decimal, []string{grid.DecimalPoint, grid.DecimalComma}},
		{"header", &o.Header, []string{"yes", "no"}},
		{"missing", &o.Missing, []string{MissingDrop, MissingFill}},
		{"task", &o.Task, []string{TaskAuto, TaskClasses, TaskNumbers}},
		{"format", &o.Format, []string{format.Table, format.LIBSVM}},
	} {
		value := strings.ToLower(*option.value)
		if value != "" && !slices.Contains(option.choices, value) {
			return o, advice.Newf("%s cannot be %s: choose from %s", phrase.Setting(option.name), phrase.Quote(*option.value), phrase.List(option.choices))
		}
		*option.value = value
	}
	return o, nil
}

// forSource returns the options that concern the file's format.
func (o ReadOptions) forSource() source.Options {
	return source.Options{
		Encoding: o.Encoding, Delimiter: o.Delimiter, Decimal: o.Decimal, Header: o.Header, Format: o.Format,
		Unlabelled: o.Label == roles.NoLabel, Limits: o.Limits.filled(), NA: cell.NewMissingWords(o.NA),
		Sparse: o.allowsSparse(), Texts: o.Allow&AllowTexts != 0 && !o.Precomputed,
	}
}

// allowsSparse reports whether the points may be [Sparse], which have no gaps to fill.
func (o ReadOptions) allowsSparse() bool { return o.Allow&AllowSparse != 0 && o.Missing != MissingFill }
