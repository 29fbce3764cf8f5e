package format

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/roles"
	"kernellab/datasets/internal/source"
)

func isLIBSVM(s *source.Source) bool {
	if s.Format != "" {
		return s.Format == LIBSVM
	}
	return looksLikeLIBSVM(s.Head) || (s.Trained != nil && s.Trained.Pairs && onlyLabels(s.Head))
}

// looksLikeLIBSVM reports whether most of what follows the labels is index:value pairs.
func looksLikeLIBSVM(head string) bool {
	pairs, others := 0, 0
	for line := range strings.Lines(head) {
		if pairs+others > 10_000 {
			break
		}
		line, _, _ = strings.Cut(line, "#")
		first, numbered, before := true, false, pairs
		for token := range tokens(line) {
			index, value, ok := strings.Cut(token, ":")
			_, err := strconv.Atoi(index)
			_, f := cell.Parse(value)
			isValue := f != cell.Word || cell.IsPlaceholder(value)
			switch {
			case ok && (err == nil || index == "qid") && isValue && (numbered || !strings.Contains(value, ",")):
				pairs++
			case !first:
				others++
			case strings.ContainsAny(token, ",;") && strings.Trim(token, "0123456789,") != "", !cell.IsNumber(token) && cell.IsDate(token):
				others += 2 // a row of a table, perhaps ending in a time of day
			}
			numbered, first = numbered || (first && !strings.Contains(token, ",") && cell.IsNumber(token)), false
		}
		if pairs == before && strings.ContainsAny(line, ",;") {
			others++
		}
	}
	return pairs > others
}

// tokens splits a line at white space, but keeps together a pair such as "2: .50", which fixed-width programs write.
func tokens(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		open := "" // an index whose value may follow
		for token := range strings.FieldsSeq(line) {
			if open != "" && !strings.Contains(token, ":") {
				token = open + token
			} else if open != "" && !yield(open) {
				return
			}
			open = ""
			if token[len(token)-1] == ':' {
				open = token
			} else if !yield(token) {
				return
			}
		}
		if open != "" {
			yield(open)
		}
	}
}

func readLIBSVM(s *source.Source) (Content, error) {
	f := &grid.Pairs{Labels: &grid.Column{Name: "label"}, Top: -1}
	err := eachLine(s, func(line int, text string) error {
		text, _, _ = strings.Cut(text, "#")
		if text == "" {
			return nil
		}
		if err := f.Grow(s.Context, strings.Count(text, ":")); err != nil {
			return err
		}
		if err := addRow(f, cell.Trim(text), line, &s.Options); err != nil {
			return err
		}
		if s.Sparse {
			return s.Limits.CheckSparse(line, len(f.Lines), len(f.Values))
		}
		return s.Limits.Check(line, len(f.Lines), f.Top+1-f.Base())
	})
	if err == nil && len(f.Lines) == 0 {
		err = source.ErrNoRows
	}
	if s.Format == "" && f.Top < 0 && s.Trained != nil && s.Trained.Width == 1 {
		f.Warnings = append(f.Warnings, advice.Newf("each number is read as the label of a point at the origin: "+
			"if it is the feature, use %s", advice.Setting{Name: "format", Value: Table}))
	}
	f.Labels.Settle()
	return Content{Pairs: f}, err
}

func addRow(f *grid.Pairs, text string, line int, o *source.Options) error {
	label, start, first := "", len(f.Indices), true
	for token := range tokens(text) {
		if first && !strings.Contains(token, ":") {
			label = token
		} else if err := addPair(f, token, line, o); err != nil {
			return err
		}
		first = false
	}
	indices, values := f.Indices[start:], f.Values[start:]
	grid.SortPairs(indices, values)
	for k := 1; k < len(indices); k++ {
		if indices[k] == indices[k-1] {
			return fmt.Errorf("line %d: index %d appears twice", line, indices[k])
		}
	}
	if strings.Contains(label, ",") && o.Decimal != grid.DecimalComma && !o.Unlabelled {
		return roles.NoLabelError(advice.Newf("line %d: %s is several labels, and a row can have only one (or say %s)", line,
			phrase.Quote(label), advice.Setting{Name: "label", Value: "none"}))
	}
	if slices.ContainsFunc(values, math.IsNaN) {
		f.Gaps = append(f.Gaps, len(f.Lines))
	}
	f.Labels.Add(o.NA.Read(label))
	f.AddRow(line)
	f.Ends = append(f.Ends, len(f.Indices))
	return nil
}

func addPair(f *grid.Pairs, token string, line int, o *source.Options) error {
	before, after, paired := strings.Cut(token, ":")
	if before == "qid" {
		return nil
	}
	limit := min(o.Limits.Columns, math.MaxInt32)
	if o.Sparse {
		limit = o.Limits.SparseFeatures()
	}
	index, err := strconv.Atoi(before)
	if index > limit || (err != nil && errors.Is(err, strconv.ErrRange)) {
		return fmt.Errorf("line %d: index %s passes the limit of %d columns", line, phrase.Shorten(before), limit)
	}
	if !paired || err != nil || index < 0 {
		return advice.Newf("line %d: %s is not an index:value pair; if the file is a table, use %s", line, phrase.Quote(token),
			advice.Setting{Name: "format", Value: Table})
	}
	v, ok := sparseValue(after, o.Decimal)
	if o.NA != nil {
		if o.NA.Read(after).Form == cell.Gap {
			v, ok = math.NaN(), true
		}
	}
	if !ok {
		return advice.Newf("line %d: the value in %s is not a number (%s allows a decimal comma)", line, phrase.Quote(token),
			advice.Setting{Name: "decimal", Value: grid.DecimalComma})
	}
	if math.IsInf(v, 0) {
		v = math.NaN()
	}
	if index == 0 && f.ZeroLine == 0 {
		f.ZeroLine = line
	}
	f.Top, f.Indices, f.Values = max(f.Top, index), append(f.Indices, int32(index)), append(f.Values, v)
	return nil
}

// sparseValue reads the value of a pair. A missing one is NaN.
func sparseValue(s, decimal string) (float64, bool) {
	if decimal == grid.DecimalComma {
		s = strings.Replace(s, ",", ".", 1)
	}
	if v, form := cell.ParsePlain(s); form.Numeric() {
		return v, true
	}
	if v, err := strconv.ParseFloat(s, 64); err == nil || errors.Is(err, strconv.ErrRange) {
		return v, true
	}
	v, f := cell.Parse(s)
	if f == cell.Gap {
		return math.NaN(), true
	}
	return v, f.Numeric() && !strings.Contains(s, ",")
}

// onlyLabels reports whether each line is one bare number, which is how LIBSVM writes the origin.
func onlyLabels(head string) bool {
	for line := range strings.Lines(head) {
		if _, f := cell.ParsePlain(cell.Trim(line)); f == cell.Word && cell.Trim(line) != "" {
			return false
		}
	}
	return true
}
