// Package analysis computes what the lab, the commands and the lessons show of an experiment.
// Each analysis is one file, with a method of Workspace and an immutable, cached result.
package analysis

import (
	"cmp"
	"context"
	"weak"

	"kernellab/datasets"
	"kernellab/internal/base/cache"
	"kernellab/internal/base/files"
	"kernellab/internal/experiment"
)

// SampleRows is the size of the sample through which the lab explores a larger table.
const SampleRows = 2000

// Workspace is where one lab or command computes. Its methods block, and belong in a pool's job.
// Results are immutable. Those on built-in data and on a class's files are shared with every workspace
// on the same cache; those on other files stay with this workspace.
type Workspace struct {
	Folder files.Folder
	Cache  *cache.Cache
	Limits datasets.Limits
	// MaxPoints bounds the points of any one computation; zero leaves it to the limits of files and flags.
	MaxPoints int
	// Sample is how many rows of a larger table are used when the experiment names no number; zero means all.
	Sample int

	held  map[string]*datasets.Table // by the file name that each stands for
	owner *Workspace                 // whose results this one shares, if it is not its own
}

// NewWorkspace returns a workspace for one user of this machine's files.
func NewWorkspace() *Workspace { return &Workspace{Folder: files.Local{}, Cache: cache.New(1 << 30)} }

type scoped[K comparable] struct {
	owner  weak.Pointer[Workspace] // the cache outlives the workspace, and must not keep its folder alive
	shared files.SharedFile        // so that one user's class/a.csv is never taken for another's
	sample int
	key    K
}

// Cached returns the result for key, which depends on source, and computes it if need be.
func Cached[K comparable, V any](ctx context.Context, w *Workspace, source experiment.Source, key K, compute func() (V, error)) (V, error) {
	scope := scoped[K]{key: key}
	if source.File != "" {
		if file, isShared := files.Shared(w.Folder, source.File); isShared {
			scope.shared = file
		} else {
			scope.owner = weak.Make(cmp.Or(w.owner, w))
		}
	}
	if source.Test != "" || source.Model != "" { // a user's own files, even beside shared data
		scope.owner = weak.Make(cmp.Or(w.owner, w))
	}
	if !source.Builtin().Generated {
		scope.sample = w.Sample
	}
	return cache.Get(ctx, w.Cache, scope, compute)
}

// canonical gives a shared file the same source for everyone, however it was opened, so that it is read once.
func (w *Workspace) canonical(s experiment.Source) experiment.Source {
	if s.File == "" {
		return s
	}
	if file, isShared := files.Shared(w.Folder, s.File); isShared {
		s.File, s.Revision = file.Name, 0
	}
	return s
}

// WithEveryRow returns a workspace like w that takes no sample unasked.
func (w *Workspace) WithEveryRow() *Workspace {
	whole := *w
	whole.Sample, whole.owner = 0, w
	return &whole
}
