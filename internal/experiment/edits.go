package experiment

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/datasets"
)

// Edits is a list of changes to single points, such as "add:0.5,1,2/delete:7". Rows and classes count
// from 1, and coordinates are unscaled. The forms are add:X,Y,CLASS, move:ROW,X,Y, label:ROW,CLASS and delete:ROW.
type Edits string

const maxEdits = 300

type edit struct {
	verb    string
	numbers []float64
}

// Add returns the list with a new point. Like the other changes, it counts rows and classes from zero.
func (e Edits) Add(x, y float64, class int) Edits {
	return e.then(fmt.Sprintf("add:%.7g,%.7g,%d", x, y, class+1))
}

// Move replaces the last change if that moved the same row.
func (e Edits) Move(row int, x, y float64) Edits {
	head := fmt.Sprintf("move:%d,", row+1)
	if last := strings.LastIndex(string(e), "/") + 1; strings.HasPrefix(string(e[last:]), head) {
		e = e[:max(last-1, 0)]
	}
	return e.then(fmt.Sprintf("%s%.7g,%.7g", head, x, y))
}

// Label gives a row another class.
func (e Edits) Label(row, class int) Edits { return e.then(fmt.Sprintf("label:%d,%d", row+1, class+1)) }

// Delete removes a row; the later rows move up.
func (e Edits) Delete(row int) Edits { return e.then(fmt.Sprintf("delete:%d", row+1)) }

// Len returns the number of changes.
func (e Edits) Len() int { return strings.Count(string(e), ":") }

func (e Edits) then(change string) Edits { return Edits(strings.TrimPrefix(string(e)+"/"+change, "/")) }

func (e Edits) parse() ([]edit, error) {
	if e.Len() > maxEdits {
		return nil, fmt.Errorf("an experiment holds at most %d edits", maxEdits)
	}
	var edits []edit
	for change := range strings.FieldsFuncSeq(string(e), func(r rune) bool { return r == '/' }) {
		verb, list, _ := strings.Cut(change, ":")
		words, parsed := strings.Split(list, ","), edit{verb: verb}
		for _, word := range words {
			if v, err := ParseNumber(word); err == nil {
				parsed.numbers = append(parsed.numbers, v)
			}
		}
		if want := map[string]int{"add": 3, "move": 3, "label": 2, "delete": 1}[verb]; len(words) != want || len(parsed.numbers) != want {
			return nil, fmt.Errorf("the edit %.40q is none of add:X,Y,CLASS, move:ROW,X,Y, label:ROW,CLASS and delete:ROW", change)
		}
		edits = append(edits, parsed)
	}
	return edits, nil
}

// Apply returns a copy of s with the changes made.
func (e Edits) Apply(s datasets.Set) (datasets.Set, error) {
	edits, err := e.parse()
	if err != nil || len(edits) == 0 {
		return s, err
	}
	if s.Y == nil {
		return s, fmt.Errorf("points without labels cannot be edited")
	}
	s.X.Values, s.Y, s.Lines = slices.Clone(s.X.Values), slices.Clone(s.Y), slices.Clone(s.Lines)
	s.Groups = slices.Clone(s.Groups)
	for _, change := range edits {
		if s, err = change.apply(s); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (e edit) apply(s datasets.Set) (datasets.Set, error) {
	index := func(v float64, n int) (int, bool) { return int(v) - 1, v >= 1 && v <= float64(n) && v == math.Trunc(v) }
	row, isRow := index(e.numbers[0], s.Len())
	class, isClass := index(e.numbers[len(e.numbers)-1], len(s.Classes))
	switch {
	case (e.verb == "add" || e.verb == "move") && s.X.Dim != 2:
		return s, fmt.Errorf("points can be added and moved only in data with two features, not %d", s.X.Dim)
	case e.verb != "add" && !isRow:
		return s, fmt.Errorf("an edit names row %g of %d", e.numbers[0], s.Len())
	case (e.verb == "add" || e.verb == "label") && !isClass:
		return s, fmt.Errorf("an edit names class %g of %d", e.numbers[len(e.numbers)-1], len(s.Classes))
	case e.verb == "delete" && s.Len() <= 2:
		return s, fmt.Errorf("the last two points cannot be deleted")
	}
	switch e.verb {
	case "add":
		if s.X.Values, s.Y = append(s.X.Values, e.numbers[:2]...), append(s.Y, class); s.Lines != nil {
			s.Lines = append(s.Lines, 0)
		}
		if s.Groups != nil {
			s.Groups = append(s.Groups, slices.Max(s.Groups)+1) // a group of its own
		}
	case "move":
		copy(s.X.Row(row), e.numbers[1:])
	case "label":
		s.Y[row] = class
	default:
		s.X.Values, s.Y = slices.Delete(s.X.Values, row*s.X.Dim, (row+1)*s.X.Dim), slices.Delete(s.Y, row, row+1)
		if s.Lines != nil {
			s.Lines = slices.Delete(s.Lines, row, row+1)
		}
		if s.Groups != nil {
			s.Groups = slices.Delete(s.Groups, row, row+1)
		}
	}
	return s, nil
}
