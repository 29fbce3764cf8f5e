package boundary

import (
	"fmt"

	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/tui/internal/fitted"
	"kernellab/tui/internal/pane"
)

func (r *result) drawDensity(s view) pane.Picture {
	d, train, c := r.density, r.Data.Train, r.Frame.Chart()
	c.Regions = d.Regions
	c.Series = fitted.Scatter(train, r.Places, nil, d.Predicted)
	for class, lines := range d.Contours {
		c.Series = append(c.Series, figure.Series{Name: "15, 45, 75% of peak", X: lines.X, Y: lines.Y,
			Ink: figure.Ink(class), Line: figure.Solid})
	}
	accuracy := engine.Prediction{Class: d.Predicted}.Accuracy(train.Y)
	return pane.Picture{
		Title: "Density of each class", Charts: []figure.Chart{c}, Legend: fitted.Legend(s.Theme, c, false),
		Note: fmt.Sprintf("Smoothing puts an equal bump on all %d points, and the denser class gets %s right. "+
			"The model fits weights for %s, and gets %s.",
			train.Len(), format.Percent(accuracy), r.fit.Carriers(), format.Percent(r.fit.Accuracy())),
		Table: func() figure.Table {
			t := r.table()
			t.Header = append(t.Header, "densest_class")
			for i, class := range d.Predicted {
				t.Rows[i] = append(t.Rows[i], figure.Text(train.Classes[class]))
			}
			return t
		},
	}
}
