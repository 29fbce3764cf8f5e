package charts

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/figure"
)

// Residuals is how far a regression misses each unseen point.
type Residuals struct {
	*analysis.Score
	Values []float64 // true less predicted
	Worst  int
	Target string // its name

	data      *analysis.Data
	histogram figure.Bars
	reach     float64   // of the axis, to each side of zero
	feature   []float64 // unscaled, where there is only one
	forecast  []figure.Series
	clock     datasets.Field // of a forecast
}

// NewResiduals gives the histogram so many bins at most.
func NewResiduals(s *analysis.Score, d *analysis.Data, bins int) *Residuals {
	r := &Residuals{Score: s, Values: s.Residuals(), Worst: s.LargestErrors()[0], Target: cmp.Or(d.Schema.Label.Name, "y"), data: d}
	r.reach = cmp.Or(1.1*math.Abs(r.Values[r.Worst]), 1)
	bins = min(bins, 5+int(math.Sqrt(float64(len(r.Values))))) | 1 // an odd number, so that one bin is around zero
	r.histogram = figure.Histogram(r.Values, -r.reach, r.reach, bins)
	if s.Set.Points().Dim == 1 && !slices.ContainsFunc(s.Set.Points().Values, math.IsNaN) {
		r.feature = slices.Clone(s.Set.Points().Values)
	}
	if r.feature != nil && s.Scaled && d.Scaler.Divisor != nil {
		floats.Scale(d.Scaler.Divisor[0], r.feature)
		floats.AddConst(d.Scaler.Offset[0], r.feature)
	}
	if s.Folding == datasets.Forward {
		r.clock = d.Time
		if s.Set.Times == nil { // other rows than the training file's have a time only as their one feature
			timed := *s
			timed.Set.Times, r.Score, r.clock = r.feature, &timed, datasets.Field{Name: "row"}
		}
		if s.Set.Times == nil && r.feature != nil && len(d.Schema.Fields) == 1 {
			r.clock = d.Schema.Fields[0]
		}
		r.forecast = r.forecastLines()
	}
	return r
}

// All returns as many charts as there is room for, the most telling one first.
func (r *Residuals) All(room Room) []figure.Chart {
	all := []figure.Chart{r.scatterChart(room), r.histogramChart(room)}
	switch {
	case r.forecast != nil && room.Paper:
		all[0].Place.Below = true
		return []figure.Chart{r.forecastChart(room), all[0]}
	case r.forecast != nil:
		return []figure.Chart{r.forecastChart(room)}
	case room.Paper:
		all[0].Y.Label, all[1].Place.Below = "true − predicted", true
		return []figure.Chart{r.truthChart(), all[0], all[1]}
	case room.Width < narrowWidth:
		return all[:1]
	}
	return all
}

// forecastLines returns the truth, and then the forecast of each fold.
func (r *Residuals) forecastLines() []figure.Series {
	known, rows, fold := r.Set, make([]int, r.Set.Len()), make([]int, r.Set.Len())
	for i := range rows {
		rows[i] = i
	}
	if v := r.Validation; v != nil { // the past that only trained is drawn too
		known, rows = r.data.Raw, v.Rows
		for i, row := range rows {
			fold[i] = v.Split.Fold[row]
		}
	}
	lines := make([]figure.Series, slices.Max(fold)+2)
	for i, v := range known.Target {
		lines[0].X, lines[0].Y = append(lines[0].X, known.Time(i)), append(lines[0].Y, v)
	}
	for i, row := range rows {
		line := &lines[fold[i]+1]
		line.X, line.Y = append(line.X, known.Time(row)), append(line.Y, r.Evaluation.Decision[i])
	}
	for i := range lines {
		lines[i] = meanByTime(lines[i])
	}
	lines[0].Name, lines[0].Ink, lines[1].Name = "true", figure.Muted, "forecast"
	return lines
}

// meanByTime joins points in the order of time. Rows of one time, as of several shops, become their mean.
func meanByTime(points figure.Series) figure.Series {
	at := map[float64][]float64{}
	for i, x := range points.X {
		at[x] = append(at[x], points.Y[i])
	}
	line := figure.Series{X: slices.Sorted(maps.Keys(at)), Line: figure.Solid}
	for _, x := range line.X {
		line.Y = append(line.Y, stat.Mean(at[x], nil))
	}
	if len(line.X) == 1 {
		line.Mark = figure.Point
	}
	return line
}

func (r *Residuals) forecastChart(room Room) figure.Chart {
	truth := r.forecast[0]
	y := Around(room.Name(r.Target), truth.Y, r.Evaluation.Decision)
	c := figure.Chart{X: columnAxis(r.clock, truth.X, room), Y: y, Series: r.forecast}
	if room.Paper {
		c.Place.Height = 1.5
	}
	if room.Paper && r.Folds > 0 {
		c.Title = "Each stretch is forecast from the rows before it"
	}
	return c
}

func (r *Residuals) truthChart() figure.Chart {
	x := Around("true "+r.Target, r.Evaluation.Target, r.Evaluation.Decision)
	y, ends := x, []float64{x.Min, x.Max}
	y.Label = "predicted " + r.Target
	return figure.Chart{X: x, Y: y, Series: []figure.Series{
		{X: r.Evaluation.Target, Y: r.Evaluation.Decision, Mark: crowdMark(len(r.Values))},
		{X: ends, Y: ends, Ink: figure.Muted, Line: figure.Solid},
	}}
}

func crowdMark(points int) figure.Mark {
	if points > 2000 {
		return figure.Dot
	}
	return figure.Point
}

// scatterChart runs along the feature where there is only one, since a pattern in it is what the model has missed.
func (r *Residuals) scatterChart(room Room) figure.Chart {
	x, along := r.Evaluation.Decision, datasets.Field{Name: "predicted"}
	switch {
	case r.Set.Times != nil && r.forecast != nil:
		x, along = r.Set.Times, r.clock
	case r.feature != nil && len(r.data.Schema.Fields) == 1:
		x, along = r.feature, r.data.Schema.Fields[0]
	case room.Paper:
		along.Name += " " + r.Target
	}
	c := figure.Chart{X: columnAxis(along, x, room), Y: Around(r.axisLabel(room), r.Values, []float64{0})}
	if r.Set.Times != nil && r.forecast != nil {
		c.X = columnAxis(along, r.forecast[0].X, room) // as in the chart above it
		c.Y.Label = "true − forecast"
	}
	c.Series = []figure.Series{across(c.X, 0), {X: x, Y: r.Values, Mark: crowdMark(len(x))}}
	return c
}

func (r *Residuals) axisLabel(room Room) string {
	if room.Paper {
		return "true − predicted " + r.Target
	}
	return "y−f"
}

func (r *Residuals) histogramChart(room Room) figure.Chart {
	return figure.Chart{
		X:    figure.Axis{Label: r.axisLabel(room), Min: -r.reach, Max: r.reach},
		Y:    figure.Axis{Label: "rows", Max: 1.1 * slices.Max(r.histogram.Y)},
		Bars: []figure.Bars{r.histogram},
	}
}
