package tui

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/geometry"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/plot"
)

// In probeMode the cursor is at (x, y), on training row i or else −1, and adds points of class j.
const probeMode = "probe"

type probe struct {
	*geometry.Probe
	row int
}

func newProbe(ctx context.Context, fit *experiment.Fit, s *stage, at cursor) (*probe, error) {
	x, row := s.plane.Point(nil, at.x, at.y), -1
	if at.i >= 0 && at.i < s.data.Train.Len() {
		x, row = s.data.Train.X.Row(at.i), at.i
	}
	p, err := geometry.NewProbe(ctx, fit.Result, x)
	return &probe{p, row}, err
}

func probeBindings() []binding {
	return inMode(probeMode, "p",
		arrows("move", "move the cursor, or the point in hand", func(l *lab, dx, dy int) {
			if r := l.boundary(); r != nil {
				cell, _ := plot.Cell(r.stage.chart(), r.cells(), l.cursor.x, l.cursor.y)
				l.probeAt(r, cell.Add(image.Pt(dx, dy)), r.cells())
			}
		}),
		pair(", .", ", .", "points", "jump to the previous or next point, support vectors first", (*lab).probeNext),
		on("a", "add", "add a point", edit((*lab).addPoint)),
		on("m", "move", "pick the point up, or put it down", edit((*lab).holdPoint)),
		on("c", "class", "relabel the point; off a point, choose the class to add", edit((*lab).relabelPoint)),
		on("x delete backspace", "delete", "delete the point", edit((*lab).deletePoint)))
}

// boundary returns the regions on the screen, if they are of the present data.
func (l *lab) boundary() *boundaryResult {
	r, _ := l.slot().result.(*boundaryResult)
	if r == nil {
		return nil
	}
	was, now := r.fit.Experiment.Source, l.exp.Source
	if was.Edits = now.Edits; was != now {
		return nil
	}
	return r
}

func edit(change func(*lab, *boundaryResult) error) func(*lab) {
	return func(l *lab) {
		if r := l.boundary(); r != nil {
			l.complain(change(l, r))
		}
	}
}

func (l *lab) startProbe() {
	if r := l.boundary(); r != nil {
		l.mode, l.cursor = probeMode, cursor{}
		l.probeAt(r, r.cells().Div(2), r.cells())
	}
}

// probeAt puts the cursor on a cell of a plot of some size, and on a point if one is there.
func (l *lab) probeAt(r *boundaryResult, cell, size image.Point) {
	chart := r.stage.chart()
	cell = image.Pt(min(max(cell.X, 0), size.X-1), min(max(cell.Y, 0), size.Y-1))
	l.cursor.x, l.cursor.y = plot.Centre(chart, size, cell)
	if l.cursor.holding {
		l.movePoint()
		return
	}
	order := r.order()
	at := slices.IndexFunc(order, func(row int) bool {
		there, _ := plot.Cell(chart, size, r.places.X[row], r.places.Y[row])
		return there == cell
	})
	if l.cursor.i = -1; at >= 0 && r.fit.Experiment.Edits == l.exp.Edits {
		l.probeRow(r, order[at])
	}
}

func (l *lab) probeRow(r *boundaryResult, row int) {
	l.cursor = cursor{x: r.places.X[row], y: r.places.Y[row], i: row, j: r.data.Train.Y[row]}
}

// order lists the rows, support vectors first.
func (r *boundaryResult) order() []int {
	rows, listed := slices.Clone(r.support), make([]bool, len(r.predicted))
	for _, row := range rows {
		listed[row] = true
	}
	for row := range listed {
		if !listed[row] {
			rows = append(rows, row)
		}
	}
	return rows
}

func (l *lab) probeNext(direction int) {
	if r := l.boundary(); r != nil && r.fit.Experiment.Edits == l.exp.Edits {
		order := r.order()
		at := slices.Index(order, l.cursor.i)
		if at < 0 {
			at = max(l.cursor.resume-1, 0) - max(direction, 0)
		}
		l.probeRow(r, order[(at+direction+2*len(order))%len(order)])
	}
}

func (l *lab) applyEdits(edits experiment.Edits) error {
	e := l.exp
	e.Edits = edits
	return l.change(e)
}

var (
	errNoPoint = errors.New("the cursor is not on a point: . jumps to one")
	errNotFlat = errors.New("points can be added and moved only in data with two features")
)

func (l *lab) addPoint(r *boundaryResult) error {
	if r.data.Train.X.Dim != 2 {
		return errNotFlat
	}
	l.cursor.holding, l.cursor.i = false, -1
	if r.fit.Experiment.Edits == l.exp.Edits {
		l.cursor.i = r.data.Train.Len()
	}
	return l.applyEdits(l.exp.Edits.Add(l.cursor.x, l.cursor.y, l.cursor.j))
}

func (l *lab) holdPoint(r *boundaryResult) error {
	switch {
	case r.data.Train.X.Dim != 2:
		return errNotFlat
	case l.cursor.i < 0:
		return errNoPoint
	}
	l.cursor.holding = !l.cursor.holding
	return nil
}

// movePoint makes one undo step of a whole journey.
func (l *lab) movePoint() {
	edits := l.exp.Edits.Move(l.cursor.i, l.cursor.x, l.cursor.y)
	if edits.Len() == l.exp.Edits.Len() {
		l.exp.Edits = edits
		return
	}
	l.complain(l.applyEdits(edits))
}

func (l *lab) relabelPoint(r *boundaryResult) error {
	if l.cursor.j = (l.cursor.j + 1) % len(r.data.Train.Classes); l.cursor.i < 0 {
		l.say(look.Plain, "New points will be "+r.data.Train.Classes[l.cursor.j]+".")
		return nil
	}
	return l.applyEdits(l.exp.Edits.Label(l.cursor.i, l.cursor.j))
}

func (l *lab) deletePoint(r *boundaryResult) error {
	row, train := l.cursor.i, r.data.Train
	switch {
	case row < 0 || row >= train.Len():
		return errNoPoint
	case train.Counts()[train.Y[row]] == 1:
		return errors.New("this is the last point of its class")
	}
	l.cursor.holding, l.cursor.i, l.cursor.resume = false, -1, slices.Index(r.order(), row)+1
	return l.applyEdits(l.exp.Edits.Delete(row))
}

// point probes at a click. A second click adds a point or relabels one, a drag moves it, and the right button deletes it.
func (boundaryPane) point(l *lab, event tea.MouseMsg, cell, size image.Point) {
	r := l.boundary()
	if r == nil {
		return
	}
	was, _ := plot.Cell(r.stage.chart(), size, l.cursor.x, l.cursor.y)
	again := l.mode == probeMode && was == cell
	switch event.(type) {
	case tea.MouseClickMsg:
		if l.mode != probeMode {
			l.mode, l.cursor = probeMode, cursor{}
		}
		if l.cursor.holding = false; !again {
			l.probeAt(r, cell, size)
		}
		if l.cursor.repeated = again; event.Mouse().Button == tea.MouseRight {
			l.cursor.repeated = false
			l.complain(l.deletePoint(r))
		}
	case tea.MouseMotionMsg:
		if l.mode == probeMode && !again {
			l.cursor.holding = l.cursor.holding || l.cursor.grabbable(r)
			l.cursor.repeated = false
			l.probeAt(r, cell, size)
		}
	default:
		repeated := l.cursor.repeated && again
		if l.cursor.holding, l.cursor.repeated = false, false; repeated && l.cursor.i >= 0 {
			l.complain(l.relabelPoint(r))
		} else if repeated {
			l.complain(l.addPoint(r))
		}
	}
}

func (c cursor) grabbable(r *boundaryResult) bool { return c.i >= 0 && r.data.Train.X.Dim == 2 }

func (r *boundaryResult) drawProbe(s scene, p *picture) {
	t, probe, train, width := s.theme, r.probe, r.data.Train, s.sideWidth
	x, y := s.cursor.x, s.cursor.y
	p.charts[0].Series = append(p.charts[0].Series, figure.Series{X: []float64{x}, Y: []float64{y}, Ink: figure.Accent, Mark: figure.Cursor})
	line := func(role look.Role, left, right string) string { return t.Spread(t.Paint(role, left), right, width) }

	lines := []string{line(look.Muted, "at", fmt.Sprintf("(%s, %s)", brief(x), brief(y)))}
	if probe.row >= 0 {
		lines[0] = line(look.Strong, r.data.Row(probe.row), "α = "+brief(alphas(r.fit.Result, train.Len())[probe.row]))
	}
	lines = append(lines, line(look.Muted, fmt.Sprintf("%-4s αy × k", strings.Fields(r.data.Row(0))[0]), t.Paint(look.Muted, "term")))
	shown, rest := min(len(probe.Terms), max(s.area.Y/3-1, 2), 8), 0.0
	for i, term := range probe.Terms {
		if i >= shown {
			rest += term.Value()
			continue
		}
		factors := fmt.Sprintf("%-4s %.2g×%.2g", strings.Fields(r.data.Row(term.Row))[1], term.Coef, term.Kernel)
		lines = append(lines, t.Spread(t.Tint(t.Palette.Class(train.Y[term.Row]).Ink, factors), signed(term.Value()), width))
	}
	lines = append(lines,
		line(look.Muted, plural(len(probe.Terms)-shown, "other"), signed(rest)),
		line(look.Muted, "bias b", signed(probe.Bias)),
		line(look.Strong, "f(x)", t.Paint(look.Strong, signed(probe.F))))
	p.panel = &look.Box{Title: "Probe", Lines: lines}

	sign, class := "positive", probe.Classes[1]
	if probe.F <= 0 {
		sign, class = "not positive", probe.Classes[0]
	}
	p.warning, p.note = false, fmt.Sprintf("f(x) = Σ αᵢyᵢk(xᵢ, x) + b = %s is %s, which means “%s”", signed(probe.F), sign, train.Classes[class])
	if len(train.Classes) > 2 {
		p.note += fmt.Sprintf(" rather than “%s”, in the closest contest. The vote goes to “%s”", train.Classes[probe.Classes[0]+probe.Classes[1]-class], train.Classes[probe.Predicted])
	}
	switch p.note += "."; {
	case s.cursor.holding:
		p.note += " The point is in hand: m puts it down."
	case probe.row >= 0:
		p.note += " The label is “" + train.Classes[train.Y[probe.row]] + "”."
	}
}
