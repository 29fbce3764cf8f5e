package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
)

const stepBenchmark = "BenchmarkGammaStep"

// gammaStep sets the lab's refit, field and drawing against scikit-learn's fit and decision_function.
func (b *bench) gammaStep(ctx context.Context) ([]row, error) {
	set, err := moons(200, 0.2)
	if err != nil {
		return nil, err
	}
	t := b.task("gamma_step", set)
	t.Gammas = floats.LogSpan(make([]float64, 10), 0.5, 5)
	ours := func() ([]timing, error) {
		output, err := exec.CommandContext(ctx, "go", "test", "-run", "^$", "-bench", "^"+stepBenchmark+"$", "./tui").CombinedOutput()
		if err != nil {
			return nil, fmt.Errorf("go test, which must run in the module's root: %w\n%s", err, output)
		}
		var took float64
		took, t.Grid, err = parseStep(string(output))
		return []timing{{took, fmt.Sprintf("%d × %d values", t.Grid[0], t.Grid[1])}}, err
	}
	// We go first, and so the peer learns the grid.
	peer := runner{"scikit-learn", func() ([]timing, error) { return b.python.do(ctx, t) }}
	return b.race([]goal{{"One step of γ at 200 points", 10}}, ours, peer)
}

// parseStep reads the seconds of a step, and the width and height of its grid, from the output of go test.
func parseStep(output string) (seconds float64, grid [2]int, err error) {
	words := strings.Fields(output)
	var metrics []float64
	for _, unit := range []string{"ns/op", "grid-w", "grid-h"} {
		at := slices.Index(words, unit)
		if at < 1 {
			return 0, grid, errors.New(stepBenchmark + " in ./tui reported no " + unit)
		}
		v, err := strconv.ParseFloat(words[at-1], 64)
		if err != nil {
			return 0, grid, fmt.Errorf("%s: %w", unit, err)
		}
		metrics = append(metrics, v)
	}
	return metrics[0] / 1e9, [2]int{int(metrics[1]), int(metrics[2])}, nil
}
