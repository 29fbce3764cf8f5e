package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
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
		output, err := labBenchmark(ctx, stepBenchmark)
		if err != nil {
			return nil, err
		}
		var took float64
		took, t.Grid, err = parseStep(output)
		return []timing{{took, fmt.Sprintf("%d × %d values", t.Grid[0], t.Grid[1])}}, err
	}
	// We go first, and so the peer learns the grid.
	peer := runner{"scikit-learn", func() ([]timing, error) { return b.python.do(ctx, t) }}
	return b.race([]goal{{"One step of γ at 200 points", 10}}, ours, peer)
}

func labBenchmark(ctx context.Context, name string) (string, error) {
	output, err := exec.CommandContext(ctx, "go", "test", "-run", "^$", "-bench", "^"+name+"$", "./tui").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("go test, which must run in the module's root: %w\n%s", err, output)
	}
	return string(output), nil
}

// machineSteps times the lab's answer to a step of each machine's parameter, against a frame at 60 Hz.
func (b *bench) machineSteps(ctx context.Context) (rows []row, err error) {
	const name, frame = "BenchmarkMachineStep", 1.0 / 60
	output, err := labBenchmark(ctx, name)
	for _, found := range regexp.MustCompile(name+`/([a-z]+)\S*\s+\d+\s+(\d+) ns/op`).FindAllStringSubmatch(output, -1) {
		nanoseconds, _ := strconv.ParseFloat(found[2], 64) // it is all digits
		took := nanoseconds / 1e9
		rows = append(rows, row{
			work: "One step at 200 points: " + found[1], ours: seconds(took), target: "under " + seconds(frame) + " s", met: took < frame,
		})
	}
	if err == nil && rows == nil {
		err = errors.New(name + " in ./tui reported nothing")
	}
	return rows, err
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
