package approximate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

func draw(s view) pane.Picture {
	r := s.Result
	exact, approx := r.exact.chart, r.approx.chart
	exact.Title, approx.Title = "exact", r.approx.fit.Features()
	if r.approx.curve {
		approx = r.overlay()
	}
	curves := []figure.Chart{r.errorChart(), r.timeChart()}
	charts := []figure.Chart{exact, curves[0], approx, curves[1]}
	switch s.Get("charts") {
	case onlyBoundaries:
		charts, curves = []figure.Chart{exact, approx}, nil
	case onlyCurves:
		charts = curves
	case onlyError:
		charts, curves = []figure.Chart{approx, curves[0]}, curves[:1]
	}
	places := layout(s)
	charts = charts[len(charts)-len(places):]
	for i, c := range places {
		charts[i].Place = c.Place
	}
	agreement, _ := r.agreement()
	return pane.Picture{
		Title: "The trick in reverse", Charts: charts, Legend: legend(s, curves),
		Note: r.note(chosen(s).Method), Table: r.table,
		Facts: []pane.Fact{
			{Name: "relative_error", Label: "error in K", Value: r.measured.Percent()},
			agreement,
		},
	}
}

// overlay draws the approximate f over the exact one.
func (r *result) overlay() figure.Chart {
	c, last := r.exact.chart, len(r.exact.chart.Series)-1
	c.Series = append(slices.Clone(c.Series), r.approx.chart.Series[len(r.approx.chart.Series)-1])
	c.Series[last].Name = "exact kernel"
	c.Series[last+1].Name, c.Series[last+1].Ink = r.approx.fit.Features(), figure.Accent
	return c
}

// legend names the curves. Where one row holds all the charts, it has room to explain the boundaries too.
func legend(s view, curves []figure.Chart) []string {
	r, t := s.Result, s.Theme
	if r.approx.curve && s.Get("charts") != onlyCurves {
		return plot.Legend(t, append([]figure.Chart{r.overlay()}, curves...))
	}
	var marks figure.Chart
	add := func(c figure.Chart, where string) {
		for _, series := range c.Series {
			if series.Mark == figure.Support {
				series.Name += where
			}
			if (series.Mark == figure.Support || series.Mark == figure.Mistake) && len(series.X) > 0 {
				marks.Series = append(marks.Series, series)
			}
		}
	}
	switch s.Get("charts") {
	case onlyBoundaries:
		first, second := " (left)", " (right)"
		if stacked(s) {
			first, second = " (top)", " (bottom)"
		}
		add(r.exact.chart, first)
		add(r.approx.chart, second)
	case onlyError:
		add(r.approx.chart, "")
	default:
		return plot.Legend(t, curves)
	}
	slices.SortStableFunc(marks.Series, func(a, b figure.Series) int { return cmp.Compare(a.Mark, b.Mark) })
	entries := plot.Legend(t, append([]figure.Chart{marks}, curves...))
	if train := r.approx.fit.Data.Train; !train.IsDense() && len(train.Classes) == 2 {
		entries = slices.Insert(entries, 0, t.Paint(look.Muted, "left to right: the model's f(x)"))
	}
	return entries
}

// chart draws each method's values against M, with a mark at the M that is shown.
func (r *result) chart(title string, y figure.Axis, values func(curve) []float64) figure.Chart {
	c := figure.Chart{Title: title, Y: y}
	c.X = figure.Axis{Min: float64(slices.Min(r.sizes)) / 1.2, Max: float64(slices.Max(r.sizes)) * 1.2, Log: true}
	for _, size := range []int{2, 8, 32, 128, 512} {
		c.X.Ticks = append(c.X.Ticks, figure.Tick{At: float64(size), Label: strconv.Itoa(size)})
	}
	for i, method := range r.curves {
		// The first inks are the classes' in the pictures above.
		name := strings.TrimSuffix(method.method.Title(), " features")
		series := figure.Series{Name: name, X: method.sizes, Ink: figure.Ink(2 + i), Line: figure.Solid}
		for _, v := range values(method) {
			series.Y = append(series.Y, max(v, y.Min))
		}
		c.Series = append(c.Series, series)
		if at := slices.Index(method.sizes, float64(r.asked)); at >= 0 && method.method == r.approx.fit.Model.Approx {
			c.Series = append(c.Series, figure.Series{X: series.X[at : at+1], Y: series.Y[at : at+1], Ink: figure.Accent, Mark: figure.Support})
		}
	}
	return c
}

func (r *result) errorChart() figure.Chart {
	y := figure.Axis{Min: 1e-4, Max: 2, Log: true,
		Ticks: []figure.Tick{{At: 1e-4, Label: "≤0.01%"}, {At: 0.01, Label: "1%"}, {At: 1, Label: "100%"}}}
	for _, c := range r.curves {
		y.Max = max(y.Max, slices.Max(c.errors))
	}
	chart := r.chart("error against M", y, func(c curve) []float64 { return c.errors })
	for _, c := range r.curves {
		if c.method.IsRandom() {
			guide := c.rootGuide()
			chart.Series, chart.Y.Max = slices.Insert(chart.Series, 0, guide), max(chart.Y.Max, guide.Y[0])
		}
	}
	return chart
}

// rootGuide returns a line with the slope of 1/√M. It runs above the errors, since their curve would hide it.
func (c curve) rootGuide() figure.Series {
	const above = 3
	a := above * stat.GeometricMean(c.errors, nil) * math.Sqrt(stat.GeometricMean(c.sizes, nil))
	guide := figure.Series{Name: "slope 1/√M", X: c.sizes, Ink: figure.Plain, Line: figure.Dotted}
	for _, size := range c.sizes {
		guide.Y = append(guide.Y, a/math.Sqrt(size))
	}
	return guide
}

func (r *result) timeChart() figure.Chart {
	exact := max(r.exactTime, time.Microsecond).Seconds()
	low, high := exact, exact
	for _, c := range r.curves {
		low, high = min(low, slices.Min(c.seconds)), max(high, slices.Max(c.seconds))
	}
	// Whole powers of ten keep the axis still while the timings vary.
	y := figure.Axis{Min: math.Pow(10, math.Floor(math.Log10(max(low, 1e-6)))), Max: math.Pow(10, math.Floor(math.Log10(high))+1), Log: true}
	for tick := time.Microsecond; tick < time.Hour; tick *= 10 {
		y.Ticks = append(y.Ticks, figure.Tick{At: tick.Seconds(), Label: format.Duration(tick)})
	}
	c := r.chart("time against M", y, func(c curve) []float64 { return c.seconds })
	line := figure.Series{Name: "exact fit", X: []float64{c.X.Min, c.X.Max}, Y: []float64{exact, exact},
		Ink: figure.Muted, Line: figure.Dotted}
	c.Series = slices.Insert(c.Series, 0, line)
	return c
}

func (r *result) note(wanted engine.Method) string {
	const fewPoints = 2000
	fit := r.approx.fit
	_, agreement := r.agreement()
	note := fmt.Sprintf("With %s, K is off by %s, and %s.", fit.Features(), r.measured.Percent(), agreement)
	if fit.Model.ApproxSize() < r.asked {
		note = fmt.Sprintf("%s already give K within rounding, so no more are taken.", fit.Features())
	}
	switch {
	case wanted != fit.Model.Approx:
		note += fmt.Sprintf(" There are %s only for %s.", wanted.Title(), strings.Join(wanted.Kernels(), ", "))
	case wanted == engine.Neurons:
		note += " A wider layer comes closer."
	case fit.Data.Train.Len() < fewPoints:
		note += " This saves time only on many points."
	}
	return note
}

func (r *result) table() figure.Table {
	t := figure.Table{Header: []string{"method", "size", "relative_error", "fit_seconds", "exact_fit_seconds"}}
	for _, c := range r.curves {
		for i, size := range c.sizes {
			t.Rows = append(t.Rows, pane.Row(string(c.method), size, c.errors[i], c.seconds[i], r.exactTime.Seconds()))
		}
	}
	return t
}
