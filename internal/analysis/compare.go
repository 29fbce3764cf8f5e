package analysis

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"kernellab/engine"
	"kernellab/internal/experiment"
)

// Candidate is one of several searches on the same folds.
type Candidate struct {
	*Tuning
	Asked      experiment.Experiment
	Took       time.Duration
	Difference engine.Difference // its nested score less the best one
}

// Comparison is several searches, in the order in which they were asked for.
type Comparison struct {
	Candidates []Candidate
	Best       int
	// Simpler is the simplest candidate that is not clearly worse than the best. It may be the best itself.
	Simpler int
}

// Comparable says why two experiments cannot be scored on the same folds.
func Comparable(a, b experiment.Experiment, ofA, ofB *Data) error {
	switch {
	case a.Machine.Task() != b.Machine.Task():
		return fmt.Errorf("%s and %s do different jobs, so no score compares them", a.Machine, b.Machine)
	case ofA.Kind() != ofB.Kind() || !slices.Equal(ofA.Raw.Records, ofB.Raw.Records):
		return fmt.Errorf("%s and %s use different columns or rows, so they cannot share folds: tune each by itself", a.Kernel, b.Kernel)
	case !a.Machine.CanBeScored(ofA.Raw):
		return errors.New("without labelled outliers (the classes −1 and 1), no score compares one-class models")
	}
	return nil
}

// Compare takes candidates with nested scores. dim is the number of their data's features.
func Compare(candidates []Candidate, dim int) *Comparison {
	c := &Comparison{Candidates: candidates}
	score := candidates[0].Nested.Sought.Name
	simpler := func(a, b int) bool {
		return slices.Compare(complexity(candidates[a].Adopted, dim), complexity(candidates[b].Adopted, dim)) < 0
	}
	for i, next := range candidates {
		own, best := next.Nested.Sought.Value, candidates[c.Best].Nested.Sought.Value
		if score.Better(own, best) || own == best && simpler(i, c.Best) {
			c.Best = i
		}
	}
	best := candidates[c.Best].Nested
	blocks := engine.NewBlocks(best.Set, best.Folding, best.Folds > 1)
	c.Simpler = c.Best
	for i := range candidates {
		candidates[i].Difference = candidates[i].Nested.Evaluation.Less(best.Evaluation, score, blocks)
		if !candidates[i].Difference.IsClear() && simpler(i, c.Simpler) {
			c.Simpler = i
		}
	}
	return c
}

// complexity orders kernels by the size of their feature space, and then by how many numbers a search must find.
func complexity(e experiment.Experiment, dim int) []float64 {
	k, size := experiment.Kernel(e.Kernel), math.Inf(1)
	if finite := k.Dimension(dim).Finite; finite != nil {
		size, _ = finite.Float64()
	}
	return []float64{size, float64(len(k.Params()))}
}
