package engine

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine/internal/outer"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// The usual and the largest number of explicit features.
const (
	DefaultApproxSize = 100
	MaxApproxSize     = 10_000
)

// Approximation asks for a linear fit on explicit features, whose time grows only as fast as the number of points.
// The zero value asks for the exact fit.
type Approximation struct {
	Method Method
	// Size is the number of features; default 100. Nyström takes fewer where those already give the kernel within rounding.
	Size int
	Seed uint64
}

// Check reports what is wrong with a, whatever the kernel and the data.
func (a Approximation) Check() error {
	switch {
	case a.Method != "" && !slices.Contains(Methods(), a.Method):
		return fmt.Errorf("there is no approximation %.40q: choose from none, %s, %s, %s", a.Method, Nystrom, Fourier, Neurons)
	case a.Size < 0 || a.Size > MaxApproxSize:
		return fmt.Errorf("the number of explicit features must be from 1 to %d, not %d", MaxApproxSize, a.Size)
	}
	return nil
}

// Approximates reports whether the machine can be fitted on explicit features.
func (m Machine) Approximates() bool { return m.definition().approximate != nil }

func approxSetting(m Method) advice.Setting { return advice.Setting{Name: "approx", Value: string(m)} }

func (o Options) checkApprox() error {
	switch {
	case o.Approx.Method == "":
	case !o.Machine.Approximates():
		return advice.Newf("%s cannot be fitted on explicit features, so it needs %s", o.Machine, approxSetting("none"))
	case o.Machine.Solution().HasStd && o.Approx.Method != Nystrom:
		return advice.Newf("%s needs centres to say how sure it is: use %s", o.Machine, approxSetting(Nystrom))
	case o.Trace != nil:
		return advice.Newf("a fit on explicit features has no steps of the dual to show: use %s", approxSetting("none"))
	}
	return o.Approx.Check()
}

// explicit is the features of some rows. They are computed on demand, since all of them may not fit in memory.
type explicit struct {
	rows, size int
	// reader returns a function, for one goroutine, that fills a tile with the features of the rows from first.
	reader func() tileReader
	// finish gives r's model the functions w·φ(x). weights holds one w after another.
	finish func(r *Result, weights []float64)
	// centres has the features of each support vector, as far as they are not zero. Only Nyström's have them.
	centres [][]float64
	// of maps other rows of the source by the same centres. It is nil for other features.
	of func(rows []int) *explicit
}

type tileReader func(ctx context.Context, first int, tile []float64) error

// explicitBytes is the memory of a map itself: the layer's inputs, or the centres' factor and their values.
func (a Approximation) explicitBytes(s datasets.Set) int64 {
	size := int64(cmp.Or(a.Size, DefaultApproxSize))
	if a.Method.IsRandom() {
		return 8 * size * int64(s.Dim())
	}
	size = min(size, int64(s.Len()))
	return 8 * size * size
}

// features maps the rows of s in the given order. source is the Gram matrix of s.
func (a Approximation) features(ctx context.Context, k Kernel, source gramSource, s datasets.Set, order []int) (*explicit, error) {
	size, random := cmp.Or(a.Size, DefaultApproxSize), rand.New(rand.NewPCG(a.Seed, 0))
	if a.Method.IsRandom() {
		return a.Method.layerFeatures(k, s.Data().Subset(order), size, random)
	}
	verdict, err := judge(ctx, k, source, s)
	if err != nil {
		return nil, err
	}
	if verdict == Refuted {
		return nil, &noFeaturesError{k}
	}
	return nystromFeatures(ctx, k, source, order, size, random)
}

// noFeaturesError is for a function that is no inner product on these points.
type noFeaturesError struct{ kernel Kernel }

func (e *noFeaturesError) Error() string {
	return fmt.Sprintf("%s is zero or is not a valid kernel on these points, so no features can stand for it", e.kernel)
}

// scan shows every tile to the user of its part. The parts are runs of rows, which may be worked on at once.
func (x *explicit) scan(ctx context.Context, parts int, newUser func(part int) tileUser) error {
	tiles := vec.Pad(x.rows) / vec.Lanes
	var done atomic.Int64
	return sched.Parallel(ctx, parts, func(ctx context.Context, part int) error {
		read, use, tile := x.reader(), newUser(part), outer.NewTile(x.size+1)
		for t := part * tiles / parts; t < (part+1)*tiles/parts; t++ {
			first := t * vec.Lanes
			if err := cmp.Or(sched.Checkpoint(ctx), read(ctx, first, tile[:x.size*vec.Lanes])); err != nil {
				return err
			}
			use(first, min(first+vec.Lanes, x.rows), tile)
			if count := done.Add(1); count%64 == 0 {
				sched.Report(ctx, float64(count)/float64(tiles))
			}
		}
		return nil
	})
}

// parts does not depend on the number of processors, so neither does the rounding of a sum.
func (x *explicit) parts() int {
	const most, rowsEach, bytesOfAll = 16, 1024, 32 << 20
	return max(min(most, x.rows/rowsEach, max(int(bytesOfAll/outer.Bytes(x.size+1)), 2)), 1)
}

// matrix returns the features, a row after another. The caller reserves their memory.
func (x *explicit) matrix(ctx context.Context) (datasets.Points, error) {
	all := datasets.Points{Dim: x.size, Values: make([]float64, x.rows*x.size)}
	store := func(first, end int, tile []float64) {
		for i := first; i < end; i++ {
			row := all.Row(i)
			for j := range row {
				row[j] = tile[j*vec.Lanes+i-first]
			}
		}
	}
	return all, x.scan(ctx, x.parts(), func(int) tileUser { return store })
}

func (x *explicit) matrixBytes() int64 { return 8 * int64(x.rows) * int64(x.size) }

func (x *explicit) productsBytes() int64 { return int64(x.parts()+1) * outer.Bytes(x.size+1) }

// products returns Σ φφᵀ over the rows, where φ has one more coordinate. see looks at each tile first, and may set that.
func (x *explicit) products(ctx context.Context, see tileUser) (*outer.Sum, error) {
	sums := make([]*outer.Sum, x.parts())
	release, err := sched.Reserve(ctx, x.productsBytes(), "the products of the features")
	if err != nil {
		return nil, err
	}
	defer release()
	err = x.scan(ctx, len(sums), func(part int) tileUser {
		sums[part] = outer.New(x.size + 1)
		return func(first, end int, tile []float64) {
			see(first, end, tile)
			sums[part].Add(tile, end-first)
		}
	})
	if err != nil {
		return nil, err
	}
	for _, sum := range sums[1:] {
		sums[0].Merge(sum)
	}
	return sums[0], nil
}
