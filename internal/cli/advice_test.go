package cli

import (
	"strconv"
	"strings"
	"testing"
)

func TestFollowingAdviceHelps(t *testing.T) {
	fewerSupport := func(before, after answer) bool { return after.Support < before.Support }
	moreAccurate := func(before, after answer) bool { return after.Train > before.Train }
	converged := func(_, after answer) bool { return after.Converged }
	noFault := func(_, after answer) bool { return len(after.Warnings) == 0 }
	for _, c := range []struct {
		flags, complaint, advice, follow string
		better                           func(before, after answer) bool
	}{
		{awkward + "all-support.csv", "every point", "try a larger C", "-C 10", fewerSupport},
		{"--data moons -C 0.001", "every point", "try a larger C", "-C 0.1", fewerSupport},
		{"--data moons --gamma 0.0001", "every point", "try a larger C", "-C 100", fewerSupport},
		{"--data iris --kernel linear -C 0.0001", "every point", "a larger C or another kernel", "-C 0.1", fewerSupport},
		{"--data moons --gamma 10000", "every point", "try a smaller gamma", "--gamma 10", fewerSupport},
		{"--data moons --gamma 10000 -C 0.1", "every point", "try a smaller gamma", "--gamma 1", fewerSupport},
		{"--data wine --gamma 5 -C 100", "every point", "try a smaller gamma", "--gamma 0.1", fewerSupport},
		{"--data moons --kernel exp(-1000*dist)", "every point", "try a wider kernel", "--kernel exp(-dist)", fewerSupport},
		{"--data wine -C 0.01", "never predicted", "try a larger C", "-C 1", moreAccurate},
		{awkward + "imbalanced.svm", "never predicted", "--balanced", "--balanced",
			func(_, after answer) bool { return *after.Confusion.Recall[1] > 0 }},
		{reference + "reference/rare.csv", "of the small class", "--balanced", "--balanced",
			func(_, after answer) bool { return *after.Confusion.Recall[1] > 0.5 }},
		{"--data wine --scale none", "is unscaled", "try --scale standard", "--scale standard", moreAccurate},
		{awkward + "unscaled.svm --kernel poly", "not converged", "try --scale standard", "--scale standard", converged},
		{"--data xor --n 30 --noise 1 --kernel linear -C 1e12", "not converged", "try a smaller C", "-C 100", converged},
		{"--data iris --kernel min(x1,z1)", "made some points negative", "try --scale none", "--scale none", noFault},
	} {
		args := strings.Fields("fit --cv 0 " + c.flags)
		before := ask(t, args...)
		advised := false
		for _, w := range before.Warnings {
			advised = advised || strings.Contains(w, c.complaint) && strings.Contains(w, c.advice)
		}
		if !advised {
			t.Errorf("%s: no %q about %q in %q", c.flags, c.advice, c.complaint, before.Warnings)
		}
		if after := ask(t, append(args, strings.Fields(c.follow)...)...); !c.better(before, after) {
			t.Errorf("%s: %s does not help: %+v", c.flags, c.follow, after)
		}
	}
}

func TestAdviceNamesNothingThatCannotHelp(t *testing.T) {
	// Each row has a column to itself, so no α is at its bound and no C or γ would free a point.
	rows := ""
	for i, label := range "121212121212" {
		rows += string(label) + " " + strconv.Itoa(i+1) + ":1\n"
	}
	a := ask(t, "fit", fileWith(t, rows), "--kernel", "linear", "-C", "100", "--cv", "0")
	if mentions(t, a.warnings(), "every point"); strings.Contains(a.warnings(), "try") {
		t.Error(a.Warnings)
	}
}

func TestPanesAndFitNameTheSameFolds(t *testing.T) {
	file := awkward + "all-support.csv"
	mentions(t, succeed(t, "fit", file).stdout, "3-fold CV")
	mentions(t, succeed(t, "show", file).stdout, "3-fold CV", "try a larger C")
	if screen := succeed(t, "show", file, "--pane", "tune").stdout; strings.Count(screen, "3-fold") != 2 {
		t.Error(screen)
	}
}

func TestAVerdictSaysWhenScalingCausedIt(t *testing.T) {
	args := []string{awkward + "positive-integers.csv", "--kernel", "min(x1,z1)"}
	mentions(t, succeed(t, append([]string{"spectrum"}, args...)...).stdout,
		"scaling made some points negative", "as given show no counterexample", "--scale none")
	mentions(t, succeed(t, append([]string{"show", "--pane", "spectrum", "--size", "200x40"}, args...)...).stdout,
		"as given show no counterexample")
	if a := ask(t, append([]string{"spectrum", "--scale", "none"}, args...)...); a.Verdict != "unrefuted" {
		t.Error(a.Verdict)
	}
	if a := ask(t, "spectrum", awkward+"positive-integers.csv", "--kernel", "max(x1,z1)"); a.Verdict != "refuted" || len(a.Warnings) > 0 {
		t.Errorf("max is refuted on the points as given too: %s, %q", a.Verdict, a.Warnings)
	}
}
