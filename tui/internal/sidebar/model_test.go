package sidebar

import "testing"

func TestAFormulaIsShownWithThreeDigits(t *testing.T) {
	const formula, want = "1234*rbf(gamma=0.0005555555555555556) + 0.02*rbf(gamma=1.23456e-07)", "1234*rbf(gamma=0.000556) + " +
		"0.02*rbf(gamma=1.23e-7)"
	if got := withBriefNumbers(formula); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
