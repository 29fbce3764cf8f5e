package boundary

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"kernellab/datasets"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

const (
	penMode = "drawing"
	eraser  = "eraser"
	// spacing is the distance between the points of a stroke, in columns. A row is as high as two columns.
	spacing = 2
)

// stroke is a line that is being painted or erased.
type stroke struct {
	down    bool
	erases  bool
	last    image.Point // the cell of its latest point
	changed bool        // it has its step of undo
}

// penOptions has the classes in use, one more once each of them has a point, and the eraser.
func penOptions(s view) []string {
	if !s.Experiment.Classifies() || !onPage(s) {
		return []string{"points", eraser}
	}
	all, count := experiment.PenClasses(), 2
	used := func(class int) bool { return strings.Contains(string(s.Experiment.Edits)+"/", ","+all[class]+"/") }
	for class := 1; class < len(all); class++ {
		if used(class) && used(0) {
			count = class + 2
		} else if used(class) || s.Values[s.Pane]["pen"] == all[class] {
			count = max(count, class+1)
		}
	}
	return append(all[:min(count, len(all))], eraser)
}

func penBindings(h handle) []keys.Binding {
	page := func() bool { return onPage(h.View()) && h.HasResult() }
	cell := func() image.Point {
		at, _ := plot.Cell(h.Result.Frame.Chart(), h.Result.Cells(), h.State.cursor.x, h.State.cursor.y)
		return at
	}
	dab := func(erases bool) error {
		defer func() { h.State.stroke.down = false }()
		return startStroke(h, cell(), h.Result.Cells(), erases)
	}
	next := keys.Try("c", "class", "the next class to draw", func() error {
		options := penOptions(h.View())
		return h.Adjust("pen", pane.Cycle(options[:len(options)-1], h.View().Get("pen"), 1))
	}).Only(func() bool { return page() && (h.Scene().Experiment.Classifies() || h.View().Get("pen") == eraser) })
	clearPage := keys.Try("X", "clear", "clear the page", func() error {
		e := h.Scene().Experiment
		e.Edits = ""
		return errors.Join(h.Change(e), h.Adjust("pen", penOptions(h.View())[0]))
	}).Only(page)
	start := keys.On("d", "draw by keys", "draw with the keys", func() {
		h.SetMode(penMode)
		*h.State = state{}
	}).Only(page)
	return append([]keys.Binding{next, start, clearPage}, h.InMode(penMode, "p",
		keys.Arrows("move", "move the pen", func(by image.Point) error {
			size := h.Result.Cells()
			to := cell().Add(by)
			to = image.Pt(min(max(to.X, 0), size.X-1), min(max(to.Y, 0), size.Y-1))
			h.State.cursor.x, h.State.cursor.y = plot.Centre(h.Result.Frame.Chart(), size, to)
			return extendStroke(h, to, size)
		}).Only(page),
		keys.Try("d", "point", "draw a point", func() error { return dab(false) }).Only(page),
		keys.Try("enter", "pen down", "put the pen down, so that the arrows paint", func() error {
			return startStroke(h, cell(), h.Result.Cells(), false)
		}).Only(func() bool { return page() && !h.State.stroke.down }),
		keys.On("enter", "pen up", "lift the pen", func() { h.State.stroke.down = false }).
			Only(func() bool { return page() && h.State.stroke.down }),
		next,
		keys.Try("x delete backspace", "erase", "erase the points at the cursor", func() error { return dab(true) }).Only(page),
		clearPage)...)
}

// paint follows the mouse on the page.
func paint(h handle, c pane.Click) error {
	h.State.cursor.x, h.State.cursor.y = plot.Centre(h.Result.Frame.Chart(), c.Size, c.Cell)
	switch c.Action {
	case pane.Press:
		return startStroke(h, c.Cell, c.Size, c.Right)
	case pane.Release:
		h.State.stroke.down = false
		return nil
	}
	return extendStroke(h, c.Cell, c.Size)
}

func startStroke(h handle, cell, size image.Point, erases bool) error {
	h.State.stroke = stroke{down: true, erases: erases || h.View().Get("pen") == eraser, last: cell}
	return touch(h, []image.Point{cell}, size)
}

// extendStroke fills the way to a cell, since a quick mouse reports only some of the cells that it crosses.
func extendStroke(h handle, to, size image.Point) error {
	s := &h.State.stroke
	var cells []image.Point
	from, way := s.last, to.Sub(s.last)
	steps := max(way.X, -way.X, way.Y, -way.Y)
	for k := 1; k <= steps && s.down; k++ {
		along := func(whole int) int { return int(math.Round(float64(whole*k) / float64(steps))) }
		if cell := from.Add(image.Pt(along(way.X), along(way.Y))); s.erases || columnsApart(cell, s.last) >= spacing {
			cells, s.last = append(cells, cell), cell
		}
	}
	return touch(h, cells, size)
}

func columnsApart(a, b image.Point) float64 {
	return math.Hypot(float64(a.X-b.X), float64(2*(a.Y-b.Y)))
}

// touch draws or erases at some cells. It works on the experiment's own points, which are ahead of the picture.
// A stroke is one step of undo.
func touch(h handle, cells []image.Point, size image.Point) error {
	e, s, chart := h.Scene().Experiment, &h.State.stroke, h.Result.Frame.Chart()
	drawing, err := drawingOf(e)
	if err != nil || cells == nil {
		return err
	}
	at, pen := fitted.DrawnPlaces(drawing), max(slices.Index(experiment.PenClasses(), h.View().Get("pen")), 0)
	if drawing.Target != nil {
		pen = -1
	}
	// A point gives way to the eraser, and to a new point in its own cell.
	reach := 0.0
	if s.erases {
		reach = spacing
	}
	var list []string
	add := func(x, y float64, class int) { list = append(list, string(experiment.Edits("").Draw(x, y, class))) }
	for i, x := range at.X {
		here, _ := plot.Cell(chart, size, x, at.Y[i])
		if !slices.ContainsFunc(cells, func(cell image.Point) bool { return columnsApart(cell, here) <= reach }) {
			add(x, at.Y[i], classOf(drawing, i))
		}
	}
	for i := 0; i < len(cells) && !s.erases; i++ {
		x, y := plot.Centre(chart, size, cells[i])
		add(math.Round(100*x)/100, math.Round(100*y)/100, pen)
	}
	edits := experiment.Edits(strings.Join(list, "/"))
	switch {
	case edits.Len() > experiment.MaxEdits:
		return fmt.Errorf("the page holds %d points: erase some, or press X to clear it", experiment.MaxEdits)
	case edits == e.Edits:
		return nil
	}
	e.Edits = edits
	if s.changed {
		h.Amend(e)
		return nil
	}
	s.changed = true
	return h.Change(e)
}

func classOf(drawing datasets.Set, row int) int {
	if drawing.Y == nil {
		return -1
	}
	return drawing.Y[row]
}
