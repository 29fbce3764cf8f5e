package tui

import (
	"fmt"
	"slices"

	"kernellab/internal/experiment"
	"kernellab/tui/internal/look"
)

// reportSheet says everything about the data and the fit that the left column has no room for.
func reportSheet() *sheet {
	return &sheet{title: "The fit in full", lines: func(l *lab, w int) (lines []string) {
		t, s := l.theme, l.scene().summary
		if s == nil {
			return []string{t.Paint(look.Muted, "There is no data to report on.")}
		}
		add := func(heading string, role look.Role, items ...string) {
			if len(items) > 0 {
				lines = append(lines, t.Paint(look.Accent, heading))
				for _, item := range items {
					lines = append(lines, t.Hang("  ", role, sentence(item), w)...)
				}
				lines = append(lines, "")
			}
		}
		size := fmt.Sprintf("%s: %s of %s, scaling %s", s.exp.Name(), plural(s.data.Train.Len(), "point"), plural(s.data.Train.X.Dim, "feature"), s.data.Scaling)
		add("Data", look.Plain, append([]string{size}, s.data.Notes...)...)
		warnings := slices.Concat(s.data.Warnings, s.diagnoses)
		if s.unfitted != nil {
			warnings = append(warnings, s.unfitted.Error())
		}
		if s.score == nil {
			add("Warnings", look.Warn, warnings...)
			return lines
		}
		add("Warnings", look.Warn, append(warnings, s.score.Warnings...)...)
		add("Solver", look.Plain, fmt.Sprintf("dual objective %.6g, duality gap %s, %d free and %d bounded support vectors", s.fit.Objective, brief(s.fit.Gap), s.fit.Free, s.fit.Bounded))
		add("Accuracy", look.Plain, fmt.Sprintf("%s %s, where always answering the largest class gets %s", s.score.Method(), percent(s.score.Accuracy), percent(s.score.Baseline)))
		return slices.Concat(lines, confusionLines(t, s.score, w), []string{""}, mistakeLines(t, s.score, w))
	}}
}

func confusionLines(t *look.Theme, s *experiment.Score, w int) []string {
	rows := [][]string{{"true class", "recall"}}
	for _, name := range s.Set.Classes {
		rows[0] = append(rows[0], "→ "+t.Clip(name, 10))
	}
	for class, counts := range s.Confusion() {
		row, total := []string{s.Set.Classes[class], "–"}, 0
		for _, n := range counts {
			row, total = append(row, count(n)), total+n
		}
		if total > 0 {
			row[1] = percent(float64(counts[class]) / float64(total))
		}
		rows = append(rows, row)
	}
	return t.Table(rows, 1, w)
}

func mistakeLines(t *look.Theme, s *experiment.Score, w int) []string {
	rows := [][]string{{"misclassified", "true", "predicted"}}
	for i, class := range s.Set.Y {
		if class != s.Predicted[i] {
			rows = append(rows, []string{experiment.RowName(s.Set, i), s.Set.Classes[class], s.Set.Classes[s.Predicted[i]]})
		}
	}
	return t.Table(rows, 3, w)
}
