package figure

import (
	"fmt"
	"image/color"
	"strings"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"kernellab/internal/base/plain"
)

// textStyles is the text styles of a page, each anchored at its top left.
type textStyles struct {
	medium
	title, heading, label, small text.Style
	lettering                    *lettering
}

// newTextStyles uses DejaVu Sans, since gonum's own fonts lack ⟨ ⟩ and other signs of the formulas.
func newTextStyles(m medium) (textStyles, error) {
	face, err := opentype.Parse(dejavusans.TTF)
	if err != nil {
		return textStyles{}, fmt.Errorf("loading the font: %w", err)
	}
	name := font.Font{Typeface: "DejaVu", Variant: "Sans"}
	handler := &lettering{Plain: text.Plain{Fonts: font.NewCache(font.Collection{{Font: name, Face: face}})}, face: face}
	style := func(size vg.Length, c color.Color) text.Style {
		return text.Style{Color: c, Font: font.From(name, size), YAlign: text.YTop, Handler: handler}
	}
	return textStyles{
		medium: m, lettering: handler,
		title: style(13, m.pen), heading: style(10.5, m.pen), label: style(9.5, m.pen), small: style(8.5, m.soft()),
	}, nil
}

func lineHeight(style text.Style) vg.Length { return 1.4 * style.Font.Size }

// fitting returns the length in bytes of the longest start of s that fits the width.
func fitting(style text.Style, s string, width vg.Length) int {
	for i, r := range s {
		width -= style.Width(string(r))
		if width < 0 {
			return i
		}
	}
	return len(s)
}

// clip returns s as one printable line, cut short if it is too wide.
func clip(style text.Style, s string, width vg.Length) string {
	s = plain.Line(s)
	if fitting(style, s, width) == len(s) {
		return s
	}
	return s[:fitting(style, s, width-style.Width("…"))] + "…"
}

// wrap breaks s into printable lines, at spaces where it can, and cuts the last of them short.
func wrap(style text.Style, s string, width vg.Length, most int) []string {
	var lines []string
	for rest := range strings.SplitSeq(plain.Lines(s), "\n") {
		for rest = strings.TrimSpace(rest); rest != "" && len(lines) < most; rest = strings.TrimSpace(rest) {
			end := fitting(style, rest, width)
			if end < len(rest) && len(lines) == most-1 {
				return append(lines, clip(style, rest, width))
			}
			if end < len(rest) {
				if space := strings.LastIndexByte(rest[:end+1], ' '); space > 0 {
					end = space
				}
			}
			lines, rest = append(lines, rest[:end]), rest[end:]
		}
	}
	return lines
}
