package experiment

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"kernellab/datasets"
	"kernellab/engine"
)

// Diagnoses returns a line for each thing that is wrong with the fit, the gravest first.
func (f *Fit) Diagnoses() []string {
	var lines []string
	add := func(line string) {
		if line != "" {
			lines = append(lines, line)
		}
	}
	unscaled := f.unscaled()
	if !f.Converged {
		add(fmt.Sprintf("not converged after %d steps: %s", f.Iterations, cmp.Or(unscaled, "try a smaller C, a lower degree or --scale standard")))
		unscaled = ""
	}
	if f.Verdict == engine.Refuted {
		add("not convex: the Gram matrix has a negative eigenvalue, so this answer may not be the best one")
	}
	add(f.neverPredicted())
	add(unscaled)
	if n := f.Data.Train.Len(); len(f.Rows) == n && n > 10 {
		cause := "the kernel is so narrow that the model memorises them; try a smaller gamma"
		if f.Bounded > f.Free && f.Accuracy() < 1 || f.Model.Kernel.Dimension(f.Data.Train.X.Dim).Finite != nil {
			cause = "nearly all lie inside the margin; try a larger C or another kernel"
		}
		add("every point is a support vector: " + cause)
	}
	add(f.twins())
	return lines
}

// unscaled names a column whose range dwarfs another's, or is huge in itself.
func (f *Fit) unscaled() string {
	s := f.Data.Train
	if f.Data.Scaling != datasets.NoScaling {
		return ""
	}
	low, high := slices.Clone(s.X.Row(0)), slices.Clone(s.X.Row(0))
	for i := range s.Len() {
		for j, v := range s.X.Row(i) {
			low[j], high[j] = min(low[j], v), max(high[j], v)
		}
	}
	widest, narrowest := 0, math.Inf(1)
	for j := range low {
		if high[j]-low[j] > high[widest]-low[widest] {
			widest = j
		}
		if high[j] > low[j] {
			narrowest = min(narrowest, high[j]-low[j])
		}
	}
	if span := high[widest] - low[widest]; span < 10 || span < 100*narrowest && span < 1000 {
		return ""
	}
	return fmt.Sprintf("column %q is unscaled, running from %.6g to %.6g; try --scale standard", s.Features[widest], low[widest], high[widest])
}

func (f *Fit) neverPredicted() string {
	s := f.Data.Train
	predicted := datasets.Set{Y: f.Train.Class, Classes: s.Classes}.Counts()
	counts := s.Counts()
	advice := "try a larger C or another kernel"
	if !f.Experiment.Balanced && slices.Max(counts) >= 2*slices.Min(counts) {
		advice = "--balanced weights the classes"
	}
	for class, n := range predicted {
		if n > 0 || counts[class] == 0 {
			continue
		}
		if only := slices.Index(predicted, s.Len()); only >= 0 {
			return fmt.Sprintf("one class, %q, is predicted everywhere, and %q is never predicted: %s", s.Classes[only], s.Classes[class], advice)
		}
		return fmt.Sprintf("class %q is never predicted: %s", s.Classes[class], advice)
	}
	return ""
}

// twins looks for one point with two labels. At least one of them is a mistake, so both are support vectors.
func (f *Fit) twins() string {
	s := f.Data.Train
	rows := slices.Clone(f.Rows)
	slices.SortFunc(rows, func(a, b int) int { return cmp.Or(slices.Compare(s.X.Row(a), s.X.Row(b)), a-b) })
	for i := 1; i < len(rows); i++ {
		if a, b := rows[i-1], rows[i]; s.Y[a] != s.Y[b] && slices.Equal(s.X.Row(a), s.X.Row(b)) {
			return fmt.Sprintf("%s and %s are the same point with different labels: no kernel can separate them, so their α rise to C", f.Data.Row(a), f.Data.Row(b))
		}
	}
	return ""
}
