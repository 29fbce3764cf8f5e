package cli

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
)

// clinic makes up patients whose illness comes from age and smoking alone. cost and its twin, site and born tell nothing.
func clinic(t *testing.T, seed uint64, rows int, older float64) string {
	random := rand.New(rand.NewPCG(seed, 7))
	text := "id,age,smoker,site,cost,twin,born,diagnosis\n"
	for i := range rows {
		age, smoker, cost := random.NormFloat64()+older, random.IntN(3), random.NormFloat64()
		diagnosis := "well"
		if age+2*float64(smoker/2)+0.4*random.NormFloat64() > 1.8 {
			diagnosis = "ill"
		}
		written := fmt.Sprintf("%.3f", 50+10*age)
		if random.IntN(20) == 0 {
			written = ""
		}
		text += fmt.Sprintf("P%d-%d,%s,%s,%c,%.3f,%.3f,%s,%s\n", seed, i, written, []string{"never", "former", "daily"}[smoker],
			'A'+random.IntN(3), cost, cost+0.05*random.NormFloat64(),
			time.Date(1950, 1, random.IntN(9000), 0, 0, 0, 0, time.UTC).Format(time.DateOnly), diagnosis)
	}
	return fileWith(t, text)
}

type explained struct {
	Refitted bool
	Notes    []string
	Features []struct {
		Name       string
		Importance float64
		Interval   [2]float64
		Matters    bool
	}
	Effect struct {
		Values []string
		Means  [][]float64
	}
	Weights []struct {
		Name   string
		Weight float64
	}
	Words []struct{ Word, Class string }
}

func explanation(t *testing.T, args ...string) explained {
	t.Helper()
	return parse[explained](t, succeed(t, append([]string{"explain", "--json"}, args...)...).stdout)
}

func (x explained) mattering() (names []string) {
	for _, f := range x.Features {
		if f.Matters {
			names = append(names, f.Name)
		}
	}
	slices.Sort(names)
	return names
}

func saved(t *testing.T, args ...string) string {
	t.Helper()
	model := scratch(t, "model.json")
	succeed(t, append([]string{"fit", "--cv", "0", "--save", model}, args...)...)
	return model
}

func records(t *testing.T, name string) [][]string {
	t.Helper()
	all, err := csv.NewReader(strings.NewReader(contentOf(t, name))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestExplainFindsTheTrueColumnsOnUnseenRows(t *testing.T) {
	train := clinic(t, 1, 300, 0)
	model := saved(t, train, "-C", "10")
	lines := strings.SplitAfter(contentOf(t, train), "\n")
	slices.Sort(lines[1:150])
	part := fileWith(t, strings.Join(lines[:200], ""))
	for file, seen := range map[string]bool{train: true, part: true, clinic(t, 2, 300, 0): false} {
		x := explanation(t, model, file, "--feature", "smoker")
		if x.Refitted != seen || len(x.Features) != 6 || !slices.Equal(x.mattering(), []string{"age", "smoker"}) {
			t.Errorf("seen %v: %+v", seen, x)
		}
		if f := x.Effect.Means[0]; x.Effect.Values[0] != "daily" || f[0] > min(f[1], f[2])-0.5 {
			t.Errorf("daily smoking should speak against \"well\": %+v", x.Effect)
		}
		mentions(t, strings.Join(x.Notes, "\n"), "move together")
	}
	refuses(t, 1, []string{"explain", model, train, "--feature", "height"}, "no feature", "age, smoker")
}

func TestExplainKnowsTheRowsOfAModelWithoutARecord(t *testing.T) {
	train := clinic(t, 1, 200, 0)
	bare := regexp.MustCompile(`,"training":\{[^}]*\}`).ReplaceAllString(contentOf(t, saved(t, train, "-C", "3")), "")
	x := explanation(t, fileWith(t, bare), train)
	mentions(t, strings.Join(x.Notes, "\n"), "taken as 3")
	if !x.Refitted || explanation(t, fileWith(t, bare), clinic(t, 2, 200, 0)).Refitted {
		t.Error("the support vectors should tell the training file from another")
	}
}

func TestExplainTakesNoOtherDataFromAModel(t *testing.T) {
	train := clinic(t, 1, 40, 0)
	changed := strings.Replace(contentOf(t, saved(t, train)), `"flags":[`, `"flags":["--data","iris",`, 1)
	refuses(t, 1, []string{"explain", fileWith(t, changed), train}, "name other data")
}

func TestExplainNamesTheWeightsOfEveryRegression(t *testing.T) {
	random, text := rand.New(rand.NewPCG(1, 1)), "a,b,c,y\n"
	for range 120 {
		a, b, c := 10*random.NormFloat64(), random.NormFloat64(), random.NormFloat64()
		text += fmt.Sprintf("%.4f,%.4f,%.4f,%.4f\n", a, b, c, 0.5*a-2*b+0.1*random.NormFloat64())
	}
	file := fileWith(t, text)
	for _, machine := range []string{"ridge", "gp", "svr"} {
		x := explanation(t, saved(t, file, "--machine", machine, "--kernel", "linear"), file)
		w := x.Weights
		if !slices.Equal(x.mattering(), []string{"a", "b"}) || w[0].Name != "a" || math.Abs(w[0].Weight-0.5)+math.Abs(w[1].Weight+2) > 0.15 {
			t.Errorf("%s: %+v", machine, x)
		}
	}
}

func TestExplainFindsTheTrueFeaturesOfAWideSparseFile(t *testing.T) {
	random, text := rand.New(rand.NewPCG(1, 1)), ""
	for i := range 400 {
		indices := []int{[]int{77, 9001}[i%2]}
		for range 8 {
			indices = append(indices, 10_000+random.IntN(20_000))
		}
		slices.Sort(indices)
		text += strconv.Itoa(i % 2)
		for _, index := range slices.Compact(indices) {
			text += fmt.Sprintf(" %d:1", index)
		}
		text += "\n"
	}
	file := fileWith(t, text)
	for _, excluded := range []string{"", "1,76,78"} {
		x := explanation(t, saved(t, file, "--kernel", "linear", "--exclude", excluded), file, "--feature", "x9001")
		if f := x.Effect.Means[0]; !x.Refitted || !slices.Equal(x.mattering(), []string{"x77", "x9001"}) || f[1] < f[0]+0.5 {
			t.Errorf("refitted %v, and found %v, with the effect %v", x.Refitted, x.mattering(), f)
		}
	}
}

func madeMessages(t *testing.T, seed uint64, telling ...string) string {
	random, text := rand.New(rand.NewPCG(seed, 1)), "text,label\n"
	for i := range 150 {
		for range 6 {
			text += fmt.Sprint("w", random.IntN(60), " ")
		}
		text += fmt.Sprint(telling[i%len(telling)], ",class", i%len(telling), "\n")
	}
	return fileWith(t, text)
}

func TestExplainFindsTheWordsOfEachClass(t *testing.T) {
	for _, telling := range [][]string{{"prize", "lunch"}, {"prize", "lunch", "meeting"}} {
		file := madeMessages(t, 1, telling...)
		words := explanation(t, saved(t, file), file).Words
		for class, want := range telling {
			at := slices.IndexFunc(words, func(w struct{ Word, Class string }) bool { return w.Class == fmt.Sprint("class", class) })
			if at < 0 || words[at].Word != want {
				t.Errorf("%q should lead class %d: %v", want, class, words)
			}
		}
	}
}

// Each patient has one value of a useless column, so rows taken as independent would make it seem to matter.
func TestTheIntervalsOfUselessColumnsHoldZeroWithGroups(t *testing.T) {
	made := func(seed uint64) string {
		random, text := rand.New(rand.NewPCG(seed, 3)), "patient_id,x,u1,u2,u3,u4,y\n"
		for patient := range 40 {
			g := random.NormFloat64
			own, offset := fmt.Sprintf("%.3f,%.3f,%.3f,%.3f", g(), g(), g(), g()), g()
			for range 6 {
				x := g()
				text += fmt.Sprintf("p%d-%d,%.3f,%s,%.3f\n", seed, patient, x, own, x+offset+0.1*g())
			}
		}
		return fileWith(t, text)
	}
	model, missed := saved(t, made(0), "--lambda", "1"), 0
	for seed := range uint64(15) {
		for _, f := range explanation(t, model, made(seed+1)).Features {
			if f.Name != "x" && (f.Interval[0] > 0 || f.Interval[1] < 0) {
				missed++
			}
		}
	}
	if missed > 7 {
		t.Errorf("%d of 60 intervals miss 0, where about 3 should", missed)
	}
}

func TestTuneComparesKernelsOnTheSameFolds(t *testing.T) {
	type compared struct {
		Nested     float64 `json:"nested_score"`
		Kernel     string
		Interval   [2]float64 `json:"difference_interval"`
		Comparison []compared
		Conclusion string
	}
	tune := func(args ...string) compared {
		return parse[compared](t, succeed(t, append([]string{"tune", "--json", "--n", "60", "--cv", "3"}, args...)...).stdout)
	}
	rings := tune("--data", "rings", "--kernel", "rbf", "--kernel", "linear")
	rbf, linear := rings.Comparison[0], rings.Comparison[1]
	if rings.Nested != rbf.Nested || rbf.Interval != [2]float64{} || linear.Interval[1] >= 0 ||
		linear.Nested != tune("--data", "rings", "--kernel", "linear").Nested {
		t.Errorf("%+v", rings)
	}
	mentions(t, rings.Conclusion, "rbf is clearly better")
	mentions(t, tune("--data", "iris", "--kernel", "rbf", "--kernel", "linear").Conclusion, "linear is", "as good as rbf")
	if got := tune("--data", "wave", "--machine", "ridge", "--machine", "gp").Comparison; len(got) != 2 {
		t.Errorf("%+v", got)
	}
	refuses(t, 1, []string{"tune", "--data", "rings", "--machine", "svc", "--machine", "oneclass"}, "different jobs")
}

func TestOutWritesTheRowsOfTheHonestScore(t *testing.T) {
	train, out := clinic(t, 1, 60, 0), scratch(t, "rows.csv")
	for field, args := range map[string][]string{
		"cv_score": {"fit", train}, "nested_score": {"tune", train, "--kernel", "linear", "--cv", "3"},
		"test_accuracy": {"fit", train, "--test", clinic(t, 2, 60, 0)},
	} {
		fields := parse[map[string]json.RawMessage](t, succeed(t, append(args, "--json", "--force", "--out", out)...).stdout)
		rows, right := records(t, out), 0.0
		at := slices.Index(rows[0], "true")
		for _, row := range rows[1:] {
			if row[at] == row[at+1] {
				right++
			}
		}
		if want := parse[float64](t, string(fields[field])); len(rows) != 61 || right/60 != want || !strings.HasSuffix(rows[5][2], "-4") {
			t.Errorf("%s is %v, and %v of the %d rows are right: %q", field, want, right, len(rows)-1, rows[5])
		}
	}
	refuses(t, 1, []string{"fit", train, "--out", out, "--test", out}, "data in use")
	refuses(t, 2, []string{"fit", train, "--out", "rows.txt"}, ".png")
	refuses(t, 2, []string{"fit", train, "--cv", "0", "--out", scratch(t, "roc.png")}, "held-out")
}

func TestEveryFigureSaysWhatItShows(t *testing.T) {
	train, test := clinic(t, 1, 80, 0), clinic(t, 2, 50, 0)
	model := saved(t, train)
	for want, args := range map[string][]string{
		"virginica":            {"fit", "--data", "iris"},
		">forecast<":           {"fit", "--data", "co2", "--n", "100"},
		"for an outlier":       {"fit", "--data", "moons", "--machine", "oneclass"},
		"is shuffled":          {"explain", model, test},
		"on 50 rows":           {"predict", model, test},
		"999 shuffles":         {"mmd", train, test},
		"component 2":          {"components", train, "--test", test},
		"of 1?[0-9] “ill”":     {"show", train, "--test", test, "--pane", "score"},
		`its \d+ support vec`:  {"show", "--model", model},
		"saved model is":       {"show", test, "--model", model},
		"on 50 held-out point": {"show", "--test", test, "--model", model, "--pane", "explain"},
		"in 5-fold":            {"show", train, "--model", model},
	} {
		out := scratch(t, "figure.svg")
		if succeed(t, append(args, "--out", out)...); !regexp.MustCompile(want).MatchString(contentOf(t, out)) {
			t.Errorf("the figure of %q lacks %q", args, want)
		}
	}
	out := scratch(t, "seen.svg")
	succeed(t, "predict", model, train, "--out", out)
	if text := svgText(contentOf(t, out)); !strings.Contains(text, "the answers for 80 rows") || strings.Contains(text, "ccuracy") {
		t.Errorf("the figure of the training rows must have their answers, and no score: %s", text)
	}
	refuses(t, 2, []string{"show", test, "--model", model, "--pane", "dual"}, "trained the model")
	refuses(t, 2, []string{"show", test, "--model", model, "-C", "3"}, "its own settings")
}

func TestPredictWritesTheAnswersBesideTheirRecords(t *testing.T) {
	model := saved(t, fileWith(t, "x,value\n1,1.1\n2,2.3\n3,2.9\n4,4.2\n5,5.1\n"), "--machine", "gp", "--missing", "drop")
	file, out := fileWith(t, "note,x,value\n\"two\nlines\",1.50,\n=1+1,,\n,4,4\n"), scratch(t, "out.csv")
	succeed(t, "predict", model, file, "--out", out)
	rows := records(t, out)
	if strings.Join(rows[0], " ") != "note x value predicted_value std low high" || rows[1][0] != "two\nlines" || rows[1][1] != "1.50" ||
		strings.Join(rows[2], "") != "'=1+1" {
		t.Fatalf("%q", rows)
	}
	if low, high := parse[float64](t, rows[3][5]), parse[float64](t, rows[3][6]); low > 4 || high < 4 {
		t.Errorf("%q", rows[3])
	}
}

func TestTwoFilesDifferOnlyWhereTheyWereMadeTo(t *testing.T) {
	type tested struct {
		P       float64 `json:"p_value"`
		Columns []struct {
			Name, What string
			Differs    bool
		}
	}
	differences := func(a, b string) (p float64, found string) {
		got := parse[tested](t, succeed(t, "mmd", a, b, "--json", "--permutations", "199").stdout)
		var names []string
		for _, c := range got.Columns {
			if c.Differs {
				names = append(names, c.Name)
			}
		}
		slices.Sort(names)
		return got.P, strings.Join(names, " ")
	}
	made := func(seed uint64, spread float64, gaps int, colours, flag string) string {
		random, text := rand.New(rand.NewPCG(seed, 1)), "same,wide,holes,colour,flag\n"
		for i := range 200 {
			holes := fmt.Sprintf("%.3f", random.NormFloat64())
			if i%gaps == 1 {
				holes = ""
			}
			text += fmt.Sprintf("%.3f,%.3f,%s,%c,%c\n", random.NormFloat64(), spread*random.NormFloat64(), holes,
				colours[random.IntN(len(colours))], flag[random.IntN(len(flag))])
		}
		return fileWith(t, text)
	}
	for want, files := range map[string][2]string{
		"":                       {clinic(t, 1, 200, 0), clinic(t, 2, 200, 0)},
		"age diagnosis":          {clinic(t, 1, 200, 0), clinic(t, 2, 200, 1)},
		"colour flag holes wide": {made(1, 1, 100, "rg", "0"), made(2, 2, 4, "rgb", "01")},
		"dinner lunch":           {madeMessages(t, 1, "prize", "lunch"), madeMessages(t, 2, "prize", "dinner")},
	} {
		for range 2 {
			if p, found := differences(files[0], files[1]); found != want || (p < 0.05) != (want != "") {
				t.Errorf("p = %v for %q, want %q", p, found, want)
			}
			slices.Reverse(files[:])
		}
	}
}

func TestComponentsScoreNewRowsAsTheyDoTheirOwn(t *testing.T) {
	train := clinic(t, 1, 60, 0)
	lines := strings.SplitAfter(contentOf(t, train), "\n")
	got := parse[struct {
		Scores [][]float64
		Test   [][]float64 `json:"test_scores"`
	}](t, succeed(t, "components", train, "--test", fileWith(t, lines[0]+lines[9]+lines[4]), "--json").stdout)
	if len(got.Test) != 2 || !floats.EqualApprox(slices.Concat(got.Test...), slices.Concat(got.Scores[8], got.Scores[3]), 1e-6) {
		t.Errorf("%v, want %v and %v", got.Test, got.Scores[8], got.Scores[3])
	}
}

// Rows of one patient, or of one week, are alike. Taken singly, they would show a difference between any two files.
func TestTwoFilesCountGroupsAndStretchesOfTime(t *testing.T) {
	for _, column := range []string{"patient_id", "date"} {
		made := func(seed uint64) string {
			random, text := rand.New(rand.NewPCG(seed, 5)), column+",a,b\n"
			var a, b float64
			for i := range 240 {
				if i%12 == 0 {
					a, b = random.NormFloat64(), random.NormFloat64()
				}
				key := time.Date(2020, 1, i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
				if column != "date" {
					key = strings.Repeat(fmt.Sprint("p", i/12), min(i, 1)) // the first row has a gap
				}
				text += fmt.Sprintf("%s,%.3f,%.3f\n", key, a+0.1*random.NormFloat64(), b+0.1*random.NormFloat64())
			}
			return fileWith(t, text)
		}
		alarms := 0
		for seed := range uint64(10) {
			got := succeed(t, "mmd", made(2*seed), made(2*seed+1), "--json", "--permutations", "99").stdout
			p := parse[struct {
				P float64 `json:"p_value"`
			}](t, got).P
			if p <= 0.05 || strings.Contains(got, `"differs": true`) {
				alarms++
			}
		}
		if alarms > 2 {
			t.Errorf("by %s, %d of 10 pairs of like files seem to differ", column, alarms)
		}
	}
}
