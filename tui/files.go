package tui

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
	"kernellab/internal/base/format"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
	"kernellab/tui/internal/look"
)

func (l *lab) beginOpening() {
	l.show(l.at)
	l.opening = true
}

func (l *lab) browse() {
	l.beginOpening()
	l.opener.Browse()
}

func (l *lab) Preview(file string) { l.preview(file, nil) }

func (l *lab) preview(file string, pasted []byte) {
	l.beginOpening()
	l.sidebar.Focus = ""
	l.opener.Preview(file, pasted)
}

// paste types into a prompt, or else opens a pasted table.
func (l *lab) paste(msg tea.PasteMsg) {
	text := strings.ReplaceAll(strings.ReplaceAll(msg.Content, "\r\n", "\n"), "\r", "\n")
	switch limit := cmp.Or(l.workspace.Limits.Bytes, 64<<20); {
	case l.finder != nil:
		l.finder.Paste(msg)
	case l.course.Writing():
		l.showError(l.course.Paste(text))
	case l.prompt != nil:
		l.prompt.Paste(msg)
	case int64(len(text)) > limit:
		l.showError(fmt.Errorf("the pasted table passes the limit of %s bytes", format.Count(int(limit))))
	case !strings.Contains(strings.TrimSpace(text), "\n"):
		l.Say(look.Warn, "Paste a whole table to open it, or press enter on a control first.")
	default:
		// The name comes from the content, so that it replaces no other file.
		data := []byte(text)
		sum := sha256.Sum256(data)
		name, workspace := fmt.Sprintf("pasted-%x.csv", sum[:4]), *l.workspace
		workspace.Folder = files.WithMemory(l.folder, name, data)
		l.sheet, l.workspace = nil, &workspace
		l.preview(name, data)
	}
}

// Save keeps a pasted table. A file of its name is the same table, perhaps edited since, and so it stays.
func (l *lab) Save(file string, data []byte) error {
	table := func(context.Context, *analysis.Workspace) ([]byte, error) { return data, nil }
	return l.write(files.Target{Name: file, Kind: files.Table(), Replace: files.Nothing}, table, func(err error) {
		switch {
		case err == nil:
			l.Say(look.Good, "The table is saved as "+file+".")
		case errors.Is(err, fs.ErrExist):
			l.Say(look.Muted, "The table was saved before, as "+file+".")
		default:
			l.showError(err)
		}
	})
}

// encoder makes a file's content, in a job.
type encoder func(context.Context, *analysis.Workspace) ([]byte, error)

// fileFormat gives the kind and the content of a file of that name, or says why the name will not do.
type fileFormat func(name string) (files.Kind, encoder, error)

// askToSave asks for a name, and writes the file.
func (l *lab) askToSave(label, name string, format fileFormat) {
	l.Ask(label, name, func(name string) error { return l.saveAs(name, files.Nothing, format) })
}

// saveAs asks before it replaces a file of its own kind. The lab has no --force, so any other file needs another name.
func (l *lab) saveAs(name string, replace files.Replace, format fileFormat) error {
	kind, encode, err := format(name)
	if err != nil {
		return err
	}
	l.Say(look.Muted, "Writing "+name+"…")
	target := files.Target{Name: name, Kind: kind, Replace: replace, Inputs: []string{l.exp.File}}
	return l.write(target, encode, func(err error) {
		switch _, otherKind := errors.AsType[*files.OtherKindError](err); {
		case err == nil:
			l.Say(look.Good, "Wrote "+name+".")
		case otherKind:
			l.Say(look.Warn, err.Error()+". Type another name.")
			l.askToSave("write to", name, format)
		case errors.Is(err, fs.ErrExist):
			l.Say(look.Warn, name+" exists. Press enter to replace it, or type another name.")
			l.Ask("write to", name, func(next string) error {
				if next == name {
					return l.saveAs(next, files.OwnKind, format)
				}
				return l.saveAs(next, files.Nothing, format)
			})
		default:
			l.showError(err)
		}
	})
}

// write runs a job that checks a target, encodes its content and writes it, unless another is under way.
func (l *lab) write(target files.Target, encode encoder, then func(error)) error {
	if l.writing {
		return errors.New("the last file is still being written")
	}
	l.writing = true
	w, folder := l.workspace, l.folder
	l.jobs.Once(func(ctx context.Context) (err error) {
		if stopped := sched.Wait(ctx, func() { err = target.Check(folder) }); err != nil || stopped != nil {
			return cmp.Or(err, stopped)
		}
		data, err := encode(ctx, w)
		if err == nil {
			_ = sched.Wait(ctx, func() { err = target.Write(folder, data) }) // too late to stop: the file is written
		}
		return err
	}, func(err error) {
		l.writing = false
		then(err)
	})
	return nil
}

// announceData says once for each table what was chosen, dropped or sampled in reading it.
func (l *lab) announceData() {
	s := l.summary.Result
	if s == nil || s.Experiment.Source != l.exp.Source {
		return
	}
	table := experiment.Source{Data: l.exp.Data, File: l.exp.File, Read: l.exp.Read, Revision: l.exp.Revision}
	if table == l.announced {
		return
	}
	l.announced = table
	d, role := s.Data, look.Muted
	if l.notice.text != "" && l.notice.role != look.Accent || l.exp.File == "" && d.Warnings == nil || l.cardShown() {
		return
	}
	facts := []string{"Read " + format.Plural(d.Total, "row")}
	if name := d.Schema.Label.Name; name != "" && d.Raw.Y != nil {
		facts = append(facts, "label "+l.theme.Clip(name, 16))
	} else if d.Raw.Target != nil {
		facts = append(facts, l.exp.Machine.Name()+" predicts "+l.theme.Clip(name, 16))
	}
	if d.Kind() != datasets.KindPoints {
		facts = append(facts, "kernel "+s.Kernel.Brief())
	}
	if d.Raw.Len() < d.Total && l.exp.Edits == "" {
		facts = append(facts, "sampled "+format.Count(d.Raw.Len()))
	}
	if d.Dropped > 0 {
		facts, role = append(facts, "dropped "+format.Count(d.Dropped)), look.Warn
	} else if d.Warnings != nil {
		facts, role = append(facts, format.Plural(len(d.Warnings), "warning")), look.Warn
	}
	l.Say(role, strings.Join(facts, ", ")+". w has the details.")
}

// askInPreview opens the preview when the file in use turns out to have a question, once for each way to read it.
func (l *lab) askInPreview() {
	if _, asks := errors.AsType[*advice.Question](l.summary.Err); asks && !l.summary.Running && l.exp.File != "" && l.asked != l.exp.Source {
		l.asked = l.exp.Source
		l.Preview(l.exp.File)
	}
}

// settle takes the kernel and the machine that the file turned out to call for. That is no step of undo.
func (l *lab) settle() {
	if s := l.summary.Result; s != nil && s.Asked == l.exp {
		l.exp = s.Experiment
	}
}
