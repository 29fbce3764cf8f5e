package lesson

import (
	"math"
	"slices"
	"strings"
	"testing"

	"kernellab/internal/analysis"
)

func readFigure(t *testing.T, lesson, step, token string) (reading, error) {
	t.Helper()
	steps := must(Builtin())(t).Find(lesson).Steps
	s := steps[slices.IndexFunc(steps, func(s *Step) bool { return s.ID == step })]
	return must(parsePlaceholder(place{}, token))(t).read(t.Context(), analysis.NewWorkspace(), s.Setup)
}

// TestTheCardsArithmeticIsTheLabs checks the numbers that cards work out by hand, or state in words.
func TestTheCardsArithmeticIsTheLabs(t *testing.T) {
	for _, tc := range []struct {
		lesson, step, figure string
		want, within         float64
	}{
		{"bumps", "space", "{k -0.5,0.5}", 0.5, 1e-6},
		{"bumps", "space", "{f 1.5}", 2*0.0625 - 2*0.5, 1e-6}, // f = 2A − 2B
		{"bumps", "norm", "{norm}", 2, 1e-6},
		{"bumps", "predict-extra", "{f 0.5 --edits move:1,-0.5,1/move:2,0.5,-1/point:-2.4,-0.8/point:2.4,0.8}", -1, 1e-6},
		{"bumps", "representer", "{f -0.5}", 0, 1e-6},
		{"bumps", "representer", "{f 0.5}", 0, 1e-6},
		{"bumps", "representer", "{f 50}", 0, 1e-6}, // b = 0, so this f is in the space
		{"ridge", "by-hand", "{f -0.5}", 0.25, 1e-6},
		{"ridge", "share", "{min_eigenvalue}", 0.5, 1e-6},
		{"ridge", "share", "{f -0.5 --lambda 0.5}", 0.5, 1e-6},
		{"ridge", "fit", "{rmse --n 600 --gamma 0.5 --lambda 0.1}", 0.3, 0.02}, // the noise alone
		{"ridge", "robust", "{rmse --n 600 --machine svr -C 2}", 0.1, 0.02},    // no outliers are held out
		{"gp", "by-hand", "{k -2.5,-1.5}", 0.6, 1e-6},
		{"gp", "by-hand", "{std -1.5}", 0.8, 1e-4},
		{"gp", "predict-future", "{f 1993}", figureValue(t, "gp", "predict-future", "{f 3000}"), 0.1},
		{"gp", "predict-heights", "{std 0 --edits move:1,-2.5,1/move:2,-1.7,-0.8/move:3,1.7,0.8/move:4,2.5,-1}",
			figureValue(t, "gp", "predict-heights", "{std 0}"), 1e-9},
		{"unlabelled", "pca", "{component_split}", 1, 0},
		{"unlabelled", "count", "{component_share --set component=6}", 0, 1e-9},
		{"unlabelled", "count", "{rank}", 6, 0},
		{"unlabelled", "nu", "{n}", 100, 0},
	} {
		if got := figureValue(t, tc.lesson, tc.step, tc.figure); !(math.Abs(got-tc.want) <= tc.within) {
			t.Errorf("%s.%s: %s = %v, want %v", tc.lesson, tc.step, tc.figure, got, tc.want)
		}
	}
}

func figureValue(t *testing.T, lesson, step, token string) float64 {
	t.Helper()
	return must(readFigure(t, lesson, step, token))(t).value
}

func TestFunctionFiguresSayWhatTheyNeed(t *testing.T) {
	for figure, want := range map[string]string{
		"{f 1}":                                `needs 2 numbers, and "1" has 1`,
		"{k 1,2}":                              "this figure needs 4",
		"{f a,b}":                              `"a"`,
		"{norm --data wine}":                   "one f",
		"{component_split --data wine}":        "two classes",
		"{component_share --set component=40}": "from 1 to 8",
	} {
		if _, err := readFigure(t, "unlabelled", "pca", figure); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", figure, err, want)
		}
	}
}
