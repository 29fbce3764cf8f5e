package cli

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kernellab/engine"
)

const penguinsFile = "../../datasets/data/penguins.csv"

func TestAnApproximateModelIsSavedWhole(t *testing.T) {
	for _, method := range []string{"nystrom", "fourier", "neurons"} {
		model := scratch(t, "model.json")
		fit := ask(t, "fit", penguinsFile, "--approx", method, "--approx-size", "15", "--cv", "0", "--save", model)
		if got := *ask(t, "predict", model, penguinsFile).Accuracy; got != fit.Train || got < 0.9 {
			t.Errorf("%s: the saved model gets %v, and the fit got %v", method, got, fit.Train)
		}
		mentions(t, contentOf(t, model), `"version":3`, `"approx":"`+method+`"`)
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
	refuses(t, 1, slices.Concat(args, []string{"--approx", "none"}), "10000 points", "leave out --approx")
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
	if nystrom, few, many := relative("nystrom", "50"), relative("fourier", "50"), relative("fourier", "5000"); nystrom > 1e-4 ||
		many > few/4 || many < few/40 {
		t.Errorf("errors %v by Nyström, and %v then %v by Fourier", nystrom, few, many)
	}
	refuses(t, 1, []string{"features", "--kernel", "poly", "--approx", "fourier"}, "only for the kernel rbf", "--approx nystrom")
}

func TestTheApproximatePaneStatesItsFinding(t *testing.T) {
	show := func(args ...string) string {
		return succeed(t, append([]string{"show", "--pane", "approximate", "--n", "30", "--size", "200x40"}, args...)...).stdout
	}
	mentions(t, show("--set", "method=fourier"), "With 8 Fourier features, K is off by")
	mentions(t, show("--kernel", "poly(degree=2)", "--set", "method=fourier"),
		"6 Nyström features already give K", "Fourier features only for")
}

func TestTooManyFeaturesAreRefusedWithTheLargestSizeThatFits(t *testing.T) {
	run := func(size int, args ...string) outcome {
		s := testSession("")
		s.client = engine.NewPool(engine.PoolOptions{JobBytes: 2 << 20}).Client()
		return s.capture(t, append(args, "--n", "3000", "--gamma", "50", "--approx-size", strconv.Itoa(size))...)
	}
	for _, args := range [][]string{
		{"fit", "--data", "moons", "--approx", "nystrom"},
		{"fit", "--data", "moons", "--approx", "fourier"},
		{"fit", "--data", "surface", "--approx", "nystrom"},
		{"fit", "--data", "surface", "--approx", "fourier"},
	} {
		refused := run(5000, args...)
		_, named, _ := strings.Cut(strings.TrimSpace(refused.stderr), "at most --approx-size ")
		largest, err := strconv.Atoi(named)
		if err != nil {
			t.Fatalf("%q: %+v", args, refused)
		}
		if fits, over := run(largest, args...), run(largest+1, args...); fits.status != 0 || over.status != 1 {
			t.Errorf("%q: size %d gives %q, and one more gives %q", args, largest, fits.stderr, over.stderr)
		}
		args[0] = "tune"
		mentions(t, run(largest+1, args...).stderr, "at most --approx-size "+named)
	}
}

func TestAFitOnTooFewFeaturesWarns(t *testing.T) {
	for _, command := range []string{"fit", "tune"} {
		args := []string{command, "--data", "moons", "--n", "30", "--approx", "nystrom", "--approx-size"}
		if command == "tune" {
			args = slices.Insert(args, 1, "--nested=false", "--cv=2")
		}
		few := succeed(t, append(args, "3")...)
		mentions(t, few.stdout, "Error in K")
		mentions(t, few.stderr, "with 3 Nyström features K is off by", "raise --approx-size, such as to 12")
		enough := succeed(t, append(args, "30", "--json")...)
		got := parse[struct {
			Error *float64 `json:"approx_error"`
		}](t, enough.stdout).Error
		if got == nil || *got > 1e-6 || strings.Contains(enough.stderr, "off by") {
			t.Errorf("%s with a feature for each point: %+v", command, enough)
		}
	}
	if exact := succeed(t, "fit", "--json").stdout; strings.Contains(exact, "approx_error") {
		t.Errorf("an exact fit has an error in K: %s", exact)
	}
}

func TestASavedLogisticModelGivesProbabilitiesUnasked(t *testing.T) {
	for _, method := range []string{"none", "neurons"} {
		model := scratch(t, "model.json")
		fit := ask(t, "fit", penguinsFile, "--machine", "logistic", "--approx", method, "--cv", "0", "--save", model)
		if got := *ask(t, "predict", model, penguinsFile).Accuracy; got != fit.Train || got < 0.95 {
			t.Errorf("%s: the saved model gets %v, and the fit got %v", method, got, fit.Train)
		}
		mentions(t, succeed(t, "predict", model, penguinsFile, "--probability").stdout, "p(Gentoo)")
	}
}
