package overlay

import (
	"slices"
	"strings"

	"kernellab/internal/report/python"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
)

// Command shows a command line, and the Python that fits the scene's model. copyPython gets that on a key.
func Command(line string, scene func() pane.Scene, copyPython func(string)) pane.Sheet {
	code := func() string {
		s := scene()
		return python.Code(s.Experiment, s.Kernel(), s.Data())
	}
	return pane.Sheet{
		Title: "Take this experiment with you",
		Keys:  []keys.Binding{keys.On("p", "copy the Python", "", func() { copyPython(code()) })},
		Lines: func(t *look.Theme, w int) []string {
			lines := slices.Concat(
				[]string{t.Paint(look.Muted, "The command line (copied, if your terminal allows that):"), ""},
				t.Wrap(look.Strong, line, w),
				[]string{"", t.Paint(look.Muted, "The same model in scikit-learn:"), ""})
			for line := range strings.Lines(code()) {
				indent := look.Spaces(len(line) - len(strings.TrimLeft(line, " ")))
				lines = append(lines, t.Hang(indent, look.Plain, strings.TrimSpace(line), w)...)
			}
			return lines
		},
	}
}
