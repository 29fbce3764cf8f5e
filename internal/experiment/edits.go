package experiment

import (
	"fmt"
	"slices"
	"strings"
)

// Edits is a list of changes to single points, such as "add:0.5,1,2/delete:7". Rows count from 1, a CLASS is a name or
// counts from 1 too, and a PLACE is the one or two unscaled coordinates of a point. The forms are in editForms.
type Edits string

const (
	// MaxEdits keeps an experiment small, since undo holds hundreds of them.
	MaxEdits  = 1000
	editForms = "add:PLACE,CLASS, point:PLACE,TARGET, move:ROW,PLACE, label:ROW,CLASS, target:ROW,TARGET and delete:ROW"
)

type edit struct {
	verb    string
	numbers []float64
	class   string // a name in place of the last number
}

// Add returns the list with a new point of a class. Like the other changes, it counts rows and classes from zero.
func (e Edits) Add(x, y float64, class int) Edits { return e.then("add", x, y, float64(class+1)) }

// AddPlace adds a point whose label does not matter. It gets the first class, or the mean target.
func (e Edits) AddPlace(place ...float64) Edits { return e.then("add", place...) }

// AddTarget adds a point with a numeric target.
func (e Edits) AddTarget(place []float64, target float64) Edits {
	return e.then("point", append(slices.Clip(place), target)...)
}

// Move replaces the last change if that moved the same row. A number after the place is the row's new target.
func (e Edits) Move(row int, to ...float64) Edits { return e.replace("move", row, to...) }

// Label gives a row another class.
func (e Edits) Label(row, class int) Edits { return e.then("label", float64(row+1), float64(class+1)) }

// Target gives a row another target, and replaces the last change if that did the same.
func (e Edits) Target(row int, target float64) Edits { return e.replace("target", row, target) }

// Delete removes a row; the later rows move up.
func (e Edits) Delete(row int) Edits { return e.then("delete", float64(row+1)) }

// Len returns the number of changes.
func (e Edits) Len() int { return strings.Count(string(e), ":") }

func (e Edits) then(verb string, numbers ...float64) Edits {
	words := make([]string, len(numbers))
	for i, v := range numbers {
		words[i] = fmt.Sprintf("%.7g", v)
	}
	return Edits(strings.TrimPrefix(string(e)+"/"+verb+":"+strings.Join(words, ","), "/"))
}

func (e Edits) replace(verb string, row int, numbers ...float64) Edits {
	if last := strings.LastIndex(string(e), "/") + 1; strings.HasPrefix(string(e[last:]), fmt.Sprintf("%s:%d,", verb, row+1)) {
		e = e[:max(last-1, 0)]
	}
	return e.then(verb, append([]float64{float64(row + 1)}, numbers...)...)
}

func (e Edits) parse() ([]edit, error) {
	if e.Len() > MaxEdits {
		return nil, fmt.Errorf("an experiment holds at most %d edits", MaxEdits)
	}
	counts := map[string][]int{"add": {1, 2, 3}, "point": {2, 3}, "move": {2, 3, 4}, "label": {2}, "target": {2}, "delete": {1}}
	var edits []edit
	for change := range strings.FieldsFuncSeq(string(e), func(r rune) bool { return r == '/' }) {
		verb, list, _ := strings.Cut(change, ":")
		words, parsed := strings.Split(list, ","), edit{verb: verb}
		for i, word := range words {
			v, err := ParseNumber(word)
			if err != nil && i > 0 && i == len(words)-1 && word != "" && (verb == "add" || verb == "label") {
				parsed.class, err = word, nil
			}
			if err == nil {
				parsed.numbers = append(parsed.numbers, v)
			}
		}
		if len(parsed.numbers) != len(words) || !slices.Contains(counts[verb], len(words)) {
			return nil, fmt.Errorf("the edit %.40q is none of %s", change, editForms)
		}
		edits = append(edits, parsed)
	}
	return edits, nil
}
