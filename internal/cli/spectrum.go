package cli

import (
	"context"

	"github.com/spf13/cobra"

	"kernellab/internal/experiment"
	"kernellab/internal/report"
)

func (s *session) spectrumCommand() *cobra.Command {
	var relative float64
	cmd := &cobra.Command{
		Use:   "spectrum [FILE]",
		Short: "Show the Gram matrix's eigenvalues, and judge the kernel",
		Long: `Show the eigenvalues and rank of the Gram matrix on every row, and a verdict on
the kernel: proved by its construction, refuted by this sample, or neither.`,
		Example: `  kernellab spectrum --data rings --kernel 'poly(degree=3)'
  kernellab spectrum --data rings --kernel sigmoid
  kernellab spectrum points.csv --label none --kernel 'exp(-dist)' --json`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return s.runSpectrum(cmd, args, relative) },
	}
	addToleranceFlag(cmd, &relative)
	addJSONFlag(cmd)
	addUnfittedFlags(cmd)
	return cmd
}

func (s *session) runSpectrum(cmd *cobra.Command, args []string, relative float64) error {
	if err := checkTolerance(cmd, relative); err != nil {
		return err
	}
	e, err := s.oneKernelExperiment(cmd, args, experiment.Default())
	if err != nil {
		return err
	}
	return s.printAnalysis(cmd, "finding eigenvalues", e, func(ctx context.Context, e experiment.Experiment) (*report.Report, error) {
		d, err := s.workspace.Data(ctx, e.Source)
		if err != nil {
			return nil, err
		}
		spectrum, err := s.workspace.Spectrum(ctx, e.Source, e.Kernel, relative)
		if err != nil {
			return nil, err
		}
		return report.Spectrum(e.Source, d, spectrum), nil
	})
}
