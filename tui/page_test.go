package tui

import (
	"fmt"
	"image"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"kernellab/internal/lesson/store"
)

// newcomer starts a lab as it opens for the first time.
func newcomer(t *testing.T, flags string) *terminal {
	t.Helper()
	o := options(t, flags)
	o.State = store.State{}
	return start(t, o, 80, 24)
}

// drag moves the mouse through some cells of the first chart with a button down: 0 is the left one, and 2 the right.
func (t *terminal) drag(button int, cells ...image.Point) string {
	report := func(code int, cell image.Point, end string) {
		at := cell.Add(t.lab.drawn.plots[0].Min)
		t.send(fmt.Sprintf("\x1b[<%d;%d;%d%s", code, at.X+1, at.Y+1, end))
		t.settle()
	}
	report(button, cells[0], "M")
	for _, cell := range cells[1:] {
		report(32+button, cell, "M")
	}
	report(button, cells[len(cells)-1], "m")
	return t.settle()
}

func spiral(size image.Point, start float64) (cells []image.Point) {
	for turn := 0.25; turn < 1.5; turn += 0.04 {
		sin, cos := math.Sincos(2*math.Pi*turn + start)
		radius := turn / 1.5 * float64(size.Y-1) / 2
		cells = append(cells, size.Div(2).Add(image.Pt(int(math.Round(2*radius*cos)), int(math.Round(radius*sin)))))
	}
	return cells
}

func TestTwoSpiralsAreDrawnAndSeparatedByWhatTheScreenSays(t *testing.T) {
	term := newcomer(t, "")
	contains(t, term.settle(), "d draw")
	contains(t, term.press("d"), "drag to paint")
	size := term.lab.drawn.plots[0].Size()
	contains(t, term.drag(0, spiral(size, 0)...), "Press c for the next class")
	term.press("c")
	screen := term.drag(0, spiral(size, math.Pi)...)
	contains(t, screen, "points wrong", "Raise γ or C with →")
	for range 6 {
		screen = term.press("right")
	}
	contains(t, screen, "The boundary parts all")
	if got := term.lab.drawn.plots[0].Size(); got != size {
		t.Errorf("the page went from %v to %v cells", size, got)
	}
}

func TestAStrokeHasNoGapsAndIsOneStepOfUndo(t *testing.T) {
	term := newcomer(t, "--data blank")
	contains(t, term.drag(0, image.Pt(4, 3), image.Pt(24, 3)), "11 points")
	contains(t, term.drag(0, image.Pt(4, 3)), "11 points")
	contains(t, term.drag(2, image.Pt(4, 3), image.Pt(8, 3)), "7 points")
	contains(t, term.press("X"), "0 points")
	contains(t, term.press("u u"), "11 points")
}

func TestADrawingIsScoredAndSavedAsItself(t *testing.T) {
	o := options(t, "--data blank --edits add:0,0,a/add:2,1,b")
	term := start(t, o, 120, 36)
	contains(t, term.press("d left left left left left left d c L L L L L L d esc"), "4 points", "2-fold CV", "/ 4")
	contains(t, term.press("e enter"), "Wrote drawing.csv")
	drawn := term.lab.summary.Result.Data.Raw
	saved, err := o.Workspace.Data(t.Context(), o.Experiment.WithFile("drawing.csv"))
	if err != nil || !reflect.DeepEqual(saved.Raw.X, drawn.X) || !slices.Equal(saved.Raw.Y, []int{0, 1, 0, 1}) {
		t.Errorf("drew %v, and read %v (%v)", drawn, saved, err)
	}
}

func TestACurveHasAPageOfItsOwn(t *testing.T) {
	term := newcomer(t, "--data blank --edits add:0,0,a/add:2,1,b")
	contains(t, term.press(find("ridge")), "0 points")
	contains(t, term.drag(0, image.Pt(4, 3), image.Pt(14, 8), image.Pt(30, 2)), "RMSE", "have a weight in f")
	if e := term.lab.exp; options(t, strings.Join(e.Args(), " ")).Experiment != e || !e.Edits.DrawsCurve() {
		t.Errorf("the flags %v do not give the curve", e.Args())
	}
	contains(t, term.press(find("svc")), "2 points")
}

func TestEveryPaneTakesAnyDrawing(t *testing.T) {
	for _, edits := range []string{"", "add:0,0,a", "add:0,0,a/add:1,0,a", "add:0,0,a/add:1,0,c", "point:0,0", "point:0,0/point:0,1"} {
		for _, name := range PaneNames() {
			o := options(t, "--data blank --edits="+edits)
			o.Pane, o.Settings = name, small(name)
			term := start(t, o, 80, 24)
			lacks(t, term.press("p . v r right"), "internal error")
			term.press("esc")
		}
	}
}
