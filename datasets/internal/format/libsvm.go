package format

import (
	"bufio"
	"errors"
	"fmt"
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
		for token := range strings.FieldsSeq(line) {
			index, value, ok := strings.Cut(token, ":")
			_, err := strconv.Atoi(index)
			_, f := cell.Parse(value)
			switch {
			case ok && (err == nil || index == "qid") && (f != cell.Word || cell.IsPlaceholder(value)) && (numbered || !strings.Contains(value, ",")):
				pairs++
			case !first:
				others++
			case strings.ContainsAny(token, ",;") && strings.Trim(token, "0123456789,") != "":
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

func readLIBSVM(s *source.Source) (fileContent, error) {
	f := &grid.Pairs{Labels: grid.Column{Name: "label"}, Top: -1}
	scanner := bufio.NewScanner(s.Text)
	scanner.Buffer(nil, s.Limits.RowBytes())
	line := 0
	for scanner.Scan() {
		line++
		text, _, _ := strings.Cut(scanner.Text(), "#")
		if text = cell.Trim(text); text == "" || strings.HasPrefix(text, "```") {
			continue
		}
		if err := addRow(f, text, line, s.Options); err != nil {
			if scanner.Err() != nil { // the line is cut short by the real fault
				break
			}
			return fileContent{}, err
		}
	}
	switch err := scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fileContent{}, s.Limits.RowTooLong(line + 1)
	case err != nil:
		return fileContent{}, err
	case len(f.Lines) == 0:
		return fileContent{}, source.ErrNoRows
	}
	return fileContent{Pairs: f}, nil
}

func addRow(f *grid.Pairs, text string, line int, o source.Options) error {
	label, start, ascending, finite := "", len(f.Indices), true, true
	first := true
	for token := range strings.FieldsSeq(text) {
		before, after, paired := strings.Cut(token, ":")
		if first && !paired {
			label, first = token, false
			continue
		}
		if first = false; before == "qid" {
			continue
		}
		index, err := strconv.Atoi(before)
		if errors.Is(err, strconv.ErrRange) || index > min(o.Limits.Columns, math.MaxInt32) {
			return fmt.Errorf("line %d: index %s passes the limit of %d columns", line, phrase.Shorten(before), o.Limits.Columns)
		}
		if !paired || err != nil || index < 0 {
			return advice.Newf("line %d: %s is not an index:value pair; if the file is a table, use %s", line, phrase.Quote(token), advice.Setting{Name: "format", Value: "table"})
		}
		v, ok := sparseValue(after, o.Decimal)
		if !ok {
			return advice.Newf("line %d: the value in %s is not a number (%s allows a decimal comma)", line, phrase.Quote(token), advice.Setting{Name: "decimal", Value: "comma"})
		}
		if index == 0 && f.ZeroLine == 0 {
			f.ZeroLine = line
		}
		finite = finite && !math.IsNaN(v) && !math.IsInf(v, 0)
		ascending = ascending && (len(f.Indices) == start || int32(index) > f.Indices[len(f.Indices)-1])
		f.Top, f.Indices, f.Values = max(f.Top, index), grid.Push(f.Indices, int32(index)), grid.Push(f.Values, v)
	}
	if !ascending {
		sorted := slices.Sorted(slices.Values(f.Indices[start:]))
		for k := 1; k < len(sorted); k++ {
			if sorted[k] == sorted[k-1] {
				return fmt.Errorf("line %d: index %d appears twice", line, sorted[k])
			}
		}
	}
	if strings.Contains(label, ",") && o.Decimal != grid.DecimalComma && !o.Unlabelled {
		return roles.NoClasses(advice.Newf("line %d: %s is several labels, and a row can have only one (or say %s)", line, phrase.Quote(label), advice.Setting{Name: "label", Value: "none"}))
	}
	if !finite {
		f.NonFinite = append(f.NonFinite, len(f.Lines))
	}
	f.Labels.Add(label)
	f.Lines, f.Ends = append(f.Lines, line), append(f.Ends, len(f.Indices))
	return o.Limits.Check(line, len(f.Lines), f.Top+1-f.Base())
}

// sparseValue reads the value of a pair. A missing one is NaN.
func sparseValue(s, decimal string) (float64, bool) {
	if decimal == grid.DecimalComma {
		s = strings.Replace(s, ",", ".", 1)
	}
	if v, err := strconv.ParseFloat(s, 64); err == nil || errors.Is(err, strconv.ErrRange) {
		return v, true
	}
	v, f := cell.Parse(s)
	if f == cell.Missing {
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
