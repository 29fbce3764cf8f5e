package gram

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/base/plain"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/look"
)

// parsePair reads two rows of the data, such as "3,7", and counts them from zero.
func parsePair(text string) (rows [2]int, ok bool) {
	first, second, _ := strings.Cut(text, ",")
	x, errX := strconv.Atoi(strings.TrimSpace(first))
	z, errZ := strconv.Atoi(strings.TrimSpace(second))
	return [2]int{x - 1, z - 1}, errX == nil && errZ == nil && min(x, z) > 0
}

func checkPair(text string) (string, error) {
	if _, ok := parsePair(text); !ok && text != "" {
		return "", fmt.Errorf("%.40q is not two rows, such as 3,7", text)
	}
	return text, nil
}

// chosen returns the cursor, if one is shown. r may be nil.
func (r *result) chosen(s view) (at cursor, shown bool) {
	if r == nil {
		return at, false
	}
	return r.cursorAt(s.Mode == cursorMode, s.State, s.Get("pair"))
}

// cursorAt returns the cursor of the mode, or else the place of a pair of rows that are both drawn.
func (r *result) cursorAt(inMode bool, moved cursor, pair string) (at cursor, shown bool) {
	if inMode {
		return cursor{r.clamp(moved.row), r.clamp(moved.column)}, true
	}
	rows, ok := parsePair(pair)
	at = cursor{slices.Index(r.Rows, rows[0]), slices.Index(r.Rows, rows[1])}
	return at, ok && min(at.row, at.column) >= 0
}

// rowName counts as the setting pair does. Only a user's own file has lines that the user can look up.
func (r *result) rowName(s view, at int) string {
	if s.Experiment.File != "" {
		return r.Data.Row(r.Rows[at])
	}
	return fmt.Sprint("row ", r.Rows[at]+1)
}

func (r *result) pairPanel(s view, i, j int) *look.Box {
	t, train := s.Theme, r.Data.Train
	var lines []string
	for side, at := range []int{i, j} {
		class := ""
		if train.Y != nil {
			class = t.Tint(t.Palette.Class(r.Class(at)).Ink, train.Classes[r.Class(at)])
		}
		lines = append(lines, t.Spread("xz"[side:side+1]+" "+r.rowName(s, at), class, s.SideWidth),
			t.Paint(look.Muted, "  "+describe(train, r.Rows[at])))
	}
	value := t.Spread("k(x, z)", fmt.Sprintf("%.6g", r.K.At(i, j)), s.SideWidth)
	return &look.Box{Title: "Pair", Lines: append(lines, t.Paint(look.Strong, value))}
}

func describe(s datasets.Set, row int) string {
	switch objects := s.X.(type) {
	case datasets.Texts:
		return format.Plural(len([]rune(objects[row])), "character")
	case datasets.Sparse:
		indices, _ := objects.Row(row)
		return format.Plural(len(indices), "non-zero")
	case datasets.Matrix:
		if objects.Names != nil {
			return plain.Line(objects.Names[row])
		}
		return fmt.Sprint("object ", objects.Columns[row]+1)
	}
	x := s.Points().Row(row)
	place := "(" + format.Brief(x[0])
	if len(x) > 1 {
		place += ", " + format.Brief(x[1])
	}
	if len(x) > 2 {
		place += ", …"
	}
	return place + ")"
}

// sharedPieces is what the two texts under the cursor have in common.
type sharedPieces struct {
	at      cursor
	texts   [2]string
	pieces  []engine.Piece
	gapped  bool
	longest int // of all the texts that are drawn, so that the picture keeps its size while the cursor moves
}

// sharedAt returns nil unless the data is texts, and the kernel looks at them.
func (r *result) sharedAt(ctx context.Context, kernel string, at cursor) (_ *sharedPieces, err error) {
	k := experiment.Kernel(kernel)
	texts, ok := r.Data.Train.X.(datasets.Texts)
	if !ok || k.Kind() != datasets.KindTexts {
		return nil, nil
	}
	shared := &sharedPieces{at: at, texts: [2]string{texts[r.Rows[at.row]], texts[r.Rows[at.column]]},
		gapped: strings.Contains(kernel, "subsequence")}
	for _, row := range r.Rows {
		shared.longest = max(shared.longest, len(texts[row]))
	}
	shared.pieces, err = k.SharedPieces(ctx, shared.texts[0], shared.texts[1])
	return shared, err
}

// lines marks every shared piece, and the one that counts most apart from the others.
func (p *sharedPieces) lines(s view) (lines []string) {
	t, rows := s.Theme, min(max(s.Area.Y/8, 1), 3, 1+p.longest/max(s.Area.X-1, 1))
	for side, text := range p.texts {
		m := t.Marked(text)
		var all []engine.Span
		for _, piece := range p.pieces {
			all = append(all, piece.Spans[side]...)
		}
		if all != nil {
			m.Mark(all, t.Painter(look.Accent))
			m.Mark(p.pieces[0].Spans[side], t.Painter(look.Selected))
		}
		lines = append(lines, m.Lines(t, t.Paint(look.Strong, "xz"[side:side+1])+" ", s.Area.X, rows)...)
	}
	return lines
}

func (p *sharedPieces) notice() string {
	gaps := ""
	if p.gapped {
		gaps = " Pieces with gaps count too, and are not marked."
	}
	if len(p.pieces) == 0 {
		return "These two texts share no piece." + gaps
	}
	if len(p.pieces) == 1 {
		return "They share only the piece " + look.Quote(p.pieces[0].Text) + "." + gaps
	}
	var parts []string
	for _, piece := range p.pieces[:min(len(p.pieces), 3)] {
		parts = append(parts, fmt.Sprintf("%s %.2g", look.Quote(piece.Text), piece.Value))
	}
	return fmt.Sprintf("They share %s. The largest parts of k: %s.%s", format.Plural(len(p.pieces), "piece"), strings.Join(parts, ", "), gaps)
}
