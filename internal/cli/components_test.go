package cli

import (
	"math"
	"strings"
	"testing"
)

type unfittedCase struct {
	Data, Kernel, Scale string
	Eigenvalues         []float64
	Scores              [][]float64 `json:"first_scores_up_to_sign"`
	MMD2                float64
}

func (c unfittedCase) run(t *testing.T, command string) string {
	data := reference + c.Data
	if name, embedded := strings.CutPrefix(c.Data, "data/"); embedded {
		data = "--data=" + strings.TrimSuffix(name, ".csv")
	}
	return succeed(t, command, data, "--kernel", c.Kernel, "--scale", c.Scale, "--json").stdout
}

func TestComponentsAndMMDMatchTheReference(t *testing.T) {
	cases := parse[struct{ Components, MMD []unfittedCase }](t, contentOf(t, reference+"reference/machines.json"))
	for _, want := range cases.Components {
		got := parse[struct {
			Eigenvalues []float64
			Scores      [][]float64
		}](t, want.run(t, "components"))
		for i, row := range want.Scores {
			for j, score := range row {
				if math.Abs(math.Abs(got.Scores[i][j])-math.Abs(score)) > 1e-6 || math.Abs(got.Eigenvalues[j]-want.Eigenvalues[j]) > 1e-6 {
					t.Errorf("%s, component %d: eigenvalue %v, score %v; want %v, %v",
						want.Data, j+1, got.Eigenvalues[j], got.Scores[i][j], want.Eigenvalues[j], score)
				}
			}
		}
	}
	for _, want := range cases.MMD {
		if got := parse[unfittedCase](t, want.run(t, "mmd")).MMD2; math.Abs(got-want.MMD2) > 1e-9 {
			t.Errorf("%s: MMD² %v, want %v", want.Kernel, got, want.MMD2)
		}
	}
	if len(cases.Components) == 0 || len(cases.MMD) == 0 {
		t.Error("the reference has no cases")
	}
}

func TestMMDSaysWhichClassesItCompares(t *testing.T) {
	mentions(t, succeed(t, "mmd", "--data", "iris", "--second", "setosa").stderr, `"versicolor" and "setosa"`)
	refuses(t, 1, []string{"mmd", "--data", "iris", "--first", "rose"}, `no class "rose"`)
	refuses(t, 1, []string{"mmd", "--data", "normal"}, "two classes")
}

func TestTheComponentsAndMMDPanesStateTheirFindings(t *testing.T) {
	show := func(args ...string) string {
		return succeed(t, append([]string{"show", "--data", "rings", "--size", "200x40"}, args...)...).stdout
	}
	mentions(t, show("--pane", "components", "--gamma", "0.05"), "threshold on PC 3 sorts the classes 100% right")
	mentions(t, show("--pane", "components", "--kernel", "linear", "--set", "component=3"), "span only 2 directions")
	mentions(t, show("--pane", "mmd"), "0 of 999 shuffles", "p = 0.001")
	mentions(t, show("--pane", "mmd", "--set", "labels=shuffled"), "shows no difference")
}
