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
	remedies := map[analysis.Remedy]string{
		analysis.Standardise:    "try --scale standard",
		analysis.LeaveUnscaled:  "try --scale none",
		analysis.BalanceClasses: "--balanced weights the classes",
		analysis.SimplerProblem: "try a smaller C, a lower degree or --scale standard",
	}
	for _, d := range f.Diagnoses() {
		lines = append(lines, d.Say(remedies))
	}
	return lines
}
