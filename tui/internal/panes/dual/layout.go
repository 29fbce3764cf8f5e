package dual

import (
	"image"
	"math"
	"slices"

	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/plot"
)

// places returns where the view's charts go. The chart of the points is the first.
func places(s view) []figure.Place {
	area := s.ChartArea(0)
	low := area.X > 5*area.Y // too low for one chart above another
	switch charts := s.Get("charts"); {
	case s.Get("view") == lineView:
	case s.Get("view") == bumpsView && s.Data() != nil && !s.Data().Train.IsDense():
		return []figure.Place{{Width: 5}, {Width: 4}}
	case s.Get("view") == bumpsView && area.X < 3*area.Y+15:
		return []figure.Place{{Height: 2}, {Below: true, Height: 3}}
	case s.Get("view") == bumpsView:
		return []figure.Place{{Width: 2}, {Width: 3}}
	case charts == "all" && low:
		return []figure.Place{{Width: 7}, {Width: 4}, {Width: 5}}
	case charts == "all":
		return []figure.Place{{Width: 5}, {Width: 4}, {Below: true}}
	case charts != "points":
		return []figure.Place{{Width: 5}, {Width: 4}}
	}
	return []figure.Place{{}}
}

func chartAreas(s view) []image.Rectangle {
	return plot.Places(placed(s, make([]figure.Chart, len(places(s)))), s.ChartArea(0))
}

func pointsSize(s view) image.Point { return chartAreas(s)[0].Size() }

// chartColumns is the width of a chart. It has no limit on paper, or for a chart of an earlier view.
func chartColumns(s view, chart int) int {
	if areas := chartAreas(s); chart < len(areas) && !s.Paper {
		return areas[chart].Dx()
	}
	return math.MaxInt
}

// firstThatFits chooses among ever shorter wordings. The last is taken in any case.
func firstThatFits(columns int, texts ...string) string {
	for _, text := range texts {
		if look.Width(text) <= columns {
			return text
		}
	}
	return texts[len(texts)-1]
}

// placed gives charts their places, unless they are of an earlier view that has another number of them.
func placed(s view, charts []figure.Chart) []figure.Chart {
	if all := places(s); len(all) == len(charts) {
		for i := range charts {
			charts[i].Place = all[i]
		}
	}
	return charts
}

// bare reports whether the chart of the points gives the room of its axes to the points.
// A few points keep their axes, since their coordinates are there to be read.
func bare(s view, size image.Point) bool {
	if d := s.Data(); s.Paper || size.Y > 8 && d != nil && d.Train.Len() <= fewPoints {
		return false
	}
	return size.X < 36 || size.Y <= 8
}

// legend names what the charts show. With many points it names every kind, so that it does not change at each step.
func (r *result) legend(s view, charts []figure.Chart, more ...figure.Series) []string {
	var series []figure.Series
	for _, c := range charts {
		series = append(series, c.Series...)
	}
	if r.frame.Data.Train.Len() <= barsInOrder {
		series = slices.DeleteFunc(series, func(s figure.Series) bool { return len(s.X) == 0 && s.Mark != figure.Point })
	}
	return plot.Legend(s.Theme, []figure.Chart{{Series: append(series, more...)}})
}
