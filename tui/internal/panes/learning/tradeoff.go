package learning

import (
	"cmp"
	"fmt"
	"slices"

	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/report/charts"
	"kernellab/tui/internal/pane"
)

type tradeoff struct {
	*analysis.Tradeoff
	exp  experiment.Experiment
	done bool
}

// words names the parts of the error, and says how they are written.
func (t tradeoff) words() (bias, whole string, text func(float64) string) {
	switch {
	case t.exp.Classifies():
		return "bias + noise", "error", format.Percent
	case t.Own.Noise == 0 && !t.exp.Builtin().Numeric:
		return "bias² + noise", "sq. error", format.Brief
	}
	return "bias²", "sq. error", format.Brief
}

func (t tradeoff) draw(s view) pane.Picture {
	type point = analysis.Decomposition
	biasName, errorName, text := t.words()
	bias := line(biasName, trainInk, t.Points, func(p point) (x, y float64) { return p.At, p.Bias })
	variance := line("variance", heldOutInk, t.Points, func(p point) (x, y float64) { return p.At, p.Variance })
	whole := line(errorName, figure.Plain, t.Points, func(p point) (x, y float64) { return p.At, p.Error })
	c := figure.Chart{X: figure.Axis{Label: t.Param.Short, Log: t.Param.Log}, Y: charts.Around("", whole.Y, []float64{0})}
	c.X.Min, c.X.Max = min(slices.Min(t.Values), t.Own.At), max(slices.Max(t.Values), t.Own.At)
	// A wild variance at one end would flatten the valley, which is what there is to see.
	const tallest = 8
	c.Y.Min = 0
	if t.exp.Classifies() {
		c.Y = shareAxis(c.Y)
	} else {
		c.Y.Max = min(c.Y.Max, max(tallest*slices.Min(whole.Y), 1.1*slices.Max(bias.Y[:1])+t.Own.Noise))
	}
	c.X, c.Y = c.X.Usable(), c.Y.Usable()
	c.Series = []figure.Series{upright("", t.Own.At, c.Y), bias}
	facts := []pane.Fact{
		{Name: "bias", Label: biasName, Value: text(t.Own.Bias)},
		{Name: "variance", Label: "variance", Value: text(t.Own.Variance)},
	}
	if noise := t.Own.Noise; noise > 0 {
		level := figure.Series{Name: "noise", X: []float64{c.X.Min, c.X.Max}, Y: []float64{noise, noise}, Ink: thirdInk, Line: figure.Dotted}
		c.Series, facts = slices.Insert(c.Series, 0, level), append(facts, pane.Fact{Name: "noise", Label: "noise", Value: text(noise)})
	}
	if !withheld(s) {
		c.Series = append(c.Series, variance, whole, cursor(t.Own.At, min(t.Own.Error, c.Y.Max)))
	}
	if s.Paper {
		c.Y.Label = errorName
	}
	p := picture(s, "Bias and variance against "+t.Param.Short, c, t.table)
	p.Facts = append(facts, pane.Fact{Name: "error", Label: errorName, Value: text(t.Own.Error)})
	if t.done {
		p.Note = t.note()
	}
	return p
}

func (t tradeoff) note() string {
	best := slices.MinFunc(t.Points, func(a, b analysis.Decomposition) int { return cmp.Compare(a.Error, b.Error) })
	least := fmt.Sprintf("Over %d fresh samples, the error is least near %s = %s.", analysis.Refits, t.Param.Short, format.Brief(best.At))
	switch {
	case t.Own.Error == 0:
		return fmt.Sprintf("At the mark, the fits to %d fresh samples make no mistake.", analysis.Refits)
	case t.exp.Classifies():
		return least + " Bias is the error of the refits' majority, and variance how often they differ from it. For classes, they do not add up."
	case t.Own.Variance > t.Own.Bias:
		return least + " At the mark, the larger part is variance: the refits disagree."
	}
	return least + " At the mark, the larger part is bias: the refits agree, but miss the truth."
}

func (t tradeoff) table() figure.Table {
	table := figure.Table{Header: []string{t.Param.Name, "squared_error", "bias_squared", "variance", "noise"}}
	if t.exp.Classifies() {
		table.Header = []string{t.Param.Name, "error", "bias_and_noise", "variance"}
	}
	for _, p := range t.Points {
		table.Rows = append(table.Rows, numbers(p.At, p.Error, p.Bias, p.Variance, p.Noise)[:len(table.Header)])
	}
	return table
}
