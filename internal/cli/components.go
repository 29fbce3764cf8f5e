package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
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
	return s.printAnalysis(cmd, "finding components", e, func(ctx context.Context, e experiment.Experiment) (report, error) {
		c, err := s.workspace.Components(ctx, e.Source, e.Kernel, count, mercer)
		if err != nil {
			return nil, err
		}
		r := newComponentsReport(e.Source, c)
		r.Warnings = append(r.Warnings, s.invalidKernel(ctx, e)...)
		return r, nil
	})
}

// invalidKernel warns of a kernel whose feature space does not exist.
func (s *session) invalidKernel(ctx context.Context, e experiment.Experiment) []string {
	if s.workspace.Verdict(ctx, e.Source, e.Kernel) != engine.Refuted {
		return nil
	}
	return []string{e.Kernel + " is not a valid kernel, so these numbers describe no feature space: kernellab spectrum says why"}
}

type componentsReport struct {
	Kernel string `json:"kernel"`
	choices
	Eigenvalues list[number]   `json:"eigenvalues"`
	Shares      list[number]   `json:"shares"`
	Scores      []list[number] `json:"scores"`
	warned

	components *analysis.Components
}

func newComponentsReport(source experiment.Source, c *analysis.Components) *componentsReport {
	r := &componentsReport{
		Kernel: c.Kernel.String(), choices: newChoices(source, c.Data), Eigenvalues: numbers(c.Eigenvalues),
		warned: warned{worded(c.Data.Warnings)}, components: c,
	}
	for i := range c.Eigenvalues {
		r.Shares = append(r.Shares, number(c.ShareOf(i)))
	}
	for row := range c.Scores.Len() {
		r.Scores = append(r.Scores, numbers(c.Scores.Row(row)))
	}
	return r
}

func (r *componentsReport) text() *page {
	const shownRows = 10
	p := new(page)
	r.write(p)
	writeKernel(p, r.components.Kernel)
	values, scores := [][]string{{"component", "eigenvalue", "share"}}, [][]string{{"where"}}
	for i, v := range r.Eigenvalues {
		values = append(values, []string{strconv.Itoa(i + 1), fmt.Sprintf("%.6g", v), percent(r.Shares[i])})
		scores[0] = append(scores[0], strconv.Itoa(i+1))
	}
	for i, row := range r.Scores[:min(len(r.Scores), shownRows)] {
		cells := []string{r.components.Data.Row(i)}
		for _, v := range row {
			cells = append(cells, fmt.Sprintf("%#.4g", v))
		}
		scores = append(scores, cells)
	}
	p.line("")
	p.table(0, values)
	p.heading("Scores of the first rows (--json has all)")
	p.table(1, scores)
	return p
}
