package spectrum

import (
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
)

// barChart draws the eigenvalues with their signs on linear axes, where a negative one hangs below zero.
func barChart(s *analysis.Spectrum, symbol string) figure.Chart {
	const mostLabelled = 8
	n := len(s.Eigenvalues)
	size := max(s.Eigenvalues[0], -s.Min())
	c := figure.Chart{
		X: figure.Axis{Min: 0.5, Max: float64(n) + 0.5},
		Y: figure.Axis{Label: symbol, Min: min(s.Min(), -size/8), Max: 1.05 * size}.Usable(),
	}
	others := figure.Bars{Name: s.Kernel.Brief(), Ink: figure.Muted}
	negative := figure.Bars{Name: "negative", Ink: figure.Bad}
	for i, v := range s.Eigenvalues {
		x, bars := float64(i+1), &others
		if v < -s.Tolerance {
			bars = &negative
		} else {
			v = max(v, 0) // below zero only by rounding
		}
		bars.X, bars.Y = append(bars.X, x), append(bars.Y, v)
		if n <= mostLabelled {
			c.X.Ticks = append(c.X.Ticks, figure.Tick{At: x, Label: format.Brief(v)})
		}
	}
	for _, bars := range []figure.Bars{others, negative} {
		if bars.X != nil {
			bars.Width = 0.6
			c.Bars = append(c.Bars, bars)
		}
	}
	return c
}
