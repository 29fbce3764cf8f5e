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
		Use:   "mmd [FILE [SECOND]]",
		Short: "Test whether two files, or two classes, come from one distribution",
		Long: `Measure the distance between two samples' means in the feature space (the maximum
mean discrepancy), and compare it with the distances that shuffled labels give.
The samples are two files, or two classes of one. Each column is also tested by
itself, to say which differ.`,
		Example: `  kernellab mmd january.csv june.csv --out drift.png
  kernellab mmd --data rings --kernel linear
  kernellab mmd --data iris --first versicolor --second virginica --json`,
		Args: arguments(0, 2),
		RunE: func(cmd *cobra.Command, args []string) error { return s.runMMD(cmd, args, q) },
	}
	cmd.Flags().StringVar(&q.Classes[0], "first", "", "one `CLASS` to compare (default the first)")
	cmd.Flags().StringVar(&q.Classes[1], "second", "", "the other `CLASS` (default the next)")
	cmd.Flags().IntVar(&q.Permutations, "permutations", 999, "how often the labels are shuffled")
	addOutFlag(cmd, "the test of each column")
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
	e, err := s.oneKernelExperiment(cmd, args, experiment.Default(), args[min(len(args), 1):]...)
	if err != nil {
		return err
	}
	if len(args) == 2 {
		return s.compareFiles(cmd, e, args, q)
	}
	return s.printAnalysis(cmd, "shuffling", e, func(ctx context.Context, e experiment.Experiment) (*report.Report, error) {
		q.Source, q.Kernel = e.Source, e.Kernel
		m, err := s.workspace.MMD(ctx, q)
		if err == nil {
			m, err = m.WithColumns(ctx)
		}
		if err != nil {
			return nil, err
		}
		r := report.MMD(q, m)
		r.Warn(s.invalidKernel(ctx, e))
		return r, nil
	})
}

func (s *session) compareFiles(cmd *cobra.Command, e experiment.Experiment, names []string, q analysis.MMDRequest) error {
	if q.Classes != [2]string{} {
		return usagef("--first and --second choose classes of one file, and here the two files are the samples")
	}
	e.Read.Task = datasets.TaskNone
	return s.runReport(cmd, "shuffling", names, func(ctx context.Context) (*report.Report, error) {
		if err := s.suitKernel(ctx, &e); err != nil {
			return nil, err
		}
		m, err := s.workspace.TwoFiles(ctx, e, names[1], q.Permutations)
		if err != nil {
			return nil, err
		}
		r := report.TwoFiles(e.Source, m)
		r.Warn(s.invalidKernel(ctx, e))
		return r, nil
	})
}
