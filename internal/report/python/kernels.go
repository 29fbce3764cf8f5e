package python

import (
	"fmt"
	"math"
	"slices"

	"kernellab/datasets"
	"kernellab/engine"
)

const precomputed = `kernel="precomputed"`

// kernelArguments gives k by its name where scikit-learn knows it, and otherwise as a function.
// An estimator that would call that for each pair gets an object, which it calls once.
func (s *script) kernelArguments(k engine.Kernel, pairwise bool) string {
	switch {
	case k.Kind() != datasets.KindPoints:
		s.defineKernel(k)
		return precomputed
	case slices.Contains([]string{"linear", "poly", "rbf", "sigmoid"}, k.Name()):
		args := fmt.Sprintf("kernel=%q", k.Name())
		for i, p := range k.Params() {
			if !k.ParamSpecs()[i].Auto || p.Value != 0 {
				args += fmt.Sprintf(", %s=%v", p.Name, p.Value)
			}
		}
		return args
	case pairwise:
		return "kernel=" + s.formulaObject(k)
	}
	s.defineKernel(k)
	return "kernel=kernel"
}

// kernelObject returns k as a Kernel of scikit-learn's Gaussian processes.
func (s *script) kernelObject(k engine.Kernel) string {
	switch p := k.Params(); {
	case k.Name() == "rbf" && p[0].Value > 0:
		s.use("gaussian_process.kernels.RBF")
		return fmt.Sprintf("RBF(length_scale=%v)", 1/math.Sqrt(2*p[0].Value))
	case k.Name() == "matern":
		s.use("gaussian_process.kernels.Matern")
		return fmt.Sprintf("Matern(length_scale=%v, nu=%v)", p[0].Value, p[1].Value)
	}
	return s.formulaObject(k)
}

func (s *script) formulaObject(k engine.Kernel) string {
	s.defineKernel(k)
	s.use("gaussian_process.kernels.Kernel")
	class := `class Formula(Kernel):
    def __init__(self): pass
    def __call__(self, X, Z=None): return kernel(X, X if Z is None else Z)
    def diag(self, X): return np.array([kernel([x], [x])[0, 0] for x in X])
    def is_stationary(self): return False`
	if k.Kind() == datasets.KindTexts {
		class += "\n    requires_vector_input = False"
	}
	s.define(class)
	return "Formula()"
}

func (s *script) defineKernel(k engine.Kernel) {
	s.addImports("import numpy as np")
	const head = "def kernel(X, Z):\n    "
	switch k.Kind() {
	case datasets.KindTexts:
		s.defineTextKernels(k)
		s.define("# X is a list of texts.\n" + head + "return " + k.NumPy())
	case datasets.KindMatrix:
		s.define("# X is the square matrix, without serial numbers or names.\n" + head + "X = np.array(X)\n    return " + k.NumPy())
	default:
		s.addImports("from scipy.spatial.distance import cdist")
		s.defineDense()
		s.define(head + "X, Z = dense(X), dense(Z)\n    return " + k.NumPy())
	}
}

const dense = `def dense(X):
    return np.asarray(X.toarray() if hasattr(X, "toarray") else X, dtype=float)`

func (s *script) defineDense() {
	s.addImports("import numpy as np")
	s.define(dense)
}
