package datasets

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kernellab/advice"
)

// sparseFile is the rows of a LIBSVM file: a label, then index:value pairs.
type sparseFile struct {
	labels    column
	lines     []int
	ends      []int // of each row, in indices and values
	indices   []int32
	values    []float64
	top       int   // the highest index, or −1
	zeroLine  int   // the first line with index 0, or 0
	nonFinite []int // rows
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
			_, f := parseCell(value)
			switch {
			case ok && (err == nil || index == "qid") && (f != word || isPlaceholder(value)) && (numbered || !strings.Contains(value, ",")):
				pairs++
			case !first:
				others++
			case strings.ContainsAny(token, ",;") && strings.Trim(token, "0123456789,") != "":
				others += 2 // a row of a table, perhaps ending in a time of day
			}
			numbered, first = numbered || (first && !strings.Contains(token, ",") && isNumber(token)), false
		}
		if pairs == before && strings.ContainsAny(line, ",;") {
			others++
		}
	}
	return pairs > others
}

func (s *source) scanLIBSVM() (*sparseFile, error) {
	f := &sparseFile{labels: column{name: "label"}, top: -1}
	scanner := bufio.NewScanner(s.text)
	scanner.Buffer(nil, s.Limits.rowBytes())
	line := 0
	for scanner.Scan() {
		line++
		text, _, _ := strings.Cut(scanner.Text(), "#")
		if text = trim(text); text == "" || strings.HasPrefix(text, "```") {
			continue
		}
		if err := f.addRow(text, line, s.ReadOptions); err != nil {
			if scanner.Err() != nil { // the line is cut short by the real fault
				break
			}
			return nil, err
		}
	}
	switch err := scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, s.Limits.rowTooLong(line + 1)
	case err != nil:
		return nil, err
	case len(f.lines) == 0:
		return nil, errNoRows
	}
	return f, nil
}

func (f *sparseFile) addRow(text string, line int, o ReadOptions) error {
	label, start, ascending, finite := "", len(f.indices), true, true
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
			return fmt.Errorf("line %d: index %s passes the limit of %d columns", line, shorten(before), o.Limits.Columns)
		}
		if !paired || err != nil || index < 0 {
			return advice.Newf("line %d: %s is not an index:value pair; if the file is a table, use %s", line, quote(token), advice.Setting{Name: "format", Value: "table"})
		}
		v, ok := sparseValue(after, o.Decimal)
		if !ok {
			return advice.Newf("line %d: the value in %s is not a number (%s allows a decimal comma)", line, quote(token), advice.Setting{Name: "decimal", Value: "comma"})
		}
		if index == 0 && f.zeroLine == 0 {
			f.zeroLine = line
		}
		finite = finite && !math.IsNaN(v) && !math.IsInf(v, 0)
		ascending = ascending && (len(f.indices) == start || int32(index) > f.indices[len(f.indices)-1])
		f.top, f.indices, f.values = max(f.top, index), push(f.indices, int32(index)), push(f.values, v)
	}
	if !ascending {
		sorted := slices.Sorted(slices.Values(f.indices[start:]))
		for k := 1; k < len(sorted); k++ {
			if sorted[k] == sorted[k-1] {
				return fmt.Errorf("line %d: index %d appears twice", line, sorted[k])
			}
		}
	}
	if strings.Contains(label, ",") && o.Decimal != decimalComma && o.Label != noLabel {
		return noClassesError{advice.Newf("line %d: %s is several labels, and a row can have only one (or say %s)", line, quote(label), advice.Setting{Name: "label", Value: "none"})}
	}
	if !finite {
		f.nonFinite = append(f.nonFinite, len(f.lines))
	}
	f.labels.add(label)
	f.lines, f.ends = append(f.lines, line), append(f.ends, len(f.indices))
	return o.Limits.check(line, len(f.lines), f.top+1-f.base())
}

// sparseValue reads the value of a pair. A missing one is NaN.
func sparseValue(s, decimal string) (float64, bool) {
	if decimal == decimalComma {
		s = strings.Replace(s, ",", ".", 1)
	}
	if v, err := strconv.ParseFloat(s, 64); err == nil || errors.Is(err, strconv.ErrRange) {
		return v, true
	}
	v, f := parseCell(s)
	if f == missing {
		return math.NaN(), true
	}
	return v, f.numeric() && !strings.Contains(s, ",")
}

// base returns the index of the first feature.
func (f *sparseFile) base() int {
	if f.zeroLine > 0 {
		return 0
	}
	return 1
}

// points lays the given rows out densely. An index goes to the coordinate that place gives it, if not −1.
func (f *sparseFile) points(rows []int, dim int, place func(index int) int) Points {
	p := Points{Dim: dim, Values: make([]float64, len(rows)*dim)}
	for k, i := range rows {
		start, out := 0, p.Row(k)
		if i > 0 {
			start = f.ends[i-1]
		}
		for e := start; e < f.ends[i]; e++ {
			if j := place(int(f.indices[e])); j >= 0 {
				out[j] = f.values[e]
			}
		}
	}
	return p
}

const nonFiniteFault = "with a missing or infinite value"

func (f *sparseFile) table(o ReadOptions) (*Table, error) {
	if f.top < 0 {
		return nil, advice.Newf("line %d: no index:value pairs follow the labels; if the file is a table, use %s", f.lines[0], advice.Setting{Name: "format", Value: "table"})
	}
	labelled := o.Label != noLabel
	if labelled && o.Label != "" && !strings.EqualFold(o.Label, f.labels.name) {
		return nil, advice.Newf("%s %s: the label of a LIBSVM file always comes first, so only %s applies", setting("label"), quote(o.Label), advice.Setting{Name: "label", Value: "none"})
	}
	names := numberedNames(f.top + 1 - f.base())
	features, err := pickFeatures(o.Features, names)
	if err != nil {
		return nil, err
	}
	if features == nil {
		features = where(len(names), func(int) bool { return true })
	}

	s := newSieve(f.lines, "dropped")
	s.remove(f.nonFinite, nonFiniteFault)
	if labelled {
		if err := f.labels.checkClasses(f.lines, true); err != nil {
			return nil, err
		}
		s.removeMissing([]*column{&f.labels})
	}
	rows := s.kept()
	if len(rows) == 0 {
		return nil, advice.Newf("no row is left: %s", join(s.warnings, "; "))
	}

	t := &Table{Format: formatLIBSVM, Dropped: len(f.lines) - len(rows), WarningMessages: s.warnings}
	t.Schema = Schema{Format: formatLIBSVM, Width: len(names), ZeroBased: f.base() == 0}
	for _, j := range features {
		t.Schema.Fields = append(t.Schema.Fields, Field{Name: names[j], Position: j + 1})
	}
	t.Features, t.Lines = t.Schema.features(), pick(f.lines, rows)
	t.X = f.points(rows, len(features), t.Schema.placer())
	if labelled {
		t.Schema.Label.Name = f.labels.name
		t.setLabels(&f.labels, rows)
	}
	if t.Schema.ZeroBased {
		t.NoteMessages = append(t.NoteMessages, advice.Text("the indices start at 0, so index 0 is x1"))
	}
	t.Columns = f.describe(names, features, labelled)
	return t, nil
}

func (f *sparseFile) describe(names []string, features []int, labelled bool) []Column {
	columns := []Column{{Name: f.labels.name, Role: roleLabel, ReasonMessage: advice.Text("first on each line"), Examples: f.labels.examples}}
	if !labelled {
		columns[0].Role, columns[0].ReasonMessage = roleIgnored, advice.Newf("%s", advice.Setting{Name: "label", Value: "none"})
	}
	first := f.points(where(len(f.labels.examples), func(int) bool { return true }), len(names), func(index int) int { return index - f.base() })
	for j, name := range names {
		c := Column{Name: name, Role: roleIgnored, ReasonMessage: advice.Newf("not in %s", setting("features"))}
		for i := range first.Len() {
			c.Examples = append(c.Examples, spell(first.Row(i)[j]))
		}
		columns = append(columns, c)
	}
	for _, j := range features {
		columns[j+1].Role, columns[j+1].ReasonMessage = roleNumber, advice.Text("")
	}
	return columns
}

// onlyLabels reports whether each line is one bare number, which is how LIBSVM writes the origin.
func onlyLabels(head string) bool {
	for line := range strings.Lines(head) {
		if _, f := parsePlain(trim(line)); f == word && trim(line) != "" {
			return false
		}
	}
	return true
}
