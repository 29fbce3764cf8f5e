package analysis

import (
	"fmt"
	"strings"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/experiment"
)

// Python returns the scikit-learn code that fits the same model to arrays X and y.
// k is e's kernel with γ worked out. d may be nil while the data is loading.
func Python(e experiment.Experiment, k engine.Kernel, d *Data) string {
	imports, definition := []string{"from sklearn.svm import SVC"}, ""
	args := []string{fmt.Sprintf("kernel=%q", k.Name())}
	switch k.Name() {
	case "linear", "poly", "rbf", "sigmoid":
		for i, p := range k.Params() {
			if !k.ParamSpecs()[i].Auto || p.Value != 0 {
				args = append(args, fmt.Sprintf("%s=%v", p.Name, p.Value))
			}
		}
	default:
		imports, args = append(imports, "import numpy as np", "from scipy.spatial.distance import cdist"), []string{"kernel=kernel"}
		definition = "def kernel(X, Z):\n    return " + k.NumPy() + "\n\n"
	}
	if args = append(args, fmt.Sprintf("C=%v", e.MainValue())); e.Balanced {
		args = append(args, `class_weight="balanced"`)
	}
	model := "SVC(" + strings.Join(args, ", ") + ")"
	if d != nil && d.Scaling != datasets.NoScaling {
		scaler := map[datasets.Scaling]string{datasets.Standard: "StandardScaler", datasets.MinMax: "MinMaxScaler"}[d.Scaling]
		imports = append(imports, "from sklearn.pipeline import make_pipeline", "from sklearn.preprocessing import "+scaler)
		model = fmt.Sprintf("make_pipeline(%s(), %s)", scaler, model)
	}
	return strings.Join(imports, "\n") + "\n\n" + definition + "model = " + model + ".fit(X, y)\n"
}
