package features

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

// drawPieces counts the coordinates of a kernel on text, and those that it avoids.
func (r result) drawPieces(s view) pane.Picture {
	first := r.Texts[0]
	p := pane.Picture{Title: "Coordinates of " + r.Kernel.Brief(), Note: piecesNotice(first), Table: r.piecesTable}
	if len(r.growth) > 0 {
		p.Charts = []figure.Chart{piecesChart(r.growth, first)}
		p.Legend = plot.Legend(s.Theme, p.Charts)
	}
	if s.InStep {
		p.Facts = []pane.Fact{
			{Name: "size", Label: "possible", Value: first.Dimension().Brief()},
			{Name: "used", Label: "occur", Value: format.Count(first.Used)},
			{Name: "per-text", Label: "in one text", Value: format.Brief(first.PerText)},
		}
		return p
	}
	rows := [][]string{{"pieces", "possible", "occur", "a text"}}
	for _, space := range r.Texts[:min(len(r.Texts), 4)] {
		rows = append(rows, []string{space.Kernel.Brief(), space.Dimension().Brief(), format.Count(space.Used), format.Brief(space.PerText)})
	}
	p.Below = s.Theme.Table(rows, 1, s.Area.X)
	return p
}

func piecesNotice(s engine.TextSpace) string {
	own := format.Count(int(math.Round(s.PerText)))
	switch {
	case s.Possible == nil:
		return fmt.Sprintf("Every possible word is a coordinate, and they have no end. "+
			"These texts use %s, and the kernel visits only the %s or so of one text.", format.Count(s.Used), own)
	case s.Gapped:
		return fmt.Sprintf("Each of the %s subsequences is a coordinate, and dynamic programming needs no list of them. "+
			"The other counts leave out pieces with gaps.", s.Dimension().Brief())
	}
	avoided := engine.Dimension{Finite: new(big.Int).Sub(s.Possible, big.NewInt(int64(math.Round(s.PerText))))}
	return fmt.Sprintf("%s make %s possible pieces, each a coordinate. The kernel visits the %s or so in one text, and avoids the other %s.",
		format.Plural(s.Alphabet, "character"), s.Dimension().Brief(), own, avoided.Brief())
}

func possible(s engine.TextSpace) float64 {
	if s.Possible == nil {
		return math.Inf(1)
	}
	size, _ := s.Possible.Float64()
	return size
}

// piecesChart draws the counts against the length of a piece, and marks the present kernel.
func piecesChart(growth []engine.TextSpace, present engine.TextSpace) figure.Chart {
	chart := figure.Chart{X: figure.Axis{Label: "k", Min: 0.7, Max: float64(len(growth)) + 0.3},
		Y: figure.Axis{Label: "pieces", Min: 1, Max: 10, Log: true}}
	for i, name := range []string{"possible", "occur", "in one text"} {
		line := figure.Series{Name: name, Ink: figure.Ink(i), Line: figure.Solid, Mark: figure.Point}
		for at, space := range growth {
			count := max([...]float64{possible(space), float64(space.Used), space.PerText}[i], 1)
			line.X, line.Y = append(line.X, float64(at+1)), append(line.Y, count)
			chart.Y.Max = max(chart.Y.Max, 2*count)
		}
		chart.Series = append(chart.Series, line)
	}
	if params := present.Kernel.Params(); params != nil && int(params[0].Value) <= len(growth) {
		chart.Series = append(chart.Series,
			figure.Series{X: []float64{params[0].Value}, Y: []float64{max(possible(present), 1)}, Ink: figure.Accent, Mark: figure.Star})
	}
	return chart
}

func (r result) piecesTable() figure.Table {
	t := figure.Table{Header: []string{"kernel", "possible", "occur", "in_one_text"}}
	for _, s := range slices.Concat(r.Texts, r.growth) {
		t.Rows = append(t.Rows, []figure.Cell{figure.Text(s.Kernel.String()), figure.Text(s.Dimension().String()),
			figure.Number(s.Used), figure.Number(s.PerText)})
	}
	return t
}

func (r request) pieceGrowth(ctx context.Context, w *analysis.Workspace) (growth []engine.TextSpace, err error) {
	const longest = 12
	for k := 1; k <= longest; k++ {
		f, err := w.Features(ctx, r.source, fmt.Sprintf("kmer(k=%d)", k))
		if err != nil {
			return nil, err
		}
		growth = append(growth, f.Texts...)
	}
	return growth, nil
}
