package python

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/base/plain"
)

// coder writes the code that turns a table of texts into numbers, as a schema does.
type coder struct {
	*script
	schema datasets.Schema
}

func cells(f datasets.Field) string { return fmt.Sprintf("table[%d]", f.Position-1) }

// features returns the statement that makes X.
func (c coder) features(d *analysis.Data) string {
	fields := c.schema.Fields
	if c.schema.Kind == datasets.KindTexts {
		return "X = list(" + c.words(fields[0]) + ")" + comment(fields[0])
	}
	code := "X = np.column_stack([\n"
	for len(fields) > 0 {
		const longRun = 8
		f, run := fields[0], 0
		for run < len(fields) && isPlain(fields[run]) && fields[run].Position == f.Position+run {
			run++
		}
		if run < longRun {
			code, fields = code+"    "+c.column(f)+","+comment(f)+"\n", fields[1:]
			continue
		}
		c.defineNumber()
		code += fmt.Sprintf("    table.loc[:, %d:%d].apply(number),%s to %s\n",
			f.Position-1, f.Position+run-2, comment(f), plain.Line(fields[run-1].Name))
		fields = fields[run:]
	}
	code += "]).astype(float)"
	if c.schema.Kind == datasets.KindMatrix {
		code += ownColumns(d)
	}
	return code
}

func isPlain(f datasets.Field) bool {
	return f.Categories == nil && !f.Date && f.Unit == "" && f.Codes == nil && !f.WasMissing
}

// column returns an expression for a field's features.
func (c coder) column(f datasets.Field) string {
	switch {
	case f.Categories != nil:
		c.define("def one_hot(values, categories):\n    return np.column_stack([values == category for category in categories])")
		gaps := ""
		if slices.Contains(f.Categories, datasets.MissingCategory) {
			gaps = fmt.Sprintf(".replace(%s, %q)", list(c.gapWords()), datasets.MissingCategory)
		}
		return fmt.Sprintf("one_hot(%s%s, %s)", c.words(f), gaps, list(f.Categories))
	case f.WasMissing:
		return c.numbers(f) + ", " + c.numbers(f) + ".isna()"
	}
	return c.numbers(f)
}

func (c coder) gapWords() []string {
	if c.schema.NA == "" {
		return datasets.MissingWords()
	}
	words := []string{""}
	for word := range strings.SplitSeq(c.schema.NA, ",") {
		words = append(words, strings.TrimSpace(word))
	}
	return slices.Compact(words)
}

func (c coder) words(f datasets.Field) string {
	c.define(`def text(cells):
    return cells.str.strip().str.normalize("NFC").str.replace(r"\r\n|\s", " ", regex=True)`)
	return "text(" + cells(f) + ")"
}

// numbers returns an expression for a column of numbers or dates, with NaN in its gaps.
func (c coder) numbers(f datasets.Field) string {
	if f.Date {
		c.define(fmt.Sprintf(`def days(cells):
    dates = cells.map(lambda cell: pd.to_datetime(cell, errors="coerce", utc=True, dayfirst=%s and not cell[:4].isdigit()))
    return dates.map(lambda date: np.nan if pd.isna(date) else date.timestamp() / 86400).astype(float)`,
			map[bool]string{true: "True", false: "False"}[c.schema.Dates == "day-first"]))
		return "days(" + cells(f) + ")"
	}
	c.defineNumber()
	code := cells(f)
	if f.Unit != "" {
		code += fmt.Sprintf(".str.replace(%q, \"\", regex=False)", strings.TrimSpace(f.Unit))
	}
	code = "number(" + code + ")"
	if f.Codes != nil {
		code += fmt.Sprintf(".replace(%s, np.nan)", list(f.Codes))
	}
	return code
}

// defineNumber reads numbers as spreadsheets show them: grouped, with a currency, in per cent, or negative in brackets.
func (c coder) defineNumber() {
	marks := `.str.replace(",", "", regex=False)`
	if c.schema.Decimal == "comma" {
		marks = `.str.replace(r"\.(?=\d{3}(?!\d))", "", regex=True).str.replace(",", ".", regex=False)`
	}
	gaps := ""
	if c.schema.NA != "" {
		words := list(c.gapWords())
		gaps = fmt.Sprintf(".replace(list(pd.to_numeric(%s, errors=\"coerce\")), np.nan)", words)
	}
	c.define(`def number(cells):
    cells = cells.str.replace(r"[\s'’$€£¥₹<>=≤≥)]", "", regex=True).str.replace("[−–(]", "-", regex=True)
    cells = cells` + marks + `.str.replace("%", "e-2", regex=False)
    return pd.to_numeric(cells, errors="coerce").replace([np.inf, -np.inf], np.nan)` + gaps)
}

// label keeps classes that are numbers in the order of their values, which decides the sign of f.
func (c coder) label() string {
	f, whole := c.schema.Label, true
	for _, class := range f.Categories {
		_, err := strconv.Atoi(class)
		whole = whole && err == nil
	}
	switch {
	case c.schema.Numeric:
		return c.numbers(f) + ".to_numpy()"
	case whole:
		return c.numbers(f) + ".to_numpy(int)"
	}
	return c.words(f) + ".to_numpy()"
}
