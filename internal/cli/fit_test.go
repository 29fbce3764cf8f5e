package cli

import (
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kernellab/internal/analysis"
)

func TestPenguinsNeedNoFlags(t *testing.T) {
	a := ask(t, "fit", realSets+"penguins.csv")
	if *a.Label != "species" || a.N != 344 || a.Dropped != 0 || a.Scaling != "standard" || a.Folds != 5 || *a.CV < 0.97 || a.Test != nil {
		t.Errorf("%+v", a)
	}
	lines := strings.Split(contentOf(t, realSets+"penguins.csv"), "\n")
	if want := math.Round((1 - *a.CV) * 344); len(a.Misclassified) != int(want) {
		t.Errorf("%d rows are listed for %g mistakes", len(a.Misclassified), want)
	}
	for _, m := range a.Misclassified {
		mentions(t, lines[m.Line-1], m.Label)
	}
	mentions(t, succeed(t, "fit", realSets+"penguins.csv").stdout, "species", "standard", "exp(−0.151 ‖x−z‖²)", "width 6.636", "sigma 1.822",
		"5-fold CV", "majority baseline 44.2%", "free", "Duality gap", "proved", "recall")
}

func TestFitsMatchTheReference(t *testing.T) {
	expected := parse[struct {
		Fits []struct {
			answer
			Data, Scale string
			TestFile    string `json:"test"`
			C           float64
			First       []float64 `json:"first_decision_values"`
		}
	}](t, contentOf(t, reference+"reference/expected.json"))
	if len(expected.Fits) == 0 {
		t.Fatal("no reference fits")
	}
	for _, want := range expected.Fits {
		t.Run(want.Data+" "+want.Kernel, func(t *testing.T) {
			file, model := reference+want.Data, scratch(t, "model")
			if want.Data == "data/digits.csv" {
				file += ".gz"
			} else if path.Dir(want.Data) == "data" {
				file = realSets + path.Base(want.Data)
			}
			args := []string{"fit", file, "--kernel", want.Kernel, "-C", fmt.Sprint(want.C), "--scale", want.Scale, "--cv", "0", "--save", model}
			if want.TestFile != "" {
				args = append(args, "--test", reference+want.TestFile)
			}
			got := ask(t, args...)
			if !got.Converged || !slices.Equal(got.Classes, want.Classes) || math.Abs(got.Train-want.Train)*float64(got.N) > 1.01 ||
				want.Test != nil && math.Abs(*got.Test-*want.Test)*300 > 1.01 ||
				want.Objective != nil && math.Abs(*got.Objective / *want.Objective - 1) > 1e-4 {
				t.Errorf("got %+v", got)
			}
			predicted := ask(t, "predict", model, file)
			if *predicted.Accuracy != got.Train {
				t.Errorf("the saved model scores %g, and the fitted one %g", *predicted.Accuracy, got.Train)
			}
			for i, f := range want.First {
				if math.Abs(*predicted.Decisions[i]-f) > 0.01 {
					t.Errorf("decision value %d is %g, want %g", i, *predicted.Decisions[i], f)
				}
			}
		})
	}
}

func TestWhatIsHeldOut(t *testing.T) {
	large := fileWith(t, "x,class\n"+strings.Repeat("0,a\n1,b\n", analysis.MostCrossedRows/2+1))
	for _, c := range []struct {
		args  []string
		test  bool
		folds int
	}{
		{[]string{"--data", "rings"}, true, 0},
		{[]string{"--data", "rings", "--cv", "3"}, true, 3},
		{[]string{"--data", "iris"}, false, 5},
		{[]string{"--data", "iris", "--cv", "0"}, false, 0},
		{[]string{"--data", "iris", "--test", realSets + "iris.csv"}, true, 0},
		{[]string{awkward + "xor4.svm"}, false, 2},
		{[]string{large}, false, 1},
	} {
		if a := ask(t, append([]string{"fit"}, c.args...)...); (a.Test != nil) != c.test || (a.CV != nil) != (c.folds > 0) || a.Folds != c.folds {
			t.Errorf("%q: test %v, CV %v over %d folds", c.args, a.Test, a.CV, a.Folds)
		}
	}
	mentions(t, succeed(t, "fit", large, "--json").stdout, `"scored_on": "split"`, `"score_interval": [`)
}

func TestTestFileIsMatchedByName(t *testing.T) {
	train := fileWith(t, "kind,u,v\na,0,5\na,1,6\nb,9,5\nb,10,6\n")
	test := fileWith(t, "v,u,kind\n5,0,a\n5,,a\n6,10,a\n5,9,c\n5,9,\n")
	a := ask(t, "fit", train, "--label", "1", "--test", test, "--kernel", "linear", "--missing", "drop")
	if got := fmt.Sprint(a.Confusion.Classes, a.Confusion.Matrix,
		a.Misclassified); got != "[a b c] [[1 1 0] [0 0 0] [0 1 0]] [{4 a b} {5 c b}]" || a.Confusion.Recall[1] != nil {
		t.Error(got, a.Confusion.Recall)
	}
	mentions(t, a.warnings(), "line 3", "line 5", "line 6")
	refuses(t, 1, []string{"fit", train, "--label", "1", "--test", fileWith(t, "u,v\n1,2\n")}, "no complete row with a label")
}

func TestTextListsOnlyTheFirstMistakes(t *testing.T) {
	args := []string{"fit", "--data", "rings", "--kernel", "linear"}
	text, all := succeed(t, args...).stdout, len(ask(t, args...).Misclassified)
	if mentions(t, text, fmt.Sprintf("and %d more", all-20)); strings.Count(text, "\n  row ") != 20 {
		t.Error(text)
	}
}

func TestPredictKeepsALineForEachRow(t *testing.T) {
	model := scratch(t, "model")
	succeed(t, "fit", fileWith(t, "u,v,kind\n0,5,a\n1,6,a\n9,5,b\n10,6,b\n"), "--missing", "drop", "--save", model)
	rows := fileWith(t, "note,v,u\nx,5,0\ny,5,?\nz,6,10\n")
	if o := succeed(t, "predict", model, rows); o.stdout != "a\nNA\nb\n" || !strings.Contains(o.stderr, "line 3") {
		t.Errorf("%+v", o)
	}
	if a := ask(t, "predict", model, rows); a.Labels[1] != nil || a.Decisions[1] != nil || *a.Decisions[2] <= 0 || a.Accuracy != nil {
		t.Errorf("%+v", a)
	}
	mentions(t, succeed(t, "predict", model, fileWith(t, "u,v,kind\n0,5,a\n0,5,b\n")).stderr, "accuracy: 50.0% of 2")
	refuses(t, 1, []string{"predict", model, fileWith(t, "u,w\n1,2\n")}, "lacks", "v")
	refuses(t, 1, []string{"predict", rows, model}, "data.csv: this is not a model")
}

func TestALIBSVMModelIsCheckedBeforeTheFit(t *testing.T) {
	file := fileWith(t, "1 1:1\n1 1:2\n2 1:5\n2 1:6\n")
	t.Chdir(filepath.Dir(file))
	refuses(t, 1, []string{"fit", "--data", "iris", "--save", "m", "--save-libsvm", "l"}, "--scale none", `"setosa"`)
	if _, err := os.Stat("m"); err == nil {
		t.Error("a refused command wrote a file")
	}
	succeed(t, "fit", file, "--save-libsvm", "m")
	if got := succeed(t, "predict", "m", file).stdout; got != "1\n1\n2\n2\n" {
		t.Errorf("the LIBSVM model predicts %q", got)
	}
}

func TestASmallFitHasTheDigitsOfOneByHand(t *testing.T) {
	report := succeed(t, "fit", "--data", "hand", "--kernel", "linear", "-C", "10").stdout
	mentions(t, report, "(0.5, 0.5)", " -2; ", "2.82843")
}
