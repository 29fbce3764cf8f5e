package overlay

import (
	"fmt"
	"slices"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/wording"
)

// Report says everything about the data and the fit that the left column has no room for.
func Report(summary func() *analysis.Summary) pane.Sheet {
	return pane.Sheet{Title: "The fit in full", Lines: func(t *look.Theme, w int) (lines []string) {
		s := summary()
		if s == nil {
			return []string{t.Paint(look.Muted, "There is no data to report on.")}
		}
		add := func(heading string, role look.Role, items ...string) {
			if len(items) > 0 {
				lines = append(lines, t.Paint(look.Accent, heading))
				for _, item := range items {
					lines = append(lines, t.Hang("  ", role, wording.Sentence(item), w)...)
				}
				lines = append(lines, "")
			}
		}
		size := fmt.Sprintf("%s: %s of %s, scaling %s", s.Experiment.Name(), format.Plural(s.Data.Train.Len(), "point"), analysis.Describe(s.Data.Train), s.Data.Scaling)
		add("Data", look.Plain, append([]string{size}, wording.Messages(s.Data.Notes)...)...)
		warnings := wording.Messages(s.Data.Warnings)
		for _, d := range s.Diagnoses {
			warnings = append(warnings, wording.Diagnosis(d))
		}
		if s.Unfitted != nil {
			warnings = append(warnings, wording.Error(s.Unfitted))
		}
		if s.Score == nil {
			add("Warnings", look.Warn, warnings...)
			return lines
		}
		add("Warnings", look.Warn, append(warnings, s.Score.Warnings...)...)
		if s.Experiment.Approximate() {
			add("Solver", look.Plain, "a linear fit on "+s.Fit.Features())
		} else if s.Experiment.Machine.HasDual() {
			add("Solver", look.Plain, fmt.Sprintf("dual objective %.6g, duality gap %s, %d free and %d bounded support vectors", s.Fit.Objective, format.Brief(s.Fit.Gap), s.Fit.Free, s.Fit.Bounded))
		}
		add("Machine", look.Plain, machineLines(s)...)
		switch s.Experiment.Machine.Task() {
		case engine.Regression:
			add("Scores, "+s.Score.Method(), look.Plain, append([]string{r2Line(s.Score)}, scoreLines(s.Score)...)...)
			return append(lines, errorLines(t, s.Score, w)...)
		case engine.Novelty:
			add("Scores, "+s.Score.Method(), look.Plain, noveltyLines(s.Score)...)
			return append(lines, outlierLines(t, s.Fit.TrainScore(), w)...)
		}
		add("Scores, "+s.Score.Method(), look.Plain, scoreLines(s.Score)...)
		return slices.Concat(lines, confusionLines(t, s.Score, w), []string{""}, mistakeLines(t, s.Score, w))
	}}
}

func scoreLines(s *analysis.Score) (lines []string) {
	for _, r := range s.Ratings {
		lines = append(lines, fmt.Sprintf("%s %s, against a %s", format.ScoreName(r.Name), r, r.BaselineText()))
	}
	if s.Folds > 0 {
		lines = append(lines, "after ± stands the standard deviation over the folds")
	}
	return lines
}

func confusionLines(t *look.Theme, s *analysis.Score, w int) []string {
	rows := [][]string{{"true class", "recall"}}
	for _, name := range s.Set.Classes {
		rows[0] = append(rows[0], "→ "+t.Clip(name, 10))
	}
	for class, counts := range s.Confusion() {
		row, total := []string{s.Set.Classes[class], "–"}, 0
		for _, n := range counts {
			row, total = append(row, format.Count(n)), total+n
		}
		if total > 0 {
			row[1] = format.Percent(float64(counts[class]) / float64(total))
		}
		rows = append(rows, row)
	}
	return t.Table(rows, 1, w)
}

func mistakeLines(t *look.Theme, s *analysis.Score, w int) []string {
	rows := [][]string{{"misclassified", "true", "predicted"}}
	for i, class := range s.Set.Y {
		if class != s.Evaluation.Class[i] {
			rows = append(rows, []string{analysis.RowName(s.Set, i), s.Set.Classes[class], s.Set.Classes[s.Evaluation.Class[i]]})
		}
	}
	return t.Table(rows, 3, w)
}
