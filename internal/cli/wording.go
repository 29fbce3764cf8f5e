package cli

import (
	"kernellab/advice"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
)

// worded writes messages with the flags for their settings.
func worded(messages []*advice.Message) []string { return advice.SayAll(messages, experiment.Flag) }

func errorText(err error) string { return advice.Say(err, experiment.Flag) }

func diagnoses(f *analysis.Fit) (lines []string) {
	for _, d := range f.Diagnoses() {
		lines = append(lines, diagnosis(d))
	}
	return lines
}

func diagnosis(d analysis.Diagnosis) string {
	return d.Say(map[analysis.Remedy]string{
		analysis.Standardise:    "try --scale standard",
		analysis.LeaveUnscaled:  "try --scale none",
		analysis.BalanceClasses: "--balanced weights the classes",
		analysis.SmallerEpsilon: "try a smaller --epsilon",
		analysis.SmallerLambda:  "try a smaller --lambda or another kernel",
		analysis.SeekBalanced:   "try --score balanced",
		analysis.SimplerProblem: "try a smaller C, a lower degree or --scale standard",
	})
}
