package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kernellab/engine"
	"kernellab/internal/analysis"
)

const (
	awkward   = "../../datasets/testdata/"
	realSets  = "../../datasets/data/"
	reference = "../../testdata/"
)

// outcome is what a user sees of one command line.
type outcome struct {
	stdout, stderr string
	status         int
}

func testSession(stdin string) *session {
	return &session{stdin: strings.NewReader(stdin), workspace: analysis.NewWorkspace(), client: engine.NewPool(engine.PoolOptions{}).Client()}
}

func (s *session) capture(t *testing.T, args ...string) outcome {
	var stdout, stderr strings.Builder
	s.stdout, s.stderr = &stdout, &stderr
	status := s.run(t.Context(), args)
	return outcome{stdout.String(), stderr.String(), status}
}

func succeed(t *testing.T, args ...string) outcome {
	t.Helper()
	o := testSession("").capture(t, args...)
	if o.status != 0 {
		t.Fatalf("%q: status %d: %s", args, o.status, o.stderr)
	}
	return o
}

// answer has the JSON fields of every command, under the names that outside scripts rely on.
type answer struct {
	Kernel, Verdict, Dimension, Command, Scaling string
	Label                                        *string
	N, Features, Rank                            int
	Classes, Warnings, Notes, Terms              []string
	Dropped                                      int      `json:"dropped_rows"`
	Train                                        float64  `json:"train_accuracy"`
	Test                                         *float64 `json:"test_accuracy"`
	CV                                           *float64 `json:"cv_accuracy"`
	Folds                                        int      `json:"cv_folds"`
	Support                                      int      `json:"support_vectors"`
	Bounded                                      int      `json:"bounded_support_vectors"`
	Objective                                    *float64 `json:"dual_objective"`
	Gap                                          *float64 `json:"duality_gap"`
	Converged, Symmetric, PSD                    bool
	Baseline, Tolerance                          float64
	Confusion                                    struct {
		Classes []string
		Matrix  [][]int
		Recall  []*float64
	}
	Misclassified []struct {
		Line             int
		Label, Predicted string
	}
	Labels               []*string
	Decisions            []*float64 `json:"decision_values"`
	Accuracy             *float64
	Eigenvalues, Witness []float64
	Negative             int      `json:"negative_eigenvalues"`
	MaxError             *float64 `json:"max_error"`
	Curves               []struct {
		Kernel       string
		Dimension    string `json:"feature_dimension"`
		Sizes, Ranks []int
	}
	Best *answer
	Grid []answer
}

func ask(t *testing.T, args ...string) answer {
	t.Helper()
	return parse[answer](t, succeed(t, append(args, "--json")...).stdout)
}

func parse[T any](t *testing.T, text string) (v T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return v
}

func (a answer) warnings() string { return strings.Join(a.Warnings, "\n") }

func mentions(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// refuses checks that a command line ends with the status, and with only a message that has the parts.
func refuses(t *testing.T, status int, args []string, parts ...string) {
	t.Helper()
	o := testSession("").capture(t, args...)
	if o.status != status || o.stdout != "" || !strings.HasPrefix(o.stderr, "kernellab: ") {
		t.Errorf("%q: %+v, want status %d and only a message", args, o, status)
	}
	mentions(t, o.stderr, parts...)
}

func scratch(t *testing.T, name string) string { return filepath.Join(t.TempDir(), name) }

func fileWith(t *testing.T, content string) string {
	t.Helper()
	name := scratch(t, "data.csv")
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func contentOf(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
