package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"kernellab/internal/server/gradebook"
	"kernellab/internal/server/state"
)

func (s *session) classCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "class",
		Short: "Mark, manage or rehearse a class that kernellab serve teaches",
		Example: `  kernellab class report > gradebook.csv
  kernellab class password student1
  kernellab class rehearse --students 200`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usagef("there is no class command %q: choose from report, reload, password, remove, restore, archive, rehearse", args[0])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(s.reportCommand(), s.reloadCommand(), s.passwordCommand(), s.removeCommand(), s.restoreCommand(), s.archiveCommand(),
		s.rehearseCommand())
	return cmd
}

func openClass(cmd *cobra.Command) (*state.Dir, error) {
	path, err := statePath(cmd)
	if err != nil {
		return nil, err
	}
	return state.Open(path)
}

func (s *session) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Print the gradebook as CSV",
		Long:  "Print the gradebook as CSV, one student a row. The server may be running.",
		Args:  arguments(0, 0),
		RunE:  func(cmd *cobra.Command, _ []string) error { return s.writeGradebook(cmd) },
	}
	addStateFlag(cmd)
	cmd.Flags().String("lessons", "", "`DIR` or file of the course to mark (default the one last served)")
	cmd.Flags().Bool("by-step", false, "one row for each student and step, with tries, hints, the answer and the time")
	return cmd
}

func (s *session) writeGradebook(cmd *cobra.Command) error {
	dir, err := openClass(cmd)
	if err != nil {
		return err
	}
	lessons, _ := cmd.Flags().GetString("lessons")
	if !cmd.Flags().Changed("lessons") {
		if lessons, err = dir.Lessons(); err != nil {
			return err
		}
	}
	course, err := s.courseIn(lessons)
	if err != nil {
		return fmt.Errorf("the course to mark cannot be read: mend it, or name another with --lessons\n%w", err)
	}
	class, err := dir.Work()
	if err != nil {
		return err
	}
	for _, work := range class {
		if work.Err != nil {
			s.warn([]string{work.Name + " has no marks: " + work.Err.Error()})
		}
	}
	s.warn(gradebook.Warnings(course, class))
	if byStep, _ := cmd.Flags().GetBool("by-step"); byStep {
		return gradebook.WriteByStep(s.stdout, course, class)
	}
	return gradebook.Write(s.stdout, course, class)
}
