package report

import (
	"cmp"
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

// Tune is the account of a search. command fits its best cell.
func Tune(t *analysis.Tuning, d *analysis.Data, command string) *Report {
	e, best := t.Adopted, t.Best.Sought
	r := about(e.Source, d)
	r.Warn(t.Best.Warnings...)
	Set(r, "machine", e.Machine)
	Set(r, "score", e.Sought())
	Set(r, "judged_by", best.Name) // what the scores on unseen rows measure
	Set(r, "cv_folds", t.Best.Folds)
	Set(r, "command", command)
	r.setNumber("baseline", t.Best.Of(engine.Accuracy).Baseline)
	r.setNumber("score_baseline", best.Baseline)
	if d.Train.Y != nil || d.Train.Target != nil {
		r.Say("Label", "%s", d.Schema.Label.Name)
	}
	if e.Machine != (engine.Machine{}) {
		r.Say("Machine", "%s (%s)", e.Machine, e.Machine.Summary())
	}
	r.addFolding(e, d, t.Best)
	chosen := bestCell(t)
	if e.Machine.CanBeScored(d.Raw) {
		method := capital(t.Best.Method())
		if t.Sample > 0 {
			method = "Within " + format.Counted(t.Sample, "row") + ", held-out"
			chosen = t.Chosen // to compare with the other cells
		}
		r.addGrid(t, d, chosen, method)
		chosen = bestCell(t)
	} else {
		Set(r, "grid", []*Report{cellFields(e, d, chosen)})
		r.Say("Search", "none: without labelled outliers (the classes −1 and 1) no score tells a good model from a bad one")
		r.Say("", "so the kernel stays as it is, and nu is your rate of false alarms")
	}
	r.Gap()
	r.addBest(t, d, chosen)
	r.Warn(analysis.TuningFault(e, best, d.Raw.Counts()))
	if t.Final != nil {
		r.addLengths(t.Final.Fit)
	}
	r.addGrowth(t.Growth, t.Roughness)
	r.addHonestScores(t)
	r.suggestLengths(t, d)
	r.resultEnd = len(r.Lines)
	honest, searched := t.Nested, "The search was repeated without the rows that score it."
	if t.Final != nil && t.Final.Tested != nil {
		honest, searched = t.Final.Tested, "The search did not see the test rows."
	}
	model := fmt.Sprintf("%s It chose %s with %s and %s.", searched, e.Machine, chosen.Kernel.Brief(), e.ParamsText())
	r.setHonest(honest, d, e.Name(), model)
	r.Say("Adopt it with", "%s", command)
	return r
}

// Interrupted is the account of a search that was stopped, which needs only its cells and its choice.
func Interrupted(t *analysis.Tuning, d *analysis.Data, command string) *Report {
	r, best := about(t.Adopted.Source, d), t.Chosen
	Set(r, "interrupted", true)
	Set(r, "machine", t.Adopted.Machine)
	Set(r, "score", best.ScoreName)
	Set(r, "command", command)
	Set(r, "best", cellFields(t.Adopted, d, best))
	r.addGrid(t, d, best, "Unfinished search:")
	r.Gap()
	r.Say("Best so far", "%s with %s", best.Kernel, new(Report).setParams(d.Params(t.Adopted)))
	r.Say("Adopt it with", "%s", command)
	return r
}

// bestCell has the figures of its full cross-validation.
func bestCell(t *analysis.Tuning) engine.Cell {
	c := t.Chosen
	if !c.ScoreName.OnTraining() {
		c.Score, c.Spread = t.Best.Sought.Value, t.Best.Sought.Spread
		c.Accuracy, c.Converged = t.Best.Of(engine.Accuracy).Value, t.Best.Validation.Converged
	}
	return c
}

func isSame(a, b engine.Cell) bool { return a.C == b.C && a.Kernel.String() == b.Kernel.String() }

// cellFields takes from e the parameters that the grid does not vary.
func cellFields(e experiment.Experiment, d *analysis.Data, c engine.Cell) *Report {
	r := new(Report)
	Set(r, "kernel", c.Kernel.String())
	if c.Amplitude != 0 {
		e = e.WithParams(engine.Param{Name: "amplitude", Value: c.Amplitude})
	}
	r.setParams(d.Params(e.WithMainValue(c.C)))
	r.setNull("cv_score", "cv_std", "cv_accuracy")
	Set(r, "converged", c.Converged)
	Set(r, "dropped", c.Dropped)
	if c.Dropped {
		Set(r, "folds_tried", c.Folds)
		r.setNumber("early_score", c.Score)
	}
	if c.Err != nil || c.Dropped {
		c.Score, c.Spread, c.Accuracy = math.NaN(), math.NaN(), math.NaN()
	}
	r.setNumber("cv_score", c.Score)
	if c.ScoreName.OnTraining() {
		r.setNumber(c.ScoreName.Field(), c.Score)
	} else {
		r.setNumber("cv_std", c.Spread)
	}
	if e.Classifies() {
		r.setNumber("cv_accuracy", c.Accuracy)
	}
	return r
}

func (r *Report) addGrid(t *analysis.Tuning, d *analysis.Data, best engine.Cell, method string) {
	name := func(k engine.Kernel) (title, value string) {
		if params := k.Params(); len(params) > 0 {
			return params[0].Name, fmt.Sprint(params[0].Value)
		}
		return "kernel", k.String()
	}
	title, _ := name(t.Cells[0][0].Kernel)
	rows := [][]string{{title + ` \ ` + t.Adopted.MainParam().Name}}
	for _, c := range t.Cells[0] {
		rows[0] = append(rows[0], fmt.Sprint(c.C, " "))
	}
	var fields []*Report
	legend, stalled, dropped := "  the search went on from the best of these cells", "", false
	for _, cells := range t.Cells {
		_, value := name(cells[0].Kernel)
		row := []string{value}
		for _, c := range cells {
			text := cellText(c) + " "
			switch {
			case isSame(c, best):
				c, text, legend = best, cellText(best)+"*", "  * best"
			case c.Folds == 0:
				text, dropped = "· ", true
			case c.Dropped:
				text, dropped = "("+cellText(c)+")", true
			case !c.Converged && c.Err == nil:
				text, stalled = cellText(c)+"?", "   ? not converged in every fold"
			}
			row, fields = append(row, text), append(fields, cellFields(t.Adopted, d, c))
		}
		rows = append(rows, row)
		if at := slices.IndexFunc(cells, func(c engine.Cell) bool { return c.Err != nil }); at >= 0 {
			r.Warn(advice.Newf("%s could not be fitted: %w", cells[at].Kernel, cells[at].Err))
		}
	}
	Set(r, "grid", fields)
	if period(t.Cells[0][0].Kernel) != period(best.Kernel) { // the grid's cells then say nothing of the answer
		r.Say("Search", "the period among the target's cycles, and then each other parameter (--json has the first grid)")
		return
	}
	heading := method + " " + best.ScoreName.Title()
	switch {
	case best.ScoreName.OnTraining():
		heading = capital(best.ScoreName.Title())
	case best.ScoreName.Style() == format.Share:
		heading += ", %"
	}
	r.Table(heading, Table{Rows: rows, Left: 1})
	r.Print(legend + stalled)
	if dropped {
		r.Print("  · dropped untried   ( ) dropped, with its score on fewer folds   --grid full fits them all")
	}
}

// period is zero for a kernel without one.
func period(k engine.Kernel) float64 {
	if at := slices.IndexFunc(k.Params(), func(p engine.Param) bool { return p.Name == "period" }); at >= 0 {
		return k.Params()[at].Value
	}
	return 0
}

func capital(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// cellText has a fixed number of decimals, for a column.
func cellText(c engine.Cell) string {
	switch {
	case c.Err != nil:
		return "-"
	case c.ScoreName.Style() == format.Share:
		return format.Percentage(c.Score)
	}
	return c.ScoreName.Text(c.Score)
}

func (r *Report) addBest(t *analysis.Tuning, d *analysis.Data, best engine.Cell) {
	Set(r, "best", cellFields(t.Adopted, d, best))
	r.Say("Best", "%s with %s", best.Kernel, new(Report).setParams(d.Params(t.Adopted)))
	if days := period(best.Kernel); days > 0 && len(d.Schema.Fields) == 1 && d.Schema.Fields[0].Date {
		r.Say("", "the period is in days: that is %s in weeks, and %s in years", format.Brief(days/7), format.Brief(days/365.2425))
	}
	if best.ScoreName.OnTraining() {
		r.Say("Likelihood", "%.8g, maximised over lambda, the amplitude and the kernel's named parameters", best.Score)
		if best.Kernel.Name() == "" {
			r.Say("", "a formula's plain numbers stay as typed: to tune one, name it, as in 'exp(-a*dist); a=3'")
		}
	}
	var names []string
	for _, edge := range t.Edges() {
		end, beyond := "smallest", "smaller"
		if edge.Largest {
			end, beyond = "largest", "larger"
		}
		r.Say("", "%s is the grid's %s, and a %s one may be better: try it with fit", edge.Param, end, beyond)
		names = append(names, edge.Param)
	}
	setList(r, "best_on_edge", names)
	if !best.Converged {
		r.Warn(advice.Text("the best cell did not converge in every fold"))
	}
}

func (r *Report) addHonestScores(t *analysis.Tuning) {
	best, final := t.Best.Sought, cmp.Or(t.Final, new(analysis.Assessment))
	say := func(label string, s *analysis.Score, rows string) {
		if math.IsNaN(s.Sought.Baseline) {
			r.Say(label, "%s outliers%s", format.Percent(s.OutlierShare()), rows)
			return
		}
		r.Say(label, "%s %s%s (%s)", s.Sought.Name.Title(), s.Sought.Figure(), rows, s.Sought.BaselineText())
	}
	r.setNull("nested_score", "nested_std", "test_score")
	if t.Sample == 0 {
		say(capital(t.Best.Method()), t.Best, "")
	}
	switch cells := len(t.Cells) * len(t.Cells[0]); {
	case cells == 1, t.Sample > 0:
	case t.Nested == nil && final.Tested == nil:
		r.Say("", "these rows also chose the parameters, so that score is often too good")
	default:
		r.Say("", "these rows also chose the parameters, so report the score below")
	}
	if t.Nested != nil {
		nested := t.Nested.Sought
		r.setNumber("nested_score", nested.Value)
		r.setNumber("nested_std", nested.Spread)
		if t.Nested.Folds > 1 {
			say("Nested CV", t.Nested, ", on rows that each search did not see")
		} else {
			which := "a second search"
			if t.Sample > 0 {
				which = "the search"
			}
			say("Held out", t.Nested, " on "+format.Counted(t.Nested.Set.Len(), "row")+" that "+which+" did not see")
		}
		if nested.Shortfall() != "" && best.Shortfall() == "" {
			r.Warn(advice.Newf("the nested score is %s the %s, so the best cell may be luck", nested.Shortfall(), nested.BaselineText()))
		}
	}
	if s := cmp.Or(t.Nested, t.Best); s.Folding == datasets.Forward && s.Set.Dim() == 1 && s.Sought.Shortfall() != "" &&
		t.Adopted.Regresses() && period(t.Chosen.Kernel) == 0 {
		r.Warn(advice.Newf("to carry a trend and seasons into the future, try %s", advice.Setting{Name: "kernel", Value: "linear+periodic"}))
	}
	if final.Tested != nil {
		r.setNumber("test_score", final.Tested.Sought.Value)
		title := "Held out"
		if t.Nested != nil && t.Nested.Folds == 1 { // which has that title
			title = "Test rows"
		}
		say(title, final.Tested, " on "+format.Counted(final.Tested.Set.Len(), "row"))
		r.Warn(final.Tested.Warnings...)
	}
	r.addInterval(cmp.Or(final.Tested, t.Nested))
	const fewRows = 50 // with fewer, a recall is unsure by more than ten points
	if s := t.Nested; s != nil && s.Folds == 1 && final.Tested == nil && s.Set.Y != nil && slices.Min(s.Set.Counts()) < fewRows {
		r.Say("", "a class has only %s here: %s scores every row, for a narrower interval",
			format.Counted(slices.Min(s.Set.Counts()), "row"), advice.Setting{Name: "nested"})
	}
	r.setNull("probability_threshold")
	if final.Fit != nil {
		r.addProbabilities(final.Model())
		r.Warn(final.Fit.Diagnoses()...)
	}
}
