package cli

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/anmitsu/go-shlex"

	"kernellab/engine"
)

// machineAnswer has the JSON fields of the machines without classes.
type machineAnswer struct {
	Machine, Kernel, Command, Score string
	Label                           *string
	N, Features                     int
	C, Lambda, Epsilon, Nu          *float64
	Warnings, Classes               []string
	TrainRMSE                       float64 `json:"train_rmse"`
	RMSE, R2                        *float64
	ScoredOn                        string   `json:"scored_on"`
	Dimension                       float64  `json:"effective_dimension"`
	Likelihood                      float64  `json:"log_marginal_likelihood"`
	Support                         int      `json:"support_vectors"`
	Outliers                        float64  `json:"train_outlier_share"`
	OutlierRows                     []int    `json:"outlier_rows"`
	CVScore                         float64  `json:"cv_score"`
	NestedScore                     *float64 `json:"nested_score"`
	TestScore                       *float64 `json:"test_score"`
	Values, Std                     []*float64
	Decisions                       []*float64 `json:"decision_values"`
	Weights                         []float64
	Bias                            float64
	Best                            *machineAnswer
}

const waveFile, hillsFile = reference + "reference/wave.csv", reference + "reference/hills.csv"

func askMachine(t *testing.T, args ...string) machineAnswer {
	t.Helper()
	return parse[machineAnswer](t, succeed(t, append(args, "--json")...).stdout)
}

func agrees(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Errorf("%s is %.10g, want %.10g", what, got, want)
	}
}

func startsWith(t *testing.T, what string, got []*float64, want []float64, within float64) {
	t.Helper()
	if len(got) < len(want) {
		t.Fatalf("%d %s, want at least %d", len(got), what, len(want))
	}
	for i, v := range want {
		agrees(t, what, *got[i], v, within)
	}
}

func TestTheMachinesGiveScikitLearnsAnswers(t *testing.T) {
	type fit struct {
		Data, Scale string
		machineAnswer
		FirstValues    []float64 `json:"first_values"`
		FirstStd       []float64 `json:"first_std"`
		FirstDecisions []float64 `json:"first_decision_values"`
	}
	fits := parse[struct{ Fits []fit }](t, contentOf(t, reference+"reference/machines.json")).Fits
	if len(fits) < 12 {
		t.Fatalf("only %d fits", len(fits))
	}
	for _, want := range fits {
		t.Run(want.Machine+" "+want.Kernel, func(t *testing.T) {
			file, model := reference+want.Data, scratch(t, "model.json")
			if name, isReal := strings.CutPrefix(want.Data, "data/"); isReal {
				file = realSets + name
			}
			args := []string{"fit", file, "--machine", want.Machine, "--kernel", want.Kernel, "--scale", want.Scale, "--cv", "0", "--save", model}
			for flag, value := range map[string]*float64{"--cost": want.C, "--lambda": want.Lambda, "--epsilon": want.Epsilon, "--nu": want.Nu} {
				if value != nil {
					args = append(args, flag, fmt.Sprint(*value))
				}
			}
			got, predicted := askMachine(t, args...), askMachine(t, "predict", model, file)
			within := 1e-6
			if want.Support > 0 {
				within = 3e-3 // two solvers, each with a tolerance of 0.001
				// The smallest α is as small as that, so the count needs the optimum itself.
				exact := askMachine(t, append(args, "--tol", "1e-8")...)
				agrees(t, "the number of support vectors", float64(exact.Support), float64(want.Support), 0)
			}
			agrees(t, "the training RMSE", got.TrainRMSE, want.TrainRMSE, within)
			agrees(t, "the effective dimension", got.Dimension, want.Dimension, within)
			agrees(t, "the likelihood", got.Likelihood, want.Likelihood, within)
			startsWith(t, "values", predicted.Values, want.FirstValues, within)
			startsWith(t, "deviations", predicted.Std, want.FirstStd, within)
			startsWith(t, "decision values", predicted.Decisions, want.FirstDecisions, within)
		})
	}
}

// amounts is a table whose whole-number label is twice x.
func amounts(t *testing.T) string {
	text := "x,count\n"
	for i := range 60 {
		text += fmt.Sprintf("%g,%d\n", float64(i%15)+0.01*float64(i/15), 2*(i%15))
	}
	return fileWith(t, text)
}

func TestTheLabelChoosesTheMachine(t *testing.T) {
	if a := askMachine(t, "fit", waveFile); a.Machine != "ridge" || a.ScoredOn != "cv" || *a.R2 < 0.8 || a.C != nil {
		t.Errorf("a measurement gave %+v", a)
	}
	file := amounts(t)
	classes, numbers := askMachine(t, "fit", file), askMachine(t, "fit", file, "--machine", "ridge", "--kernel", "linear", "--lambda", "1e-6")
	if classes.Machine != "svc" || classes.RMSE != nil || len(numbers.Warnings) > 0 {
		t.Errorf("whole numbers gave %+v and %+v", classes, numbers)
	}
	mentions(t, succeed(t, "fit", file).stdout, "are classes (--machine ridge")
	agrees(t, "the slope", numbers.Weights[0], 2, 1e-3)
	agrees(t, "the intercept", numbers.Bias, -0.03, 1e-3)

	refuses(t, 1, []string{"fit", waveFile, "--machine", "svc"}, "measurement", "--machine ridge")
	refuses(t, 1, []string{"fit", "--data", "iris", "--machine", "gp"}, "no number to predict", "--machine svc")
	refuses(t, 1, []string{"fit", file, "--score", "rmse"}, "--machine ridge")
	refuses(t, 2, []string{"fit", "--machine", "lasso"}, "oneclass")
	refuses(t, 2, []string{"fit", waveFile, "--probability"}, "ridge learns none")
	refuses(t, 2, []string{"fit", "--nu", "0.2"}, "--machine oneclass")
	refuses(t, 1, []string{"fit", "--data", "wave", "--n", "10001", "--approx", "none"}, "limited to 10000 points", "--n")
	refuses(t, 1, []string{"fit", "--data", "wave", "--kernel", "sigmoid(gamma=3)"}, "not a valid kernel", "--lambda")
	refuses(t, 1, []string{"fit", "--data", "wave", "--lambda", "1e-300"}, "rounding", "--lambda")
	mentions(t, succeed(t, "fit", waveFile, "-C", "3").stderr, "-C has no effect on ridge")
}

func TestAMeasurementIsAFeatureUnlessSomethingCallsForATarget(t *testing.T) {
	for line, want := range map[string]int{
		"spectrum": 2, "spectrum --machine ridge": 1, "spectrum --label y": 1, "fit --machine oneclass": 2, "fit --machine oneclass --label y": 1,
	} {
		if got := askMachine(t, append(strings.Fields(line), waveFile)...).Features; got != want {
			t.Errorf("%s has %d features, want %d", line, got, want)
		}
	}
}

func TestCO2IsScoredOnItsLaterYears(t *testing.T) {
	for kernel, want := range map[string]float64{
		"rbf(sigma=0.3)": 30.7, "9*rbf(sigma=50)": 2.5, "9*rbf(sigma=50) + 0.02*periodic(period=1, length=1)*rbf(sigma=100)": 1.8,
	} {
		a := askMachine(t, "fit", "--data", "co2", "--machine", "gp", "--lambda", "0.001", "--kernel", kernel)
		agrees(t, kernel, *a.RMSE, want, 0.05)
	}
}

func TestEveryMachinesTunedCommandGivesItsScore(t *testing.T) {
	for _, flags := range []string{
		"--machine ridge --kernel exp(-a*dist);a=3", "--machine gp --kernel matern", "--machine gp --score rmse",
		"--machine svr", "--machine oneclass",
	} {
		model := scratch(t, "model.json")
		tuned := askMachine(t, append([]string{"tune", waveFile, "--cv", "3", "--test", waveFile, "--save", model}, strings.Fields(flags)...)...)
		command, err := shlex.Split(tuned.Command, true)
		if err != nil {
			t.Fatal(err)
		}
		fitted, predicted := askMachine(t, command[1:]...), askMachine(t, "predict", model, waveFile)
		if tuned.Score == "likelihood" {
			fitted.CVScore = fitted.Likelihood
		}
		agrees(t, flags, fitted.CVScore, tuned.Best.CVScore, 1e-6)
		if tuned.Machine != "oneclass" {
			agrees(t, flags+", the saved model", *predicted.RMSE, *tuned.TestScore, 1e-9)
		}
	}
}

func TestTheSVRsGridFollowsTheTargetsUnits(t *testing.T) {
	text := "x,price\n"
	for i := range 40 {
		text += fmt.Sprintf("%d.5,%.1f\n", i, 1e5*math.Sin(float64(i)/5))
	}
	file := fileWith(t, text)
	best := askMachine(t, "tune", file, "--machine", "svr", "--nested=false").Best
	if math.Abs(*best.Epsilon-6926) > 1 || best.CVScore > 1.5e4 {
		t.Errorf("ε = %g gave an RMSE of %g", *best.Epsilon, best.CVScore)
	}
	if given := askMachine(t, "tune", waveFile, "--machine", "svr", "--epsilon", "0.1", "--nested=false").Best; *given.Epsilon != 0.1 {
		t.Errorf("a given ε became %g", *given.Epsilon)
	}
	mentions(t, succeed(t, "fit", file, "--machine", "svr", "-C", "1").stderr, "small beside the target's spread")
	mentions(t, succeed(t, "fit", waveFile, "--machine", "svr", "--epsilon", "5").stderr, "smaller --epsilon")
}

func TestPredictPrintsValuesAndOutliers(t *testing.T) {
	model := scratch(t, "model.json")
	succeed(t, "fit", hillsFile, "--machine", "gp", "--cv", "0", "--missing", "drop", "--save", model)
	o := succeed(t, "predict", model, fileWith(t, "x1,x2,x3,x4,x5\n0.5,0.5,0.5,0.5,0.5\n1,,1,1,1\n"), "--std")
	if !regexp.MustCompile(`^value,std,low,high\n14\.\d+,0\.\d+,12\.\d+,17\.\d+\nNA,NA,NA,NA\n$`).MatchString(o.stdout) {
		t.Errorf("got %q", o.stdout)
	}
	mentions(t, succeed(t, "predict", model, hillsFile).stderr, "RMSE", "300 labelled rows")

	moons := reference + "reference/moons.csv"
	fit := askMachine(t, "fit", moons, "--machine", "oneclass", "--nu", "0.2", "--kernel", "matern(nu=2.5)", "--save", model)
	o = succeed(t, "predict", model, moons)
	if n := strings.Count(o.stdout, "-1\n"); n != len(fit.OutlierRows) || n == 0 || fit.Outliers > 0.2 || o.stderr != "" {
		t.Errorf("%d outliers and %q after %+v", n, o.stderr, fit)
	}
	refuses(t, 1, []string{"predict", model, moons, "--std"}, "--machine gp")
}

func TestEveryMachineGoesToLIBSVMAndBack(t *testing.T) {
	file := fileWith(t, "0.3 1:0.1 2:1\n1.7 1:0.9\n-0.4 1:-1 2:0.3\n2.2 1:1.4 2:-0.5\n0.1 2:2\n")
	for _, machine := range []string{"ridge", "gp", "svr", "oneclass"} {
		own, theirs := scratch(t, "model.json"), scratch(t, "model.txt")
		succeed(t, "fit", file, "--machine", machine, "--save", own, "--save-libsvm", theirs)
		want, got := askMachine(t, "predict", own, file), askMachine(t, "predict", theirs, file)
		values := append(got.Values, got.Decisions...)
		if len(values) != 5 {
			t.Fatalf("%s gave %d values", machine, len(values))
		}
		for i, v := range append(want.Values, want.Decisions...) {
			agrees(t, machine, *values[i], *v, 1e-6)
		}
	}
}

func TestEveryMachineKeepsWithinAServersLimits(t *testing.T) {
	for _, machine := range []string{"ridge", "gp", "svr", "oneclass"} {
		s := testSession("")
		s.workspace.MaxPoints = 200
		if o := s.capture(t, "fit", hillsFile, "--machine", machine); o.status != 1 || !strings.Contains(o.stderr, "limit here is 200 points") {
			t.Errorf("%s: %+v", machine, o)
		}
	}
	s := testSession("")
	s.client = engine.NewPool(engine.PoolOptions{JobBytes: 8 << 20}).Client()
	if o := s.capture(t, "fit", "--data", "wave", "--n", "2000", "--machine", "gp"); o.status != 1 ||
		!strings.Contains(o.stderr, "Gram matrix") {
		t.Errorf("a Gram matrix above a job's memory: %+v", o)
	}
}

func TestACaptionQuotesARegressionsError(t *testing.T) {
	out := scratch(t, "residuals.svg")
	succeed(t, "show", waveFile, "--pane", "score", "--out", out)
	mentions(t, contentOf(t, out), "RMSE 0.219", "--machine ridge")
}

func TestASearchByLikelihoodHasAnHonestScore(t *testing.T) {
	table := fileWith(t, "x,y\n1,0.84\n2,0.91\n3,0.14\n4,-0.76\n5,-0.96\n6,-0.28\n7,0.66\n8,0.99\n9,0.41\n10,-0.54\n")
	mentions(t, succeed(t, "tune", table, "--label", "y", "--machine", "gp").stdout, "Nested CV", "95% interval")
}
