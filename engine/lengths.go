package engine

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/engine/internal/ascent"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// MaxLengths is the most features for which ard finds lengths. More would need more rows than a likelihood can take.
const MaxLengths = 300

// HasLengths reports whether k has a length for each feature, which a fit finds.
func (k Kernel) HasLengths() bool {
	return slices.ContainsFunc(k.root.find(familyTerm), func(t *term) bool { return t.family.hasLengths })
}

// LearnFrom returns k with the lengths that a fit to these scaled rows finds, unless it has some already or needs none.
// They are those at which a Gaussian process makes the labels likeliest, whatever the machine.
func (k Kernel) LearnFrom(ctx context.Context, train datasets.Set) (Kernel, error) {
	if !k.HasLengths() || k.Learned().Lengths != nil {
		return k, nil
	}
	learned, err := findLengths(ctx, train, true)
	return k.WithLearned(learned), err
}

// lengthSearch is the likelihood of a sample, by log λ and the logarithm of each length.
type lengthSearch struct {
	x       datasets.Points
	targets [][]float64
}

// findLengths leaves it to the fit to refuse rows that it cannot use. weighed asks for the Gains too.
func findLengths(ctx context.Context, train datasets.Set, weighed bool) (Learned, error) {
	const (
		firstLambda = 0.3
		widest      = 1e4  // a length is within this factor of its feature's spread
		tolerance   = 0.05 // of the log likelihood, which by then only lets long lengths grow
		digits      = 4
	)
	x, err := objectsOf(train.X)
	if err != nil || x.dim() == 0 || x.check() != nil || len(train.Y)+len(train.Target) < max(train.Len(), 2) {
		return Learned{}, nil
	}
	if x.dim() > MaxLengths {
		return Learned{}, unsuitableError(fmt.Sprintf("ard finds a length for up to %d features, not %d: use rbf", MaxLengths, x.dim()))
	}
	s := newLengthSearch(train)
	problem := ascent.Problem{Low: []float64{math.Log(1e-6)}, High: []float64{math.Log(mostLambda)}}
	problem.At = func(place []float64) (ascent.Point, error) { return s.point(sched.WithProgress(ctx, nil), place) }
	start := []float64{math.Log(firstLambda)}
	for _, spread := range s.spreads() {
		start = append(start, math.Log(spread*math.Sqrt(float64(s.x.Dim)/2))) // where the RBF starts
		problem.Low, problem.High = append(problem.Low, math.Log(spread/widest)), append(problem.High, math.Log(spread*widest))
	}
	peak, err := climb(ctx, problem, start, s.x.Len(), tolerance)
	if err != nil {
		return Learned{}, err
	}
	var learned Learned
	for _, v := range peak[1:] {
		learned.Lengths = append(learned.Lengths, significant(math.Exp(v), digits))
	}
	if weighed {
		learned.Gains, err = gains(problem, peak)
	}
	return learned, err
}

// gains returns the likelihood that is lost when each length alone is made as long as it can be.
func gains(problem ascent.Problem, peak []float64) (lost []float64, err error) {
	top, err := problem.At(peak)
	for i := 1; i < len(peak) && err == nil; i++ {
		without := ascent.Point{X: slices.Clone(peak)}
		without.X[i] = problem.High[i]
		without, err = problem.At(without.X)
		lost = append(lost, top.Value-without.Value)
	}
	return lost, err
}

// newLengthSearch takes a sample that costs about as much as a fit to all the rows, and has enough rows for each length.
func newLengthSearch(train datasets.Set) lengthSearch {
	const fewestRows, mostRows, rowsEach, mostTargets = 500, 1500, 20, 8
	sample := evenSample(train, min(max(train.Len()/4, rowsEach*train.Dim(), fewestRows), mostRows))
	rows := slices.Concat(sample.SortedRows()...)
	if sample.Target != nil {
		rows = withoutCopies(sample, rows)
	}
	sample = sample.Select(rows)
	s := lengthSearch{x: sample.Points()}
	if sparse, ok := sample.X.(datasets.Sparse); ok {
		s.x = sparse.Dense()
	}
	if sample.Y == nil {
		s.targets = [][]float64{sample.Target}
	}
	// These waves over the classes are at right angles, so together they weigh the classes as a 0/1 target for each would.
	classes := float64(len(sample.Classes))
	for wave := 1; wave < len(sample.Classes) && wave <= mostTargets && sample.Y != nil; wave++ {
		target := make([]float64, sample.Len())
		for i, class := range sample.Y {
			target[i] = math.Cos(math.Pi * float64(wave) * (float64(class) + 0.5) / classes)
		}
		s.targets = append(s.targets, target)
	}
	for _, target := range s.targets {
		floats.AddConst(-stat.Mean(target, nil), target)
	}
	if len(s.targets) == 0 {
		s.targets = [][]float64{make([]float64, sample.Len())} // one class says nothing
	}
	return s
}

// evenSample takes about as many rows of each class, since a rare one would otherwise have too few to tell its features by.
func evenSample(s datasets.Set, size int) datasets.Set {
	if s.Y == nil {
		return s.Sample(size, 0)
	}
	classes, random := s.SortedRows(), rand.New(rand.NewPCG(0, 0))
	slices.SortStableFunc(classes, func(a, b []int) int { return len(a) - len(b) })
	var taken []int
	for at, rows := range classes {
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		taken = append(taken, rows[:min(len(rows), (size-len(taken))/(len(classes)-at))]...)
	}
	return s.Select(taken)
}

func (s lengthSearch) spreads() []float64 {
	spreads, column := make([]float64, s.x.Dim), make([]float64, s.x.Len())
	for d := range spreads {
		for i := range column {
			column[i] = s.x.Row(i)[d]
		}
		spreads[d] = significant(targetScale(column), 12)
	}
	return spreads
}

func (s lengthSearch) point(ctx context.Context, place []float64) (ascent.Point, error) {
	x := datasets.Points{Dim: s.x.Dim, Values: slices.Clone(s.x.Values)}
	lengths := make([]float64, x.Dim)
	for d := range lengths {
		lengths[d] = math.Exp(place[d+1])
	}
	for i := range x.Len() {
		floats.Div(x.Row(i), lengths)
	}
	rbf, err := RBF(0.5)
	if err != nil {
		return ascent.Point{}, err
	}
	source, err := densePoints{x}.gram(ctx, rbf, densePoints{x})
	if err != nil {
		return ascent.Point{}, err
	}
	// The derivative by the logarithm of a length is k times that coordinate's share of the distance.
	// Differences of k would cost all the coordinates for each.
	derivatives := func() (derivativeReader, error) {
		reader, block := newReader(source), make([]float64, batch*vec.Lanes)
		var tile []float64
		return func(i, count, first int, use func(int, []float64)) error {
			tile = packTile(tile, x, first)
			values, pairs := reader.uncheckedBlock(i, count, first), vec.Down(x.Values[i*x.Dim:][:count*x.Dim], tile)
			for d := range x.Dim {
				coordinate(pairs, d).Measure(vec.Dist2, block[:len(values)])
				floats.Mul(block[:len(values)], values)
				use(d, block[:len(values)])
			}
			return nil
		}, nil
	}
	return process{source, math.Exp(place[0]), s.targets, x.Dim, derivatives}.point(ctx, place)
}
