package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/sched"
)

// setting is a remedy that each front end words in its own way.
func setting(name, value string) advice.Setting { return advice.Setting{Name: name, Value: value} }

func weighClasses() *advice.Message {
	return advice.Newf("%s weights the classes", setting("balanced", ""))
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
func (f *Fit) Diagnoses() []*advice.Message {
	var stalled, notConvex *advice.Message
	unscaled := f.unscaled()
	switch {
	case f.Converged:
	case unscaled != nil:
		stalled, unscaled = advice.Newf("not converged after %d steps: %w", f.Iterations, unscaled), nil
	default:
		stalled = advice.Newf("not converged after %d steps%w", f.Iterations, f.easierProblem())
	}
	switch {
	case f.findings.refutedByScaling:
		notConvex = advice.Newf("not convex: %s, and the points as given show no counterexample; try %s",
			f.Data.scalingEffect(), setting("scale", "none"))
	case f.Verdict == engine.Refuted:
		notConvex = advice.Text("not convex: the Gram matrix has a negative eigenvalue, so this answer may not be the best one")
	}
	all := []*advice.Message{stalled, notConvex}
	switch f.Experiment.Machine.Task() {
	case engine.Classification:
		all = append(all, f.neverPredicted(), unscaled, f.allSupport(), f.conflictingLabels())
	case engine.Regression:
		all = append(all, unscaled, f.tooNarrow("f falls back to a constant between the points"), f.tooFlat())
	default:
		all = append(all, unscaled, f.tooNarrow("nearly every new point is an outlier"))
	}
	return slices.DeleteFunc(all, func(m *advice.Message) bool { return m == nil })
}

// easierProblem names only the changes that apply to this kernel and this data.
func (f *Fit) easierProblem() *advice.Message {
	switch {
	case !f.Experiment.HasParam("C"):
		return advice.Text("")
	case !f.hasParam("degree"):
		return advice.Text(": try a smaller C")
	case f.Data.Scaling != datasets.NoScaling:
		return advice.Text(": try a smaller C or a lower degree")
	}
	return advice.Newf(": try a smaller C, a lower degree or %s", setting("scale", "standard"))
}

// closerFit is the remedy for a model that is too weak. No C is enough if the feature space is too small.
func (f *Fit) closerFit() *advice.Message {
	if f.infiniteFeatures() {
		return advice.Text("try a larger C")
	}
	return advice.Text("try a larger C or another kernel")
}

func (f *Fit) infiniteFeatures() bool { return f.Model.Kernel.Dimension(f.Data.Train.Dim()).Infinite }

func (f *Fit) hasParam(name string) bool {
	return slices.ContainsFunc(f.Model.Kernel.Params(), func(p engine.Param) bool { return p.Name == name })
}

// usesEveryPoint is false for a handful of points, where that is no fault.
func (f *Fit) usesEveryPoint() bool {
	return len(f.Rows) > 10 && len(f.Rows) == f.Data.Train.Len() && !f.Experiment.Approximate()
}

func (f *Fit) allSupport() *advice.Message {
	const problem = "every point is a support vector: "
	if !f.usesEveryPoint() {
		return nil
	}
	if f.findings.narrow && f.Data.Kind() == datasets.KindTexts && f.hasParam("k") {
		return advice.Text(problem + "the texts share so few pieces that the model memorises them; try a smaller k")
	}
	switch narrow := f.tooNarrow("the model memorises them"); {
	case !f.Experiment.Machine.Solution().HasSupport: // it always keeps every point
		return narrow
	case narrow != nil:
		return advice.Newf(problem+"%w", narrow)
	case f.Bounded > f.Free:
		return advice.Newf(problem+"most have α at its bound C; %w", f.closerFit())
	}
	return advice.Text(problem + "most lie on the margin, as is usual with few points in many dimensions")
}

// unscaled names a column whose range dwarfs another's, or is huge in itself.
func (f *Fit) unscaled() *advice.Message {
	s := f.Data.Train
	if f.Data.Scaling != datasets.NoScaling || s.Dim() == 0 {
		return nil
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
		return nil
	}
	return advice.Newf("column %q is unscaled, running from %.6g to %.6g; try %s",
		s.FeatureName(widest), low[widest], high[widest], setting("scale", "standard"))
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

func (f *Fit) neverPredicted() *advice.Message {
	s := f.Data.Train
	predicted := datasets.Set{Y: f.Train.Class, Classes: s.Classes}.Counts()
	counts := s.Counts()
	remedy := f.closerFit()
	if !f.Experiment.Balanced && Imbalanced(counts) {
		remedy = weighClasses()
	}
	for class, n := range predicted {
		if n > 0 || counts[class] == 0 {
			continue
		}
		if only := slices.Index(predicted, s.Len()); only >= 0 {
			return advice.Newf("on the training rows, %q is predicted everywhere, and %q is never predicted: %w",
				s.Classes[only], s.Classes[class], remedy)
		}
		return advice.Newf("class %q is never predicted on the training rows: %w",
			s.Classes[class], remedy)
	}
	return f.rareClassMissed(counts)
}

// rareClassMissed names a small class most of whose rows the model misses, where weights would help.
func (f *Fit) rareClassMissed(counts []int) *advice.Message {
	if f.Experiment.Balanced {
		return nil
	}
	s, found := f.Data.Train, make([]int, len(counts))
	for i, class := range s.Y {
		if f.Train.Class[i] == class {
			found[class]++
		}
	}
	for class, n := range counts {
		if 2*n <= slices.Max(counts) && 2*found[class] < n {
			return advice.Newf("only %d of the %d training rows of the small class %q are found: %w",
				found[class], n, s.Classes[class], weighClasses())
		}
	}
	return nil
}

// conflictingLabels looks for one point with two labels. At least one of them is a mistake, so both are support vectors.
func (f *Fit) conflictingLabels() *advice.Message {
	s := f.Data.Train
	rows, data := slices.Clone(f.Rows), s.Data()
	slices.SortFunc(rows, func(a, b int) int { return cmp.Or(data.Compare(a, b), a-b) })
	for i := 1; i < len(rows); i++ {
		if a, b := rows[i-1], rows[i]; s.Y[a] != s.Y[b] && data.Compare(a, b) == 0 {
			return advice.Newf("%s and %s are the same point with different labels: no kernel can separate them, so one is always wrong",
				f.Data.Row(a), f.Data.Row(b))
		}
	}
	return nil
}
