package datasets

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/roles"
)

// tryMatrix reads a LIBSVM file as a precomputed kernel, if that is asked for or its serial
// numbers show it to be one. It reports whether it did.
func (b *builder) tryMatrix(f *grid.Pairs, label *grid.Column) (done bool, err error) {
	const convincing = 5 // rows with serial numbers, to be no accident
	serials := serialNumbers(f)
	square := len(serials) == f.Top && len(f.Values) > len(serials)*f.Top/2
	switch {
	case b.options.Precomputed && serials == nil:
		return false, errors.New("in a LIBSVM file of a precomputed kernel, each row starts with 0: and a serial number of its own, from 1")
	case b.options.Precomputed:
		return true, b.pairsMatrix(f, label, serials)
	case len(serials) < 2, b.options.choosesColumns():
		return false, nil
	case b.options.Allow&AllowMatrix != 0 && ((square && len(serials) >= convincing) || isSymmetric(f, serials)):
		return true, b.pairsMatrix(f, label, serials)
	case len(serials) >= convincing:
		b.warn(advice.Newf("index 0 numbers the rows, as in a precomputed kernel, but is used as a feature: "+
			"%s leaves it out, and %s reads a kernel matrix", advice.Setting{Name: "exclude", Value: "x1"}, precomputed()))
	}
	return false, nil
}

func (o ReadOptions) choosesColumns() bool {
	return o.Features != "" || o.Exclude != "" || (o.Group != "" && o.Group != roles.None)
}

func precomputed() advice.Setting { return advice.Setting{Name: "kernel", Value: "precomputed"} }

// serialNumbers returns each row's value at index 0, less one, if those are different whole numbers from 1. Otherwise it returns nil.
func serialNumbers(f *grid.Pairs) []int {
	var serials []int
	seen := map[float64]bool{}
	for i := range f.Lines {
		v := f.At(i, 0)
		if !(v >= 1 && v <= math.MaxInt32) || cell.IsFraction(v) || seen[v] {
			return nil
		}
		seen[v], serials = true, append(serials, int(v)-1)
	}
	return serials
}

// isSymmetric reports whether the first rows mirror each other as those of a kernel matrix do.
func isSymmetric(f *grid.Pairs, serials []int) bool {
	const compared = 20
	if slices.Max(serials) >= f.Top {
		return false
	}
	serials = serials[:min(len(serials), compared)]
	for i, own := range serials {
		diagonal := math.Abs(f.At(i, own+1))
		for j, other := range serials {
			if diagonal == 0 || !(math.Abs(f.At(i, other+1)-f.At(j, own+1)) <= symmetryTolerance*diagonal) {
				return false
			}
		}
	}
	return true
}

func (b *builder) pairsMatrix(f *grid.Pairs, label *grid.Column, serials []int) error {
	switch {
	case b.options.choosesColumns():
		return advice.Newf("%s, %s and %s do not apply to a LIBSVM file of a precomputed kernel",
			phrase.Setting("features"), phrase.Setting("exclude"), phrase.Setting("group"))
	case slices.Max(serials) >= f.Top:
		return fmt.Errorf("a kernel matrix must be square, and this has a row with serial number %d, but only %s",
			slices.Max(serials)+1, phrase.Count(f.Top, "column"))
	case f.Gaps != nil:
		return fmt.Errorf("line %d: a kernel matrix cannot have a missing or infinite value", f.Lines[f.Gaps[0]])
	}
	if err := b.options.Limits.filled().Check(f.Lines[len(f.Lines)-1], len(f.Lines), f.Top); err != nil {
		return err
	}
	b.Schema.Kind, b.Schema.Width = KindMatrix, f.Top
	b.note(advice.Text("the file is a precomputed kernel matrix: index 0 gives each row's serial number"))
	rows, err := b.pairsRows(f, label)
	if err != nil {
		return err
	}
	values, err := f.Dense(b.ctx, rows, f.Top, b.Schema.placer())
	if err != nil {
		return err
	}
	m := NewMatrixRows(Points{Dim: f.Top, Values: values})
	m.Columns = pick(serials, rows)
	b.describePairs(f, roles.Picks{Group: -1})
	return b.setMatrix(m)
}

// setMatrix makes m the table's objects, if it is symmetric up to rounding.
func (b *builder) setMatrix(m Matrix) error {
	b.X = m
	difference, err := m.checkSymmetry(b.ctx)
	if err == nil && m.looksLikeDistances() {
		b.warn(advice.Text("the diagonal is zero, so the matrix looks like distances, not similarities: " +
			"a kernel needs values such as exp(−distance)"))
	}
	if err != nil || difference == 0 {
		return err
	}
	b.note(advice.Newf("the two halves of the matrix differ by up to %.2g, so their mean is used", difference))
	return m.symmetrize(b.ctx)
}
