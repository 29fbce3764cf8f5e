package models_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/models"
)

func fitIris(t *testing.T, k engine.Kernel) (*engine.Model, datasets.Scaler, *datasets.Table) {
	iris := must(datasets.Embedded("iris", datasets.ReadOptions{}))
	scaler, train := datasets.NewScaler(datasets.Standard, iris.Points()), iris.Set
	train.X = scaler.Apply(train.Points())
	return must(engine.Fit(t.Context(), k, train, engine.Options{})).Model, scaler, iris
}

func TestAModelKeepsItsScaler(t *testing.T) {
	fitted, scaler, iris := fitIris(t, must(engine.RBF(0)))
	want := must(fitted.PredictData(t.Context(), scaler.Apply(iris.Points())))
	for _, schema := range []datasets.Schema{{}, iris.Schema} {
		name := filepath.Join(t.TempDir(), "iris.json")
		if err := must(models.New(fitted, scaler, schema)).Save(name); err != nil {
			t.Fatal(err)
		}
		loaded := must(models.Load(name))
		if got := must(loaded.Predict(t.Context(), iris.Points())); !reflect.DeepEqual(got, want) {
			t.Error("the predictions changed in saving")
		}
		if rows := must(loaded.Schema().Read(strings.NewReader("5,3,1,0.2\n6,3,5,2\n"), datasets.ReadOptions{})); rows.X.Len() != 2 {
			t.Errorf("the schema read %d rows", rows.X.Len())
		}
	}
}

func TestNothingUnreadableIsWritten(t *testing.T) {
	fitted, scaler, iris := fitIris(t, engine.KernelFunc("linear", func(x, z []float64) float64 { return x[0] * z[0] }))
	var out bytes.Buffer
	if err := must(models.New(fitted, scaler, iris.Schema)).Write(&out); err == nil || !strings.Contains(err.Error(), "Go function") {
		t.Errorf("a Go function: %v", err)
	}
	fitted, _, _ = fitIris(t, engine.Linear())
	iris.Schema.Label.Categories = []string{"a", "b", "c"}
	if err := must(models.New(fitted, scaler, iris.Schema)).Write(&out); err == nil || out.Len() > 0 {
		t.Errorf("another set's classes: %v", err)
	}
	if _, err := models.New(fitted, datasets.NewScaler(datasets.MinMax, datasets.Points{Dim: 1, Values: []float64{1, 2}}),
		datasets.Schema{}); err == nil {
		t.Error("a scaler of the wrong dimension was accepted")
	}
}

// The first block of the page is a program. Each further one is a function, which a second file calls.
func TestTheProgramsInTheDocsRun(t *testing.T) {
	page, root, dir := string(must(os.ReadFile("../docs/library.md"))), must(filepath.Abs("..")), t.TempDir()
	blocks := regexp.MustCompile("(?s)```(?:go|text)\n(.*?)```").FindAllStringSubmatch(page, -1)
	more := `package main
import ("context"; "fmt"; "os"; "strings"; "kernellab/datasets"; "kernellab/engine"; "kernellab/tui")
func check(err error) { if err != nil { panic(err) } }
`
	for _, block := range blocks[2:] {
		name := regexp.MustCompile(`func (\w+)`).FindStringSubmatch(block[1])[1]
		more += block[1] + "func init() { check(" + name + "(context.Background())) }\n"
	}
	// The project's own requirements stand in for go mod tidy, which would need the network.
	_, requirements, _ := strings.Cut(string(must(os.ReadFile("../go.mod"))), "require")
	for name, content := range map[string]string{
		"main.go": blocks[0][1],
		"more.go": more,
		"go.mod":  strings.Replace(blocks[1][1], "../kernellab", `"`+filepath.ToSlash(root)+`"`, 1) + "require" + requirements,
		"go.sum":  string(must(os.ReadFile("../go.sum"))),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run := exec.CommandContext(t.Context(), "go", "run", ".")
	run.Dir, run.Stdin, run.Env = dir, strings.NewReader("q"), append(os.Environ(), "TERM=xterm") // q leaves the lab
	out, err := run.CombinedOutput()
	for _, printed := range regexp.MustCompile(`// prints (.*\n)`).FindAllStringSubmatch(page, -1) {
		if err != nil || !strings.Contains(string(out), printed[1]) {
			t.Errorf("%v: %q is not in %q", err, printed[1], out)
		}
	}
}
