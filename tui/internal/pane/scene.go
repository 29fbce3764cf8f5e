package pane

import (
	"image"
	"slices"
	"strconv"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/report/charts"
	"kernellab/tui/internal/look"
)

// Scene is what every pane may look at.
type Scene struct {
	Experiment experiment.Experiment
	Typed      engine.Kernel     // the experiment's kernel, with an automatic γ still open
	Summary    *analysis.Summary // the latest, perhaps of an earlier experiment; nil at first
	Pane       string
	Values     Values
	Mode       string
	Theme      *look.Theme
	Area       image.Point // the cells for the picture, its legend included
	Legend     int         // the rows that the pane's last legend took
	SideWidth  int         // the columns inside the left boxes
	InStep     bool        // a lesson's step chooses the figures that are shown, and its card takes the place of tables
	Folded     bool        // the screen has only what a newcomer needs
	Paper      bool        // the picture is for export
}

// same reports whether a pane has the same settings in another scene.
func (s Scene) same(other Scene) bool {
	return s.Pane == other.Pane && s.Experiment == other.Experiment && s.Summary == other.Summary && s.Mode == other.Mode &&
		s.Area == other.Area && s.InStep == other.InStep && s.Values.Equal(other.Values)
}

// View is a scene, with one pane's state and latest result.
type View[S, R any] struct {
	Scene
	State    S
	Result   *R
	settings []Setting
}

func (v View[S, R]) setting(name string) Setting {
	if at := slices.IndexFunc(v.settings, func(d Setting) bool { return d.Name == name }); at >= 0 {
		return v.settings[at]
	}
	return Setting{Name: name}
}

// Get returns a setting's value. While the settings themselves are listed, a default reads as empty.
func (v View[S, R]) Get(name string) string { return v.Value(v.setting(name)) }

// Number returns a setting's value, or zero if that is a word such as "auto".
func (v View[S, R]) Number(name string) float64 {
	number, _ := strconv.ParseFloat(v.Get(name), 64)
	return number
}

// Value returns the value of one of the pane's settings.
func (s Scene) Value(d Setting) string {
	if v, ok := s.Values[s.Pane][d.Name]; ok {
		return v
	}
	if d.Initial == "" && d.Options != nil {
		return d.Options[0]
	}
	return d.Initial
}

// Data returns the experiment's data if it has been loaded, perhaps at another size.
func (s Scene) Data() *analysis.Data {
	if s.Summary == nil {
		return nil
	}
	was, now := s.Summary.Experiment, s.Experiment
	if was.Data != now.Data || was.File != now.File || was.Read != now.Read || was.Dim != now.Dim {
		return nil
	}
	return s.Summary.Data
}

// UsualKernel returns the default kernel for the data. While that is loading, the experiment's own stands in.
func (s Scene) UsualKernel() engine.Kernel {
	if d := s.Data(); d != nil {
		return engine.DefaultKernel(d.Train.X)
	}
	return s.Typed
}

// Kind returns what a kernel on the data must compare. While that is loading, it is what the experiment's kernel compares.
func (s Scene) Kind() datasets.Kind {
	if d := s.Data(); d != nil {
		return d.Kind()
	}
	return s.Typed.Kind()
}

// Kernel returns the experiment's kernel, with γ worked out if that is known yet.
func (s Scene) Kernel() engine.Kernel {
	if s.Summary != nil && s.Summary.Experiment.Kernel == s.Experiment.Kernel {
		return s.Summary.Kernel
	}
	return s.Typed
}

// LegendRows is the room kept for a legend.
func (s Scene) LegendRows() int {
	if s.Paper {
		return 0
	}
	return s.Legend
}

// ChartArea is the area less a legend and some rows of text.
func (s Scene) ChartArea(textRows int) image.Point {
	if textRows > 0 && s.Spaced() {
		textRows++
	}
	return image.Pt(s.Area.X, max(s.Area.Y-s.LegendRows()-textRows, 1))
}

// Spaced reports whether there is room for a blank row between charts and the text below them.
func (s Scene) Spaced() bool { return s.Area.Y >= 26 && !s.Paper }

// Fact is a row of the left column.
func (s Scene) Fact(label, value string) string {
	return s.Theme.Spread(s.Theme.Paint(look.Muted, label), value, s.SideWidth)
}

// PlaceFacts puts figures under a picture's charts, or leaves the choice among them to a lesson's step.
func (s Scene) PlaceFacts(p *Picture, facts ...Fact) {
	if s.InStep {
		p.Facts = facts
		return
	}
	var pieces []string
	for _, f := range facts {
		pieces = append(pieces, s.Inline(f.Label, f.Value))
	}
	p.Below = s.Theme.Flow(pieces, "   ", s.Area.X)
}

// Inline is a fact in a run of others.
func (s Scene) Inline(label, value string) string {
	return s.Theme.Paint(look.Muted, label+" ") + value
}

// Room describes the picture's place to the charts that commands draw too.
func (s Scene) Room() charts.Room {
	return charts.Room{Paper: s.Paper, Width: s.Area.X, Clip: s.Theme.Clip}
}
