package datasets

import (
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/format"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/roles"
	"kernellab/datasets/internal/source"
)

// ReadOptions holds the choices by which a file is read. An empty string leaves the choice to the reader.
type ReadOptions struct {
	// A column is given by its name or by its number from 1. Lists are separated by commas.
	Label    string // the column to predict, or "none"
	Features string // the only columns to predict it from
	Exclude  string // columns to leave out
	Keep     string // columns that are features although the reader would leave them out, or ask
	Group    string // the column whose equal values keep rows in one fold, or "none"; it is no feature
	Time     string // the column that makes the rows a series in time, or "none"

	Missing   string // [MissingFill], the default, or [MissingDrop]
	NA        string // the words that mean missing, separated by commas, in place of the usual ones; see [NoWords]
	Encoding  string // such as "windows-1252"; a byte-order mark overrides it
	Delimiter string // "comma", "semicolon", "tab", "space" or "pipe"
	Decimal   string // "point" or "comma"
	Dates     string // "day-first" or "month-first"
	Header    string // "yes" or "no"
	Format    string // "table" or "libsvm"
	Sheet     string // of a workbook: its name, or its number from 1
	Limits    Limits

	Task        string // what the caller will do with the label; empty leaves it to the label
	Allow       Kinds  // the kinds of data, beside dense points, that the caller can use
	Precomputed bool   // the file is a kernel matrix, to be read as a [Matrix]
	WantsText   bool   // a column of text is the one feature, even beside others, or where its values repeat; it needs [AllowTexts]
	Sample      int    // if not zero, the caller needs only so many rows, and a file of very much text may keep only some
	SkipUnused  bool   // very wide sparse points leave out the indices that no row has, which a scaling would only make 0
	KeepCells   bool   // for [Schema.Read]: fill in [Rows].Header and Cells
}

// What becomes of a row with a missing feature.
const (
	MissingFill = "fill" // it is kept, with NaN for a number and a category of its own for text
	MissingDrop = "drop" // it is left out
)

// NoWords is the value of [ReadOptions].NA with which only a blank means missing.
const NoWords = ","

// What the caller will do with the label. The reader does not ask what then does not matter.
const (
	TaskClasses = roles.TaskClasses // classify: numbers are classes wherever they can be
	TaskNumbers = roles.TaskNumbers // predict a number: the label becomes [Set].Target, and text is refused
	TaskEither  = roles.TaskEither  // predict a number, but convert classes itself: the label is sought among numbers
	TaskNone    = roles.TaskNone    // nothing: a column is set aside only if it plainly holds classes
)

// Field returns the option that an [advice.Setting] of that name stands for, or nil.
func (o *ReadOptions) Field(name string) *string {
	// A map would be made anew at each call, of which a key in the lab causes sixty.
	for _, f := range [...]struct {
		name  string
		value *string
	}{
		{"label", &o.Label}, {"features", &o.Features}, {"exclude", &o.Exclude}, {"keep", &o.Keep}, {"group", &o.Group}, {"time", &o.Time},
		{"missing", &o.Missing}, {"na", &o.NA}, {"encoding", &o.Encoding}, {"delimiter", &o.Delimiter}, {"decimal", &o.Decimal},
		{"dates", &o.Dates}, {"header", &o.Header}, {"format", &o.Format}, {"sheet", &o.Sheet},
	} {
		if f.name == name {
			return f.value
		}
	}
	return nil
}

// With returns o with the settings of a choice, which answers a question of [Read].
func (o ReadOptions) With(choice advice.Choice) ReadOptions {
	for _, setting := range choice.Settings {
		if field := o.Field(setting.Name); field != nil {
			*field = setting.Value
		}
	}
	return o
}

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
	for _, column := range []*string{&o.Label, &o.Group, &o.Time} {
		*column = cell.Trim(*column)
		if strings.EqualFold(*column, roles.None) {
			*column = roles.None
		}
	}
	o.Delimiter = format.DelimiterName(o.Delimiter)
	for _, option := range []struct {
		name    string
		value   *string
		choices []string
	}{
		{"delimiter", &o.Delimiter, format.Delimiters()},
		{"decimal", &o.Decimal, []string{grid.DecimalPoint, grid.DecimalComma}},
		{"dates", &o.Dates, []string{cell.DayFirst, cell.MonthFirst}},
		{"header", &o.Header, []string{"yes", "no"}},
		{"missing", &o.Missing, []string{MissingDrop, MissingFill}},
		{"task", &o.Task, []string{TaskClasses, TaskNumbers, TaskEither, TaskNone}},
		{"format", &o.Format, []string{format.Table, format.LIBSVM}},
	} {
		value := strings.ToLower(*option.value)
		if value != "" && !slices.Contains(option.choices, value) {
			return o, advice.Newf("%s cannot be %s: choose from %s",
				phrase.Setting(option.name), phrase.Quote(*option.value), phrase.List(option.choices))
		}
		*option.value = value
	}
	return o, nil
}

// forSource returns the options that concern the file's format.
func (o ReadOptions) forSource() source.Options {
	return source.Options{
		Encoding: o.Encoding, Delimiter: o.Delimiter, Decimal: o.Decimal,
		Dates: o.Dates, Header: o.Header, Format: o.Format, Sheet: o.Sheet,
		Unlabelled: o.Label == roles.None, Limits: o.Limits.filled(), NA: cell.NewMissingWords(o.NA),
		Sample: o.Sample, KeepCells: o.KeepCells,
		Sparse: o.Allow&AllowSparse != 0, Texts: o.Allow&AllowTexts != 0 && !o.Precomputed,
	}
}

func (o ReadOptions) named() roles.Named {
	return roles.Named{Label: o.Label, Features: o.Features, Exclude: o.Exclude, Keep: o.Keep, Group: o.Group, Time: o.Time}
}
