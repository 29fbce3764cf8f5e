package fitted

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/internal/figure"
)

// bandWidth is the standard deviations on each side of a Gaussian process's mean that its band covers.
const bandWidth = 2

func (p *Plot) drawPosterior(ctx context.Context, across []float64, points datasets.Points, mean []float64) error {
	m := p.Fit.Model
	if !p.key.NoBand {
		std, err := m.Std(ctx, points)
		if err != nil {
			return err
		}
		p.addBand("f ± 2 std", across, mean, std)
	}
	if p.key.Draws == 0 {
		return nil
	}
	draws, err := m.Draws(ctx, points, p.key.Draws, p.key.Seed)
	p.addDraws(across, draws)
	return err
}

// drawPrior leaves the points out, since the prior has not seen them.
func (p *Plot) drawPrior(ctx context.Context, across []float64, points datasets.Points) error {
	m := p.Fit.Model
	draws, err := m.PriorDraws(ctx, points, max(p.key.Draws, 1), p.key.Seed)
	if err != nil {
		return err
	}
	doubt, err := m.Doubt(ctx, points)
	if err != nil {
		return err
	}
	mean, std := slices.Repeat([]float64{m.PriorMean()}, len(across)), doubt.Prior
	p.columns[1].values = mean
	reach := 3 * slices.Max(std)
	p.setFrame(p.Plane, p.Places, p.chart.X, figure.Around(p.chart.Y.Label, 0, []float64{mean[0] - reach, mean[0] + reach}))
	if !p.key.NoBand {
		p.addBand("mean ± 2 std", across, mean, std)
	}
	p.addDraws(across, draws)
	return nil
}

func (p *Plot) addBand(name string, across, mean, std []float64) {
	low := floats.AddScaledTo(make([]float64, len(mean)), mean, -bandWidth, std)
	high := floats.AddScaledTo(make([]float64, len(mean)), mean, bandWidth, std)
	p.chart.Bands = append(p.chart.Bands, figure.Band{Name: name, X: across, Low: low, High: high, Ink: figure.Accent})
	p.columns = append(p.columns, column{"std", std})
	p.Std = [2]float64{slices.Min(std), slices.Max(std)}
}

func (p *Plot) addDraws(across []float64, draws [][]float64) {
	inks := []figure.Ink{1, 2, 3, 5, 4} // none is the ink of the training points
	for i, values := range draws {
		p.chart.Series = append(p.chart.Series, figure.Series{Name: "draws", X: across, Y: values, Ink: inks[i%len(inks)], Line: figure.Solid})
		p.columns = append(p.columns, column{fmt.Sprint("draw_", i+1), values})
	}
}
