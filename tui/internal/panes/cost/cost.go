// Package cost is the pane that times the current kernel as N grows, and the linear model where the points have coordinates.
package cost

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[pane.None, request, result]{
		Info:     pane.Info{Name: "cost", Title: "Cost", Summary: "time and memory against N"},
		Settings: settings,
		Scope:    func(view) pane.Scope { return pane.Scope{OwnSizes: true, NoScore: true} },
		Needs:    pane.Always[pane.None, result](pane.Model, pane.Exact("Cost times the kernel itself")),
		Request:  newRequest, Run: request.run, Draw: draw,
	})
}

type view = pane.View[pane.None, result]

func settings(view) []pane.Setting {
	return []pane.Setting{{Name: "largest", Label: "largest N", Options: strings.Fields("800 1600 3200 6400 12800"),
		Initial: "3200", Parse: pane.WholeBetween(40, 20_000),
		Help: "Times are measured on one processor, as the best of a few runs. A table goes only as far as its rows."}}
}

type request struct {
	exp     experiment.Experiment
	largest int
}

type result struct{ *analysis.CostCurves }

func newRequest(s view) request {
	return request{s.Experiment, int(s.Number("largest"))}
}

func (r request) run(ctx context.Context, w *analysis.Workspace, show func(*result)) (*result, error) {
	if !r.exp.Machine.Solution().HasSupport {
		r.largest = min(r.largest, engine.MaxGramPoints)
	}
	if w.MaxPoints > 0 {
		r.largest = min(r.largest, w.MaxPoints)
	}
	d, err := w.DataFor(ctx, experiment.Experiment{Source: r.exp.Resized(r.largest), Machine: r.exp.Machine})
	if err != nil {
		return nil, err
	}
	sizes := analysis.CostSizes(d)
	if len(sizes) < 3 {
		return nil, pane.ToRings(fmt.Sprintf("%s has only %d points, too few to show how time grows.", r.exp.Name(), d.Train.Len()))
	}
	curves, err := w.CostCurves(ctx, r.exp, sizes, func(c *analysis.CostCurves) { show(&result{c}) })
	return &result{curves}, err
}

func machineSuffix(m engine.Machine) string {
	if m.Task() == engine.Classification {
		return ""
	}
	return ", " + m.Name()
}

func memoryFor(points int) string { return format.Bytes(8 * float64(points) * float64(points)) }

// timing is one kind of work, for one model.
type timing struct {
	n, seconds []float64
}

// slope is the exponent in time ∝ N^slope, fitted on the four largest sizes, where fixed costs matter least.
func (t timing) slope() float64 {
	var x, y []float64
	for i := max(len(t.n)-4, 0); i < len(t.n); i++ {
		x, y = append(x, math.Log(t.n[i])), append(y, math.Log(t.seconds[i]))
	}
	if len(x) < 2 {
		return math.NaN()
	}
	_, slope := stat.LinearRegression(x, y, nil, false)
	return slope
}

func (t timing) cells() []string {
	slope := "…"
	if len(t.n) > 1 {
		slope = strings.Replace(strconv.FormatFloat(t.slope(), 'f', 1, 64), "-0.0", "0.0", 1)
	}
	return []string{format.Duration(time.Duration(1e9 * t.seconds[len(t.n)-1])), slope}
}

func costNames() [3]string { return [3]string{"Gram", "train", "predict"} }

func (r *result) timing(model, work int) (t timing) {
	for _, c := range r.Costs[model] {
		t.n, t.seconds = append(t.n, float64(c.N)), append(t.seconds, [3]time.Duration{c.Gram, c.Train, c.Predict}[work].Seconds())
	}
	return t
}

// model is how one kernel's times are named and drawn.
type model struct {
	name, heading string
	line          figure.Line
	mark          figure.Mark
}

func draw(s view) pane.Picture {
	r, t := s.Result, s.Theme
	own := len(r.Kernels) - 1 // the linear model comes first, if the data has one
	kernel, reached := experiment.Kernel(r.Kernels[own]), r.Costs[own][len(r.Costs[own])-1]
	models := []model{{"linear", "linear", figure.Dotted, figure.Far},
		{kernel.Brief(), cmp.Or(kernel.Name(), "typed"), figure.Solid, figure.Support}}[1-own:]
	chart := figure.Chart{
		X: figure.Axis{Label: "N", Min: float64(r.Sizes[0]) / 1.1, Max: float64(r.Sizes[len(r.Sizes)-1]) * 1.1, Log: true},
		Y: figure.Axis{Label: "time", Min: math.Inf(1), Log: true},
	}
	for _, n := range r.Sizes {
		chart.X.Ticks = append(chart.X.Ticks, figure.Tick{At: float64(n), Label: strconv.Itoa(n)})
	}
	rows := [][]string{{"N = " + format.Count(reached.N)}}
	for _, m := range models {
		rows[0] = append(rows[0], m.heading, "slope")
	}
	for work, label := range costNames() {
		row := []string{plot.Sample(t, figure.Series{Ink: figure.Ink(work), Mark: figure.Support}) + " " + label}
		for i, m := range models {
			times := r.timing(i, work)
			series := figure.Series{X: times.n, Y: times.seconds, Ink: figure.Ink(work), Line: m.line, Mark: m.mark}
			if s.Paper {
				series.Name = fmt.Sprintf("%s, %s (slope %.1f)", label, m.name, times.slope())
			}
			chart.Series, row = append(chart.Series, series), append(row, times.cells()...)
			chart.Y.Min, chart.Y.Max = min(chart.Y.Min, slices.Min(times.seconds)/1.5), max(chart.Y.Max, slices.Max(times.seconds)*2.5)
		}
		rows = append(rows, row)
	}
	for tick := time.Microsecond; tick < time.Hour; tick *= 10 {
		chart.Y.Ticks = append(chart.Y.Ticks, figure.Tick{At: tick.Seconds(), Label: format.Duration(tick)})
	}
	p := pane.Picture{Title: "Time against N" + machineSuffix(r.Machine), Charts: []figure.Chart{chart},
		Below: t.Table(rows, 1, s.Area.X), Table: r.table}
	p.Facts = []pane.Fact{{Name: "support", Label: "support", Value: fmt.Sprintf("%d / %d", reached.Support, reached.N)}}
	if s.Area.Y >= 13 {
		for _, m := range slices.Backward(models) {
			p.Legend = append(p.Legend, plot.Sample(t, figure.Series{Line: m.line, Ink: figure.Plain})+" "+t.Paint(look.Muted, m.name))
		}
		p.Legend = append(p.Legend, t.Paint(look.Muted, "predict: "+format.Count(analysis.Predictions)+" points"),
			t.Paint(look.Muted, "time ∝ N^slope"))
	}
	contrast := ""
	if len(models) > 1 {
		contrast = "; the linear model needs one weight vector"
	}
	p.Note = fmt.Sprintf("K would take %s here, and %s at N = 100,000. A prediction visits %s%s.",
		memoryFor(reached.N), memoryFor(100_000), format.Plural(reached.Support, "support vector"), contrast)
	if !r.Machine.Solution().HasSupport {
		p.Facts = []pane.Fact{{Name: "support", Label: "points kept", Value: format.Count(reached.N)}}
		p.Note = fmt.Sprintf("%s %s. K takes %s here, and a prediction visits every point.",
			r.Machine, cmp.Or(r.Machine.Solution().Cost, "is solved "+r.Machine.Solution().Method), memoryFor(reached.N))
	}
	return p
}

func (r *result) table() figure.Table {
	t := figure.Table{Header: []string{"kernel", "n", "support_vectors", "gram_seconds", "train_seconds", "predict_seconds", "gram_bytes"}}
	if !r.Machine.Solution().HasSupport {
		t.Header[2] = "points_kept"
	}
	for model, costs := range r.Costs {
		for _, c := range costs {
			n := float64(c.N)
			t.Rows = append(t.Rows, pane.Row(r.Kernels[model], n, float64(c.Support), c.Gram.Seconds(), c.Train.Seconds(),
				c.Predict.Seconds(), 8*n*n))
		}
	}
	return t
}
