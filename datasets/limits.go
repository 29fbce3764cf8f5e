package datasets

import "cmp"

// Limits bounds what a file may hold. A zero field means the default given beside it.
type Limits struct {
	Bytes   int64 // 1 GiB, before and after decompression
	Rows    int   // 5,000,000
	Columns int   // 100,000: a table's columns, its features once encoded, or LIBSVM indices
	Cells   int   // 100,000,000: rows times columns
}

func (l Limits) withDefaults() Limits {
	return Limits{
		Bytes:   cmp.Or(l.Bytes, 1<<30),
		Rows:    cmp.Or(l.Rows, 5_000_000),
		Columns: cmp.Or(l.Columns, 100_000),
		Cells:   cmp.Or(l.Cells, 100_000_000),
	}
}
