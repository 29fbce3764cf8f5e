package cli

import (
	"context"
	"encoding/json"
	"io"
	"math"
	"strings"
	"sync"
	"testing"
	"time"

	"kernellab/engine"
	"kernellab/internal/report"
)

func TestJSONFields(t *testing.T) {
	model := scratch(t, "model")
	succeed(t, "fit", "--data", "iris", "--save", model)
	for _, c := range []struct {
		args          []string
		present, null string
	}{
		{[]string{"fit", "--data", "rings"}, "kernel c n features classes dropped_rows train_accuracy test_accuracy support_vectors " +
			"dual_objective duality_gap converged fit_seconds warnings notes misclassified", "cv_accuracy"},
		{[]string{"predict", model, realSets + "iris.csv"}, "labels decision_values accuracy predict_seconds warnings", ""},
		{[]string{"rank", "--sizes", "10"}, "curves warnings", "label"},
		{[]string{"spectrum"}, "rank tolerance eigenvalues min_eigenvalue negative_eigenvalues symmetric psd verdict witness warnings", ""},
		{[]string{"features", "--kernel", "rbf"}, "dimension terms warnings", "max_error"},
		{[]string{"tune", "--n", "20"}, "best grid warnings", ""},
	} {
		fields := parse[map[string]json.RawMessage](t, succeed(t, append(c.args, "--json")...).stdout)
		for name := range strings.FieldsSeq(c.present + " " + c.null) {
			if value, ok := fields[name]; !ok || (string(value) == "null") != (name == c.null) {
				t.Errorf("%s: %s is %q", c.args[0], name, value)
			}
		}
	}
	if got, err := json.Marshal([]report.Number{report.Number(math.NaN()),
		report.Number(math.Inf(-1)), 0.5}); string(got) != "[null,null,0.5]" {
		t.Errorf("%s, %v", got, err)
	}
}

func TestMistakesGetOneMessage(t *testing.T) {
	for _, c := range []struct {
		status     int
		line, part string
	}{
		{2, "fti", "did you mean fit?"},
		{2, "train a.csv", `no command "train"`},
		{2, "fit --nope", "unknown flag: --nope (see kernellab fit --help)"},
		{2, "fit a.csv b.csv", `unexpected argument "b.csv"`},
		{2, "fit a.csv --data iris", "not both"},
		{2, "fit --data nope", "choose from rings"},
		{2, "fit -C 0", "above zero"},
		{2, "fit -C nan", "not a number"},
		{2, "fit --cv 1", "2 folds or more"},
		{2, "fit --tol 0", "--tol"},
		{2, "fit --cache-mb 0", "--cache-mb"},
		{2, "fit - --test -", "only one"},
		{2, "fit --save -", "name of a file"},
		{2, "predict model", "predict MODEL FILE"},
		{2, "rank --sizes 0,5", "start at 2"},
		{2, "rank --sizes 2000000", "1000000"},
		{2, "spectrum --tolerance 1", "--tolerance"},
		{2, "tune --cv 0", "2 folds or more"},
		{1, "fit missing.csv", "open missing.csv"},
		{1, "fit --data xor4 --cv 9", "only 4"},
		{1, "fit --data normal", "no labels"},
		{1, "fit --kernel x1*z2", "not symmetric"},
		{1, "rank --kernel 1/dist --sizes 9", "1/dist at N = 9"},
	} {
		refuses(t, c.status, strings.Fields(c.line), c.part)
	}
	refuses(t, 2, []string{"fit", "--kernel", "linear + rfb"}, "\n  linear + rfb\n           ^\n")
}

func TestUsersTextCannotDriveTheTerminal(t *testing.T) {
	const escape = "\x1b[31m"
	file, model := fileWith(t, "u"+escape+",class\n1,a"+escape+"\n2,a"+escape+"\n8,b\n9,b\n"), scratch(t, "m")
	for _, args := range [][]string{
		{"fit", file, "--save", model}, {"predict", model, file}, {"features", file},
		{"fit", escape}, {"fit", "--kernel", escape}, {"fit", "--" + escape},
	} {
		if o := testSession("").capture(t, args...); strings.Contains(o.stdout+o.stderr, "\x1b") ||
			!strings.ContainsAny(o.stdout+o.stderr, "\uFFFD\\") {
			t.Errorf("%q: %+v", args, o)
		}
	}
}

func TestStandardInput(t *testing.T) {
	// Finding no label here, the reader starts again without one.
	const points = "u,v\n0.1,0.25\n0.3,0.75\n0.5,0.15\n0.9,0.35\n"
	if a := parse[answer](t, testSession(points).capture(t, "spectrum", "-", "--json").stdout); a.N != 4 || a.Features != 2 {
		t.Errorf("%+v", a)
	}
	o := testSession(contentOf(t, realSets+"iris.csv")).capture(t, "fit", "--data", "iris", "--test", "-", "--json")
	if a := parse[answer](t, o.stdout); *a.Test != a.Train {
		t.Errorf("%+v", a)
	}
	s := testSession(points)
	s.workspace.Limits.Bytes = 10
	mentions(t, s.capture(t, "fit", "-").stderr, "limit of 10 bytes")
}

func TestCancellingEndsWaitingAndWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	silent, w := io.Pipe()
	defer func() { _ = w.Close() }()
	for _, args := range [][]string{{"fit", "-"}, {"tune", "--n", "100000"}} {
		var out strings.Builder
		s := testSession("")
		s.stdin, s.stdout, s.stderr = silent, &out, &out
		if status := s.run(ctx, args); status != 1 || out.String() != "kernellab: interrupted\n" {
			t.Errorf("%q: status %d, %q", args, status, out.String())
		}
	}
}

func TestFailedOutputIsAnError(t *testing.T) {
	r, w := io.Pipe()
	_ = r.Close()
	s := testSession("")
	if s.stdout, s.stderr = w, io.Discard; s.run(t.Context(), []string{"features"}) != 1 {
		t.Error("the result was lost, and the status is not 1")
	}
}

func TestRemoteSessionsShareOneWorker(t *testing.T) {
	pool, shared := engine.NewPool(engine.PoolOptions{Workers: 1}), testSession("").workspace.Cache
	var students sync.WaitGroup
	for range 4 {
		for _, line := range []string{"rank --sizes 20,40", "spectrum", "tune --n 20", "fit --help", "--version", "help rank"} {
			want := succeed(t, strings.Fields(line)...).stdout
			students.Go(func() {
				s := testSession("")
				s.client, s.workspace.Cache, s.remote, s.showProgress = pool.Client(), shared, true, true
				if got := s.capture(t, strings.Fields(line)...); got.stdout != want {
					t.Errorf("%s: %+v, want %s", line, got, want)
				}
			})
		}
	}
	students.Wait()
}

func TestRemoteCacheIsCapped(t *testing.T) {
	s := testSession("")
	s.remote = true
	mentions(t, s.capture(t, "fit", "--cache-mb", "4000").stderr, "at most 32")
	succeed(t, "fit", "--cache-mb", "4000")
}

func TestHelpAndCompletion(t *testing.T) {
	for _, cmd := range testSession("").rootCommand().Commands() {
		if cmd.Runnable() && !cmd.Hidden {
			mentions(t, succeed(t, cmd.Name(), "--help").stdout, "Examples:", "kernellab "+cmd.Name())
		}
	}
	mentions(t, succeed(t, "completion", "bash").stdout, "__complete")
	for flag, value := range map[string]string{"--data": "penguins", "--kernel": "laplace", "--scale": "minmax"} {
		mentions(t, succeed(t, "__complete", "rank", flag, "").stdout, value)
	}
	s := testSession("")
	s.remote = true
	if _, kept := s.rootCommand().GetFlagCompletionFunc("data"); kept || s.capture(t, "__complete", "fit", "").status != 2 {
		t.Error("a remote session takes part in completion")
	}
}

func TestBarIsDrawnAndRubbedOut(t *testing.T) {
	var screen strings.Builder
	b, ticks, ended := &bar{title: "fitting"}, make(chan time.Time), make(chan struct{})
	b.report(0.5)
	go func() {
		ticks <- time.Time{}
		close(ended)
	}()
	b.draw(&screen, ticks, ended)
	const line = "fitting [###############               ]  50%"
	if want := "\r" + line + "\r" + strings.Repeat(" ", len(line)) + "\r"; screen.String() != want {
		t.Errorf("%q", screen.String())
	}
}
