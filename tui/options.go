package tui

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"slices"
	"time"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/classroom"
	"kernellab/internal/lesson/marks"
	"kernellab/internal/lesson/store"
)

// SampleRows is the size of the sample through which a larger table is explored.
const SampleRows = analysis.SampleRows

// Options says how a lab starts. The zero value is the default experiment on this machine, with nothing saved.
type Options struct {
	Pane     string
	Settings map[string]string // of that pane
	Lesson   string            // a lesson's ID or number, or one step, such as "2.3"
	ASCII    bool
	Theme    string // "dark" or "light"; empty asks the terminal
	Sharp    bool   // pictures are images, if the terminal draws them
	Bare     bool   // Export leaves out the figure's title and caption
	Client   *engine.Client
	// Data opens the lab on your own points, in place of a built-in set. They are standardised unless Flags say otherwise.
	Data *datasets.Set
	// Flags set up the experiment as on the command line, such as "--kernel", "poly(degree=3)", "-C", "10".
	Flags []string

	// The rest is for kernellab's own commands.
	Experiment experiment.Experiment
	Workspace  *analysis.Workspace
	Course     *lesson.Course
	Store      *store.Store    // nil keeps nothing
	State      store.State     // as loaded; its open lesson is resumed
	Dir        string          // makes file names absolute in what is saved
	Seat       *classroom.Seat // nil outside a class
	Student    marks.Student   // the name and the teacher's entries, in a class
	Clock      func() time.Time
	Notice     string
}

// complete fills in what o leaves to the defaults, and applies its data and flags.
func (o Options) complete() (_ Options, err error) {
	if o.Client == nil {
		o.Client = engine.NewPool(engine.PoolOptions{}).Client()
	}
	if o.Clock == nil {
		o.Clock = time.Now
	}
	if o.Workspace == nil {
		o.Workspace = analysis.NewWorkspace()
	}
	o.Workspace.Sample = SampleRows
	if !slices.Contains([]string{"", "dark", "light"}, o.Theme) {
		return o, fmt.Errorf("the theme is dark or light, not %.40q", o.Theme)
	}
	if o.Course == nil {
		if o.Course, err = lesson.Builtin(); err != nil {
			return o, err
		}
	}
	flags := o.Flags
	if o.Data != nil {
		if err := o.Workspace.Hold(ownData, *o.Data); err != nil {
			return o, err
		}
		flags = append([]string{ownData}, flags...)
	}
	if flags != nil {
		o.Experiment, err = cmp.Or(o.Experiment, experiment.Default()).With(flags...)
	}
	return o, err
}

// ownData is the name under which Options.Data is shown.
const ownData = "your data"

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

// Cells returns how many cells a lab uses in a terminal of this size.
func (s Size) Cells() int {
	used := clamp(s.Width, s.Height)
	return used.X * used.Y
}

// A window outside these bounds is asked to grow, or is only partly used.
const (
	minWidth, minHeight = 70, 20
	maxWidth, maxHeight = 320, 100
)

// clamp also reads a size of zero, which some clients send, as the usual one.
func clamp(width, height int) image.Point {
	return image.Pt(min(max(cmp.Or(width, 80), 1), maxWidth), min(max(cmp.Or(height, 24), 1), maxHeight))
}
