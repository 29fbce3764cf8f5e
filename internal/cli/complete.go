package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/tui"
)

// completeFlags offers the values of flags to the shell, for cmd and every command below it.
// Cobra keeps them for the life of the process, so a server must not call it.
func completeFlags(cmd *cobra.Command) {
	var sets []string
	for _, b := range experiment.Builtins() {
		sets = append(sets, cobra.CompletionWithDesc(b.Name, b.Summary))
	}
	for flag, values := range map[string][]string{
		"data":      sets,
		"kernel":    engine.KernelNames(),
		"machine":   append([]string{experiment.AutoMachine}, experiment.MachineNames()...),
		"score":     scoreNames(),
		"scale":     experiment.Scales(),
		"pane":      tui.PaneNames(),
		"format":    {"table", "libsvm"},
		"delimiter": {"comma", "semicolon", "tab", "space", "pipe"},
		"decimal":   {"point", "comma"},
		"dates":     {"day-first", "month-first"},
		"header":    {"yes", "no"},
		"missing":   {datasets.MissingDrop, datasets.MissingFill},
	} {
		// It fails only where cmd lacks the flag, or completes it in its own way.
		_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
	for _, sub := range cmd.Commands() {
		completeFlags(sub)
	}
}

// scoreNames lists the scores of every machine.
func scoreNames() []string {
	var names []string
	for _, m := range engine.Machines() {
		names = append(names, experiment.Experiment{Machine: m}.ScoreNames()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// asksForCompletion spots cobra's hidden command, which writes to the process's own stderr.
func asksForCompletion(args []string) bool {
	return slices.Contains(args, cobra.ShellCompRequestCmd) || slices.Contains(args, cobra.ShellCompNoDescRequestCmd)
}
