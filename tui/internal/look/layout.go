package look

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"kernellab/internal/base/format"
)

// Width returns the columns that s takes.
func Width(s string) int {
	// A frame is measured several times over, and nearly all of it is colours and the lab's own narrow glyphs.
	width, inStyle := 0, false
	for _, r := range s {
		switch {
		case inStyle:
			inStyle = r != 'm'
		case r == ansi.ESC:
			inStyle = true
		case r >= ' ' && r < 0x7f, Narrow(r):
			width++
		default:
			return ansi.StringWidth(s)
		}
	}
	return width
}

// Narrow reports whether r is ASCII or one of the lab's own glyphs, which all take one column.
func Narrow(r rune) bool {
	return r >= ' ' && r < 0x7f || r >= 0x2800 && r <= 0x28ff || r >= 0x2500 && r <= 0x25cf || r >= 0x2190 && r <= 0x22ff ||
		r >= 0x391 && r <= 0x3c9 || r >= 0x2070 && r <= 0x2089 || strings.ContainsRune("·²³×±•‖‹›…✓✗", r)
}

// Spaces returns n spaces, or none for a negative n.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Clip shortens s to at most w columns, and shows that it did.
func (t *Theme) Clip(s string, w int) string {
	s = t.Text(s)
	if Width(s) <= w {
		return s
	}
	mark := "…"
	if t.ASCII {
		mark = "~"
	}
	return ansi.Truncate(s, max(w, 0), mark)
}

// Fit returns s in exactly w columns.
func (t *Theme) Fit(s string, w int) string {
	s = t.Text(s)
	if have := Width(s); have <= w {
		return s + Spaces(w-have)
	}
	s = t.Clip(s, w)
	return s + Spaces(w-Width(s))
}

// Spread puts left and right at the two ends of w columns. The right one is shortened first.
func (t *Theme) Spread(left, right string, w int) string {
	right = t.Text(right)
	left = t.Clip(left, max(w-Width(right)-1, w/2))
	right = t.Clip(right, w-Width(left)-1)
	return left + Spaces(w-Width(left)-Width(right)) + right
}

// Wrap breaks unstyled text at spaces into lines of at most w columns, and paints them.
func (t *Theme) Wrap(role Role, s string, w int) []string {
	var lines []string
	for paragraph := range strings.SplitSeq(t.Text(s), "\n") {
		// ansi.Wrap would also break after the minus of a number.
		for _, line := range t.Flow(words(paragraph), " ", w) {
			for piece := range strings.SplitSeq(ansi.Hardwrap(line, max(w, 1), true), "\n") {
				lines = append(lines, t.Paint(role, piece))
			}
		}
	}
	return lines
}

// words splits text at spaces, but keeps a short relation such as "C = 1", or a point such as "(1, 2)", in one piece.
func words(text string) []string {
	var all []string
	for word := range strings.FieldsSeq(text) {
		if last := len(all) - 1; last >= 0 && opensPoint(all[last]) {
			all[last] += " " + word
		} else {
			all = append(all, word)
		}
	}
	for i := 1; i+1 < len(all); i++ {
		if joined := strings.Join(all[i-1:i+2], " "); slices.Contains([]string{"=", "≤", "≥"}, all[i]) && len(joined) <= 16 {
			all = slices.Replace(all, i-1, i+2, joined)
		}
	}
	return all
}

func opensPoint(word string) bool {
	const longest = 24
	return strings.HasSuffix(word, ",") && len(word) <= longest && strings.Count(word, "(") > strings.Count(word, ")")
}

// Hang wraps text after a lead, with the later lines indented to match.
func (t *Theme) Hang(lead string, role Role, s string, w int) []string {
	lead = t.Text(lead)
	lines := t.Wrap(role, s, w-Width(lead))
	for i := range lines {
		lines[i], lead = lead+lines[i], Spaces(Width(lead))
	}
	return lines
}

// Flow fills at least one line of w columns with pieces, breaking none.
func (t *Theme) Flow(pieces []string, gap string, w int) []string {
	lines, used := []string{""}, 0
	for _, piece := range pieces {
		piece = t.Text(piece)
		switch width := Width(piece); {
		case used == 0:
			lines[len(lines)-1], used = piece, width
		case used+len(gap)+width <= w:
			lines[len(lines)-1] += gap + piece
			used += len(gap) + width
		default:
			lines, used = append(lines, piece), width
		}
	}
	return lines
}

// Table lays rows out in w columns: the first left columns flush left, the rest flush right.
// The first row is the header. If room is short, the widest of the left columns gives way.
func (t *Theme) Table(rows [][]string, left, w int) []string {
	spelled := make([][]string, len(rows))
	for r, row := range rows {
		for _, cell := range row {
			spelled[r] = append(spelled[r], t.Text(cell))
		}
	}
	columns, total, widest := format.Measure(spelled, left, 0), 0, 0
	for c, width := range columns.Widths {
		total += width
		if c < left && width > columns.Widths[widest] {
			widest = c
		}
	}
	gaps := max(len(columns.Widths)-1, 1)
	columns.Gap = min(max((w-total)/gaps, 1), 3)
	columns.Widths[widest] = max(columns.Widths[widest]+min(w-total-columns.Gap*gaps, 0), 3)
	lines := make([]string, len(rows))
	for r, row := range spelled {
		if widest < left {
			row[widest] = t.Clip(row[widest], columns.Widths[widest])
		}
		lines[r] = columns.Row(row)
	}
	lines[0] = t.Paint(Muted, lines[0])
	return lines
}

// Block returns exactly h lines of exactly w columns.
func (t *Theme) Block(lines []string, w, h int) []string {
	block := make([]string, max(h, 0))
	for i := range block {
		if i < len(lines) {
			block[i] = t.Fit(lines[i], w)
		} else {
			block[i] = Spaces(w)
		}
	}
	return block
}

// Beside joins two blocks of one height, in place of the left one.
func Beside(left, right []string) []string {
	for i := range left {
		left[i] += right[i]
	}
	return left
}

// Rule is a box's top, middle or bottom edge, with a title at its left and a remark at its right.
func (t *Theme) Rule(role Role, ends, title, remark string, w int) string {
	corners, text := []rune(ends), role
	if role == Frame {
		text = Plain
	}
	if remark != "" {
		remark = " " + t.Clip(remark, w-6-min(Width(t.Text(title))+2, w/2)) + " "
	}
	if title != "" {
		title = " " + t.Paint(text, t.Clip(title, w-6-Width(remark))) + " "
	}
	return t.Paint(role, string(corners[0])+"─") + title +
		t.Paint(role, strings.Repeat("─", max(w-4-Width(title)-Width(remark), 0))) + remark + t.Paint(role, "─"+string(corners[1]))
}

// Side puts a line between a box's sides, a space in from each.
func (t *Theme) Side(role Role, line string, w int) string {
	side := "│"
	if t.ASCII {
		side = "|"
	}
	line = t.Clip(line, w-4)
	return t.open[role] + side + t.shut[role] + " " + line + Spaces(w-3-Width(line)) + t.open[role] + side + t.shut[role]
}

// Sides returns exactly h rows of a box.
func (t *Theme) Sides(role Role, lines []string, w, h int) []string {
	block := make([]string, max(h, 0))
	copy(block, lines)
	for i, line := range block {
		block[i] = t.Side(role, line, w)
	}
	return block
}

// Box is a framed block of w × h cells.
type Box struct {
	Role                  Role
	Title, Remark, Footer string
	Lines                 []string
}

// Box draws b.
func (t *Theme) Box(b Box, w, h int) []string {
	lines := append([]string{t.Rule(b.Role, "╭╮", b.Title, b.Remark, w)}, t.Sides(b.Role, b.Lines, w, h-2)...)
	return append(lines, t.Rule(b.Role, "╰╯", "", b.Footer, w))
}

// Bar is a track of w columns with a knob at a share of the way.
func (t *Theme) Bar(role Role, share float64, w int) string {
	at := int(min(max(share, 0), 1)*float64(w-1) + 0.5)
	return t.Paint(role, strings.Repeat("━", at)+"●") + t.Paint(Frame, strings.Repeat("─", w-1-at))
}

// Scrolled keeps scroll within the lines, and returns those from there on, with a hint if more follow.
func (t *Theme) Scrolled(lines []string, scroll *int, rows int, key string) ([]string, string) {
	*scroll = max(min(*scroll, len(lines)-rows), 0)
	if more := len(lines) - *scroll - rows; more > 0 {
		return lines[*scroll:], t.Paint(Warn, fmt.Sprintf("%s: %s more", key, format.Plural(more, "line")))
	}
	return lines[*scroll:], ""
}
