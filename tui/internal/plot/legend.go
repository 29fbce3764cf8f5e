package plot

import (
	"slices"
	"strings"

	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

// Sample returns a few cells that look like the series.
func Sample(t *look.Theme, s figure.Series) string {
	r, ink := glyph(t, s)
	switch {
	case s.Mark == figure.Dot && !t.ASCII:
		return t.Tint(ink, "⠢")
	case s.Mark != figure.NoMark:
		return t.Tint(ink, string(r))
	case s.Line == figure.Arrow:
		return t.Tint(ink, "→")
	case s.Line == figure.Dotted && t.ASCII:
		return t.Tint(ink, "..")
	case s.Line == figure.Dotted:
		return t.Tint(ink, "⠂⠂")
	case t.ASCII:
		return t.Tint(ink, "--")
	}
	return t.Tint(ink, "⠒⠒")
}

// SpaceLegend returns the entries for a scene's plane, and for the curve in which it meets the surface.
func SpaceLegend(t *look.Theme) (plane, cut string) {
	plane = Sample(t, figure.Series{Line: figure.Solid, Ink: figure.Accent})
	cut = Sample(t, figure.Series{Line: figure.Solid, Ink: figure.Plain})
	if t.Tints {
		plane = t.Tint(t.Palette.Plane, "██")
	} else if t.ASCII {
		plane, cut = t.Paint(look.Accent, ". ."), "**"
	}
	return plane + t.Paint(look.Muted, " plane"), cut + t.Paint(look.Muted, " boundary")
}

func bandSample(t *look.Theme, ink figure.Ink) string {
	if t.Tints {
		return t.Tint(bandTint(t, ink), "██")
	}
	return t.Paint(look.Frame, strings.Repeat(string(bandGlyph(t)), 2))
}

// Legend returns an entry for each name among the series, bars and bands. Those that share a name share an entry.
func Legend(t *look.Theme, charts []figure.Chart) []string {
	var names []string
	ownNames := "" // the classes that are drawn as their names
	samples := map[string][]string{}
	add := func(name, sample string) {
		if name == "" || slices.Contains(samples[name], sample) || len(samples[name]) == 3 {
			return
		}
		if samples[name] == nil {
			names = append(names, name)
		}
		samples[name] = append(samples[name], sample)
	}
	for _, c := range charts {
		letters := c.Letters()
		if letters != nil {
			ownNames = "" // charts of one pane have the same classes
		}
		for _, s := range c.Series {
			switch letter, with, ok := letterOf(t, letters, s); {
			case !ok:
				add(s.Name, Sample(t, s))
			case s.Name == string(letter):
				ownNames += t.Tint(with.fg, s.Name)
			case !with.bold:
				add(s.Name, t.Tint(with.fg, string(letter)))
			case t.Styled():
				add(s.Name, t.Paint(look.Strong, "bold:"))
			}
		}
		for _, b := range c.Bars {
			add(b.Name, t.Tint(inkColour(t, b.Ink), string(barGlyph(t, b.Ink))))
		}
		for _, b := range c.Bands {
			add(b.Name, bandSample(t, b.Ink))
		}
	}
	entries := make([]string, len(names))
	for i, name := range names {
		for _, sample := range samples[name] {
			entries[i] += sample
		}
		entries[i] += " " + t.Paint(look.Muted, name)
	}
	if ownNames != "" {
		entries = slices.Insert(entries, 0, ownNames+t.Paint(look.Muted, " classes"))
	}
	return entries
}

// WithoutThinBands returns charts of so many rows without the bands that are so thin that they would show only as scattered blocks.
func WithoutThinBands(charts []figure.Chart, rows int) []figure.Chart {
	charts = slices.Clone(charts)
	for i, c := range charts {
		halfRow := (c.Y.Max - c.Y.Min) / float64(2*max(rows, 1))
		charts[i].Bands = slices.DeleteFunc(slices.Clone(c.Bands), func(b figure.Band) bool {
			for at := range b.Len() {
				if b.High[at]-b.Low[at] >= halfRow {
					return false
				}
			}
			return true
		})
	}
	return charts
}

// HeatSample returns a few cells that look like a value of a heat map.
func HeatSample(t *look.Theme, h *figure.Heat, v float64) string {
	if t.Tints {
		colours := Ramp(t, h)
		return t.Tint(colours[step(share(h, v), len(colours))], "██")
	}
	return strings.Repeat(string(shadeAt(t, h, share(h, v))), 2)
}
