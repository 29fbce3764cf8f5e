package pane

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"kernellab/internal/analysis"
	"kernellab/internal/figure"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/wording"
)

// Picture is what a pane shows, on the screen or on paper.
type Picture struct {
	Title   string
	Note    string // one computed sentence on what to notice
	Scored  bool   // it shows the experiment's model, so a figure's caption quotes that model's held-out score
	Warning bool   // the note is bad news
	// TitleAlone leaves the pane's name out of a heading, for a lesson that has not yet taught that word.
	TitleAlone bool

	Charts []figure.Chart
	Legend []string // painted entries; nil for no legend
	Above  []string // painted lines; they and the charts share the area
	Below  []string
	Panel  *look.Box // takes the place of the controls while a mode is on
	// Facts take the place of the fit's figures in the left column, where the picture is not of that fit.
	Facts []Fact

	Fix   *Inapplicable
	Table func() figure.Table // the numbers, for export
}

// Fact is a figure that describes a picture. Name is among the pane's Info.Facts.
type Fact struct{ Name, Label, Value string }

// Failure is the picture of an error.
func Failure(s Scene, err error) Picture {
	p, role, advice := Picture{}, look.Bad, "Press u to undo the last change."
	if errors.Is(err, analysis.ErrBlank) {
		err = ToPane("The page has too few points.", "draw on it", "boundary")
	}
	if why, ok := errors.AsType[*Inapplicable](err); ok {
		p.Fix, role, advice = why, look.Plain, "Press f to "+why.Offer+"."
	}
	if missing, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, fs.ErrNotExist) && strings.HasPrefix(missing.Path, "~/") {
		err, role, advice = fmt.Errorf("there is no file %s yet", missing.Path), look.Plain, "Upload it, or save it there, and press R."
	}
	width := min(s.Area.X, 64)
	lines := append(s.Theme.Wrap(role, wording.Error(err), width), "")
	lines = append(lines, s.Theme.Wrap(look.Accent, advice, width)...)
	p.Above = make([]string, max(s.Area.Y-len(lines), 0)/2)
	for _, line := range lines {
		p.Above = append(p.Above, look.Spaces((s.Area.X-width)/2)+line)
	}
	return p
}

// Row returns a table's row of a name and some numbers.
func Row(name string, numbers ...float64) []figure.Cell {
	row := []figure.Cell{figure.Text(name)}
	for _, v := range numbers {
		row = append(row, figure.Number(v))
	}
	return row
}
