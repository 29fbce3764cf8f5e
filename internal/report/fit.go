package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
)

// Fit is the account of one fit and its scores.
func Fit(a *analysis.Assessment) *Report {
	f := a.Fit
	e, train := f.Experiment, f.Data.Train
	r := about(e.Source, f.Data)
	r.Warn(f.Diagnoses()...)
	r.addLabel(f.Data)
	r.addKernel(f.Model.Kernel)
	r.addVerdict(f.Model.Kernel, f.Verdict)
	r.addLengths(f)
	Set(r, "machine", e.Machine)
	Set(r, "balanced", e.Balanced)
	Set(r, "probability", a.Model().Platt != nil)
	setList(r, "classes", train.Classes)
	params, weighted := r.setParams(f.Params), ""
	if e.Balanced {
		weighted = ", weighted so that each class counts the same"
	}
	if e.Machine == (engine.Machine{}) {
		r.Say("C", "%g%s", e.MainValue(), weighted)
	} else {
		r.Say("Machine", "%s (%s)", e.Machine, e.Machine.Summary())
		r.Say("", "%s%s", params, weighted)
	}
	r.addFolding(e, f.Data, a.Crossed)
	r.Gap()
	scores := r.addScores(a)
	r.addProbabilities(a.Model())
	r.addSolution(a)
	r.resultEnd = len(r.Lines)
	// Another machine answers all the other warnings, so that advice comes last, where it is seen.
	last := func(m *advice.Message) int {
		return min(slices.IndexFunc(m.Settings(), func(s advice.Setting) bool { return s.Name == "machine" }), 0)
	}
	slices.SortStableFunc(r.Warnings, func(a, b *advice.Message) int { return last(a) - last(b) })
	r.addRows(e.Machine.Task(), scores[0], scores[len(scores)-1])
	model := fmt.Sprintf("The model is %s with %s and %s.", e.Machine, f.Model.Kernel.Brief(), params)
	r.setHonest(cmp.Or(a.Tested, a.Crossed), f.Data, e.Name(), model)
	return r
}

func (r *Report) addLabel(d *analysis.Data) {
	var classes []string
	for class, n := range d.Train.Counts() {
		classes = append(classes, fmt.Sprintf("%s (%d)", d.Train.Classes[class], n))
	}
	switch target := d.Train.Target; {
	case classes != nil:
		r.Say("Label", "%s: %s", d.Schema.Label.Name, strings.Join(classes, ", "))
	case target != nil:
		r.Say("Target", "%s, from %.6g to %.6g", d.Schema.Label.Name, slices.Min(target), slices.Max(target))
	}
}

// addSolution says what the machine says of its solution.
func (r *Report) addSolution(a *analysis.Assessment) {
	f := a.Fit
	solution := f.Experiment.Machine.Solution()
	for _, m := range engine.Machines() {
		for _, fact := range m.Solution().Facts {
			r.setNull(fact.Name)
		}
	}
	for _, fact := range a.Facts {
		r.setNumber(fact.Name, fact.Value)
		r.Say(fact.Title, "%s", fact.Text)
	}
	if f.Experiment.Approximate() {
		r.addApproximation(a)
	}
	r.addSupport(f)
	r.addMargin(f)
	r.setNumber("dual_objective", f.Objective)
	r.setNumber("duality_gap", f.Gap)
	Set(r, "converged", f.Converged)
	Set(r, "iterations", f.Iterations)
	r.setNumber("fit_seconds", f.Took.Seconds())
	if solution.HasSteps {
		r.Say("Dual objective", "%s", significant(f.Objective, objectiveDigits(f.Objective, f.Gap)))
		r.Say("Duality gap", "%.3g", f.Gap)
	}
	if !solution.HasSteps && f.Iterations == 0 {
		r.Say("Solved", "%s, in %s", solution.Method, format.Duration(f.Took))
		return
	}
	answer := map[bool]string{true: "yes", false: "no"}[f.Converged]
	r.Say("Converged", "%s, after %s in %s", answer, format.Counted(f.Iterations, "step"), format.Duration(f.Took))
}

func (r *Report) addApproximation(a *analysis.Assessment) {
	m := a.Fit.Model
	Set(r, "approx", m.Approx)
	Set(r, "approx_size", m.ApproxSize())
	if asked := a.Fit.Experiment.Approx.Size; m.ApproxSize() < asked {
		r.Say("Approximation", "%s; more of the %d would add only rounding", a.Fit.Features(), asked)
	} else {
		r.Say("Approximation", "%s", a.Fit.Features())
	}
	r.addGrowth(a.Growth, a.Roughness)
}

func (r *Report) addSupport(f *analysis.Fit) {
	Set(r, "support_vectors", len(f.Rows))
	Set(r, "free_support_vectors", f.Free)
	Set(r, "bounded_support_vectors", f.Bounded)
	var rows []int
	title := "Centre rows"
	if f.Experiment.Machine.Solution().HasSupport {
		rows = slices.Sorted(slices.Values(f.Rows))
		if !f.Experiment.Approximate() {
			title = "Support rows"
			r.Say("Support vectors", "%d (%d free, %d bounded)", len(rows), f.Free, f.Bounded)
		}
	}
	if records := r.setRows("support_", f.Data.Train, rows); len(records) > 0 {
		r.Say(title, "%s", listed(records, strconv.Itoa))
	}
}

// addMargin describes w and b, where the model has one function.
func (r *Report) addMargin(f *analysis.Fit) {
	r.setNull("bias", "margin_width", "weights")
	if len(f.Model.Classes) > 2 {
		return
	}
	rounded := func(v float64) string { return significant(v, f.Digits) }
	margin, scaled := f.Margin(), f.Data.Scaling != datasets.NoScaling
	bias, space := margin.Bias, ", in the kernel's feature space"
	if weights, unscaledBias, linear := f.Model.Weights(0, 1, f.Data.Scaler); linear {
		units := ""
		bias, space = unscaledBias, ""
		if scaled {
			units, space = ", for the features before scaling", ", after scaling"
		}
		Set(r, "weights", numbers(weights))
		r.Say("Weights w", "(%s)%s", listed(weights, rounded), units)
	}
	r.setNumber("bias", bias)
	if !f.Experiment.Classifies() {
		r.Say("Bias b", "%s", rounded(bias))
		return
	}
	r.Say("Bias b", "%s; f(x) > 0 means the class %q", rounded(bias), f.Model.Classes[1])
	if !f.Experiment.Machine.Solution().HasSupport {
		return // a loss with no corner marks out no margin
	}
	r.setNumber("margin_width", margin.Width())
	if margin.Norm > 0 {
		r.Say("Margin width", "%s%s", rounded(margin.Width()), space)
	} else {
		r.Say("Margin width", "none, as ‖w‖² is not above 0")
	}
}

// significant writes v to a number of significant digits. Rounding first keeps 1234 from being written as 1.23e+03.
func significant(v float64, digits int) string {
	return fmt.Sprintf("%.*g", max(digits, 6), format.Round(v, digits)+0)
}

// objectiveDigits counts the digits of a dual objective that the duality gap leaves in no doubt.
func objectiveDigits(objective, gap float64) int {
	const least, most = 3, 8
	sure := math.Floor(math.Log10(math.Abs(objective))) - math.Ceil(math.Log10(gap)) + 1
	if math.IsNaN(sure) {
		return most
	}
	return int(min(max(sure, least), most))
}

// Summary is [Fit] for the lab, where the fit or its score may be missing.
func Summary(s *analysis.Summary) *Report {
	r, a := about(s.Experiment.Source, s.Data), &analysis.Assessment{Fit: s.Fit, Facts: s.Facts, Tested: s.Score}
	if s.Score != nil && s.Score.Folds > 0 {
		a.Crossed, a.Tested = s.Score, nil
	}
	if s.Fit != nil && s.Finished {
		r = Fit(a)
	}
	if s.Unfitted != nil {
		r.Warn(advice.Newf("%w", s.Unfitted))
	}
	return r
}

func (r *Report) addProbabilities(m *engine.Model) {
	r.setNull("probability_threshold")
	origin := "calibrated on held-out rows"
	if m.Machine.Solution().HasProbability {
		origin = "the model's own, with no calibration"
	}
	switch {
	case m.Platt == nil:
	case m.Likeliest:
		r.Say("Probabilities", "%s; the label is the likeliest class", origin)
	case len(m.Classes) == 2:
		r.setNumber("probability_threshold", m.Platt[0].At(0))
		r.Say("Probabilities", "%s; with balanced classes the label is %q from p = %.3g", origin, m.Classes[1], m.Platt[0].At(0))
	default:
		r.Say("Probabilities", "%s; with balanced classes a rare one is the label at a lower p", origin)
	}
}
