package charts

import (
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
)

// Loss names what a shuffle costs.
func Loss(s *analysis.Score) string {
	switch score := s.Sought.Name; {
	case score.IsError():
		return "rise in " + score.Title()
	case s.Set.Y == nil:
		return "rise in outliers" + Unit(score)
	default:
		return "fall in " + score.Title() + Unit(score)
	}
}

// Importances draws so many of the features that matter most, each with its interval.
func Importances(x *analysis.Importances, most int, room Room) figure.Chart {
	var entries []Entry
	for _, f := range x.Features[:min(len(x.Features), most)] {
		e := Difference(format.Feature(f.Name), x.Score.Sought.Name, f.Difference)
		if !f.Matters {
			e.Ink = figure.Muted
		}
		entries = append(entries, e)
	}
	c := Ranking(Loss(x.Score), entries, room)
	c.Title = "When a column is shuffled"
	return c
}

// Effect draws the mean answer along a feature.
func Effect(e *analysis.Effect, room Room) figure.Chart {
	c := figure.Chart{Title: "Along " + room.Name(e.Name), X: columnAxis(e.Field, e.At, room), Y: Around(e.Answer, e.Means...)}
	line := figure.Solid
	if e.Categories != nil {
		line, c.X.Min, c.X.Max = figure.NoLine, -0.5, float64(len(e.At))-0.5
		for i, value := range e.Values {
			c.X.Ticks = append(c.X.Ticks, figure.Tick{At: e.At[i], Label: room.Clip(value, max(room.Width/len(e.At)/5, 4))})
		}
	}
	for i, means := range e.Means {
		series := figure.Series{X: e.At, Y: means, Ink: figure.Ink(i), Line: line, Mark: figure.Point}
		if len(e.Means) > 1 {
			series.Name = room.Name(e.Classes[i])
		}
		if !room.Paper && line == figure.Solid && len(e.At) > 2 {
			series.Mark = figure.NoMark
		}
		c.Series = append(c.Series, series)
	}
	return c
}

// Words draws about so many words in all, each in the colour of the class that it speaks for.
func Words(sides []analysis.Side, most int, room Room) figure.Chart {
	var entries []Entry
	for class, side := range sides {
		for _, w := range side.Weights[:min(len(side.Weights), max(most/len(sides), 1))] {
			entries = append(entries, Entry{w.Name, w.Value, [2]float64{0, w.Value}, figure.Ink(class)})
		}
	}
	c := Ranking("pull on f", entries[:min(len(entries), most)], room)
	c.Title = "The words that speak most"
	for class, side := range sides {
		c.Series = append(c.Series, figure.Series{Name: room.Name(side.Name), Ink: figure.Ink(class), Mark: figure.Point})
	}
	return c
}

// Explanation draws about so many features or words, and beside them the effect of one.
func Explanation(x *analysis.Explanation, most int, room Room) []figure.Chart {
	switch {
	case x.Words != nil:
		return []figure.Chart{Words(x.Words, most, room)}
	case x.Effect == nil || len(x.Effect.At) == 0:
		return []figure.Chart{Importances(x.Importances, most, room)}
	}
	return []figure.Chart{Importances(x.Importances, most, room), Effect(x.Effect, room)}
}
