package cli

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

const sixPoints = "a,b,label\n1,1,-1\n0,1,-1\n1,0,-1\n3,3,1\n4,3,1\n3,4,1\n"

type marginAnswer struct {
	Rows    []int `json:"support_rows"`
	Weights []float64
	Bias    *float64
	Width   *float64 `json:"margin_width"`
}

func TestFitReportsWAndBInTheFilesUnits(t *testing.T) {
	file := fileWith(t, sixPoints)
	for scale, width := range map[string]float64{"none": math.Sqrt(8), "standard": 2, "minmax": math.Sqrt(8) / 4} {
		a := parse[marginAnswer](t, succeed(t, "fit", file, "--kernel", "linear", "--scale", scale, "-C", "1000", "--json").stdout)
		got := append(a.Weights, *a.Bias, *a.Width)
		if !floats.EqualApprox(got, []float64{0.5, 0.5, -2, width}, 1e-3) || !slices.Equal(a.Rows, []int{1, 4}) {
			t.Errorf("%s: w, b and the width are %v, and the rows %v", scale, got, a.Rows)
		}
	}
	mentions(t, succeed(t, "fit", file, "--kernel", "linear", "--scale", "none", "-C", "1000").stdout, "1, 4", "(0.5, 0.5)", "-2;", "2.828")
}

func TestFitPrintsOnlyTheDigitsThatItsToleranceSupports(t *testing.T) {
	args := []string{"fit", "--n", "200", "--kernel", "linear", "--cv", "0"}
	exact := parse[marginAnswer](t, succeed(t, append(args, "--tol", "1e-9", "--json")...).stdout)
	mentions(t, succeed(t, args...).stdout, fmt.Sprintf("(%.3g, %.3g)", exact.Weights[0], exact.Weights[1]))
	mentions(t, succeed(t, append(args, "--tol", "1e-9")...).stdout, fmt.Sprintf("(%.6g, %.6g)", exact.Weights[0], exact.Weights[1]))
}

func TestFitPrintsTheObjectiveAsFarAsTheGapAllows(t *testing.T) {
	args := []string{"fit", "--data", "gap", "--n", "200", "--machine", "svr", "-C", "1", "--epsilon", "0.1", "--cv", "0"}
	exact := parse[struct {
		Objective float64 `json:"dual_objective"`
	}](t, succeed(t, append(args, "--tol", "1e-9", "--json")...).stdout)
	mentions(t, succeed(t, args...).stdout, fmt.Sprintf(" %.5g\n", exact.Objective))
	mentions(t, succeed(t, append(args, "--tol", "1e-9")...).stdout, fmt.Sprintf(" %.8g\n", exact.Objective))
}

func TestFitReportsOnlyTheMarginThatThereIs(t *testing.T) {
	// Two points at a distance of √(2 − 2k) in the feature space have a margin of just that width.
	a := parse[marginAnswer](t,
		succeed(t, "fit", fileWith(t, "x,label\n0,p\n1,q\n"), "--gamma", "1", "--scale", "none", "-C", "100", "--cv", "0", "--json").stdout)
	if a.Weights != nil || math.Abs(*a.Width-math.Sqrt(2-2/math.E)) > 1e-9 {
		t.Errorf("an RBF has the weights %v and the width %v", a.Weights, *a.Width)
	}
	a = parse[marginAnswer](t, succeed(t, "fit", "--data", "iris", "--kernel", "linear", "--json").stdout)
	if a.Weights != nil || a.Bias != nil || a.Width != nil || len(a.Rows) == 0 {
		t.Errorf("three classes give %+v", a)
	}
}
