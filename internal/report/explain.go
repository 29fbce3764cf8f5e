package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/internal/report/charts"
)

// Explain is the account of why a saved model answers as it does.
func Explain(a *analysis.Applied, d *analysis.Data, x *analysis.Explanation) *Report {
	read := *d
	read.Notes = nil // the choices were made, and told, when the model was
	r := about(a.Experiment.Source, &read)
	for _, note := range a.Notes {
		r.Note(note)
	}
	m, s := a.Model.Fitted(), x.Score
	Set(r, "kernel", m.Kernel.String())
	Set(r, "machine", m.Machine)
	Set(r, "refitted", a.Seen)
	Set(r, "score", s.Sought.Name)
	r.setNumber("unshuffled_score", s.Sought.Value)
	ends := s.Interval()
	Set(r, "score_interval", numbers(ends[:]))
	r.Say("Model", "%s with %s", m.Machine, m.Kernel)
	r.Say("Score", "%s", scoreSentence(s))
	r.resultEnd = len(r.Lines)
	if s.Sought.Shortfall() != "" {
		r.Warn(advice.Newf("the model is %s the %s here, so its importances say little of the data",
			s.Sought.Shortfall(), s.Sought.BaselineText()))
	}
	r.addImportances(x.Importances)
	r.addEffect(x.Effect)
	r.addWeights(x.Weights)
	r.addWords(x.Words)
	r.table = func() figure.Table { return ExplanationTable(x) }
	caption := scoreSentence(s) + " " + Leaders(x)
	r.setPicture("What decides "+cmp.Or(d.Schema.Label.Name, "the answer")+" in "+a.Experiment.Name(), caption, func() []figure.Chart {
		return charts.Explanation(x, mostListed, charts.Paper())
	})
	return r
}

// Leaders says in a sentence which features clearly matter.
func Leaders(x *analysis.Explanation) string {
	const most = 4
	if x.Words != nil {
		return "Each line is how far a word moves f towards its class, as a text by itself."
	}
	var names []string
	for _, f := range x.Features {
		if f.Matters {
			names = append(names, charts.Paper().Clip(f.Name, 24))
		}
	}
	switch {
	case names == nil:
		return "No column matters by itself more than chance would give among so many."
	case len(names) > most:
		return fmt.Sprintf("%d columns clearly matter, led by %s.", len(names), strings.Join(names[:most-1], ", "))
	case len(names) == len(x.Features):
		return "Every column clearly matters."
	}
	return "What clearly matters: " + strings.Join(names, ", ") + ". The rest may be chance."
}

// ExplanationTable has the importances, or for texts the words.
func ExplanationTable(x *analysis.Explanation) figure.Table {
	if x.Words != nil {
		t := figure.Table{Header: []string{"class", "word", "weight"}}
		for _, side := range x.Words {
			for _, w := range side.Weights {
				t.Rows = append(t.Rows, []figure.Cell{figure.Text(side.Name), figure.Text(w.Name), figure.Number(w.Value)})
			}
		}
		return t
	}
	t := newColumns(len(x.Features))
	t.text("name", func(i int) string { return x.Features[i].Name })
	t.number("importance", func(i int) float64 { return x.Features[i].Difference.Value })
	t.number("low", func(i int) float64 { return x.Features[i].Interval[0] })
	t.number("high", func(i int) float64 { return x.Features[i].Interval[1] })
	return t.Table
}

func (r *Report) addImportances(x *analysis.Importances) {
	type feature struct {
		Name       string   `json:"name"`
		Importance Number   `json:"importance"`
		Interval   []Number `json:"interval"`
		Matters    bool     `json:"matters"`
	}
	var features []feature
	score := x.Score.Sought.Name
	rows := [][]string{{"column", charts.Loss(x.Score), "95% interval", ""}}
	for _, f := range x.Features {
		value, interval := differenceText(score, f.Difference)
		mark := ""
		if f.Matters {
			mark = "matters"
		}
		rows = append(rows, []string{f.Name, value, interval, mark})
		features = append(features, feature{f.Name, Number(f.Difference.Value), numbers(f.Interval[:]), f.Matters})
	}
	Set(r, "features", features)
	if len(features) > 1 || x.Score.Set.IsDense() { // a text is the only column, and its words follow
		r.Table("When a column is shuffled among rows that the model did not see", Table{Rows: rows, Left: 1, Most: mostListed})
	}
	if x.Skipped > 0 {
		r.Note(advice.Newf("only the %d features that the answers follow most are shuffled, and %d others are not", len(features), x.Skipped))
	}
	for _, t := range x.Twins[:min(len(x.Twins), 3)] {
		r.Note(advice.Newf("%q and %q move together (r = %.2f), so they share their importance", t.Names[0], t.Names[1], t.Correlation))
	}
}

func (r *Report) addEffect(e *analysis.Effect) {
	r.setNull("effect")
	if e == nil {
		return
	}
	rows, means := [][]string{{e.Name, e.Answer}}, [][]Number{}
	if e.Classes != nil {
		rows[0] = append(rows[0][:1], e.Classes...)
	}
	for i, value := range e.Values {
		row := []string{value}
		for _, own := range e.Means {
			if e.Classes != nil {
				row = append(row, percent(own[i]))
			} else {
				row = append(row, format.Within(own[i], slices.Max(own)-slices.Min(own)))
			}
		}
		rows = append(rows, row)
	}
	for _, own := range e.Means {
		means = append(means, numbers(own))
	}
	effect := new(Report)
	Set(effect, "name", e.Name)
	Set(effect, "answer", e.Answer)
	setList(effect, "classes", e.Classes)
	setList(effect, "values", e.Values)
	Set(effect, "at", numbers(e.At))
	Set(effect, "means", means)
	Set(r, "effect", effect)
	r.Table("The answer along one column, with the others as they are (--feature chooses it)", Table{Rows: rows, Left: 1})
}

func (r *Report) addWeights(sides []analysis.Side) {
	type weight struct {
		Name   string `json:"name"`
		Class  string `json:"class"`
		Weight Number `json:"weight"`
		Usual  Number `json:"per_std"`
	}
	var weights []weight
	for _, side := range sides {
		rows := [][]string{{"feature", "weight", "for one standard deviation"}}
		for _, w := range side.Weights {
			weights = append(weights, weight{w.Name, side.Name, Number(w.Value), Number(w.Usual)})
			rows = append(rows, []string{w.Name, fmt.Sprintf("%.4g", w.Value), format.Brief(w.Usual)})
		}
		heading := fmt.Sprintf("Weights in the file's units, where above 0 means %q", side.Name)
		if len(sides) > 1 {
			heading += ", against the other classes on average"
		}
		r.Table(heading, Table{Rows: rows, Left: 1, Most: max(mostListed/len(sides), 5)})
	}
	setList(r, "weights", weights)
}

func (r *Report) addWords(sides []analysis.Side) {
	const shown = 10
	type word struct {
		Word   string `json:"word"`
		Class  string `json:"class"`
		Weight Number `json:"weight"`
	}
	var words []word
	if sides != nil {
		r.Gap()
		r.Print("The words that speak most for each answer, with how far each moves f")
	}
	for _, side := range sides {
		var texts []string
		for _, w := range side.Weights {
			words, texts = append(words, word{w.Name, side.Name, Number(w.Value)}), append(texts, w.Name+" "+format.Brief(w.Value))
		}
		r.Say("  "+side.Name+" ", "%s", strings.Join(texts[:min(len(texts), shown)], ", "))
	}
	setList(r, "words", words)
}
