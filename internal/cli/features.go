package cli

import (
	"context"

	"github.com/spf13/cobra"

	"kernellab/internal/experiment"
	"kernellab/internal/report"
)

func (s *session) featuresCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "features [FILE]",
		Short: "Write out a polynomial kernel's feature map, and check it",
		Long: `Write out the feature map φ of a polynomial kernel, check that ⟨φ(x), φ(z)⟩ is
k(x, z), and time one against the other. The kernel is poly(degree=2) unless
another is given. Without FILE or --data, the points are standard normal with
--dim coordinates. Where a map is too large to build, its dimension is still given.
For a kernel on text, it counts the pieces that are possible and that occur.`,
		Example: `  kernellab features
  kernellab features --dim 2 --kernel 'poly(degree=2, coef0=0)'
  kernellab features --dim 1000 --degree 8 --json
  kernellab features --data iris --degree 3
  kernellab features --data moons --approx fourier --approx-size 500`,
		Args: arguments(0, 1),
		RunE: s.runFeatures,
	}
	addJSONFlag(cmd)
	addUnfittedFlags(cmd)
	cmd.Flags().Lookup("dim").Usage = "coordinates of the normal points (default 3)"
	cmd.Flags().Lookup("kernel").Usage = "kernel `SPEC` (default 'poly(degree=2)')"
	cmd.Flags().Lookup("approx").Usage = "measure the error of nystrom or fourier features; the kernel is then rbf by default"
	cmd.Flags().Lookup("approx").Hidden, cmd.Flags().Lookup("approx-size").Hidden = false, false
	return cmd
}

func (s *session) runFeatures(cmd *cobra.Command, args []string) error {
	base := experiment.Default()
	base.Kernel = "poly(degree=2)"
	if !namesData(cmd, args) {
		base.Source = experiment.Normal(100, 3, base.Seed)
	}
	if method, _ := cmd.Flags().GetString("approx"); method != "" && method != experiment.Exact && !cmd.Flags().Changed("degree") {
		base.Kernel = "rbf"
	}
	e, err := s.oneKernelExperiment(cmd, args, base)
	if err != nil {
		return err
	}
	return s.printAnalysis(cmd, "mapping", e, func(ctx context.Context, e experiment.Experiment) (*report.Report, error) {
		k, d, err := s.workspace.Resolve(ctx, e.Source, e.Kernel)
		if err != nil {
			return nil, err
		}
		if e.Approximate() {
			measured, err := s.workspace.ApproxError(ctx, e)
			return report.Approximation(e, d, k, measured), err
		}
		f, err := s.workspace.Features(ctx, e.Source, e.Kernel)
		if err != nil {
			return nil, err
		}
		return report.Features(e.Source, d, f), nil
	})
}
