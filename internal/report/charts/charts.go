// Package charts draws the results that both a command's figure and a pane show.
package charts

import (
	"fmt"
	"math"
	"time"

	"github.com/charmbracelet/x/ansi"

	"kernellab/datasets"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
)

// Room is where a chart will stand.
type Room struct {
	Paper bool
	Width int // in cells
	Clip  func(text string, width int) string
}

// Paper is the room of an exported figure.
func Paper() Room {
	return Room{Paper: true, Width: 246, Clip: func(text string, width int) string { return ansi.Truncate(text, width, "…") }}
}

// Below these widths the axes need shorter labels.
const narrowWidth, tightWidth = 72, 48

// Name shortens the name of a class or a column to its share of the room.
func (r Room) Name(name string) string { return r.Clip(name, max(r.Width/5, 8)) }

// Around returns an axis with the usual room around some values.
func Around(label string, values ...[]float64) figure.Axis {
	return figure.Around(label, 0.06, values...)
}

// across and upright are lines from one end of an axis to the other.
func across(x figure.Axis, y float64) figure.Series {
	return figure.Series{X: []float64{x.Min, x.Max}, Y: []float64{y, y}, Ink: figure.Muted, Line: figure.Solid}
}

func upright(x float64, y figure.Axis, ink figure.Ink) figure.Series {
	return figure.Series{X: []float64{x, x}, Y: []float64{y.Min, y.Max}, Ink: ink, Line: figure.Solid}
}

// columnAxis covers some values of a column.
func columnAxis(f datasets.Field, values []float64, room Room) figure.Axis {
	axis := Around(room.Name(format.Feature(f.Name)), values)
	if f.Date {
		return Calendar(axis)
	}
	return axis
}

// Calendar names the ticks of an axis that counts days since 1970.
func Calendar(axis figure.Axis) figure.Axis {
	const day, year = 24 * 60 * 60, 365.2425
	if years := (figure.Axis{Min: 1970 + axis.Min/year, Max: 1970 + axis.Max/year}); years.Max-years.Min > 3 {
		for _, tick := range years.RoundTicks(6) {
			if tick.At == math.Round(tick.At) {
				axis.Ticks = append(axis.Ticks, figure.Tick{At: (tick.At - 1970) * year, Label: fmt.Sprint(tick.At)})
			}
		}
		return axis
	}
	layout := time.DateOnly
	if axis.Max-axis.Min < 4 {
		layout = "01-02 15:04"
	}
	for _, tick := range axis.RoundTicks(4) {
		axis.Ticks = append(axis.Ticks, figure.Tick{At: tick.At, Label: time.Unix(int64(tick.At*day), 0).UTC().Format(layout)})
	}
	return axis
}
