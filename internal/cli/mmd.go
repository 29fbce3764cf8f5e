package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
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
	return s.printAnalysis(cmd, "shuffling", e, func(ctx context.Context, e experiment.Experiment) (report, error) {
		q.Source, q.Kernel = e.Source, e.Kernel
		m, err := s.workspace.MMD(ctx, q)
		if err != nil {
			return nil, err
		}
		r := newMMDReport(q, m)
		r.Warnings = append(r.Warnings, s.invalidKernel(ctx, e)...)
		return r, nil
	})
}

type mmdReport struct {
	Kernel string `json:"kernel"`
	choices
	Classes      [2]string `json:"classes"`
	Sizes        [2]int    `json:"sizes"`
	MMD2         number    `json:"mmd2"`
	PValue       number    `json:"p_value"`
	Permutations int       `json:"permutations"`
	warned

	kernel engine.Kernel
}

func newMMDReport(q analysis.MMDRequest, m *analysis.MMD) *mmdReport {
	r := &mmdReport{
		Kernel: m.Resolved.String(), choices: newChoices(q.Source, m.Data),
		MMD2: number(m.MMD2), PValue: number(m.PValue), Permutations: len(m.Permuted),
		warned: warned{worded(m.Data.Warnings)}, kernel: m.Resolved,
	}
	for side, class := range m.Pair {
		r.Classes[side], r.Sizes[side] = m.Set.Classes[class], m.Set.Counts()[class]
	}
	if n := len(m.Set.Classes); n > 2 && slices.Contains(q.Classes[:], "") {
		r.Warnings = append(r.Warnings, fmt.Sprintf("of the %d classes, %q and %q are compared: --first and --second choose others", n, r.Classes[0], r.Classes[1]))
	}
	return r
}

func (r *mmdReport) text() *page {
	p := new(page)
	r.write(p)
	writeKernel(p, r.kernel)
	p.field("Samples", "%s (%d) and %s (%d)", r.Classes[0], r.Sizes[0], r.Classes[1], r.Sizes[1])
	p.line("")
	p.field("MMD²", "%.6g, the unbiased estimate", r.MMD2)
	p.field("p-value", "%.4g, from %s of the labels", r.PValue, plural(r.Permutations, "shuffle"))
	p.field("", "a small p says that the two differ; a large one does not prove that they are alike")
	return p
}
