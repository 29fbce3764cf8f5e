package tui

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"kernellab/tui/internal/pane"
)

// find types a name into the finder, and takes its first entry.
func find(name string) string { return ": " + strings.Join(strings.Split(name, ""), " ") + " enter" }

func withFile(t *testing.T, flags, name, content string) Options {
	o := options(t, flags)
	o.Workspace.Folder.(*folder).files[name] = &fstest.MapFile{Data: []byte(content)}
	return o
}

func TestAChangeOfMachineSaysWhatElseItChanged(t *testing.T) {
	term := start(t, options(t, "--data rings --n 40 --kernel laplace"), 120, 36)
	first := term.press("down")
	contains(t, term.press("right"), "‹ logistic ›", "All 40 points have a weight")
	contains(t, term.press("right"), "‹ ridge ›", "the data is now wave, not rings", "laplace", "effective dimension")
	contains(t, term.press("right"), "‹ gp ›", "likelihood", "R²")
	contains(t, term.press("right"), "‹ svr ›", "ε auto", "support")
	contains(t, term.press("right"), "‹ oneclass ›", "data wave", "outliers")
	contains(t, term.press("right"), "‹ svc ›", "the data is now rings, not wave")
	if back := term.press("u u u u u u"); back != first {
		t.Errorf("undo gave\n%s\nnot\n%s", back, first)
	}
	contains(t, term.press(find("surface")), "the machine is now ridge")
	contains(t, term.press(find("oneclass")), "‹ oneclass ›", "data surface")
}

func TestOnlyTheMachineChangesOnTheSameGramMatrix(t *testing.T) {
	classes, measured := "a,b,grade\n", "a,b,size\n"
	for i := range 30 {
		classes += fmt.Sprintf("%d.5,%d.25,%d\n", i*7%11, i*5%13, i%3)
		measured += fmt.Sprintf("%d.5,%d.25,%d.1\n", i*7%11, i*5%13, i)
	}
	for content, machines := range map[string][]string{classes: {"logistic", "ridge", "gp", "svr", "oneclass"},
		measured: {"gp", "svr", "oneclass"}} {
		term := start(t, withFile(t, "a.csv", "a.csv", content), 120, 36)
		first := pictureOf(term.press("5"))
		term.press("1 down")
		for _, machine := range machines {
			contains(t, term.press("1 right"), "‹ "+machine+" ›", "a.csv")
			now := pictureOf(term.press("5"))
			if now != first {
				t.Errorf("%s changed\n%s\nto\n%s", machine, first, now)
			}
		}
	}
}

func TestPanesThatNeedClassesOfferThem(t *testing.T) {
	term := start(t, options(t, "--data xor --machine oneclass"), 120, 36)
	contains(t, term.press("7"), "the machine oneclass learns", "Press f to switch to the machine svc")
	contains(t, term.press("f"), "Lifted to", "‹ xor ›")
	term = start(t, options(t, "--data wave"), 120, 36)
	contains(t, term.press("7"), "Press f to switch to svc on the rings")
	contains(t, term.press("f"), "Lifted to")
}

func TestEveryMachineIsTunedScoredAndTimed(t *testing.T) {
	for machine, want := range map[string][4]string{
		"ridge": {"R² %", "the training mean", "N³", "effective, of at most"},
		"gp":    {"That is the peak", "Residuals", "N³", "(marginal, of the standardised target)"},
		"svr":   {"C = ", "Residuals", "N, svr", "Largest errors"},
	} {
		term := start(t, options(t, "--data wave --n 30 --machine "+machine), 120, 36)
		term.lab.values = pane.Values{"cost": {"largest": "80"}}
		contains(t, term.press("8"), "Best:", want[0])
		contains(t, term.press("m"), "Adopted rbf")
		contains(t, term.press(find("score")), want[1])
		contains(t, term.press("9"), want[2])
		contains(t, term.press("w"), want[3])
	}
}

func TestAFormulasParametersAreControls(t *testing.T) {
	term := start(t, options(t, "--machine oneclass --kernel nu*matern+rbf+laplace(gamma=2);nu=3"), 120, 44)
	contains(t, term.press("right"), "nu ‹ 5 ›", "ν 1.5", "γ' 2", "ν 0.1")
	contains(t, term.press("down down right"), "ν ‹ 2.5 ›", "ν 0.1")
	contains(t, term.press("down down down down right"), "ν 2.5", "ν ‹ 0.15 ›")
}

func TestOneClassWithoutLabelsSaysWhyItHasNoScore(t *testing.T) {
	term := start(t, options(t, "--data wave --n 30 --machine oneclass --nu 0.5"), 120, 36)
	term.lab.values = pane.Values{"cost": {"largest": "80"}}
	contains(t, term.press("8"), "Without labelled outliers")
	contains(t, term.press(find("score")), "Without labelled outliers")
	contains(t, term.press("9"), "N, oneclass")
	contains(t, term.press("w"), "Outliers, training rows")
}
