package engine

import (
	"math"
	"math/rand/v2"

	"kernellab/engine/internal/vec"
)

// roundingSource is a Gram source whose formula may lose many digits, as log(exp(dot/100)) does.
type roundingSource interface {
	// roundingError estimates the largest error of an entry.
	roundingError() float64
}

func roundingError(source gramSource) float64 {
	if s, ok := source.(roundingSource); ok {
		return s.roundingError()
	}
	return 0
}

// roundingError computes some entries twice, the second time with the result of every operation
// moved by a few units of its last digit. The difference shows how much the formula magnifies rounding.
func (s *denseSource) roundingError() (largest float64) {
	sample := s.x.Select(spreadRows(s.x.Len(), vec.Lanes))
	pairs := vec.Down(sample.Values, packTile(nil, sample, 0))
	plain, moved := make([]float64, pairs.Count*vec.Lanes), make([]float64, pairs.Count*vec.Lanes)
	(&evaluator{kernel: s.kernel}).values(pairs, plain)
	(&evaluator{kernel: s.kernel, noise: rand.New(rand.NewPCG(1, 1))}).values(pairs, moved)
	for i, v := range plain {
		if difference := math.Abs(v - moved[i]); finite(difference) {
			largest = max(largest, difference)
		}
	}
	return largest
}

// perturb moves each value by up to two units of its last digit.
func perturb(values []float64, noise *rand.Rand) {
	for i := range values {
		values[i] *= 1 + float64(noise.IntN(5)-2)*epsilon
	}
}
