package plot

import (
	"bytes"
	"image"
	"image/color"

	"github.com/charmbracelet/x/ansi"

	"kernellab/tui/internal/look"
)

// pen is how a cell is styled.
type pen struct {
	fg, bg        color.Color
	bold, reverse bool
}

type cell struct {
	r rune // zero for blank
	pen
}

// cells is the inside of a chart. ntcharts' own canvas holds a whole style in each
// cell and renders each alone, which takes longer than a frame; this writes runs.
type cells struct {
	w, h  int
	cells []cell
	spare cell
	theme *look.Theme
}

func newCells(t *look.Theme, w, h int) *cells {
	return &cells{w: w, h: h, cells: make([]cell, w*h), theme: t}
}

// at returns a spare cell for a place outside the grid, so that callers need not check.
func (c *cells) at(p image.Point) *cell {
	if !p.In(image.Rect(0, 0, c.w, c.h)) {
		return &c.spare
	}
	return &c.cells[p.Y*c.w+p.X]
}

// put writes a glyph over a cell's background.
func (c *cells) put(p image.Point, r rune, fg color.Color) {
	at := c.at(p)
	if at.r == upperHalf {
		at.bg = at.fg
	}
	at.r, at.fg, at.bold = r, fg, false
}

// write puts text that is one column a character; any other character shows as a question mark.
func (c *cells) write(p image.Point, text string, fg color.Color) {
	for _, r := range c.theme.Text(text) {
		if r > 0x7f && look.Width(string(r)) != 1 {
			r = '?'
		}
		c.put(p, r, fg)
		p.X++
	}
}

func (c *cells) lines() []string {
	lines, codes := make([]string, c.h), map[pen]string{{}: ansi.ResetStyle}
	var line bytes.Buffer
	for y := range lines {
		line.Reset()
		var current pen
		for _, at := range c.cells[y*c.w:][:c.w] {
			if at.r == 0 {
				at.r, at.fg, at.bold = ' ', current.fg, current.bold // a blank need not end a run
				if at.reverse {
					at.fg = nil
				}
			}
			if at.pen != current && c.theme.Styled() {
				if codes[at.pen] == "" {
					codes[at.pen] = at.code()
				}
				line.WriteString(codes[at.pen])
				current = at.pen
			}
			line.WriteRune(at.r)
		}
		if current != (pen{}) {
			line.WriteString(ansi.ResetStyle)
		}
		lines[y] = line.String()
	}
	return lines
}

func (p pen) code() string {
	style := ansi.Style{}.Reset()
	if p.fg != nil {
		style = style.ForegroundColor(p.fg)
	}
	if p.bg != nil {
		style = style.BackgroundColor(p.bg)
	}
	if p.bold {
		style = style.Bold()
	}
	if p.reverse {
		style = style.Reverse(true)
	}
	return style.String()
}
