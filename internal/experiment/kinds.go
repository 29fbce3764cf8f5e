package experiment

import (
	"github.com/spf13/pflag"

	"kernellab/datasets"
	"kernellab/engine"
)

// Kind is what a kernel compares.
type Kind uint8

// The kinds.
const (
	Points Kind = iota // dense or sparse
	Texts
	Matrix
)

// KindOf returns the kind of some data.
func KindOf(data datasets.Data) Kind {
	switch data.(type) {
	case datasets.Texts:
		return Texts
	case datasets.Matrix:
		return Matrix
	}
	return Points
}

// KernelKind returns what k compares. A constant, and a formula that mixes kinds, count as kernels on points.
func KernelKind(k engine.Kernel) Kind {
	for _, kind := range []Kind{Points, Texts, Matrix} {
		if k.Suits(kind.Example()) {
			return kind
		}
	}
	return Points
}

// Example returns a little data of the kind.
func (kind Kind) Example() datasets.Data {
	return [...]datasets.Data{Points: datasets.Points{}, Texts: datasets.Texts{"acgt"}, Matrix: datasets.Matrix{}}[kind]
}

// Suiting returns e with the usual kernel for some data, if its own is for another kind. It also drops a scaling that the data cannot take.
func (e Experiment) Suiting(data datasets.Data) Experiment {
	if e.Kernel != "" && !Kernel(e.Kernel).Suits(data) {
		e.Kernel = engine.DefaultKernel(data).String()
	}
	if KindOf(data) != Points && e.Scale != string(datasets.NoScaling) {
		e.Scale = "auto"
	}
	return e
}

// SuitingBuiltin is Suiting for a built-in set. A file's kind is known only once it has been read.
func (e Experiment) SuitingBuiltin() Experiment {
	switch {
	case e.File != "":
		return e
	case e.Builtin().Text:
		return e.Suiting(Texts.Example())
	case e.Builtin().Matrix:
		return e.Suiting(Matrix.Example())
	}
	return e.Suiting(Points.Example())
}

// impliedKernel returns e's kernel, or the kernel on text that a parameter's flag asks for.
func (e Experiment) impliedKernel(fs *pflag.FlagSet) string {
	lacks := func(name string) bool { return fs.Changed(name) && !hasParam(Kernel(e.Kernel).ParamSpecs(), name) }
	switch {
	case e.File == "" && !e.Builtin().Text:
	case lacks("decay"):
		return "subsequence"
	case lacks("k"):
		return "kmer"
	}
	return e.Kernel
}

// readingFor returns e with its file read as its kernel calls for.
func (e Experiment) readingFor(kind Kind) Experiment {
	if e.File != "" {
		e.Read.WantsText, e.Read.Precomputed = kind == Texts, kind == Matrix
	}
	return e
}
