package analysis

import (
	"fmt"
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
}

// Python returns the scikit-learn code that fits the same model to X and y. X may be sparse, as
// scikit-learn reads a LIBSVM file. k is e's kernel with γ worked out. d may be nil while the data is loading.
func Python(e experiment.Experiment, k engine.Kernel, d *Data) string {
	s := script{imports: []string{"from sklearn.svm import SVC"}}
	args := s.kernel(k)
	args = append(args, fmt.Sprintf("C=%v", e.MainValue()))
	if e.Balanced {
		args = append(args, `class_weight="balanced"`)
	}
	if d != nil {
		s.prepare(d)
	}
	s.steps = append(s.steps, "SVC("+strings.Join(args, ", ")+")")
	return s.String()
}

// kernel returns the arguments that give a machine the kernel k.
func (s *script) kernel(k engine.Kernel) []string {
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
	s.imports = append(s.imports, "import numpy as np", "from scipy.spatial.distance import cdist")
	s.defineDense()
	s.definitions = append(s.definitions, "def kernel(X, Z):\n    X, Z = dense(X), dense(Z)\n    return "+k.NumPy())
	return []string{"kernel=kernel"}
}

// prepare adds the steps that come before the machine.
func (s *script) prepare(d *Data) {
	if d.Schema.Fill {
		s.addStep("impute", "SimpleImputer", `strategy="median", keep_empty_features=True`)
	}
	scaler := map[datasets.Scaling]string{datasets.Standard: "StandardScaler", datasets.MinMax: "MinMaxScaler"}[d.Scaling]
	switch {
	case d.Schema.Format != "libsvm":
	case scaler != "": // it refuses sparse rows
		s.defineDense()
		s.addStep("preprocessing", "FunctionTransformer", "dense")
	case s.definitions == nil: // SVC refuses the 64-bit indices that load_svmlight_file may give
		s.imports = append(s.imports, "from scipy.sparse import csr_matrix")
		s.definitions = []string{"def small_indices(X):\n    X = csr_matrix(X)\n    return csr_matrix((X.data, X.indices, X.indptr), X.shape)"}
		s.addStep("preprocessing", "FunctionTransformer", "small_indices")
	}
	if scaler != "" {
		s.addStep("preprocessing", scaler, "")
	}
}

func (s *script) defineDense() {
	if s.definitions == nil {
		s.imports = append(s.imports, "from sklearn.utils import check_array")
		s.definitions = []string{"def dense(X):\n    return check_array(X.toarray() if hasattr(X, \"toarray\") else X, dtype=float)"}
	}
}

func (s *script) addStep(module, class, args string) {
	if s.steps == nil {
		s.imports = append(s.imports, "from sklearn.pipeline import make_pipeline")
	}
	s.imports = append(s.imports, "from sklearn."+module+" import "+class)
	s.steps = append(s.steps, class+"("+args+")")
}

func (s *script) String() string {
	model := strings.Join(s.steps, ", ")
	if len(s.steps) > 1 {
		model = "make_pipeline(" + model + ")"
	}
	parts := append([]string{strings.Join(s.imports, "\n")}, s.definitions...)
	return strings.Join(parts, "\n\n") + "\n\nmodel = " + model + ".fit(X, y)\n"
}
