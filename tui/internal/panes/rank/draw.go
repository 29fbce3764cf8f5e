package rank

import (
	"fmt"
	"math"
	"strconv"

	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
	"kernellab/tui/internal/wording"
)

func draw(s view) pane.Picture {
	if s.Result.bits != nil {
		return drawAgainstBits(s)
	}
	return drawAgainstSize(s)
}

func drawAgainstSize(s view) pane.Picture {
	r, t := s.Result, s.Theme
	first, last := float64(r.sizes[0]), float64(r.sizes[len(r.sizes)-1])
	top := last
	if last > 3200 { // only kernels of low rank are computed that far
		top = 3000
	}
	// Beside a lesson's card a long table would take the chart's rows, so the curves carry their last ranks.
	labelRanks, labelWidth := s.InStep && s.Area.Y < len(r.curves)+13, 16.0
	if s.Theme.ASCII {
		labelWidth += 4 // γ is spelled out
	}
	if labelRanks {
		labelWidth += 8
	}
	chart := figure.Chart{
		X: figure.Axis{Label: "N", Min: first / 1.1, Max: last * 1.1 * math.Pow(max(last/first, 2), labelWidth/float64(s.Area.X-8)), Log: true},
		Y: figure.Axis{Label: "rank", Min: r.lowest() * 0.8, Max: top * 1.25, Log: true},
	}
	if s.Paper {
		chart.X.Max = last * math.Pow(max(last/first, 2), 0.15)
	}
	header := []string{"  kernel", "ceiling"}
	for _, n := range r.sizes {
		chart.X.Ticks, header = append(chart.X.Ticks, figure.Tick{At: float64(n), Label: strconv.Itoa(n)}), append(header, strconv.Itoa(n))
	}
	header[2] = "N=" + header[2]
	chart.Series = []figure.Series{{Name: "rank = N", X: []float64{first / 1.1, last}, Y: []float64{first / 1.1, last},
		Ink: figure.Muted, Line: figure.Dotted}}
	rows := [][]string{header}
	var own figure.Series
	for i, c := range r.curves {
		line := figure.Series{Ink: figure.Ink(i), Line: figure.Solid, Mark: figure.Support, EndLabel: c.Kernel.Brief()}
		line.X, line.Y = coordinates(r.sizes, c)
		if labelRanks && len(c.Ranks) > 0 {
			line.EndLabel += ": " + format.Count(c.Ranks[len(c.Ranks)-1].Rank)
		}
		row := r.rowStart(t, i, line)
		for at := range r.sizes {
			row = append(row, rankCell(t, c, at))
		}
		if c.Ceiling.Finite != nil {
			height, _ := c.Ceiling.Finite.Float64()
			ceiling := figure.Series{Name: "ceiling", X: []float64{chart.X.Min, last * 1.1}, Y: []float64{height, height}}
			ceiling.Ink, ceiling.Line = line.Ink, figure.Dotted
			chart.Series = append(chart.Series, ceiling)
		}
		rows = append(rows, row)
		if i == r.own {
			own = line
		} else {
			chart.Series = append(chart.Series, line)
		}
	}
	chart.Series = append(chart.Series, own) // on top
	if s.Area.Y < len(rows)+14 {
		chart.Series = append(chart.Series,
			figure.Series{X: []float64{chart.X.Min}, Y: []float64{top}, Ink: figure.Muted, EndLabel: "dots: rank = N"})
	}
	p := pane.Picture{Title: "Rank of K on " + r.sample, Charts: []figure.Chart{chart}, Facts: r.facts(), Table: r.table}
	p.Note, p.Warning = r.notice()
	switch table := t.Table(rows, 1, s.Area.X); {
	case labelRanks:
	case s.Area.Y >= len(table)+14:
		p.Below, p.Legend = table, plot.Legend(t, p.Charts)
	case s.Area.Y >= len(table)+10: // with fewer rows, the curves would lie on each other
		p.Below = table
	default:
		// The current kernel's numbers matter most.
		p.Below = []string{table[0], table[1+r.own]}
	}
	return p
}

// coordinates returns the known ranks of a curve, each with its step.
func coordinates(steps []int, c analysis.RankCurve) (x, y []float64) {
	for at, rank := range c.Ranks {
		x = append(x, float64(steps[at]))
		y = append(y, float64(rank.Rank))
	}
	return x, y
}

// rowStart returns the name and the ceiling of curve i, for the table.
func (r *result) rowStart(t *look.Theme, i int, line figure.Series) []string {
	c, role := r.curves[i], look.Plain
	if i == r.own {
		role = look.Accent
	}
	return []string{plot.Sample(t, line) + " " + t.Paint(role, c.Kernel.Brief()), c.Ceiling.Brief()}
}

func rankCell(t *look.Theme, c analysis.RankCurve, at int) string {
	switch {
	case at < len(c.Ranks):
		return strconv.Itoa(c.Ranks[at].Rank)
	case c.Err != nil:
		return t.Paint(look.Warn, "–")
	}
	return t.Paint(look.Muted, "…")
}

// facts describes the end of the current kernel's curve.
func (r *result) facts() []pane.Fact {
	c, value := r.curves[r.own], "…"
	if rank, known := r.lastRank(c); known {
		value = format.Count(rank) + " of " + format.Count(r.points())
	} else if c.Err != nil {
		value = "–"
	}
	return []pane.Fact{
		{Name: "rank", Label: "rank", Value: value},
		{Name: "ceiling", Label: "ceiling", Value: c.Ceiling.Brief()},
	}
}

func (r *result) lowest() float64 {
	low := 5
	for _, c := range r.curves {
		if len(c.Ranks) > 0 {
			low = min(low, max(c.Ranks[0].Rank, 1))
		}
	}
	return float64(low)
}

func (r *result) notice() (note string, warning bool) {
	c := r.curves[r.own]
	if c.Err != nil {
		return wording.Error(c.Err), true
	}
	if len(c.Ranks) < len(r.sizes) {
		return "The curves fill in as the ranks arrive.", false
	}
	name, n, rank := c.Kernel.Brief(), r.sizes[len(r.sizes)-1], c.Ranks[len(c.Ranks)-1].Rank
	_, proved := c.Kernel.Proof()
	switch ceiling := c.Ceiling.Finite; {
	case rank == n:
		note = fmt.Sprintf("With %s all %d points still add a dimension each: the rank is N.", name, n)
	case ceiling != nil && ceiling.IsInt64() && ceiling.Int64() == int64(rank):
		note = fmt.Sprintf("%s stops at rank %d however many points are added: its feature space has just %d dimensions.", name, rank, rank)
	case ceiling != nil:
		note = fmt.Sprintf("%s reaches rank %d, under its ceiling of %s: at this tolerance these points do not fill its feature space.",
			name, rank, c.Ceiling.Brief())
	case c.Ceiling.Infinite:
		note = fmt.Sprintf("%s has no ceiling, yet only %d of %s eigenvalues are above the tolerance. Raise the bits to see more of them.",
			name, rank, format.Count(n))
	case proved:
		note = fmt.Sprintf("%s has numerical rank %d at N = %s; its feature space has at least that many dimensions.",
			name, rank, format.Count(n))
	default:
		note = fmt.Sprintf("%s is not a proved kernel. "+
			"The symmetric part of its K has numerical rank %d at N = %s, negative eigenvalues included.", name, rank, format.Count(n))
	}
	for _, other := range r.curves {
		if other.Err != nil {
			return note + " A dash is past the limits.", false
		}
	}
	return note, false
}

func (r *result) table() figure.Table {
	t := figure.Table{Header: []string{"kernel", "n", "rank", "feature_dimension"}}
	for _, c := range r.curves {
		for at, rank := range c.Ranks {
			t.Rows = append(t.Rows, append(pane.Row(c.Kernel.String(), float64(r.sizes[at]), float64(rank.Rank)), figure.Text(c.Ceiling.String())))
		}
	}
	return t
}
