package boundary

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kernellab/internal/analysis"
	"kernellab/internal/figure"
	"kernellab/internal/format"
	"kernellab/internal/geometry"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/regions"
)

const probeMode = "probe"

type probe struct {
	*geometry.Probe
	row int
}

// newProbe explains the point under the cursor. Without a plane only the points themselves have a place, so it takes the nearest.
func newProbe(ctx context.Context, fit *analysis.Fit, s *regions.Frame, at cursor) (*probe, error) {
	var x []float64
	row := at.row
	switch {
	case row >= 0 && row < s.Data.Train.Len():
		x = s.Data.Train.X.Row(row)
	case s.Plane == nil:
		row = max(s.Nearest(at.x, at.y, nil), 0)
		x = s.Data.Train.X.Row(row)
	default:
		x, row = s.Plane.Point(nil, at.x, at.y), -1
	}
	p, err := geometry.NewProbe(ctx, fit.Result, x)
	return &probe{p, row}, err
}

func (r *result) drawProbe(s view, p *pane.Picture) {
	t, probe, train, width := s.Theme, r.probe, r.Data.Train, s.SideWidth
	x, y := s.State.cursor.x, s.State.cursor.y
	if r.Held() != "" && probe.row >= 0 || r.Plane == nil {
		x, y = r.Places.X[probe.row], r.Places.Y[probe.row]
	}
	p.Charts[0].Series = append(p.Charts[0].Series, figure.Series{X: []float64{x}, Y: []float64{y}, Ink: figure.Accent, Mark: figure.Cursor})
	line := func(role look.Role, left, right string) string { return t.Spread(t.Paint(role, left), right, width) }

	lines := []string{line(look.Muted, "at", fmt.Sprintf("(%s, %s)", format.Brief(x), format.Brief(y)))}
	if probe.row >= 0 {
		lines[0] = line(look.Strong, r.Data.Row(probe.row), "α = "+format.Brief(analysis.Alphas(r.fit.Result, train.Len())[probe.row]))
	}
	lines = append(lines, line(look.Muted, fmt.Sprintf("%-4s αy × k", strings.Fields(r.Data.Row(0))[0]), t.Paint(look.Muted, "term")))
	shown, rest := min(len(probe.Terms), max(s.Area.Y/3-1, 2), 8), 0.0
	for i, term := range probe.Terms {
		if i >= shown {
			rest += term.Value()
			continue
		}
		factors := fmt.Sprintf("%-4s %.2g×%.2g", strings.Fields(r.Data.Row(term.Row))[1], term.Coef, term.Kernel)
		lines = append(lines, t.Spread(t.Tint(t.Palette.Class(train.Y[term.Row]).Ink, factors), format.Signed(term.Value()), width))
	}
	lines = append(lines,
		line(look.Muted, format.Plural(len(probe.Terms)-shown, "other"), format.Signed(rest)),
		line(look.Muted, "bias b", format.Signed(probe.Bias)),
		line(look.Strong, "f(x)", t.Paint(look.Strong, format.Signed(probe.F))))
	p.Panel = &look.Box{Title: "Probe", Lines: lines}

	sign, class := "positive", probe.Classes[1]
	if probe.F <= 0 {
		sign, class = "not positive", probe.Classes[0]
	}
	p.Warning, p.Note = false, fmt.Sprintf("f(x) = Σ αᵢyᵢk(xᵢ, x) + b = %s is %s, which means “%s”", format.Signed(probe.F), sign, train.Classes[class])
	if len(train.Classes) > 2 {
		p.Note += fmt.Sprintf(" rather than “%s”, in the closest contest. The vote goes to “%s”", train.Classes[probe.Classes[0]+probe.Classes[1]-class], train.Classes[probe.Predicted])
	}
	switch p.Note += "."; {
	case s.State.cursor.holds(s.Experiment):
		p.Note += " The arrows move the point, until you press m."
	case probe.row >= 0:
		p.Note += " The label is “" + train.Classes[train.Y[probe.row]] + "”."
	}
}

// order lists the rows, support vectors first.
func (r *result) order() []int {
	rows, listed := slices.Clone(r.Support), make([]bool, len(r.Predicted))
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
