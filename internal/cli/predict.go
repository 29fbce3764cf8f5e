package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/report"
)

func (s *session) predictCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "predict MODEL FILE",
		Short: "Apply a saved model to the rows of a file",
		Long: `Print one label or value for each record of FILE, and ` + report.Unscored + ` for a row that cannot be
scored. A one-class model prints 1 inside its region and -1 for an outlier.
MODEL comes from fit --save, or from LIBSVM's svm-train. Columns are matched by
name. Where FILE has labels, the accuracy or the error is given too.

--out FILE.csv writes FILE's own records with the answers as further columns: the
label or value, and any probabilities or interval that the model has. A figure
shows the score on new labelled rows, and else the answers, such as a forecast.`,
		Example: `  kernellab fit train.csv --save model.json
  kernellab predict model.json new.csv --out answers.csv
  kernellab predict heart.model - --json < heart.svm`,
		Args: arguments(2, 2),
		RunE: s.runPredict,
	}
	addJSONFlag(cmd)
	cmd.Flags().Bool("probability", false, "print a CSV table of each row's label and its probability for each class")
	cmd.Flags().Bool("std", false,
		"print a CSV table with a Gaussian process's standard deviation of f, and its 95% interval for a new target")
	addOutFlag(cmd, "FILE's records with their answers")
	addSomeFlags(cmd, rowFlags()...)
	return cmd
}

func (s *session) runPredict(cmd *cobra.Command, args []string) error {
	if err := s.takeStdin(cmd.Context(), args...); err != nil {
		return err
	}
	return s.runReport(cmd, "predicting", args, func(ctx context.Context) (*report.Report, error) {
		return s.predict(ctx, cmd, args[0], args[1])
	})
}

func (s *session) predict(ctx context.Context, cmd *cobra.Command, model, file string) (*report.Report, error) {
	withProbabilities, _ := cmd.Flags().GetBool("probability")
	withStd, _ := cmd.Flags().GetBool("std")
	m, err := s.workspace.ReadModel(ctx, model)
	if err != nil {
		return nil, err
	}
	p := &report.Predictions{Model: m.Fitted(), Schema: m.Schema(), File: analysis.FileTitle(file)}
	hasStd := p.Model.Machine.Solution().HasStd
	if withProbabilities && p.Model.Machine.Task() != engine.Classification {
		return nil, fmt.Errorf("%s is a model of %s, and only classifiers give probabilities here: --json has its values",
			analysis.FileTitle(model), p.Model.Machine)
	}
	if withProbabilities && p.Model.Platt == nil {
		return nil, fmt.Errorf("%s has no probabilities: make it with fit --probability, or svm-train -b 1", analysis.FileTitle(model))
	}
	if withStd && !hasStd {
		return nil, fmt.Errorf("%s has no standard deviations: make it with fit --machine gp --save", analysis.FileTitle(model))
	}
	out, _ := cmd.Flags().GetString("out")
	o := experiment.Reading(cmd.Flags())
	o.KeepCells = figure.IsTable(out)
	if p.Rows, err = s.workspace.ReadRows(ctx, file, m.Schema().Opened(), o); err != nil {
		return nil, err
	}
	if out != "" && !o.KeepCells {
		p.IsNew = !analysis.HasSeen(m, p.Rows.X)
	}
	if out != "" && !o.KeepCells && len(p.Schema.Fields) == 1 && p.Model.Machine.Task() == engine.Regression {
		p.Own = analysis.OwnRows(ctx, m)
	}
	start := time.Now()
	set, known := analysis.Answers(p.Rows, p.Model.Machine, p.Model.Classes)
	withDoubt, predicting := withStd || (wantsJSON(cmd) || out != "") && hasStd, 1.0
	if withDoubt {
		predicting = 0.02 // a value costs N, and its deviation N²
	}
	answers, err := m.Evaluate(sched.Stage(ctx, 0, predicting), set)
	if err != nil {
		return nil, err
	}
	p.Prediction, p.Took = m.Oriented(answers.Prediction), time.Since(start)
	if set.Y == nil && set.Target == nil {
		known = nil
	}
	p.Score = analysis.NewScore(experiment.Experiment{Machine: p.Model.Machine}, set.Select(known), answers.Select(known))
	p.Labelled = known
	if slices.Contains(m.Training().Flags, string(datasets.Forward)) { // so that the interval counts stretches of time
		p.Score.Folding = datasets.Forward
	}

	var noStd *advice.Message // the JSON keeps its values where only the deviations fail
	if withDoubt {
		if p.Doubt, err = m.Doubt(sched.Stage(ctx, predicting, 1), set.X); err != nil && (withStd || ctx.Err() != nil) {
			return nil, err
		} else if err != nil {
			noStd = advice.Newf("there is no std: %w", err)
		}
	}
	r := report.Predict(p, withProbabilities || withStd)
	r.Warn(noStd)
	if out != "" {
		r.Body = nil
	}
	return r, nil
}
