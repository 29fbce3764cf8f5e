package source

import (
	"cmp"
	"fmt"
	"math"
)

// Limits bounds what a file may hold. It has the fields of datasets.Limits.
type Limits struct {
	Bytes   int64
	Rows    int
	Columns int
	Cells   int
}

// WithDefaults fills in the fields that are zero.
func (l Limits) WithDefaults() Limits {
	return Limits{
		Bytes:   cmp.Or(l.Bytes, 1<<30),
		Rows:    cmp.Or(l.Rows, 5_000_000),
		Columns: cmp.Or(l.Columns, 100_000),
		Cells:   cmp.Or(l.Cells, 100_000_000),
	}
}

// RowBytes is the length of the longest row: room for every column at full precision.
func (l Limits) RowBytes() int { return 1<<20 + 32*min(l.Columns, 1<<24) }

// Check refuses a table of this size, reached at the given line, if it passes a limit.
func (l Limits) Check(line, rows, columns int) error {
	switch {
	case columns > l.Columns:
		return fmt.Errorf("line %d: %d columns pass the limit of %d", line, columns, l.Columns)
	case rows > l.Rows:
		return fmt.Errorf("line %d: the file passes the limit of %d rows", line, l.Rows)
	case columns > 0 && rows > l.Cells/columns:
		return fmt.Errorf("line %d: %d rows of %d columns pass the limit of %d cells", line, rows, columns, l.Cells)
	}
	return nil
}

// HoldsDense reports whether so many points can be stored with their zeros.
func (l Limits) HoldsDense(rows, columns int) bool { return l.Check(0, rows, columns) == nil }

// SparseFeatures is the highest dimension of sparse points.
func (l Limits) SparseFeatures() int {
	const perColumn = 50
	return min(l.Columns, (math.MaxInt32-1)/perColumn) * perColumn
}

// CheckSparse is Check for sparse points, whose zeros do not count.
func (l Limits) CheckSparse(line, rows, nonZeros int) error {
	if nonZeros > l.Cells {
		return fmt.Errorf("line %d: the file passes the limit of %d values that are not zero", line, l.Cells)
	}
	return l.Check(line, rows, 0)
}

// TooManyBytes is the error for data past Bytes.
func (l Limits) TooManyBytes() error {
	return fmt.Errorf("the data passes the limit of %s", byteSize(l.Bytes))
}

// RowTooLong is the error for a row past RowBytes.
func (l Limits) RowTooLong(line int) error {
	return fmt.Errorf("line %d: a row passes the limit of %s: is a quote left open, or a line break missing?", line,
		byteSize(int64(l.RowBytes())))
}

func byteSize(n int64) string {
	if n < 1<<20 {
		return fmt.Sprintf("%d bytes", n)
	}
	return fmt.Sprintf("%.4g MiB", float64(n)/(1<<20))
}
