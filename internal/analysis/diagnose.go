package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"kernellab/datasets"
	"kernellab/engine"
)

// Diagnosis is one thing that is wrong with a fit.
type Diagnosis struct {
	Problem string
	Remedy  Remedy
	// separator stands between the two.
	separator string
}

// Remedy is a change that should help. Each front end says how to make it.
type Remedy uint8

// The remedies.
const (
	NoRemedy Remedy = iota
	Standardise
	BalanceClasses
	SimplerProblem
	LargerC
	SmallerGamma
)

// String words a remedy without saying how it is set.
func (r Remedy) String() string {
	return [...]string{
		Standardise:    "try standard scaling",
		BalanceClasses: "try balanced weights",
		SimplerProblem: "try a smaller C, a lower degree or standard scaling",
		LargerC:        "try a larger C or another kernel",
		SmallerGamma:   "try a smaller gamma",
	}[r]
}

// Say writes the diagnosis, with a front end's own words for the remedies that it has words for.
func (d Diagnosis) Say(own map[Remedy]string) string {
	if d.Remedy == NoRemedy {
		return d.Problem
	}
	return d.Problem + d.separator + cmp.Or(own[d.Remedy], d.Remedy.String())
}

// Diagnoses returns what is wrong with the fit, the gravest first.
func (f *Fit) Diagnoses() []Diagnosis {
	var stalled, notConvex Diagnosis
	unscaled := f.unscaled()
	if !f.Converged {
		stalled = Diagnosis{fmt.Sprintf("not converged after %d steps", f.Iterations), SimplerProblem, ": "}
		if unscaled.Problem != "" {
			unscaled.Problem = stalled.Problem + ": " + unscaled.Problem
			stalled, unscaled = unscaled, Diagnosis{}
		}
	}
	if f.Verdict == engine.Refuted {
		notConvex.Problem = "not convex: the Gram matrix has a negative eigenvalue, so this answer may not be the best one"
	}
	all := []Diagnosis{stalled, notConvex, f.neverPredicted(), unscaled, f.allSupport(), {Problem: f.twins()}}
	return slices.DeleteFunc(all, func(d Diagnosis) bool { return d.Problem == "" })
}

func (f *Fit) allSupport() Diagnosis {
	const problem = "every point is a support vector: "
	switch n := f.Data.Train.Len(); {
	case len(f.Rows) < n || n <= 10:
		return Diagnosis{}
	case f.Bounded > f.Free && f.Accuracy() < 1 || f.Model.Kernel.Dimension(f.Data.Train.X.Dim).Finite != nil:
		return Diagnosis{problem + "nearly all lie inside the margin", LargerC, "; "}
	}
	return Diagnosis{problem + "the kernel is so narrow that the model memorises them", SmallerGamma, "; "}
}

// unscaled names a column whose range dwarfs another's, or is huge in itself.
func (f *Fit) unscaled() Diagnosis {
	s := f.Data.Train
	if f.Data.Scaling != datasets.NoScaling {
		return Diagnosis{}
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
		return Diagnosis{}
	}
	return Diagnosis{fmt.Sprintf("column %q is unscaled, running from %.6g to %.6g", s.Features[widest], low[widest], high[widest]), Standardise, "; "}
}

func (f *Fit) neverPredicted() Diagnosis {
	s := f.Data.Train
	predicted := datasets.Set{Y: f.Train.Class, Classes: s.Classes}.Counts()
	counts := s.Counts()
	remedy := LargerC
	if !f.Experiment.Balanced && slices.Max(counts) >= 2*slices.Min(counts) {
		remedy = BalanceClasses
	}
	for class, n := range predicted {
		if n > 0 || counts[class] == 0 {
			continue
		}
		if only := slices.Index(predicted, s.Len()); only >= 0 {
			return Diagnosis{fmt.Sprintf("one class, %q, is predicted everywhere, and %q is never predicted", s.Classes[only], s.Classes[class]), remedy, ": "}
		}
		return Diagnosis{fmt.Sprintf("class %q is never predicted", s.Classes[class]), remedy, ": "}
	}
	return Diagnosis{}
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
