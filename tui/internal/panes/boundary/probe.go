package boundary

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/base/format"
	"kernellab/internal/base/sched"
	"kernellab/internal/figure"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
)

const probeMode = "probe"

type probe struct {
	*geometry.Probe
	row   int
	parts []analysis.Part // of a row with coordinates
	text  *probedText     // nil unless the data is texts
	std   float64         // of a Gaussian process
}

// newProbe explains a typed text, or else the point under the cursor.
// Without a plane only the points themselves have a place, so it takes the nearest.
func newProbe(ctx context.Context, fit *analysis.Fit, s *fitted.Frame, at cursor, typed string) (_ *probe, err error) {
	var x datasets.Data
	p, train := &probe{row: at.row}, s.Data.Train
	switch {
	case typed != "" && s.Data.Kind() == datasets.KindTexts:
		x, p.row = datasets.Texts{typed}, -1
	case p.row >= 0 && p.row < train.Len():
		x = train.Data().Subset([]int{p.row})
	case s.Plane == nil:
		p.row = max(s.Nearest(at.x, at.y, nil), 0)
		x = train.Data().Subset([]int{p.row})
	default:
		x, p.row = datasets.Points{Dim: train.Points().Dim, Values: s.Plane.Point(nil, at.x, at.y)}, -1
	}
	ctx = sched.WithProgress(ctx, nil)
	if p.Probe, err = geometry.NewProbe(ctx, fit.Result, x); err != nil {
		return nil, err
	}
	if p.row >= 0 && hasParts(train) {
		if p.parts, err = probedParts(ctx, fit, p.row, p.Classes); err != nil {
			return nil, err
		}
	}
	if p.text, err = newProbedText(ctx, fit.Model, x, p.Classes); err != nil || !fit.Experiment.Machine.Solution().HasStd {
		return p, err
	}
	std, err := fit.Model.Std(ctx, x)
	if err != nil {
		return nil, err
	}
	p.std = std[0]
	return p, nil
}

func (r *result) drawProbe(s view, p *pane.Picture) {
	t, probe, train, width := s.Theme, r.probe, r.Data.Train, s.SideWidth
	x, y := s.State.cursor.x, s.State.cursor.y
	if probe.row >= 0 && (r.Held() != "" || r.Plane == nil) {
		x, y = r.Places.X[probe.row], r.Places.Y[probe.row]
	}
	mark, typed := figure.Series{X: []float64{x}, Y: []float64{y}, Ink: figure.Accent, Mark: figure.Cursor}, probe.row < 0 && r.Plane == nil
	if typed {
		mark = r.typedMark()
	}
	p.Charts[0].Series = append(p.Charts[0].Series, mark)
	line := func(role look.Role, left, right string) string { return t.Spread(t.Paint(role, left), right, width) }

	lines := []string{line(look.Muted, "at", fmt.Sprintf("(%s, %s)", format.Brief(x), format.Brief(y)))}
	if typed {
		lines[0] = line(look.Strong, "your text", "")
	}
	alphas, product := analysis.Alphas, "αy × k"
	if r.function != nil {
		alphas, product = analysis.Coefficients, "α × k"
	}
	if probe.row >= 0 {
		lines[0] = line(look.Strong, r.Data.Row(probe.row), "α = "+format.Brief(alphas(r.fit.Result, train.Len())[probe.row]))
		if train.IDs != nil {
			lines = append(lines, line(look.Muted, "ID", t.Clip(train.IDs[probe.row], width-len("ID "))))
		}
	}
	lines = append(lines, line(look.Muted, fmt.Sprintf("%-4s %s", strings.Fields(r.Data.Row(0))[0], product), t.Paint(look.Muted, "term")))
	shown, rest := min(len(probe.Terms), max(s.Area.Y/3-1, 2), 8), 0.0
	for i, term := range probe.Terms {
		if i >= shown {
			rest += term.Value()
			continue
		}
		factors := fmt.Sprintf("%-4s %s×%s", strings.Fields(r.Data.Row(term.Row))[1], factor(term.Coef), factor(term.Kernel))
		class := 0
		if train.Y != nil {
			class = train.Y[term.Row]
		}
		lines = append(lines, t.Spread(t.Tint(t.Palette.Class(class).Ink, factors), format.Signed(term.Value()), width))
	}
	lines = append(lines,
		line(look.Muted, format.Plural(len(probe.Terms)-shown, "other"), format.Signed(rest)),
		line(look.Muted, "bias b", format.Signed(probe.shownBias())),
		line(look.Strong, "f(x)", t.Paint(look.Strong, format.Signed(probe.F))))
	if r.fit.Experiment.Machine.Solution().HasStd {
		lines = append(lines, line(look.Muted, "std", format.Brief(probe.std)))
	}
	if s.Mode == probeMode {
		p.Panel = &look.Box{Title: "Probe", Lines: lines}
	}
	if probe.text != nil {
		p.Below = r.textLines(s)
	} else if rowLines(s) > 0 {
		p.Below = r.partLines(s)
	}

	sum, label := r.explain()
	p.Warning, p.Note = false, sum
	switch {
	case s.State.cursor.holds(s.Experiment):
		p.Note += " The arrows move the point, until you press enter."
	case label != "":
		p.Note += " " + label
	}
}

// shownBias is 0 where b is only rounding beside the largest term.
func (p *probe) shownBias() float64 {
	if len(p.Terms) > 0 && math.Abs(p.Bias) < 1e-14*math.Abs(p.Terms[0].Value()) {
		return 0
	}
	return p.Bias
}

// factor writes a number to two digits, but a large one in full where that is no longer.
func factor(v float64) string {
	if size := math.Abs(v); size >= 99.5 && size < 1e6 {
		return format.Brief(v)
	}
	return fmt.Sprintf("%.2g", v)
}

// explain words the probe's f(x), and what is known of the point under it, if there is one.
func (r *result) explain() (sum, label string) {
	probe, train := r.probe, r.Data.Train
	if r.function != nil {
		return r.explainFunction()
	}
	sign, class := "positive", probe.Classes[1]
	if probe.F <= 0 {
		sign, class = "not positive", probe.Classes[0]
	}
	sum = fmt.Sprintf("f(x) = Σ αᵢyᵢk(xᵢ, x) + b = %s is %s, which means “%s”", format.Signed(probe.F), sign, train.Classes[class])
	if len(train.Classes) > 2 {
		sum += fmt.Sprintf(" rather than “%s”, in the closest contest. The answer is “%s”",
			train.Classes[probe.Classes[0]+probe.Classes[1]-class], train.Classes[probe.Predicted])
	}
	if probe.Probability > 0 {
		sum += ", with the probability " + format.Percent(probe.Probability)
	}
	if probe.row >= 0 {
		label = "The label is “" + train.Classes[train.Y[probe.row]] + "”."
	}
	return sum + ".", label
}

func (r *result) explainFunction() (sum, label string) {
	probe := r.probe
	sum = "f(x) = Σ αᵢk(xᵢ, x) + b = " + format.Signed(probe.F)
	switch {
	case r.function.Novelty() && probe.Predicted == 1:
		return sum + " is positive, so x is inside the region.", ""
	case r.function.Novelty():
		return sum + " is not positive, so x is an outlier.", ""
	case probe.row >= 0:
		target := r.Data.Train.Target[probe.row]
		label = fmt.Sprintf("The target is %s, so the residual is %s.", format.Signed(target), format.Signed(target-probe.F))
	}
	return sum + ".", label
}

// order lists the rows, support vectors first.
func (r *result) order() []int {
	rows, listed := slices.Clone(r.Support), make([]bool, len(r.Places.X))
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
