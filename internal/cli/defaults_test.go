package cli

import (
	"slices"
	"testing"
)

// predicted saves a model of a file and returns its labels for another.
func predicted(t *testing.T, save, file, other string, flags ...string) string {
	t.Helper()
	model := scratch(t, "model")
	succeed(t, append([]string{"fit", awkward + file, save, model}, flags...)...)
	return succeed(t, "predict", model, awkward+other).stdout
}

func TestAColumnConstantUpToRoundingIsNotBlownUp(t *testing.T) {
	for _, scale := range []string{"auto", "minmax"} {
		if a := ask(t, "fit", awkward+"near-constant.csv", "--test", awkward+"near-constant-new.csv", "--scale", scale); *a.Test != 1 {
			t.Errorf("%s: held out %v", scale, *a.Test)
		}
	}
}

func TestFillingGivesEveryRowALabel(t *testing.T) {
	if got := predicted(t, "--save", "gap-train.csv", "gap-test.csv"); got != "1\n1\n0\n0\n" {
		t.Errorf("%q", got)
	}
	model := scratch(t, "model")
	succeed(t, "fit", awkward+"gap-train.csv", "--missing", "drop", "--save", model)
	mentions(t, succeed(t, "predict", model, awkward+"gap-test.csv").stderr, "cannot score 2 rows")
	if a := askScores(t, "tune", awkward+"gap-train.csv", "--missing", "fill", "--kernel", "linear", "--scale", "none"); *a.Nested < 0.9 {
		t.Errorf("nested %v", *a.Nested)
	}
}

func TestTinyUnitsAreNoTie(t *testing.T) {
	for _, save := range []string{"--save", "--save-libsvm"} {
		if got := predicted(t, save, "tiny-units.svm", "tiny-units.svm", "--kernel", "poly(degree=3, coef0=0)"); got != "-1\n1\n" {
			t.Errorf("%s: %q", save, got)
		}
	}
}

func TestABareLabelIsTheOrigin(t *testing.T) {
	for _, save := range []string{"--save", "--save-libsvm"} {
		if got := predicted(t, save, "bare-labels.svm", "bare-labels-new.svm", "--kernel", "linear", "-C", "10"); got != "-1\n-1\n" {
			t.Errorf("%s: %q", save, got)
		}
	}
}

func TestANewIndexWasZeroInTraining(t *testing.T) {
	// The new coordinate takes the row far from every support vector, so the bias decides, as it does for svm-predict.
	for _, save := range []string{"--save", "--save-libsvm"} {
		if got := predicted(t, save, "new-index.svm", "new-index-new.svm", "-C", "10"); got != "1\n" {
			t.Errorf("%s: %q", save, got)
		}
	}
	a := ask(t, "fit", awkward+"new-index.svm", "-C", "10", "--test", awkward+"new-index-new.svm")
	if !slices.Equal(a.Confusion.Matrix[0], []int{0, 1}) {
		t.Errorf("--test gives %v", a.Confusion.Matrix)
	}
}
