package analysis

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/experiment"
)

// MMDRequest asks whether two classes of a source come from one distribution.
type MMDRequest struct {
	Source       experiment.Source
	Kernel       string
	Classes      [2]string // empty ones stand for the first classes that are not named
	Permutations int       // zero for the default
	Shuffled     bool      // the two labels are first dealt out at random, so that nothing differs
}

// MMD is a two-sample test.
type MMD struct {
	*engine.MMD
	Resolved engine.Kernel // with γ worked out from every class, as elsewhere
	Data     *Data
	Pair     [2]int
	Rows     []int        // of the two classes among the training points
	Set      datasets.Set // those rows, with the labels that were tested
	Columns  []ColumnTest // the clearest difference first; nil unless they were asked for
}

// MMD tests two classes by the distance between their means in the feature space.
func (w *Workspace) MMD(ctx context.Context, r MMDRequest) (*MMD, error) {
	return Cached(ctx, w, r.Source, r, func() (*MMD, error) {
		k, d, err := w.Resolve(ctx, r.Source, r.Kernel)
		if err != nil {
			return nil, err
		}
		m := &MMD{Resolved: k, Data: d}
		if m.Pair, err = choosePair(d.Train.Classes, r.Classes); err != nil {
			return nil, fmt.Errorf("%s: %w", r.Source.Name(), err)
		}
		for row, class := range d.Train.Y {
			if slices.Contains(m.Pair[:], class) {
				m.Rows = append(m.Rows, row)
			}
		}
		m.Set = d.Train.Select(m.Rows)
		if y := m.Set.Y; r.Shuffled {
			rand.New(rand.NewPCG(r.Source.Seed, 1)).Shuffle(len(y), func(i, j int) { y[i], y[j] = y[j], y[i] })
		}
		m.MMD, err = engine.NewMMD(ctx, k, m.Set, m.Pair[0], m.Pair[1], r.Permutations, r.Source.Seed)
		return m, err
	})
}

// MeanBump returns the mean of the bumps k(xᵢ, ·) of one side's class, at each point of x.
// below is the part of each mean that comes from negative values of k.
func (m *MMD) MeanBump(ctx context.Context, side int, x datasets.Data) (means, below []float64, err error) {
	rows := m.Set.SortedRows()[m.Pair[side]]
	k, err := engine.CrossOf(ctx, m.Resolved, x, m.Set.Data().Subset(rows))
	if err != nil {
		return nil, nil, err
	}
	means, below = make([]float64, x.Len()), make([]float64, x.Len())
	for i := range means {
		means[i] = stat.Mean(k.RawRowView(i), nil)
		for _, v := range k.RawRowView(i) {
			below[i] += min(v, 0) / float64(len(rows))
		}
	}
	return means, below, nil
}

func choosePair(classes []string, names [2]string) (pair [2]int, err error) {
	if len(classes) < 2 {
		return pair, advice.Newf("a two-sample test needs two classes: choose their column with %s", advice.Setting{Name: "label"})
	}
	for side, name := range names {
		pair[side] = slices.Index(classes, name)
		if name != "" && pair[side] < 0 {
			return pair, fmt.Errorf("there is no class %.40q: choose from %s", name, strings.Join(classes, ", "))
		}
	}
	for side := range pair {
		for class := 0; pair[side] < 0; class++ {
			if class != pair[1-side] {
				pair[side] = class
			}
		}
	}
	if pair[0] == pair[1] {
		return pair, fmt.Errorf("a two-sample test needs two different classes, not %q twice", names[0])
	}
	return pair, nil
}
