package smo

import (
	"context"
	"slices"

	"kernellab/engine/internal/vec"
)

// columns caches columns of the working set's matrix within a budget of bytes. When it is
// full, the oldest column goes. It always has room for the two that a step needs.
type columns struct {
	matrix   Matrix
	height   int
	capacity int
	held     [][]float64 // by variable; nil when absent
	order    []int       // the variables that have a column, as a ring
	oldest   int

	slabs [][]float64 // outlive a reset
	spare []float64
	taken int // slabs in use
}

const slabValues = 1 << 13

// capacity returns how many columns of n variables a budget of bytes holds.
func capacity(n, budget int) int { return max(2, budget/(8*vec.Pad(n))) }

func (c *columns) reset(m Matrix, n, budget int) {
	c.matrix, c.height = m, vec.Pad(n)
	c.capacity = capacity(n, budget)
	c.held = slices.Grow(c.held[:0], n)[:n]
	clear(c.held)
	c.order, c.oldest, c.spare, c.taken = c.order[:0], 0, nil, 0
}

// column returns column i, without evicting column keep.
func (c *columns) column(i, keep int) ([]float64, error) {
	if c.held[i] != nil {
		return c.held[i], nil
	}
	if len(c.order) < c.capacity {
		c.held[i], c.order = c.allocate(), append(c.order, i)
	} else {
		if c.order[c.oldest] == keep {
			c.oldest = (c.oldest + 1) % c.capacity
		}
		victim := c.order[c.oldest]
		c.held[i], c.held[victim] = c.held[victim], nil
		c.order[c.oldest], c.oldest = i, (c.oldest+1)%c.capacity
	}
	return c.held[i], c.matrix.Column(i, c.held[i])
}

// preload adds the given columns, which the cache lacks, as far as they fit.
func (c *columns) preload(ctx context.Context, which []int) error {
	which = which[:min(len(which), c.capacity-len(c.order))]
	dst := make([][]float64, len(which))
	for k, i := range which {
		dst[k] = c.allocate()
		c.held[i], c.order = dst[k], append(c.order, i)
	}
	return c.matrix.Columns(ctx, which, dst)
}

func (c *columns) allocate() []float64 {
	if len(c.spare) < c.height {
		if c.taken == len(c.slabs) {
			c.slabs = append(c.slabs, nil)
		}
		if len(c.slabs[c.taken]) < c.height {
			// Whole columns: a remainder would be memory that the budget does not count.
			c.slabs[c.taken] = make([]float64, max(1, slabValues/c.height)*c.height)
		}
		c.spare = c.slabs[c.taken]
		c.taken++
	}
	column := c.spare[:c.height:c.height]
	c.spare = c.spare[c.height:]
	return column
}
