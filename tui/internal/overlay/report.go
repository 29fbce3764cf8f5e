package overlay

import (
	"kernellab/internal/analysis"
	"kernellab/internal/report"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/wording"
)

// Report says everything about the data and the fit that the left column has no room for. It is what the command fit prints.
func Report(summary func() *analysis.Summary) pane.Sheet {
	return pane.Sheet{Title: "The fit in full", Lines: func(t *look.Theme, w int) (lines []string) {
		s := summary()
		if s == nil {
			return []string{t.Paint(look.Muted, "There is no data to report on.")}
		}
		r := report.Summary(s)
		for _, warning := range r.Warnings {
			lines = append(lines, t.Hang("", look.Warn, wording.Error(warning), w)...)
		}
		if lines != nil {
			lines = append(lines, "")
		}
		for _, line := range r.Lines {
			lines = append(lines, reportLines(t, line, w)...)
		}
		return lines
	}}
}

func reportLines(t *look.Theme, line report.Line, w int) (lines []string) {
	const labelWidth = 17
	if line.Text != nil {
		for i, text := range t.Wrap(look.Plain, wording.Clause(line.Text), w-labelWidth) {
			label := ""
			if i == 0 {
				label = t.Paint(look.Muted, line.Label)
			}
			lines = append(lines, label+look.Spaces(labelWidth-look.Width(label))+text)
		}
		return lines
	}
	lines = []string{t.Paint(look.Accent, line.Heading)}
	if line.Table != nil {
		lines = append(lines, t.Table(line.Table.Rows, line.Table.Left, w)...)
	}
	return lines
}
