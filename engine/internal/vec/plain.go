//go:build !amd64 || purego

package vec

import "gonum.org/v1/gonum/floats"

// Accelerated reports whether the assembly is in use.
func Accelerated() bool { return false }

func measure(p Pairs, m Measure, out []float64) { measureGo(p, m, out) }

func nonzeroDot(n *Products, starts []int, tile, out []float64) { nonzeroDotGo(n, starts, tile, out) }

func distances(out, rowSquares, tileSquares []float64) uint64 {
	return distancesGo(out, rowSquares, tileSquares)
}

func exp(v []float64, scale float64) { expGo(v, scale) }

func power(v []float64, scale, shift float64, degree int) { powerGo(v, scale, shift, degree) }

func step(s *Slopes, ki, kj []float64, delta float64) (i int, highest, lowest float64) {
	return stepGo(s, ki, kj, delta)
}

func partner(s *Slopes, ki, diagonal []float64, gi, kii float64) (j int, gain float64) {
	return partnerGo(s, ki, diagonal, gi, kii)
}

func blockTimes(b Block, v, out *Run) { blockTimesGo(b, v, out) }

func blockSubtract(b Block, x, p, y, q *Run) { blockSubtractGo(b, x, p, y, q) }

func blockReflect(b Block, x, p, y *Run, tau float64) { blockReflectGo(b, x, p, y, tau) }

func addSubsets(s *Subsets, subsets []uint32, out []Run) { addSubsetsGo(s, subsets, out) }

func symmetricRow(a, u, p []float64, ui float64) float64 { return symmetricRowGo(a, u, p, ui) }

func singleSum(s *Singles, coef, tile []float32, degree int, out *[SingleLanes]float32) {
	singleSumGo(s, coef, tile, degree, out)
}

func shift(dst, v []float64, by float64) { shiftGo(dst, v, by) }

func addScaled(dst, v []float64, scale float64) { addScaledGo(dst, v, scale) }

func inner(a, b []float64) float64 { return floats.Dot(a, b) }

func skipAbove([]float64, float64) int { return 0 }
