package cli

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestXORCornersAreSolvedExactly(t *testing.T) {
	model := scratch(t, "model")
	succeed(t, "fit", awkward+"xor4.svm", "--kernel", "poly(degree=2)", "--tol", "1e-12", "--save", model)
	saved := parse[struct {
		Coefficients [][]float64
		Bias         []float64
	}](t, contentOf(t, model))
	if len(saved.Coefficients[0]) != 4 || math.Abs(saved.Bias[0]) > 1e-10 ||
		slices.ContainsFunc(saved.Coefficients[0], func(c float64) bool { return math.Abs(math.Abs(c)-0.125) > 1e-10 }) {
		t.Errorf("model = %+v", saved)
	}
	if f := *ask(t, "predict", model, fileWith(t, "1 1:3 2:-0.5\n")).Decisions[0]; math.Abs(f+1.5) > 1e-9 {
		t.Errorf("f(3, -0.5) = %g, not x1·x2", f)
	}
}

func TestUnscaledColumnsGiveAnOptimumOrSaySo(t *testing.T) {
	for _, kernel := range []string{"linear", "poly(degree=2)"} {
		a := ask(t, "fit", awkward+"unscaled.svm", "--kernel", kernel, "--cv", "0")
		if !a.Converged {
			mentions(t, a.warnings(), "not converged")
		} else if *a.Objective < -6 || *a.Gap > 0.01 {
			t.Errorf("%s converged to %g with a gap of %g", kernel, *a.Objective, *a.Gap)
		}
		mentions(t, a.warnings(), `"x2"`, "--scale standard")
	}
}

func TestTimestampsFitAsIfCentred(t *testing.T) {
	far := ask(t, "fit", awkward+"timestamps.svm", "--gamma", "0.5")
	near := ask(t, "fit", fileWith(t, "1 1:0\n1 1:1\n-1 1:3\n-1 1:4\n"), "--gamma", "0.5")
	if far.Train != 1 || *far.Objective != *near.Objective || far.Support != near.Support {
		t.Errorf("accuracy %g, objective %g against %g", far.Train, *far.Objective, *near.Objective)
	}
}

func TestOverflowIsAnErrorOnlyPastFloat64(t *testing.T) {
	if a := ask(t, "fit", awkward+"overflow.svm", "--kernel", "poly(degree=6)"); a.Objective == nil || a.Gap == nil {
		t.Errorf("degree 6 gives %+v", a)
	}
	refuses(t, 1, []string{"fit", awkward + "overflow.svm", "--kernel", "poly(degree=50)"}, "scale", "degree")
}

func TestIndefiniteKernelIsFittedWithAWarning(t *testing.T) {
	args := []string{awkward + "indefinite.svm", "--kernel", "sigmoid(gamma=1, coef0=0)"}
	if e := ask(t, append([]string{"spectrum"}, args...)...).Eigenvalues; math.Abs(e[0]-1.852) > 1e-3 || math.Abs(e[1]+0.0909) > 1e-4 {
		t.Errorf("eigenvalues %v", e)
	}
	mentions(t, succeed(t, append([]string{"fit"}, args...)...).stderr, "not convex")
}

func TestTwinsAreBoundedAndExplained(t *testing.T) {
	a := ask(t, "fit", awkward+"twins.svm", "--kernel", "linear", "-C", "1000")
	if a.Train != 0.75 || a.Bounded != 2 {
		t.Errorf("accuracy %g with %d bounded", a.Train, a.Bounded)
	}
	mentions(t, a.warnings(), "line 1 and line 2 are the same point")
}

func TestFilesWithoutClassesHaveOnlyASpectrum(t *testing.T) {
	for name, cause := range map[string]string{"one-class.svm": "two classes", "measured-label.svm": "measurement"} {
		refuses(t, 1, []string{"fit", awkward + name, "--machine", "svc"}, cause, "--label")
		refuses(t, 1, []string{"tune", awkward + name, "--machine", "svc"}, cause, "--label")
		spectrum, rank := ask(t, "spectrum", awkward+name, "--kernel", "linear"), ask(t, "rank", awkward+name, "--kernel", "linear")
		if spectrum.Rank != 1 || !slices.Equal(rank.Curves[0].Ranks, []int{1}) {
			t.Errorf("%s: ranks %d and %v", name, spectrum.Rank, rank.Curves)
		}
	}
}

func TestTinyClassIsNamed(t *testing.T) {
	a := ask(t, "fit", awkward+"tiny-class.svm", "--cv", "5")
	if mentions(t, a.warnings(), `class "2" has one row`); *a.CV != 0.8 {
		t.Errorf("CV accuracy %g", *a.CV)
	}
}

func TestImbalanceIsShownAndCanBeWeighted(t *testing.T) {
	o := succeed(t, "fit", awkward+"imbalanced.svm")
	mentions(t, o.stdout, "90.0% of 10 rows (majority baseline 90.0%)")
	mentions(t, o.stderr, `"1" is never predicted`, "--balanced")
	if a := ask(t, "fit", awkward+"imbalanced.svm", "--balanced", "--cv", "0"); *a.Confusion.Recall[1] != 1 {
		t.Errorf("confusion with weights: %v", a.Confusion.Matrix)
	}
}

func TestTiesGoToTheEarliestClassInAnyRowOrder(t *testing.T) {
	origin, model := fileWith(t, "3 1:0 2:0 3:0\n"), scratch(t, "model")
	for file, want := range map[string]string{
		awkward + "tie.svm":                     "1\n",
		fileWith(t, "3 3:1\n2 2:1\n1 1:1\n"):    "1\n",
		fileWith(t, "10 1:1\n9 2:1\n100 3:1\n"): "9\n",
	} {
		succeed(t, "fit", file, "--kernel", "linear", "--save", model)
		if got := succeed(t, "predict", model, origin).stdout; got != want {
			t.Errorf("%q gives %q, want %q", contentOf(t, file), got, want)
		}
	}
}

func TestConstantColumnGivesAModestGamma(t *testing.T) {
	if a := ask(t, "fit", awkward+"constant.csv", "--scale", "standard"); a.Kernel != "rbf(gamma=0.5)" || a.Objective == nil {
		t.Errorf("kernel %s, objective %v", a.Kernel, a.Objective)
	}
}

func TestEveryCommandReportsADroppedRow(t *testing.T) {
	for _, command := range []string{"fit", "rank", "spectrum", "features", "tune"} {
		a := ask(t, command, awkward+"nan.svm", "--missing", "drop")
		if mentions(t, a.warnings(), "line 2"); a.N != 3 || a.Dropped != 1 {
			t.Errorf("%s: %d rows, %d dropped", command, a.N, a.Dropped)
		}
	}
}

func TestLIBSVMWithoutColonsIsATable(t *testing.T) {
	if a := ask(t, "fit", awkward+"no-colons.svm", "--label", "1"); a.Features != 2 || !slices.Equal(a.Classes, []string{"-1", "1"}) {
		t.Errorf("%d features, classes %v", a.Features, a.Classes)
	}
}

func TestHugeIndexIsRefused(t *testing.T) {
	for _, command := range []string{"fit", "rank", "spectrum", "features", "tune"} {
		refuses(t, 1, []string{command, awkward + "huge-index.svm"}, "2000000000", "limit of 5000000")
	}
}

func TestSpreadsheetExportNeedsNoFlags(t *testing.T) {
	a := ask(t, "fit", awkward+"spreadsheet.csv")
	if a.N != 8 || a.Features != 2 || a.Dropped != 0 || !slices.Equal(a.Classes, []string{"A", "B", "a"}) {
		t.Errorf("%+v", a)
	}
	mentions(t, a.warnings(), "differ only in case")
	mentions(t, strings.Join(a.Notes, "\n"), `"id"`, "filled 1 missing number")
}
