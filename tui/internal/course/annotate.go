package course

import (
	"slices"

	"kernellab/internal/figure"
	"kernellab/internal/lesson"
	"kernellab/tui/internal/pane"
)

// Annotate adds the open step's drawings to a picture, for as long as it is the picture that they were made for.
func (p *Player) Annotate(picture *pane.Picture) {
	step := p.Step()
	if step == nil || step.Drawings == nil || len(picture.Charts) == 0 {
		return
	}
	picture.Charts = slices.Clone(picture.Charts)
	chart := &picture.Charts[0]
	chart.Series, chart.Labels = slices.Clip(chart.Series), slices.Clip(chart.Labels)
	for _, d := range step.Drawings {
		if !p.shows(d) {
			continue
		}
		series := figure.Series{X: d.X, Y: d.Y, Ink: figure.Accent}
		switch d.Shape {
		case lesson.Point:
			series.Mark = figure.Star
		case lesson.Arrow:
			series.Line = figure.Arrow
		case lesson.Line:
			series.Line = figure.Solid
		case lesson.Label:
		}
		chart.Series = append(chart.Series, series)
		if last := len(d.X) - 1; d.Text != "" {
			chart.Labels = append(chart.Labels, figure.Label{X: d.X[last], Y: d.Y[last], Text: d.Text, Ink: figure.Accent})
		}
	}
}

// shows allows for a task's changes to the model and to single points, which are its purpose.
func (p *Player) shows(d lesson.Drawing) bool {
	s, step := p.host.Scene(), p.Step()
	madeFor := step.Setup
	if d.Later && step.Reveal != nil {
		madeFor = *step.Reveal
	}
	if s.Pane != madeFor.Pane || d.Later && !p.outcomeShown() {
		return false
	}
	if step.Kind != lesson.Task {
		return s.Experiment == madeFor.Experiment
	}
	source := s.Experiment.Source
	source.Edits = madeFor.Experiment.Edits
	return source == madeFor.Experiment.Source
}
