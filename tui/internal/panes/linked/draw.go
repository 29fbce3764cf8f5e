package linked

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/plot"
)

func draw(s view) pane.Picture {
	r, t := s.Result, s.Theme
	layout := places(s)
	areas := plot.Places(layout, s.ChartArea(0))
	charts := []figure.Chart{r.plane, r.matrixChart(s), r.spectrumChart(s)}[:len(layout)]
	for i := range charts {
		charts[i].Place = layout[i].Place
	}
	if !s.Paper {
		charts = plot.WithoutThinBands(charts, areas[planeChart].Dy())
		charts[matrixChart].Heat.NoScale = true // the room goes to the matrix, and the legend has its colours
	}
	p := pane.Picture{Title: "One kernel, three views", Charts: charts, Note: r.note(), Scored: !r.prior, Table: r.table}
	if showsDraws(s) {
		p.Title = "K, and the draws that it gives"
	}
	if showsDraws(s) && !r.prior && !s.Paper && r.matrix.Lit == 0 {
		p.Note = "The points hold these draws close to f. Press v for the prior's draws, which K alone shapes."
	}
	named := charts[planeChart]
	if s.Area.X < 70 { // one row names the classes, and the Boundary pane has the rest
		named.Series = slices.DeleteFunc(slices.Clone(named.Series), func(s figure.Series) bool {
			return r.fit.Experiment.Classifies() && r.matrix.Lit == 0 && !s.IsClass()
		})
	}
	p.Legend = append([]string{r.colourKey(t)}, plot.Legend(t, []figure.Chart{named})...) // away from the spectrum's ticks
	return p
}

func (r *result) colourKey(t *look.Theme) string {
	h := &r.matrix
	key := t.Paint(look.Muted, "k: "+format.Brief(h.Min)+" ")
	for _, v := range floats.Span(make([]float64, 4), h.Min, h.Max) {
		key += plot.HeatSample(t, h, v)
	}
	return key + t.Paint(look.Muted, " "+format.Brief(h.Max))
}

func (r *result) matrixChart(s view) figure.Chart {
	side := figure.Axis{Max: float64(r.matrix.W), Hidden: true}
	c := figure.Chart{Title: "Gram matrix K", X: side, Y: side, Equal: true, Heat: new(r.matrix)}
	if r.matrix.Lit > 0 {
		c.Title = "K, " + r.gram.Data.Row(r.gram.Rows[r.matrix.Lit-1]) + " lit"
	} else if r.prior {
		c.Title = "K along the line"
	}
	if r.matrix.Lit > 0 && !s.Theme.Tints && !s.Paper { // shades alone would not show the row
		at := float64(r.matrix.Lit) - 0.5
		c.Series = []figure.Series{{X: []float64{at}, Y: []float64{side.Max - at}, Ink: figure.Plain, Mark: figure.Cursor}}
	}
	return c
}

// spectrumChart has the same axes for any kernel with values up to 1, so that only the curve moves with γ.
// The shade ends at the rank, where the eigenvalues sink into rounding.
func (r *result) spectrumChart(s view) figure.Chart {
	n := r.fit.Data.Train.Len()
	c := figure.Chart{Title: "spectrum …", X: figure.Axis{Min: 1, Max: float64(n)}, Y: figure.Axis{Min: 1e-13, Max: float64(n), Log: true}}
	c.X.Ticks = []figure.Tick{{At: 1, Label: "1"}, {At: float64(n), Label: format.Count(n)}}
	c.Y.Hidden = s.Area.X < 70
	if r.spectrum == nil {
		return c
	}
	values := r.spectrum.Eigenvalues
	c.Title = "spectrum: rank " + format.Count(r.spectrum.Rank)
	c.Y.Max = max(c.Y.Max, values[0])
	c.Y.Min = 1e-15 * c.Y.Max
	curve, negative := figure.Series{Ink: figure.Accent, Line: figure.Solid}, figure.Series{Ink: figure.Bad, Line: figure.Solid}
	shade := figure.Band{Ink: figure.Accent}
	for i, v := range values {
		x := float64(i + 1)
		if v < -r.spectrum.Tolerance {
			negative.X, negative.Y = append(negative.X, x), append(negative.Y, -v)
			continue
		}
		if v > r.spectrum.Tolerance {
			shade.X, shade.Low, shade.High = append(shade.X, x), append(shade.Low, c.Y.Min), append(shade.High, v)
		} else {
			v = c.Y.Min
		}
		curve.X, curve.Y = append(curve.X, x), append(curve.Y, v)
	}
	c.Bands, c.Series = []figure.Band{shade}, []figure.Series{curve, negative}
	return c
}

func (r *result) note() string {
	n := r.fit.Data.Train.Len()
	switch {
	case r.prior:
		return "Where K is bright, two places must get similar heights. A wide bright band gives smooth draws, and a narrow one rough draws."
	case r.matrix.Lit > 0:
		return "One row of K is this point's likeness to all the others. The machine sees only K."
	case r.spectrum != nil && r.spectrum.Verdict == engine.Refuted:
		return "K has negative eigenvalues, drawn in red at their size, so this is no valid kernel."
	}
	// OffDiagonal adds up likenesses from 0 to 1, so it counts the points that are wholly alike.
	alike := r.gram.OffDiagonal * float64(n-1) / float64(max(len(r.gram.Rows)-1, 1))
	note := fmt.Sprintf("Each point is like about %s of the other %s.", format.Count(int(alike+0.5)), format.Count(n-1))
	switch {
	case r.spectrum == nil:
		return note
	case alike < 1:
		return note + " So K is nearly the identity, and the model learns the points one by one."
	}
	return note + fmt.Sprintf(" K has rank %s: that many directions can shape the fit.", format.Count(r.spectrum.Rank))
}

// table has the spectrum, or K where that is not drawn. Boundary and Gram have the other numbers.
func (r *result) table() figure.Table {
	t := figure.Table{Header: []string{"index", "eigenvalue"}}
	if r.spectrum == nil {
		t.Header = []string{"row", "column", "k"}
		for i, v := range r.matrix.Values {
			t.Rows = append(t.Rows, []figure.Cell{figure.Number(i/r.matrix.W + 1), figure.Number(i%r.matrix.W + 1), figure.Number(v)})
		}
		return t
	}
	for i, v := range r.spectrum.Eigenvalues {
		t.Rows = append(t.Rows, []figure.Cell{figure.Number(i + 1), figure.Number(v)})
	}
	return t
}
