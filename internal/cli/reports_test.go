package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
)

func housesFile(t *testing.T, area string) string {
	t.Helper()
	text := area + ",type,price\n"
	for i := range 40 {
		text += fmt.Sprintf("%g,%s,%g\n", 50+1.5*float64(i), []string{"flat", "house"}[i%2], 100.25+3.1*float64(i))
	}
	return fileWith(t, text)
}

func TestAModelOffersItsEncodingForFurtherFiles(t *testing.T) {
	legacy, modern, model := housesFile(t, "Fl\xe4che"), housesFile(t, "Fläche"), scratch(t, "model.json")
	succeed(t, "fit", legacy, "--encoding", "latin1", "--label", "type", "--test", modern, "--save", model)
	mentions(t, contentOf(t, model), `"version":3`, `"encoding":"windows-1252"`)
	refuses(t, 1, []string{"predict", model, legacy}, "--encoding windows-1252")
	succeed(t, "fit", legacy, "--encoding", "latin1", "--label", "type", "--test", legacy)
	if a, b := succeed(t, "predict", model, legacy, "--encoding", "latin1"), succeed(t, "predict", model, modern); a != b {
		t.Errorf("%+v differs from %+v", a, b)
	}
	refuses(t, 1, []string{"predict", fileWith(t, strings.Replace(contentOf(t, model), "windows-1252", "nothing", 1)), legacy}, "damaged")
	succeed(t, "fit", modern, "--encoding", "utf-8", "--label", "type", "--save", model)
	mentions(t, contentOf(t, model), `"version":3`)
}

func TestOnlyARisingEdgeOfTheGridIsNoted(t *testing.T) {
	for _, c := range []struct {
		kernels []string
		name    engine.Score
		scores  [][]float64
		want    []analysis.Edge
	}{
		{[]string{"linear"}, engine.Accuracy, [][]float64{{0.5, 0.6, 0.7}}, []analysis.Edge{{Param: "C", Largest: true}}},
		{[]string{"linear"}, engine.RMSE, [][]float64{{0.5, 0.6, 0.7}}, []analysis.Edge{{Param: "C", Largest: false}}},
		{[]string{"linear"}, engine.Accuracy, [][]float64{{0.5, 0.7, 0.6}}, nil},
		{[]string{"linear"}, engine.Accuracy, [][]float64{{0.7, 0.7}}, nil},
		{[]string{"rbf(gamma=1)", "rbf(gamma=2)"}, engine.Accuracy,
			[][]float64{{0.5, 0.9, 0.5}, {0.5, 0.6, 0.5}}, []analysis.Edge{{Param: "gamma", Largest: false}}},
		{[]string{"poly(degree=1)", "poly(degree=2)"}, engine.Accuracy, [][]float64{{0.5, 0.9, 0.5}, {0.5, 0.6, 0.5}}, nil},
	} {
		tuning := &analysis.Tuning{Adopted: experiment.Default(), Cells: make([][]engine.Cell, len(c.kernels))}
		for i, spec := range c.kernels {
			for j, score := range c.scores[i] {
				tuning.Cells[i] = append(tuning.Cells[i],
					engine.Cell{Kernel: experiment.Kernel(spec), C: float64(j + 1), ScoreName: c.name, Score: score})
			}
		}
		row, column := engine.Best(tuning.Cells)
		tuning.Chosen = tuning.Cells[row][column]
		if got := tuning.Edges(); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
	straight := succeed(t, "tune", housesFile(t, "area"), "--machine", "ridge", "--kernel", "linear", "--nested=false")
	mentions(t, straight.stdout, "lambda is the grid's smallest, and a smaller one may be better")
}

func TestAFigureNamesItsSampleAndItsTarget(t *testing.T) {
	figure := func(args ...string) string {
		out := scratch(t, "figure.svg")
		succeed(t, append([]string{"show", housesFile(t, "area"), "--label", "price", "--machine", "ridge", "--out", out}, args...)...)
		return svgText(contentOf(t, out))
	}
	mentions(t, figure("--pane", "score", "--n", "25"), "a sample of 25 of the 40 rows", "Residuals of price", "true − predicted price")
	for _, args := range [][]string{{"--pane", "score"}, {"--pane", "rank", "--n", "25"}} {
		if text := figure(args...); strings.Contains(text, "Made from a sample") {
			t.Errorf("%q: %s", args, text)
		}
	}
}

func TestPredictSetsItsAccuracyBesideTheBaseline(t *testing.T) {
	model := scratch(t, "model.json")
	even := fileWith(t, "x,class\n-2,a\n-1,a\n1,b\n2,b\n")
	succeed(t, "fit", even, "--kernel", "linear", "--save", model)
	if got := succeed(t, "predict", model, even).stderr; !strings.HasSuffix(got, "majority baseline: 50.0%\n") {
		t.Errorf("even classes: %q", got)
	}
	uneven := fileWith(t, "x,class\n"+strings.Repeat("-2,a\n", 8)+"-1,b\n2,b\n")
	mentions(t, succeed(t, "predict", model, uneven).stderr,
		"accuracy: 90.0% of 10 labelled rows\n", "baseline: 80.0%", "balanced accuracy is 75.0%")
	got := parse[struct {
		Baseline float64
		Balanced float64 `json:"balanced_accuracy"`
	}](t, succeed(t, "predict", model, uneven, "--json").stdout)
	if math.Abs(got.Baseline-0.8)+math.Abs(got.Balanced-0.75) > 1e-12 {
		t.Errorf("%+v", got)
	}
}
