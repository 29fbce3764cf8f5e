package figure

import "kernellab/internal/figure/surface"

// Figure is everything a pane can export.
type Figure struct {
	Title   string
	Caption string  // the experiment and what to notice
	Charts  []Chart // each in its Place
	Table   Table
}

// Chart is one pair of axes and what is drawn in it, in the order of the fields.
type Chart struct {
	Title string
	X, Y  Axis
	Equal bool // a unit has the same length on both axes
	Place Place
	// Space makes the chart a view of three dimensions. It then has no axes, and its series and labels have Z.
	Space   *surface.Scene
	Regions *Regions
	Heat    *Heat
	Bands   []Band
	Bars    []Bars
	Series  []Series
	Labels  []Label
	// NoPattern leaves the regions blank in a terminal without tints, so that only their boundary shows.
	NoPattern bool
}

// Axis is a range of values. Min is below Max, and above zero where Log is set.
type Axis struct {
	Label    string
	Min, Max float64
	Log      bool
	Hidden   bool
	Ticks    []Tick // nil asks for round ones
}

// Tick is a labelled place on an axis.
type Tick struct {
	At    float64
	Label string
}

// Regions is a raster of predicted classes that covers the axes exactly, top row first.
// The boundary runs where Class changes, and the margins where Beyond does.
type Regions struct {
	W, H   int
	Class  []uint8
	Beyond []bool // past the margin: |f| ≥ 1
	// NoMargin says that the machine has none, so that f = ±1 is only a contour.
	NoMargin bool
}

// Edge names the line at which Beyond changes.
func (r *Regions) Edge() string {
	if r != nil && r.NoMargin {
		return "f = ±1"
	}
	return "margin"
}

// Heat is a raster of values that covers the axes exactly, top row first. NaN leaves a gap.
// The scale diverges from zero where Min is negative.
type Heat struct {
	W, H     int
	Values   []float64
	Min, Max float64
	Label    string
	// Smooth says that the values sample a function. They are then interpolated and never written
	// out as numbers, and the colours are quiet enough for curves and points to show on them.
	Smooth     bool
	Sequential bool // the scale runs from Min to Max, even where Min is negative
	OwnColours bool // a diverging scale avoids the first two classes' colours, where the sign is no class
	NoScale    bool // leaves out the key to the colours
	Lit        int  // a row, from 1, that stands out while the others are dimmed; zero for none
}

// Diverges reports whether the scale has zero in its middle.
func (h Heat) Diverges() bool { return h.Min < 0 && !h.Sequential }

// Series is a run of points, joined, marked or both. A NaN breaks the line,
// and whatever lies outside the axes is clipped.
type Series struct {
	Name     string // for the legend; empty leaves it out
	X, Y, Z  []float64
	Ink      Ink
	Line     Line
	Mark     Mark
	Front    bool   // in a terminal, it clears the cells that it passes, so that it stays thin in a tangle
	EndLabel string // written beside the last point
}

// Ink is a colour's role. Values from zero up are the classes, or the curves of a chart,
// and each of those has its own glyph too.
type Ink int

// The inks that belong to no class.
const (
	Plain Ink = -1 - iota
	Muted
	Accent
	Bad
)

// Line is a way to join points.
type Line uint8

// The lines.
const (
	NoLine Line = iota
	Solid
	Dotted
	Arrow // solid, with a head at the last point
)

// Mark is a way to mark points.
type Mark uint8

// The marks.
const (
	NoMark  Mark = iota
	Point        // the ink's glyph
	Far          // the ink's glyph, faint: at the back of a 3-D view
	Support      // the ink's glyph, heavy
	Mistake      // a cross
	Down         // a negative value, drawn at its magnitude
	Star         // the best of its kind
	Cursor       // highlights whatever lies under it
	Dot          // the smallest mark, for a crowd. It hides no curve
)

// Table is the numbers behind a figure.
type Table struct {
	Header      []string
	Rows        [][]Cell
	KeepsBreaks bool // its cells are a user's own, and may have several lines
}

// Cell is a number or a text. The difference keeps −1 a number in a spreadsheet, and "-x" a text.
type Cell struct {
	text    string
	number  float64
	numeric bool
}

// Text returns a cell that holds s.
func Text(s string) Cell { return Cell{text: s} }

// Number returns a cell that holds v. NaN is an empty cell.
func Number[T int | float64](v T) Cell { return Cell{number: float64(v), numeric: true} }
