package tui

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kernellab/datasets"
	"kernellab/internal/experiment"
	"kernellab/internal/files"
	"kernellab/internal/plain"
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
