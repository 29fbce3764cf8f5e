// Package python writes the scikit-learn code that fits an experiment's model.
package python

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
)

// script is a Python program that fits a pipeline.
type script struct {
	imports     []string
	definitions []string
	steps       []string
}

// Code returns the program that loads e's file and fits the same model to it.
// k is e's kernel with γ worked out. d may be nil while the data is loading.
func Code(e experiment.Experiment, k engine.Kernel, d *analysis.Data) string {
	var s script
	solution, onPoints := e.Machine.Solution(), k.Kind() == datasets.KindPoints
	estimator := solution.Exact
	switch {
	case e.Approximate() && onPoints:
		estimator = solution.OnFeatures
		estimator.Code = s.features(e, k) + ", " + estimator.Code
	case e.Approximate():
		s.define("# This is the exact model, which the explicit features come close to.")
	}
	if estimator.Imports == nil {
		return fmt.Sprintf("# scikit-learn has nothing like this %s.\n", e.Machine.Summary())
	}
	if d != nil {
		e = e.WithParams(d.Params(e)...)
		s.load(e, d)
	}
	if d != nil && len(d.Train.Classes) > 2 && solution.HasProbability {
		s.define("# scikit-learn fits all the classes at once, and kernellab each pair, so the model is close, but not the same.")
	}
	machine := s.machine(e, k, estimator)
	if d != nil && onPoints {
		s.prepare(d, strings.Contains(estimator.Code, "{object}"), e.Machine.Centres(k) && !e.Approximate())
	}
	s.steps = append(s.steps, machine)

	model, fitted := strings.Join(s.steps, ", "), "X, y"
	if len(s.steps) > 1 || e.Approximate() && onPoints {
		s.use("pipeline.make_pipeline")
		model = "make_pipeline(" + model + ")"
	}
	if e.Machine.Task() == engine.Novelty {
		fitted = "X"
	}
	if strings.Contains(machine, precomputed) {
		fitted = "kernel(X, X)" + fitted[1:]
	}
	parts := append([]string{strings.Join(s.imports, "\n")}, s.definitions...)
	code := strings.Join(parts, "\n\n") + "\n\nmodel = " + model + ".fit(" + fitted + ")\n"
	if d == nil || !onPoints {
		return code
	}
	if copies := missing(e.Machine.Counted(d.Train), 0, d.Train.Len()-1); copies != nil {
		code += "once = np.delete(np.arange(len(y)), " + list(copies) + ")  # a row that repeats another counts once\n"
		if len(s.steps) == 1 {
			return code + "model.fit(X[once], y[once])\n"
		}
		code += "model[-1].fit(model[:-1].transform(X[once]), y[once])\n"
	}
	return code
}

// use imports names of scikit-learn, each after its module.
func (s *script) use(names ...string) {
	for _, name := range names {
		at := strings.LastIndex(name, ".")
		s.addImports("from sklearn." + name[:at] + " import " + name[at+1:])
	}
}

func (s *script) addImports(lines ...string) {
	for _, line := range lines {
		if !slices.Contains(s.imports, line) {
			s.imports = append(s.imports, line)
		}
	}
}

func (s *script) define(code string) {
	if !slices.Contains(s.definitions, code) {
		s.definitions = append(s.definitions, code)
	}
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// machine fills in an estimator's code.
func (s *script) machine(e experiment.Experiment, k engine.Kernel, estimator engine.Estimator) string {
	s.use(estimator.Imports...)
	return placeholder.ReplaceAllStringFunc(estimator.Code, func(name string) string {
		name = strings.Trim(name, "{}")
		switch {
		case name == "weights" && e.Balanced:
			return `, class_weight="balanced"`
		case name == "object":
			return s.kernelObject(k)
		case name == "kernel", name == "pairwise":
			return s.kernelArguments(k, name == "pairwise")
		}
		for _, spec := range e.Machine.Params() {
			if spec.Name == name {
				return fmt.Sprint(e.Params.Get(spec))
			}
		}
		return ""
	})
}

// features returns the step that makes explicit features.
func (s *script) features(e experiment.Experiment, k engine.Kernel) string {
	s.define("# scikit-learn draws other features and has another solver, so the model is close, but not the same.")
	if e.Approx.Method == engine.Fourier && k.Name() == "rbf" && k.Params()[0].Value > 0 {
		s.use("kernel_approximation.RBFSampler")
		return fmt.Sprintf("RBFSampler(gamma=%v, n_components=%d)", k.Params()[0].Value, e.Approx.Size)
	}
	if e.Approx.Method == engine.Neurons {
		s.addImports("import numpy as np")
		s.use("preprocessing.FunctionTransformer")
		s.defineDense()
		s.define(fmt.Sprintf(`def neurons(X, M=%d):
    W = np.random.default_rng(0).standard_normal((X.shape[1] + 1, M))
    return np.sqrt(2 / M) * np.maximum(0, dense(X) @ W[1:] + W[0])`, e.Approx.Size))
		return "FunctionTransformer(neurons)"
	}
	s.use("kernel_approximation.Nystroem")
	return fmt.Sprintf("Nystroem(%s, n_components=%d)", s.formulaObject(k), e.Approx.Size)
}

// prepare adds the steps that come before the machine.
func (s *script) prepare(d *analysis.Data, needsDense, centres bool) {
	scaler := map[datasets.Scaling]string{datasets.Standard: "StandardScaler", datasets.MinMax: "MinMaxScaler"}[d.Scaling]
	gaps := slices.ContainsFunc(d.Raw.Points().Values, math.IsNaN)
	switch {
	case d.Schema.Format != "libsvm":
	case scaler != "" || needsDense || centres || gaps: // these refuse sparse rows
		s.defineDense()
		s.addStep("preprocessing", "FunctionTransformer", "dense")
	case !slices.Contains(s.definitions, dense): // an SVM refuses the 64-bit indices that load_svmlight_file may give
		s.addImports("from scipy.sparse import csr_matrix")
		s.define("def small_indices(X):\n    X = csr_matrix(X)\n    return csr_matrix((X.data, X.indices, X.indptr), X.shape)")
		s.addStep("preprocessing", "FunctionTransformer", "small_indices")
	}
	if gaps {
		s.addStep("impute", "SimpleImputer", `strategy="median", keep_empty_features=True`)
	}
	switch {
	case scaler == "":
	case d.Raw.Indicators == nil:
		s.addStep("preprocessing", scaler, "")
	default:
		s.use("preprocessing." + scaler)
		s.addStep("compose", "make_column_transformer", scaledRuns(d.Raw.Indicators, scaler))
	}
	if centres {
		s.addStep("preprocessing", "StandardScaler", "with_std=False")
	}
}

// scaledRuns scales all but the indicators, and keeps the features in their order.
func scaledRuns(indicators []bool, scaler string) string {
	var runs []string
	for first, end := 0, 0; first < len(indicators); first = end {
		for end < len(indicators) && indicators[end] == indicators[first] {
			end++
		}
		step := scaler + "()"
		if indicators[first] {
			step = `"passthrough"`
		}
		runs = append(runs, fmt.Sprintf("(%s, slice(%d, %d))", step, first, end))
	}
	return strings.Join(runs, ", ")
}

func (s *script) addStep(module, class, args string) {
	s.use(module + "." + class)
	s.steps = append(s.steps, class+"("+args+")")
}
