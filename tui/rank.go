package tui

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/sched"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/plot"
)

// rankPane follows the Gram matrix's rank as points are added.
type rankPane struct{}

func (rankPane) name() string { return "rank" }

func (rankPane) bindings() []binding { return nil }

func (rankPane) settings(s scene) []setting {
	return []setting{
		{name: "sample", label: "sample", options: []string{"normal", "data"}, help: "Standard-normal points, or the current data."},
		{name: "dim", label: "dimension", options: strings.Fields("1 2 3 4 5 10 20"), initial: "2", parse: wholeBetween(1, 100),
			hidden: s.view["rank.sample"] == "data", help: "The coordinates of each point. A polynomial's ceiling rises with it."},
		{name: "largest", label: "largest N", options: strings.Fields("100 200 400 800 1600 3200 4000 20000 100000"), initial: "800", parse: wholeBetween(10, 100_000),
			help: "Proved kernels of low rank reach 100,000 points without ever forming K."},
		toleranceSetting(),
		{name: "others", label: "beside", options: []string{"five", "none"}, help: "The five reference kernels beside the current one, or none."},
	}
}

type rankRequest struct {
	source    experiment.Source     // at the largest size
	exp       experiment.Experiment // whose data settles an automatic γ
	others    bool
	tolerance float64
}

type rankResult struct {
	answer
	sample string
	sizes  []int
	curves []rankCurve // the current kernel's is last, unless it is one of the others
	own    int
}

type rankCurve struct {
	kernel  engine.Kernel
	ceiling engine.Dimension
	ranks   []int // so far
	err     error
}

func (rankPane) request(s scene) request {
	largest := int(s.number("largest"))
	source := experiment.Normal(largest, int(s.number("dim")), s.exp.Seed)
	if s.get("sample") == "data" {
		source = s.exp.Resized(largest)
	}
	return rankRequest{source, experiment.Experiment{Source: s.exp.Source, Kernel: s.exp.Kernel}, s.get("others") == "five", s.number("tolerance")}
}

func (r rankRequest) run(ctx context.Context, b *experiment.Bench, show func(result)) (result, error) {
	k, _, err := b.Resolve(ctx, r.exp.Source, r.exp.Kernel)
	if err != nil {
		return nil, err
	}
	d, err := b.Data(ctx, r.source)
	if err != nil {
		return nil, err
	}
	var specs []string
	if r.others {
		specs = experiment.RankKernels()
	}
	if !slices.Contains(specs, k.String()) {
		specs = append(specs, k.String())
	}
	dim := d.Train.X.Dim
	out := rankResult{sample: fmt.Sprintf("%s points, D = %d", r.source.Name(), dim), sizes: experiment.RankSizes(d.Train.Len()), own: slices.Index(specs, k.String())}
	for _, spec := range specs {
		out.curves = append(out.curves, rankCurve{kernel: kernelOf(spec), ceiling: kernelOf(spec).Dimension(dim)})
	}
	// The work grows about as fast as N, and the current kernel goes first.
	whole, done := 0.0, 0.0
	for _, n := range out.sizes {
		whole += float64(n * len(specs))
	}
	for _, n := range out.sizes {
		for turn := range specs {
			at := (out.own + turn) % len(specs)
			out.curves = slices.Clone(out.curves)
			c, stage := &out.curves[at], sched.Stage(ctx, done/whole, (done+float64(n))/whole)
			if done += float64(n); c.err != nil {
				continue
			}
			rank, err := b.Rank(stage, r.source, specs[at], n, r.tolerance)
			if stopped := sched.Checkpoint(ctx); stopped != nil {
				return nil, stopped
			}
			if c.err = err; err == nil {
				c.ranks = append(slices.Clip(c.ranks), rank.Rank)
			}
			// With the smallest sizes alone, a held key would show little but empty axes.
			if sched.Report(ctx, done/whole); n >= min(out.sizes[len(out.sizes)-1]/2, 400) && (n > 400 || turn == len(specs)-1) {
				show(new(out))
			}
		}
	}
	return &out, nil
}

func (rankPane) draw(s scene, latest result) picture {
	r, t := latest.(*rankResult), s.theme
	first, last := float64(r.sizes[0]), float64(r.sizes[len(r.sizes)-1])
	top := last
	if last > 3200 {
		top = 3000
	}
	chart := figure.Chart{
		X: figure.Axis{Label: "N", Min: first / 1.1, Max: last * 1.1 * math.Pow(max(last/first, 2), 16/float64(s.area.X-8)), Log: true},
		Y: figure.Axis{Label: "rank", Min: r.lowest() * 0.8, Max: top * 1.25, Log: true},
	}
	if s.paper {
		chart.X.Max = last * math.Pow(max(last/first, 2), 0.15)
	}
	header := []string{"  kernel", "ceiling"}
	for _, n := range r.sizes {
		chart.X.Ticks, header = append(chart.X.Ticks, figure.Tick{At: float64(n), Label: strconv.Itoa(n)}), append(header, strconv.Itoa(n))
	}
	header[2] = "N=" + header[2]
	chart.Series = []figure.Series{{Name: "rank = N", X: []float64{first / 1.1, last}, Y: []float64{first / 1.1, last}, Ink: figure.Muted, Line: figure.Dotted}}
	rows := [][]string{header}
	var own figure.Series
	for i, c := range r.curves {
		line := figure.Series{Ink: figure.Ink(i), Line: figure.Solid, Mark: figure.Support, EndLabel: nickname(c.kernel)}
		role := look.Plain
		if i == r.own {
			role = look.Accent
		}
		row := []string{plot.Sample(t, line) + " " + t.Paint(role, nickname(c.kernel)), dimension(c.ceiling)}
		for at, n := range r.sizes {
			switch {
			case at < len(c.ranks):
				line.X, line.Y, row = append(line.X, float64(n)), append(line.Y, float64(c.ranks[at])), append(row, strconv.Itoa(c.ranks[at]))
			case c.err != nil:
				row = append(row, t.Paint(look.Warn, "–"))
			default:
				row = append(row, t.Paint(look.Muted, "…"))
			}
		}
		if c.ceiling.Finite != nil {
			height, _ := c.ceiling.Finite.Float64()
			chart.Series = append(chart.Series, figure.Series{Name: "ceiling", X: []float64{chart.X.Min, last * 1.1}, Y: []float64{height, height}, Ink: line.Ink, Line: figure.Dotted})
		}
		if rows = append(rows, row); i == r.own {
			own = line
		} else {
			chart.Series = append(chart.Series, line)
		}
	}
	chart.Series = append(chart.Series, own) // on top, and first to be labelled
	if s.area.Y < len(rows)+14 {
		chart.Series = append(chart.Series, figure.Series{X: []float64{chart.X.Min}, Y: []float64{top}, Ink: figure.Muted, EndLabel: "dots: rank = N"})
	}
	p := picture{title: "Rank of K on " + r.sample, charts: []figure.Chart{chart}, table: r.table}
	p.note, p.warning = r.notice()
	switch table := t.Table(rows, 1, s.area.X); {
	case s.area.Y >= len(table)+14:
		p.below, p.legend = table, plot.Legend(t, p.charts)
	case s.area.Y >= len(table)+6:
		p.below = table
	default:
		// The current kernel's numbers matter most.
		p.below = []string{table[0], table[1+r.own]}
	}
	return p
}

func (r *rankResult) lowest() float64 {
	low := 5
	for _, c := range r.curves {
		if len(c.ranks) > 0 {
			low = min(low, max(c.ranks[0], 1))
		}
	}
	return float64(low)
}

func (r *rankResult) notice() (note string, warning bool) {
	c := r.curves[r.own]
	if c.err != nil {
		return sentence(c.err.Error()), true
	}
	if len(c.ranks) < len(r.sizes) {
		return "The curves fill in as the ranks arrive.", false
	}
	name, n, rank := nickname(c.kernel), r.sizes[len(r.sizes)-1], c.ranks[len(c.ranks)-1]
	_, proved := c.kernel.Proof()
	switch ceiling := c.ceiling.Finite; {
	case rank == n:
		note = fmt.Sprintf("With %s all %d points still add a dimension each: the rank is N.", name, n)
	case ceiling != nil && ceiling.IsInt64() && ceiling.Int64() == int64(rank):
		note = fmt.Sprintf("%s stops at rank %d however many points are added: its feature space has just %d dimensions.", name, rank, rank)
	case ceiling != nil:
		note = fmt.Sprintf("%s reaches rank %d, under its ceiling of %s: at this tolerance these points do not fill its feature space.", name, rank, dimension(c.ceiling))
	case c.ceiling.Infinite:
		note = fmt.Sprintf("%s has no ceiling, yet only %d of %s eigenvalues clear the tolerance. Move that, and this rank moves; a polynomial's stays.", name, rank, count(n))
	case proved:
		note = fmt.Sprintf("%s has numerical rank %d at N = %s; its feature space has at least that many dimensions.", name, rank, count(n))
	default:
		note = fmt.Sprintf("%s is not a proved kernel. The symmetric part of its K has numerical rank %d at N = %s, negative eigenvalues included.", name, rank, count(n))
	}
	for _, other := range r.curves {
		if other.err != nil {
			return note + " A dash is past the limits.", false
		}
	}
	return note, false
}

func (r *rankResult) table() figure.Table {
	t := figure.Table{Header: []string{"kernel", "n", "rank", "feature_dimension"}}
	for _, c := range r.curves {
		for at, rank := range c.ranks {
			t.Rows = append(t.Rows, append(numberRow(c.kernel.String(), float64(r.sizes[at]), float64(rank)), figure.Text(c.ceiling.String())))
		}
	}
	return t
}
