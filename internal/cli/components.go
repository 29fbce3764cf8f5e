package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kernellab/advice"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/report"
)

func (s *session) componentsCommand() *cobra.Command {
	var count int
	var mercer bool
	cmd := &cobra.Command{
		Use:   "components [FILE]",
		Short: "Find the kernel principal components",
		Long: `Find the directions of the feature space in which the points vary most, and each
point's score along them. Labels are not used. With the linear kernel this is PCA.`,
		Example: `  kernellab components --data rings --gamma 0.5
  kernellab components --data iris --kernel linear --count 4 --json`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return s.runComponents(cmd, args, count, mercer) },
	}
	cmd.Flags().IntVar(&count, "count", 3, "number of components, up to 50")
	cmd.Flags().BoolVar(&mercer, "mercer", false, "estimate Mercer's eigenfunctions: leave the Gram matrix uncentred")
	cmd.Flags().String("test", "", "a `FILE` of further rows to score on the same components")
	addOutFlag(cmd, "the scores (with --test, of its rows)")
	addJSONFlag(cmd)
	addUnfittedFlags(cmd)
	return cmd
}

func (s *session) runComponents(cmd *cobra.Command, args []string, count int, mercer bool) error {
	if count < 1 || count > 50 {
		return usagef("--count must be from 1 to 50, not %d", count)
	}
	e, err := s.oneKernelExperiment(cmd, args, experiment.Default())
	if err != nil {
		return err
	}
	return s.printAnalysis(cmd, "finding components", e, func(ctx context.Context, e experiment.Experiment) (*report.Report, error) {
		c, err := s.workspace.Components(ctx, e.Source, e.Kernel, count, mercer)
		if err != nil {
			return nil, err
		}
		test, err := s.project(ctx, e, c)
		if err != nil {
			return nil, err
		}
		r := report.Components(e.Source, c, test)
		r.Warn(s.invalidKernel(ctx, e))
		return r, nil
	})
}

// project scores the rows of e's test file, filled and scaled as the training rows were. It is nil without one.
func (s *session) project(ctx context.Context, e experiment.Experiment, c *analysis.Components) (p *report.Projected, err error) {
	if e.Test == "" {
		return nil, nil
	}
	p, o := &report.Projected{File: analysis.FileTitle(e.Test)}, e.Read
	o.Label = "" // the schema finds it
	if p.Rows, err = s.workspace.ReadAlike(ctx, e.Test, c.Data.Schema, o); err != nil {
		return nil, err
	}
	if p.Len() == 0 {
		return nil, fmt.Errorf("%s has no row that can be scored", p.File)
	}
	x, err := c.Data.Scaler.TransformData(p.X, s.workspace.Limits)
	if err == nil {
		p.Scores, err = c.Project(ctx, x)
	}
	return p, err
}

// invalidKernel warns of a kernel whose feature space does not exist.
func (s *session) invalidKernel(ctx context.Context, e experiment.Experiment) *advice.Message {
	if s.workspace.Verdict(ctx, e.Source, e.Kernel) != engine.Refuted {
		return nil
	}
	return advice.Newf("%s is not a valid kernel, so these numbers describe no feature space: kernellab spectrum says why", e.Kernel)
}
