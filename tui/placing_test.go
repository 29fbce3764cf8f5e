package tui

import "testing"

func TestBoundaryPlacesManyFeaturesByDecisionValues(t *testing.T) {
	term := start(t, options(t, "--data cancer --n 100"), 120, 36)
	contains(t, term.press("x"), "by decision values", "→ f(x)", "leading remaining direction")
	contains(t, term.press("p L L L L L L L L L L L L"), "α = 0", "is positive", "means “malignant”")
	contains(t, term.press("H H H H H H H H H H H H H H H H H H H H H H H H"), "is not positive", "means “benign”")
	contains(t, term.press("x"), "/ 99")
	contains(t, start(t, options(t, "--data iris"), 120, 36).press("x"), "Every point is drawn in the region of the class")
}
