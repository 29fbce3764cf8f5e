package experiment

import (
	"github.com/spf13/pflag"

	"kernellab/datasets"
	"kernellab/engine"
)

// Suiting returns e with the usual kernel for some data, if its own is for another kind.
// It also drops a scaling that the data cannot take.
func (e Experiment) Suiting(data datasets.Data) Experiment {
	return e.suiting(engine.DefaultKernel(data))
}

func (e Experiment) suiting(usual engine.Kernel) Experiment {
	if e.Kernel != "" && !Kernel(e.Kernel).Suits(usual.Kind()) {
		e.Kernel = usual.String()
	}
	if usual.Kind() != datasets.KindPoints && e.Scale != string(datasets.NoScaling) {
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
		return e.suiting(Kernel("kmer"))
	case e.Builtin().Matrix:
		return e.Suiting(datasets.Matrix{})
	}
	return e.Suiting(datasets.Points{})
}

// impliedKernel returns e's kernel, or the one that an approximation or a parameter's flag asks for.
func (e Experiment) impliedKernel(fs *pflag.FlagSet) string {
	lacks := func(name string) bool { return fs.Changed(name) && !hasParam(Kernel(e.Kernel).ParamSpecs(), name) }
	method, _ := fs.GetString("approx")
	switch only := engine.Method(method).Kernels(); {
	case len(only) == 1:
		return only[0]
	case e.File == "" && !e.Builtin().Text:
	case lacks("decay"):
		return "subsequence"
	case lacks("k"):
		return "kmer"
	}
	return e.Kernel
}

// readingFor returns e with its file read as its kernel calls for.
func (e Experiment) readingFor(kind datasets.Kind) Experiment {
	if e.File != "" {
		e.Read.WantsText, e.Read.Precomputed = kind == datasets.KindTexts, kind == datasets.KindMatrix
	}
	return e
}
