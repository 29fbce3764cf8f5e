package analysis

import (
	"math"
	"slices"

	"kernellab/datasets"
	"kernellab/engine"
)

const (
	// maxStrangers bounds the confusion matrix where a test file's labels are not classes at all.
	maxStrangers = 20
	stranger     = "(other)"
)

// Answers returns a file's rows with the right answers for a machine, and the rows that have one.
// The set's classes are the model's, followed by any that the model lacks.
func Answers(rows *datasets.Rows, m engine.Machine, classes []string) (set datasets.Set, known []int) {
	set = datasets.Set{X: rows.X, Records: rows.Records, Lines: rows.Lines, IDs: rows.IDs, Groups: rows.Groups}
	if m.Task() == engine.Regression {
		set.Target = slices.Repeat([]float64{math.NaN()}, set.Len())
		copy(set.Target, rows.Target)
		return set, rowsWhere(set.Len(), func(i int) bool { return !math.IsNaN(set.Target[i]) })
	}
	set.Classes, set.Y = slices.Clone(classes), slices.Repeat([]int{-1}, set.Len())
	for i, label := range rows.Labels {
		if label == "" {
			continue
		}
		if !slices.Contains(set.Classes, label) && len(set.Classes) >= len(classes)+maxStrangers {
			label = stranger
		}
		if !slices.Contains(set.Classes, label) {
			set.Classes = append(set.Classes, label)
		}
		set.Y[i] = slices.Index(set.Classes, label)
	}
	known = rowsWhere(set.Len(), func(i int) bool { return set.Y[i] >= 0 })
	if m.Task() == engine.Novelty && (known == nil || len(set.Classes) > len(classes)) {
		set.Classes, set.Y = nil, nil // these labels do not say which rows are outliers
		known = rowsWhere(set.Len(), func(int) bool { return true })
	}
	return set, known
}

func rowsWhere(n int, holds func(row int) bool) (rows []int) {
	for i := range n {
		if holds(i) {
			rows = append(rows, i)
		}
	}
	return rows
}
