package dual

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/figure"
	"kernellab/tui/internal/pane"
)

// The inks of the bumps of a machine without classes.
const (
	raisingInk  = figure.Ink(2)
	loweringInk = figure.Ink(3)
)

// fewBumps can all be shaded, and still be told apart.
const fewBumps = 4

// onCurve reports whether the bumps are drawn among the points, over their one feature.
func onCurve(s view) bool {
	d := s.Data()
	return s.Get("view") == bumpsView && !s.Experiment.Classifies() && d != nil && d.Train.Points().Dim == 1
}

// functionChart draws the f of a machine without classes over its bumps, which stand on the level b.
func (r *result) functionChart(across []float64, chosen int) figure.Chart {
	b, bias := r.bumps, r.bumps.Fit.Model.Bias[0]
	c := figure.Chart{X: figure.Axis{Label: "line", Min: across[0], Max: across[len(across)-1]}}
	level, alpha := slices.Repeat([]float64{bias}, len(across)), r.coefficients()
	c.Series = []figure.Series{{Name: "b", X: across, Y: level, Ink: figure.Muted, Line: figure.Dotted}}
	low, high := min(slices.Min(b.F), bias), max(slices.Max(b.F), bias)
	if !r.exp.Regresses() { // a one-class model's region ends where f crosses zero
		c.Series = append(c.Series, figure.Series{Name: "f = 0", X: across, Y: make([]float64, len(across)),
			Ink: figure.Muted, Line: figure.Solid})
		low, high = min(low, 0), max(high, 0)
	}
	lowest, highest := low, high
	var own []figure.Series
	for _, bump := range b.Bumps {
		curve := visible(figure.Series{Name: "α > 0", X: across, Y: bump.Values, Ink: raisingInk, Line: figure.Solid})
		floats.AddConst(bias, curve.Y)
		if alpha[bump.Row] < 0 {
			curve.Name, curve.Ink = "α < 0", loweringInk
		}
		peak := bias + bump.Values[bump.Peak()]
		lowest, highest = min(lowest, peak), max(highest, peak)
		if bump.Row != chosen {
			c.Series = append(c.Series, curve)
			if len(b.Bumps) <= fewBumps {
				c.Bands = slices.Insert(c.Bands, 0, figure.Band{X: across, Low: level, High: curve.Y, Ink: curve.Ink})
			}
			continue
		}
		curve.Name, curve.Ink = "", figure.Accent
		own = append(own, curve)
		c.Bands = append(c.Bands, figure.Band{X: across, Low: level, High: curve.Y, Ink: figure.Accent})
	}
	c.Series = slices.Concat(c.Series, own, []figure.Series{{Name: "f", X: across, Y: b.F, Ink: figure.Plain, Line: figure.Solid}})
	// A small λ makes huge bumps that cancel. They may leave the chart, so that f keeps its shape.
	span := high - low
	c.Y = figure.Axis{Label: "f", Min: max(lowest, low-1.5*span) - span/20, Max: min(highest, high+1.5*span) + span/20}.Usable()
	return c
}

// curveChart puts the bumps among the points, in the feature's own units.
func (r *result) curveChart(points figure.Chart, chosen int) figure.Chart {
	along := datasets.Points{Dim: 1}
	for _, t := range r.bumps.T {
		along.Values = append(along.Values, r.bumps.Ray.At(t)...)
	}
	c := r.functionChart(r.frame.Plane.Project(along).X, chosen)
	c.X.Label, c.Labels = points.X.Label, points.Labels
	c.Y = figure.Axis{Label: points.Y.Label, Min: min(c.Y.Min, points.Y.Min), Max: max(c.Y.Max, points.Y.Max)}
	c.Y = betweenRows(c.Y, r.bumps.Fit.Model.Bias[0], r.frame.Cells().Y)
	marks := slices.DeleteFunc(points.Series, func(s figure.Series) bool { return s.Mark == figure.NoMark })
	c.Series = slices.Insert(c.Series, len(c.Series)-1, marks...)
	return c
}

// betweenRows widens an axis until a level lies where two rows of cells meet, so that no shade that stands on it spills to its other side.
func betweenRows(y figure.Axis, level float64, rows int) figure.Axis {
	below := min(max(math.Round(y.Share(level)*float64(rows)), 1), float64(rows-1))
	above := float64(rows) - below
	if row := max((level-y.Min)/below, (y.Max-level)/above); rows > 1 {
		y.Min, y.Max = level-below*row, level+above*row
	}
	return y
}

func (r *result) coefficients() []float64 {
	return analysis.Coefficients(r.bumps.Fit.Result, r.bumps.Fit.Data.Train.Len())
}

func (r *result) functionFacts(chosen int) []pane.Fact {
	fit, alpha := r.bumps.Fit, r.coefficients()
	facts := []pane.Fact{normFact(fit.Margin().Norm), fact("largest", "largest |α|", number(floats.Norm(alpha, math.Inf(1)))),
		fact("b", "b", number(fit.Model.Bias[0]))}
	if chosen >= 0 {
		facts = append(facts, fact("alpha", fmt.Sprint("α of row ", chosen+1), number(alpha[chosen])))
	}
	if r.exp.Machine.Solution().HasSupport {
		facts = append(facts, fact("support", "support", fmt.Sprintf("%d / %d", len(fit.Rows), len(alpha))))
	}
	if r.exp.Regresses() {
		facts = append(facts, fact("train", "train "+r.exp.Judged().Title(), r.exp.Judged().Text(fit.Trained)))
	}
	if r.score != nil {
		facts = append(facts, fact("held_out", r.score.Method(), r.score.Sought.Figure()))
	}
	return facts
}

func (r *result) functionNotice(chosen int) string {
	b, alpha := r.bumps, r.coefficients()
	switch {
	case chosen >= 0 && alpha[chosen] == 0:
		return fmt.Sprintf("Row %d has α = 0, so it adds nothing to f.", chosen+1)
	case chosen >= 0 && r.exp.Machine.Solution().Weight != nil:
		residual := b.Fit.Data.Train.Target[chosen] - b.Fit.Train.Decision[chosen]
		return fmt.Sprintf("Row %d adds the bump α·k, with α = %s. %s",
			chosen+1, number(alpha[chosen]), r.exp.Machine.Solution().Weight(number(residual)))
	case chosen >= 0:
		return fmt.Sprintf("Row %d adds the bump α·k, with α = %s.", chosen+1, number(alpha[chosen]))
	}
	some := ""
	if b.Rest != nil {
		some = fmt.Sprintf(" (%d are drawn)", len(b.Bumps))
	}
	return fmt.Sprintf("f is b plus a bump α·k on each of %s%s. The sum has the norm √(αᵀKα) = %s: a smaller norm is a smoother f.",
		b.Fit.Carriers(), some, number(b.Fit.Margin().Norm))
}
