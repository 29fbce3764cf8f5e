package datasets

import (
	"slices"
	"strings"

	"kernellab/advice"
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
}

// Limits bounds what a file may hold. A zero field means the default given beside it.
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
		Unlabelled: o.Label == roles.NoLabel, Limits: o.Limits.filled(),
	}
}
