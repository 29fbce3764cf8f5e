package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
)

type tuneReport struct {
	Machine       string       `json:"machine"`
	Score         engine.Score `json:"score"`
	JudgedBy      engine.Score `json:"judged_by"` // what the scores on unseen rows measure
	Best          tuneCell     `json:"best"`
	NestedScore   number       `json:"nested_score"`
	NestedSpread  number       `json:"nested_std"`
	TestScore     number       `json:"test_score"`
	Baseline      number       `json:"baseline"` // of accuracy
	ScoreBaseline number       `json:"score_baseline"`
	Folds         int          `json:"cv_folds"`
	Command       string       `json:"command"`
	OnEdge        list[string] `json:"best_on_edge"`
	kernelErrorReport
	choices
	Grid []tuneCell `json:"grid"`
	warned

	tuning *analysis.Tuning
	edges  []gridEdge
	nested *analysis.Rating
	tested *analysis.Score
	saved  []string
}

type tuneCell struct {
	Kernel string `json:"kernel"`
	machineParams
	Score     number `json:"cv_score"`
	Spread    number `json:"cv_std"`
	Accuracy  number `json:"cv_accuracy"`
	Converged bool   `json:"converged"`
	// Likelihood repeats Score for a search by likelihood.
	Likelihood *number `json:"log_marginal_likelihood,omitempty"`
}

// cell returns a cell of the grid. The best one has the figures of its full cross-validation.
func (r *tuneReport) cell(c engine.Cell) tuneCell {
	if r.isBest(c) {
		return r.Best
	}
	return newTuneCell(r.tuning.Adopted, c)
}

// newTuneCell takes from e the parameters that the grid does not vary.
func newTuneCell(e experiment.Experiment, c engine.Cell) tuneCell {
	cell := tuneCell{
		Kernel: c.Kernel.String(), machineParams: newMachineParams(e.WithMainValue(c.C)),
		Score: number(c.Score), Spread: number(c.Spread), Accuracy: number(c.Accuracy), Converged: c.Converged,
	}
	if c.Err != nil {
		cell.Score, cell.Spread = absent(), absent()
	}
	if c.Err != nil || !e.Classifies() {
		cell.Accuracy = absent()
	}
	if c.ScoreName == engine.Likelihood {
		cell.Spread, cell.Likelihood = absent(), new(cell.Score)
	}
	return cell
}

func bestCell(t *analysis.Tuning) tuneCell {
	c := t.Chosen
	if c.ScoreName != engine.Likelihood {
		c.Score, c.Spread, c.Accuracy, c.Converged = t.Best.Sought.Value, t.Best.Sought.Spread, t.Best.Accuracy, t.Best.Validation.Converged
	}
	return newTuneCell(t.Adopted, c)
}

func (r *tuneReport) isBest(c engine.Cell) bool {
	return c.Kernel.String() == r.Best.Kernel && c.C == r.tuning.Chosen.C
}

func newTuneReport(t *analysis.Tuning, d *analysis.Data, probability bool) *tuneReport {
	e, best, accuracy := t.Adopted, t.Best.Sought, t.Best.Of(engine.Accuracy)
	command := slices.Concat([]string{"kernellab", "fit"}, e.Args(), []string{"--cv", strconv.Itoa(t.Best.Folds)})
	if probability {
		command = append(command, "--probability")
	}
	r := &tuneReport{
		Machine: e.Machine.Name(), Score: e.Sought(), JudgedBy: best.Name, Best: bestCell(t),
		NestedScore: absent(), NestedSpread: absent(), TestScore: absent(),
		Baseline: number(accuracy.Baseline), ScoreBaseline: number(best.Baseline),
		Folds: t.Best.Folds, Command: experiment.Quote(command),
		choices: newChoices(e.Source, d), tuning: t,
		warned: warned{slices.Concat(worded(d.Warnings), t.Best.Warnings)},
	}
	for _, row := range t.Cells {
		for _, c := range row {
			r.Grid = append(r.Grid, r.cell(c))
		}
		if at := slices.IndexFunc(row, func(c engine.Cell) bool { return c.Err != nil }); at >= 0 {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s could not be fitted: %s", row[at].Kernel, errorText(row[at].Err)))
		}
	}
	r.edges = gridEdges(t)
	for _, edge := range r.edges {
		r.OnEdge = append(r.OnEdge, edge.param)
	}
	if !r.Best.Converged {
		r.Warnings = append(r.Warnings, "the best cell did not converge in every fold")
	}
	if fault := analysis.TuningFault(e, best, d.Raw.Counts()); fault.Problem != "" {
		r.Warnings = append(r.Warnings, diagnosis(fault))
	}
	return r
}

func (r *tuneReport) setNested(nested analysis.Rating) {
	r.nested, r.NestedScore, r.NestedSpread = &nested, number(nested.Value), number(nested.Spread)
	if shortfall := nested.Shortfall(); shortfall != "" && r.tuning.Best.Sought.Shortfall() == "" {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the nested score is %s the %s, so the best cell may be luck", shortfall, nested.BaselineText()))
	}
}

func (r *tuneReport) setTested(tested *analysis.Score) {
	r.tested, r.TestScore = tested, number(tested.Sought.Value)
	r.Warnings = append(r.Warnings, tested.Warnings...)
}

func (r *tuneReport) text() *page {
	p := new(page)
	r.write(p)
	if r.Label != nil {
		p.field("Label", "%s", *r.Label)
	}
	if e := r.tuning.Adopted; !e.Classifies() {
		p.field("Machine", "%s (%s)", e.Machine, e.Machine.Summary())
	}
	r.writeGrid(p)

	best, name := r.tuning.Best.Sought, format.ScoreName(r.JudgedBy)
	p.line("")
	p.field("Best", "%s with %s", r.Best.Kernel, paramsText(r.tuning.Adopted))
	if r.Best.Likelihood != nil {
		p.field("Likelihood", "%.8g, maximised over lambda and the kernel's named parameters", *r.Best.Likelihood)
		if experiment.Kernel(r.tuning.Adopted.Kernel).Name() == "" {
			p.field("", "a formula's plain numbers stay as typed: to tune one, name it, as in 'exp(-a*dist); a=3'")
		}
	}
	r.writeEdges(p)
	r.writeKernelError(p)
	p.field(r.tuning.Best.Method(), "%s %s (%s)", name, best, best.BaselineText())
	switch {
	case r.Score == engine.Likelihood:
		if r.nested == nil && r.tested == nil {
			p.field("", "the parameters were chosen on these rows: add --nested or --test FILE")
		}
	case r.nested == nil && r.tested == nil:
		p.field("", "the best of %d cells is often too good: add --nested or --test FILE", len(r.Grid))
	default:
		p.field("", "the best of %d cells is often too good: report the score below", len(r.Grid))
	}
	if r.nested != nil {
		p.field("Nested CV", "%s %s, on rows that each search did not see", name, r.nested)
	}
	if r.tested != nil {
		p.field("Held out", "%s %s on %s (%s)", name, r.tested.Sought, plural(r.tested.Set.Len(), "row"), r.tested.Sought.BaselineText())
	}
	for _, saved := range r.saved {
		p.field("Saved", "%s", saved)
	}
	p.field("Adopt it with", "%s", r.Command)
	return p
}

func (r *tuneReport) writeGrid(p *page) {
	name := func(k engine.Kernel) (title, value string) {
		if params := k.Params(); len(params) > 0 {
			return params[0].Name, fmt.Sprint(params[0].Value)
		}
		return "kernel", k.String()
	}
	const stalled = "   ? not converged in every fold"
	grid := r.tuning.Cells
	title, _ := name(grid[0][0].Kernel)
	rows, legend := [][]string{{title + ` \ ` + r.tuning.Adopted.MainParam().Name}}, "  * best"
	if !slices.ContainsFunc(slices.Concat(grid...), r.isBest) {
		legend = "  the search went on from the best of these cells"
	}
	for _, c := range grid[0] {
		rows[0] = append(rows[0], fmt.Sprint(c.C, " "))
	}
	for _, cells := range grid {
		_, value := name(cells[0].Kernel)
		row := []string{value}
		for _, c := range cells {
			mark := " "
			if r.isBest(c) {
				mark = "*"
			} else if !c.Converged && c.Err == nil {
				mark, legend = "?", strings.TrimSuffix(legend, stalled)+stalled
			}
			row = append(row, strings.TrimSuffix(scoreText(r.Score, r.cell(c).Score), "%")+mark)
		}
		rows = append(rows, row)
	}
	heading := fmt.Sprintf("%d-fold CV %s", r.Folds, format.ScoreName(r.Score))
	if r.Score != engine.AUC && format.IsShare(r.Score) {
		heading += ", %"
	}
	if r.Score == engine.Likelihood {
		heading = "Log marginal likelihood"
	}
	if r.tuning.Adopted.Machine.Task() == engine.Novelty && r.Score != engine.Accuracy {
		if background := analysis.Background(r.set.X); background != "" {
			heading += " (the rows against " + background + ")"
		} else {
			heading += " (only the share of unseen rows inside, as a kernel matrix has no random points)"
		}
	}
	p.heading(heading)
	p.table(1, rows)
	p.line(legend)
}

// scoreText is format.Score with a fixed number of decimals, for a column.
func scoreText(name engine.Score, v number) string {
	if (name == engine.AUC || !format.IsShare(name)) && v.known() {
		return format.Score(name, float64(v))
	}
	return percent(v)
}
