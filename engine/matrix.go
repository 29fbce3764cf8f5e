package engine

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine/internal/vec"
	"kernellab/internal/sched"
)

// gramMatrix gives the solver the Gram matrix of two classes' points, a piece at a time.
type gramMatrix struct {
	evaluator
	x              datasets.Points
	focus, sources datasets.Points
	tiles          []float64
}

func gather(dst, x datasets.Points, rows []int) datasets.Points {
	dst = datasets.Points{Dim: x.Dim, Values: slices.Grow(dst.Values[:0], len(rows)*x.Dim)}
	for _, i := range rows {
		dst.Values = append(dst.Values, x.Row(i)...)
	}
	return dst
}

func (m *gramMatrix) Focus(rows []int) {
	m.focus = gather(m.focus, m.x, rows)
	m.tiles = vec.Pack(m.tiles, m.focus.Values, m.x.Dim)
}

func (m *gramMatrix) Column(i int, dst []float64) error {
	return m.checked(vec.Across(m.focus.Row(i), m.tiles), dst)
}

func (m *gramMatrix) Columns(ctx context.Context, which []int, dst [][]float64) error {
	m.sources = gather(m.sources, m.focus, which)
	dim := m.x.Dim
	return inSpans(ctx, len(m.tiles)/(vec.Lanes*dim), vec.Lanes*len(which)*m.kernel.root.cost(dim), func(_ context.Context, first, end int) error {
		e, block := evaluator{kernel: m.kernel}, make([]float64, batch*vec.Lanes)
		for at := first * vec.Lanes; at < end*vec.Lanes; at += vec.Lanes {
			for k := 0; k < len(which); k += batch {
				some := dst[k:min(k+batch, len(which))]
				if err := e.checked(vec.Down(m.sources.Values[k*dim:][:len(some)*dim], m.tiles[at*dim:][:vec.Lanes*dim]), block); err != nil {
					return err
				}
				for c, column := range some {
					copy(column[at:at+vec.Lanes], block[c*vec.Lanes:])
				}
			}
		}
		return nil
	})
}

func (m *gramMatrix) Diagonal(dst []float64) error { return m.diagonal(m.focus, dst) }

func (m *gramMatrix) Multiply(ctx context.Context, targets, sources []int, coef, out []float64) error {
	if len(sources) == 0 || len(targets) == 0 {
		clear(out)
		return nil
	}
	if m.kernel.linear() {
		w := make([]float64, m.x.Dim)
		for s, i := range sources {
			floats.AddScaled(w, coef[s], m.x.Row(i))
		}
		m.sources, coef = datasets.Points{Dim: m.x.Dim, Values: w}, []float64{1}
	} else {
		m.sources = gather(m.sources, m.x, sources)
	}
	tiles, cost := vec.Pad(len(targets))/vec.Lanes, vec.Lanes*(len(coef)+8)*m.kernel.root.cost(m.x.Dim)
	return inSpans(ctx, tiles, cost, func(ctx context.Context, first, end int) error {
		s := summer{evaluator: evaluator{kernel: m.kernel}}
		var sums [vec.Lanes]float64
		for at := first * vec.Lanes; at < end*vec.Lanes; at += vec.Lanes {
			s.tile = vec.PackRows(s.tile, m.x.Values, m.x.Dim, targets[at:min(at+vec.Lanes, len(targets))])
			if err := s.sum(ctx, m.sources, coef, 0, sums[:]); err != nil {
				return err
			}
			copy(out[at:], sums[:])
		}
		return nil
	})
}

func (k Kernel) linear() bool { return k.Name() == "linear" || k.root.is("dot") }

// summer forms weighted sums of kernel values at one tile of points. It belongs to one goroutine.
type summer struct {
	evaluator
	tile  []float64
	block []float64 // a slice of its own is aligned, and an array in here would not be
}

var errOverflow = advice.Newf("the sum of kernel values overflows: %s", overflowRemedy())

// sum sets each run of Lanes values in out to Σ coef[s]·k(sourceₛ, point), with the
// coefficients of one run lying stride after those of the last.
func (s *summer) sum(ctx context.Context, sources datasets.Points, coef []float64, stride int, out []float64) error {
	clear(out)
	s.block = vec.Grow(s.block, batch*vec.Lanes)
	n, period := sources.Len(), max(spanCost/(batch*vec.Lanes*s.kernel.root.cost(sources.Dim)), 1)
	pairs := func(first int) vec.Pairs {
		return vec.Down(sources.Values[first*sources.Dim:min(first+batch, n)*sources.Dim], s.tile)
	}
	for first := 0; first < n; first += batch {
		if first/batch%period == period-1 {
			if err := sched.Checkpoint(ctx); err != nil {
				return err
			}
		}
		p := pairs(first)
		s.values(p, s.block)
		vec.Pairs{Rows: coef[first:], Tiles: s.block, Dim: p.Count, Count: len(out) / vec.Lanes, RowStep: stride}.Measure(vec.AddDot, out)
	}
	if finite(floats.Sum(out)) {
		return nil
	}
	// One bad value spoils its sum, so the search for it can wait until now.
	for first := 0; first < n; first += batch {
		if err := s.checked(pairs(first), s.block); err != nil {
			return err
		}
	}
	return errOverflow
}
