package vec

import "math"

// MinCurvature stands in for a curvature that is zero (duplicate points) or negative (indefinite kernels).
const MinCurvature = 1e-12

// Slopes is what SMO scans: the gradient, and which variables can move. Adding a
// mask to the gradient takes a variable out of a search without a branch.
// All three have one length, in whole tiles.
type Slopes struct {
	G    []float64
	Up   []float64 // 0 where the variable can rise, else −Inf
	Down []float64 // 0 where it can fall, else +Inf
}

// Step subtracts delta·(ki − kj) from the gradient. It returns the variable with the
// highest gradient that can rise, that gradient, and the lowest among those that can fall.
func (s *Slopes) Step(ki, kj []float64, delta float64) (i int, highest, lowest float64) {
	return step(s, ki[:len(s.G)], kj[:len(s.G)], delta)
}

// Partner returns the variable whose fall, with a rise of the variable that has
// column ki, gradient gi and diagonal kii, gains most to second order; and twice that gain.
func (s *Slopes) Partner(ki, diagonal []float64, gi, kii float64) (j int, gain float64) {
	return partner(s, ki[:len(s.G)], diagonal[:len(s.G)], gi, kii)
}

func stepGo(s *Slopes, ki, kj []float64, delta float64) (i int, highest, lowest float64) {
	g := s.G
	up, down, ki, kj := s.Up[:len(g)], s.Down[:len(g)], ki[:len(g)], kj[:len(g)]
	highest, lowest = math.Inf(-1), math.Inf(1)
	for t, v := range g {
		v -= delta * (ki[t] - kj[t])
		g[t] = v
		if v+up[t] > highest {
			i, highest = t, v
		}
		if v+down[t] < lowest {
			lowest = v
		}
	}
	return i, highest, lowest
}

func partnerGo(s *Slopes, ki, diagonal []float64, gi, kii float64) (j int, gain float64) {
	g := s.G
	down, ki, diagonal := s.Down[:len(g)], ki[:len(g)], diagonal[:len(g)]
	for t, v := range g {
		slope := gi - v - down[t]
		curvature := kii + diagonal[t] - 2*ki[t]
		if curvature < MinCurvature {
			curvature = MinCurvature
		}
		if square := slope * math.Abs(slope); square > gain*curvature {
			j, gain = t, square/curvature
		}
	}
	return j, gain
}
