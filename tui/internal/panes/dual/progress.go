package dual

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strconv"

	"kernellab/internal/figure"
	"kernellab/tui/internal/plot"
)

// barsInOrder is the most points whose bars stand in the order of their rows.
const barsInOrder = 16

// barRows lists the rows in the order of their bars. Many bars share columns, so they are
// sorted by their final α, with the classes back to back and the tallest in the middle.
func (d *solver) barRows() []int {
	rows, final, y := make([]int, len(d.Alpha)), d.last.Alpha, d.classes()
	for i := range rows {
		rows[i] = i
	}
	if len(rows) > barsInOrder {
		slices.SortStableFunc(rows, func(a, b int) int {
			return cmp.Or(cmp.Compare(y[a], y[b]), (1-2*y[a])*cmp.Compare(final[a], final[b]))
		})
	}
	return rows
}

// classes returns each row's class. Without classes, every row counts as the first.
func (d *solver) classes() []int {
	if d.Data.Train.Y == nil {
		return make([]int, len(d.Alpha))
	}
	return d.Data.Train.Y
}

func (d *solver) alphaChart(marked []int, columns int) figure.Chart {
	rows, top := d.barRows(), max(slices.Max(d.Alpha), slices.Max(d.last.Alpha))
	c := figure.Chart{X: figure.Axis{Min: 0.5, Max: float64(len(rows)) + 0.5}, Y: figure.Axis{Max: 1.05 * top}}
	c.Y.Min = 1.05 * min(slices.Min(d.Alpha), slices.Min(d.last.Alpha), 0)
	classes := d.classes()
	places, width := make([]float64, len(rows)), 0.0
	for at, row := range rows {
		places[at] = float64(at + 1)
		c.X.Ticks = append(c.X.Ticks, figure.Tick{At: places[at], Label: strconv.Itoa(row + 1)})
	}
	if len(rows) > barsInOrder {
		c.X.Ticks, width = []figure.Tick{{At: float64(len(rows)) / 2, Label: "sorted"}}, 1
	}
	c.Title = firstThatFits(columns, "α of each point", "each α", "α")
	if len(rows) > barsInOrder {
		c.Title = firstThatFits(columns, "α of each point, sorted", c.Title)
	}
	for class := range 2 {
		bars := figure.Bars{X: places, Y: slices.Repeat([]float64{math.NaN()}, len(rows)), Width: width, Ink: figure.Ink(class)}
		if d.Data.Train.Y == nil {
			bars.Ink = 1 // as the support vectors
		}
		for at, row := range rows {
			if classes[row] != class {
				continue
			}
			bars.Y[at] = d.Alpha[row]
			if slices.Contains(marked, row) {
				bars.Highlight = append(bars.Highlight, at)
			}
		}
		c.Bars = append(c.Bars, bars)
	}
	return c
}

// valueChart draws the primal and the dual up to the present step.
func (d *solver) valueChart(paper bool, columns int) figure.Chart {
	steps := make([]float64, d.Step+1)
	for i := range steps {
		steps[i] = float64(i)
	}
	steps = steps[d.First:]
	primal, dual := d.Primal[d.First:d.Step+1], slices.Clone(d.Dual.Dual[d.First:d.Step+1])
	c := figure.Chart{X: figure.Axis{Label: "step", Max: float64(min(d.Steps, max(2*d.Step, 8)))},
		Y: figure.Axis{Max: 1.05 * slices.Max(d.Primal[d.First:])}}
	if least := d.Dual.Dual[d.First]; least < 0 { // a one-class model's values are below zero
		high := slices.Max(d.Primal[d.First:])
		c.Y = figure.Axis{Min: least - (high-least)/20, Max: high + (high-least)/20}
	} else if c.Y.Max > 4*d.Dual.Dual[d.Steps] && d.Dual.Dual[1] > 0 {
		c.Y = figure.Axis{Min: min(d.Dual.Dual[1]/2, d.Dual.Dual[d.Steps]/20), Max: 2 * c.Y.Max, Log: true}
		dual[0] = max(dual[0], c.Y.Min) // zero has no place on this axis
	}
	for _, tick := range c.X.RoundTicks(3) {
		if tick.At == math.Trunc(tick.At) {
			c.X.Ticks = append(c.X.Ticks, figure.Tick{At: tick.At, Label: strconv.Itoa(int(tick.At))})
		}
	}
	c.Bands = []figure.Band{{X: steps, Low: dual, High: primal, Ink: figure.Muted}}
	c.Series = []figure.Series{
		{X: steps, Y: primal, Ink: primalInk, Line: figure.Solid},
		{X: steps, Y: dual, Ink: dualInk, Line: figure.Solid},
	}
	if paper {
		c.Series[0].Name, c.Series[1].Name = "primal", "dual"
		return c
	}
	// The primal falls and the dual rises, which leaves these corners free.
	room := plot.Inner(image.Pt(columns, 0), c.X, c.Y).X - 2
	c.Labels = []figure.Label{
		{X: c.X.Max, Y: c.Y.Max, Text: firstThatFits(room, "primal "+number(d.Primal[d.Step]), "primal"), Ink: primalInk},
		{X: c.X.Max, Y: c.Y.Min, Text: firstThatFits(room, "dual "+number(d.Dual.Dual[d.Step]), "dual"), Ink: dualInk},
	}
	return c
}
