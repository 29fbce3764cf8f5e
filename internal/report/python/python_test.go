package python_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/report/python"
)

// fitsAlike runs the code for each set of flags on a file, and compares its f on the training rows with ours.
func fitsAlike(t *testing.T, name, content string, cases ...string) {
	t.Helper()
	t.Parallel()
	file := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	var fits []*analysis.Fit
	program, w := "", analysis.NewWorkspace()
	for _, flags := range cases {
		e := must(w.Settle(t.Context(), must(experiment.Default().With(append(strings.Fields(flags), file)...))))
		f := must(w.Fit(t.Context(), e))
		code, method, rows := python.Code(e, f.Model.Kernel, f.Data), "decision_function", "X"
		if e.Regresses() {
			method = "predict"
		}
		if strings.Contains(code, ".fit(kernel(") {
			rows = "kernel(X, X)"
		}
		// Each program starts with no names, so that none can lean on another's imports.
		code += fmt.Sprintf("print(model.%s(%s).tolist())", method, rows)
		fits, program = append(fits, f), program+fmt.Sprintf("exec(%q, {})\n", code)
	}
	out, err := run(t, program)
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if err != nil || len(lines) != len(cases) {
		t.Fatalf("%v: %s\n%s", err, out, strings.ReplaceAll(program, `\n`, "\n"))
	}
	for i, line := range lines {
		var theirs []float64
		if err := json.Unmarshal([]byte(line), &theirs); err != nil || !floats.EqualApprox(theirs, fits[i].Train.Decision, 5e-3) {
			t.Errorf("%s: scikit-learn has %.200s, and we have %.200s\n%s", cases[i], line, fmt.Sprint(fits[i].Train.Decision),
				python.Code(fits[i].Experiment, fits[i].Model.Kernel, fits[i].Data))
		}
	}
}

func TestThePythonFitsTheSameModelToSparseRows(t *testing.T) {
	const rows = "1 1:1 3:2\n1 1:2 2:0.5\n1 3:1.5\n-1 2:1\n-1 1:-1 2:2\n-1 2:3 3:0.5\n-1 1:0.5 2:1.5\n"
	fitsAlike(t, "rows.svm", rows,
		"--kernel rbf --balanced", "--kernel poly --scale standard", "--kernel linear --scale minmax", "--kernel laplace",
		"--kernel rbf*min(2,3)^-1 -C 10", "--kernel exp(-dist)+x1*z1 --scale standard", "--kernel cos(pi*(x2-z2)/5)+dot^2",
		"--machine ridge", "--machine ridge --kernel poly --scale standard --lambda 2", "--machine ridge --kernel laplace+periodic(period=3)",
		"--machine gp", "--machine gp --kernel matern(nu=2.5) --scale minmax", "--machine gp --kernel exp(-a*dist)+linear;a=2",
		"--machine svr -C 3 --epsilon 0.2", "--machine svr --kernel matern", "--machine oneclass --nu 0.4",
		"--machine oneclass --kernel laplace --nu 0.5", "--machine ridge --kernel linear", "--n 5", "--exclude 2",
		"--machine logistic -C 5", "--machine logistic --kernel ntk --balanced --scale standard", "--machine ridge --kernel relu")
}

// patients is a table with an ID, gaps, categories, dates, a note of two lines, and rows without a label.
func patients(delimiter, decimal, layout string) string {
	random := rand.New(rand.NewPCG(1, 2))
	text := "Export of the clinic\n\n" + strings.ReplaceAll("id,age,smoker,born,cost,note,weight,class\n", ",", delimiter)
	number := func(v float64) string { return strings.Replace(fmt.Sprintf("%.2f", v), ".", decimal, 1) }
	for i := range 60 {
		age := 50 + 10*random.NormFloat64()
		row := []string{
			fmt.Sprint("P", 100+i), number(age), []string{"yes", "no", "former", "NA", " no "}[random.IntN(5)],
			time.Date(1960, 1, 1+random.IntN(9000), 0, 0, 0, 0, time.UTC).Format(layout), "$" + number(100*random.Float64()),
			"", number(age + 5*random.NormFloat64()), []string{"2", "10"}[int(min(max((age+5*random.NormFloat64())/50, 0), 1))],
		}
		switch i % 20 {
		case 3:
			row[1] = ""
		case 7:
			row[5] = "\"two\nlines\""
		case 11:
			row[7] = "?"
		case 15:
			text += "\n"
		}
		text += strings.Join(row, delimiter) + "\n"
	}
	return text
}

func TestThePythonCodesATableAsWeDo(t *testing.T) {
	const measured = "--exclude note,class --label weight --machine "
	fitsAlike(t, "patients.csv", patients(",", ".", time.DateOnly),
		"--exclude note", "--exclude note --missing drop --scale minmax", "--exclude note --n 20", "--exclude note --kernel rbf+x3*z3",
		measured+"ridge --kernel linear", measured+"gp --kernel linear --scale none --features age,smoker", measured+"svr",
		"--exclude note --machine oneclass", "--exclude note --na ?")
}

func TestThePythonReadsATableOfAnotherCountry(t *testing.T) {
	fitsAlike(t, "patients.csv", "\ufeff"+strings.ReplaceAll(patients(";", ",", "02.01.2006"), "\n", "\r\n"), "--exclude note")
}

func TestThePythonReadsARFF(t *testing.T) {
	fitsAlike(t, "rows.arff", `% it's a comment
@relation rows
@attribute size numeric
@attribute colour {'dark red', blue}
@attribute class {no, yes}
@data
1.5, 'dark red', yes
2.5, blue, no
% another
?, blue, no
0.5, ?, yes
3, 'dark red', no
`, "")
}

func TestThePythonCountsCopiesOnceForAGaussianProcess(t *testing.T) {
	rows := "x,y\n"
	for i := range 60 {
		x := math.Sqrt(float64(i % 40))
		rows += fmt.Sprintln(x, ",", math.Sin(3*x))
	}
	fitsAlike(t, "copies.csv", rows, "--machine gp")
}

func TestThePythonFitsTheSameModelToTexts(t *testing.T) {
	rows := "text,label\n"
	for i, text := range []string{
		"Win a prize now", "See you\nat lunch", "Free prize: call 🎉", "Call me at noon", "win, win, win", "lunch at noon",
		"बिल्ली और बाल", "बाल", "cafe\u0301 at noon", "café prize",
	} {
		rows += fmt.Sprintf("\"%s\",%c\n", text, 'a'+i%2)
	}
	fitsAlike(t, "texts.csv", rows, "--kernel tfidf", "--kernel words", "--kernel kmer(k=2)+words^2+subsequence(decay=0.7)")
}

func TestThePythonFitsTheSameModelToAMatrix(t *testing.T) {
	table, pairs := "name", ""
	const n = 10
	for j := range n {
		table += fmt.Sprint(",o", (j+3)%n)
	}
	table += ",class\n"
	for i := range n {
		k := func(j int) float64 { return math.Exp(-math.Abs(float64(i-j)) / 3) }
		table, pairs = table+fmt.Sprint("o", i), pairs+fmt.Sprint(i/5, " 0:", i+1)
		for j := range n {
			table, pairs = table+fmt.Sprint(",", k((j+3)%n)), pairs+fmt.Sprint(" ", j+1, ":", k(j))
		}
		table, pairs = table+fmt.Sprintf(",%c\n", 'a'+i/5), pairs+"\n"
	}
	t.Run("table", func(t *testing.T) { fitsAlike(t, "k.csv", table, "--kernel precomputed", "--kernel precomputed --n 6") })
	t.Run("pairs", func(t *testing.T) { fitsAlike(t, "k.svm", pairs, "--kernel precomputed") })
}

func TestThePythonSaysWhereABuiltinSetComesFrom(t *testing.T) {
	for name, want := range map[string]string{"moons": "built-in set moons", "penguins": `"datasets/data/penguins.csv"`} {
		f := must(analysis.NewWorkspace().Fit(t.Context(), parse(t, "--data "+name)))
		if code := python.Code(f.Experiment, f.Model.Kernel, f.Data); !strings.Contains(code, want) {
			t.Errorf("the code lacks %s:\n%s", want, code)
		}
	}
}

// run runs a program with a Python that has scikit-learn. Only CI, which installs one, fails without it.
func run(t *testing.T, program string) ([]byte, error) {
	t.Helper()
	for _, name := range []string{"python3", "/usr/bin/python3"} {
		const has = "import importlib.util as u; assert u.find_spec('sklearn') and u.find_spec('pandas')"
		if exec.CommandContext(t.Context(), name, "-c", has).Run() == nil {
			return exec.CommandContext(t.Context(), name, "-W", "ignore", "-c", program).CombinedOutput()
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatal("scikit-learn or pandas is not installed")
	}
	t.Skip("scikit-learn or pandas is not installed")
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
