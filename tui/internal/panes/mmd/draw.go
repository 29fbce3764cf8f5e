package mmd

import (
	"fmt"
	"math"
	"slices"

	"kernellab/internal/analysis/geometry"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/internal/report/charts"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

func (r *result) className(side int) string { return r.Set.Classes[r.Pair[side]] }

func draw(s view) pane.Picture {
	r, t := s.Result, s.Theme
	bins := max(s.Area.X/2-8, 8)
	if s.Paper {
		bins = 50
	} else if !t.Tints {
		bins = max(bins/2, 8) // the observed line takes a bar's column, so each bar needs two
	}
	p := pane.Picture{
		Title:  fmt.Sprintf("Two samples: %s and %s", t.Clip(r.className(0), 14), t.Clip(r.className(1), 14)),
		Charts: []figure.Chart{r.witnessChart(bins)},
		Note:   r.note(), Table: r.table,
		Facts: []pane.Fact{
			{Name: "mmd2", Label: "MMD²", Value: format.Brief(r.MMD2)},
			{Name: "p_value", Label: "p-value", Value: format.Brief(r.PValue)},
		},
	}
	if showsShuffles(s) {
		p.Charts = append(p.Charts, charts.Shuffles(r.MMD.MMD, bins))
	}
	if s.Paper {
		p.Note += " The kernel is " + r.Resolved.Brief() + "."
		r.addPaperKey(&p.Charts[0])
	}
	p.Legend = plot.Legend(t, p.Charts)
	if r.heat != nil {
		p.Legend = append(p.Legend, fitted.SignLegend(t, r.heat, "more "+t.Clip(r.className(0), 14), "more "+t.Clip(r.className(1), 14))...)
	}
	return p
}

// addPaperKey puts into the witness's chart what the screen says in its legend.
func (r *result) addPaperKey(c *figure.Chart) {
	if r.heat != nil {
		c.Heat.NoScale, c.Heat.Label = false, r.className(1)+" − "+r.className(0)
		c.Series[0].Name = "zero"
	}
}

func (r *result) witnessChart(bins int) (c figure.Chart) {
	if r.frame == nil {
		c = figure.Chart{Title: "witness at the points", X: charts.Around("", r.atPoints)}
		for _, class := range fitted.ByClass(r.Set, geometry.Places{X: r.atPoints, Y: r.atPoints}) {
			bars := figure.Histogram(class.X, c.X.Min, c.X.Max, bins)
			bars.Name, bars.Ink = class.Name, class.Ink
			c.Bars, c.Y.Max = append(c.Bars, bars), max(c.Y.Max, 1.1*slices.Max(bars.Y))
		}
		return c
	}
	var at geometry.Places
	for _, row := range r.Rows {
		at.X, at.Y = append(at.X, r.frame.Places.X[row]), append(at.Y, r.frame.Places.Y[row])
	}
	if r.means != nil {
		// The scale comes from the size of the kernel's values, so that a mean near zero looks flat.
		c = r.overPoints(at.X, charts.Around("", r.reach[:]), r.means...)
		c.Title = "mean bumps, and the points"
		return c
	}
	if r.heat != nil {
		c = r.frame.SignedChart(*r.heat, fitted.ByClass(r.Set, at))
	} else {
		curve := r.curve
		curve.Ink = figure.Plain
		x := r.frame.Window.X
		zero := figure.Series{X: []float64{x.Min, x.Max}, Y: []float64{0, 0}, Ink: figure.Muted, Line: figure.Dotted}
		c = r.overPoints(at.X, charts.Around("", r.curve.Y, zero.Y), zero, curve)
	}
	c.Title = "the witness"
	return c
}

// overPoints has each class's points on a line of their own under the curves, where they hide none.
func (r *result) overPoints(places []float64, y figure.Axis, curves ...figure.Series) figure.Chart {
	gap, at := (y.Max-y.Min)/8, geometry.Places{X: places, Y: make([]float64, len(places))}
	for i, class := range r.Set.Y {
		at.Y[i] = y.Min - gap*(0.4+float64(slices.Index(r.Pair[:], class)))
	}
	y.Ticks = y.RoundTicks(4) // the lines of points have no height
	y.Min -= 1.8 * gap
	return figure.Chart{X: r.frame.Window.X, Y: y, Series: slices.Concat(curves, fitted.ByClass(r.Set, at))}
}

func (r *result) note() string {
	const usualLevel = 0.05
	shuffles := len(r.Permuted)
	reached := int(math.Round(r.PValue*float64(shuffles+1))) - 1
	verdict := "This kernel shows no difference, which does not prove that there is none."
	if r.PValue <= usualLevel {
		verdict = "A distance so large is rare by chance, so the two seem to differ."
	}
	return fmt.Sprintf("%s of %s shuffles reach MMD² = %s, so p = %s. %s",
		format.Count(reached), format.Count(shuffles), format.Brief(r.MMD2), format.Brief(r.PValue), verdict)
}

func (r *result) table() figure.Table {
	t := figure.Table{Header: []string{"labels", "mmd2"}, Rows: [][]figure.Cell{pane.Row("observed", r.MMD2)}}
	for _, v := range r.Permuted {
		t.Rows = append(t.Rows, pane.Row("shuffled", v))
	}
	return t
}
