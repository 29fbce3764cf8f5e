package python

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/plain"
	"kernellab/internal/experiment"
)

// load adds the code that makes X and y from e's file, as its reader and its schema did.
func (s *script) load(e experiment.Experiment, d *analysis.Data) {
	switch b := e.Builtin(); {
	case e.File == "" && (b.Generated || e.Edits != ""):
		s.define(fmt.Sprintf("# X and y are the points and labels of the built-in set %s, which kernellab makes itself.\n"+
			"# In Boundary, e exports them as a .csv file. Open that, and this code loads it too.", e.Data))
		return
	case e.File == "" && d.Syntax == datasets.Syntax{}, e.File != "" && d.Raw.Lines == nil:
		s.define("# X and y are the rows and labels of " + e.Name() + ", which comes from no file of yours.")
		return
	case e.File == "":
		s.define("# The built-in set " + e.Data + " is this file in kernellab's source.")
		e.File = "datasets/data/" + e.Data + ".csv"
	case e.File == "-":
		s.define("# Put the name of your file in place of the dash.")
	case e.Edits != "":
		s.define("# These are the file's own rows. Points that were added, moved or relabelled in the lab are not among them.")
	}
	s.addImports("import numpy as np")
	lines := slices.DeleteFunc(slices.Clone(d.Raw.Lines), func(line int) bool { return line == 0 })
	if d.Schema.Format == "libsvm" {
		s.loadPairs(e, d, lines)
		return
	}
	s.addImports("import pandas as pd")
	s.define(readTable(e, d, lines))
	c := coder{script: s, schema: d.Schema}
	code := c.features(d)
	if e.Machine.Task() != engine.Novelty {
		code += "\ny = " + c.label() + comment(d.Schema.Label)
	}
	s.define(code)
}

// readTable reads every cell as text, and keeps the rows on the given lines.
func readTable(e experiment.Experiment, d *analysis.Data, lines []int) string {
	syntax, first, last := d.Syntax, slices.Min(lines), slices.Max(lines)
	code := fmt.Sprintf("pd.read_excel(%q, sheet_name=%q,", e.File, syntax.Sheet)
	if syntax.Sheet == "" {
		separator := strconv.Quote(syntax.Delimiter)
		switch syntax.Delimiter {
		case " ":
			separator = `r"\s+"`
		case "":
			separator = `"\x1f"` // whole lines
		}
		code = fmt.Sprintf("pd.read_csv(%q, sep=%s, skipinitialspace=True,", e.File, separator)
		if syntax.Quote != "" {
			code += fmt.Sprintf(" quotechar=%q,", syntax.Quote)
		}
		if encoding := cmp.Or(syntax.Encoding, d.Schema.Encoding); encoding != "" {
			code += fmt.Sprintf(" encoding=%q,", strings.NewReplacer("macintosh", "mac-roman", "windows-874", "cp874").Replace(encoding))
		}
		code += fmt.Sprintf("\n    names=range(%d), usecols=range(%[1]d), skip_blank_lines=False,", d.Schema.Width)
	}
	code = fmt.Sprintf("table = %s\n    header=None, skiprows=%d, dtype=str, keep_default_na=False).fillna(\"\")", code, first-1-syntax.Breaks)
	code += fmt.Sprintf("\ntable.index += %d  # the file's lines", first)
	every := len(lines) == last-first+1
	if !every && syntax.Sheet == "" {
		code += "\ntable.index += table.apply(lambda c: c.str.count(\"\\n\")).sum(axis=1).cumsum().shift(fill_value=0).to_numpy()"
	}
	switch others := missing(lines, first, last); {
	case every:
		return code + fmt.Sprintf("\ntable = table.loc[:%d]", last)
	case len(others) < len(lines):
		return code + fmt.Sprintf("\ntable = table.loc[:%d].drop(%s, errors=\"ignore\")%s", last, list(others), whyFewer(d))
	}
	return code + "\ntable = table.loc[" + list(lines) + "]" + whyFewer(d)
}

func whyFewer(d *analysis.Data) string {
	if d.Sampled > 0 {
		return "  # the lab's sample"
	}
	return "  # the rows that can be used"
}

// missing returns the numbers from first to last that are not among some.
func missing(some []int, first, last int) (others []int) {
	some = slices.Sorted(slices.Values(some))
	for n := first; n <= last; n++ {
		if _, found := slices.BinarySearch(some, n); !found {
			others = append(others, n)
		}
	}
	return others
}

func list[T int | float64 | string](values []T) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = fmt.Sprintf("%#v", v)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

func comment(f datasets.Field) string { return "  # " + plain.Line(f.Name) }

// loadPairs reads a LIBSVM file.
func (s *script) loadPairs(e experiment.Experiment, d *analysis.Data, lines []int) {
	s.use("datasets.load_svmlight_file")
	code, file := "", strconv.Quote(e.File)
	if d.Sampled > 0 || d.Dropped > 0 || e.Edits != "" {
		open := "open"
		s.addImports("import io")
		if strings.HasSuffix(e.File, ".gz") {
			open = "gzip.open"
			s.addImports("import gzip")
		}
		code = fmt.Sprintf("lines = %s(%s, \"rb\").readlines()\nused = %s%s\n", open, file, list(lines), whyFewer(d))
		file = `io.BytesIO(b"".join(lines[i - 1] for i in used))`
	}
	schema, width := d.Schema, d.Schema.Width
	if schema.Kind == datasets.KindMatrix { // index 0 is the row's serial number
		schema.ZeroBased, width = true, width+1
	}
	zeroBased := map[bool]string{true: "True", false: "False"}[schema.ZeroBased]
	code += fmt.Sprintf("X, y = load_svmlight_file(%s, n_features=%d, zero_based=%s)", file, width, zeroBased)
	switch {
	case schema.Kind == datasets.KindMatrix:
		code += "\nX = X.toarray()[:, 1:]" + ownColumns(d)
	case schema.Dim() < width:
		schema.ZeroBased = true // so that the indices count from 0
		code += "\nX = X[:, " + list(schema.Indices()) + "]"
	}
	s.define(code)
}

// ownColumns makes a matrix square, with its columns in the order of its rows.
func ownColumns(d *analysis.Data) string {
	m, _ := d.Raw.X.(datasets.Matrix)
	if m.Len() == m.Width() && slices.IsSorted(m.Columns) {
		return ""
	}
	return "\nX = X[:, " + list(m.Columns) + "]  # each row's own column"
}
