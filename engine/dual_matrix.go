package engine

import (
	"context"
	"slices"

	"kernellab/engine/internal/vec"
)

// solverMatrix gives SMO a Gram source, a piece at a time.
type solverMatrix struct {
	source, focus, piece gramSource
	part                 gramSource     // the last focus that was not the whole source
	reader               *checkedReader // of focus
	twice                bool           // the second half of the rows repeats the first
	rough                roughProduct
}

func (m *solverMatrix) linear() linearSource {
	if !m.source.shape().linear {
		return nil
	}
	linear, _ := m.source.(linearSource)
	return linear
}

func (m *solverMatrix) Focus(rows []int) {
	m.focus = m.source
	if len(rows) != m.source.shape().rows || !slices.IsSorted(rows) || !m.source.shape().costly() {
		m.part = m.source.subset(rows, m.part)
		m.focus = m.part
	}
	m.reader = newReader(m.focus)
}

func (m *solverMatrix) Column(i int, dst []float64) error { return m.reader.row(i, 0, dst) }

func (m *solverMatrix) Diagonal(dst []float64) error { return m.focus.diagonal(dst) }

func (m *solverMatrix) Columns(ctx context.Context, which []int, dst [][]float64) error {
	if len(which) == 0 {
		return nil
	}
	const cheapValue = 48 // up to this cost, writing a column in one run gains more than a matrix product does
	if shape := m.focus.shape(); shape.byRows || shape.cost <= cheapValue {
		const spread = 4 // short spans share a few columns evenly
		return inSpans(ctx, len(which), spread*shape.columns*shape.cost, func(_ context.Context, begin, end int) error {
			reader := newReader(m.focus)
			for i := begin; i < end; i++ {
				if err := reader.row(which[i], 0, dst[i]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	m.piece = m.focus.cross(which, nil, m.piece)
	shape := m.piece.shape()
	return inTiles(ctx, shape.columns, shape.rows*shape.cost, func(ctx context.Context, begin, end int) error {
		reader := newReader(m.piece)
		for first := begin; first < end; first += vec.Lanes {
			for i := 0; i < len(which); i += batch {
				if err := reader.checkpoint(ctx, i/batch); err != nil {
					return err
				}
				some := dst[i:min(i+batch, len(which))]
				block, err := reader.block(i, len(some), first)
				if err != nil {
					return err
				}
				for c, column := range some {
					copy(column[first:first+vec.Lanes], block[c*vec.Lanes:])
				}
			}
		}
		return nil
	})
}

func (m *solverMatrix) Multiply(ctx context.Context, targets, sources []int, coef, out []float64) error {
	if len(sources) == 0 || len(targets) == 0 {
		clear(out)
		return nil
	}
	if linear := m.linear(); linear != nil {
		return multiplyRows(ctx, linear.combine(sources, coef, targets), []float64{1}, out)
	}
	return m.forDistinct(targets, out, func(targets []int, out []float64) error {
		m.piece = m.source.cross(sources, targets, m.piece)
		return multiplyRows(ctx, m.piece, coef, out)
	})
}

func (m *solverMatrix) Roughness() float64 {
	if m.rough.roughness == 0 {
		m.rough.prepare(m.source)
	}
	return m.rough.roughness
}

func (m *solverMatrix) MultiplyRoughly(ctx context.Context, targets, sources []int, coef, out []float64) error {
	return m.forDistinct(targets, out, func(targets []int, out []float64) error {
		return m.rough.multiply(ctx, targets, sources, coef, out)
	})
}

// forDistinct fills out by multiply, which gets two targets that are the same point as one.
func (m *solverMatrix) forDistinct(targets []int, out []float64, multiply func(targets []int, out []float64) error) error {
	if !m.twice {
		return multiply(targets, out)
	}
	points := m.source.shape().rows / 2
	place, distinct := slices.Repeat([]int{-1}, points), make([]int, 0, len(targets))
	point := func(t int) int { return t - points*boolToInt(t >= points) }
	for _, t := range targets {
		if i := point(t); place[i] < 0 {
			place[i], distinct = len(distinct), append(distinct, i)
		}
	}
	sums := make([]float64, len(distinct))
	err := multiply(distinct, sums)
	for k, t := range targets {
		out[k] = sums[place[point(t)]]
	}
	return err
}
