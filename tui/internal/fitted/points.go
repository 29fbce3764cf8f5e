package fitted

import (
	"kernellab/internal/analysis"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/figure"
)

// The inks of the points.
const (
	pointInk   = figure.Ink(0)
	supportInk = figure.Ink(1)
	heldOutInk = figure.Ink(3)
)

// roomFor reports whether so many points can have a glyph each, and leave f in sight.
func (p *Plot) roomFor(points int) bool {
	cells := p.Cells()
	if p.Novelty() && p.Kind == Surface {
		return 2*points <= cells.X*cells.Y // there the points are the picture
	}
	return 12*points <= cells.X*cells.Y
}

// series returns points with a mark, or as dots where they are too many for it.
func (p *Plot) series(name string, at geometry.Places, ink figure.Ink, mark figure.Mark) figure.Series {
	if !p.roomFor(len(at.X)) {
		mark = figure.Dot
	}
	return figure.Series{Name: name, X: at.X, Y: at.Y, Ink: ink, Mark: mark}
}

// Outliers returns the training rows that a one-class model leaves outside its region.
func (p *Plot) Outliers() (rows []int) {
	if !p.Novelty() {
		return nil
	}
	alpha := analysis.Alphas(p.Fit.Result, p.Data.Train.Len())
	for row, class := range p.Fit.Train.Class {
		// Until the solver ends, the points on the boundary fall on either side of it by chance.
		if class == 0 && (p.Fit.Converged || alpha[row] >= 1) {
			rows = append(rows, row)
		}
	}
	return rows
}

// scatter returns the training points, then the support vectors, then the outliers, so that the rarer lie on top.
func (p *Plot) scatter() []figure.Series {
	const plain, support, outlier = 0, 1, 2
	group, dual := make([]int, len(p.Places.X)), p.Fit.Experiment.Machine.Solution().HasSupport
	if dual {
		for _, row := range p.Fit.Rows {
			group[row] = support
		}
	}
	for _, row := range p.Outliers() {
		group[row] = outlier
	}
	if p.key.Marked > 0 {
		group = group[:min(p.key.Marked, len(group))]
	}
	var at [3]geometry.Places
	for row, g := range group {
		at[g].X, at[g].Y = append(at[g].X, p.Places.X[row]), append(at[g].Y, p.Places.Y[row])
	}
	points := p.series("points", at[plain], pointInk, figure.Point)
	vectors := p.series("support vector", at[support], supportInk, figure.Support)
	if p.Kind == Surface && !p.Novelty() {
		points.Ink = figure.Plain // the colours under them have a meaning of their own
		vectors.Ink = figure.Accent
	}
	switch {
	case p.Novelty():
		points.Name = "inside"
		outliers := figure.Series{Name: "outlier", X: at[outlier].X, Y: at[outlier].Y, Ink: figure.Bad, Mark: figure.Mistake}
		return []figure.Series{points, vectors, outliers}
	case dual:
		points.Name = "α = 0"
		if p.Fit.Converged {
			points.Name = "in the tube"
		}
		if vectors.Mark == figure.Dot {
			points.Mark = figure.Dot
		}
		return []figure.Series{points, vectors}
	}
	return []figure.Series{points}
}

// Points returns the chart of the training points alone.
func (p *Plot) Points() figure.Chart {
	return figure.Chart{X: p.chart.X, Y: p.chart.Y, Series: []figure.Series{p.series("points", p.Places, pointInk, figure.Point)}}
}

// heldOutSeries gives a glyph to each of a few points. Many are dots, so that they hide neither f nor the
// training points, and some of those have the glyph too, which tells the two crowds apart without colour.
func (p *Plot) heldOutSeries(name string, at geometry.Places) []figure.Series {
	const columnsPerGlyph = 4
	marked := figure.Series{Name: name, X: at.X, Y: at.Y, Ink: heldOutInk, Mark: figure.Point}
	if p.roomFor(len(at.X) + len(p.Places.X)) {
		return []figure.Series{marked}
	}
	marked.X, marked.Y = nil, nil
	taken := map[int]bool{}
	for i, x := range at.X {
		if strip := int(p.chart.X.Share(x) * float64(p.Cells().X) / columnsPerGlyph); !taken[strip] {
			taken[strip] = true
			marked.X, marked.Y = append(marked.X, x), append(marked.Y, at.Y[i])
		}
	}
	return []figure.Series{{Name: name, X: at.X, Y: at.Y, Ink: heldOutInk, Mark: figure.Dot}, marked}
}

// Coefficients returns each training point's weight in f, with its sign.
func (p *Plot) Coefficients() []float64 {
	return analysis.Coefficients(p.Fit.Result, p.Data.Train.Len())
}
