package engine

// Precomputed returns the kernel whose values are those of a [kernellab/datasets.Matrix].
// It has no proof, so the matrix itself is judged.
func Precomputed() Kernel { return Kernel{&term{kind: familyTerm, family: familyNamed("precomputed")}} }

func precomputedFamily() *family {
	return &family{
		name: "precomputed", objects: matrixKind,
		finish:  func(_, _ []float64) {},
		formula: func([]float64) string { return "K[x, z]" },
		numPy:   func(string, []float64) string { return "X" },
		proof:   func([]float64) string { return "" },
	}
}
