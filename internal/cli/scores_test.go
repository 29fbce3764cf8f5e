package cli

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/anmitsu/go-shlex"
)

const (
	rare     = reference + "reference/rare.csv"
	rareTest = reference + "reference/rare-test.csv"
)

// scores has the JSON fields that say how good a model is.
type scores struct {
	Score, Command, Kernel string
	C                      float64
	Warnings, Classes      []string
	AUC                    float64
	Balanced               float64  `json:"balanced_accuracy"`
	CVScore                float64  `json:"cv_score"`
	CVAccuracy             float64  `json:"cv_accuracy"`
	Spread                 float64  `json:"cv_std"`
	Folds                  int      `json:"cv_folds"`
	Nested                 *float64 `json:"nested_score"`
	Test                   *float64 `json:"test_score"`
	Best                   *scores
	Grid                   []scores
	Labels                 []*string
	Decisions              []float64 `json:"decision_values"`
	Probabilities          [][]float64
}

func askScores(t *testing.T, args ...string) scores {
	t.Helper()
	return parse[scores](t, succeed(t, append(args, "--json")...).stdout)
}

// adopted runs tune's "Adopt it with" command.
func adopted(t *testing.T, tuned scores, more ...string) scores {
	t.Helper()
	args, err := shlex.Split(tuned.Command, true)
	if err != nil {
		t.Fatal(err)
	}
	return askScores(t, append(args[1:], more...)...)
}

func TestScoresMatchTheReference(t *testing.T) {
	cases := parse[struct {
		Scores []struct {
			Data, Test, Kernel, Scale string
			C, AUC                    float64
			Balanced                  float64 `json:"balanced_accuracy"`
		}
	}](t, contentOf(t, reference+"reference/machines.json")).Scores
	if len(cases) == 0 {
		t.Fatal("the reference has no scores")
	}
	for _, want := range cases {
		got := askScores(t, "fit", reference+want.Data, "--test", reference+want.Test,
			"--kernel", want.Kernel, "-C", fmt.Sprint(want.C), "--scale", want.Scale)
		// The solver's tolerance may swap a few of the pairs of rows that the AUC counts.
		if math.Abs(got.AUC-want.AUC) > 5e-4 || math.Abs(got.Balanced-want.Balanced) > 1e-12 {
			t.Errorf("AUC %v and balanced accuracy %v, want %+v", got.AUC, got.Balanced, want)
		}
	}
}

func TestARareClassIsFoundAndTheModelKept(t *testing.T) {
	model := scratch(t, "model.json")
	tuned := askScores(t, "tune", rare, "--balanced", "--test", rareTest, "--save", model)
	if tuned.Score != "balanced" || math.Abs(tuned.Best.CVScore-0.8) > 0.06 || tuned.Best.Spread <= 0 || tuned.Nested != nil {
		t.Errorf("%s: %+v, nested %v", tuned.Score, tuned.Best, tuned.Nested)
	}
	fitted := adopted(t, tuned)
	if fitted.Balanced != tuned.Best.CVScore || fitted.CVAccuracy != tuned.Best.CVAccuracy {
		t.Errorf("the cell has %+v, and its command %+v", tuned.Best, fitted)
	}
	same := scratch(t, "same.json")
	if tested := adopted(t, tuned, "--test", rareTest, "--save", same); tested.Balanced != *tuned.Test ||
		contentOf(t, same) != contentOf(t, model) {
		t.Errorf("tune's model scores %v, and fit's %v", *tuned.Test, tested.Balanced)
	}
}

func TestAnyCellScoresAsItsOwnFit(t *testing.T) {
	for _, flags := range [][]string{
		{rare, "--n", "100", "--score", "auc"},
		{"--data", "iris", "--n", "60", "--score", "auc", "--kernel", "poly"},
		{"--data", "penguins", "--n", "60", "--balanced", "--missing", "fill", "--group", "island"},
	} {
		tuned := askScores(t, append([]string{"tune", "--nested=false"}, flags...)...)
		if got := adopted(t, tuned); got.Score != tuned.Score || got.CVScore != tuned.Best.CVScore || got.Spread != tuned.Best.Spread {
			t.Errorf("%s gives %+v, and the cell %+v", tuned.Command, got, tuned.Best)
		}
		cell := tuned.Grid[13]
		if got := askScores(t, slices.Concat([]string{"fit"}, flags,
			[]string{"--kernel", cell.Kernel, "-C", fmt.Sprint(cell.C)})...); got.CVScore != cell.CVScore {
			t.Errorf("%+v, and its fit %+v", cell, got)
		}
	}
}

func TestNestingTakesTheLuckOutOfASearch(t *testing.T) {
	random, flattery := rand.New(rand.NewPCG(1, 2)), 0.0
	const tables = 4
	for range tables {
		noise := "a,b,c,label\n"
		for i := range 30 {
			noise += fmt.Sprintf("%.3f,%.3f,%.3f,c%d\n", random.NormFloat64(), random.NormFloat64(), random.NormFloat64(), i%2)
		}
		tuned := askScores(t, "tune", fileWith(t, noise), "--cv", "3")
		flattery += (tuned.Best.CVScore - *tuned.Nested) / tables
	}
	if flattery < 0.05 {
		t.Errorf("on noise the best cell is only %.3f above the nested score", flattery)
	}
	mentions(t, succeed(t, "tune", awkward+"tiny-class.svm").stderr, "no nested score", "too few rows")
	refuses(t, 1, []string{"tune", awkward + "tiny-class.svm", "--nested"}, "too few rows")
	mentions(t, succeed(t, "tune", "--n", "30").stdout, "Nested CV", "Held out", "95% interval")
	mentions(t, succeed(t, "tune", "--data", "iris", "--n", "30", "--nested=false").stdout, "often too good")
}

// speakers has rows that cluster by speaker, with labels that depend on nothing else.
func speakers(t *testing.T) string {
	random, table := rand.New(rand.NewPCG(3, 4)), "speaker,a,b,c,label\n"
	for speaker := range 16 {
		a, b, c := random.NormFloat64(), random.NormFloat64(), random.NormFloat64()
		for range 4 {
			near := func(v float64) float64 { return v + 0.01*random.NormFloat64() }
			table += fmt.Sprintf("s%d,%.3f,%.3f,%.3f,c%d\n", speaker, near(a), near(b), near(c), speaker%2)
		}
	}
	return fileWith(t, table)
}

func TestGroupsStayWithinEveryKindOfFold(t *testing.T) {
	file := speakers(t)
	leaky, honest := []string{file, "--group", "none", "--gamma", "5"}, []string{file, "--group", "speaker", "--gamma", "5"}
	if a, b := askScores(t, append([]string{"fit"}, leaky...)...), askScores(t, append([]string{"fit"}, honest...)...); a.CVScore < 0.95 ||
		b.CVScore > 0.75 {
		t.Errorf("fit: %v without groups, and %v with", a.CVScore, b.CVScore)
	}
	if a := askScores(t, append([]string{"tune", "--cv", "4"}, honest...)...); a.Best.CVScore > 0.9 || *a.Nested > 0.75 {
		t.Errorf("tune: %v, and nested %v", a.Best.CVScore, *a.Nested)
	}
	// Values from folds that split the speakers would make the model sure of itself.
	sureness := func(flags []string) float64 {
		model := scratch(t, "model")
		succeed(t, append([]string{"fit", "--probability", "--save", model}, flags...)...)
		return slices.Max(askScores(t, "predict", model, file).Probabilities[0])
	}
	if a, b := sureness(leaky), sureness(honest); a < 0.9 || b > 0.8 {
		t.Errorf("probability %v without groups, and %v with", a, b)
	}
	refuses(t, 1, append([]string{"fit", "--cv", "17"}, honest...), "a group for each fold", "only 16")
}

func TestProbabilitiesAreSavedAndRiseWithF(t *testing.T) {
	model := scratch(t, "model")
	succeed(t, "fit", rare, "--balanced", "--test", rareTest, "--probability", "--save", model)
	p, mean := askScores(t, "predict", model, rareTest), 0.0
	for i, row := range p.Probabilities {
		mean += row[1] / float64(len(p.Labels))
		if j := max(i-1, 0); (p.Decisions[i]-p.Decisions[j])*(row[1]-p.Probabilities[j][1]) < 0 || math.Abs(row[0]+row[1]-1) > 1e-12 {
			t.Fatalf("row %d has f = %v and %v", i, p.Decisions[i], row)
		}
	}
	if len(p.Classes) != 2 || mean < 0.05 || mean > 0.14 {
		t.Errorf("%q: the rare class has a mean probability of %v", p.Classes, mean)
	}

	succeed(t, "tune", "--data", "iris", "--kernel", "linear", "--nested=false", "--probability", "--save", model)
	header, rows, _ := strings.Cut(contentOf(t, realSets+"iris.csv"), "\n")
	first, _, _ := strings.Cut(rows, "\n")
	file := fileWith(t, header+"\n"+first+"\n5,,1,1,setosa\n")
	if p := askScores(t, "predict", model, file); len(p.Classes) != 3 || p.Probabilities[0][0] < 0.9 || p.Probabilities[1] != nil {
		t.Errorf("%q: %v", p.Classes, p.Probabilities)
	}
	mentions(t, succeed(t, "predict", model, file, "--probability").stdout,
		"label,p(setosa),p(versicolor),p(virginica)\nsetosa,0.9", "\nNA,NA,NA,NA\n")

	succeed(t, "fit", "--data", "iris", "--save", model)
	refuses(t, 1, []string{"predict", model, file, "--probability"}, "fit --probability")
	refuses(t, 2, []string{"fit", "--probability", "--cv", "0"}, "--cv 0")
}

func TestASearchThatFindsNothingSaysSoAndWhatHelps(t *testing.T) {
	args := []string{"tune", rare, "--kernel", "linear", "--nested=false"}
	for flags, advice := range map[string]string{"": "--balanced weights", "--balanced --score accuracy": "try --score balanced"} {
		mentions(t, strings.Join(askScores(t, append(args, strings.Fields(flags)...)...).Warnings, "\n"),
			"better than the majority baseline", advice)
	}
	if a := askScores(t, append(args, "--balanced")...); len(a.Warnings) > 0 {
		t.Errorf("after following the advice: %q", a.Warnings)
	}
	refuses(t, 2, []string{"tune", "--score", "f1"}, "accuracy, balanced, auc")
}

func TestATestFileThatSharesGroupsGetsAWarning(t *testing.T) {
	table := func(people ...string) string {
		text := "who,a,label\n"
		for _, name := range people {
			text += name + ",0.5,no\n" + name + ",1.5,yes\n"
		}
		return fileWith(t, text)
	}
	train := table("a", "b", "c", "d", "e")
	for _, command := range []string{"fit", "tune"} {
		mentions(t, ask(t, command, train, "--group", "who", "--test", table("c")).warnings(), "shares 1 group with")
		if got := ask(t, command, train, "--group", "who", "--test", table("f", "g")).warnings(); strings.Contains(got, "shares") {
			t.Errorf("%s on new groups: %s", command, got)
		}
	}
}
