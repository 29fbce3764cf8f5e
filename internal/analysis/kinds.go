package analysis

import (
	"context"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
)

// Kind returns what a kernel on d must compare.
func (d *Data) Kind() datasets.Kind { return d.Train.Kind().Compared() }

// SuitKernel returns e with the usual kernel for its file, if its own is for another kind of data.
func (w *Workspace) SuitKernel(ctx context.Context, e experiment.Experiment) (experiment.Experiment, error) {
	if e.File == "" {
		return e, nil
	}
	d, err := w.Data(ctx, e.Source)
	if err != nil {
		return e, err
	}
	return e.Suiting(d.Train.Data()), nil
}

// kernelNote says which kernel texts get unless another is chosen. It is nil for other data.
func kernelNote(data datasets.Data) *advice.Message {
	texts, ok := data.(datasets.Texts)
	if !ok {
		return nil
	}
	what := "are made of words"
	if texts.AreSequences() {
		what = "have no spaces between words"
	}
	return advice.Newf("the texts %s, so the kernel is %s unless %s chooses another",
		what, engine.DefaultKernel(texts), advice.Setting{Name: "kernel"})
}

// Dimension returns the size of a resolved kernel's feature space on s. For texts, that depends on their alphabet.
func (w *Workspace) Dimension(ctx context.Context, s experiment.Source, k engine.Kernel) (engine.Dimension, error) {
	d, err := w.Data(ctx, s)
	if err != nil {
		return engine.Dimension{}, err
	}
	if d.Kind() != datasets.KindTexts {
		return k.Dimension(d.Train.Dim()), nil
	}
	f, err := w.Features(ctx, s, k.String())
	if err != nil {
		return engine.Dimension{}, err
	}
	return f.Dimension, nil
}

// FeatureCount returns the coordinates of a point. A text counts as one, and a row of a kernel matrix as its length.
func FeatureCount(s datasets.Set) int {
	switch objects := s.X.(type) {
	case datasets.Texts:
		return 1
	case datasets.Matrix:
		return objects.Width()
	}
	return s.Dim()
}

// Describe says what the rows of s hold, such as "13 features" or "text".
func Describe(s datasets.Set) string {
	switch s.X.(type) {
	case datasets.Texts:
		return "text"
	case datasets.Matrix:
		return format.Plural(FeatureCount(s), "kernel value")
	case datasets.Sparse:
		return format.Plural(s.Dim(), "sparse feature")
	}
	return format.Plural(s.Dim(), "feature")
}

// ComparedKernels returns four kernels to set side by side on data whose usual kernel is given.
func ComparedKernels(usual engine.Kernel) [4]string {
	switch {
	case usual.Kind() == datasets.KindMatrix:
		return [4]string{"precomputed", "precomputed^2", "(precomputed + 1)^2", "(precomputed + 1)^3"}
	case usual.Name() == "kmer":
		return [4]string{"kmer(k=1)", "kmer(k=3)", "kmer(k=5)", "kmer(k=12)"}
	case usual.Kind() == datasets.KindTexts:
		return [4]string{"kmer(k=1)", "kmer(k=3)", "kmer(k=5)", usual.String()}
	}
	return [4]string{"linear", "poly(degree=2)", "poly(degree=3)", "rbf(gamma=0.5)"}
}

// RankKernelsFor is [RankKernels] for any kind of data.
func RankKernelsFor(kind datasets.Kind) []string {
	switch kind {
	case datasets.KindTexts:
		return []string{"kmer(k=1)", "kmer(k=2)", "kmer(k=3)", "kmer(k=4)", "kmer(k=5)"}
	case datasets.KindMatrix:
		return []string{"precomputed"}
	}
	return RankKernels()
}

// ContrastKernels returns a kernel of low rank and one of high rank, where the kind has such.
func ContrastKernels(kind datasets.Kind) []string {
	switch kind {
	case datasets.KindTexts:
		return []string{"kmer(k=2)", "kmer(k=5)"}
	case datasets.KindMatrix:
		return nil
	}
	return []string{"poly(degree=3)", "rbf(gamma=0.5)"}
}
