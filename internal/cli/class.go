package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"kernellab/internal/server"
	"kernellab/internal/server/gradebook"
	"kernellab/internal/server/state"
)

func (s *session) classCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "class",
		Short: "Mark, manage or rehearse a class that kernellab serve teaches",
		Example: `  kernellab class report > gradebook.csv
  kernellab class remove student1 --password
  kernellab class rehearse --students 200`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usagef("there is no class command %q: choose from report, reload, remove, rehearse", args[0])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(s.reportCommand(), s.reloadCommand(), s.removeCommand(), s.rehearseCommand())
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

func (s *session) reloadCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reload",
		Short: "Have the running server read its course and files again",
		Long: `Have the running server read its course and files again. Nobody is disconnected.
If the course or its data does not load, the class keeps what it had.`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := openClass(cmd)
			if err != nil {
				return err
			}
			warnings, err := server.Reload(dir)
			if err != nil {
				return fmt.Errorf("nothing was reloaded: %w", err)
			}
			s.warn(warnings)
			_, err = fmt.Fprintln(s.stdout, "The class has the new course and files.")
			return err
		},
	}
	addStateFlag(cmd)
	return cmd
}

func (s *session) removeCommand() *cobra.Command {
	var onlyPassword bool
	cmd := &cobra.Command{
		Use:   "remove NAME",
		Short: "Delete a student's data, or reset a password",
		Long: `Delete a student's password, progress and files for good. With --password, keep the
work and print a temporary password instead. A running server closes the student's labs.`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := openClass(cmd)
			if err != nil {
				return err
			}
			return s.removeStudent(dir, args[0], onlyPassword)
		},
	}
	addStateFlag(cmd)
	cmd.Flags().BoolVar(&onlyPassword, "password", false, "reset the password and keep the work")
	return cmd
}

func (s *session) removeStudent(dir *state.Dir, name string, onlyPassword bool) error {
	if !onlyPassword {
		if err := server.Remove(dir, name); err != nil {
			return err
		}
		_, err := fmt.Fprintf(s.stdout, "Removed %s. A listed key or the class code can still join afresh.\n", name)
		return err
	}
	password, err := server.ResetPassword(dir, name)
	if err == nil {
		_, err = fmt.Fprintf(s.stdout, "Temporary password for %s, to be replaced on joining: %s\n", name, password)
	}
	return err
}
