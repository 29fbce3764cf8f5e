package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/format"
)

type tuneReport struct {
	Score         engine.Score `json:"score"`
	Best          tuneCell     `json:"best"`
	NestedScore   number       `json:"nested_score"`
	NestedSpread  number       `json:"nested_std"`
	TestScore     number       `json:"test_score"`
	Baseline      number       `json:"baseline"` // of accuracy
	ScoreBaseline number       `json:"score_baseline"`
	Folds         int          `json:"cv_folds"`
	Command       string       `json:"command"`
	choices
	Grid []tuneCell `json:"grid"`
	warned

	tuning *analysis.Tuning
	nested *analysis.Rating
	tested *analysis.Score
	saved  []string
}

type tuneCell struct {
	Kernel    string `json:"kernel"`
	C         number `json:"c"`
	Score     number `json:"cv_score"`
	Spread    number `json:"cv_std"`
	Accuracy  number `json:"cv_accuracy"`
	Converged bool   `json:"converged"`
}

// cell returns a cell of the grid. The best one has the figures of its full cross-validation.
func (r *tuneReport) cell(c engine.Cell) tuneCell {
	cell := tuneCell{c.Kernel.String(), number(c.C), number(c.Score), number(c.Spread), number(c.Accuracy), c.Converged}
	switch {
	case r.isBest(c):
		return r.Best
	case c.Err != nil:
		cell.Score, cell.Spread, cell.Accuracy = absent(), absent(), absent()
	}
	return cell
}

func (r *tuneReport) isBest(c engine.Cell) bool {
	return c.Kernel.String() == r.Best.Kernel && number(c.C) == r.Best.C
}

func newTuneReport(t *analysis.Tuning, d *analysis.Data, probability bool) *tuneReport {
	e, best, accuracy := t.Adopted, t.Best.Sought, t.Best.Of(engine.Accuracy)
	command := slices.Concat([]string{"kernellab", "fit"}, e.Args(), []string{"--cv", strconv.Itoa(t.Best.Folds)})
	if probability {
		command = append(command, "--probability")
	}
	r := &tuneReport{
		Score:       best.Name,
		Best:        tuneCell{e.Kernel, number(e.MainValue()), number(best.Value), number(best.Spread), number(accuracy.Value), t.Best.Validation.Converged},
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
	p.field("Label", "%s", *r.Label)
	r.writeGrid(p)

	best, name := r.tuning.Best.Sought, format.ScoreName(r.Score)
	p.line("")
	p.field("Best", "%s with C = %g", r.Best.Kernel, r.Best.C)
	p.field(r.tuning.Best.Method(), "%s %s (%s)", name, best, best.BaselineText())
	if r.nested == nil && r.tested == nil {
		p.field("", "the best of %d cells flatters itself: add --nested or --test FILE", len(r.Grid))
	} else {
		p.field("", "the best of %d cells flatters itself: report the score below", len(r.Grid))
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
	grid := r.tuning.Cells
	title, _ := name(grid[0][0].Kernel)
	rows, legend := [][]string{{title + ` \ C`}}, "  * best"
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
				mark, legend = "?", "  * best   ? not converged in every fold"
			}
			row = append(row, strings.TrimSuffix(scoreText(r.Score, r.cell(c).Score), "%")+mark)
		}
		rows = append(rows, row)
	}
	heading := fmt.Sprintf("%d-fold CV %s", r.Folds, format.ScoreName(r.Score))
	if r.Score != engine.AUC {
		heading += ", %"
	}
	p.heading(heading)
	p.table(1, rows)
	p.line(legend)
}

// scoreText is format.Score with a fixed number of decimals, for a column.
func scoreText(name engine.Score, v number) string {
	if name == engine.AUC && v.known() {
		return format.Score(name, float64(v))
	}
	return percent(v)
}
