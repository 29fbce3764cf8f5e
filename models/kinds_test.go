package models_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/models"
)

// documents returns a LIBSVM file with a few of very many features in each row.
func documents(seed uint64, rows, top int) string {
	var text strings.Builder
	random := rand.New(rand.NewPCG(seed, 1))
	for i := range rows {
		fmt.Fprintf(&text, "%d %d:%.2f %d:%.2f %d:1\n",
			i%2, 1+i%2+random.IntN(2), 0.1+random.Float64(), 4+random.IntN(3), random.NormFloat64(), top-random.IntN(2)*random.IntN(9))
	}
	return text.String()
}

// kernelRows returns a file for svm-train -t 4 of the points with one seed, against the training points, whose seed is 1.
func kernelRows(t *testing.T, seed uint64, classes []int) string {
	const rows = 60
	points := func(seed uint64) datasets.Points {
		return table(clouds(seed, classes, 1, 4), datasets.ReadOptions{}).Points().Head(rows)
	}
	gram := must(engine.CrossOf(t.Context(), must(engine.RBF(0.2)), points(seed), points(1)))
	var text strings.Builder
	for i := range rows {
		fmt.Fprintf(&text, "%d 0:%d", classes[i%len(classes)], i+1)
		for j, v := range gram.RawRowView(i) {
			fmt.Fprintf(&text, " %d:%.8g", j+1, v)
		}
		text.WriteString("\n")
	}
	return text.String()
}

const messages = "text,label\nWin a free prize now,spam\nSee you at lunch,ham\nFree entry: call now,spam\nCall me after lunch,ham\n"

func fitKind(t *testing.T, text, spec, machine string, scaling datasets.Scaling) *models.Model {
	o, read := engine.Options{Tolerance: 1e-6}, datasets.ReadOptions{Allow: datasets.AllowAll}
	o.Machine, _ = engine.MachineNamed(machine)
	if o.Machine.Task() == engine.Regression {
		read.Task = datasets.TaskNumbers
	}
	data := table(text, read)
	if data.IsDense() {
		t.Fatalf("the file for %s was read as dense points", spec)
	}
	scaler := must((datasets.Set{X: data.X}).FitScaler(scaling, false))
	scaled := data.WithData(must(scaler.TransformData(data.X, datasets.Limits{})))
	return must(models.New(must(engine.Fit(t.Context(), must(engine.ParseKernel(spec)), scaled, o)).Model, scaler, data.Schema))
}

func predictKind(t *testing.T, m *models.Model, text string) engine.Prediction {
	return must(m.Predict(t.Context(), must(m.Schema().Opened().Read(strings.NewReader(text), datasets.ReadOptions{})).Data()))
}

func classNames(m *models.Model, p engine.Prediction) (names []string) {
	for _, class := range p.Class {
		names = append(names, m.Fitted().Classes[class])
	}
	return names
}

func TestEveryKindIsSavedAndExchanged(t *testing.T) {
	for _, c := range []struct {
		train, test, spec string
		scaling           datasets.Scaling
	}{
		{documents(1, 40, 200_000), documents(2, 20, 200_005), "rbf(gamma=0.5)", datasets.NoScaling},
		{documents(1, 40, 3000), documents(2, 20, 3005), "linear", datasets.Standard},
		{kernelRows(t, 1, []int{1, 2}), kernelRows(t, 2, []int{1, 2}), "precomputed", datasets.NoScaling},
		{messages, "text\nfree lunch\n", "words + subsequence", datasets.NoScaling},
	} {
		for _, machine := range engine.Machines() {
			if c.train == messages && machine.Task() == engine.Regression {
				continue
			}
			m := fitKind(t, c.train, c.spec, machine.Name(), c.scaling)
			want := predictKind(t, m, c.test)
			if got := predictKind(t, must(read(string(must(written(m.Write))))), c.test); !slices.Equal(got.Decision, want.Decision) {
				t.Errorf("%s, %s: saved, it gives %v, want %v", c.spec, machine, got.Decision, want.Decision)
			}
			written, err := written(m.WriteLIBSVM)
			if c.train == messages {
				if err == nil || !strings.Contains(err.Error(), "no kernel on text") {
					t.Errorf("texts for LIBSVM: %v", err)
				}
				continue
			}
			if got := predictKind(t, must(read(string(must(written, err)))), c.test); !floats.EqualApprox(got.Decision, want.Decision, 1e-7) {
				t.Errorf("%s, %s: in LIBSVM's format, it gives %v, want %v", c.spec, machine, got.Decision, want.Decision)
			}
		}
	}
}

func TestPrecomputedAndSparseModelsAgreeWithLIBSVM(t *testing.T) {
	for _, c := range []struct{ train, test, spec, options string }{
		{kernelRows(t, 1, []int{1, -1}), kernelRows(t, 2, []int{1, -1}), "precomputed", "-t 4"},
		{kernelRows(t, 1, []int{1, 2, 3}), kernelRows(t, 2, []int{1, 2, 3}), "precomputed", "-t 4"},
		{documents(1, 40, 200_000), documents(2, 20, 200_005), "rbf(gamma=0.5)", "-g 0.5"},
	} {
		ours, theirs := fitKind(t, c.train, c.spec, "svc", datasets.NoScaling), libsvm(t, "svm-train -q -e 1e-6 "+c.options, c.train)
		imported, want := must(read(theirs)), svmPredict(t, theirs, c.test)
		own, other := predictKind(t, ours, c.test), predictKind(t, imported, c.test)
		for what, got := range map[string][]string{
			"our fit": classNames(ours, own), "their model here": classNames(imported, other),
			"our model there": svmPredict(t, string(must(written(ours.WriteLIBSVM))), c.test),
		} {
			if !slices.Equal(got, want) {
				t.Errorf("%s: %s gives %v, want %v", c.options, what, got, want)
			}
		}
		if !floats.EqualApprox(own.Decision, other.Decision, 1e-4) {
			t.Errorf("%s: the decision values are %v, and LIBSVM's %v", c.options, own.Decision, other.Decision)
		}
	}
}

func TestSamplesOfEveryKindOpen(t *testing.T) {
	for name, c := range map[string]struct{ rows, want string }{
		"sparse-v2.json": {"0 1:1 300:1\n0 3:1\n", "[0 1]"},
		"texts-v2.json":  {"text\nfree prize\nlunch with me\n", "[spam ham]"},
		"matrix-v2.json": {"0 0:1 1:0.9 2:0.8 3:0.1\n0 0:2 1:0 2:0.1 3:1\n", "[1 2]"},
	} {
		m := must(read(string(must(os.ReadFile("../testdata/models/" + name)))))
		if got := fmt.Sprint(classNames(m, predictKind(t, m, c.rows))); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}
