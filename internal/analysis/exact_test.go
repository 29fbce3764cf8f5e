package analysis_test

import (
	"fmt"
	"testing"

	"kernellab/internal/analysis"
)

func TestTheSolverAndTheBumpsEndOnTheSameBias(t *testing.T) {
	for _, data := range []string{"moons", "rings", "xor", "spirals"} {
		e, w := parse(t, "--data "+data), analysis.NewWorkspace()
		last, err := w.Dual(t.Context(), e, analysis.LastStep)
		if err != nil {
			t.Fatal(err)
		}
		bumps, err := w.Bumps(t.Context(), e, analysis.Line{}, -1, 7)
		if err != nil {
			t.Fatal(err)
		}
		if a, b := fmt.Sprintf("%.3g", last.Bias), fmt.Sprintf("%.3g", bumps.Fit.Model.Bias[0]); a != b {
			t.Errorf("%s: the solver ends at b = %s, and the bumps have %s", data, a, b)
		}
	}
}
