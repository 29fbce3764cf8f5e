package plot

import (
	"image"
	"image/color"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// lines returns what the canvas's View shows, each row after its own prefix if any are given.
// View styles every cell separately, which takes longer than a frame; this writes runs of one style.
func (c *lineChart) lines(prefixes []string) []string {
	out, styled := c.buffer[:0], c.theme.Styled()
	for y := range c.h {
		if prefixes != nil {
			out = append(out, prefixes[y]...)
		}
		var current pen
		for x := -c.left; x < c.w; x++ {
			cell := c.at(image.Pt(x, y))
			if cell.glyph == 0 && !cell.reverse {
				cell.fg = current.fg // a blank need not end a run
			}
			if styled && cell.pen != current {
				out, current = cell.appendCode(out), cell.pen
			}
			out = utf8.AppendRune(out, max(cell.glyph, ' '))
		}
		if current != (pen{}) {
			out = append(out, ansi.ResetStyle...)
		}
		out = append(out, '\n')
	}
	c.buffer = out
	return strings.Split(string(out), "\n")[:c.h]
}

// appendCode appends the escape sequence that selects the pen. Unlike ansi.Style, it allocates nothing.
func (p pen) appendCode(out []byte) []byte {
	const foreground, background = 30, 40
	out = append(out, "\x1b[0"...)
	out = appendColour(out, foreground, p.fg)
	out = appendColour(out, background, p.bg)
	if p.bold {
		out = append(out, ";1"...)
	}
	if p.reverse {
		out = append(out, ";7"...)
	}
	return append(out, 'm')
}

func appendColour(out []byte, base uint32, c color.Color) []byte {
	const extended, bright, indexed, direct = 8, 60, 5, 2
	switch c := c.(type) {
	case nil:
		return out
	case ansi.BasicColor:
		return appendParameters(out, base+uint32(c%8)+bright*uint32(c/8))
	case ansi.IndexedColor:
		return appendParameters(out, base+extended, indexed, uint32(c))
	}
	r, g, b, _ := c.RGBA()
	return appendParameters(out, base+extended, direct, r>>8, g>>8, b>>8)
}

func appendParameters(out []byte, values ...uint32) []byte {
	for _, v := range values {
		out = strconv.AppendUint(append(out, ';'), uint64(v), 10)
	}
	return out
}
