package rank

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/figure"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/wording"
)

// bitSteps are the precisions at which the curves have points.
func bitSteps() []int { return []int{24, 32, 40, 53, 64, 80, 96, 113, 128, 160, 192, 256} }

// namedBits are those of float32, float64 and two wider formats. They get ticks and columns.
func namedBits() []int { return []int{24, 53, 80, 113} }

// bitsUpTo returns the steps below last, and last. There are none for zero.
func bitsUpTo(last int) []int {
	if last == 0 {
		return nil
	}
	return append(slices.DeleteFunc(bitSteps(), func(b int) bool { return b >= last }), last)
}

// drawAgainstBits keeps its axes still, so that the curves grow as the bits rise.
func drawAgainstBits(s view) pane.Picture {
	r, t := s.Result, s.Theme
	n, bits := float64(r.points()), r.bits[len(r.bits)-1]
	// The axis runs past the last tick, to leave room for its label.
	chart := figure.Chart{
		X: figure.Axis{Label: "bits", Min: engine.MinBits * 0.93, Max: engine.MaxBits * math.Pow(10, 8/float64(max(s.Area.X-14, 20))), Log: true},
		Y: figure.Axis{Label: "rank", Min: 0, Max: n * 1.15},
	}
	for _, b := range append(namedBits(), 160, engine.MaxBits) {
		chart.X.Ticks = append(chart.X.Ticks, figure.Tick{At: float64(b), Label: strconv.Itoa(b)})
	}
	for _, rank := range []int{0, r.points() / 2, r.points()} {
		chart.Y.Ticks = append(chart.Y.Ticks, figure.Tick{At: float64(rank), Label: strconv.Itoa(rank)})
	}
	chart.Series = []figure.Series{{X: []float64{chart.X.Min, engine.MaxBits}, Y: []float64{n, n}, Ink: figure.Muted, Line: figure.Dotted}}
	chart.Labels = []figure.Label{{X: engine.MinBits, Y: n, Text: "rank = N", Ink: figure.Muted}}

	header := []string{"  kernel", "ceiling"}
	var columns []int
	for at, b := range r.bits {
		if b == bits || slices.Contains(namedBits(), b) {
			columns = append(columns, at)
			header = append(header, strconv.Itoa(b))
		}
	}
	header[2] = "bits=" + header[2]
	rows := [][]string{header}
	for i, c := range r.curves {
		line := figure.Series{Ink: figure.Ink(i), Line: figure.Solid, Mark: figure.Support}
		if s.Paper {
			line.Name = c.Kernel.Brief()
		}
		line.X, line.Y = coordinates(r.bits, c)
		// A low ceiling lies too near zero to be read off the axis.
		if rank, known := r.lastRank(c); known && c.Ceiling.Finite != nil {
			line.EndLabel = strconv.Itoa(rank)
		}
		chart.Series = append(chart.Series, line)
		row := r.rowStart(t, i, line)
		for _, at := range columns {
			row = append(row, rankCell(t, c, at))
		}
		rows = append(rows, row)
	}
	p := pane.Picture{
		Title:  fmt.Sprintf("Rank of K on %d %s", r.points(), r.sample),
		Charts: []figure.Chart{chart}, Below: t.Table(rows, 1, s.Area.X), Facts: r.facts(), Table: r.bitsTable,
	}
	p.Note, p.Warning = r.bitsNotice()
	return p
}

// bitsNotice sets the current kernel against one of the other kind: with a ceiling, or without.
func (r *result) bitsNotice() (note string, warning bool) {
	own := r.curves[r.own]
	if own.Err != nil {
		return wording.Error(own.Err), true
	}
	told := []analysis.RankCurve{own}
	contrast := slices.IndexFunc(r.curves, func(c analysis.RankCurve) bool {
		return c.Err == nil && (c.Ceiling.Finite == nil) != (own.Ceiling.Finite == nil)
	})
	if contrast >= 0 {
		told = append(told, r.curves[contrast])
	}
	bits, ending := r.bits[len(r.bits)-1], ""
	note = fmt.Sprintf("With %d bits, ", bits)
	for i, c := range told {
		rank, known := r.lastRank(c)
		if !known {
			return "The curves fill in as the ranks arrive.", false
		}
		if i > 0 {
			note += ", while "
		}
		note += c.Kernel.Brief() + " " + r.progress(c, rank)
		switch {
		case c.Ceiling.Finite != nil:
		case rank == r.points() && c.Ranks[0].Rank < rank:
			ending = " Only rounding held the rank below N."
		case rank < r.points() && bits < engine.MaxBits:
			ending = " Raise the bits to look for smaller eigenvalues."
		case rank < r.points() && c.Ceiling.Infinite:
			ending = " Other eigenvalues are smaller still, or points repeat."
		}
	}
	return note + "." + ending, false
}

// progress says how a curve came to its last rank.
func (r *result) progress(c analysis.RankCurve, rank int) string {
	first, ceiling := c.Ranks[0].Rank, c.Ceiling.Finite
	full := ceiling != nil && ceiling.IsInt64() && ceiling.Int64() == int64(rank)
	switch {
	case full && first == rank:
		return fmt.Sprintf("stays at its ceiling of %d", rank)
	case full:
		return fmt.Sprintf("stops at its ceiling of %d", rank)
	case rank == r.points() && first < rank:
		return fmt.Sprintf("has climbed to rank N = %d", rank)
	case first < rank:
		return fmt.Sprintf("has climbed to rank %d of %d", rank, r.points())
	}
	return fmt.Sprintf("has rank %d of %d", rank, r.points())
}

func (r *result) bitsTable() figure.Table {
	t := figure.Table{Header: []string{"kernel", "n", "rank", "feature_dimension", "bits"}}
	for _, c := range r.curves {
		for at, rank := range c.Ranks {
			row := pane.Row(c.Kernel.String(), float64(rank.N), float64(rank.Rank))
			t.Rows = append(t.Rows, append(row, figure.Text(c.Ceiling.String()), figure.Number(float64(r.bits[at]))))
		}
	}
	return t
}
