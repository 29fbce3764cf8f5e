package figure

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/text/unicode/bidi"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// lettering draws text, and notes any that only an SVG viewer can draw rightly. We have one font,
// and set its glyphs one by one from left to right, while a viewer has all the fonts and rules of its system.
type lettering struct {
	text.Plain
	face  *sfnt.Font
	unfit string // the first such word
}

// fits reports whether the font has r, and r needs no other direction and no joining. fpdf has only two bytes for a character.
func (l *lettering) fits(r rune) bool {
	glyph, _ := l.face.GlyphIndex(nil, r) // zero, if there is none
	properties, _ := bidi.LookupRune(r)
	return glyph != 0 && r <= math.MaxUint16 && !slices.Contains([]bidi.Class{bidi.R, bidi.AL, bidi.AN}, properties.Class())
}

// extra is how much wider a viewer draws s than our font's box for a missing glyph: East Asian characters are square.
func extra(s string, size vg.Length) (more vg.Length) {
	const boxWidth = 0.6
	for _, r := range s {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			more += (1 - boxWidth) * size
		}
	}
	return more
}

// Box implements text.Handler.
func (l *lettering) Box(s string, f font.Font) (w, height, depth vg.Length) {
	w, height, depth = l.Plain.Box(s, f)
	return w + extra(s, f.Size), height, depth
}

// Draw implements text.Handler.
func (l *lettering) Draw(c vg.Canvas, s string, style text.Style, at vg.Point) {
	s = norm.NFC.String(s) // a Mac writes é as two characters
	for word := range strings.FieldsSeq(s) {
		if l.unfit == "" && strings.ContainsFunc(word, func(r rune) bool { return !l.fits(r) }) {
			l.unfit = word
		}
	}
	sin, cos := math.Sincos(style.Rotation)
	shift := vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(vg.Length(style.XAlign) * extra(s, style.Font.Size))
	l.Plain.Draw(c, s, style, at.Add(shift))
}
