package lesson

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// respelled returns live in the step's own words, where it only names the same file, or reads the same table, in another way.
func (s *Step) respelled(ctx context.Context, w *analysis.Workspace, live experiment.Source) experiment.Source {
	own, next := s.Experiment.Source, live
	if live.Data != own.Data || !sameFile(ctx, w.Folder, live.File, own.File) {
		return live
	}
	next.File, next.Revision = own.File, own.Revision
	if live.Read != own.Read && sameTable(ctx, w, live, own) {
		next.Read = own.Read
	}
	return next
}

func sameFile(ctx context.Context, folder files.Folder, a, b string) (same bool) {
	if a == b || a == "" || b == "" {
		return a == b
	}
	first, firstShared := files.Shared(folder, a)
	second, secondShared := files.Shared(folder, b)
	if firstShared || secondShared {
		return first == second
	}
	stopped := sched.Wait(ctx, func() { same = files.Same(folder, a, b) })
	return stopped == nil && same
}

// sameTable reports whether two readings of one file keep the same rows, and use each column in the same way.
func sameTable(ctx context.Context, w *analysis.Workspace, a, b experiment.Source) bool {
	first, err := w.Table(ctx, a)
	if err != nil {
		return false
	}
	second, err := w.Table(ctx, b)
	if err != nil {
		return false
	}
	sameUse := func(a, b datasets.Column) bool { return a.Name == b.Name && a.Role == b.Role }
	return first.Len() == second.Len() && slices.Equal(first.Lines, second.Lines) &&
		slices.EqualFunc(first.Columns, second.Columns, sameUse) && reflect.DeepEqual(first.Schema, second.Schema)
}

// listedName returns class/a.csv for ~class/a.csv where that is the same file, since scp and sftp know only the first.
func listedName(folder files.Folder, name string) string {
	if file, isShared := files.Shared(folder, strings.TrimPrefix(name, "~")); isShared && file.Name == name {
		return name[1:]
	}
	return name
}
