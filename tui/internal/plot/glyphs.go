package plot

import (
	"image/color"
	"slices"
	"strings"

	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

func inkColour(t *look.Theme, ink figure.Ink) color.Color {
	switch ink {
	case figure.Plain:
		return nil
	case figure.Muted:
		return t.Palette.Roles[look.Muted]
	case figure.Accent:
		return t.Palette.Roles[look.Accent]
	case figure.Bad:
		return t.Palette.Roles[look.Bad]
	}
	return t.Palette.Class(int(ink)).Ink
}

// glyph gives each class its own shape, light for a point and heavy for a support vector.
// There are seven shapes and eight colours, so that the pairs repeat only after 56 classes.
func glyph(t *look.Theme, s figure.Series) (rune, color.Color) {
	light, heavy, others := "•+▴▪⋄×∘", "●⊕▲■◆⊗◉", "✗▾★┼"
	if t.ASCII {
		light, heavy, others = "o+asdnu", "O#ASDNU", "Xv*@"
	}
	shape, ink := max(int(s.Ink), 0)%7, inkColour(t, s.Ink)
	switch s.Mark {
	case figure.Far:
		return []rune(light)[shape], t.Palette.Class(max(int(s.Ink), 0)).Faint
	case figure.Support:
		return []rune(heavy)[shape], ink
	case figure.Mistake, figure.Down, figure.Star, figure.Cursor:
		return []rune(others)[s.Mark-figure.Mistake], ink
	}
	return []rune(light)[shape], ink
}

// filling is a class's region where there are no tints.
func filling(class int) rune { return []rune(".:`,;~^")[class%7] }

// Sample returns a few cells that look like the series.
func Sample(t *look.Theme, s figure.Series) string {
	r, ink := glyph(t, s)
	switch {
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

func bandSample(t *look.Theme, ink figure.Ink) string {
	if t.Tints {
		return t.Tint(bandTint(t, ink), "██")
	}
	return t.Paint(look.Frame, strings.Repeat(string(bandGlyph(t)), 2))
}

// Legend returns an entry for each name among the series, bars and bands. Those that share a name share an entry.
func Legend(t *look.Theme, charts []figure.Chart) []string {
	var names []string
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
		for _, s := range c.Series {
			add(s.Name, Sample(t, s))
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
		entries[i] += " " + t.Paint(look.Muted, t.Clip(name, 28))
	}
	return entries
}
