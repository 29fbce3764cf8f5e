package experiment

import (
	"context"
	"weak"

	"kernellab/datasets"
	"kernellab/internal/cache"
	"kernellab/internal/files"
)

// Bench is where one lab or command computes. Its methods block, and belong in a pool's job.
// Results are immutable. Those on built-in data are shared with every bench on the same cache;
// those on files stay with this bench.
type Bench struct {
	Folder files.Folder
	Cache  *cache.Cache
	Limits datasets.Limits
	// MaxPoints bounds the points of any one computation; zero leaves it to the limits of files and flags.
	MaxPoints int
	// Sample is how many rows of a larger table are used when the experiment names no number; zero means all.
	Sample int
}

// NewBench returns a bench for one user of this machine's files.
func NewBench() *Bench { return &Bench{Folder: files.Local{}, Cache: cache.New(1 << 30)} }

type scoped[K comparable] struct {
	owner  weak.Pointer[Bench] // the cache outlives the bench, and must not keep its folder alive
	sample int
	key    K
}

// Cached returns the result for key, which depends on source, and computes it if need be.
func Cached[K comparable, V cache.Value](ctx context.Context, b *Bench, source Source, key K, compute func() (V, error)) (V, error) {
	scope := scoped[K]{key: key}
	if source.File != "" {
		scope.owner = weak.Make(b)
	}
	if !source.Builtin().Generated {
		scope.sample = b.Sample
	}
	return cache.Get(ctx, b.Cache, scope, compute)
}

func setBytes(s datasets.Set) int {
	return 8*(len(s.X.Values)+len(s.Y)+len(s.Lines)) + 32*len(s.Features)
}
