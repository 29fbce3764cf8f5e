package engine

import "kernellab/datasets"

// precomputedFamily has the values of a [datasets.Matrix]. It has no proof, so the matrix itself is judged.
func precomputedFamily() *family {
	return &family{
		name: "precomputed", compares: datasets.KindMatrix,
		finish:     func(_, _ []float64) {},
		definition: defined("precomputed"),
		caption:    defined("K[x, z]"),
	}
}
