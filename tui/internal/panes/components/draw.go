package components

import (
	"fmt"
	"slices"
	"strconv"

	"kernellab/internal/analysis"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/internal/report/charts"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

func (r *result) name(i int) string {
	if r.mercer {
		return "ψ" + strconv.Itoa(i+1)
	}
	return "PC " + strconv.Itoa(i+1)
}

// eigenvalue is K's for kernel PCA. Mercer's is that divided by N, so that k = Σ λᵢψᵢψᵢ holds for what is drawn.
func (r *result) eigenvalue(i int) float64 {
	if r.mercer {
		return r.Eigenvalues[i] / float64(r.Data.Train.Len())
	}
	return r.Eigenvalues[i]
}

func draw(s view) pane.Picture {
	r, t := s.Result, s.Theme
	p := pane.Picture{Title: "Kernel PCA with " + r.Kernel.Brief(), Note: r.note(), Table: r.table}
	share := "of the spread"
	if r.mercer {
		p.Title, share = "Mercer's eigenfunctions of "+r.Kernel.Brief(), "share of Σλ"
	}
	p.Facts = []pane.Fact{
		{Name: "eigenvalue", Label: "eigenvalue", Value: format.Brief(r.eigenvalue(r.chosen))},
		{Name: "share", Label: share, Value: format.Percent(r.ShareOf(r.chosen))},
	}
	switch {
	case r.heat != nil && s.Get("beside") == "function":
		function := r.frame.SignedChart(*r.heat, fitted.ByClass(r.Data.Train, r.frame.Places))
		function.Title, function.Heat.OwnColours = r.name(r.chosen)+" of each place", true
		p.Charts = []figure.Chart{r.scoresChart(), function}
		p.Legend = append(plot.Legend(t, p.Charts[:1]), fitted.SignLegend(t, function.Heat, "below 0", "above 0")...)
		return p
	case r.curves != nil && r.mercer:
		p.Charts = []figure.Chart{r.curveChart(), r.eigenvalueChart()}
		p.Charts[0].Place.Width, p.Charts[1].Place.Width = 2, 1
	case r.curves != nil && s.Get("beside") == "function":
		p.Charts = []figure.Chart{r.scoresChart(), r.curveChart()}
	default:
		p.Charts = []figure.Chart{r.scoresChart(), r.eigenvalueChart()}
		p.Charts[0].Place.Width, p.Charts[1].Place.Width = 2, 1
	}
	p.Legend = plot.Legend(t, p.Charts)
	return p
}

func (r *result) scoresChart() figure.Chart {
	at := geometry.Places{X: analysis.Column(r.Scores, r.chosen), Y: analysis.Column(r.Scores, r.chosen+1)}
	return figure.Chart{
		Title: "the points", X: charts.Around(r.name(r.chosen), at.X), Y: charts.Around(r.name(r.chosen+1), at.Y),
		Series: fitted.ByClass(r.Data.Train, at),
	}
}

func (r *result) curveChart() figure.Chart {
	// Far from the points a curve may grow without bound, so the scores set the scale.
	heights := [][]float64{{0}}
	for i := range r.curves {
		heights = append(heights, analysis.Column(r.Scores, r.chosen-i))
	}
	x := r.frame.Window.X
	x.Hidden = false
	zero := figure.Series{X: []float64{x.Min, x.Max}, Y: []float64{0, 0}, Ink: figure.Muted, Line: figure.Dotted}
	return figure.Chart{Title: "as functions", X: x, Y: charts.Around("", heights...), Series: append([]figure.Series{zero}, r.curves...)}
}

func (r *result) eigenvalueChart() figure.Chart {
	bars := figure.Bars{Width: 0.5, Ink: figure.Muted, Highlight: []int{r.chosen}}
	x := figure.Axis{Min: 0.4, Max: count + 0.6}
	for i := range count {
		bars.X, bars.Y = append(bars.X, float64(i+1)), append(bars.Y, r.eigenvalue(i))
		x.Ticks = append(x.Ticks, figure.Tick{At: float64(i + 1), Label: strconv.Itoa(i + 1)})
	}
	return figure.Chart{Title: "eigenvalues", X: x, Y: figure.Axis{Max: 1.05 * r.eigenvalue(0)}, Bars: []figure.Bars{bars}}
}

func (r *result) note() string {
	name, share := r.name(r.chosen), format.Percent(r.ShareOf(r.chosen))
	if r.Eigenvalues[r.chosen] <= 0 {
		rank := slices.IndexFunc(r.Eigenvalues, func(v float64) bool { return v <= 0 })
		return fmt.Sprintf("%s is zero: these points span only %s of the feature space.", name, format.Plural(rank, "direction"))
	}
	note := fmt.Sprintf("%s holds %s of the points' variance in the feature space.", name, share)
	if r.mercer {
		note = fmt.Sprintf("k(x, z) = Σ λᵢψᵢ(x)ψᵢ(z), and %s has %s of the sum of all λ.", name, share)
	}
	if at, recall := r.separating(); recall >= 0.9 {
		note += fmt.Sprintf(" One threshold on %s sorts the classes %s right.", r.name(at), format.Percent(recall))
	} else if r.heat != nil && r.frame.Held() != "" {
		note += " On the right, " + r.frame.Held() + "."
	}
	return note
}

// separating returns the component on which one threshold sorts two classes best, and the mean of their recalls there.
func (r *result) separating() (component int, recall float64) {
	for i := range count {
		if mean, _ := r.Split(i); mean > recall {
			component, recall = i, mean
		}
	}
	return component, recall
}

func (r *result) table() figure.Table {
	t, train := figure.Table{Header: []string{"class"}}, r.Data.Train
	for i := range count {
		t.Header = append(t.Header, r.name(i))
	}
	for row := range train.Len() {
		class := ""
		if train.Y != nil {
			class = train.Classes[train.Y[row]]
		}
		t.Rows = append(t.Rows, pane.Row(class, r.Scores.Row(row)[:count]...))
	}
	return t
}
