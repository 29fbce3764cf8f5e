package learning

import (
	"cmp"
	"fmt"
	"slices"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/internal/report/charts"
	"kernellab/tui/internal/pane"
)

type descent struct {
	*analysis.Descent
	method engine.Method
	done   bool
}

func (d descent) draw(s view) pane.Picture {
	type pair = analysis.DescentPair
	shown, rows := d.Points, float64(d.Own.Rows)
	free := func(p pair) (x, y float64) { return float64(p.Free.Size), p.Free.HeldOut }
	own := func(p pair) (x, y float64) { return float64(p.Free.Size), p.Penalised.HeldOut }
	c := figure.Chart{X: countAxis("M", float64(min(d.Sizes[0], d.Own.Size)), float64(max(slices.Max(d.Sizes), d.Own.Size)))}
	// The peak may be thousands of times as high as the rest, and is then cut off.
	const tallest = 4
	all := line("", heldOutInk, shown, free).Y
	c.Y = charts.Around("", all, line("", thirdInk, shown, own).Y, []float64{0})
	c.Y.Min, c.Y.Max = 0, min(c.Y.Max, tallest*all[0])
	c.Y = c.Y.Usable()
	if s.Paper {
		c.Y.Label = "median RMSE"
	}
	if withheld(s) {
		shown = slices.DeleteFunc(slices.Clone(shown), func(p pair) bool { return p.Free.Size > d.Own.Size })
	}
	train := line("train", trainInk, shown, func(p pair) (x, y float64) { return float64(p.Free.Size), p.Penalised.Train })
	c.Series = []figure.Series{upright("M = N", rows, c.Y), train}
	if d.Penalty > analysis.NoPenalty {
		c.Series = append(c.Series, line("held out, λ ≈ 0", thirdInk, shown, free))
	}
	c.Series = append(c.Series, line("held out", heldOutInk, shown, own), cursor(float64(d.Own.Size), min(d.Own.HeldOut, c.Y.Max)))
	p := picture(s, "RMSE against the number of "+d.method.Title(), c, d.table)
	p.Facts = []pane.Fact{
		{Name: "median_train", Label: "train RMSE", Value: format.Brief(d.Own.Train)},
		{Name: "median_held_out", Label: "held out", Value: format.Brief(d.Own.HeldOut)},
	}
	if d.done {
		p.Note = d.note()
	}
	return p
}

func (d descent) note() string {
	const clearly = 1.5
	worst := slices.MaxFunc(d.Points, func(a, b analysis.DescentPair) int { return cmp.Compare(a.Free.HeldOut, b.Free.HeldOut) }).Free
	first, last := d.Points[0].Free, d.Points[len(d.Points)-1].Free
	if worst.HeldOut < clearly*max(first.HeldOut, last.HeldOut) {
		return fmt.Sprintf("On %d points, the error has no clear peak. "+
			"That needs features which differ enough, such as neurons on many columns.",
			d.Own.Rows)
	}
	return fmt.Sprintf("On %d points with almost no penalty, the error peaks at %s with M = %d, and falls again to %s: double descent.",
		d.Own.Rows, format.Brief(worst.HeldOut), worst.Size, format.Brief(last.HeldOut))
}

func (d descent) table() figure.Table {
	t := figure.Table{Header: []string{"features", "n", "train_rmse", "held_out_rmse", "train_rmse_no_penalty", "held_out_rmse_no_penalty"}}
	for _, p := range d.Points {
		own, free := p.Penalised, p.Free
		t.Rows = append(t.Rows, numbers(float64(own.Size), float64(own.Rows), own.Train, own.HeldOut, free.Train, free.HeldOut))
	}
	return t
}
