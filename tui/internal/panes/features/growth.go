package features

import (
	"fmt"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

func tableDegrees() []int { return []int{2, 3, 5, 8} }

func dimensionTable(t *look.Theme, w int) []string {
	degrees := tableDegrees()
	if w < 76 {
		degrees = degrees[:3]
	}
	rows := [][]string{{"D"}}
	for _, degree := range degrees {
		rows[0] = append(rows[0], fmt.Sprint("size at p = ", degree)[min(len(rows[0])-1, 1)*8:])
	}
	for _, sizes := range analysis.DimensionTable(degrees) {
		row := []string{format.Count(sizes.Dim)}
		for _, size := range sizes.Sizes {
			row = append(row, format.Grouped(size.String()))
		}
		rows = append(rows, row)
	}
	return t.Table(rows, 0, w)
}

// growthChart marks the present map, if its size is finite.
func growthChart(dim int, present engine.Dimension) figure.Chart {
	chart := figure.Chart{X: figure.Axis{Label: "D", Min: 1.8, Max: 3000, Log: true},
		Y: figure.Axis{Label: "features", Min: 1, Max: 1e21, Log: true}}
	table := analysis.DimensionTable(tableDegrees())
	for i, degree := range append([]int{0}, tableDegrees()...) {
		line := figure.Series{Ink: figure.Ink(i), Line: figure.Solid, Mark: figure.Point, EndLabel: fmt.Sprint("p = ", degree)}
		for _, row := range table {
			size := float64(row.Dim)
			if degree == 0 {
				line.EndLabel = "work of k"
			} else {
				size, _ = row.Sizes[i-1].Finite.Float64()
			}
			line.X, line.Y = append(line.X, float64(row.Dim)), append(line.Y, size)
		}
		chart.Series = append(chart.Series, line)
	}
	if present.Finite != nil && float64(dim) < chart.X.Max {
		size, _ := present.Finite.Float64()
		chart.Series = append(chart.Series, figure.Series{X: []float64{float64(dim)}, Y: []float64{size}, Ink: figure.Accent, Mark: figure.Star})
	}
	return chart
}
