package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"kernellab/datasets/internal/phrase"
)

// FromRows copies rows of one length into points. It refuses NaN and infinities.
func FromRows(rows [][]float64) (Points, error) {
	if len(rows) == 0 {
		return Points{}, errNoPoints
	}
	p := Points{Dim: len(rows[0]), Values: make([]float64, 0, len(rows)*len(rows[0]))}
	for i, row := range rows {
		if len(row) != p.Dim {
			return Points{}, fmt.Errorf("row %d has %s, and row 1 has %d", i+1, phrase.Count(len(row), "value"), p.Dim)
		}
		p.Values = append(p.Values, row...)
	}
	if err := p.check(); err != nil {
		return Points{}, err
	}
	return p, nil
}

// FromMatrix copies a matrix that has a row for each point. It refuses NaN and infinities.
func FromMatrix(m mat.Matrix) (Points, error) {
	if m == nil {
		return Points{}, errNoPoints
	}
	n, dim := m.Dims()
	p := Points{Dim: dim, Values: make([]float64, n*dim)}
	for i := range p.Len() {
		mat.Row(p.Row(i), i, m)
	}
	if err := p.check(); err != nil {
		return Points{}, err
	}
	return p, nil
}

// NewSet gives each point its class, and names the features x1, x2, and so on. Labels are taken
// as they are spelled, and nil means none. The set shares x's memory.
func NewSet(x Points, labels []string) (Set, error) {
	if err := x.check(); err != nil {
		return Set{}, err
	}
	s := Set{Features: numberedNames(x.Dim), X: x}
	if labels == nil {
		return s, nil
	}
	if len(labels) != x.Len() {
		return Set{}, fmt.Errorf("there are %s and %s", phrase.Count(x.Len(), "point"), phrase.Count(len(labels), "label"))
	}
	if i := slices.Index(labels, ""); i >= 0 {
		return Set{}, fmt.Errorf("the label of row %d is empty", i+1)
	}
	s.Classes = sortedClasses(labels)
	index := make(map[string]int, len(s.Classes))
	for class, name := range s.Classes {
		index[name] = class
	}
	s.Y = make([]int, len(labels))
	for i, label := range labels {
		s.Y[i] = index[label]
	}
	return s, nil
}

// sortedClasses returns the different labels in order: numerically when all are numbers.
func sortedClasses(labels []string) []string {
	classes := slices.Clone(slices.Compact(slices.Sorted(slices.Values(labels))))
	values := make(map[string]float64, len(classes))
	for _, name := range classes {
		v, err := strconv.ParseFloat(name, 64)
		if err != nil {
			return classes
		}
		values[name] = v
	}
	slices.SortStableFunc(classes, func(a, b string) int { return cmp.Compare(values[a], values[b]) })
	return classes
}

var errNoPoints = errors.New("there are no points, or they have no coordinates")

// check refuses points that no set may hold.
func (p Points) check() error {
	if p.Dim < 1 || len(p.Values) == 0 {
		return errNoPoints
	}
	if len(p.Values)%p.Dim != 0 {
		return fmt.Errorf("%s do not make whole points of dimension %d", phrase.Count(len(p.Values), "value"), p.Dim)
	}
	for at, v := range p.Values {
		if !isFinite(v) {
			return fmt.Errorf("row %d, column %d is %v: every value must be finite", at/p.Dim+1, at%p.Dim+1, v)
		}
	}
	return nil
}

func isFinite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
