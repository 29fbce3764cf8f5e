package engine

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine/internal/vec"
)

const (
	// tieShare is the part of the size of f's terms that may be rounding.
	tieShare = 1e-13
	// The f of a fitted model is about 1 at the margin, so a tie is never wider than widestTie.
	narrowestTie, widestTie = 1e-300, 1e-9
)

// Ties returns, for each pair of classes, the largest f that counts as zero, so that rounding never settles a tie.
// It is relative to the size of f's terms at the support vectors, |b| + Σ|αᵢ|·k(x, x). It is nil if the model is not valid.
func (m *Model) Ties() []float64 {
	if m.prepare() != nil {
		return nil
	}
	return slices.Clone(m.ties)
}

func (m *Model) findTies() []float64 {
	counts, n := m.counts(), m.support.Len()
	sums, first := make([]float64, len(m.Bias)), 0
	for class, count := range counts {
		for row := range len(counts) - 1 {
			sums[pairOfRow(class, row, len(counts))] += floats.Norm(m.Coef[row*n+first:][:count], 1)
		}
		first += count
	}
	size, ties := m.kernelSize(), make([]float64, len(m.Bias))
	for pair, bias := range m.Bias {
		ties[pair] = min(max(tieShare*(math.Abs(bias)+sums[pair]*size), narrowestTie), widestTie)
	}
	return ties
}

// kernelSize returns the largest |k(x, x)| among a few of the support vectors, or 1 if there is none.
// It is 1 for texts, whose named kernels are, and for a matrix, whose diagonal a saved model lacks.
func (m *Model) kernelSize() float64 {
	if m.support.Kind().Compared() != datasets.KindPoints || m.support.Len() == 0 {
		return 1
	}
	_, source, err := newGramSource(context.Background(), m.Kernel, m.support.Subset(spreadRows(m.support.Len(), vec.Lanes)))
	diagonal := make([]float64, vec.Lanes)
	if err != nil || source.diagonal(diagonal) != nil {
		return 1
	}
	return floats.Norm(diagonal, math.Inf(1))
}

// spreadRows returns up to count of the numbers below n, evenly spread.
func spreadRows(n, count int) []int {
	rows := make([]int, min(n, count))
	for i := range rows {
		rows[i] = i * n / len(rows)
	}
	return rows
}

// vote writes the winner and its decision value for each point of a tile. votes has room for a tile of each class.
func vote(f, ties []float64, votes, winners []int, decisions []float64) {
	classes, pair := len(votes)/vec.Lanes, 0
	if classes == 2 {
		copy(decisions, f)
		for lane, v := range decisions {
			if v > ties[0] {
				winners[lane] = 1
			}
		}
		return
	}
	clear(votes)
	for a := range classes {
		for b := a + 1; b < classes; b++ {
			tie := ties[pair]
			for lane, v := range tileOf(f, pair) {
				chosen := a
				if v > tie {
					chosen = b
				}
				votes[lane*classes+chosen]++
			}
			pair++
		}
	}
	for lane := range winners {
		own := votes[lane*classes:][:classes]
		winner := slices.Index(own, slices.Max(own))
		winners[lane], decisions[lane] = winner, smallestLead(f[lane:], winner, classes)
	}
}

func smallestLead(f []float64, winner, classes int) float64 {
	smallest := 1e308
	for other := range classes {
		if other < winner {
			smallest = min(smallest, f[pairIndex(other, winner, classes)*vec.Lanes])
		} else if other > winner {
			smallest = min(smallest, -f[pairIndex(winner, other, classes)*vec.Lanes])
		}
	}
	return smallest
}
