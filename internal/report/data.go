package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
)

// about starts a report with the points that were used, and the choices behind them.
func about(source experiment.Source, d *analysis.Data) *Report {
	r, train := &Report{Notes: slices.Clone(d.Notes), Warnings: slices.Clone(d.Warnings)}, d.Train
	label := ""
	switch {
	case train.Y != nil || train.Target != nil:
		label = d.Schema.Label.Name
	case source.File != "" && (d.HasClasses || d.HasNumbers):
		r.Notes = append(r.Notes, advice.Newf("the label %q is ignored: %s makes it a feature",
			d.Schema.Label.Name, advice.Setting{Name: "label", Value: "none"}))
	case source.File != "":
		r.Notes = append(r.Notes, advice.Text("no column is used as a label"))
	}
	Set(r, "data", source.Name())
	Set(r, "n", train.Len())
	Set(r, "features", analysis.FeatureCount(train))
	Set(r, "dropped_rows", d.Dropped)
	Set(r, "label", orNull(label))
	Set(r, "scaling", d.Scaling)
	r.setNull("notes")

	r.Say("Data", "%s: %s", source.Name(), size(source, d))
	for _, note := range r.Notes {
		r.Say("", "%w", note)
	}
	r.notesEnd = len(r.Lines)
	switch {
	case d.Kind() != datasets.KindPoints: // there is nothing to scale
	case source.Scale == "auto":
		r.Say("Scaling", "%s (chosen by %s)", d.Scaling, advice.Setting{Name: "scale", Value: source.Scale})
	default:
		r.Say("Scaling", "%s", d.Scaling)
	}
	return r
}

func size(source experiment.Source, d *analysis.Data) string {
	text := format.Counted(d.Train.Len(), "row") + ", " + format.Counted(d.Train.Dim(), "feature")
	if !d.Train.IsDense() {
		text = format.Counted(d.Train.Len(), "row") + " of " + analysis.Describe(d.Train)
	}
	if d.Dropped > 0 {
		text += fmt.Sprintf(" (%s dropped)", format.Counted(d.Dropped, "row"))
	}
	if source.Builtin().Noise > 0 {
		text += fmt.Sprintf(", noise %g", source.Noise)
	}
	if source.Builtin().Generated {
		text += fmt.Sprintf(", seed %d", source.Seed)
	}
	return text
}

// addKernel shows a kernel whose γ is worked out.
func (r *Report) addKernel(k engine.Kernel) {
	Set(r, "kernel", k.String())
	r.Say("Kernel", "%s", k)
	r.Say("", "k(x, z) = %s", k.Formula())
	var others []string
	for _, c := range k.Conversions() {
		others = append(others, fmt.Sprintf("%s %.4g", c.Name, c.Value))
	}
	if others != nil {
		r.Say("", "%s %.4g is %s", k.Params()[0].Name, k.Params()[0].Value, strings.Join(others, ", or "))
	}
}

// addVerdict says what a verdict means for k.
func (r *Report) addVerdict(k engine.Kernel, v engine.Verdict) {
	Set(r, "verdict", v)
	switch rule, _ := k.Proof(); {
	case v == engine.Proved:
		r.Say("Verdict", "proved valid: %s", rule)
	case v == engine.Refuted && k.Name() == "precomputed":
		r.Say("Verdict", "refuted: this matrix is not positive semidefinite, so no kernel gives it")
	case v == engine.Refuted:
		r.Say("Verdict", "refuted: not a valid kernel")
	case k.Name() == "precomputed":
		r.Say("Verdict", "unrefuted: no negative eigenvalue beyond rounding, which proves nothing about other objects")
	default:
		r.Say("Verdict", "unrefuted: no counterexample on this sample, which proves nothing")
	}
}

// setParams adds the machine's parameters to the JSON, and returns them as text.
func (r *Report) setParams(params []engine.Param) string {
	r.setNull("c")
	var parts []string
	for _, p := range params {
		r.setNumber(strings.ToLower(p.Name), p.Value)
		parts = append(parts, fmt.Sprintf("%s = %.6g", p.Name, p.Value))
	}
	return strings.Join(parts, ", ")
}

// addRoughness takes nil for an exact fit.
func (r *Report) addRoughness(rough *analysis.Roughness) {
	if rough == nil {
		return
	}
	r.Warn(rough.Warning)
	r.setNumber("approx_error", rough.Relative)
	if !math.IsNaN(rough.Relative) {
		r.Say("Error in K", "%s, which is ‖K − ΦΦᵀ‖ / ‖K‖ on %s", rough.Percent(), format.Plural(rough.Rows, "point"))
	}
}

// addGrowth says what stood in for an exact fit. Where more features stopped helping, it drops the advice to add some.
func (r *Report) addGrowth(g *analysis.Growth, rough *analysis.Roughness) {
	if g == nil {
		r.addRoughness(rough)
		return
	}
	e, score := g.Experiment, g.Score.Sought.Name
	var steps []string
	var fields []*Report
	for i, size := range g.Sizes {
		field := new(Report)
		Set(field, "approx_size", size)
		field.setNumber("score", g.Scores[i])
		steps, fields = append(steps, fmt.Sprintf("%.4g with %d", g.Scores[i], size)), append(fields, field)
	}
	Set(r, "approx", e.Approx.Method)
	Set(r, "approx_growth", fields)
	Set(r, "approx_settled", g.Settled)
	r.Say("Large table", "%s is exact up to %s rows, so it uses up to %d %s",
		e.Machine, format.Count(e.Machine.MaxPoints()), e.Approx.Size, e.Approx.Method.Title())
	r.Say("", "held-out %s: %s", score.Title(), strings.Join(steps, ", "))
	if g.Settled {
		r.Say("", "so more of them do not help")
		rough = &analysis.Roughness{ApproxError: rough.ApproxError}
	} else {
		r.Say("", "more may still help, and take longer: %s %s",
			advice.Setting{Name: "approx", Value: string(e.Approx.Method)},
			advice.Setting{Name: "approx-size", Value: fmt.Sprint(2 * e.Approx.Size)})
	}
	r.addRoughness(rough)
}

// addFolding says how the rows are split, where that is not simply at random.
func (r *Report) addFolding(e experiment.Experiment, d *analysis.Data, s *analysis.Score) {
	folding := d.Raw.Folding(e.Folding)
	Set(r, "folds", folding)
	switch {
	case s == nil:
	case folding == datasets.Forward:
		r.Say("Folds", "forward in time: each part is forecast from the rows before it (%s scores the filling of gaps)",
			advice.Setting{Name: "folds", Value: string(datasets.Shuffled)})
	case folding == datasets.Grouped:
		r.Say("Folds", "grouped: each of the %d groups stays within one fold", d.Raw.MaxFolds(folding))
	default:
		r.Say("Folds", "shuffled, with seed %d", e.Seed)
	}
}

// addInterval takes the honest score, or nil where there is none.
func (r *Report) addInterval(s *analysis.Score) {
	r.setNull("score_interval")
	if s == nil {
		return
	}
	ends, name := s.Interval(), s.Sought.Name
	if math.IsNaN(ends[0]) {
		return
	}
	Set(r, "score_interval", numbers(ends[:]))
	if len(s.Evaluation.Y) > 0 && s.Set.Y == nil { // a one-class model without labels, of which the line above gives the outliers
		r.Say("95% interval", "%s to %s of such rows are outliers", name.Text(1-ends[1]), name.Text(1-ends[0]))
		return
	}
	r.Say("95% interval", "%s from %s to %s", name.Title(), name.Text(ends[0]), name.Text(ends[1]))
}
