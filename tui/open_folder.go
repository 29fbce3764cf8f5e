package tui

import (
	"context"
	"io/fs"
	"path"
	"strings"

	"kernellab/internal/experiment"
	"kernellab/internal/plain"
	"kernellab/internal/sched"
)

type folderListing struct {
	answer
	names, paths []string // a folder's path ends in a slash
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
