package tui

import (
	"testing"

	"kernellab/tui/internal/pane"
)

func startDual(t *testing.T, flags string) *terminal {
	t.Helper()
	o := options(t, flags)
	o.Pane = "dual"
	return start(t, o, 120, 36)
}

func TestDualStepsThroughTheSolver(t *testing.T) {
	term := startDual(t, "--data hand --kernel linear")
	contains(t, term.press("x"), "step 1 of 1", "w (0.5, 0.5)", "b −2", "margin 2.83", "primal 0.25", "dual 0.25")
	contains(t, term.press(","), "step 0 of 1", "every α is 0", "primal 6")
	contains(t, term.press(". )"), "α of row 1 0.25")
}

func TestDualPlaysToTheLastStepAndStops(t *testing.T) {
	term := startDual(t, "--data hand --kernel linear")
	term.press("x")
	lab := term.lab
	lab.values = pane.Values{"dual": {"play": "on", "step": "0"}}
	ticks := 0
	for ; lab.Pane().Period(lab.Scene()) > 0 && ticks < 100; ticks++ {
		if err := lab.Pane().Tick(lab); err != nil {
			t.Fatal(err)
		}
	}
	if got := lab.values["dual"]; got["step"] != "last" || got["play"] != "off" || ticks < 2 {
		t.Errorf("after %d ticks the settings are %v", ticks, got)
	}
}

func TestDualScoresYourLineAndTakesFApart(t *testing.T) {
	term := startDual(t, "--data hand")
	contains(t, term.press("v"), "Your line", "your margin 2 ", "widest margin is 2.83")
	contains(t, term.press(". . . . . . . . . s"), "your margin 2.83", "best line", "line that an SVM finds")
	contains(t, term.press("v v"), "sum of bumps", "Each of the")
	contains(t, term.press(")"), "Row 1 has α =")
	contains(t, startDual(t, "--data cancer --n 40").press("v"), "Your line needs two features")
}
