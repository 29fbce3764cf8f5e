package learning

import (
	"fmt"
	"strings"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/internal/report/charts"
	"kernellab/tui/internal/pane"
)

type curve struct {
	*analysis.LearningCurve
	done bool
}

func (c curve) draw(s view) pane.Picture {
	type point = analysis.LearningPoint
	train := line("train", trainInk, c.Points, func(p point) (x, y float64) { return p.N, p.Train })
	heldOut := line(c.Method, heldOutInk, c.Points, func(p point) (x, y float64) { return p.N, p.HeldOut })
	train.Mark, heldOut.Mark = figure.Point, figure.Point
	band := figure.Band{X: heldOut.X, Ink: heldOutInk}
	for _, p := range c.Points {
		band.Low, band.High = append(band.Low, p.HeldOut-p.Spread()), append(band.High, p.HeldOut+p.Spread())
	}
	chart := figure.Chart{X: countAxis("N", c.Points[0].N, c.Largest), Y: charts.Around(c.Score.Title(), train.Y, heldOut.Y)}
	chart.Series = []figure.Series{train, heldOut}
	if len(c.Points[0].Parts) > 1 {
		band.Name = "± 1 std"
		chart.Bands = []figure.Band{band}
	}
	if c.Score.IsError() {
		chart.Y.Min, chart.Y.Max = 0, 1.1*chart.Y.Max
	} else if c.Score.Style() == format.Share {
		chart.Y = shareAxis(chart.Y)
	}
	if withheld(s) {
		chart.Series = chart.Series[1:]
	}
	title := "Learning curve: " + c.Score.Title() + " against N"
	if !s.Paper {
		chart.Y.Label = "" // the title has it, and the curves get the room
	}
	p, last := picture(s, title, chart, c.table), c.Points[len(c.Points)-1]
	p.Facts = []pane.Fact{
		{Name: "curve_train", Label: "train", Value: c.Score.Text(last.Train)},
		{Name: "curve_held_out", Label: c.Method, Value: c.Score.Text(last.HeldOut)},
	}
	if c.done {
		p.Note = c.note()
	}
	return p
}

func (c curve) note() string {
	d, more := c.Doubling(), "More data"
	if d == nil {
		return "The smaller samples could not be fitted, so there is no curve to judge."
	}
	switch c.Folding {
	case datasets.Forward:
		more = "A longer past"
	case datasets.Grouped:
		more = "Data from more groups"
	case datasets.Shuffled:
	}
	change := fmt.Sprintf("From %.0f to %.0f points, %s goes from %s to %s",
		d.Half.N, d.Whole.N, c.Score.Title(), c.Score.Text(d.Half.HeldOut), c.Score.Text(d.Whole.HeldOut))
	switch {
	case d.Better != nil:
		return fmt.Sprintf("With only %.0f points, %s is %s, and with %.0f it is %s. %s has not helped this model.",
			d.Better.N, c.Score.Title(), c.Score.Text(d.Better.HeldOut), d.Whole.N, c.Score.Text(d.Whole.HeldOut), more)
	case d.Met && !d.Helped:
		return change + ". The two curves have met: " + strings.ToLower(more) + " will not help this model."
	case d.Helped && !d.Met:
		return change + ". " + more + " should help further."
	case d.Helped:
		return change + ". That helped, but the two curves have nearly met."
	}
	return change + ": no clear gain. Expect little from " + strings.ToLower(more) + "."
}

func (c curve) table() figure.Table {
	score := c.Score.Field()
	t := figure.Table{Header: []string{"n", "train_" + score, "held_out_" + score, "held_out_std"}}
	for _, p := range c.Points {
		t.Rows = append(t.Rows, numbers(p.N, p.Train, p.HeldOut, p.Spread()))
	}
	return t
}
