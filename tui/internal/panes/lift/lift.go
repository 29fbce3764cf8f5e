// Package lift is the pane that shows the points in three dimensions, where a plane can separate them.
package lift

import (
	"errors"
	"fmt"
	"image"
	"math"
	"strings"
	"time"

	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/pane"
)

// New returns the pane.
func New() pane.Pane {
	return pane.New(pane.Definition[state, request, result]{
		Info:     pane.Info{Name: "lift", Title: "Lift", Summary: "the page lifted to a surface that a plane cuts", Facts: factNames()},
		Settings: settings, Bindings: bindings, Needs: needs, Scope: scope,
		Animating: func(s view) bool { return s.State.rising }, Tick: tick, Period: framePeriod,
		Request: newRequest, Run: request.run, Draw: draw,
	})
}

type (
	view   = pane.View[state, result]
	handle = pane.Handle[state, result]
)

type state struct {
	rising bool
}

const rotateMode = "rotate"

// The page rises in 25 frames.
const (
	framePeriod = 50 * time.Millisecond
	riseStep    = 4
)

func scope(s view) pane.Scope { return pane.Scope{NoKernel: !usesKernel(s.Get("lift"), s.Data())} }

func needs(s view) []pane.Need {
	all := []pane.Need{pane.OnFile(pane.TwoClasses("One plane parts two classes"), "see the feature space in Components", "components"),
		pane.Model}
	if lift := s.Get("lift"); lift == analysis.ComponentsLift || lift == analysis.AutoLift {
		return all
	}
	return append(all, func(e experiment.Experiment, d *analysis.Data) *pane.Inapplicable {
		if d.Train.Points().Dim == 2 {
			return nil
		}
		reason := fmt.Sprintf("This lift starts from two features, and %s has %s.", e.Name(), analysis.Describe(d.Train))
		return pane.ToSetting(reason, "use the kpca lift, which takes any data", "lift", analysis.ComponentsLift)
	})
}

func settings(view) []pane.Setting {
	return []pane.Setting{
		{Name: "lift", Label: "lift",
			Options: []string{analysis.AutoLift, analysis.RadiusLift, analysis.ProductLift, analysis.SquaresLift, analysis.ComponentsLift},
			Help: "Radius makes a bowl and product a saddle; auto takes the one that fits better. Squares is the map of (x·z)². " +
				"kpca shows the kernel's three main directions."},
		{Name: "rise", Label: "rise %", Options: strings.Fields("0 10 20 30 40 50 60 70 80 90 100"), Initial: "100",
			Parse: pane.NumberBetween(0, 100),
			Help:  "How far the page has risen, from flat to lifted. r plays the whole way."},
		{Name: "edge", Label: "edge-on", Options: []string{"no", "yes"}, Help: "Looks along the plane, so that it shrinks to a line."},
		{Name: "turn", Options: []string{"auto"}, Parse: pane.NumberBetween(-360, 360), Hidden: true},
		{Name: "tilt", Initial: "15", Parse: pane.NumberBetween(-90, 90), Hidden: true},
		{Name: "means", Options: []string{"hidden", "shown"}, Hidden: true},
		{Name: "mark", Parse: checkMarks, Hidden: true},
	}
}

func bindings(h handle) []keys.Binding {
	edgeOn := keys.Try("v", "edge-on", "turn the plane edge-on, or back", func() error { return h.Cycle("edge", 1) })
	turn := keys.Arrows("rotate", "turn and tilt", func(by image.Point) error { return rotate(h, by) }).Only(h.HasResult)
	start := keys.On("p", "rotate", "rotate the view with the arrows", func() { h.SetMode(rotateMode) })
	raise := keys.Try("r", "raise", "raise the page from flat to lifted, or pause it", func() error { return play(h) })
	return append([]keys.Binding{raise, start, edgeOn}, h.InMode(rotateMode, "p", turn, raise, edgeOn)...)
}

// play starts or pauses the rise. A page that is fully lifted starts again from flat.
func play(h handle) error {
	h.State.rising = !h.State.rising
	if h.State.rising && rise(h.View()) == 1 {
		return h.Adjust("rise", "0")
	}
	return nil
}

func tick(h handle) error {
	next := min(h.View().Number("rise")+riseStep, 100)
	h.State.rising = next < 100
	return h.Adjust("rise", format.Exact(next))
}

// rotate leaves no mark in the undo history.
func rotate(h handle, by image.Point) error {
	s := h.View()
	from := chosenCamera(s)
	if s.Get("edge") == "yes" {
		from = camera(s)
	}
	return errors.Join(
		h.Adjust("edge", "no"),
		h.Adjust("turn", format.Exact(math.Round(math.Remainder(from.Turn+10*float64(by.X), 360)))),
		h.Adjust("tilt", format.Exact(math.Round(min(max(from.Tilt+10*float64(by.Y), -90), 90)))))
}
