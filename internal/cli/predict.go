package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kernellab/advice"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/report"
	"kernellab/models"
)

func (s *session) predictCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "predict MODEL FILE",
		Short: "Apply a saved model to the rows of a file",
		Long: `Print one label or value for each record of FILE, and ` + report.Unscored + ` for a row that cannot be
scored. A one-class model prints 1 inside its region and -1 for an outlier.
MODEL comes from fit --save, or from LIBSVM's svm-train. Columns are matched by
name. Where FILE has labels, the accuracy or the error is given too.`,
		Example: `  kernellab fit train.csv --save model.json
  kernellab predict model.json new.csv > labels.txt
  kernellab predict heart.model - --json < heart.svm`,
		Args: arguments(2, 2),
		RunE: s.runPredict,
	}
	addJSONFlag(cmd)
	cmd.Flags().Bool("probability", false, "print a CSV table of each row's label and its probability for each class")
	cmd.Flags().Bool("std", false, "print a CSV table with a Gaussian process's standard deviation of f, and its 95% interval for a new target")
	all := pflag.NewFlagSet("experiment", pflag.ContinueOnError)
	experiment.AddFlags(all)
	for _, name := range []string{"label", "missing", "na", "format", "sheet", "delimiter", "decimal", "dates", "header", "encoding"} {
		cmd.Flags().AddFlag(all.Lookup(name))
	}
	return cmd
}

func (s *session) runPredict(cmd *cobra.Command, args []string) error {
	if err := s.takeStdin(cmd.Context(), args...); err != nil {
		return err
	}
	var r *report.Report
	err := s.compute(cmd.Context(), "predicting", func(ctx context.Context) (err error) {
		r, err = s.predict(ctx, cmd, args[0], args[1])
		return err
	})
	if err != nil {
		return err
	}
	return s.print(cmd, r)
}

func (s *session) predict(ctx context.Context, cmd *cobra.Command, model, file string) (*report.Report, error) {
	withProbabilities, _ := cmd.Flags().GetBool("probability")
	withStd, _ := cmd.Flags().GetBool("std")
	m, err := s.readModel(ctx, model)
	if err != nil {
		return nil, err
	}
	p := &report.Predictions{Model: m.Fitted()}
	hasStd := p.Model.Machine.Solution().HasStd
	if withProbabilities && p.Model.Platt == nil {
		return nil, fmt.Errorf("%s has no probabilities: make it with fit --probability, or svm-train -b 1", fileTitle(model))
	}
	if withStd && !hasStd {
		return nil, fmt.Errorf("%s has no standard deviations: make it with fit --machine gp --save", fileTitle(model))
	}
	if p.Rows, err = s.readRows(ctx, file, m.Schema().Opened(), experiment.Reading(cmd.Flags())); err != nil {
		return nil, err
	}
	start := time.Now()
	set, known := analysis.Answers(p.Rows, p.Model.Machine, p.Model.Classes)
	answers, err := m.Evaluate(ctx, set)
	if err != nil {
		return nil, err
	}
	p.Prediction, p.Took = m.Oriented(answers.Prediction), time.Since(start)
	if set.Y == nil && set.Target == nil {
		known = nil
	}
	p.Score = analysis.NewScore(experiment.Experiment{Machine: p.Model.Machine}, set.Select(known), answers.Select(known))

	var noStd *advice.Message // the JSON keeps its values where only the deviations fail
	if withStd || wantsJSON(cmd) && hasStd {
		if p.Doubt, err = m.Doubt(ctx, set.X); err != nil && (withStd || ctx.Err() != nil) {
			return nil, err
		} else if err != nil {
			noStd = advice.Newf("there is no std: %w", err)
		}
	}
	r := report.Predict(p, withProbabilities || withStd)
	r.Warn(noStd)
	return r, nil
}

func (s *session) readModel(ctx context.Context, name string) (*models.Model, error) {
	f, err := s.workspace.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	m, err := models.ReadWithin(f, s.workspace.Limits)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", fileTitle(name), err)
	}
	return m, nil
}
