package cli

import (
	"fmt"
	"strings"
	"testing"
)

func TestManySmallClassesGetOneWarning(t *testing.T) {
	rows := "year,price\n"
	for i := range 15 {
		rows += fmt.Sprintf("%d.5,%d\n", i, 1000+7*i*i)
	}
	lines := strings.Split(strings.TrimSpace(succeed(t, "fit", fileWith(t, rows), "--machine", "svc").stderr), "\n")
	if all := strings.Join(lines, "\n"); strings.Count(all, "one row") != 1 {
		t.Errorf("want one warning of small classes:\n%s", all)
	}
}

func TestAFaultyMatrixIsToldItsRemedy(t *testing.T) {
	on := func(command, matrix string) []string {
		return []string{command, fileWith(t, matrix), "--kernel", "precomputed"}
	}
	// From three digits on, the verdict itself allows for the rounding.
	mentions(t, succeed(t, on("spectrum", "1,0.866,0.499\n0.866,1,0.867\n0.499,0.867,1\n")...).stdout, "unrefuted")
	const rounded = "1,0.87,0.49\n0.87,1,0.87\n0.49,0.87,1\n"
	mentions(t, ask(t, on("spectrum", rounded)...).warnings(), "Rounding may be the cause", "2 decimals")
	if got := ask(t, on("spectrum", "1,0.901,0.1\n0.901,1,0.9\n0.1,0.9,1\n")...).warnings(); got != "" {
		t.Errorf("a matrix far from valid is told %q", got)
	}
	mentions(t, ask(t, on("spectrum", "0,1.5,2\n1.5,0,1\n2,1,0\n")...).warnings(), "looks like distances")
	refuses(t, 1, on("spectrum", "1,0.5,0\n0.2,1,0\n0,0,1\n"), "transpose")
	refuses(t, 1, on("fit", rounded), "--machine oneclass")
}

func TestTuneSaysThatPlainNumbersStay(t *testing.T) {
	mentions(t, succeed(t, "tune", "--data", "wave", "--n", "12", "--machine", "gp", "--kernel", "exp(-3*dist)").stdout,
		"stay as typed", "; a=3")
}

func TestPanesKeepTheDataWhereTheMachineDoesNotSuit(t *testing.T) {
	mentions(t, succeed(t, "show", fileWith(t, messages), "--machine", "oneclass", "--pane", "mmd").stdout, "MMD²")
	numbered := fileWith(t, strings.NewReplacer("spam", "1", "ham", "2").Replace(messages))
	mentions(t, succeed(t, "show", numbered, "--machine", "ridge", "--pane", "dual").stdout, "The weight α of each bump")
	tiny := fileWith(t, "x,y\n0.5,0.001\n1.5,0.004\n2.5,0.002\n3.5,0.003\n")
	mentions(t, succeed(t, "show", tiny, "--machine", "svr", "--epsilon", "0.1", "--pane", "dual").stdout,
		"holds every point", "use ε = 0.0003")
	mentions(t, succeed(t, "show", tiny, "--machine", "svr", "--epsilon", "0.1", "--pane", "dual", "--epsilon", "0.0003").stdout,
		"The solver, step")
}

func TestTextsAreCountedByRows(t *testing.T) {
	mentions(t, succeed(t, "fit", fileWith(t, messages), "--cv", "0").stdout, "6 rows of text")
}

func TestCostTimesTheKernelAloneOnTexts(t *testing.T) {
	screen := succeed(t, "show", "--data", "promoters", "--pane", "cost").stdout
	mentions(t, screen, "Time against N", "kmer")
	if strings.Contains(screen, "linear") {
		t.Errorf("texts have no linear model:\n%s", screen)
	}
}
