package tui

import (
	"context"
	"errors"
	"image"

	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
)

// panes lists the numbered panes in their order.
func panes() []pane {
	return []pane{
		boundaryPane{},
		comparePane{},
		rankPane{},
		spectrumPane{},
		gramPane{},
		featuresPane{},
		liftPane{},
		tunePane{},
		costPane{},
		lessonsPane{},
	}
}

// pane is one view of the experiment. It keeps no state and starts no goroutine.
type pane interface {
	name() string
	settings(scene) []setting
	bindings() []binding
	// request returns the computation that the scene needs, as a comparable value, or nil.
	request(scene) request
	// draw gets the result of some earlier request, or nil if the request is nil.
	draw(scene, result) picture
}

// request runs in the pool. It may pass drafts of its result to show, and must not change them afterwards.
type request interface {
	run(ctx context.Context, b *experiment.Bench, show func(result)) (result, error)
}

// result is a request's answer. Only the pane that asked knows its type.
type result interface{ isResult() }

// answer makes a struct a result.
type answer struct{}

func (answer) isResult() {}

// scene is everything that a pane may look at.
type scene struct {
	state
	typed     engine.Kernel // the experiment's, with an automatic γ still open
	pane      pane
	mode      string
	cursor    cursor
	theme     *look.Theme
	area      image.Point // the cells for the picture, its legend included
	paper     bool        // the picture is for export
	sideWidth int         // the columns inside the left boxes
	summary   *summary    // the latest, perhaps of an earlier experiment; nil at first
	latest    result      // the pane's own, likewise
	school    school
}

// cursor is what the arrow keys move while a mode is on.
type cursor struct {
	x, y     float64
	i, j     int
	resume   int  // the place, in the order of the . key, of the point last deleted, from 1
	holding  bool // a point is in hand
	repeated bool // the button went down where the cursor already was
}

// legendRows is the room kept for a legend, the same whatever it holds, so that the plot does not jump.
func (s scene) legendRows() int {
	switch {
	case s.paper || s.area.Y < 9:
		return 0
	case s.area.X >= 130 || s.area.Y < 14:
		return 1
	}
	return 2
}

// chartArea is the area less a legend and some rows of text.
func (s scene) chartArea(textRows int) image.Point {
	if textRows > 0 {
		textRows += s.spacer()
	}
	return image.Pt(s.area.X, max(s.area.Y-s.legendRows()-textRows, 1))
}

// spacer is the blank row between charts and the text below them, where there is room for it.
func (s scene) spacer() int { return oneIf(s.area.Y >= 26 && s.legendRows() == 1) }

// fact is a row of the left column.
func (s scene) fact(label, value string) string {
	return s.theme.Spread(s.theme.Paint(look.Muted, label), value, s.sideWidth)
}

// inline is a fact in a run of others.
func (s scene) inline(label, value string) string {
	return s.theme.Paint(look.Muted, label+" ") + value
}

// picture is what a pane shows, on the screen or on paper.
type picture struct {
	title   string
	note    string // one computed sentence on what to notice
	warning bool   // the note is bad news

	charts []figure.Chart
	legend []string // painted entries; nil for no legend
	above  []string // painted lines; they and the charts share the area
	below  []string
	panel  *look.Box // takes the place of the controls while a mode is on

	fix   *inapplicable
	table func() figure.Table
}

// inapplicable says why a pane has nothing to show, and what would give it something.
type inapplicable struct {
	reason string
	offer  string   // completes "Press f to …"
	args   []string // the flags that do it
}

func (e *inapplicable) Error() string { return e.reason }

func toRings(reason string) *inapplicable {
	return &inapplicable{reason, "switch to the rings", []string{"--data", "rings"}}
}

// explain turns the failure to fit data that has no classes into an offer.
func explain(err error) error {
	if errors.Is(err, engine.ErrOneClass) {
		return toRings(sentence(err.Error()) + " Rank, Spectrum and Gram need no labels.")
	}
	return err
}

// failure is the picture of an error.
func failure(s scene, err error) picture {
	p, role, advice := picture{title: title(s.pane)}, look.Bad, "Press u to undo the last change."
	if why, ok := errors.AsType[*inapplicable](err); ok {
		p.fix, role, advice = why, look.Plain, "Press f to "+why.offer+"."
	}
	width := min(s.area.X, 64)
	lines := append(s.theme.Wrap(role, sentence(err.Error()), width), "", s.theme.Paint(look.Accent, advice))
	p.above = make([]string, max(s.area.Y-len(lines), 0)/2)
	for _, line := range lines {
		p.above = append(p.above, look.Spaces((s.area.X-width)/2)+line)
	}
	return p
}
