package tui

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"strings"

	"kernellab/engine"
	"kernellab/internal/classroom"
	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/internal/store"
)

// Options says how a lab starts. The zero value is the default experiment on this machine, with nothing saved.
type Options struct {
	Pane     string
	Settings map[string]string // of that pane
	Lesson   string            // a lesson's ID or number
	ASCII    bool
	Client   *engine.Client

	// The rest is for kernellab's own commands.
	Experiment experiment.Experiment
	Bench      *experiment.Bench
	Course     *lesson.Course
	Store      *store.Store    // nil keeps nothing
	State      store.State     // as loaded; its open lesson is resumed
	Dir        string          // makes file names absolute in what is saved
	Seat       *classroom.Seat // nil outside a class
	Notice     string
}

// Terminal is where a lab runs.
type Terminal struct {
	In      io.Reader // nil for the process's terminal
	Out     io.Writer
	Environ []string
	// A remote terminal cannot be asked, so its size is given here, and its colours by Environ.
	Remote        bool
	Width, Height int
	Resize        <-chan Size // closing it ends the lab
}

// Size is a terminal's size in cells.
type Size struct{ Width, Height int }

// A window outside these bounds is asked to grow, or is only partly used.
const (
	minWidth, minHeight = 70, 20
	maxWidth, maxHeight = 320, 100
)

// clamp also reads a size of zero, which some clients send, as the usual one.
func clamp(width, height int) image.Point {
	return image.Pt(min(max(cmp.Or(width, 80), 1), maxWidth), min(max(cmp.Or(height, 24), 1), maxHeight))
}

// PaneNames lists the panes in their order.
func PaneNames() []string {
	var names []string
	for _, p := range panes() {
		names = append(names, p.name())
	}
	return names
}

// CheckView reports what is wrong with a pane's name or its settings.
func CheckView(pane string, settings map[string]string) error {
	l := &lab{panes: panes(), state: state{exp: experiment.Default()}}
	return l.setView(pane, settings)
}

func unknownPane(name string) error {
	return fmt.Errorf("there is no pane %q: choose from %s", name, strings.Join(PaneNames(), ", "))
}
