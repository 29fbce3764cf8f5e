package datasets

import (
	"cmp"
	"context"
	"math"
	"slices"

	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/internal/base/sched"
)

// Field is a column of a training file. Its features stand side by side, in the order of the schema's fields.
type Field struct {
	Name       string    `json:"name"`
	Position   int       `json:"position,omitempty"`    // from 1
	Categories []string  `json:"categories,omitempty"`  // each one a feature that is 0 or 1; none for a number or a date
	Date       bool      `json:"date,omitempty"`        // its feature counts days since 1970
	Unit       string    `json:"unit,omitempty"`        // what follows its numbers in the file, such as "kg"
	Codes      []float64 `json:"codes,omitempty"`       // numbers that mean missing in it, such as −9999
	WasMissing bool      `json:"was_missing,omitempty"` // a second feature is 1 where it has a gap, and else 0
}

// Dim returns the number of features that come from the field.
func (f Field) Dim() int {
	if f.WasMissing {
		return 2
	}
	return max(len(f.Categories), 1)
}

// Spell writes the field's features, before scaling, as the file would. It is empty for a gap or an unknown category.
func (f Field) Spell(features []float64) string {
	switch at := slices.Index(features, 1); {
	case len(f.Categories) > 0 && at >= 0:
		return f.Categories[at]
	case len(f.Categories) > 0, math.IsNaN(features[0]):
		return ""
	case f.Date:
		return cell.SpellDate(features[0])
	}
	return cell.Spell(features[0]) + f.Unit
}

// Features returns the name of each feature, and which of them are indicators: nil if none is.
func (s Schema) Features() (names []string, indicators []bool) {
	for _, f := range s.Fields {
		if len(f.Categories) == 0 {
			names, indicators = append(names, f.Name), append(indicators, false)
		}
		for _, category := range f.Categories {
			names, indicators = append(names, f.Name+"="+category), append(indicators, true)
		}
		if f.WasMissing {
			names, indicators = append(names, f.Name+"="+grid.MissingCategory), append(indicators, true)
		}
	}
	if !slices.Contains(indicators, true) {
		return names, nil
	}
	return names, indicators
}

// coder returns a function that gives the index among f's categories of a row of c, or −1. A value that is not spelled
// like any may still be the same number or date as one, since each format has its own way to write those.
func (f Field) coder(c *grid.Column) func(i int) int {
	categories, codes := cell.NewFinder(f.Categories), map[uint64]int{}
	find := func(text string) int {
		if code := categories.Find(text); code >= 0 {
			return code
		}
		number, form := cell.ParsePlain(text)
		days, isDate := cell.ParseDate(text, cell.MonthFirst)
		return slices.IndexFunc(f.Categories, func(category string) bool {
			if form.Numeric() {
				own, ownForm := cell.ParsePlain(category)
				return ownForm.Numeric() && own == number
			}
			if !isDate || !c.HasStoredDates() {
				return false
			}
			own, ok := cell.ParseDate(category, cell.MonthFirst) // as a workbook shows a date by default
			return ok && own == days
		})
	}
	return func(i int) int {
		code, known := codes[c.Key(i)]
		if !known {
			code = find(cmp.Or(c.Text(i), grid.MissingCategory))
			codes[c.Key(i)] = code
		}
		return code
	}
}

// points encodes the given rows of the columns, one for each field. A cell that does not fit its
// field is NaN for a number, and is in none of the categories.
func (s Schema) points(ctx context.Context, columns []*grid.Column, rows []int) (Points, error) {
	coders := make([]func(int) int, len(s.Fields))
	for k, f := range s.Fields {
		if len(f.Categories) > 0 {
			coders[k] = f.coder(columns[k])
		}
	}
	p := Points{Dim: s.Dim(), Values: make([]float64, len(rows)*s.Dim())}
	out := p.Values
	for _, i := range rows {
		if err := sched.Checkpoint(ctx); err != nil {
			return Points{}, err
		}
		for k, c := range columns {
			f, width := &s.Fields[k], 1
			if coders[k] == nil {
				out[0] = c.Number(i)
			} else if code := coders[k](i); code >= 0 {
				out[code] = 1
			}
			if f.WasMissing && math.IsNaN(out[0]) {
				out[1] = 1
			}
			if f.WasMissing || coders[k] != nil {
				width = f.Dim()
			}
			out = out[width:]
		}
	}
	return p, nil
}
