package cli

import (
	"io"

	"kernellab/advice"
	"kernellab/internal/experiment"
	"kernellab/internal/report"

	"github.com/spf13/cobra"
)

func addJSONFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("json", false, "print the result as one JSON object")
}

func wantsJSON(cmd *cobra.Command) bool {
	wanted, _ := cmd.Flags().GetBool("json")
	return wanted
}

// print writes r to stdout in the form that cmd asks for, then its warnings to stderr, where they are seen last.
func (s *session) print(cmd *cobra.Command, r *report.Report) error {
	defer s.advise(r.Warnings...)
	if wantsJSON(cmd) {
		text, err := r.JSON(experiment.Flag)
		if err == nil {
			_, err = s.stdout.Write(text)
		}
		return err
	}
	lines := s.stdout
	if r.Body != nil {
		if err := r.Body(s.stdout); err != nil {
			return err
		}
		lines = s.stderr
	}
	_, err := io.WriteString(lines, r.Text(experiment.Flag))
	return err
}

// errorText writes an error or a message with the flags for its settings.
func errorText(err error) string { return advice.Say(err, experiment.Flag) }
