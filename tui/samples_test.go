package tui

import (
	"strings"
	"testing"
)

func TestMMDOffersThePairUnderAMachineWithoutClasses(t *testing.T) {
	o := options(t, "--data iris --machine oneclass")
	o.Pane = "mmd"
	term := start(t, o, 100, 30)
	contains(t, term.settle(), "setosa and versicolor")
	typeInto(t, term, "second", "virginica")
	contains(t, term.settle(), "setosa and virginica")
}

func TestGramNamesAFewTextsAndWritesTwoDecimals(t *testing.T) {
	contains(t, atStep(t, "strings.counts").settle(), "lotion", "0.25", "nation and ration: k(x, z) = 0.75")
}

func TestArrowsChooseTheColumnsOfALesson(t *testing.T) {
	contains(t, atStep(t, "honest.leak").press("2 right"), "‹ pulse ›", "(now 100%)")
	term := atStep(t, "honest.groups")
	contains(t, term.press("3 right"), "‹ patient ›")
	term.await("✓ Solved.")
}

func TestLiftMarksTheMeansInPlaceOfThePlane(t *testing.T) {
	screen := atStep(t, "samples.embedding").settle()
	contains(t, screen, "mean of inner", "mean of outer")
	if strings.Contains(screen, "plane") {
		t.Errorf("the plane is shown:\n%s", screen)
	}
}

func TestTheCardsOnMatricesAndFeaturesHaveWhatTheyPointTo(t *testing.T) {
	contains(t, atStep(t, "strings.dna").settle(), "row 1 and row 2")
	contains(t, atStep(t, "strings.repair").settle(), "2.63", "0.169", "█ negative")
	contains(t, atStep(t, "reverse.nystrom").settle(), "support vector (left)", "centre (right)")
	contains(t, atStep(t, "reverse.root").settle(), "slope 1/√M", "≤0.01%")
}
