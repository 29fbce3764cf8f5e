package boundary

import (
	"cmp"
	"context"
	"fmt"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/figure"
	"kernellab/models"
	"kernellab/tui/internal/look"
)

// rowLines is the room below the chart for the values of a probed row, where the picture cannot show them all.
func rowLines(s view) int {
	d := s.Data()
	if s.Mode != probeMode || d == nil || !hasParts(d.Train) {
		return 0
	}
	return min(max(s.Area.Y/8, 2), 4)
}

func hasParts(s datasets.Set) bool { return s.Dim() > 2 || s.Dim() > 0 && s.IDs != nil }

// probedParts says which columns decide the f of a training row.
func probedParts(ctx context.Context, fit *analysis.Fit, row int, pair [2]int) ([]analysis.Part, error) {
	m, err := models.New(fit.Model, fit.Data.Scaler, fit.Data.Schema)
	if err != nil {
		return nil, err
	}
	return analysis.Parts(ctx, m, fit.Data.Raw, row, pair)
}

// partLines names the probed row, and lists its values with the strongest pull on f first, in the colour of the class that each speaks for.
func (r *result) partLines(s view) []string {
	t, lines := s.Theme, make([]string, rowLines(s))
	if r.probe.parts == nil {
		lines[0] = t.Paint(look.Muted, "On a point (, and .), this shows which of its values decide f.")
		return t.Block(lines, s.Area.X, len(lines))
	}
	pieces := []string{t.Paint(look.Strong, analysis.RowTitle(r.Data.Train, r.probe.row))}
	for _, part := range r.probe.parts {
		pull, class := format.Signed(part.Pull), r.probe.Classes[0]
		if part.Pull > 0 {
			class = r.probe.Classes[1]
		}
		if r.function == nil {
			pull = t.Tint(t.Palette.Class(class).Ink, pull)
		}
		pieces = append(pieces, s.Inline(t.Clip(format.Feature(part.Name), 18), t.Clip(cmp.Or(part.Value, "gap"), 14))+" "+pull)
	}
	copy(lines, t.Flow(pieces, "  ", s.Area.X))
	return lines
}

// testMarks draws the rows of a test file, where the picture has a plane to place them in.
func (r *result) testMarks() (marks []figure.Series) {
	test := r.fit.Data.HeldOut
	if r.fit.Experiment.Test == "" || r.Plane == nil || test.Len() == 0 {
		return nil
	}
	at := r.Plane.Project(test.Points())
	marks = make([]figure.Series, len(test.Classes))
	for i, class := range test.Y {
		m := &marks[class]
		m.X, m.Y, m.Ink, m.Mark = append(m.X, at.X[i]), append(m.Y, at.Y[i]), figure.Ink(class), figure.Dot
	}
	return marks
}

// savedNotice takes the place of the sentences on training points, of which a saved model has none to show.
func (r *result) savedNotice() string {
	e := r.fit.Experiment
	model := fmt.Sprintf("The saved model is %s with %s", e.Machine, r.fit.Model.Kernel.Brief())
	if e.File == e.Model {
		return model + ", and these are its " + r.fit.Carriers() + "."
	}
	return model + ", and it was fitted to other points than these."
}
