package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/eigen"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// takenIn is how many points first stand for all, and how many of the poorly covered may join them after a pass.
const takenIn = 4096

// stream finds the eigenvalues of LᵀL without holding L. It chooses pivots among a few candidates, and
// passes all the points through them. The pivots are chosen anew when more candidates are taken in,
// because the factor keeps its digits only if the largest residuals go first.
type stream struct {
	kernel     Kernel
	source     gramSource
	relative   float64
	candidates []int
	diagonal   []float64
	missed     []float64 // for each point, the size of what the last pass left of the diagonal
}

// streamedSpectrum is factoredSpectrum for so many points that the factor would not fit in memory.
func streamedSpectrum(ctx context.Context, k Kernel, source gramSource, relative float64) (*Spectrum, error) {
	n := source.shape().rows
	release, err := sched.Reserve(ctx, 4*8*int64(n), "the diagonal")
	if err != nil {
		return nil, err
	}
	defer release()
	s := &stream{k, source, relative, spreadRows(n, takenIn), make([]float64, vec.Pad(n)), make([]float64, n)}
	if err := source.diagonal(s.diagonal); err != nil {
		return nil, err
	}
	if !finite(floats.Sum(s.diagonal)) {
		return nil, eigen.ErrOverflow
	}
	largest := floats.MaxIdx(s.diagonal[:n])
	if s.diagonal[largest] == 0 {
		return provedSpectrum(nil, n, relative), nil
	}
	s.candidates = append(s.candidates, largest)
	// Passes through the first pivots are cheap, and find most of the points that lie apart.
	done := 0.0
	for _, share := range []float64{0.25, 0.5} {
		if err := s.addWorstCovered(sched.Stage(ctx, done, done+share*share/3), share); err != nil {
			return nil, err
		}
		done += share * share / 3
	}
	const mostPasses = 8
	for range mostPasses {
		next := done + 0.9*(1-done)
		spectrum, err := s.pass(sched.Stage(ctx, done, next))
		if spectrum != nil || err != nil {
			return spectrum, err
		}
		done = next
	}
	return nil, fmt.Errorf("%s leaves too many of the %d points apart from the others to find its rank: try fewer points", k, n)
}

// choose returns pivots that cover each candidate so well that the same on all the points would be enough.
func (s *stream) choose(ctx context.Context) (centres, error) {
	padded := vec.Pad(len(s.candidates))
	limit := min(columnLimit(ctx, padded), mostColumns)
	release, err := sched.Reserve(ctx, int64(8*padded*limit), "the factor")
	if err != nil {
		return centres{}, err
	}
	defer release()
	f, err := newFactor(s.source.subset(s.candidates, nil), roundingShare)
	if err != nil {
		return centres{}, err
	}
	column, largest := make([]float64, padded), 0.0
	for floats.Max(f.residual) > leftover*s.relative*largest/float64(padded) {
		if len(f.pivots) >= limit {
			return centres{}, errTooHigh(s.kernel, len(s.missed), limit)
		}
		if err := f.extend(ctx, floats.MaxIdx(f.residual), column); err != nil {
			return centres{}, err
		}
		largest = max(largest, floats.Dot(column, column))
	}
	return f.centres(s.candidates), nil
}

// addWorstCovered takes in the points that a share of the pivots covers worst.
func (s *stream) addWorstCovered(ctx context.Context, share float64) error {
	c, err := s.choose(ctx)
	if err != nil {
		return err
	}
	count := int(math.Ceil(share * float64(len(c.rows))))
	x := centres{c.rows[:count], c.lower[:count]}.features(s.source, nil)
	if err := x.scan(ctx, x.parts(), func(int) tileUser { return s.recorder(count) }); err != nil {
		return err
	}
	s.takeIn()
	return nil
}

// pass returns the spectrum, or nil if too much of the trace is left.
func (s *stream) pass(ctx context.Context) (*Spectrum, error) {
	c, err := s.choose(ctx)
	if err != nil {
		return nil, err
	}
	sum, err := c.features(s.source, nil).products(ctx, s.recorder(len(c.rows)))
	if err != nil {
		return nil, err
	}
	reduced, err := reduceSum(sched.WithProgress(ctx, nil), sum, len(c.rows))
	if err != nil {
		return nil, err
	}
	if floats.Sum(s.missed) > leftover*s.relative*reduced.Values[0] {
		s.takeIn()
		return nil, nil
	}
	return provedSpectrum(reduced.Values, len(s.missed), s.relative), nil
}

// recorder notes what is missed of each point. Too much counts like too little, since it shows that digits were lost.
func (s *stream) recorder(size int) tileUser {
	const rounding = 16 * roundingShare
	return func(first, end int, tile []float64) {
		var left [vec.Lanes]float64
		copy(left[:], s.diagonal[first:])
		for j := range size {
			for lane, v := range (*[vec.Lanes]float64)(tileOf(tile, j)) {
				left[lane] -= v * v
			}
		}
		for i := first; i < end; i++ {
			s.missed[i] = max(math.Abs(left[i-first])-rounding*s.diagonal[i], 0)
		}
	}
}

func (s *stream) takeIn() {
	for _, i := range s.candidates {
		s.missed[i] = 0
	}
	poor := slices.DeleteFunc(spreadRows(len(s.missed), len(s.missed)), func(i int) bool { return s.missed[i] == 0 })
	slices.SortFunc(poor, func(i, j int) int { return cmp.Compare(s.missed[j], s.missed[i]) })
	s.candidates = append(s.candidates, poor[:min(len(poor), takenIn)]...)
}
