package experiment

import (
	"slices"
	"strings"

	"kernellab/datasets"
)

// Blank is the built-in set that has no points but those of its edits: a page to draw on.
const Blank = "blank"

// PenClasses names the classes that a drawing can have.
func PenClasses() []string { return []string{"a", "b", "c", "d", "e"} }

func blankPage() datasets.Builtin {
	return datasets.Builtin{Name: Blank, Summary: "an empty page, on which you draw the points", Unscaled: true}
}

// DrawsCurve reports whether a drawing has one feature and a target, in place of two features and classes.
func (e Edits) DrawsCurve() bool { return strings.HasPrefix(string(e), "point:") }

// Drawing returns the points that the edits put on a blank page. Its classes end with the last one in use, and are at least two.
func (e Edits) Drawing() (datasets.Set, error) {
	s := datasets.Set{X: datasets.Points{Dim: 2}, Features: []string{"x1", "x2"}, Y: []int{}, Classes: PenClasses()}
	if e.DrawsCurve() {
		s = datasets.Set{X: datasets.Points{Dim: 1}, Features: []string{"x1"}, Target: []float64{}}
	}
	edits, err := e.parse()
	for i := 0; i < len(edits) && err == nil; i++ {
		err = edits[i].apply(&s)
	}
	if s.Y != nil {
		s.Classes = s.Classes[:slices.Max(append([]int{1}, s.Y...))+1]
	}
	return s, err
}

// Draw adds a point of a class to a drawing, or with a negative class, a point of a curve.
func (e Edits) Draw(x, y float64, class int) Edits {
	if class < 0 {
		return e.then("point", x, y)
	}
	return e.then("add", x, y) + Edits(","+PenClasses()[class])
}
