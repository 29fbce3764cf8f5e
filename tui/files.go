package tui

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
	"kernellab/internal/base/format"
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

func (l *lab) Save(file string, data []byte) error {
	return l.write(func(ctx context.Context, w *analysis.Workspace) error { return w.WriteFile(ctx, file, data) },
		func() { l.Say(look.Good, "The table is saved as "+file+".") })
}

// write runs a job that writes a file, unless another is under way. then follows if it succeeds.
func (l *lab) write(job func(context.Context, *analysis.Workspace) error, then func()) error {
	if l.writing {
		return errors.New("the last file is still being written")
	}
	l.writing = true
	w := l.workspace
	l.jobs.Once(func(ctx context.Context) error { return job(ctx, w) }, func(err error) {
		l.writing = false
		l.showError(err)
		if err == nil {
			then()
		}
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
	if d.Kind() != experiment.Points {
		facts = append(facts, "kernel "+format.Kernel(s.Kernel))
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

// settle takes the kernel, the machine and the label that the file turned out to call for. That is no step of undo.
func (l *lab) settle() {
	if s := l.summary.Result; s != nil && s.Asked == l.exp {
		l.exp = s.Experiment
	}
}
