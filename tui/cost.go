package tui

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

	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/sched"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/plot"
)

// costPane times the linear model and the current kernel as N grows.
type costPane struct{}

func (costPane) name() string { return "cost" }

func (costPane) bindings() []binding { return nil }

func (costPane) settings(scene) []setting {
	return []setting{{name: "largest", label: "largest N", options: strings.Fields("800 1600 3200 6400 12800"), initial: "3200", parse: wholeBetween(40, 20_000),
		help: "Times are measured on one processor, as the best of a few runs. A table goes only as far as its rows."}}
}

type costRequest struct {
	exp     experiment.Experiment
	largest int
}

type costResult struct {
	answer
	kernels [2]string
	sizes   []int
	costs   [2][]experiment.Cost // the linear model's, and the kernel's
}

func (costPane) request(s scene) request {
	return costRequest{s.exp, int(s.number("largest"))}
}

func (r costRequest) run(ctx context.Context, b *experiment.Bench, show func(result)) (result, error) {
	k, _, err := b.Resolve(ctx, r.exp.Source, r.exp.Kernel)
	if err != nil {
		return nil, err
	}
	d, err := b.Data(ctx, r.exp.Resized(r.largest))
	if err != nil {
		return nil, err
	}
	out := costResult{kernels: [2]string{"linear", k.String()}}
	for n := d.Train.Len(); len(out.sizes) < 6 && n >= max(10, 2*len(d.Train.Classes)); n /= 2 {
		out.sizes = slices.Insert(out.sizes, 0, n)
	}
	if len(out.sizes) < 3 && d.NoLabel == nil {
		return nil, toRings(fmt.Sprintf("%s has only %d points, too few to show how time grows.", r.exp.Name(), d.Train.Len()))
	}
	for _, n := range out.sizes {
		for i, spec := range out.kernels {
			e := r.exp
			e.Kernel = spec
			cost, err := b.Cost(sched.WithProgress(ctx, nil), e, n)
			if err != nil {
				return nil, err
			}
			out.costs[i] = append(slices.Clip(out.costs[i]), cost)
		}
		sched.Report(ctx, float64(n)/float64(d.Train.Len()))
		show(new(out))
	}
	if out.costs[0] == nil {
		return nil, toRings(sentence(d.NoLabel.Error()))
	}
	return &out, nil
}

// timing is one kind of work, for one of the two models.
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
	return []string{duration(time.Duration(1e9 * t.seconds[len(t.n)-1])), slope}
}

func costNames() [3]string { return [3]string{"Gram", "train", "predict"} }

func (r *costResult) timing(model, work int) (t timing) {
	for _, c := range r.costs[model] {
		t.n, t.seconds = append(t.n, float64(c.N)), append(t.seconds, [3]time.Duration{c.Gram, c.Train, c.Predict}[work].Seconds())
	}
	return t
}

func (costPane) draw(s scene, latest result) picture {
	r, t := latest.(*costResult), s.theme
	name, reached := nickname(kernelOf(r.kernels[1])), r.costs[1][len(r.costs[1])-1]
	chart := figure.Chart{
		X: figure.Axis{Label: "N", Min: float64(r.sizes[0]) / 1.1, Max: float64(r.sizes[len(r.sizes)-1]) * 1.1, Log: true},
		Y: figure.Axis{Label: "time", Min: math.Inf(1), Log: true},
	}
	for _, n := range r.sizes {
		chart.X.Ticks = append(chart.X.Ticks, figure.Tick{At: float64(n), Label: strconv.Itoa(n)})
	}
	rows := [][]string{{"N = " + count(reached.N), "linear", "slope", cmp.Or(kernelOf(r.kernels[1]).Name(), "typed"), "slope"}}
	for work, label := range costNames() {
		row := []string{plot.Sample(t, figure.Series{Ink: figure.Ink(work), Mark: figure.Support}) + " " + label}
		for model, line := range []figure.Line{figure.Dotted, figure.Solid} {
			times := r.timing(model, work)
			series := figure.Series{X: times.n, Y: times.seconds, Ink: figure.Ink(work), Line: line, Mark: []figure.Mark{figure.Far, figure.Support}[model]}
			if s.paper {
				series.Name = fmt.Sprintf("%s, %s (slope %.1f)", label, []string{"linear", name}[model], times.slope())
			}
			chart.Series, row = append(chart.Series, series), append(row, times.cells()...)
			chart.Y.Min, chart.Y.Max = min(chart.Y.Min, slices.Min(times.seconds)/1.5), max(chart.Y.Max, slices.Max(times.seconds)*2.5)
		}
		rows = append(rows, row)
	}
	for tick := time.Microsecond; tick < time.Hour; tick *= 10 {
		chart.Y.Ticks = append(chart.Y.Ticks, figure.Tick{At: tick.Seconds(), Label: duration(tick)})
	}
	p := picture{title: "Time against N", charts: []figure.Chart{chart}, below: t.Table(rows, 1, s.area.X), table: r.table}
	if s.area.Y >= 13 {
		key := func(line figure.Line, text string) string {
			return plot.Sample(t, figure.Series{Line: line, Ink: figure.Plain}) + " " + t.Paint(look.Muted, text)
		}
		p.legend = []string{key(figure.Solid, name), key(figure.Dotted, "linear"), t.Paint(look.Muted, "predict: "+count(experiment.Predictions)+" points"), t.Paint(look.Muted, "time ∝ N^slope")}
	}
	p.note = fmt.Sprintf("K would take %s here, and %s at N = 100,000. A prediction visits %s; the linear model needs one weight vector.",
		memoryFor(reached.N), memoryFor(100_000), plural(reached.Support, "support vector"))
	return p
}

func (r *costResult) table() figure.Table {
	t := figure.Table{Header: []string{"kernel", "n", "support_vectors", "gram_seconds", "train_seconds", "predict_seconds", "gram_bytes"}}
	for model, costs := range r.costs {
		for _, c := range costs {
			n := float64(c.N)
			t.Rows = append(t.Rows, numberRow(r.kernels[model], n, float64(c.Support), c.Gram.Seconds(), c.Train.Seconds(), c.Predict.Seconds(), 8*n*n))
		}
	}
	return t
}
