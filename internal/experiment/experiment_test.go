package experiment

import (
	"strings"
	"testing"
)

func parse(t *testing.T, line string) Experiment {
	t.Helper()
	e, err := Default().With(strings.Fields(line)...)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestTheFlagsGiveTheExperimentBack(t *testing.T) {
	for _, line := range []string{
		"",
		"--data blobs --classes 5 --n 77 --held-out 0 --noise 0 --seed 9 --scale minmax --balanced -C 0.001",
		"--data normal --dim 7 --kernel=-dist+2*poly --degree 3",
		"my.csv --label Group --features a,b --decimal comma --n 50 --edits delete:1/label:2,1",
		"--data penguins --label sex",
	} {
		e := parse(t, line)
		if again, err := Default().With(e.Args()...); err != nil || again != e {
			t.Errorf("%q became %q: %+v, %v", line, e.Args(), again, err)
		}
	}
	if a, b := parse(t, "--kernel rbf --gamma 0.5"), parse(t, "--kernel gaussian(width=2)"); a != b {
		t.Errorf("%q differs from %q", a.Kernel, b.Kernel)
	}
	if got := Quote([]string{"--kernel", "rbf(gamma=1)", "it's"}); got != `--kernel 'rbf(gamma=1)' 'it'\''s'` {
		t.Error(got)
	}
}

func TestBadFlagsNameTheCause(t *testing.T) {
	for line, want := range map[string]string{
		"--data nope":               "choose from rings",
		"a.csv --data rings":        "not both",
		"--n 1":                     "from 2 to",
		"--n many":                  "not a whole number",
		"-C 0":                      "above zero",
		"-C NaN":                    "not a number",
		"--data iris --noise 1":     "--noise does not apply to iris",
		"--kernel linear --gamma 1": "no such parameter",
		"--gamma -1":                "above zero",
		"--edits drop:1":            "none of add",
	} {
		if _, err := Default().With(strings.Fields(line)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func TestWordsAreQuotedForWindows(t *testing.T) {
	got := QuoteForWindows([]string{`C:\data\a.csv`, "rbf(gamma=2)", "", "a,b", `my dir\`, `say "it's"`})
	if want := `C:\data\a.csv "rbf(gamma=2)" "" "a,b" "my dir\\" "say ""it's"""`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
