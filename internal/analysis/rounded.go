package analysis

import (
	"fmt"
	"math"
	"slices"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/format"
)

// roundingNote speaks of a precomputed matrix whose least eigenvalue is within the reach of its rounding.
// The verdict takes values of few digits as exact, and only the user knows whether they are.
func roundingNote(k engine.Kernel, data datasets.Data, least float64) string {
	const mostDecimals = 6
	m, isMatrix := data.(datasets.Matrix)
	if !isMatrix || k.Name() != "precomputed" {
		return ""
	}
	for decimals := range mostDecimals + 1 {
		if !hasDecimals(m, decimals) {
			continue
		}
		reach := float64(m.Len()) * math.Pow10(-decimals) / 2
		if decimals == 0 || -least > reach {
			return ""
		}
		return fmt.Sprintf("Rounding may be the cause: values with %s can move an eigenvalue by up to %.2g. Write the matrix with more digits.",
			format.Plural(decimals, "decimal"), reach)
	}
	return ""
}

// hasDecimals reports whether the first rows need no more than so many decimals.
func hasDecimals(m datasets.Matrix, decimals int) bool {
	const sampled = 64
	scale := math.Pow10(decimals)
	longer := func(v float64) bool { return math.Round(v*scale)/scale != v }
	return !slices.ContainsFunc(m.Rows[:min(m.Len(), sampled)], func(row []float64) bool { return slices.ContainsFunc(row, longer) })
}
