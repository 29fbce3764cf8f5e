package dual

import (
	"context"
	"fmt"
	"math"
	"slices"

	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/pane"
)

// bumpPlaces is the number of places at which bumps are picked. A low chart has room for few curves.
func bumpPlaces(s view) int {
	if s.Area.Y < 24 && !s.Paper {
		return 3
	}
	return 7
}

func (r request) runBumps(ctx context.Context, w *analysis.Workspace) (*result, error) {
	b, err := w.Bumps(ctx, r.exp, r.line, r.point, r.places)
	if err != nil {
		return nil, err
	}
	out, err := r.drawFit(ctx, w, b.Fit)
	if err != nil {
		return nil, err
	}
	out.bumps = b
	if r.exp.Regresses() {
		out.score, _ = w.Score(ctx, r.exp) // data that is too small to test still has its bumps
	}
	return out, ctx.Err()
}

func (r *result) drawBumps(s view) pane.Picture {
	b, points := r.bumps, r.points
	p := pane.Picture{Title: "f along a line, as a sum of bumps", Table: r.bumpsTable}
	points.Series = slices.Clone(points.Series)
	chosen := markChosen(s, &points, r.frame)
	switch dim := b.Fit.Data.Train.Points().Dim; {
	case dim == 1 && !r.exp.Classifies():
		p.Title, p.Charts = "f as a sum of bumps", []figure.Chart{r.curveChart(points, chosen)}
	case dim == 2:
		path := wholeLine(r.frame, b.Ray, figure.Accent, figure.Arrow)
		path.Name = "the line"
		points.Series = append(points.Series, path)
		p.Charts = placed(s, []figure.Chart{points, r.bumpsChart(chosen)})
	default:
		p.Title, p.Charts = r.lineTitle(), []figure.Chart{r.bumpsChart(chosen)}
	}
	simplify(s, &p.Charts[len(p.Charts)-1])
	p.Legend, p.Note = r.legend(s, p.Charts), r.bumpsNotice(chosen)
	if !r.exp.Classifies() {
		p.Facts, p.Scored = r.functionFacts(chosen), true
	}
	return p
}

// lineTitle names the line that f follows where the user cannot place one.
func (r *result) lineTitle() string {
	switch {
	case r.exp.Classifies():
		return "f along the line through the two classes' means"
	case r.exp.Regresses():
		return "f along the line on which the target rises"
	}
	return "f along the first feature, through the mean"
}

// bumpsChart draws f over its bumps.
func (r *result) bumpsChart(chosen int) figure.Chart {
	b := r.bumps
	if !r.exp.Classifies() {
		return r.functionChart(b.T, chosen)
	}
	c := figure.Chart{X: figure.Axis{Label: "line", Min: b.T[0], Max: b.T[len(b.T)-1]}, Y: figure.Axis{Label: "f"}}
	zero, own := make([]float64, len(b.T)), []figure.Series(nil)
	for _, bump := range b.Bumps {
		curve := figure.Series{Name: "bumps", X: b.T, Y: bump.Values, Ink: figure.Ink(b.Fit.Data.Train.Y[bump.Row]), Line: figure.Solid}
		switch bump.Row {
		case chosen:
			curve.Name, curve.Ink = "", figure.Accent
			own = append(own, visible(curve))
			c.Bands = append(c.Bands, figure.Band{X: b.T, Low: zero, High: bump.Values, Ink: figure.Accent})
			c.Labels = append(c.Labels, figure.Label{X: b.T[bump.Peak()], Y: bump.Values[bump.Peak()],
				Text: fmt.Sprint("row ", chosen+1), Ink: figure.Accent})
		default:
			c.Series = append(c.Series, visible(curve))
			c.Bands = slices.Insert(c.Bands, 0, figure.Band{X: b.T, Low: zero, High: bump.Values, Ink: curve.Ink})
		}
	}
	axis := figure.Series{X: b.T, Y: zero, Ink: figure.Muted, Line: figure.Dotted}
	sum := figure.Series{Name: "f", X: b.T, Y: b.F, Ink: figure.Plain, Line: figure.Solid}
	c.Series = slices.Concat([]figure.Series{axis}, c.Series, own, []figure.Series{sum})
	c.Y.Min, c.Y.Max = min(slices.Min(b.F), -1), max(slices.Max(b.F), 1)
	for _, band := range c.Bands {
		c.Y.Min, c.Y.Max = min(c.Y.Min, slices.Min(band.High)), max(c.Y.Max, slices.Max(band.High))
	}
	c.Y.Min, c.Y.Max = 1.05*c.Y.Min, 1.05*c.Y.Max
	return c
}

// simplify keeps f clear where few colours or characters would bury it under the bumps. The chosen bump keeps its shade.
func simplify(s view, c *figure.Chart) {
	if s.Get("sum") == "hidden" { // f would cover bumps that do not meet
		c.Series = slices.DeleteFunc(c.Series, func(s figure.Series) bool { return s.Name == "f" })
	}
	if !s.Paper && (s.Theme.Palette.Dither || !s.Theme.Tints) {
		c.Bands = slices.DeleteFunc(c.Bands, func(b figure.Band) bool { return b.Ink != figure.Accent })
	}
	for i := range c.Series {
		if s.Theme.ASCII && c.Series[i].Ink >= 0 && c.Series[i].Line == figure.Solid {
			c.Series[i].Line = figure.Dotted
		}
	}
}

// visible leaves out a bump's flat tails, which would hide the other bumps.
func visible(s figure.Series) figure.Series {
	least := max(slices.Max(s.Y), -slices.Min(s.Y)) / 20
	s.Y = slices.Clone(s.Y)
	for i, v := range s.Y {
		if math.Abs(v) < least {
			s.Y[i] = math.NaN()
		}
	}
	return s
}

func (r *result) bumpsNotice(chosen int) string {
	b := r.bumps
	if !r.exp.Classifies() {
		return r.functionNotice(chosen)
	}
	if at := slices.IndexFunc(b.Bumps, func(bump analysis.Bump) bool { return bump.Row == chosen }); at >= 0 {
		bump := b.Bumps[at]
		return fmt.Sprintf("Row %d has α = %s. Along this line, its bump α·y·k reaches %s.",
			chosen+1, number(analysis.Alphas(b.Fit.Result, b.Fit.Data.Train.Len())[chosen]), format.Signed(bump.Values[bump.Peak()]))
	}
	if chosen >= 0 {
		return fmt.Sprintf("Row %d has α = 0, so it adds nothing to f.", chosen+1)
	}
	some := ""
	if b.Rest != nil {
		some = fmt.Sprintf(" (%d are drawn)", len(b.Bumps))
	}
	return fmt.Sprintf("Each of the %s adds a bump, α·y·k%s. Their sum, plus b = %s, is f. Above 0, f means “%s”.",
		b.Fit.Carriers(), some, number(b.Fit.Model.Bias[0]), b.Fit.Data.Train.Classes[1])
}

func (r *result) bumpsTable() figure.Table {
	b := r.bumps
	t := figure.Table{Header: []string{"along", "f", "bias", "other_rows"}}
	for _, bump := range b.Bumps {
		t.Header = append(t.Header, fmt.Sprint("row_", bump.Row+1))
	}
	for i, along := range b.T {
		rest := 0.0
		if b.Rest != nil {
			rest = b.Rest[i]
		}
		row := []figure.Cell{figure.Number(along), figure.Number(b.F[i]), figure.Number(b.Fit.Model.Bias[0]), figure.Number(rest)}
		for _, bump := range b.Bumps {
			row = append(row, figure.Number(bump.Values[i]))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
