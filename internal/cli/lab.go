package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"kernellab/internal/experiment"
)

func addLabFlags(root *cobra.Command) { experiment.AddFlags(root.Flags()) }

func (s *session) runLab(cmd *cobra.Command, args []string) error {
	if _, err := s.experiment(cmd, args, experiment.Default()); err != nil {
		return err
	}
	return errors.New("the lab needs a terminal: without one, use fit, rank or spectrum (see kernellab --help)")
}
