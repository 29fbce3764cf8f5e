package open

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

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
	toggle string // lines of "use NAME" or "leave out NAME"
}

func newPreviewRequest(s view) previewRequest {
	r := previewRequest{source: s.Experiment.WithFile(s.State.file)}
	r.source.Revision = s.State.revision
	for name, value := range readFields(&r.source.Read) {
		*value = optionOf(name, s.Get(name))
	}
	r.source.Read.WantsText, r.source.Read.Precomputed = s.Get("content") == textContent, s.Get("content") == matrixContent
	given := s.Values[name]
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if column, ok := strings.CutPrefix(key, "column "); ok && given[key] != "auto" {
			r.toggle += given[key] + " " + column + "\n"
		}
	}
	return r
}

type filePreview struct {
	source  experiment.Source
	columns []datasets.Column
	table   *analysis.Table
	err     error
}

// run keeps a failure inside the result, so that the choices stay on the screen to be mended.
func (r previewRequest) run(ctx context.Context, w *analysis.Workspace) (*filePreview, error) {
	out := &filePreview{source: r.source}
	if out.read(ctx, w); out.err != nil || r.toggle == "" {
		return out, ctx.Err()
	}
	told := func(verb string, c datasets.Column) bool {
		return strings.Contains("\n"+r.toggle, "\n"+verb+" "+c.Name+"\n")
	}
	out.source.Read.Exclude = out.list(func(c datasets.Column) bool { return told("leave out", c) || c.Excluded && !told("use", c) })
	if out.read(ctx, w); out.err != nil {
		return out, ctx.Err()
	}
	// A column that the reader leaves out comes back only in a list of all the features.
	wanted := func(c datasets.Column) bool { return c.Role == "ignored" && told("use", c) }
	if slices.ContainsFunc(out.columns, wanted) {
		out.source.Read.Features = out.list(func(c datasets.Column) bool {
			return wanted(c) || c.Role == "number" || c.Role == "category"
		})
		out.read(ctx, w)
	}
	return out, ctx.Err()
}

// read keeps the columns of the last good reading.
func (r *filePreview) read(ctx context.Context, w *analysis.Workspace) {
	if r.table, r.err = w.Table(ctx, r.source); r.err == nil {
		r.columns = r.table.Columns
	}
}

// list writes the columns that pass a test as a reading option.
func (r *filePreview) list(test func(datasets.Column) bool) string {
	var names []string
	for i, c := range r.columns {
		switch {
		case !test(c), i == 0 && r.table.Format == "libsvm": // no option can name its label
		case strings.ContainsAny(c.Name, `,"`):
			names = append(names, fmt.Sprint(i+1))
		default:
			names = append(names, c.Name)
		}
	}
	return strings.Join(names, ",")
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
	e.Source, e.OnlyClasses = h.Result.preview.source, false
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
		p.Above, p.Note = t.Wrap(look.Bad, wording.Error(r.err), w), "Change a choice on the left, or press esc. The experiment is as it was."
		return p
	}
	table := r.table
	rows := [][]string{{"column", "role", "first values"}}
	for _, c := range table.Columns {
		role := map[string]look.Role{"label": look.Accent, "group": look.Accent, "ignored": look.Muted}[c.Role]
		rows = append(rows, []string{t.Paint(role, t.Clip(c.Name, 20)), t.Paint(role, c.Role), t.Clip(strings.Join(c.Examples, " │ "), max(w-32, 10))})
	}
	warnings := wording.Messages(table.WarningMessages)
	if table.NoLabel != nil {
		warnings = append([]string{wording.Error(table.NoLabel)}, warnings...)
	}
	var remarks []string
	for i, text := range slices.Concat(warnings, wording.Messages(table.NoteMessages)) {
		remarks = append(remarks, t.Wrap(map[bool]look.Role{true: look.Warn, false: look.Muted}[i < len(warnings)], text, w)...)
	}
	room := max(s.Area.Y-len(remarks)-1, s.Area.Y/2)
	if p.Above = t.Table(rows[:min(len(rows), room)], 3, w); len(rows) > room {
		p.Above[room-1] = t.Paint(look.Muted, "and "+format.Plural(len(rows)-room+1, "more column"))
	}
	p.Above = slices.Concat(p.Above, []string{""}, remarks)
	p.Note = fmt.Sprintf("%s, %s and %d classes. Press enter to use them.", format.Plural(table.Len(), "row"), analysis.Describe(table.Set), len(table.Classes))
	if table.Target != nil {
		p.Note = fmt.Sprintf("%s, %s and a number to predict. Press enter to use them.", format.Plural(table.Len(), "row"), analysis.Describe(table.Set))
	}
	if table.Kind().Compared() != datasets.KindPoints {
		p.Note += " The kernel will be " + experiment.Kernel(s.Experiment.Suiting(table.X).Kernel).Brief() + "."
	}
	if len(table.Classes) < 2 && table.Target == nil {
		p.Warning, p.Note = true, fmt.Sprintf("%s, but no two classes to separate: only Rank, Spectrum, Gram and the machine oneclass would work. Choose another label, or press enter.", format.Plural(table.Len(), "row"))
	} else if table.Len() > analysis.SampleRows {
		p.Note += fmt.Sprintf(" The lab explores a sample of %s; fit uses every row.", format.Count(analysis.SampleRows))
	}
	return p
}
