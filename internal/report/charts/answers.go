package charts

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/internal/figure"
)

// Values is a regression's answers for some rows, each at a place along one column.
type Values struct {
	Along, Target    datasets.Field
	Places, Answers  []float64
	Reach            []float64    // half the width of each answer's interval, or nil
	Training, Tested datasets.Set // rows with their true targets, whose one feature is the place. Either may be empty
}

// Chart draws the answers as a curve, after the rows that trained the model.
func (v Values) Chart() figure.Chart {
	curve := func(sign float64) figure.Series {
		y := slices.Clone(v.Answers)
		if v.Reach != nil {
			floats.AddScaled(y, sign, v.Reach)
		}
		return meanByTime(figure.Series{X: v.Places, Y: y})
	}
	answers, low, high := curve(0), curve(-1), curve(1)
	answers.Name = "predicted"
	c, across, up := figure.Chart{}, answers.X, slices.Concat(low.Y, high.Y)
	if v.Reach != nil {
		c.Bands = []figure.Band{{Name: "95% interval for a new target", X: answers.X, Low: low.Y, High: high.Y}}
	}
	add := func(rows datasets.Set, s figure.Series) {
		if rows.Len() > 0 {
			s.X, s.Y = rows.Points().Values, rows.Target
			c.Series, across, up = append(c.Series, s), slices.Concat(across, s.X), slices.Concat(up, s.Y)
		}
	}
	add(v.Training, figure.Series{Name: "training rows", Ink: figure.Muted, Mark: figure.Dot})
	add(v.Tested, figure.Series{Name: "true", Ink: figure.Plain, Mark: figure.Dot})
	c.Series = append(c.Series, answers)
	c.X, c.Y = columnAxis(v.Along, across, Paper()), Around(Paper().Name(v.Target.Name), up)
	c.Place.Width = 2
	return c
}

// Counts draws how many rows got each class.
func Counts(classes []string, answers []int) figure.Chart {
	entries := make([]Entry, len(classes))
	for class, name := range classes {
		entries[class].Name = name
	}
	for _, class := range answers {
		entries[class].Value++
		entries[class].Reach[1]++
	}
	return Ranking("rows", entries, Paper())
}

// Spread draws a histogram of some answers.
func Spread(label string, values []float64) figure.Chart {
	c := Observed(label, values, math.NaN(), paperBins)
	c.Series, c.Y.Label = nil, "rows"
	return c
}
