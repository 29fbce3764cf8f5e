package tui

import (
	"strings"
	"testing"
)

func startPane(t *testing.T, name, flags string) *terminal {
	t.Helper()
	o := options(t, flags)
	o.Pane = name
	return start(t, o, 160, 36)
}

func TestBoundaryDrawsEachMachine(t *testing.T) {
	for flags, wanted := range map[string][]string{
		"--data wave --n 20":                          {"Kernel ridge regression", "All 20 points have a weight"},
		"--data wave --n 20 --machine svr":            {"f ± ε", "support vector"},
		"--data co2 --n 40 --machine gp":              {"f ± 2 std", "none of the held-out points"},
		"--data surface --n 30":                       {"contours"},
		"--data moons --n 30 --machine oneclass":      {"its region and its outliers", "ν = 0.1 lies between"},
		"--data iris --n 30 --machine oneclass":       {"sorted by f"},
		"--data wave --n 9 --machine svr --epsilon 9": {"tube holds every point"},
	} {
		contains(t, startPane(t, "boundary", flags).press("x"), wanted...)
	}
}

func TestBoundaryDrawsFromThePriorAndThePosterior(t *testing.T) {
	term := startPane(t, "boundary", "--data gap --n 10 --machine gp")
	contains(t, term.press("v"), "the prior", "mean ± 2 std")
	contains(t, term.press("v"), "draws", "f ± 2 std")
}

func TestProbeEditsARegression(t *testing.T) {
	term := startPane(t, "boundary", "--data wave --n 10 --machine gp")
	contains(t, term.press("p d"), "row 11", "Σ αᵢk(xᵢ, x) + b", "the residual is", "std")
	term.press("] enter L enter")
	edits := string(term.lab.exp.Edits)
	for _, verb := range []string{"point:", "target:11,", "move:11,"} {
		if !strings.Contains(edits, verb) {
			t.Errorf("the edits %q lack %q", edits, verb)
		}
	}
	term = startPane(t, "boundary", "--data wave --n 10 --machine oneclass")
	contains(t, term.press("p d enter L enter"), "row 11", "so x is")
}

// With one feature and a linear kernel, K has the one eigenvalue Σx² = 10 on ten standardised points.
func TestSpectrumShowsWhatRidgeKeeps(t *testing.T) {
	term := startPane(t, "spectrum", "--data wave --n 10 --scale standard --kernel linear --lambda 2.5")
	contains(t, term.press("x"), "λ = 2.5", "above λ 1", "eff. dim. 0.8")
}

func TestCompareSeeksTheSmallestError(t *testing.T) {
	contains(t, startPane(t, "compare", "--data wave --n 40").press("x"), "has the smallest error", "eff. dim.")
}

func TestDualTakesAnyMachineApart(t *testing.T) {
	term := startPane(t, "dual", "--data wave --n 8")
	contains(t, term.press("x"), "sum of bumps", "each of 8 points", "norm ‖f‖")
	contains(t, term.press(")"), "divided by λ")
	contains(t, term.press("v"), "ridge has none", "switch to the machine svr")
	contains(t, term.press("f"), "The solver", "whose α is not 0")
	contains(t, startPane(t, "dual", "--data moons --n 20 --machine oneclass").press("x"), "whose α is not 0")
}
