package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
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
	WiderKernel
	OtherKernel
	SmallerC
	LowerDegree
	LeaveUnscaled
	SeekBalanced
	CheckLabel
	SmallerEpsilon
	SmallerLambda
	ShorterPieces
)

// String words a remedy without saying how it is set.
func (r Remedy) String() string {
	return [...]string{
		Standardise:    "try standard scaling",
		BalanceClasses: "try balanced weights",
		SimplerProblem: "try a smaller C, a lower degree or standard scaling",
		LargerC:        "try a larger C",
		SmallerGamma:   "try a smaller gamma",
		WiderKernel:    "try a wider kernel",
		OtherKernel:    "try a larger C or another kernel",
		SmallerC:       "try a smaller C",
		LowerDegree:    "try a smaller C or a lower degree",
		LeaveUnscaled:  "try no scaling",
		SeekBalanced:   "seek balanced accuracy",
		SmallerEpsilon: "try a smaller epsilon",
		SmallerLambda:  "try a smaller lambda or another kernel",
		ShorterPieces:  "try a smaller k",
		CheckLabel:     "try another kernel, or check the label",
	}[r]
}

// Say writes the diagnosis, with a front end's own words for the remedies that it has words for.
func (d Diagnosis) Say(own map[Remedy]string) string {
	if d.Remedy == NoRemedy {
		return d.Problem
	}
	return d.Problem + d.separator + cmp.Or(own[d.Remedy], d.Remedy.String())
}

// findings are the facts behind a diagnosis that take work to find.
type findings struct {
	narrow           bool // a point is more like itself than like all the others together
	refutedByScaling bool
}

// examine looks for findings only where the fit shows a fault.
func (w *Workspace) examine(ctx context.Context, f *Fit) (c findings, err error) {
	e, n := f.Experiment, f.Data.Train.Len()
	if f.Verdict == engine.Refuted {
		c.refutedByScaling = w.refutedByScaling(ctx, e.Source, e.Kernel, f.Data)
	}
	if f.usesEveryPoint() {
		if g, err := w.Gram(ctx, e.Source, e.Kernel, 200); err == nil {
			c.narrow = g.OffDiagonal*float64(n-1)/float64(len(g.Rows)-1) < 1
		}
	}
	return c, sched.Checkpoint(ctx)
}

// Diagnoses returns what is wrong with the fit, the gravest first.
func (f *Fit) Diagnoses() []Diagnosis {
	var stalled, notConvex Diagnosis
	unscaled := f.unscaled()
	if !f.Converged {
		stalled = Diagnosis{fmt.Sprintf("not converged after %d steps", f.Iterations), f.easierProblem(), ": "}
		if unscaled.Problem != "" {
			unscaled.Problem = stalled.Problem + ": " + unscaled.Problem
			stalled, unscaled = unscaled, Diagnosis{}
		}
	}
	if f.Verdict == engine.Refuted {
		notConvex.Problem = "not convex: the Gram matrix has a negative eigenvalue, so this answer may not be the best one"
	}
	if f.findings.refutedByScaling {
		notConvex = Diagnosis{"not convex: " + f.Data.scalingEffect() + ", and the points as given show no counterexample", LeaveUnscaled, "; "}
	}
	var all []Diagnosis
	switch f.Experiment.Machine.Task() {
	case engine.Classification:
		all = []Diagnosis{stalled, notConvex, f.neverPredicted(), unscaled, f.allSupport(), {Problem: f.conflictingLabels()}}
	case engine.Regression:
		all = []Diagnosis{stalled, notConvex, unscaled, f.tooNarrow("f falls back to a constant between the points"), f.tooFlat()}
	default:
		all = []Diagnosis{stalled, notConvex, unscaled, f.tooNarrow("nearly every new point is an outlier")}
	}
	return slices.DeleteFunc(all, func(d Diagnosis) bool { return d.Problem == "" })
}

// easierProblem names only the changes that apply to this kernel and this data.
func (f *Fit) easierProblem() Remedy {
	switch {
	case !f.Experiment.HasParam("C"):
		return NoRemedy
	case !f.hasParam("degree"):
		return SmallerC
	case f.Data.Scaling != datasets.NoScaling:
		return LowerDegree
	}
	return SimplerProblem
}

// closerFit is the remedy for a model that is too weak. No C is enough if the feature space is too small.
func (f *Fit) closerFit() Remedy {
	if f.infiniteFeatures() {
		return LargerC
	}
	return OtherKernel
}

func (f *Fit) infiniteFeatures() bool { return f.Model.Kernel.Dimension(f.Data.Train.Dim()).Infinite }

func (f *Fit) hasParam(name string) bool {
	return slices.ContainsFunc(f.Model.Kernel.Params(), func(p engine.Param) bool { return p.Name == name })
}

// usesEveryPoint is false for a handful of points, where that is no fault.
func (f *Fit) usesEveryPoint() bool {
	return len(f.Rows) > 10 && len(f.Rows) == f.Data.Train.Len() && !f.Experiment.Approximate()
}

func (f *Fit) allSupport() Diagnosis {
	const (
		problem   = "every point is a support vector: "
		memorises = problem + "the kernel is so narrow that the model memorises them"
	)
	switch {
	case !f.usesEveryPoint():
		return Diagnosis{}
	case f.findings.narrow && f.infiniteFeatures() && f.hasParam("gamma"):
		return Diagnosis{memorises, SmallerGamma, "; "}
	case f.findings.narrow && f.Data.Kind() == experiment.Texts && f.hasParam("k"):
		return Diagnosis{problem + "the texts share so few pieces that the model memorises them", ShorterPieces, "; "}
	case f.findings.narrow && f.Model.Kernel.Dimension(f.Data.Train.Dim()).Finite == nil:
		return Diagnosis{memorises, WiderKernel, "; "}
	case f.Bounded > f.Free:
		return Diagnosis{problem + "most have α at its bound C", f.closerFit(), "; "}
	}
	return Diagnosis{Problem: problem + "most lie on the margin, as is usual with few points in many dimensions"}
}

// unscaled names a column whose range dwarfs another's, or is huge in itself.
func (f *Fit) unscaled() Diagnosis {
	s := f.Data.Train
	if f.Data.Scaling != datasets.NoScaling || s.Dim() == 0 {
		return Diagnosis{}
	}
	low, high := ranges(s)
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
	return Diagnosis{fmt.Sprintf("column %q is unscaled, running from %.6g to %.6g", s.FeatureName(widest), low[widest], high[widest]), Standardise, "; "}
}

// ranges returns the least and the greatest value of each coordinate of unscaled points.
func ranges(s datasets.Set) (low, high []float64) {
	sparse, isSparse := s.X.(datasets.Sparse)
	if !isSparse {
		low, high = slices.Clone(s.Points().Row(0)), slices.Clone(s.Points().Row(0))
		for i := range s.Len() {
			for j, v := range s.Points().Row(i) {
				low[j], high[j] = min(low[j], v), max(high[j], v)
			}
		}
		return low, high
	}
	low, high = make([]float64, sparse.Dim), make([]float64, sparse.Dim)
	stored := make([]int32, sparse.Dim)
	for k, j := range sparse.Indices {
		v := sparse.Values[k]
		if stored[j] == 0 {
			low[j], high[j] = v, v
		}
		low[j], high[j] = min(low[j], v), max(high[j], v)
		stored[j]++
	}
	for j, count := range stored {
		if count > 0 && int(count) < s.Len() {
			low[j], high[j] = min(low[j], 0), max(high[j], 0)
		}
	}
	return low, high
}

func (f *Fit) neverPredicted() Diagnosis {
	s := f.Data.Train
	predicted := datasets.Set{Y: f.Train.Class, Classes: s.Classes}.Counts()
	counts := s.Counts()
	remedy := f.closerFit()
	if !f.Experiment.Balanced && Imbalanced(counts) {
		remedy = BalanceClasses
	}
	for class, n := range predicted {
		if n > 0 || counts[class] == 0 {
			continue
		}
		if only := slices.Index(predicted, s.Len()); only >= 0 {
			return Diagnosis{fmt.Sprintf("on the training rows, %q is predicted everywhere, and %q is never predicted", s.Classes[only], s.Classes[class]), remedy, ": "}
		}
		return Diagnosis{fmt.Sprintf("class %q is never predicted on the training rows", s.Classes[class]), remedy, ": "}
	}
	return f.rareClassMissed(counts)
}

// rareClassMissed names a small class most of whose rows the model misses, where weights would help.
func (f *Fit) rareClassMissed(counts []int) Diagnosis {
	if f.Experiment.Balanced {
		return Diagnosis{}
	}
	s, found := f.Data.Train, make([]int, len(counts))
	for i, class := range s.Y {
		if f.Train.Class[i] == class {
			found[class]++
		}
	}
	for class, n := range counts {
		if 2*n <= slices.Max(counts) && 2*found[class] < n {
			return Diagnosis{fmt.Sprintf("only %d of the %d training rows of the small class %q are found", found[class], n, s.Classes[class]), BalanceClasses, ": "}
		}
	}
	return Diagnosis{}
}

// conflictingLabels looks for one point with two labels. At least one of them is a mistake, so both are support vectors.
func (f *Fit) conflictingLabels() string {
	s := f.Data.Train
	rows, data := slices.Clone(f.Rows), s.Data()
	slices.SortFunc(rows, func(a, b int) int { return cmp.Or(data.Compare(a, b), a-b) })
	for i := 1; i < len(rows); i++ {
		if a, b := rows[i-1], rows[i]; s.Y[a] != s.Y[b] && data.Compare(a, b) == 0 {
			return fmt.Sprintf("%s and %s are the same point with different labels: no kernel can separate them, so their α rise to C", f.Data.Row(a), f.Data.Row(b))
		}
	}
	return ""
}
