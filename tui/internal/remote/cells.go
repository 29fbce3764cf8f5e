package remote

import (
	"strconv"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"kernellab/tui/internal/look"
)

// cell is one column of a line. It has no pointers, so the collector skips a screen of them.
type cell struct {
	glyph rune
	style
}

type style struct {
	fg, bg     colour
	attributes uint16 // bit n is set by the SGR parameter n, from 1 (bold) to 9 (crossed out)
}

// colour is a kind in its top byte, and a value below. Zero is the terminal's own.
type colour uint32

const (
	basicColour   colour = 1 << 24 // its SGR parameter as a foreground
	indexedColour colour = 2 << 24
	rgbColour     colour = 3 << 24
	valueBits     colour = 1<<24 - 1
)

// parseLine fills cells from a line, and the rest of them with blanks. It fails if the line has a glyph
// that is not one column wide, an escape sequence that it does not know, or more glyphs than there are cells.
func parseLine(line string, cells []cell) bool {
	var pen style
	x := 0
	for at := 0; at < len(line); {
		glyph, size := rune(line[at]), 1
		if glyph == ansi.ESC {
			size = pen.apply(line[at:])
			if size == 0 {
				return false
			}
			at += size
			continue
		}
		if glyph >= utf8.RuneSelf {
			glyph, size = utf8.DecodeRuneInString(line[at:])
		}
		if x == len(cells) || !look.Narrow(glyph) && ansi.StringWidth(line[at:at+size]) != 1 {
			return false
		}
		cells[x] = cell{glyph, pen}
		x++
		at += size
	}
	for ; x < len(cells); x++ {
		cells[x] = cell{glyph: ' '}
	}
	return true
}

// apply takes in the SGR sequence at the start of text, and returns its length, or zero for anything else.
func (s *style) apply(text string) int {
	if len(text) < 3 || text[1] != '[' {
		return 0
	}
	var parameters [24]int
	n := 0
	for at := 2; at < len(text) && n < len(parameters); at++ {
		switch b := text[at]; {
		case b >= '0' && b <= '9':
			parameters[n] = 10*parameters[n] + int(b-'0')
		case b == ';':
			n++
		case b == 'm' && s.set(parameters[:n+1]):
			return at + 1
		default:
			return 0
		}
	}
	return 0
}

func (s *style) set(parameters []int) bool {
	for len(parameters) > 0 {
		p, used := parameters[0], 1
		switch {
		case p == 0:
			*s = style{}
		case p <= 9:
			s.attributes |= 1 << p
		case p == 22:
			s.attributes &^= 1<<1 | 1<<2
		case p == 23, p == 24, p == 27, p == 28, p == 29:
			s.attributes &^= 1 << (p - 20)
		case p >= 30 && p <= 39, p >= 90 && p <= 97:
			s.fg, used = readColour(p, parameters)
		case p >= 40 && p <= 49, p >= 100 && p <= 107:
			s.bg, used = readColour(p-10, parameters)
		default:
			used = 0
		}
		if used == 0 {
			return false
		}
		parameters = parameters[used:]
	}
	return true
}

// readColour takes the first parameter as it would be for a foreground. It uses none of a broken colour.
func readColour(first int, p []int) (c colour, used int) {
	switch {
	case first == 39:
		return 0, 1
	case first != 38:
		return basicColour | colour(first), 1
	case len(p) >= 3 && p[1] == 5:
		return indexedColour | colour(uint8(p[2])), 3
	case len(p) >= 5 && p[1] == 2:
		return rgbColour | colour(uint8(p[2]))<<16 | colour(uint8(p[3]))<<8 | colour(uint8(p[4])), 5
	}
	return 0, 0
}

// appendChange appends the SGR sequence that leads from s to another style.
func (s style) appendChange(out []byte, to style) []byte {
	if s == to {
		return out
	}
	out = append(out, ansi.ESC, '[')
	if s.attributes != to.attributes {
		s = style{}
		out = append(out, "0;"...)
		for p := 1; p <= 9; p++ {
			if to.attributes&(1<<p) != 0 {
				out = appendParameters(out, p)
			}
		}
	}
	if s.fg != to.fg {
		out = to.fg.appendParameters(out, 0)
	}
	if s.bg != to.bg {
		out = to.bg.appendParameters(out, 10)
	}
	out[len(out)-1] = 'm'
	return out
}

// appendParameters takes an offset of 0 for a foreground, and 10 for a background.
func (c colour) appendParameters(out []byte, offset int) []byte {
	switch value := int(c & valueBits); c &^ valueBits {
	case basicColour:
		return appendParameters(out, value+offset)
	case indexedColour:
		return appendParameters(out, 38+offset, 5, value)
	case rgbColour:
		return appendParameters(out, 38+offset, 2, value>>16, value>>8&0xff, value&0xff)
	}
	return appendParameters(out, 39+offset)
}

func appendParameters(out []byte, parameters ...int) []byte {
	for _, p := range parameters {
		out = append(strconv.AppendInt(out, int64(p), 10), ';')
	}
	return out
}
