package python_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
	"kernellab/internal/experiment"
	"kernellab/internal/report/python"
)

func TestThePythonFitsTheSameModelToSparseRows(t *testing.T) {
	const rows = "1 1:1 3:2\n1 1:2 2:0.5\n1 3:1.5\n-1 2:1\n-1 1:-1 2:2\n-1 2:3 3:0.5\n-1 1:0.5 2:1.5\n"
	program := fmt.Sprintf("import io\nfrom sklearn.datasets import load_svmlight_file\nX, y = load_svmlight_file(io.BytesIO(%q.encode()))\n", rows)
	cases := []string{
		"--kernel rbf --balanced", "--kernel poly --scale standard", "--kernel linear --scale minmax", "--kernel laplace",
		"--kernel rbf*min(2,3)^-1 -C 10", "--kernel exp(-dist)+x1*z1 --scale standard", "--kernel cos(pi*(x2-z2)/5)+dot^2",
		"--machine ridge", "--machine ridge --kernel poly --scale standard --lambda 2", "--machine ridge --kernel laplace+periodic(period=3)",
		"--machine gp", "--machine gp --kernel matern(nu=2.5) --scale minmax", "--machine gp --kernel exp(-a*dist)+linear;a=2",
		"--machine svr -C 3 --epsilon 0.2", "--machine svr --kernel matern", "--machine oneclass --nu 0.4", "--machine oneclass --kernel laplace --nu 0.5",
		"--machine logistic -C 5", "--machine logistic --kernel ntk --balanced --scale standard", "--machine ridge --kernel relu",
	}
	var fits []*analysis.Fit
	for _, flags := range cases {
		w := analysis.NewWorkspace()
		w.Folder = files.WithMemory(w.Folder, "rows.svm", []byte(rows))
		f := must(w.Fit(t.Context(), parse(t, "rows.svm "+flags)))
		fits = append(fits, f)
		program += python.Code(f.Experiment, f.Model.Kernel, f.Data)
		if f.Experiment.Regresses() {
			program += "print(model.predict(X).tolist())\n"
		} else {
			program += "print(model.decision_function(X).tolist())\n"
		}
	}
	out, err := run(t, program)
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(lines) != len(cases) {
		t.Fatalf("%v: %s\n%s", err, out, program)
	}
	for i, line := range lines {
		var theirs []float64
		if err := json.Unmarshal([]byte(line), &theirs); err != nil || floats.Distance(theirs, fits[i].Train.Decision, math.Inf(1)) > 5e-3 {
			t.Errorf("%s: scikit-learn has %s, and we have %v", cases[i], line, fits[i].Train.Decision)
		}
	}
}

func TestThePythonFitsTheSameModelToTexts(t *testing.T) {
	texts := []string{"Win a prize now", "See you at lunch", "Free prize: call", "Call me at noon", "win, win, win", "lunch at noon"}
	rows := "text,y\n"
	for i, text := range texts {
		rows += fmt.Sprintf("%q,%d\n", text, i%2)
	}
	w := analysis.NewWorkspace()
	w.Folder = files.WithMemory(w.Folder, "texts.csv", []byte(rows))
	f := must(w.Fit(t.Context(), parse(t, "texts.csv --kernel kmer(k=2)+words^2+subsequence(decay=0.7)")))
	program := fmt.Sprintf("X, y = %s, [0, 1] * 3\n%sprint(model.decision_function(kernel(X, X)).tolist())", must(json.Marshal(texts)), python.Code(f.Experiment, f.Model.Kernel, f.Data))
	out, err := run(t, program)
	var theirs []float64
	if err != nil || json.Unmarshal(out, &theirs) != nil || !floats.EqualApprox(theirs, f.Train.Decision, 5e-3) {
		t.Errorf("%v: scikit-learn has %s, and we have %v\n%s", err, out, f.Train.Decision, program)
	}
}

// run runs a program with a Python that has scikit-learn. Only CI, which installs one, fails without it.
func run(t *testing.T, program string) ([]byte, error) {
	t.Helper()
	for _, name := range []string{"python3", "/usr/bin/python3"} {
		if exec.CommandContext(t.Context(), name, "-c", "import importlib.util as u; assert u.find_spec('sklearn')").Run() == nil {
			return exec.CommandContext(t.Context(), name, "-W", "ignore", "-c", program).CombinedOutput()
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatal("scikit-learn is not installed")
	}
	t.Skip("scikit-learn is not installed")
	return nil, nil
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func parse(t *testing.T, flags string) experiment.Experiment {
	t.Helper()
	return must(experiment.Default().With(strings.Fields(flags)...))
}
