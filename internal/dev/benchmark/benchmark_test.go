package main

import (
	"io"
	"strings"
	"testing"
)

func TestRaceTakesTurnsAndComparesMedians(t *testing.T) {
	order := ""
	fixed := func(name string, seconds ...float64) runner {
		return runner{name, func() ([]timing, error) {
			next := seconds[0]
			order, seconds = order+name, seconds[1:]
			return []timing{{next, "right"}}, nil
		}}
	}
	rows, err := (&bench{runs: 3}).race([]goal{{"Work", 3}}, fixed("k", 9, 1, 2).run, fixed("a", 1, 8, 8), fixed("b", 5, 4, 70))
	const want = "| Work | 2 | a 8, b 5 | 2.50× | 3× | no | kernellab right; a right; b right |\n"
	if err != nil || order != "kabkabkab" || !strings.HasSuffix(table(rows), want) {
		t.Errorf("order %s, error %v:\n%s", order, err, table(rows))
	}
}

func TestParseStep(t *testing.T) {
	seconds, grid, err := parseStep("goos: linux\nBenchmarkGammaStep-2 \t 400\t 2500000 ns/op\t 60.00 grid-h\t 172.0 grid-w\nPASS\n")
	if seconds != 0.0025 || grid != [2]int{172, 60} || err != nil {
		t.Error(seconds, grid, err)
	}
	if _, _, err := parseStep("PASS\n"); err == nil {
		t.Error("output without the benchmark was accepted")
	}
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	for line, want := range map[string]string{
		"--only nope": "choose from tunesvm", "--only spam": "--data", "--runs 0": "--runs",
		"--only mmd": "--program",
	} {
		if err := run(t.Context(), strings.Fields(line), io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", line, err)
		}
	}
}
