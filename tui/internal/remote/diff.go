package remote

import (
	"bytes"
	"image"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// longestGap is how many unchanged cells are written again rather than jumped over, which takes some 8 bytes.
const longestGap = 3

// differ turns one frame after another into the bytes that change a terminal from the last to the next.
type differ struct {
	profile   colorprofile.Profile
	size      image.Point
	lines     []string // as the terminal shows them
	old, next []cell   // of the line at hand
	pen       style
	images    []placed
	erased    bool // a whole line was, and with it perhaps a part of an image
	repaints  int
}

// appendFrame takes lines that each begin and end without a style.
func (d *differ) appendFrame(out []byte, f frame) []byte {
	if f.size != d.size || f.repaints != d.repaints {
		out = append(appendDeletion(out, d.images), ansi.ResetStyle+ansi.EraseEntireScreen...)
		*d = differ{profile: d.profile, size: f.size, repaints: f.repaints, lines: make([]string, f.size.Y)}
		d.old, d.next = make([]cell, f.size.X), make([]cell, f.size.X)
	}
	newImages := !slices.Equal(f.images, d.images)
	d.erased = false
	for y, shown := range d.lines {
		d.lines[y], f.content, _ = strings.Cut(f.content, "\n")
		if d.lines[y] != shown || newImages {
			out = d.appendLine(out, y, shown, f.images)
		}
	}
	out = reduceColours(d.appendStyle(out, style{}), d.profile)
	if newImages || d.erased {
		out = appendDeletion(out, d.images)
		for _, im := range f.images {
			out = append(appendMove(out, im.area.Min.X, im.area.Min.Y), im.sequence...)
		}
	}
	d.images = f.images
	return out
}

func (d *differ) appendLine(out []byte, y int, shown string, images []placed) []byte {
	line := d.lines[y]
	if !parseLine(shown, d.old) || !parseLine(line, d.next) {
		d.erased = true
		// The terminal knows best where wide and joined glyphs go.
		out = append(appendMove(d.appendStyle(out, style{}), 0, y), ansi.EraseLineRight...)
		return append(append(out, ansi.Truncate(line, d.size.X, "")...), ansi.ResetStyle...)
	}
	cover(d.old, y, d.images)
	cover(d.next, y, images)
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
			out = utf8.AppendRune(d.appendStyle(out, c.style), max(c.glyph, ' '))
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

// reduceColours is for the few colours, such as a text field's, that do not come from the theme.
func reduceColours(text []byte, profile colorprofile.Profile) []byte {
	if profile == colorprofile.TrueColor || profile == colorprofile.ANSI256 && !bytes.Contains(text, []byte("8;2;")) {
		return text
	}
	var reduced bytes.Buffer
	_, _ = (&colorprofile.Writer{Forward: &reduced, Profile: profile}).Write(text) // a buffer takes anything
	return reduced.Bytes()
}
