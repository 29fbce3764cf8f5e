package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kernellab/datasets"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/look"
)

type filePreview struct {
	answer
	source  experiment.Source
	columns []datasets.Column
	table   *experiment.Table
	err     error
}

// run keeps a failure inside the result, so that the choices stay on the screen to be mended.
func (r previewRequest) run(ctx context.Context, b *experiment.Bench, _ func(result)) (result, error) {
	out := &filePreview{source: r.source}
	if out.table, out.err = b.Table(ctx, r.source); out.err != nil {
		return out, ctx.Err()
	}
	if out.columns = out.table.Columns; r.toggle == "" {
		return out, nil
	}
	var features []string
	for i, c := range out.columns {
		told := func(verb string) bool { return strings.Contains("\n"+r.toggle, "\n"+verb+" "+c.Name+"\n") }
		if c.Role != "label" && (told("use") || c.Role != "ignored" && !told("leave out")) {
			features = append(features, map[bool]string{false: c.Name, true: fmt.Sprint(i + 1)}[strings.Contains(c.Name, ",")])
		}
	}
	if out.source.Read.Features = strings.Join(features, ","); features == nil {
		out.err = errors.New("every column is left out")
	} else if out.table, out.err = b.Table(ctx, out.source); out.err == nil {
		out.columns = out.table.Columns
	}
	return out, ctx.Err()
}

func (l *lab) useFile() {
	r, ok := l.slot().result.(*filePreview)
	if !ok || l.slot().job != nil {
		l.say(look.Muted, "The file is still being read.")
		return
	}
	if r.err != nil {
		l.complain(r.err)
		return
	}
	name, pasted, e := l.opener.file, l.opener.pasted, l.exp
	e.Source = r.source
	l.show(l.at)
	if l.complain(l.change(e)); pasted != nil {
		folder := l.folder
		l.complain(l.send(func(ctx context.Context, _ *experiment.Bench) (func(*lab), error) {
			return func(l *lab) { l.say(look.Good, "The table is saved as "+name+".") }, write(ctx, folder, name, pasted)
		}))
	}
}

func (r *filePreview) draw(s scene) picture {
	t, w := s.theme, s.area.X
	p := picture{title: "Preview of " + r.source.Name()}
	if r.err != nil {
		p.above, p.note = t.Wrap(look.Bad, sentence(r.err.Error()), w), "Change a choice on the left, or press esc. The experiment is as it was."
		return p
	}
	table := r.table
	rows := [][]string{{"column", "role", "first values"}}
	for _, c := range table.Columns {
		role := map[string]look.Role{"label": look.Accent, "ignored": look.Muted}[c.Role]
		rows = append(rows, []string{t.Paint(role, t.Clip(c.Name, 20)), t.Paint(role, c.Role), t.Clip(strings.Join(c.Examples, " │ "), max(w-32, 10))})
	}
	warnings := table.Warnings
	if table.NoLabel != nil {
		warnings = append([]string{table.NoLabel.Error()}, warnings...)
	}
	var remarks []string
	for i, text := range slices.Concat(warnings, table.Notes) {
		remarks = append(remarks, t.Wrap(map[bool]look.Role{true: look.Warn, false: look.Muted}[i < len(warnings)], sentence(text), w)...)
	}
	room := max(s.area.Y-len(remarks)-1, s.area.Y/2)
	if p.above = t.Table(rows[:min(len(rows), room)], 3, w); len(rows) > room {
		p.above[room-1] = t.Paint(look.Muted, "and "+plural(len(rows)-room+1, "more column"))
	}
	p.above = slices.Concat(p.above, []string{""}, remarks)
	p.note = fmt.Sprintf("%s, %s and %d classes. Press enter to use them.", plural(table.Len(), "row"), plural(table.X.Dim, "feature"), len(table.Classes))
	if len(table.Classes) < 2 {
		p.warning, p.note = true, fmt.Sprintf("%s, but no two classes to separate: only Rank, Spectrum and Gram would work. Choose another label, or press enter.", plural(table.Len(), "row"))
	} else if table.Len() > SampleRows {
		p.note += fmt.Sprintf(" The lab explores a stratified sample of %s; fit uses every row.", count(SampleRows))
	}
	return p
}
