package cli

import (
	"math"
	"slices"
	"strings"
	"testing"
)

const penguinsFile = "../../datasets/data/penguins.csv"

func TestAnApproximateModelIsSavedWhole(t *testing.T) {
	for _, method := range []string{"nystrom", "fourier"} {
		model := scratch(t, "model.json")
		fit := ask(t, "fit", penguinsFile, "--approx", method, "--approx-size", "15", "--cv", "0", "--save", model)
		if got := *ask(t, "predict", model, penguinsFile).Accuracy; got != fit.Train || got < 0.9 {
			t.Errorf("%s: the saved model gets %v, and the fit got %v", method, got, fit.Train)
		}
		mentions(t, contentOf(t, model), `"version":2`, `"approx":"`+method+`"`)
		refuses(t, 1, []string{"fit", "--data", "blobs", "--approx", method, "--save-libsvm", scratch(t, "model")}, "--approx none")
	}
}

func TestTheApproximateSamplesStillPredict(t *testing.T) {
	for name, right := range map[string]float64{"nystrom-v2.json": 259, "fourier-v2.json": 258} {
		if got := *ask(t, "predict", reference+"models/"+name, penguinsFile).Accuracy; math.Round(333*got) != right {
			t.Errorf("%s gets %v right, want %v", name, 333*got, right)
		}
	}
	cut := strings.Replace(contentOf(t, reference+"models/fourier-v2.json"), `"phases":[`, `"phases":[0,`, 1)
	refuses(t, 1, []string{"predict", fileWith(t, cut), penguinsFile}, "waves")
}

func TestRidgePassesItsLimitOnExplicitFeatures(t *testing.T) {
	args := []string{"fit", "--data", "wave", "--n", "10001"}
	refuses(t, 1, args, "--approx nystrom")
	got := parse[struct{ RMSE float64 }](t, succeed(t, slices.Concat(args, []string{"--approx", "nystrom", "--json"})...).stdout)
	if got.RMSE > 0.17 { // the noise is 0.15
		t.Errorf("RMSE %v", got.RMSE)
	}
}

func TestFeaturesMeasuresAnApproximation(t *testing.T) {
	relative := func(method, size string) float64 {
		return parse[struct {
			Error float64 `json:"relative_error"`
		}](t, succeed(t, "features", "--data", "moons", "--approx", method, "--approx-size", size, "--json").stdout).Error
	}
	if nystrom, few, many := relative("nystrom", "50"), relative("fourier", "50"), relative("fourier", "5000"); nystrom > 1e-4 || many > few/4 || many < few/40 {
		t.Errorf("errors %v by Nyström, and %v then %v by Fourier", nystrom, few, many)
	}
	refuses(t, 1, []string{"features", "--kernel", "poly", "--approx", "fourier"}, "kernel of x − z", "--approx nystrom")
}

func TestTheApproximatePaneStatesItsFinding(t *testing.T) {
	show := func(args ...string) string {
		return succeed(t, append([]string{"show", "--pane", "approximate", "--n", "30", "--size", "200x40"}, args...)...).stdout
	}
	mentions(t, show("--set", "method=fourier"), "With 8 Fourier features, K is off by")
	mentions(t, show("--kernel", "poly(degree=2)", "--set", "method=fourier"), "6 Nyström features already give K", "Fourier needs")
}
