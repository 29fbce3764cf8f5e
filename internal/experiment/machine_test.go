package experiment

import (
	"slices"
	"strings"
	"testing"

	"kernellab/datasets"
)

func TestTheMachineFollowsTheDataAndSurvivesItsTextForm(t *testing.T) {
	for steps, want := range map[string]string{
		"--machine svc":                                   "--data moons --kernel rbf -C 1",
		"--balanced --score auc | --data wave":            "--data wave --kernel rbf --machine ridge --lambda 0.1",
		"--data wave --machine gp | --data co2":           "--data co2 --kernel rbf --machine gp --lambda 0.1",
		"--data wave --machine svr -C 3 | --data rings":   "--data rings --kernel rbf -C 3",
		"--data wave | a.csv":                             "a.csv --kernel rbf -C 1",
		"a.csv --machine svc":                             "a.csv --kernel rbf --machine svc -C 1",
		"--kernel matern --nu 2.5":                        "--data moons --kernel matern(length=1, nu=2.5) -C 1",
		"--kernel matern --machine oneclass --nu 0.5":     "--data moons --kernel matern(length=1) --machine oneclass --nu 0.5",
		"--machine oneclass | --data wave --machine auto": "--data wave --kernel rbf --machine ridge --lambda 0.1",
	} {
		e := Default()
		for flags := range strings.SplitSeq(steps, "|") {
			var err error
			if e, err = e.With(strings.Fields(flags)...); err != nil {
				t.Fatal(err)
			}
		}
		again, err := Default().With(e.Args()...)
		if got := strings.Join(e.Args(), " "); got != want || again != e || err != nil {
			t.Errorf("%s gave %s, and then %+v (%v)", steps, got, again, err)
		}
	}
}

func TestEditsOfTargets(t *testing.T) {
	counts := datasets.Set{X: datasets.Points{Dim: 1, Values: []float64{0, 1, 2}}, Y: []int{0, 1, 0}, Classes: []string{"3", "10"}}
	edits := Edits("").AddTarget([]float64{4}, 0.5).Move(0, -2, 9).Move(0, -1, 7).Target(1, 6).Delete(2).AddPlace(8)
	got, err := edits.Apply(counts)
	if err != nil || edits.Len() != 5 || !slices.Equal(got.Points().Values, []float64{-1, 1, 4, 8}) ||
		!slices.Equal(got.Target, []float64{7, 6, 0.5, 4.5}) || got.Y != nil {
		t.Errorf("%s gave %+v (%v)", edits, got, err)
	}
	counts.Classes = []string{"few", "many"}
	for _, bad := range []Edits{"target:1,2", "add:1,2,1", "point:1", "label:1,3", "move:4,0"} {
		if _, err := bad.Apply(counts); err == nil {
			t.Errorf("%s was taken", bad)
		}
	}
}
