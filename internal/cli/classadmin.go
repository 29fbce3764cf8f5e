package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"kernellab/internal/server"
)

// adminCommand is a class command that takes so many arguments.
func adminCommand(use, short, long string, count int, run func(*cobra.Command, []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Long: long, Args: arguments(count, count), RunE: run}
}

// administer carries out a request, and prints what done says of it.
func (s *session) administer(cmd *cobra.Command, q server.Request, done string) error {
	dir, err := s.openClass(cmd)
	if err != nil {
		return err
	}
	reply, err := server.Administer(dir, q)
	if err != nil {
		return err
	}
	s.warn(reply.Warnings)
	_, err = fmt.Fprintln(s.stdout, done+reply.Password)
	return err
}

func (s *session) reloadCommand() *cobra.Command {
	return adminCommand("reload", "Have the running server read its course and files again",
		`Have the running server read its course and files again. Nobody is disconnected.
If the course or its data does not load, the class keeps what it had.`, 0,
		func(cmd *cobra.Command, _ []string) error {
			if err := s.administer(cmd, server.Request{Action: server.Reload}, "The class has the new course and files."); err != nil {
				return fmt.Errorf("nothing was reloaded: %w", err)
			}
			return nil
		})
}

func (s *session) passwordCommand() *cobra.Command {
	return adminCommand("password NAME", "Give a student a temporary password",
		"Close a student's labs, and print a temporary password, which the student replaces on joining.", 1, s.resetPassword)
}

func (s *session) resetPassword(cmd *cobra.Command, args []string) error {
	done := "Temporary password for " + args[0] + ", to be replaced on joining: "
	return s.administer(cmd, server.Request{Action: server.ResetPassword, Name: args[0]}, done)
}

func (s *session) removeCommand() *cobra.Command {
	var onlyPassword, forever bool
	cmd := adminCommand("remove NAME", "Put a student's account aside",
		`Close a student's labs, and put the password, work, marks and files aside, from where
class restore brings them back. A listed key or the class code can still join afresh.`, 1,
		func(cmd *cobra.Command, args []string) error {
			name := args[0]
			switch {
			case onlyPassword && forever:
				return usagef("--password keeps the work and --forever deletes it: give one of them")
			case onlyPassword:
				return s.resetPassword(cmd, args)
			case forever:
				return s.administer(cmd, server.Request{Action: server.Erase, Name: name}, "Deleted "+name+" for good.")
			}
			done := "Removed " + name + ". To undo that: kernellab class restore " + name
			return s.administer(cmd, server.Request{Action: server.Remove, Name: name}, done)
		})
	cmd.Flags().BoolVar(&forever, "forever", false, "delete the account for good, and any of that name that was removed earlier")
	cmd.Flags().BoolVar(&onlyPassword, "password", false, "remove nothing, and do as class password does")
	return cmd
}

func (s *session) restoreCommand() *cobra.Command {
	var force bool
	cmd := adminCommand("restore NAME", "Bring a removed student back", "", 1, func(cmd *cobra.Command, args []string) error {
		return s.administer(cmd, server.Request{Action: server.Restore, Name: args[0], Force: force}, "Restored "+args[0]+".")
	})
	cmd.Flags().BoolVar(&force, "force", false, "if the name has joined afresh, remove that account in exchange")
	return cmd
}

func (s *session) archiveCommand() *cobra.Command {
	return adminCommand("archive NAME", "End a term, and put its students and marks aside",
		`Close every student's labs, and move all students, with their work, marks and files, to
archive/NAME in the class's folder. That is a --state of its own, on which the reports work.
The host key, the class code, the teachers and the course stay.`, 1,
		func(cmd *cobra.Command, args []string) error {
			dir, err := s.openClass(cmd)
			if err != nil {
				return err
			}
			done := "The term has ended. For its marks: kernellab class report --state " + dir.Archived(args[0])
			return s.administer(cmd, server.Request{Action: server.Archive, Name: args[0]}, done)
		})
}
