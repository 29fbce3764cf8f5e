package lesson

import (
	"context"
	"fmt"

	"kernellab/engine"
	"kernellab/internal/analysis"
)

func machine(_ context.Context, s subject) (reading, error) {
	return reading{text: s.Machine.Name()}, nil
}

// needing refuses a machine with another task.
func needing(task engine.Task, m measure) measure {
	return func(ctx context.Context, s subject) (reading, error) {
		if s.Machine.Task() != task {
			return reading{}, fmt.Errorf("this figure needs a machine for %s, not %s", task, s.Machine)
		}
		return m(ctx, s)
	}
}

func ofScore(task engine.Task, pick func(*analysis.Score) reading) measure {
	return needing(task, func(ctx context.Context, s subject) (reading, error) {
		score, err := s.workspace.Score(ctx, s.Experiment)
		if err != nil {
			return reading{}, err
		}
		return pick(score), nil
	})
}

// ofMachine reads a fact that only the named machine has.
func ofMachine(name, fact string) measure {
	return func(ctx context.Context, s subject) (reading, error) {
		if s.Machine.Name() != name {
			return reading{}, fmt.Errorf("this figure needs the machine %s, not %s", name, s.Machine)
		}
		facts, err := s.workspace.Facts(ctx, s.Experiment)
		return decimal(facts.Of(fact)), err
	}
}
