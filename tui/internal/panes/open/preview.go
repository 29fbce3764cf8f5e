package open

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/wording"
)

type previewRequest struct {
	source experiment.Source
	toggle string // lines of "use COLUMN" or "leave out COLUMN"
}

func newPreviewRequest(s view) previewRequest {
	// The machine has a say in which column can be the label, and a file in use keeps its sample.
	r := previewRequest{source: s.Experiment.Source}
	r.source.Edits = ""
	if s.State.file != r.source.File {
		r.source = s.Experiment.WithSource(s.Experiment.WithFile(s.State.file)).Source
	}
	r.source.Revision = s.State.revision
	for _, name := range readOptions() {
		*r.source.Read.Field(name) = optionOf(name, s.Get(name))
	}
	r.source.Read.WantsText, r.source.Read.Precomputed = s.Get("content") == textContent, s.Get("content") == matrixContent
	given := s.Values[name]
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if column, ok := strings.CutPrefix(key, columnPrefix); ok && given[key] != auto {
			r.toggle += given[key] + " " + column + "\n"
		}
	}
	return r
}

type filePreview struct {
	source    experiment.Source  // with the likeliest answer to each question
	questions []*advice.Question // that the settings leave open
	table     *analysis.Table
	err       error

	// These are of the last good reading.
	columns []datasets.Column
	sheets  []string
}

// run keeps a failure inside the result, so that the choices stay on the screen to be mended.
func (r previewRequest) run(ctx context.Context, w *analysis.Workspace) (*filePreview, error) {
	out := new(filePreview)
	out.read(ctx, w, r.source)
	if out.err != nil || r.toggle == "" {
		return out, ctx.Err()
	}
	told := func(verb string, c datasets.Column) bool {
		return strings.Contains("\n"+r.toggle, "\n"+verb+" "+c.Option+"\n")
	}
	o := &r.source.Read
	o.Exclude = out.list("", func(c datasets.Column) bool {
		return told(leaveOut, c) || (c.Excluded && o.Exclude != "" && !told(use, c))
	})
	o.Keep = out.list(o.Keep, func(c datasets.Column) bool { return told(use, c) && c.Role != "label" })
	out.read(ctx, w, r.source)
	return out, ctx.Err()
}

// read takes the likeliest choice wherever the reader asks, so that enter accepts them all.
func (r *filePreview) read(ctx context.Context, w *analysis.Workspace, source experiment.Source) {
	for r.source, r.questions = source, nil; ; {
		r.table, r.err = w.Table(ctx, r.source)
		q, asks := errors.AsType[*advice.Question](r.err)
		if !asks || r.source.Read.With(q.Choices[0]) == r.source.Read {
			break
		}
		r.source.Read, r.questions = r.source.Read.With(q.Choices[0]), append(r.questions, q)
	}
	if r.err == nil {
		r.columns, r.sheets = r.table.Columns, r.table.Sheets
	}
}

// list adds the columns that pass a test to a reading option.
func (r *filePreview) list(option string, test func(datasets.Column) bool) string {
	for _, c := range r.columns {
		if c.Option != "" && test(c) {
			option += "," + c.Option
		}
	}
	return strings.TrimPrefix(option, ",")
}

// asked writes each question with the choice that is taken, and how to take another.
func (r *filePreview) asked(t *look.Theme, width int) (lines []string) {
	for _, q := range r.questions {
		control, others := q.Choices[0].Settings[0].Name, []string{}
		for _, choice := range q.Choices[1:] {
			others = append(others, choice.Settings[0].Value)
		}
		how := "Set " + control + " on the left for another answer"
		if control == "exclude" {
			how = "To use it, set it to “use” on the left"
		} else if len(others) > 0 {
			how += ": " + strings.Join(others, ", ")
		}
		lines = slices.Concat(lines, t.Wrap(look.Accent, wording.Error(q.Text), width),
			t.Wrap(look.Strong, "Enter accepts “"+q.Choices[0].Meaning+"”.", width),
			t.Wrap(look.Muted, how+".", width), []string{""})
	}
	return lines
}

func (p *Pane) use(h handle) error {
	if h.Result == nil || h.Result.preview == nil || h.Running {
		h.Say(look.Muted, "The file is still being read.")
		return nil
	}
	if err := h.Result.preview.err; err != nil {
		return err
	}
	e := h.Scene().Experiment
	e.Source = h.Result.preview.source
	e.OnlyClasses = e.OnlyClasses && e.Read.Task == datasets.TaskClasses
	table := h.Result.preview.table
	e = e.Suiting(table.Data())
	_, numeric := experiment.AsNumbers(table.Set)
	if sameFile := e.File == h.Scene().Experiment.File; e.Regresses() && table.Target == nil && (!numeric || !sameFile) {
		e = e.WithMachine(engine.Machine{})
	}
	p.lab.CloseDialog()
	if err := h.Change(e); err != nil || h.State.pasted == nil {
		return err
	}
	return p.lab.Save(h.State.file, h.State.pasted)
}

func (r *filePreview) draw(s view) pane.Picture {
	t, w := s.Theme, s.Area.X
	p := pane.Picture{Title: "Preview of " + r.source.Name()}
	if r.err != nil {
		p.Above, p.Note = t.Wrap(look.Bad, wording.Error(r.err),
			w), "Change a choice on the left, or press esc. The experiment is as it was."
		return p
	}
	table := r.table
	rows := [][]string{{"column", "role", "first values"}}
	for _, c := range table.Columns {
		role := map[string]look.Role{"label": look.Accent, "group": look.Accent, "time": look.Accent, "ignored": look.Muted}[c.Role]
		rows = append(rows, []string{t.Paint(role, t.Clip(c.Name, 20)), t.Paint(role, c.Role),
			t.Clip(strings.Join(c.Examples, " │ "), max(w-32, 10))})
	}
	warnings := wording.Messages(table.Warnings)
	if table.NoLabel != nil {
		warnings = append([]string{wording.Error(table.NoLabel)}, warnings...)
	}
	var remarks []string
	notes := table.Notes
	if table.Summary != nil && r.questions == nil {
		notes = slices.Concat([]*advice.Message{table.Summary}, notes)
	}
	for i, text := range slices.Concat(warnings, wording.Messages(notes)) {
		remarks = append(remarks, t.Wrap(map[bool]look.Role{true: look.Warn, false: look.Muted}[i < len(warnings)], text, w)...)
	}
	asked := r.asked(t, w)
	room := max(s.Area.Y-len(asked)-len(remarks)-1, (s.Area.Y-len(asked))/2, 3)
	p.Above = t.Table(rows[:min(len(rows), room)], 3, w)
	if len(rows) > room {
		p.Above[room-1] = t.Paint(look.Muted, "and "+format.Plural(len(rows)-room+1, "more column"))
	}
	p.Above = slices.Concat(asked, p.Above, []string{""}, remarks)
	p.Note = fmt.Sprintf("%s, %s and %d classes. Press enter to use them.", format.Plural(table.Usable, "row"),
		analysis.Describe(table.Set), len(table.Classes))
	if table.Target != nil {
		p.Note = fmt.Sprintf("%s, %s and a number to predict. Press enter to use them.", format.Plural(table.Usable, "row"),
			analysis.Describe(table.Set))
	}
	if table.Kind().Compared() != datasets.KindPoints {
		p.Note += " The kernel will be " + experiment.Kernel(s.Experiment.Suiting(table.X).Kernel).Brief() + "."
	}
	if len(table.Classes) < 2 && table.Target == nil {
		p.Warning, p.Note = true, fmt.Sprintf("%s, but no two classes to separate: "+
			"only Rank, Spectrum, Gram and the machine oneclass would work. "+
			"Choose another label, or press enter.", format.Plural(table.Usable, "row"))
	} else if table.Usable > analysis.SampleRows {
		p.Note += fmt.Sprintf(" The lab explores a sample of %s; fit uses every row.", format.Count(analysis.SampleRows))
	}
	return p
}
