package plot

import (
	"image"
	"slices"
	"strings"

	"github.com/NimbleMarkets/ntcharts/v2/canvas/runes"

	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

// ticks returns up to about most ticks for an axis of so many cells, or more if its name, in the last cells, would leave only one.
func ticks(a figure.Axis, most, cells, covered int) []figure.Tick {
	for more := most; more < most+6; more++ {
		all := a.RoundTicks(more)
		shown := slices.DeleteFunc(slices.Clone(all), func(t figure.Tick) bool {
			at := index(a, t.At, cells)
			return at < 0 || at >= cells-covered
		})
		if len(shown) > 1 {
			return all
		}
	}
	return a.RoundTicks(most)
}

// nameRoom returns room if an axis's name stands at its end, and otherwise zero.
func nameRoom(c figure.Chart, a figure.Axis, room int) int {
	if labelRow(c.X, c.Y) || a.Label == "" {
		return 0
	}
	return room
}

// yAxis is the text at the left of a chart.
type yAxis struct {
	labels []string // one a row, mostly empty
	named  bool     // the top label is the axis's name, not a tick
	width  int      // with the axis's line
}

func newYAxis(t *look.Theme, c figure.Chart, h, widest int) yAxis {
	a := yAxis{labels: make([]string, h), named: nameRoom(c, c.Y, 1) > 0, width: gutter}
	// Only a chart that was computed for its cells must keep the usual gutter.
	if c.Regions == nil && !c.Equal && (c.Heat == nil || !c.Heat.Smooth) && c.Place == (figure.Place{}) {
		a.width = 2
	}
	label := func(row int, text string) {
		a.labels[row] = text
		a.width = max(a.width, look.Width(text)+1)
	}
	for _, tick := range c.Y.Ticks {
		if row := index(c.Y, tick.At, h); row >= 0 {
			label(h-1-row, t.Clip(tick.Label, widest))
		}
	}
	if a.named {
		label(0, t.Text(c.Y.Label))
	}
	return a
}

// yAxis draws the axis's line and tick marks, and returns the labels that go before the chart's rows.
// The labels stay off the canvas, where a wide character would not fit into its cell.
func (d *drawing) yAxis(a yAxis) []string {
	if a.labels == nil {
		return nil
	}
	t, frame := d.theme, pen{fg: d.theme.Palette.Roles[look.Frame]}
	if filled := d.chart.Regions != nil && t.Tints || d.chart.Heat != nil; !filled { // a fill's own edge is the axis
		d.AxisStyle = *d.style(frame)
		d.DrawXYAxisAndLabel()
		d.spellLines(image.Rect(-1, 0, 0, d.h))
	}
	tick := runes.LineVerticalLeft
	if t.ASCII {
		tick = '+'
	}
	prefixes := make([]string, len(a.labels))
	for row, label := range a.labels {
		role := look.Muted
		if row == 0 && a.named {
			role = look.Plain
		} else if label != "" {
			d.set(image.Pt(-1, row), tick, frame)
		}
		prefixes[row] = look.Spaces(a.width-1-look.Width(label)) + t.Paint(role, label)
	}
	return prefixes
}

func xAxis(t *look.Theme, c figure.Chart, left, w, whole int) []string {
	var row strings.Builder
	name, used := "", 0
	if !labelRow(c.X, c.Y) && c.X.Label != "" {
		name = " " + t.Text(c.X.Label)
	}
	end := max(min(whole, left+w+look.Width(name)+1)-look.Width(name), 0)
	for _, tick := range c.X.Ticks {
		label := t.Clip(tick.Label, max(w/2, 6))
		column, width := index(c.X, tick.At, w), look.Width(label)
		start := max(left+column-width/2, 0)
		if start+width > end && start+width <= end+width/2+look.Width(name) && c.Regions == nil { // the last label moves left rather than go
			start = end - width
		}
		if column < 0 || start+width > end || start <= used && used > 0 {
			continue
		}
		row.WriteString(look.Spaces(start-used) + label)
		used = start + width
	}
	lines := []string{t.Paint(look.Muted, row.String()) + look.Spaces(end-used) + name}
	if labelRow(c.X, c.Y) {
		labels := t.Paint(look.Muted, "→ ") + t.Text(c.X.Label)
		if !c.Y.Hidden && c.Y.Label != "" {
			labels = t.Paint(look.Muted, "↑ ") + t.Clip(c.Y.Label, max(whole-look.Width(labels)-5, whole/2-3)) + "  " + labels
		}
		lines = append(lines, look.Spaces(min(left+(w-look.Width(labels))/2, whole-look.Width(labels)))+labels)
	}
	return lines
}
