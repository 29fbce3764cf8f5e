package boundary

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

// onPage reports whether the data is a drawing.
func onPage(s view) bool { return s.Experiment.Data == experiment.Blank }

// drawingOf returns the points on the page. An empty page is for whatever the machine learns.
func drawingOf(e experiment.Experiment) (datasets.Set, error) {
	if e.Edits == "" && e.Regresses() {
		return datasets.Set{X: datasets.Points{Dim: 1}, Features: []string{"x1"}, Target: []float64{}}, nil
	}
	return e.Edits.Drawing()
}

// fittable reports whether a drawing has enough points for its machine.
func fittable(e experiment.Experiment, drawing datasets.Set) bool {
	return drawing.Len() >= 2 && (!e.Classifies() || !slices.Contains(drawing.Counts(), drawing.Len()))
}

// runPage returns the points alone until they are enough for a fit.
func (r request) runPage(ctx context.Context, w *analysis.Workspace, show func(*result)) (*result, error) {
	drawing, err := drawingOf(r.exp)
	if err != nil {
		return nil, err
	}
	if fittable(r.exp, drawing) {
		return r.runFit(ctx, w, show)
	}
	frame := &fitted.Frame{Data: &analysis.Data{Raw: drawing, Train: drawing}, Places: fitted.DrawnPlaces(drawing),
		Window: r.plot.Page(drawing)}
	return &result{Map: &fitted.Map{Frame: frame}}, nil
}

// drawUnfitted shows a page that has too few points for a fit.
func (r *result) drawUnfitted(s view) pane.Picture {
	c, drawing := r.Frame.Chart(), r.Data.Raw
	c.Series, c.Equal = fitted.ByClass(drawing, r.Places), true
	p := pane.Picture{Charts: []figure.Chart{c}, Note: "Click to put a point, or drag to paint a stroke. d draws with the keys."}
	switch {
	case !s.Experiment.Classifies():
	case drawing.Len() == 0:
		p.Note += " For a curve, take the machine ridge."
	default:
		p.Note = "Press c for the next class, and draw its points. The boundary comes with the first one."
	}
	return p
}

// finishPage makes any picture of a drawing speak of drawing.
func (r *result) finishPage(s view, p *pane.Picture) {
	if !onPage(s) || r.Data.Raw.Points().Dim > 2 {
		return // the picture of the data before is still there
	}
	t, drawing := s.Theme, r.Data.Raw
	p.Title, p.Table = "Your drawing: "+format.Plural(drawing.Len(), "point"), func() figure.Table { return drawingTable(drawing) }
	if s.Paper || s.Mode == probeMode || s.Mode == replayMode {
		return
	}
	// The legend keeps to one row, so that the page does not move under the pen.
	p.Legend = []string{t.Paint(look.Muted, "the right button erases")}
	if s.Experiment.Classifies() {
		var pens []string
		for class, name := range penOptions(s)[:len(penOptions(s))-1] {
			role := look.Muted
			if name == s.Get("pen") {
				role, name = look.Selected, "["+name+"]"
			}
			pens = append(pens, plot.Sample(t, figure.Series{Ink: figure.Ink(class), Mark: figure.Point})+" "+t.Paint(role, name))
		}
		p.Legend = []string{t.Clip(strings.Join(append(pens, p.Legend[0]), "  "), s.Area.X)}
	}
	if s.Get("pen") == eraser {
		p.Legend = []string{t.Paint(look.Selected, "[eraser]") + t.Paint(look.Muted, " c takes the pen again")}
	}
	if r.fit != nil && r.density == nil && s.Experiment.Classifies() {
		p.Warning, p.Note = false, r.pageNotice(s.Mode == penMode)
	}
	if s.Mode == penMode {
		c := s.State.cursor
		p.Charts[0].Series = append(p.Charts[0].Series,
			figure.Series{X: []float64{c.x}, Y: []float64{c.y}, Ink: figure.Accent, Mark: figure.Cursor})
		if s.State.stroke.down {
			p.Note = "The pen is down: the arrows paint a stroke, until you press enter."
		} else if r.fit == nil && r.Data.Raw.Len() == 0 {
			p.Note = "d puts a point at the cursor. Enter puts the pen down, and the arrows then paint."
		}
	}
}

func (r *result) pageNotice(penHasArrows bool) string {
	n := r.Data.Train.Len()
	wrong := int(math.Round((1 - r.fit.Accuracy()) * float64(n)))
	if wrong == 0 {
		return fmt.Sprintf("The boundary parts all %d points, and rests on %s.", n, r.fit.Carriers())
	}
	remedy := "A larger C, or another kernel, may follow them."
	if r.fit.Model.Kernel.Name() == "rbf" {
		remedy = "Raise γ or C with →, and the boundary bends more."
	}
	if penHasArrows {
		remedy += " Press esc first."
	}
	return fmt.Sprintf("It gets %d of %d points wrong (✗). %s", wrong, n, remedy)
}

// drawingTable has only the points, so that its CSV opens as data.
func drawingTable(drawing datasets.Set) figure.Table {
	t, at := figure.Table{Header: []string{"x1", "x2", "class"}}, fitted.DrawnPlaces(drawing)
	if drawing.Target != nil {
		t.Header = []string{"x1", "y"}
	}
	for i, x := range at.X {
		row := []figure.Cell{figure.Number(x), figure.Number(at.Y[i])}
		if drawing.Y != nil {
			row = append(row, figure.Text(drawing.Classes[drawing.Y[i]]))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
