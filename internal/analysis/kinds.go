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
func (d *Data) Kind() experiment.Kind { return experiment.KindOf(d.Train.X) }

// Background names what a one-class model must tell some rows from. It is empty for a kernel matrix, which has nothing of the kind.
func Background(rows datasets.Data) string {
	return [...]string{experiment.Points: "random points in their box", experiment.Texts: "shuffled texts", experiment.Matrix: ""}[experiment.KindOf(rows)]
}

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
		what = "are sequences without spaces"
	}
	return advice.Newf("the texts %s, so the kernel is %s unless %s chooses another", what, engine.DefaultKernel(texts), advice.Setting{Name: "kernel"})
}

// Dimension returns the size of a resolved kernel's feature space on s. For texts, that depends on their alphabet.
func (w *Workspace) Dimension(ctx context.Context, s experiment.Source, k engine.Kernel) (engine.Dimension, error) {
	d, err := w.Data(ctx, s)
	if err != nil {
		return engine.Dimension{}, err
	}
	if d.Kind() != experiment.Texts {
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

// ComparedKernels returns four kernels to set side by side on some data.
func ComparedKernels(data datasets.Data) [4]string {
	switch data := data.(type) {
	case datasets.Matrix:
		return [4]string{"precomputed", "precomputed^2", "(precomputed + 1)^2", "(precomputed + 1)^3"}
	case datasets.Texts:
		if data.AreSequences() {
			return [4]string{"kmer(k=1)", "kmer(k=3)", "kmer(k=5)", "kmer(k=12)"}
		}
		return [4]string{"kmer(k=1)", "kmer(k=3)", "kmer(k=5)", "words"}
	}
	return [4]string{"linear", "poly(degree=2)", "poly(degree=3)", "rbf(gamma=0.5)"}
}

// RankKernelsFor is [RankKernels] for any kind of data.
func RankKernelsFor(kind experiment.Kind) []string {
	switch kind {
	case experiment.Texts:
		return []string{"kmer(k=1)", "kmer(k=2)", "kmer(k=3)", "kmer(k=4)", "kmer(k=5)"}
	case experiment.Matrix:
		return []string{"precomputed"}
	}
	return RankKernels()
}

// ContrastKernels returns a kernel of low rank and one of high rank, where the kind has such.
func ContrastKernels(kind experiment.Kind) []string {
	switch kind {
	case experiment.Texts:
		return []string{"kmer(k=2)", "kmer(k=5)"}
	case experiment.Matrix:
		return nil
	}
	return []string{"poly(degree=3)", "rbf(gamma=0.5)"}
}
