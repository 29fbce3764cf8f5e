package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kernellab/datasets"
	"kernellab/internal/base/plain"
)

// matrixObjects is the kind of data that is known only by its kernel values.
type matrixObjects struct{ datasets.Matrix }

// ErrNoOwnValues is the error for work that needs the kernel values among objects of which a precomputed matrix lacks them:
// those of a file to predict, and the support vectors of a saved model.
var ErrNoOwnValues = errors.New("the precomputed rows lack the kernel values of these objects with each other")

func (m matrixObjects) dim() int { return 0 }

func (m matrixObjects) moments() (mean, variance float64) { return 0, 0 }

// check leaves the values to the reader of the source, which sees only those that are used.
func (m matrixObjects) check() error {
	uneven := func(row []float64) bool { return len(row) != m.Width() }
	if len(m.Columns) != m.Len() || m.Names != nil && len(m.Names) != m.Len() || slices.ContainsFunc(m.Rows, uneven) {
		return errors.New("a kernel matrix needs rows of one length, and a column for each")
	}
	return nil
}

func (m matrixObjects) describe(i int) string {
	switch {
	case m.Names != nil:
		return fmt.Sprintf("%.40q", plain.Line(m.Names[i]))
	case m.Columns[i] < 0:
		return "a new object"
	}
	return fmt.Sprint("object ", m.Columns[i]+1)
}

func (m matrixObjects) index(one objects) int {
	if wanted, ok := one.(matrixObjects); ok && wanted.Columns[0] >= 0 {
		return slices.Index(m.Columns, wanted.Columns[0])
	}
	return -1
}

// gram reads each value in the row of z's object, since only m's objects are certain to have columns.
func (m matrixObjects) gram(_ context.Context, k Kernel, z objects) (gramSource, error) {
	other, ok := z.(matrixObjects)
	switch {
	case !ok:
		return nil, fmt.Errorf("a kernel matrix cannot be compared with %s", z.Kind().Compared())
	case m.Len() == 0:
	case slices.Min(m.Columns) < 0 || other.Width() == 0:
		return nil, ErrNoOwnValues
	case slices.Max(m.Columns) >= other.Width():
		return nil, fmt.Errorf("the rows have %d kernel values, and one is needed for training object %d", other.Width(), slices.Max(m.Columns)+1)
	}
	source, err := newLeafSource(k, m, other, 1, func(*term) (leaf, error) { return matrixLeaf{m.Columns, other.Rows}, nil })
	return source, err
}

type matrixLeaf struct {
	columns []int
	rows    [][]float64
}

func (l matrixLeaf) at(i, j int) float64 { return l.rows[j][l.columns[i]] }

func (l matrixLeaf) scanner(s side, members []int) scanner {
	return func(other, from int, out []float64) {
		for k, member := range members[from:][:len(out)] {
			out[k] = l.at(inOrder(s, member, other))
		}
	}
}

// roundingError is what the values lost when they were written, judged by the digits of a sample.
// Values of up to two digits count as exact, as they are in a matrix that was typed by hand.
func (m matrixObjects) roundingError() float64 {
	const exactDigits, singleDigits = 2, 9
	most, largest, single, whole := 0, 0.0, true, true
	var lastPlace float64 // of the largest values that have most digits
	for _, i := range spreadRows(m.Len(), 64) {
		for _, j := range spreadRows(m.Width(), 64) {
			v := math.Abs(m.Rows[i][j])
			mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', -1, 64), "e")
			digits := len(strings.Replace(mantissa, ".", "", 1))
			power, _ := strconv.Atoi(exponent)
			if digits > most {
				most, lastPlace = digits, 0
			}
			if digits == most {
				lastPlace = max(lastPlace, math.Pow10(power+1-digits))
			}
			largest, single, whole = max(largest, v), single && v == float64(float32(v)), whole && v == math.Trunc(v)
		}
	}
	switch {
	case whole || most <= exactDigits:
		return 0
	case single && most > singleDigits:
		return largest * 0x1p-24
	}
	return lastPlace / 2
}
