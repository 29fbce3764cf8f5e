package tui

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kernellab/datasets"
	"kernellab/internal/experiment"
	"kernellab/internal/files"
	"kernellab/internal/plain"
	"kernellab/internal/sched"
	"kernellab/tui/internal/look"
)

// opener stands in for the pane while a file is chosen: first a folder's
// listing, with the cursor's i on an entry, then the file's preview.
type opener struct {
	dir, file string
	revision  int
	pasted    []byte // the file's content, if it is still to be saved
}

func (opener) name() string { return "open" }

func (o opener) bindings() []binding {
	listing := func(l *lab) bool { return l.opener.file == "" }
	previewing := func(l *lab) bool { return !listing(l) }
	return []binding{
		pair("up down k j", "↑↓", "choose", "choose a file or folder", func(l *lab, direction int) {
			if r, ok := l.slot().result.(*folderListing); ok {
				l.cursor.i = (l.cursor.i + direction + len(r.names)) % len(r.names)
			}
		}).only(listing),
		on("enter", "open", "preview the file, or enter the folder", (*lab).openEntry).only(listing),
		on("enter", "use this file", "in a preview, use the file as shown", (*lab).useFile).only(previewing),
		on("esc", "cancel", "back to the lab", func(l *lab) { l.show(l.at) }),
		on("/", "type a path", "type a path", func(l *lab) {
			l.ask("file", "", func(l *lab, name string) error { l.preview(name); return nil })
		}),
	}
}

func (l *lab) browse() {
	l.show(l.at)
	l.revisions++
	l.opener = &opener{dir: ".", revision: l.revisions}
	l.slot().result = nil
}

// preview shows how a file would be read: as it is now if it is the one in use, else as the reader chooses.
func (l *lab) preview(file string) {
	l.browse()
	l.opener.file, l.slot().result, l.slot().err, l.focus = file, nil, nil, ""
	l.view = maps.Clone(l.view)
	maps.DeleteFunc(l.view, func(key, _ string) bool { return strings.HasPrefix(key, "open.") })
	if file != l.exp.File {
		return
	}
	s, read := l.scene(), l.exp.Read
	for name, value := range readFields(&read) {
		s.state, _ = s.with(name, cmp.Or(*value, "auto")) // the reader took it before
	}
	l.state = s.state
}

// paste types into a prompt, or else opens a pasted table.
func (l *lab) paste(msg tea.PasteMsg) {
	text := strings.ReplaceAll(strings.ReplaceAll(msg.Content, "\r\n", "\n"), "\r", "\n")
	switch limit := cmp.Or(l.bench.Limits.Bytes, 64<<20); {
	case l.prompt != nil:
		l.prompt.edit(msg, true)
	case int64(len(text)) > limit:
		l.complain(fmt.Errorf("the pasted table passes the limit of %s bytes", count(int(limit))))
	case !strings.Contains(strings.TrimSpace(text), "\n"):
		l.say(look.Warn, "Paste a whole table to open it, or press enter on a control first.")
	default:
		// The name comes from the content, so that it replaces no other file.
		sum := sha256.Sum256([]byte(text))
		l.sheet = nil
		l.preview(fmt.Sprintf("pasted-%x.csv", sum[:4]))
		l.opener.pasted = []byte(text)
		l.useFolder(files.WithMemory(l.folder, l.opener.file, l.opener.pasted))
	}
}

func (l *lab) useFolder(folder files.Folder) {
	bench := *l.bench
	bench.Folder = folder
	l.bench = &bench
}

func readFields(o *datasets.ReadOptions) map[string]*string {
	return map[string]*string{
		"label": &o.Label, "features": &o.Features, "header": &o.Header, "delimiter": &o.Delimiter,
		"decimal": &o.Decimal, "encoding": &o.Encoding, "format": &o.Format,
	}
}

func (o opener) settings(s scene) []setting {
	if o.file == "" {
		return nil
	}
	choice := func(name, options, help string) setting {
		return setting{name: name, label: name, options: strings.Fields("auto " + options), help: help}
	}
	label, encoding := choice("label", "", "The column of classes."), choice("encoding", "windows-1252 utf-16le shift_jis", "The text encoding, unless it is UTF-8 or has a byte-order mark. = types another.")
	label.parse, encoding.parse = anyText, anyText
	var columns []setting
	if r, ok := s.latest.(*filePreview); ok {
		for _, c := range r.columns[:min(len(r.columns), 100)] {
			label.options = append(label.options, c.Name)
			columns = append(columns, setting{name: "column " + c.Name, label: c.Name, options: []string{"auto", "use", "leave out"}, help: "Whether this column is a feature."})
		}
	}
	label.options = append(label.options, "none")
	return append([]setting{
		label, choice("header", "yes no", "Whether the first row holds the names of the columns."),
		choice("delimiter", "comma semicolon tab space pipe", "What parts the columns."), choice("decimal", "point comma", "The decimal mark."),
		encoding, choice("format", "table libsvm", "A delimited table, or LIBSVM's index:value lines."),
		{name: "features", initial: "auto", parse: anyText, hidden: true},
	}, columns...)
}

type (
	folderRequest struct {
		dir, current string
		revision     int
	}
	previewRequest struct {
		source experiment.Source
		toggle string // lines of "use NAME" or "leave out NAME"
	}
)

type folderListing struct {
	answer
	names, paths []string // a folder's path ends in a slash
}

type filePreview struct {
	answer
	source  experiment.Source
	columns []datasets.Column
	table   *experiment.Table
	err     error
}

func (o opener) request(s scene) request {
	if o.file == "" {
		return folderRequest{o.dir, s.exp.File, o.revision}
	}
	r := previewRequest{source: s.exp.WithFile(o.file)}
	r.source.Revision = o.revision
	for name, value := range readFields(&r.source.Read) {
		if chosen := s.get(name); chosen != "auto" {
			*value = chosen
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.view)) {
		if name, ok := strings.CutPrefix(key, "open.column "); ok && s.view[key] != "auto" {
			r.toggle += s.view[key] + " " + name + "\n"
		}
	}
	return r
}

func (r folderRequest) run(ctx context.Context, b *experiment.Bench, _ func(result)) (result, error) {
	var entries []fs.DirEntry
	var err error
	if stopped := sched.Wait(ctx, func() { entries, err = b.Folder.ReadDir(r.dir) }); stopped != nil {
		return nil, stopped
	}
	out := new(folderListing)
	add := func(name, target string) {
		out.names, out.paths = append(out.names, plain.Line(name)), append(out.paths, target)
	}
	if r.current != "" {
		add(r.current+" (in use: change how it is read)", r.current)
	}
	for _, folders := range []bool{false, true} {
		for _, entry := range entries {
			if name := entry.Name(); entry.IsDir() == folders && name[0] != '.' {
				slash := strings.Repeat("/", oneIf(folders))
				add(name+slash, path.Join(r.dir, name)+slash)
			}
		}
	}
	if err != nil {
		add("cannot list this folder: "+err.Error(), "./")
	}
	add("../", path.Join(r.dir, "..")+"/")
	return out, nil
}

func (l *lab) openEntry() {
	r, ok := l.slot().result.(*folderListing)
	if !ok || l.slot().job != nil {
		return
	}
	target := r.paths[min(l.cursor.i, len(r.paths)-1)]
	if dir, folder := strings.CutSuffix(target, "/"); folder {
		l.opener.dir, l.cursor = dir, cursor{}
	} else {
		l.preview(target)
	}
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

func (o opener) draw(s scene, latest result) picture {
	t := s.theme
	if r, ok := latest.(*filePreview); ok {
		return r.draw(s)
	}
	r := latest.(*folderListing)
	p := picture{title: "Open a file in " + plain.Line(o.dir), note: "A CSV or TSV table, or a LIBSVM file, gzipped or not. You can also paste a table straight into the lab."}
	chosen := min(s.cursor.i, len(r.names)-1)
	for i := max(chosen-s.area.Y+1, 0); i < min(len(r.names), chosen+s.area.Y); i++ {
		if i == chosen {
			p.above = append(p.above, t.Paint(look.Accent, "▸ "+r.names[i]))
		} else {
			p.above = append(p.above, "  "+r.names[i])
		}
	}
	return p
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
		rows = append(rows, []string{t.Paint(role, t.Clip(c.Name, 20)), t.Paint(role, c.Role), t.Clip(strings.Join(c.Examples, ", "), max(w-32, 10))})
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
	if table.Len() > SampleRows {
		p.note += fmt.Sprintf(" The lab explores a stratified sample of %s; fit uses every row.", count(SampleRows))
	}
	return p
}
