package experiment

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kernellab/engine"
)

// Sought returns the score that e is tuned by.
func (e Experiment) Sought() engine.Score { return cmp.Or(e.Score, e.Options().DefaultScore()) }

// Judged returns the score that e gets on unseen points. It is Sought, unless that is the likelihood of the training points.
func (e Experiment) Judged() engine.Score {
	if !e.Sought().OnTraining() {
		return e.Sought()
	}
	scores := e.Machine.Scores()
	return scores[slices.IndexFunc(scores, func(s engine.Score) bool { return !s.OnTraining() })]
}

// ScoreNames lists the values that --score takes with e's machine.
func (e Experiment) ScoreNames() []string {
	names := []string{"auto"}
	for _, s := range e.Machine.Scores() {
		names = append(names, string(s))
	}
	return names
}

func parseScore(name string) engine.Score {
	if name == "auto" {
		return ""
	}
	return engine.Score(name)
}

func (e Experiment) checkScore() error {
	if e.Score == "" || e.MachineOpen() && slices.Contains(engine.UsualMachine(engine.Regression).Scores(), e.Score) ||
		slices.Contains(e.Machine.Scores(), e.Score) {
		return nil
	}
	return fmt.Errorf("the score %.40q does not apply to this machine: choose from %s", e.Score, strings.Join(e.ScoreNames(), ", "))
}
