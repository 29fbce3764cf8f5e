package boundary

import (
	"kernellab/internal/figure"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/pane"
)

const (
	pointsTitle  = "The training points"
	pointsNotice = "These are the training points. The model is not drawn."
)

// drawPoints leaves the model out, so that a lesson can ask about the data first.
func (r *result) drawPoints(s view) pane.Picture {
	train, c := r.Data.Train, r.Frame.Chart()
	c.Series = fitted.Scatter(train, r.Places, nil, train.Y)[:len(train.Classes)]
	return pane.Picture{
		Title: pointsTitle, Charts: []figure.Chart{c}, Legend: fitted.Legend(s.Theme, c, false),
		Note: pointsNotice, Table: r.table,
	}
}
