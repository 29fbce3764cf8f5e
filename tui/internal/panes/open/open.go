// Package open is the pane in which a file is chosen: first from a folder's listing, then in a preview.
package open

import (
	"context"

	"kernellab/internal/analysis"
	"kernellab/tui/internal/keys"
	"kernellab/tui/internal/pane"
)

const name = "open"

// Lab is what the pane needs beyond a host.
type Lab interface {
	pane.Host
	// CloseDialog goes back to the pane that was open.
	CloseDialog()
	// ClearSettings forgets the settings of the pane that is shown.
	ClearSettings()
	// Save writes a pasted table to the user's folder.
	Save(file string, data []byte) error
}

// Pane is the pane, with the ways to begin it.
type Pane struct {
	*pane.Instance[state, request, result]
	lab       Lab
	revisions int // counts the files opened
}

type state struct {
	dir, file string
	entry     int // of the listing
	revision  int
	pasted    []byte // the file's content, if it is still to be saved
}

// request and result are of a listing, or else of a preview.
type (
	request struct {
		folder  folderRequest
		preview previewRequest
	}
	result struct {
		listing *folderListing
		preview *filePreview
	}
	view   = pane.View[state, result]
	handle = pane.Handle[state, result]
)

// New returns the pane.
func New(lab Lab) *Pane {
	p := &Pane{lab: lab}
	p.Instance = pane.New(pane.Definition[state, request, result]{
		Info:     pane.Info{Name: name, Title: "Open", Kind: pane.Dialog},
		Settings: settings, Bindings: p.bindings,
		Request: newRequest, Run: request.run, Draw: draw,
	})
	return p
}

// Browse lists the user's folder.
func (p *Pane) Browse() {
	p.revisions++
	p.State = state{dir: ".", revision: p.revisions}
	p.Clear()
}

// Preview shows how a file would be read: as it is now if it is the one in use, else as the reader chooses.
func (p *Pane) Preview(file string, pasted []byte) {
	p.Browse()
	p.State.file, p.State.pasted = file, pasted
	p.lab.ClearSettings()
	if e := p.lab.Scene().Experiment; file == e.File {
		for _, name := range readOptions() {
			_ = p.lab.Adjust(name, settingOf(name, *e.Read.Field(name))) // the reader took it before
		}
		switch {
		case e.Read.WantsText:
			_ = p.lab.Adjust("content", textContent)
		case e.Read.Precomputed:
			_ = p.lab.Adjust("content", matrixContent)
		}
	}
}

func (p *Pane) bindings(h handle) []keys.Binding {
	listing := func() bool { return h.State.file == "" }
	listed := func() bool { return h.Result != nil && h.Result.listing != nil }
	return []keys.Binding{
		keys.Pair("up down k j", "↑↓", "choose", "choose a file or folder", func(direction int) {
			if listed() {
				n := len(h.Result.listing.names)
				h.State.entry = (h.State.entry + direction + n) % n
			}
		}).Only(listing),
		keys.On("enter", "open", "preview the file, or enter the folder", func() {
			if listed() && !h.Running {
				p.openEntry(h.Result.listing)
			}
		}).Only(listing),
		keys.Try("enter", "use this file", "in a preview, use the file as shown",
			func() error { return p.use(h) }).Only(func() bool { return !listing() }),
		keys.On("esc", "cancel", "back to the lab", p.lab.CloseDialog),
		keys.On("/", "type a path", "type a path", func() {
			h.Ask("file", "", func(name string) error { p.Preview(name, nil); return nil })
		}),
	}
}

func newRequest(s view) request {
	if s.State.file == "" {
		return request{folder: folderRequest{s.State.dir, s.Experiment.File, s.State.revision}}
	}
	return request{preview: newPreviewRequest(s)}
}

func (r request) run(ctx context.Context, w *analysis.Workspace, _ func(*result)) (_ *result, err error) {
	out := new(result)
	if r.preview.source.File == "" {
		out.listing, err = r.folder.run(ctx, w)
	} else {
		out.preview, err = r.preview.run(ctx, w)
	}
	return out, err
}

func draw(s view) pane.Picture {
	if s.Result.preview != nil {
		return s.Result.preview.draw(s)
	}
	return s.Result.listing.draw(s)
}
