package tui

import "testing"

func TestLearningShowsEachViewAndItsFinding(t *testing.T) {
	term := startPane(t, "learning", "--data wave --n 30")
	contains(t, term.press("x"), "Learning curve: RMSE against N", "From 15 to 30 points")
	contains(t, term.press("v"), "20 refits, on fresh samples", "truth")
	contains(t, term.press("v"), "Bias and variance against γ", "bias²", "noise")
	contains(t, term.press("down right"), "Bias and variance against λ")
	contains(t, term.press("v"), "number of random neurons", "M = N")
}

func TestLearningResamplesATableAndKnowsNoBiasThere(t *testing.T) {
	term := startPane(t, "learning", "--data iris")
	contains(t, term.press("v"), "20 refits, on resamples")
	contains(t, term.press("v"), "Bias is measured against the truth")
}

func TestDualShowsWhyOneLossGivesFewSupportVectors(t *testing.T) {
	contains(t, startPane(t, "dual", "--n 30 --machine logistic").press("x"), "hinge", "logistic", "all 30 points have a weight")
	contains(t, startPane(t, "dual", "--n 30").press("v v"), "The hinge is flat past y·f = 1")
}

func TestLogisticHasNoMarginOrSupportVectors(t *testing.T) {
	for _, name := range []string{"boundary", "linked", "compare", "approximate"} {
		screen := startPane(t, name, "--n 30 --machine logistic").press("x")
		for _, untrue := range []string{"support", "margin", "SVM"} {
			lacks(t, screen, untrue)
		}
	}
}

func TestApproximateWidensALayerForARegression(t *testing.T) {
	term := startPane(t, "approximate", "--data wave --n 30 --kernel relu")
	contains(t, term.press("."), "16 random neurons", "exact kernel", "error in f")
}
