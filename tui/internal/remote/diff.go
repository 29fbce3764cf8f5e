package remote

import (
	"image"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// longestGap is how many unchanged cells are written again rather than jumped over, which takes some 8 bytes.
const longestGap = 3

// differ turns one frame after another into the bytes that change a terminal from the last to the next.
type differ struct {
	size      image.Point
	lines     []string // as the terminal shows them
	old, next []cell   // of the line at hand
	pen       style
}

// appendFrame takes lines that each begin and end without a style.
func (d *differ) appendFrame(out []byte, content string, size image.Point) []byte {
	if size != d.size {
		*d = differ{size: size, lines: make([]string, size.Y), old: make([]cell, size.X), next: make([]cell, size.X)}
		out = append(out, ansi.ResetStyle+ansi.EraseEntireScreen...)
	}
	for y, shown := range d.lines {
		d.lines[y], content, _ = strings.Cut(content, "\n")
		if d.lines[y] != shown {
			out = d.appendLine(out, y, shown, d.lines[y])
		}
	}
	return d.appendStyle(out, style{})
}

func (d *differ) appendLine(out []byte, y int, shown, line string) []byte {
	if !parseLine(shown, d.old) || !parseLine(line, d.next) {
		// The terminal knows best where wide and joined glyphs go.
		out = append(appendMove(d.appendStyle(out, style{}), 0, y), ansi.EraseLineRight...)
		return append(append(out, ansi.Truncate(line, d.size.X, "")...), ansi.ResetStyle...)
	}
	cursor := -longestGap - 1
	for x, c := range d.next {
		if c == d.old[x] {
			continue
		}
		if x-cursor > longestGap {
			out = appendMove(out, x, y)
			cursor = x
		}
		for _, c := range d.next[cursor : x+1] {
			out = utf8.AppendRune(d.appendStyle(out, c.style), c.glyph)
		}
		cursor = x + 1
	}
	return out
}

func (d *differ) appendStyle(out []byte, to style) []byte {
	out = d.pen.appendChange(out, to)
	d.pen = to
	return out
}

func appendMove(out []byte, x, y int) []byte {
	out = appendParameters(append(out, ansi.ESC, '['), y+1, x+1)
	out[len(out)-1] = 'H'
	return out
}
