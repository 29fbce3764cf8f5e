package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"kernellab/internal/server/state"
)

func (s *session) classCommand() *cobra.Command {
	cmd := commandGroup(&cobra.Command{
		Use:   "class",
		Short: "Mark, manage or rehearse a class that kernellab serve teaches",
		Example: `  kernellab class report > gradebook.csv
  kernellab class marks week1 > week1.csv
  kernellab class extend student1 week1 "2027-02-03 23:59"`,
	})
	cmd.AddCommand(s.reportCommand(), s.marksCommand(), s.extendCommand())
	if s.remote {
		return cmd // the others are for whoever runs the server
	}
	cmd.AddCommand(s.reloadCommand(), s.passwordCommand(), s.removeCommand(), s.restoreCommand(), s.archiveCommand(), s.rehearseCommand())
	for _, sub := range cmd.Commands() {
		if sub.Flags().Lookup("state") == nil {
			addStateFlag(sub)
		}
	}
	return cmd
}

// commandGroup makes cmd do nothing but list its subcommands.
func commandGroup(cmd *cobra.Command) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		var names []string
		for _, sub := range cmd.Commands() {
			names = append(names, sub.Name())
		}
		return usagef("there is no %s command %q: choose from %s", cmd.Name(), args[0], strings.Join(names, ", "))
	}
	return cmd
}

// openClass returns the class of --state or, over SSH, the teacher's own.
func (s *session) openClass(cmd *cobra.Command) (*state.Dir, error) {
	if s.remote {
		return s.class, nil
	}
	path, err := statePath(cmd)
	if err != nil {
		return nil, err
	}
	return state.Open(path)
}
