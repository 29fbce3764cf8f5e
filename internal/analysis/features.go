package analysis

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// Features is a kernel's explicit map, checked against the kernel on pairs of points.
type Features struct {
	Kernel    engine.Kernel
	Dim       int
	Dimension engine.Dimension
	NoMap     error // why the rest is empty, if so
	// Texts counts the pieces of each named kernel on text.
	Texts []engine.TextSpace

	Map                 *engine.FeatureMap
	Rows, Columns       int       // of the table of pairs: 60 × 40, or fewer for a very long map
	ByKernel, ByMap     []float64 // k(x, z) and ⟨φ(x), φ(z)⟩ for each pair
	MaxError            float64
	RelativeError       float64 // MaxError over the largest |k|
	KernelTime, MapTime time.Duration
}

// Features builds a kernel's map for s's dimension, and checks it on s's first points.
func (w *Workspace) Features(ctx context.Context, s experiment.Source, kernel string) (*Features, error) {
	type key gramKey
	return Cached(ctx, w, s, key{source: s, kernel: kernel}, func() (*Features, error) {
		k, d, err := w.Resolve(ctx, s, kernel)
		if err != nil {
			return nil, err
		}
		f := &Features{Kernel: k, Dim: d.Train.Dim(), Dimension: k.Dimension(d.Train.Dim())}
		switch objects := d.Train.X.(type) {
		case datasets.Texts:
			return f, f.countPieces(ctx, objects)
		case datasets.Matrix:
			f.NoMap = fmt.Errorf("%w: a kernel matrix gives only the inner products", engine.ErrNoFeatureMap)
			return f, nil
		}
		f.Map, f.NoMap = engine.NewFeatureMap(k, f.Dim)
		if f.NoMap != nil {
			return f, nil
		}
		return f, f.check(ctx, d.Train)
	})
}

func (f *Features) countPieces(ctx context.Context, texts datasets.Texts) (err error) {
	f.NoMap = fmt.Errorf("%w: the kernel works on the pieces that occur, and never lists the others", engine.ErrNoFeatureMap)
	if f.Texts, err = f.Kernel.TextSpaces(ctx, texts); err == nil && f.Kernel.Name() != "" {
		f.Dimension = f.Texts[0].Dimension()
	}
	return err
}

// head returns the first n points with all their coordinates.
func head(s datasets.Set, n int) datasets.Points {
	sparse, isSparse := s.X.(datasets.Sparse)
	if !isSparse {
		return s.Points().Head(n)
	}
	sparse.Starts = sparse.Starts[:n+1]
	return sparse.Dense()
}

func (f *Features) check(ctx context.Context, s datasets.Set) (err error) {
	const valuesAllowed = 2_000_000 // 16 MB of mapped points
	n := min(100, max(valuesAllowed/max(f.Map.Len(), f.Dim), 1), s.Len())
	f.Rows, f.Columns = n-n*2/5, max(n*2/5, 1)
	// The product packs whole tiles of the mapped points, which for a few long ones is more than they take.
	const tilePoints = 32
	release, err := sched.ReserveIfBudgeted(ctx, 8*int64(f.Map.Len())*int64(n+tilePoints), "the mapped points")
	if err != nil {
		return err
	}
	defer release()
	points := head(s, n)
	x := points.Head(f.Rows)
	z := datasets.Points{Dim: f.Dim, Values: points.Values[(n-f.Columns)*f.Dim : n*f.Dim]}
	f.KernelTime, err = fastest(ctx, func(ctx context.Context) error {
		m, err := engine.CrossOf(ctx, f.Kernel, x, z)
		if err == nil {
			f.ByKernel = m.RawMatrix().Data
		}
		return err
	})
	if err != nil {
		return err
	}
	f.MapTime, err = fastest(ctx, func(ctx context.Context) error {
		// The same routine takes both sets of inner products, so only the map differs.
		linear, _ := engine.ParseKernel("linear")
		phiX, errX := f.Map.Apply(x)
		phiZ, errZ := f.Map.Apply(z)
		if err := errors.Join(errX, errZ); err != nil || phiX.Dim == 0 {
			f.ByMap = make([]float64, len(f.ByKernel))
			return err
		}
		m, err := engine.CrossOf(ctx, linear, phiX, phiZ)
		if err == nil {
			f.ByMap = m.RawMatrix().Data
		}
		return err
	})
	if err != nil {
		return err
	}
	f.MaxError = floats.Distance(f.ByKernel, f.ByMap, math.Inf(1))
	if f.MaxError > 0 {
		f.RelativeError = f.MaxError / floats.Norm(f.ByKernel, math.Inf(1))
	}
	return nil
}

// MapSizes is the size of the map of (x·z + 1)^p in one input dimension, for some degrees p.
type MapSizes struct {
	Dim   int
	Sizes []engine.Dimension
}

// DimensionTable shows how the map grows. The degrees must be from 1 to 100.
func DimensionTable(degrees []int) []MapSizes {
	rows := []MapSizes{{Dim: 2}, {Dim: 10}, {Dim: 50}, {Dim: 200}, {Dim: 1000}}
	poly, _ := engine.ParseKernel("poly")
	for _, degree := range degrees {
		k, _ := poly.WithParam(0, float64(degree))
		for i, row := range rows {
			rows[i].Sizes = append(row.Sizes, k.Dimension(row.Dim))
		}
	}
	return rows
}
