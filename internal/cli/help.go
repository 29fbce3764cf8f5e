package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kernellab/internal/experiment"
)

const helpWidth = 80

// leadingFlags lists the few flags that most users of a command need.
func leadingFlags(command string) []string {
	return strings.Fields(map[string]string{
		"kernellab":  "data kernel label pane lesson ascii",
		"fit":        "data label kernel machine test save out json",
		"tune":       "data label kernel machine test save out json",
		"predict":    "out probability std json",
		"explain":    "feature out json",
		"rank":       "data kernel sizes json",
		"spectrum":   "data kernel json",
		"features":   "kernel degree dim json",
		"components": "data kernel count test out json",
		"mmd":        "data label first second out json",
		"show":       "data kernel pane set size test model out",
		"serve":      "listen lessons files state",
	}[command])
}

// printUsage takes the place of cobra's, which lists all flags in one alphabet.
func printUsage(cmd *cobra.Command) error {
	var b strings.Builder
	section := func(title, text string) {
		if text != "" {
			fmt.Fprintf(&b, "\n%s:\n%s\n", title, strings.TrimRight(text, "\n"))
		}
	}
	forms, commands := "", ""
	if cmd.Runnable() {
		forms = "  " + cmd.UseLine() + "\n"
	}
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			commands += fmt.Sprintf("  %-*s %s\n", sub.NamePadding(), sub.Name(), sub.Short)
		}
	}
	if commands != "" {
		forms += "  " + cmd.CommandPath() + " COMMAND [--help]"
	}
	section("Usage", forms)
	section("Examples", cmd.Example)
	section("Commands", commands)
	listed := map[string]bool{"help": true}
	usages := func(names []string) string {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		flags.SortFlags = false
		for _, name := range names {
			if f := cmd.Flag(name); f != nil && !listed[name] {
				listed[name] = true
				flags.AddFlag(f)
			}
		}
		return flags.FlagUsagesWrapped(helpWidth)
	}
	leading, rest := usages(leadingFlags(cmd.Name())), "Flags"
	section("Main flags", leading)
	if leading != "" {
		rest = "Other flags"
		for _, group := range experiment.FlagGroups() {
			section(group.Title, usages(group.Names))
		}
	}
	var all []string
	for _, flags := range []*pflag.FlagSet{cmd.LocalFlags(), cmd.InheritedFlags()} {
		flags.VisitAll(func(f *pflag.Flag) { all = append(all, f.Name) })
	}
	section(rest, usages(all))
	_, err := fmt.Fprint(cmd.OutOrStderr(), strings.TrimPrefix(b.String(), "\n"))
	return err
}
