package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"kernellab/datasets"
	"kernellab/internal/base/sched"
)

const (
	// mmdLimit bounds the points of a test, whose work is N² for each permutation.
	mmdLimit        = 20_000
	maxPermutations = 100_000
	// splitsAtOnce is how many permutations share each kernel value.
	splitsAtOnce = 1024
)

// MMD is a test of whether two classes come from one distribution, by the distance between their mean
// points in the feature space. See Gretton and others, "A kernel two-sample test", JMLR 13 (2012).
type MMD struct {
	// MMD2 is the unbiased estimate of the squared distance: the mean k within each class,
	// without the diagonal, less twice the mean k between them. It can be below zero.
	MMD2 float64
	// Permuted has MMD2 for each shuffling of the labels.
	Permuted []float64
	// PValue is (1 + the permutations that are at least as large) / (1 + permutations).
	PValue float64
	// Units counts what was shuffled: rows, or else groups or stretches of time.
	Units int

	kernel Kernel
	sample datasets.Data
	coef   []float64
}

// NewMMD compares classes a and b of s, which together may have up to 20,000 points. Zero permutations stand for 999.
// A γ that is left to the data comes from those two classes. The order of the rows does not matter.
// Groups are shuffled whole, and so are stretches of a series in time.
func NewMMD(ctx context.Context, k Kernel, s datasets.Set, a, b, permutations int, seed uint64) (*MMD, error) {
	permutations = cmp.Or(permutations, 999)
	if err := checkMMD(s, a, b, permutations); err != nil {
		return nil, err
	}
	sorted := s.SortedRows()
	rows, first := slices.Concat(sorted[a], sorted[b]), len(sorted[a])
	release, err := sched.ReserveIfBudgeted(ctx, 3*copyBytes(s.Data())+splitBytes(len(rows)), "the test")
	if err != nil {
		return nil, err
	}
	defer release()
	two := s.Select(rows)
	units, err := newShuffler(two, first, seed)
	if err != nil {
		return nil, err
	}
	k, source, err := newGramSource(ctx, k, two.Data())
	if err != nil {
		return nil, locate(err, two, rows)
	}
	releaseSource, err := sched.ReserveIfBudgeted(ctx, source.shape().bytes, "the test")
	if err != nil {
		return nil, err
	}
	defer releaseSource()
	if !source.shape().symmetric {
		_, err = judge(ctx, k, source, two)
	}
	var values []float64
	var size float64
	if err == nil {
		values, size, err = splitValues(ctx, centred(source), 1+permutations, units.next)
	}
	if err != nil {
		return nil, locate(err, two, rows)
	}
	test := &MMD{MMD2: values[0], Permuted: values[1:], Units: len(units.whole) + len(units.mixed)}
	test.kernel, test.sample, test.coef = k, two.Data(), make([]float64, len(rows))
	fill(test.coef[:first], -ratio(1, first))
	fill(test.coef[first:], ratio(1, len(rows)-first))
	asLarge := 0
	for _, v := range values {
		if v >= test.MMD2-1e-12*size { // the same split, summed in another order, is as large
			asLarge++
		}
	}
	test.PValue = ratio(asLarge, len(values))
	return test, nil
}

func checkMMD(s datasets.Set, a, b, permutations int) error {
	if s.Y == nil {
		return errors.New("a two-sample test needs two classes, and these points have none")
	}
	if err := checkLabels(s); err != nil {
		return err
	}
	counts := s.Counts()
	if a == b || min(a, b) < 0 || max(a, b) >= len(counts) {
		return errors.New("a two-sample test needs two different classes")
	}
	switch {
	case min(counts[a], counts[b]) < 2:
		return fmt.Errorf("a two-sample test needs two points in each class, and %q and %q have %d and %d",
			s.Classes[a], s.Classes[b], counts[a], counts[b])
	case counts[a]+counts[b] > mmdLimit:
		return fmt.Errorf("a two-sample test is limited to %d points, not %d: try fewer points", mmdLimit, counts[a]+counts[b])
	case permutations < 1 || permutations > maxPermutations:
		return fmt.Errorf("the permutations must number from 1 to %d, not %d", maxPermutations, permutations)
	}
	return nil
}

// Witness returns the mean of class b's bumps k(xᵢ, ·) less the mean of class a's, at each point of x.
// It is the function that tells the classes apart best, and is positive where b is the denser.
func (t *MMD) Witness(ctx context.Context, x datasets.Data) ([]float64, error) {
	source, err := newCrossSource(ctx, t.kernel, t.sample, x)
	if err != nil {
		return nil, err
	}
	values := make([]float64, x.Len())
	if err := multiplyRows(ctx, source, t.coef, values); err != nil {
		return nil, err
	}
	return values, nil
}
