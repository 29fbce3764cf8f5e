package datasets

import (
	"fmt"
	"math"
	"slices"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/roles"
)

// matrixLayout says which columns of a table are a kernel matrix.
type matrixLayout struct {
	values       []int // one for each row
	names, label int   // columns, or −1
}

// buildMatrix reads a square table of kernel values, which may have a column of names and a label.
func (b *gridBuilder) buildMatrix() error {
	layout, err := b.findMatrix(b.picks.Label)
	if err != nil {
		return err
	}
	if err := b.setMatrixRoles(layout); err != nil {
		return err
	}
	rows, err := b.usableRows()
	if err != nil {
		return err
	}
	values, err := b.Schema.points(b.ctx, pick(b.grid.Columns, layout.values), rows)
	if err != nil {
		return err
	}
	m := NewMatrixRows(values)
	m.Columns = pick(b.ownColumns(layout), rows)
	m.Names = b.IDs
	return b.setMatrix(m)
}

func (b *gridBuilder) setMatrixRoles(layout matrixLayout) (err error) {
	b.Schema.Kind = KindMatrix
	b.plan = roles.Plan{Label: -1, Group: b.picks.Group, Time: b.picks.Time, ID: layout.names, Features: layout.values}
	for j := range b.grid.Columns {
		b.plan.Uses = append(b.plan.Uses, b.picks.Unused(j))
	}
	for _, j := range layout.values {
		c := b.column(j)
		if lacking := grid.Where(c.Len(), func(i int) bool { return math.IsNaN(c.Number(i)) }); lacking != nil {
			return fmt.Errorf("line %d: a kernel matrix needs a number in every place, and has none in %s", b.grid.Line(lacking[0]),
				phrase.Quote(c.Name))
		}
		b.plan.Uses[j].Role = roles.Number
		if c.Doubt != nil {
			return c.Doubt
		}
	}
	if layout.label >= 0 && b.options.Label != roles.None {
		b.plan.Label, b.plan.Uses[layout.label] = layout.label, roles.Use{Role: roles.Label,
			Reason: advice.Text("it is the column beside the matrix")}
		b.plan.Measured, err = roles.IsMeasurement(b.column(layout.label), b.options.Task)
	}
	b.describe()
	return err
}

// findMatrix finds as many columns of numbers as there are rows. Where there are several ways, it takes the first that is symmetric.
func (b *gridBuilder) findMatrix(label int) (matrixLayout, error) {
	var numeric, others []int
	for j, c := range b.grid.Columns {
		switch {
		case j == label, b.picks.Excludes(j), c.Filled() == 0:
		case c.Type == grid.Numbers && (b.picks.Features == nil || slices.Contains(b.picks.Features, j)):
			numeric = append(numeric, j)
		case b.picks.Features == nil:
			others = append(others, j)
		}
	}
	n := b.grid.Rows()
	spare := len(numeric) - n
	if beside := spare + len(others); spare < 0 || beside > 2 || (beside == 2 && label >= 0) {
		return matrixLayout{}, advice.Newf("a kernel matrix must be square, with at most a column of names and a label beside it, "+
			"and this has %s, %s of numbers and %d of text: check %s and %s",
			phrase.Count(n, "row"), phrase.Count(len(numeric), "column"), len(others), phrase.Setting("header"), phrase.Setting("exclude"))
	}
	var first matrixLayout
	for start := range spare + 1 {
		beside := slices.Sorted(slices.Values(slices.Concat(others, numeric[:start], numeric[start+n:])))
		layout := b.besideMatrix(numeric[start:start+n], beside, label)
		if b.looksSymmetric(layout) {
			return layout, nil
		}
		if start == 0 {
			first = layout
		}
	}
	return first, nil
}

// besideMatrix tells the names from the label among the one or two columns beside a matrix.
func (b *gridBuilder) besideMatrix(values, beside []int, label int) matrixLayout {
	layout := matrixLayout{values: values, names: -1, label: label}
	for k, j := range beside {
		c := b.column(j)
		distinct := c.MostlyDistinct() && !c.HasFractions() && cell.LabelName(c.Heading) == cell.Unlike && j < values[0]
		if layout.names < 0 && (layout.label >= 0 || distinct || (k == 0 && len(beside) == 2 && c.MostlyDistinct())) {
			layout.names = j
		} else {
			layout.label = j
		}
	}
	return layout
}

// ownColumns returns each row's column in the matrix: the one with its name if every row has such a column, else the one in its place.
func (b *gridBuilder) ownColumns(layout matrixLayout) []int {
	inOrder := grid.Where(len(layout.values), func(int) bool { return true })
	if layout.names < 0 || b.grid.Header == nil {
		return inOrder
	}
	headings := cell.NewFinder(pick(b.grid.Names(), layout.values))
	own, taken := make([]int, len(inOrder)), make([]bool, len(inOrder))
	for i := range own {
		own[i] = headings.Find(b.column(layout.names).Spelling(i))
		if own[i] < 0 || taken[own[i]] {
			return inOrder
		}
		taken[own[i]] = true
	}
	return own
}

// looksSymmetric compares the first rows with the first columns.
func (b *gridBuilder) looksSymmetric(layout matrixLayout) bool {
	const compared = 100
	own := b.ownColumns(layout)
	at := func(i, j int) float64 { return b.column(layout.values[own[j]]).Number(i) }
	var largest, difference float64
	for i := range min(len(own), compared) {
		for j := range i + 1 {
			largest = max(largest, math.Abs(at(i, j)))
			difference = max(difference, math.Abs(at(i, j)-at(j, i)))
		}
	}
	return largest > 0 && difference <= symmetryTolerance*largest
}

// hintMatrix points out a table of features that is square and symmetric.
func (b *gridBuilder) hintMatrix() {
	const leastRows = 3
	if b.options.Allow&AllowMatrix == 0 || b.grid.Rows() < leastRows {
		return
	}
	if layout, err := b.findMatrix(-1); err == nil && b.looksSymmetric(layout) {
		b.warn(advice.Newf("the table is square and symmetric, but its columns are used as features: if it is a kernel matrix, use %s",
			precomputed()))
	}
}
