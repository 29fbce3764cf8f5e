package open

import (
	"context"
	"io/fs"
	"path"
	"strings"

	"kernellab/internal/analysis"
	"kernellab/internal/base/plain"
	"kernellab/internal/base/sched"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/pane"
)

type folderRequest struct {
	dir, current string
	revision     int
}

type folderListing struct {
	names, paths []string // a folder's path ends in a slash
}

func (r folderRequest) run(ctx context.Context, w *analysis.Workspace) (*folderListing, error) {
	var entries []fs.DirEntry
	var err error
	if stopped := sched.Wait(ctx, func() { entries, err = w.Folder.ReadDir(r.dir) }); stopped != nil {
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
				slash := ""
				if folders {
					slash = "/"
				}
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

func (p *Pane) openEntry(r *folderListing) {
	target := r.paths[min(p.State.entry, len(r.paths)-1)]
	if dir, folder := strings.CutSuffix(target, "/"); folder {
		p.State.dir, p.State.entry = dir, 0
	} else {
		p.Preview(target, nil)
	}
}

func (r *folderListing) draw(s view) pane.Picture {
	p := pane.Picture{Title: "Open a file in " + plain.Line(s.State.dir),
		Note: "A CSV or TSV table, or a LIBSVM file, gzipped or not. You can also paste a table straight into the lab."}
	chosen := min(s.State.entry, len(r.names)-1)
	for i := max(chosen-s.Area.Y+1, 0); i < min(len(r.names), chosen+s.Area.Y); i++ {
		if i == chosen {
			p.Above = append(p.Above, s.Theme.Paint(look.Accent, "▸ "+r.names[i]))
		} else {
			p.Above = append(p.Above, "  "+r.names[i])
		}
	}
	return p
}
