package analysis

import (
	"fmt"

	"kernellab/engine"
	"kernellab/internal/experiment"
)

// approximate returns the steps for a fit on explicit features. scikit-learn draws its own, so the model is alike, but not the same.
func (s *script) approximate(e experiment.Experiment, k engine.Kernel) string {
	var features string
	if e.Approx.Method == engine.Fourier && k.Name() == "rbf" && k.Params()[0].Value > 0 {
		s.imports = append(s.imports, "from sklearn.kernel_approximation import RBFSampler")
		features = fmt.Sprintf("RBFSampler(gamma=%v, n_components=%d)", k.Params()[0].Value, e.Approx.Size)
	} else {
		s.imports = append(s.imports, "from sklearn.kernel_approximation import Nystroem")
		features = fmt.Sprintf("Nystroem(%s, n_components=%d)", s.kernelObject(k), e.Approx.Size)
	}
	s.definitions = append(s.definitions, "# scikit-learn draws other features and has another solver, so the model is close, but not the same.\nfeatures = "+features)
	s.imports = append(s.imports, pipelineImport)
	if e.Regresses() {
		s.imports = append(s.imports, "from sklearn.linear_model import Ridge")
		return fmt.Sprintf("make_pipeline(features, Ridge(alpha=%v))", e.MainValue())
	}
	s.imports = append(s.imports, "from sklearn.svm import LinearSVC")
	weights := ""
	if e.Balanced {
		weights = `, class_weight="balanced"`
	}
	return fmt.Sprintf("make_pipeline(features, LinearSVC(C=%v%s))", e.MainValue(), weights)
}
