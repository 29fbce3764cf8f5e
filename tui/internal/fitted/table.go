package fitted

import (
	"math"

	"kernellab/internal/figure"
)

// column is a named list of numbers.
type column struct {
	name   string
	values []float64
}

// Table has a row for each training point. A curve's own places follow, with no row number.
func (p *Plot) Table() figure.Table {
	var points []column
	if p.Plane != nil {
		points = append(points, column{p.Plane.Labels[0], p.Places.X})
	}
	if p.Kind == Surface {
		points = append(points, column{p.Plane.Labels[1], p.Places.Y})
	}
	points = append(points, column{"f", p.Fit.Train.Decision})
	shared := len(points) // a curve's columns start with the same ones
	if !p.Novelty() {
		points = append(points, column{"target", p.Data.Train.Target})
	}
	points = append(points, column{"alpha", p.Coefficients()})
	curve := p.columns[min(shared, len(p.columns)):]

	t := figure.Table{Header: names([]string{"row"}, points)}
	t.Header = names(t.Header, curve)
	for i := range p.Places.X {
		row := cells([]figure.Cell{figure.Number(i + 1)}, points, i)
		t.Rows = append(t.Rows, cells(row, curve, blank))
	}
	if p.Kind != Curve {
		return t
	}
	for i := range curveSamples {
		row := cells([]figure.Cell{figure.Number(math.NaN())}, p.columns[:shared], i)
		row = cells(row, points[shared:], blank)
		t.Rows = append(t.Rows, cells(row, curve, i))
	}
	return t
}

func names(header []string, columns []column) []string {
	for _, c := range columns {
		header = append(header, c.name)
	}
	return header
}

// blank asks cells for empty ones.
const blank = -1

func cells(row []figure.Cell, columns []column, i int) []figure.Cell {
	for _, c := range columns {
		value := math.NaN()
		if i != blank {
			value = c.values[i]
		}
		row = append(row, figure.Number(value))
	}
	return row
}
