package boundary

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/base/plain"
	"kernellab/internal/figure"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/look"
)

const textSetting = "text"

func checkText(text string) (string, error) {
	if length := len([]rune(text)); length > engine.MaxSubsequenceText {
		return "", fmt.Errorf("the probe takes up to %d characters, not %d", engine.MaxSubsequenceText, length)
	}
	return plain.Line(text), nil
}

// typedText returns the text that the probe is on, if any.
func typedText(s view) string {
	if s.Kind() != datasets.KindTexts || s.Mode == replayMode || s.Mode != probeMode && (hidesModel(s) || showsDensity(s)) {
		return ""
	}
	return s.Get(textSetting)
}

// textRows is the room below the chart for a probed text and its pieces.
func textRows(s view) int {
	if s.Kind() != datasets.KindTexts || s.Mode != probeMode && typedText(s) == "" {
		return 0
	}
	return min(max(s.Area.Y/8, 1), 3) + 1
}

func textBindings(h handle) []keys.Binding {
	ask := keys.On("/", "type a text", "probe a text of your own, where the data is texts", func() {
		h.Ask("text", h.View().Get(textSetting), func(text string) error {
			if err := h.Set(textSetting, text); err != nil {
				return err
			}
			h.SetMode(probeMode)
			return nil
		})
	}).Only(func() bool { return h.Scene().Kind() == datasets.KindTexts })
	inProbe := ask
	inProbe.Mode = probeMode
	return []keys.Binding{ask, inProbe}
}

// probedText is a text with the pieces that decide its f.
type probedText struct {
	text   string
	pieces []engine.Piece
}

// newProbedText returns nil unless x is a text, and the kernel looks at it.
func newProbedText(ctx context.Context, m *engine.Model, x datasets.Data, classes [2]int) (*probedText, error) {
	texts, ok := x.(datasets.Texts)
	if !ok || m.Kernel.Kind() != datasets.KindTexts {
		return nil, nil
	}
	if len(m.Coef) == 0 {
		return &probedText{text: texts[0]}, nil
	}
	coef, _ := m.Pair(classes[0], classes[1])
	pieces, err := m.DecidingPieces(ctx, texts[0], coef)
	return &probedText{texts[0], pieces}, err
}

// typedMark is a line at a typed text's f, where that is the axis across. In other pictures the text has no place.
func (r *result) typedMark() figure.Series {
	if r.function != nil || r.InComponents || len(r.Data.Train.Classes) != 2 {
		return figure.Series{}
	}
	w := r.Window
	x := min(max(math.Asinh(r.probe.F), w.X.Min), w.X.Max)
	return figure.Series{X: []float64{x, x}, Y: []float64{w.Y.Min, w.Y.Max}, Ink: figure.Accent, Line: figure.Solid}
}

// textLines shows the text with its weightiest pieces in the colour of the class that each speaks for, and then lists those.
func (r *result) textLines(s view) []string {
	const mostMarked = 6
	t, probed := s.Theme, r.probe.text
	paint := func(p engine.Piece) func(string) string {
		ink := t.Palette.Class(r.probe.Classes[0]).Ink
		if p.Value > 0 {
			ink = t.Palette.Class(r.probe.Classes[1]).Ink
		}
		if ink == nil {
			return t.Painter(look.Selected)
		}
		return func(text string) string { return t.Tint(ink, text) }
	}
	var listed []string
	for _, p := range probed.pieces[:min(len(probed.pieces), mostMarked)] {
		entry := paint(p)(look.Quote(p.Text)) + " " + format.Signed(p.Value)
		if listed != nil && look.Width(strings.Join(listed, "  ")+"  "+entry) > s.Area.X {
			break
		}
		listed = append(listed, entry)
	}
	m := t.Marked(probed.text)
	for _, p := range slices.Backward(probed.pieces[:len(listed)]) {
		m.Mark(p.Spans[0], paint(p))
	}
	if listed == nil {
		listed = []string{t.Paint(look.Muted, "No text with a weight has a piece of it.")}
	}
	name := "x"
	if ids := r.Data.Train.IDs; ids != nil && r.probe.row >= 0 {
		name = t.Clip(cmp.Or(ids[r.probe.row], name), 12)
	}
	lines := m.Lines(t, t.Paint(look.Strong, name)+" ", s.Area.X, max(textRows(s)-1, 1))
	return append(lines, t.Clip(strings.Join(listed, "  "), s.Area.X))
}
