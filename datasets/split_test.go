package datasets_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"kernellab/datasets"
)

// uneven returns a set with classes of 60, 37, 2 and 1 rows.
func uneven(t *testing.T) datasets.Set {
	s := generate(t, "normal", datasets.Recipe{N: 100})
	s.Classes = []string{"a", "b", "c", "d"}
	for class, n := range []int{60, 37, 2, 1} {
		for range n {
			s.Y, s.Lines = append(s.Y, class), append(s.Lines, len(s.Y)+1)
		}
	}
	return s
}

func TestFolds(t *testing.T) {
	s := uneven(t)
	order := rand.New(rand.NewPCG(1, 2)).Perm(s.Len())
	for _, k := range []int{2, 5, 7} {
		folds, all := folded(s.Split("", k, 3)), len(s.Classes)
		sizes := make([][]int, all+1)
		for class := range sizes {
			sizes[class] = make([]int, k)
		}
		for i, fold := range folds {
			sizes[s.Y[i]][fold]++
			sizes[all][fold]++
		}
		for _, size := range sizes {
			if slices.Max(size)-slices.Min(size) > 1 {
				t.Errorf("uneven folds: %v", sizes)
			}
		}
		for i, fold := range folded(s.Select(order).Split("", k, 3)) {
			equal(t, "fold after shuffling", fold, folds[order[i]])
		}
		equal(t, "same under another seed", slices.Equal(folds, folded(s.Split("", k, 4))), false)
	}
}

func TestSample(t *testing.T) {
	s := uneven(t)
	var previous []int
	for n := 1; n <= s.Len()+1; n++ {
		got := s.Sample(n, 5)
		equal(t, "size", got.Len(), max(4, min(n, s.Len())))
		equal(t, "in file order", slices.IsSorted(got.Lines), true)
		for class, count := range got.Counts() {
			if share := float64(got.Len()*s.Counts()[class]) / 100; count == 0 || math.Abs(float64(count)-share) > 2 {
				t.Errorf("a sample of %d has classes of %v", n, got.Counts())
			}
		}
		for _, line := range previous {
			equal(t, "contains the smaller sample", slices.Contains(got.Lines, line), true)
		}
		previous = got.Lines
	}
	equal(t, "without labels", generate(t, "circle", datasets.Recipe{N: 50}).Sample(7, 1).Len(), 7)
}

// folded returns each row's fold, or nil if there is no split.
func folded(s datasets.Split, _ error) []int { return s.Fold }
