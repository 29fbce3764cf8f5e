package dual

import (
	"fmt"
	"slices"

	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/pane"
)

// drawWeights shows the α of each bump, for data through which no line can be laid.
func (r *result) drawWeights(s view) pane.Picture {
	fit, points := r.bumps.Fit, r.points
	points.Series = slices.Clone(points.Series)
	chosen := markChosen(s, &points, r.frame)
	final := &analysis.Dual{Data: fit.Data, Fit: fit, Alpha: r.coefficients()}
	if r.exp.Classifies() {
		final.Alpha = analysis.Alphas(fit.Result, fit.Data.Train.Len())
	}
	bars := &solver{final, final}
	p := pane.Picture{Title: "The weight α of each bump", Table: bars.table}
	p.Charts = placed(s, []figure.Chart{points, bars.alphaChart([]int{chosen}, chartColumns(s, 1))})
	p.Legend = r.legend(s, p.Charts)
	p.Note = fmt.Sprintf("f is b plus a bump on each of %s. "+
		"The bars show their weights, since a curve of f needs a line through dense points.", format.Plural(len(fit.Rows), "row"))
	if chosen >= 0 {
		p.Note = fmt.Sprintf("The bump of row %d has the weight α = %s.", chosen+1, number(final.Alpha[chosen]))
	}
	if !r.exp.Classifies() {
		p.Facts, p.Scored = r.functionFacts(chosen), true
	}
	return p
}
