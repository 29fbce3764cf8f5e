package datasets

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/datasets/internal/phrase"
	"kernellab/internal/base/sched"
)

// Matrix is a list of objects that are known only by their kernel values: a precomputed Gram matrix.
// The kernel value of object i of a, and training object j of b, is a.Rows[i][b.Columns[j]].
// So a subset of the objects selects both rows and columns, and copies no values.
type Matrix struct {
	Rows    [][]float64 // each object's values against all the objects of the training file
	Columns []int       // each object's own column in every row; −1 for a new object, which has none
	Names   []string    // nil where the objects have none
}

// NewMatrix returns the objects of a square, symmetric matrix. It shares the matrix's memory.
func NewMatrix(gram Points) (Matrix, error) {
	if err := gram.check(); err != nil {
		return Matrix{}, err
	}
	if gram.Len() != gram.Dim {
		return Matrix{}, fmt.Errorf("a kernel matrix must be square, and this has %s and %s", phrase.Count(gram.Len(), "row"),
			phrase.Count(gram.Dim, "column"))
	}
	m := NewMatrixRows(gram)
	for i := range m.Columns {
		m.Columns[i] = i
	}
	if _, err := m.checkSymmetry(context.Background()); err != nil {
		return Matrix{}, err
	}
	return m, nil
}

// NewMatrixRows returns new objects, each given by its values against the training objects.
// It shares their memory.
func NewMatrixRows(values Points) Matrix {
	m := Matrix{Rows: make([][]float64, values.Len()), Columns: slices.Repeat([]int{-1}, values.Len())}
	for i := range m.Rows {
		m.Rows[i] = values.Row(i)
	}
	return m
}

// Len returns the number of objects.
func (m Matrix) Len() int { return len(m.Rows) }

// Width returns the number of values in a row.
func (m Matrix) Width() int {
	if len(m.Rows) == 0 {
		return 0
	}
	return len(m.Rows[0])
}

// At returns the kernel value of objects i and j. Object j must be a training object.
func (m Matrix) At(i, j int) float64 { return m.Rows[i][m.Columns[j]] }

// Subset returns the given objects, in the given order.
func (m Matrix) Subset(rows []int) Data {
	return Matrix{Rows: pick(m.Rows, rows), Columns: pick(m.Columns, rows), Names: pick(m.Names, rows)}
}

// Compare orders two objects by their names, then by their own columns, then by their values.
func (m Matrix) Compare(i, j int) int {
	if m.Names != nil && m.Names[i] != m.Names[j] {
		return strings.Compare(m.Names[i], m.Names[j])
	}
	if m.Columns[i] != m.Columns[j] {
		return cmp.Compare(m.Columns[i], m.Columns[j])
	}
	return slices.Compare(m.Rows[i], m.Rows[j])
}

// Bytes returns the memory that the values take.
func (m Matrix) Bytes() int { return m.Len() * (8*m.Width() + 48) }

// symmetryTolerance is how far k(x, z) and k(z, x) may differ by rounding, as a share of the largest value.
const symmetryTolerance = 1e-4

// asymmetryError names two values that should be equal.
type asymmetryError struct {
	i, j         int
	upper, lower float64
}

func (e asymmetryError) Error() string {
	return fmt.Sprintf("a kernel matrix must be symmetric, but row %d, column %d is %g and row %d, column %d is %g: "+
		"if the difference is noise, average the matrix with its transpose, (K + Kᵀ)/2", e.i+1, e.j+1, e.upper, e.j+1, e.i+1, e.lower)
}

// checkSymmetry returns the largest difference between k(x, z) and k(z, x), and refuses one that is not rounding.
func (m Matrix) checkSymmetry(ctx context.Context) (float64, error) {
	var worst asymmetryError
	var largest, difference float64
	for i := range m.Rows {
		if err := sched.Checkpoint(ctx); err != nil {
			return 0, err
		}
		for j := i; j < len(m.Rows); j++ {
			upper, lower := m.At(i, j), m.At(j, i)
			largest = max(largest, math.Abs(upper), math.Abs(lower))
			if d := math.Abs(upper - lower); d > difference {
				difference, worst = d, asymmetryError{m.Columns[i], m.Columns[j], upper, lower}
			}
		}
	}
	if difference > symmetryTolerance*largest {
		return difference, worst
	}
	return difference, nil
}

// symmetrize replaces k(x, z) and k(z, x) by their mean.
func (m Matrix) symmetrize(ctx context.Context) error {
	for i := range m.Rows {
		if err := sched.Checkpoint(ctx); err != nil {
			return err
		}
		for j := range i {
			mean := midpoint(m.At(i, j), m.At(j, i))
			m.Rows[i][m.Columns[j]], m.Rows[j][m.Columns[i]] = mean, mean
		}
	}
	return nil
}

// looksLikeDistances reports whether the diagonal is zero and some other value is above it, as in no valid kernel.
func (m Matrix) looksLikeDistances() bool {
	positive := false
	for i := range m.Rows {
		if m.At(i, i) != 0 {
			return false
		}
		positive = positive || m.At(0, i) > 0
	}
	return positive
}
