package experiment

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/internal/base/plain"
)

// Apply returns a copy of s with the changes made. An edit of a target turns classes that are all numbers into targets.
func (e Edits) Apply(s datasets.Set) (datasets.Set, error) {
	edits, err := e.parse()
	if err != nil || len(edits) == 0 {
		return s, err
	}
	s = s.Select(rowsBut(s.Len(), -1)) // a copy
	for _, change := range edits {
		if err := change.apply(&s); err != nil {
			return s, err
		}
	}
	return s, nil
}

// AsNumbers returns s with a numeric target, if it has one or its classes are all numbers.
func AsNumbers(s datasets.Set) (_ datasets.Set, ok bool) {
	if s.Y == nil {
		return s, s.Target != nil
	}
	values := make([]float64, len(s.Classes))
	for class, name := range s.Classes {
		var err error
		if values[class], err = ParseNumber(strings.Replace(name, ",", ".", 1)); err != nil {
			return s, false
		}
	}
	s.Target = make([]float64, len(s.Y))
	for i, class := range s.Y {
		s.Target[i] = values[class]
	}
	s.Y, s.Classes = nil, nil
	return s, true
}

func (e edit) apply(s *datasets.Set) error {
	if e.class != "" && s.Y != nil {
		class := slices.Index(s.Classes, e.class)
		if class < 0 {
			return fmt.Errorf("an edit names the class %.40q, which is none of %.80s", e.class, plain.Line(strings.Join(s.Classes, ", ")))
		}
		e.numbers[len(e.numbers)-1] = float64(class + 1)
	}
	if e.verb == "add" || e.verb == "point" {
		return e.add(s)
	}
	row, err := editedIndex("row", e.numbers[0], s.Len())
	if err != nil {
		return err
	}
	switch rest := e.numbers[1:]; e.verb {
	case "move":
		return moveRow(s, row, rest)
	case "label":
		return setClass(s, row, rest[0])
	case "target":
		return setTarget(s, row, rest[0])
	}
	return deleteRow(s, row)
}

func editedIndex(what string, v float64, n int) (int, error) {
	if v < 1 || v > float64(n) || v != math.Trunc(v) {
		return 0, fmt.Errorf("an edit names %s %g of %d", what, v, n)
	}
	return int(v) - 1, nil
}

// splitPlace takes a point's coordinates from the numbers. At most one may be left.
func splitPlace(numbers []float64, dim int) (place, rest []float64, err error) {
	switch {
	case dim < 1:
		return nil, nil, errors.New("points can be added and moved only in data with one or two features")
	case dim > 2:
		return nil, nil, fmt.Errorf("points can be added and moved only in data with one or two features, not %d", dim)
	case len(numbers) < dim || len(numbers) > dim+1:
		return nil, nil, fmt.Errorf("an edit's place does not have the data's number of features, which is %d", dim)
	}
	return numbers[:dim], numbers[dim:], nil
}

func (e edit) add(s *datasets.Set) error {
	place, label, err := splitPlace(e.numbers, s.Points().Dim)
	if err != nil {
		return err
	}
	appendRow(s, place)
	switch {
	case len(label) == 0 && e.class != "":
		return fmt.Errorf("an edit's place needs %d numbers before its class", len(place))
	case len(label) == 0 && e.verb == "point":
		return errors.New("an edit adds a point without its target")
	case len(label) == 0:
		return nil
	case e.verb == "point":
		return setTarget(s, s.Len()-1, label[0])
	}
	return setClass(s, s.Len()-1, label[0])
}

func appendRow(s *datasets.Set, place []float64) {
	s.X = datasets.Points{Dim: len(place), Values: append(s.Points().Values, place...)}
	if s.Y != nil {
		s.Y = append(s.Y, 0)
	}
	if s.Target != nil {
		s.Target = append(s.Target, stat.Mean(s.Target, nil))
	}
	if s.Lines != nil {
		s.Lines = append(s.Lines, 0)
	}
	if s.Records != nil {
		s.Records = append(s.Records, 0)
	}
	if s.IDs != nil {
		s.IDs = append(s.IDs, "")
	}
	if s.Times != nil {
		s.Times = append(s.Times, slices.Max(s.Times))
	}
	if s.Groups != nil {
		s.Groups = append(s.Groups, slices.Max(s.Groups)+1) // a group of its own
	}
}

func moveRow(s *datasets.Set, row int, numbers []float64) error {
	place, target, err := splitPlace(numbers, s.Points().Dim)
	if err != nil {
		return err
	}
	copy(s.Points().Row(row), place)
	if len(target) == 0 {
		return nil
	}
	return setTarget(s, row, target[0])
}

func setClass(s *datasets.Set, row int, number float64) error {
	if s.Y == nil {
		return errors.New("an edit names a class, and these points have none")
	}
	class, err := editedIndex("class", number, len(s.Classes))
	s.Y[row] = class
	return err
}

func setTarget(s *datasets.Set, row int, target float64) error {
	numeric, ok := AsNumbers(*s)
	if !ok {
		return errors.New("an edit gives a target, and these points have no number to predict")
	}
	*s = numeric
	s.Target[row] = target
	return nil
}

func deleteRow(s *datasets.Set, row int) error {
	if s.Len() <= 2 { // no machine or scaling works on fewer
		return errors.New("the last two points cannot be deleted")
	}
	*s = s.Select(rowsBut(s.Len(), row))
	return nil
}

// rowsBut lists the first n rows, except one.
func rowsBut(n, except int) (rows []int) {
	for i := range n {
		if i != except {
			rows = append(rows, i)
		}
	}
	return rows
}
