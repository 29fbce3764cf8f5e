package boundary

import (
	"cmp"
	"errors"
	"image"
	"slices"

	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

// cursor is where the probe is.
type cursor struct {
	x, y     float64
	row      int               // the training point under it, or −1
	class    int               // of the points that it adds
	resume   int               // the place, in the order of the . key, of the point last deleted, from 1
	held     experiment.Source // the data in which the point is being moved; undo so puts it down
	repeated bool              // the button went down where the cursor already was
}

func (c cursor) holds(e experiment.Experiment) bool { return c.held == e.Source }

func (c *cursor) putDown() { c.held = experiment.Source{} }

var (
	errNoPoint = errors.New("the cursor is not on a point: . jumps to one")
	errNotFlat = errors.New("points can be added and moved only in data with two features")
	errNoCurve = errors.New("points can be added and moved only in data with one or two features")
)

// editor moves the cursor over the regions on the screen, and edits their points.
type editor struct {
	host pane.Host
	*cursor
	shown      *result
	experiment experiment.Experiment
}

// edit returns an action that does nothing unless the regions on the screen are of the present data.
func edit(h handle, action func(editor) error) func() error {
	return func() error {
		e := h.Scene().Experiment
		if h.Result == nil || h.Result.fit == nil {
			return nil
		}
		drawn := h.Result.fit.Experiment.Source
		drawn.Edits = e.Edits
		if drawn != e.Source || h.Result.fit.Experiment.Machine != e.Machine {
			return nil
		}
		editor := editor{h, &h.State.cursor, h.Result, e}
		editor.follow()
		if typedText(h.View()) != "" {
			// The probe opens on the typed text, and its next action goes back to the points.
			editor.moveToRow(min(max(editor.row, 0), editor.shown.Data.Train.Len()-1))
			if h.Scene().Mode == probeMode {
				return h.Adjust(textSetting, "")
			}
			h.SetMode(probeMode)
			return nil
		}
		return action(editor)
	}
}

func probeBindings(h handle) []keys.Binding {
	hasCoordinates := func() bool { return h.Scene().Kind() == datasets.KindPoints }
	// Where these keys are refused, the footer leaves them out, and they still say why.
	add, move := "draw", "pick up"
	if h.Result != nil && (editor{shown: h.Result}).movable() != nil {
		add, move = "", ""
	}
	return h.InMode(probeMode, "p",
		keys.Arrows("move", "move the cursor, or the point in hand", func(by image.Point) error {
			return edit(h, func(e editor) error { return e.moveBy(by) })()
		}),
		keys.TryPair(", .", ", .", "points", "jump to the previous or next point, marked ones first", func(direction int) error {
			return edit(h, func(e editor) error { e.jump(direction); return nil })()
		}),
		keys.Try("d", add, "draw a point", edit(h, editor.add)).Only(hasCoordinates),
		keys.Try("enter", move, "pick the point up, or put it down", edit(h, editor.hold)).Only(hasCoordinates),
		keys.Try("c", "class", "relabel the point; off a point, choose the class to add", edit(h, editor.relabel)).Only(classifies(h)),
		keys.TryPair("[ ]", "[ ]", "target", "lower or raise the point's target", func(direction int) error {
			return edit(h, func(e editor) error { return e.shiftTarget(direction) })()
		}).Only(func() bool { return h.Scene().Experiment.Regresses() }),
		keys.Try("x delete backspace", "delete", "delete the point", edit(h, editor.remove)))
}

// current reports whether the picture has caught up with the edits, so that its rows are the experiment's.
func (e editor) current() bool { return e.shown.fit.Experiment.Edits == e.experiment.Edits }

func (e editor) cell(size image.Point) image.Point {
	cell, _ := plot.Cell(e.shown.Frame.Chart(), size, e.x, e.y)
	return cell
}

func (e editor) start() error {
	e.host.SetMode(probeMode)
	*e.cursor = cursor{}
	return e.moveTo(e.shown.Cells().Div(2), e.shown.Cells())
}

// follow keeps the cursor on the point that the probe shows, where a new model moves the points.
func (e editor) follow() {
	switch {
	case e.shown.Plane != nil || !e.current():
	case e.row >= 0 && e.row < e.shown.Data.Train.Len():
		e.x, e.y = e.shown.Places.X[e.row], e.shown.Places.Y[e.row]
	case e.shown.probe != nil && e.shown.probe.row >= 0:
		e.moveToRow(e.shown.probe.row)
	}
}

// moveBy moves the cursor by some cells. Without a plane, it goes to the nearest point that lies that way.
func (e editor) moveBy(by image.Point) error {
	if size := e.shown.Cells(); e.shown.Plane != nil {
		return e.moveTo(e.cell(size).Add(by), size)
	}
	if row := e.shown.Toward(e.x, e.y, by, nil); row >= 0 && e.current() {
		e.moveToRow(row)
	}
	return nil
}

// moveTo puts the cursor on a cell of a plot of some size, and on a point if one is there.
func (e editor) moveTo(cell, size image.Point) error {
	chart, places := e.shown.Frame.Chart(), e.shown.Places
	cell = image.Pt(min(max(cell.X, 0), size.X-1), min(max(cell.Y, 0), size.Y-1))
	e.x, e.y = plot.Centre(chart, size, cell)
	if e.holds(e.experiment) {
		return e.movePoint()
	}
	order := e.shown.order()
	at := slices.IndexFunc(order, func(row int) bool {
		there, _ := plot.Cell(chart, size, places.X[row], places.Y[row])
		return there == cell
	})
	e.row = -1
	switch {
	case !e.current():
	case at >= 0:
		e.moveToRow(order[at])
	case e.shown.Plane == nil:
		e.moveToRow(max(e.shown.Nearest(e.x, e.y, nil), 0))
	}
	return nil
}

func (e editor) moveToRow(row int) {
	*e.cursor = cursor{x: e.shown.Places.X[row], y: e.shown.Places.Y[row], row: row}
	if classes := e.shown.Data.Train.Y; classes != nil {
		e.class = classes[row]
	}
}

func (e editor) jump(direction int) {
	if !e.current() {
		return
	}
	order := e.shown.order()
	at := slices.Index(order, e.row)
	if at < 0 {
		at = max(e.resume-1, 0) - max(direction, 0)
	}
	e.moveToRow(order[(at+direction+2*len(order))%len(order)])
}

func (e editor) apply(edits experiment.Edits) error {
	e.experiment.Edits = edits
	return e.host.Change(e.experiment)
}

// movable says why the cursor's place is no place for a point, if it is not.
func (e editor) movable() error {
	switch dim := e.shown.Data.Train.Points().Dim; {
	case dim == 2 || dim == 1 && e.shown.function != nil:
		return nil
	case e.shown.function != nil:
		return errNoCurve
	}
	return errNotFlat
}

// place is the cursor's coordinates. Over one feature, a regression's second one is the target.
func (e editor) place() []float64 {
	if e.shown.Data.Train.Points().Dim == 1 && !e.experiment.Regresses() {
		return []float64{e.x}
	}
	return []float64{e.x, e.y}
}

func (e editor) add() error {
	if err := e.movable(); err != nil {
		return err
	}
	e.putDown()
	e.row = -1
	if e.current() {
		e.row = e.shown.Data.Train.Len()
	}
	switch edits := e.experiment.Edits; {
	case e.experiment.Classifies():
		return e.apply(edits.Add(e.x, e.y, e.class))
	case !e.experiment.Regresses():
		return e.apply(edits.AddPlace(e.place()...))
	case e.shown.Data.Train.Points().Dim == 1:
		return e.apply(edits.AddTarget([]float64{e.x}, e.y))
	default:
		e.host.Say(look.Plain, "The new point has the mean target: [ and ] lower and raise it.")
		return e.apply(edits.AddTarget(e.place(), stat.Mean(e.shown.Data.Train.Target, nil)))
	}
}

// shiftTarget moves the point's target by a tenth of the targets' range.
func (e editor) shiftTarget(direction int) error {
	target := e.shown.Data.Train.Target
	switch {
	case !e.current():
		return nil
	case e.row < 0 || e.row >= len(target):
		return errNoPoint
	}
	e.putDown()
	value := target[e.row] + float64(direction)*cmp.Or((slices.Max(target)-slices.Min(target))/10, 1)
	if e.shown.function.Kind == fitted.Curve {
		e.y = value
	}
	return e.apply(e.experiment.Edits.Target(e.row, value))
}

func (e editor) hold() error {
	switch {
	case e.movable() != nil:
		return e.movable()
	case e.row < 0:
		return errNoPoint
	case e.holds(e.experiment):
		e.putDown()
	default:
		e.held = e.experiment.Source
	}
	return nil
}

// movePoint makes one step of undo of all the moves of one point.
func (e editor) movePoint() error {
	moved := e.experiment
	moved.Edits = moved.Edits.Move(e.row, e.place()...)
	e.held = moved.Source
	if moved.Edits.Len() > e.experiment.Edits.Len() {
		return e.host.Change(moved)
	}
	e.host.Amend(moved)
	return nil
}

func (e editor) relabel() error {
	classes := e.shown.Data.Train.Classes
	e.class = (e.class + 1) % len(classes)
	if e.row < 0 {
		e.host.Say(look.Plain, "New points will be "+classes[e.class]+".")
		return nil
	}
	return e.apply(e.experiment.Edits.Label(e.row, e.class))
}

func (e editor) remove() error {
	row, train := e.row, e.shown.Data.Train
	switch {
	case row < 0 || row >= train.Len():
		return errNoPoint
	case train.Y != nil && train.Counts()[train.Y[row]] == 1:
		return errors.New("this is the last point of its class")
	}
	e.putDown()
	e.row, e.resume = -1, slices.Index(e.shown.order(), row)+1
	return e.apply(e.experiment.Edits.Delete(row))
}
