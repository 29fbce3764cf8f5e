package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
	"kernellab/internal/experiment"
	"kernellab/internal/report"
)

func (s *session) explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain MODEL FILE",
		Short: "Say which columns of a file matter to a saved model",
		Long: `Shuffle each column of the labelled FILE in turn, and measure how much worse MODEL
does, with a 95% interval. Only rows that the model did not see are used: given its
training file, its settings are fitted anew on each fold. The score is the model's
own, or the AUC where the classes are uneven.

It also shows how the answer changes along one column, a linear model's weights,
and for texts the words that speak most for each class.`,
		Example: `  kernellab explain model.json test.csv
  kernellab explain model.json train.csv --feature age --out why.png`,
		Args: arguments(2, 2),
		RunE: s.runExplain,
	}
	cmd.Flags().String("feature", "", "the `COLUMN` to follow the answer along (default the one that matters most)")
	addOutFlag(cmd, "the importances")
	addJSONFlag(cmd)
	addSomeFlags(cmd, append(rowFlags(), "group", "score", "seed")...)
	return cmd
}

func (s *session) runExplain(cmd *cobra.Command, args []string) error {
	if err := s.takeStdin(cmd.Context(), args...); err != nil {
		return err
	}
	along, _ := cmd.Flags().GetString("feature")
	source := experiment.Default().WithFile(args[1])
	source.Read = experiment.Reading(cmd.Flags())
	return s.runReport(cmd, "shuffling", args, func(ctx context.Context) (*report.Report, error) {
		if files.Same(s.workspace.Folder, args[0], args[1]) {
			return nil, usagef("the second file is the model again: it should hold labelled rows")
		}
		a, err := s.apply(ctx, cmd, args[0], source)
		if err != nil {
			return nil, err
		}
		if along != "" { // so that a slip costs no wait
			if _, err := analysis.FindFeature(a.Model.Schema(), along); err != nil {
				return nil, fmt.Errorf("--feature: %w", err)
			}
		}
		d, err := s.workspace.DataFor(ctx, a.Experiment)
		if err != nil {
			return nil, err
		}
		measured, err := s.workspace.Importances(ctx, a.Experiment)
		if err != nil {
			return nil, err
		}
		x, err := analysis.Explain(ctx, measured, a.Model, a.Rows, along)
		if err != nil {
			return nil, err
		}
		return report.Explain(a, d, x), nil
	})
}

// apply reads a saved model with some rows. The flags that were given count for more than those that it was made with.
func (s *session) apply(ctx context.Context, cmd *cobra.Command, model string, source experiment.Source) (*analysis.Applied, error) {
	var given []string
	for _, name := range append(rowFlags(), "group", "score", "seed") {
		if f := cmd.Flags().Lookup(name); f.Changed {
			given = append(given, "--"+name+"="+f.Value.String())
		}
	}
	return s.workspace.Apply(ctx, model, source, given)
}
