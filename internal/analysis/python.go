package analysis

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/experiment"
)

// script is a Python program that fits a pipeline.
type script struct {
	imports     []string
	definitions []string
	steps       []string
	fitted      string // the arguments of fit
}

// Python returns the scikit-learn code that fits the same model to X and y. X may be sparse, as
// scikit-learn reads a LIBSVM file. k is e's kernel with γ worked out. d may be nil while the data is loading.
func Python(e experiment.Experiment, k engine.Kernel, d *Data) string {
	s := script{fitted: "X, y"}
	var machine string
	switch kind := experiment.KernelKind(k); {
	case kind != experiment.Points:
		s.steps = []string{s.onMatrix(e, k, kind)}
		if e.Approximate() {
			s.definitions = append(s.definitions, "# This is the exact model, which the explicit features come close to.")
		}
		return s.String()
	case e.Approximate():
		machine = s.approximate(e, k)
	case e.Machine.HasDual():
		machine = s.svm(e, k)
	case e.Machine.HasStd():
		machine = s.gaussianProcess(e, k)
	default:
		machine = s.ridge(e, k)
	}
	if d != nil {
		s.prepare(d, e.Machine.HasStd())
	}
	s.steps = append(s.steps, machine)
	return s.String()
}

func (s *script) svm(e experiment.Experiment, k engine.Kernel) string {
	class := map[engine.Task]string{engine.Classification: "SVC", engine.Regression: "SVR", engine.Novelty: "OneClassSVM"}[e.Machine.Task()]
	s.imports = append(s.imports, "from sklearn.svm import "+class)
	args := namedKernel(k)
	if args == nil {
		s.defineKernel(k)
		args = []string{"kernel=kernel"}
	}
	for _, spec := range e.Machine.Params() {
		args = append(args, fmt.Sprintf("%s=%v", spec.Name, e.Params.Get(spec)))
	}
	if e.Balanced {
		args = append(args, `class_weight="balanced"`)
	}
	if e.Machine.Task() == engine.Novelty {
		s.fitted = "X"
	}
	return class + "(" + strings.Join(args, ", ") + ")"
}

// ridge takes the mean off the target, which KernelRidge does not do by itself.
func (s *script) ridge(e experiment.Experiment, k engine.Kernel) string {
	s.imports = append(s.imports,
		"from sklearn.compose import TransformedTargetRegressor", "from sklearn.kernel_ridge import KernelRidge", "from sklearn.preprocessing import StandardScaler")
	args := namedKernel(k)
	if args == nil {
		args = []string{"kernel=" + s.kernelObject(k)}
	}
	s.definitions = append(s.definitions, fmt.Sprintf("ridge = KernelRidge(%s, alpha=%v)", strings.Join(args, ", "), e.MainValue()))
	return "TransformedTargetRegressor(ridge, transformer=StandardScaler(with_std=False))"
}

func (s *script) gaussianProcess(e experiment.Experiment, k engine.Kernel) string {
	s.imports = append(s.imports, "from sklearn.gaussian_process import GaussianProcessRegressor")
	var kernel string
	switch p := k.Params(); {
	case k.Name() == "rbf" && p[0].Value > 0:
		s.imports = append(s.imports, "from sklearn.gaussian_process.kernels import RBF")
		kernel = fmt.Sprintf("RBF(length_scale=%v)", 1/math.Sqrt(2*p[0].Value))
	case k.Name() == "matern":
		s.imports = append(s.imports, "from sklearn.gaussian_process.kernels import Matern")
		kernel = fmt.Sprintf("Matern(length_scale=%v, nu=%v)", p[0].Value, p[1].Value)
	default:
		kernel = s.kernelObject(k)
	}
	return fmt.Sprintf("GaussianProcessRegressor(%s, alpha=%v, normalize_y=True, optimizer=None)", kernel, e.MainValue())
}

// kernelObject defines k for the machines that would call a plain function for one pair at a time, or not at all.
func (s *script) kernelObject(k engine.Kernel) string {
	s.defineKernel(k)
	s.imports = append(s.imports, "from sklearn.gaussian_process.kernels import Kernel")
	s.definitions = append(s.definitions, `class Formula(Kernel):
    def __init__(self): pass
    def __call__(self, X, Z=None): return kernel(X, X if Z is None else Z)
    def diag(self, X): return np.array([kernel([x], [x])[0, 0] for x in X])
    def is_stationary(self): return False`)
	return "Formula()"
}

// namedKernel returns the arguments that give a machine the kernel k, if scikit-learn knows it by name.
func namedKernel(k engine.Kernel) []string {
	if experiment.KernelKind(k) != experiment.Points {
		return []string{`kernel="precomputed"`}
	}
	switch k.Name() {
	case "linear", "poly", "rbf", "sigmoid":
		args := []string{fmt.Sprintf("kernel=%q", k.Name())}
		for i, p := range k.Params() {
			if !k.ParamSpecs()[i].Auto || p.Value != 0 {
				args = append(args, fmt.Sprintf("%s=%v", p.Name, p.Value))
			}
		}
		return args
	}
	return nil
}

func (s *script) defineKernel(k engine.Kernel) {
	s.imports = append(s.imports, "import numpy as np", "from scipy.spatial.distance import cdist")
	s.defineDense()
	s.definitions = append(s.definitions, "def kernel(X, Z):\n    X, Z = dense(X), dense(Z)\n    return "+k.NumPy())
}

// prepare adds the steps that come before the machine.
func (s *script) prepare(d *Data, needsDense bool) {
	if d.Schema.Fill {
		s.addStep("impute", "SimpleImputer", `strategy="median", keep_empty_features=True`)
	}
	scaler := map[datasets.Scaling]string{datasets.Standard: "StandardScaler", datasets.MinMax: "MinMaxScaler"}[d.Scaling]
	switch {
	case d.Schema.Format != "libsvm":
	case scaler != "" || needsDense: // these refuse sparse rows
		s.defineDense()
		s.addStep("preprocessing", "FunctionTransformer", "dense")
	case !slices.Contains(s.imports, denseImport): // an SVM refuses the 64-bit indices that load_svmlight_file may give
		s.imports = append(s.imports, "from scipy.sparse import csr_matrix")
		s.definitions = append(s.definitions, "def small_indices(X):\n    X = csr_matrix(X)\n    return csr_matrix((X.data, X.indices, X.indptr), X.shape)")
		s.addStep("preprocessing", "FunctionTransformer", "small_indices")
	}
	if scaler != "" {
		s.addStep("preprocessing", scaler, "")
	}
}

const (
	denseImport    = "from sklearn.utils import check_array"
	pipelineImport = "from sklearn.pipeline import make_pipeline"
)

func (s *script) defineDense() {
	if !slices.Contains(s.imports, denseImport) {
		s.imports = append(s.imports, denseImport)
		s.definitions = append(s.definitions, "def dense(X):\n    return check_array(X.toarray() if hasattr(X, \"toarray\") else X, dtype=float)")
	}
}

func (s *script) addStep(module, class, args string) {
	if !slices.Contains(s.imports, pipelineImport) {
		s.imports = append(s.imports, pipelineImport)
	}
	if line := "from sklearn." + module + " import " + class; !slices.Contains(s.imports, line) {
		s.imports = append(s.imports, line)
	}
	s.steps = append(s.steps, class+"("+args+")")
}

func (s *script) String() string {
	model := strings.Join(s.steps, ", ")
	if len(s.steps) > 1 {
		model = "make_pipeline(" + model + ")"
	}
	parts := append([]string{strings.Join(s.imports, "\n")}, s.definitions...)
	return strings.Join(parts, "\n\n") + "\n\nmodel = " + model + ".fit(" + s.fitted + ")\n"
}
