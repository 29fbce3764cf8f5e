package plot

import (
	"image/color"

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
	} else if t.Sharp {
		light, heavy = "•▴▪⋄▸+◂", "●▲■◆▶⊕◀" // the shapes in an image, so that the legend fits it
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

// letterOf returns the character for the points of one of many classes: bold for support vectors.
func letterOf(t *look.Theme, letters map[figure.Ink]rune, s figure.Series) (rune, pen, bool) {
	if letters[s.Ink] == 0 || s.Mark != figure.Point && s.Mark != figure.Support {
		return 0, pen{}, false
	}
	return letters[s.Ink], pen{fg: inkColour(t, s.Ink), bold: s.Mark == figure.Support}, true
}
