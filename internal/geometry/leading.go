package geometry

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"kernellab/internal/sched"
)

// leading returns the k leading unit eigenvectors of a positive semidefinite n × n matrix,
// by power iteration, which can be cancelled and never forms the matrix. Past its rank they are zero.
func leading(ctx context.Context, n, k int, multiply func(v, product []float64)) ([][]float64, error) {
	rng := rand.New(rand.NewPCG(1, 1))
	var vectors [][]float64
	largest := 0.0
	for range k {
		v, next := make([]float64, n), make([]float64, n)
		for i := range v {
			v[i] = rng.NormFloat64()
		}
		for range 500 {
			if err := sched.Checkpoint(ctx); err != nil {
				return nil, err
			}
			multiply(v, next)
			for _, earlier := range vectors {
				floats.AddScaled(next, -floats.Dot(next, earlier), earlier)
			}
			length := floats.Norm(next, 2)
			if largest = max(largest, length); !(length > 1e-11*largest) {
				clear(v)
				break
			}
			floats.Scale(1/length, next)
			if v, next = next, v; floats.Distance(v, next, 2) < 1e-7 {
				break
			}
		}
		vectors = append(vectors, v)
	}
	return vectors, nil
}
