package lesson

import (
	"errors"
	"strings"

	"kernellab/internal/experiment"
)

// Shape is what a drawing looks like.
type Shape string

// The shapes.
const (
	Point Shape = "point" // one place, marked
	Label Shape = "label" // one place, with only the text
	Arrow Shape = "arrow" // from one place to another
	Line  Shape = "line"  // between two places
)

// Drawing is something that a step adds to its pane's first chart, in that chart's units.
type Drawing struct {
	Shape Shape
	X, Y  []float64
	Text  string // beside the last place
	Later bool   // it belongs to the outcome, and is drawn once the question is answered
}

func (s *Step) readDrawing(b block) error {
	usage := errors.New(`write "@draw point X,Y TEXT", "label X,Y TEXT", "arrow X,Y X,Y TEXT" or "line X,Y X,Y TEXT"`)
	text, later := strings.CutPrefix(b.String(), "later ")
	fields := strings.Fields(text)
	d := Drawing{Shape: Shape(fields[0]), Later: later}
	places := map[Shape]int{Point: 1, Label: 1, Arrow: 2, Line: 2}[d.Shape]
	if places == 0 || len(fields) <= places {
		return usage
	}
	for _, field := range fields[1 : 1+places] {
		across, up, _ := strings.Cut(field, ",")
		x, errX := experiment.ParseNumber(across)
		y, errY := experiment.ParseNumber(up)
		if errX != nil || errY != nil {
			return usage
		}
		d.X, d.Y = append(d.X, x), append(d.Y, y)
	}
	d.Text = strings.Join(fields[1+places:], " ")
	s.Drawings = append(s.Drawings, d)
	return nil
}
