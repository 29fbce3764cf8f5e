package models_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/models"
)

// libsvm runs one of LIBSVM's programs on files with the given contents, and returns the file that it writes.
func libsvm(t *testing.T, command string, inputs ...string) string {
	t.Helper()
	args, dir := strings.Fields(command), t.TempDir()
	if _, err := exec.LookPath(args[0]); err != nil {
		t.Skipf("%s is not on PATH: install LIBSVM (Debian's libsvm-tools) to test the exchange of models", args[0])
	}
	for i, content := range inputs {
		args = append(args, filepath.Join(dir, fmt.Sprint(i)))
		if err := os.WriteFile(args[len(args)-1], []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	output := filepath.Join(dir, "output")
	if said, err := exec.CommandContext(t.Context(), args[0], append(args[1:], output)...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", command, err, said)
	}
	return string(must(os.ReadFile(output)))
}

func svmPredict(t *testing.T, model, points string) []string {
	return strings.Fields(libsvm(t, "svm-predict", points, model))
}

// clouds returns a sparse file of overlapping classes, with indices from first to last.
func clouds(seed uint64, classes []int, first, last int) string {
	var text strings.Builder
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range 200 {
		fmt.Fprintf(&text, "%+d", classes[i%len(classes)])
		for j := first; j <= last; j++ {
			if random.IntN(5) > 0 {
				fmt.Fprintf(&text, " %d:%.4f", j, random.NormFloat64()+float64((i%len(classes)+j)%3))
			}
		}
		text.WriteString("\n")
	}
	return text.String()
}

func TestSVMPredictRepeatsOurPredictions(t *testing.T) {
	for _, c := range []struct {
		spec, features string
		scaling        datasets.Scaling
		first          int
	}{
		{spec: "linear", first: 1},
		{spec: "linear", first: 1, scaling: datasets.Standard},
		{spec: "linear", first: 0, scaling: datasets.MinMax, features: "4,2"},
		{spec: "poly(degree=3, gamma=0.3, coef0=2)", first: 1},
		{spec: "rbf", first: 1},
		{spec: "rbf", first: 0},
		{spec: "sigmoid(gamma=0.1, coef0=-1)", first: 1},
	} {
		for _, classes := range [][]int{{1, -1}, {7, -2, 30, 4}} {
			m := fit(t, table(clouds(1, classes, c.first, 4), datasets.ReadOptions{Features: c.features}), c.spec, c.scaling)
			points, exported := clouds(2, classes, c.first, 4), string(must(written(m.WriteLIBSVM)))
			want := labels(t, m, points)
			if got := labels(t, must(read(exported)), points); !slices.Equal(got, want) {
				t.Errorf("%+v on %v: read back, the model gives %v, want %v", c, classes, got, want)
			}
			if got := svmPredict(t, exported, points); !slices.Equal(got, want) {
				t.Errorf("%+v on %v: svm-predict gives %v, want %v", c, classes, got, want)
			}
		}
	}
}

func TestWeRepeatSVMPredictsPredictions(t *testing.T) {
	for _, options := range []string{"-t 0", "-t 1 -d 3 -r 1", "-t 2", "-t 2 -b 1 -w1 3", "-t 3 -g 0.1 -r -1"} {
		for first, classes := range [][]int{{1, 0}, {7, -2, 30, 1}} {
			model := libsvm(t, "svm-train -q "+options, clouds(1, classes, first, 4))
			for _, last := range []int{3, 4, 6} {
				points := clouds(2, classes, first, last)
				if got, want := labels(t, must(read(model)), points), svmPredict(t, model, points); !slices.Equal(got, want) {
					t.Errorf("%s on %v, up to index %d: %v, want %v", options, classes, last, got, want)
				}
			}
		}
	}
}

func TestEachSideKeepsTheOthersTies(t *testing.T) {
	const origin = "1 1:0 2:0\n"
	for _, train := range []string{"1 1:1\n2 2:1\n", "2 1:1\n1 2:1\n", "2 1:1\n3 2:1\n1 3:1\n"} {
		ours := fit(t, table(train, datasets.ReadOptions{}), "linear", datasets.NoScaling)
		theirs := libsvm(t, "svm-train -q -t 0", train)
		exported := string(must(written(ours.WriteLIBSVM)))
		if got := fmt.Sprint(labels(t, ours, origin), svmPredict(t, exported, origin),
			labels(t, must(read(exported)), origin)); got != "[1] [1] [1]" {
			t.Errorf("%q: our model gives %s", train, got)
		}
		if got, want := labels(t, must(read(theirs)), origin), svmPredict(t, theirs, origin); !slices.Equal(got, want) {
			t.Errorf("%q: their model gives %v, want %v", train, got, want)
		}
	}
	// Each class wins one pair.
	const cycle = "svm_type c_svc\nkernel_type linear\nnr_class 3\ntotal_sv 1\nrho -1 1 -1\nlabel 5 3 4\nnr_sv 1 0 0\nSV\n0 0 1:1 \n"
	if got, want := labels(t, must(read(cycle)), origin), svmPredict(t, cycle, origin); !slices.Equal(got, want) {
		t.Errorf("a tie in votes gives %v, want %v", got, want)
	}
}

func TestPositiveMeansTheLargerLabel(t *testing.T) {
	// One support vector that stands for the weights, as in a model compressed by hand.
	const model = "svm_type c_svc\nkernel_type linear\nnr_class 2\ntotal_sv 1\nrho 1\nlabel %s\nnr_sv 1 0\nSV\n1 1:2 \n"
	for order, sign := range map[string]float64{"1 -1": 1, "-1 1": -1} {
		p := must(must(read(fmt.Sprintf(model, order))).Predict(t.Context(), datasets.Points{Dim: 1, Values: []float64{3}}))
		if f := sign * p.Decision[0]; f < 4.999 || f > 5.001 || p.Class[0] != 0 {
			t.Errorf("label %s: %+v", order, p)
		}
	}
}

func TestWhatLIBSVMCannotHoldIsNamed(t *testing.T) {
	for _, c := range []struct {
		spec, class, features, want string
		scaling                     datasets.Scaling
	}{
		{spec: "laplace", class: "2", want: "no kernel laplace"},
		{spec: "2*linear", class: "2", want: "no kernel"},
		{spec: "rbf", class: "2", scaling: datasets.Standard, want: "scale=none"},
		{spec: "rbf", class: "2", features: "1", want: "option features"},
		{spec: "linear", class: "2.5", want: `"2.5"`},
		{spec: "linear", class: "4000000000", want: "32-bit"},
	} {
		data := table("1 1:1 2:5\n2 1:7 2:3\n", datasets.ReadOptions{Features: c.features})
		err := models.CheckLIBSVM(must(engine.ParseKernel(c.spec)),
			[]string{"1", c.class}, datasets.NewScaler(c.scaling, data.Points()), data.Schema)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestAwkwardFilesGiveSVMPredictsLabels(t *testing.T) {
	for name, c := range map[string]struct{ train, options, spec, points, want string }{
		"tiny units":  {"-1 1:-0.001\n1 1:0.001\n", "-t 1", "poly(degree=3, coef0=0)", "-1 1:-0.001\n1 1:0.001\n", "[-1 1]"},
		"bare labels": {"1 1:1\n1 1:2\n-1\n-1\n", "-t 0 -c 10", "linear", "1\n1\n", "[-1 -1]"},
		"a new index": {"1 1:1\n1 1:1.2\n1 1:.8\n-1 1:-1\n", "-t 2", "rbf", "-1 1:-1\n-1 1:-1 2:3\n", "[-1 1]"},
	} {
		ours, theirs := fit(t, table(c.train, datasets.ReadOptions{}), c.spec, datasets.NoScaling), libsvm(t, "svm-train -q "+c.options, c.train)
		exported := string(must(written(ours.WriteLIBSVM)))
		for way, got := range map[string][]string{
			"our model":                labels(t, must(read(string(must(written(ours.Write))))), c.points),
			"our model in their form":  labels(t, must(read(exported)), c.points),
			"their model":              labels(t, must(read(theirs)), c.points),
			"svm-predict on our model": svmPredict(t, exported, c.points),
			"svm-predict on their own": svmPredict(t, theirs, c.points),
		} {
			if fmt.Sprint(got) != c.want {
				t.Errorf("%s: %s gives %v, want %s", name, way, got, c.want)
			}
		}
	}
}

func TestANewIndexPassesTheScaler(t *testing.T) {
	m := fit(t, table("1 1:1\n1 1:1.2\n1 1:.8\n-1 1:-1\n", datasets.ReadOptions{}), "rbf", datasets.Standard)
	if got := fmt.Sprint(labels(t, m, "-1 1:-1 2:0.01\n-1 1:-1 2:3\n")); got != "[-1 1]" {
		t.Error(got)
	}
}

func TestProbabilitiesAreSVMPredicts(t *testing.T) {
	for _, classes := range [][]int{{1, 0}, {7, -2, 30, 1}} {
		train, points := clouds(1, classes, 1, 4), clouds(2, classes, 1, 4)
		ours := calibrated(t, table(train, datasets.ReadOptions{}), engine.Folds{})
		for _, text := range []string{libsvm(t, "svm-train -q -b 1", train), string(must(written(ours.WriteLIBSVM)))} {
			m := must(read(text))
			got := must(m.Predict(t.Context(), must(m.Schema().Read(strings.NewReader(points), datasets.ReadOptions{})).X)).Probabilities
			lines := strings.Split(strings.TrimSpace(libsvm(t, "svm-predict -b 1", points, text)), "\n")
			if !slices.Equal(strings.Fields(lines[0])[1:], m.Fitted().Classes) || got.Len() != len(lines)-1 {
				t.Fatalf("%s against %v, in %d rows", lines[0], m.Fitted().Classes, got.Len())
			}
			for i, line := range lines[1:] {
				for class, word := range strings.Fields(line)[1:] {
					if math.Abs(got.Row(i)[class]-must(strconv.ParseFloat(word, 64))) > 1e-6 {
						t.Fatalf("row %d: %v, and svm-predict gives %s", i, got.Row(i), line)
					}
				}
			}
		}
	}
}
