package cli

import (
	"context"

	"github.com/spf13/cobra"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/report"
)

func (s *session) mmdCommand() *cobra.Command {
	var q analysis.MMDRequest
	cmd := &cobra.Command{
		Use:   "mmd [FILE]",
		Short: "Test whether two classes come from one distribution",
		Long: `Measure the distance between two classes' means in the feature space (the maximum
mean discrepancy), and compare it with the distances that shuffled labels give.`,
		Example: `  kernellab mmd --data rings --kernel linear
  kernellab mmd --data iris --first versicolor --second virginica --json`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return s.runMMD(cmd, args, q) },
	}
	cmd.Flags().StringVar(&q.Classes[0], "first", "", "one `CLASS` to compare (default the first)")
	cmd.Flags().StringVar(&q.Classes[1], "second", "", "the other `CLASS` (default the next)")
	cmd.Flags().IntVar(&q.Permutations, "permutations", 999, "how often the labels are shuffled")
	addJSONFlag(cmd)
	addUnfittedFlags(cmd)
	cmd.Annotations[labelTask] = datasets.TaskClasses
	return cmd
}

func (s *session) runMMD(cmd *cobra.Command, args []string, q analysis.MMDRequest) error {
	const most = 99_999
	if q.Permutations < 1 || q.Permutations > most {
		return usagef("--permutations must be from 1 to %d, not %d", most, q.Permutations)
	}
	e, err := s.oneKernelExperiment(cmd, args, experiment.Default())
	if err != nil {
		return err
	}
	return s.printAnalysis(cmd, "shuffling", e, func(ctx context.Context, e experiment.Experiment) (*report.Report, error) {
		q.Source, q.Kernel = e.Source, e.Kernel
		m, err := s.workspace.MMD(ctx, q)
		if err != nil {
			return nil, err
		}
		r := report.MMD(q, m)
		r.Warn(s.invalidKernel(ctx, e))
		return r, nil
	})
}
