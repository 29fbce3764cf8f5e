package cli

import (
	"context"
	"fmt"
	"io"

	"kernellab/advice"
	"kernellab/internal/base/files"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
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

// addOutFlag defines --out, for a command whose report has a figure and a table.
func addOutFlag(cmd *cobra.Command, table string) {
	addOutputFlag(cmd, "out", "write the figure to a `FILE` that ends in .png, .svg or .pdf, or "+table+" to one in .csv")
}

// reportFile checks the file of --out before any work is done. It is nil where the flag is not given.
func (s *session) reportFile(cmd *cobra.Command, inputs ...string) (*output, error) {
	name, _ := cmd.Flags().GetString("out")
	if err := figure.CheckName(name); err != nil && name != "" && name != stdinName {
		return nil, usageError{fmt.Errorf("--out: %w", err)}
	}
	return s.output(cmd, "out", files.Export(name), inputs...)
}

// export gives o, which may be nil, a report's figure or table. It belongs in a job. A failure must not cost the report too.
func (o *output) export(ctx context.Context, r *report.Report) error {
	if o != nil {
		o.data, o.refusal = r.Export(ctx, o.Name)
	}
	return ctx.Err()
}

// runReport makes a report in a job, writes the file of --out, and prints the report. inputs are the files that the job reads.
func (s *session) runReport(cmd *cobra.Command, doing string, inputs []string, job func(context.Context) (*report.Report, error)) error {
	out, err := s.reportFile(cmd, inputs...)
	if err != nil {
		return err
	}
	var r *report.Report
	err = s.compute(cmd.Context(), doing, sched.Into(&r, func(ctx context.Context) (*report.Report, error) {
		r, err := job(ctx)
		if err != nil {
			return nil, err
		}
		return r, out.export(ctx, r)
	}))
	if err != nil {
		return err
	}
	return s.saveAndPrint(cmd, resultFiles{out: out}, r)
}
