package engine

import "kernellab/engine/internal/vec"

// Linear returns the kernel x·z.
func Linear() Kernel { return Kernel{&term{kind: familyTerm, family: familyNamed("linear")}} }

func linearFamily() *family {
	return &family{
		name:       "linear",
		measure:    vec.Dot,
		finish:     func(_, _ []float64) {},
		definition: defined("dot"),
		proof:      func([]float64) string { return "x·z is an inner product" },
		polynomial: func([]float64) (float64, float64, int) { return 1, 0, 1 },
	}
}
