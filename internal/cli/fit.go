package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/sched"
)

const (
	usualFolds = analysis.UsualFolds
	// autoCVRows is the largest table that is cross-validated unasked.
	autoCVRows   = 5000
	usualCacheMB = 32
	maxCacheMB   = 1 << 20
)

// fitRequest is what the flags of fit ask for.
type fitRequest struct {
	experiment experiment.Experiment
	test       string
	folds      int
	foldsGiven bool
	tolerance  float64
	cacheMB    int
	save       modelNames
}

func (s *session) fitCommand() *cobra.Command {
	var q fitRequest
	cmd := &cobra.Command{
		Use:   "fit [FILE]",
		Short: "Fit an SVM and report how well it does",
		Long: fmt.Sprintf(`Fit an SVM on every row of FILE or of a built-in set, and report how well it does
on points that it has not seen: those of --test, a generated set's held-out
points, or else %d-fold cross-validation for a table of up to %d rows.`, usualFolds, autoCVRows),
		Example: `  kernellab fit penguins.csv
  kernellab fit --data rings --kernel 'poly(degree=2)' -C 10
  kernellab fit train.csv --test test.csv --save model.json
  kernellab fit --data cancer --kernel linear --cv 10 --json`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return s.runFit(cmd, args, q) },
	}
	flags := cmd.Flags()
	flags.StringVar(&q.test, "test", "", "labelled `FILE` to test the model on")
	flags.IntVar(&q.folds, "cv", 0, "cross-validate over `K` stratified folds; 0 turns it off")
	flags.Float64Var(&q.tolerance, "tol", 1e-3, "the solver's tolerance on the optimality conditions")
	flags.IntVar(&q.cacheMB, "cache-mb", usualCacheMB, "megabytes of kernel columns for each pair of classes being solved")
	flags.StringVar(&q.save.own, "save", "", "write the `MODEL`, with its scaling and columns, for predict")
	flags.StringVar(&q.save.libsvm, "save-libsvm", "", "write the `MODEL` for LIBSVM's svm-predict")
	addJSONFlag(cmd)
	experiment.AddFlags(flags)
	return cmd
}

func (s *session) runFit(cmd *cobra.Command, args []string, q fitRequest) (err error) {
	q.foldsGiven = cmd.Flags().Changed("cv")
	switch {
	case q.folds < 0 || q.folds == 1:
		return usagef("--cv needs 2 folds or more, or 0 for none, not %d", q.folds)
	case !(q.tolerance > 0 && q.tolerance < 1):
		return usagef("--tol must be above 0 and below 1, not %g", q.tolerance)
	case q.cacheMB < 1 || q.cacheMB > maxCacheMB:
		return usagef("--cache-mb must be from 1 to %d, not %d", maxCacheMB, q.cacheMB)
	case s.remote && q.cacheMB > usualCacheMB: // the pool does not count the cache against a job's memory
		return usagef("--cache-mb is at most %d on the server", usualCacheMB)
	case q.test == "" && cmd.Flags().Changed("test"):
		return usagef("--test needs the name of a file")
	}
	if q.experiment, err = s.oneKernelExperiment(cmd, args, experiment.Default(), q.test); err != nil {
		return err
	}
	if err := s.checkModelNames(cmd, q.save, q.experiment.File, q.test); err != nil {
		return err
	}
	var r *fitReport
	err = s.compute(cmd.Context(), "fitting", func(ctx context.Context) (err error) {
		if r, err = s.fit(ctx, q); err != nil {
			return err
		}
		return s.saveModels(ctx, q.save, r)
	})
	if err != nil {
		return err
	}
	return s.print(cmd, r)
}

func (q fitRequest) options() engine.Options {
	o := q.experiment.Options()
	o.Tolerance, o.CacheBytes = q.tolerance, q.cacheMB<<20
	return o
}

// foldsFor settles how many folds d gets, and has a hint where it is too large to get any unasked.
func (q fitRequest) foldsFor(d *analysis.Data) (folds int, hint string) {
	switch {
	case q.foldsGiven:
		return q.folds, ""
	case q.test != "" || q.experiment.Builtin().Generated:
		return 0, ""
	case d.Train.Len() > autoCVRows:
		return 0, fmt.Sprintf("above %d rows nothing is held out unasked: add --cv %d or --test FILE", autoCVRows, usualFolds)
	}
	return d.DefaultFolds(), ""
}

// fit checks everything that can be checked before it starts the solver.
func (s *session) fit(ctx context.Context, q fitRequest) (*fitReport, error) {
	k, d, err := s.workspace.Kernel(ctx, q.experiment)
	if err != nil {
		return nil, err
	}
	if d.NoLabel != nil {
		return nil, d.NoLabel
	}
	folds, hint := q.foldsFor(d)
	if err := checkFolds(folds, d); err != nil {
		return nil, err
	}
	if err := q.save.canHold(k, d); err != nil {
		return nil, err
	}
	test, testWarnings := d.HeldOut, []string(nil)
	if q.test != "" {
		if test, testWarnings, err = s.readTest(ctx, q, d); err != nil {
			return nil, err
		}
	}

	share := 1 / float64(max(folds, 1))
	f, err := s.workspace.FitWith(sched.Stage(ctx, 0, share), q.experiment, q.options())
	if err != nil {
		return nil, err
	}
	var tested, crossed *analysis.Score
	if test.Len() > 0 {
		p, err := f.Model.Predict(sched.WithProgress(ctx, nil), test.X)
		if err != nil {
			return nil, fmt.Errorf("testing the model: %w", err)
		}
		tested = analysis.NewScore(d.Train, test, p.Class)
		tested.Warnings = testWarnings
	}
	if folds > 0 {
		if crossed, err = s.workspace.CrossValidate(sched.Stage(ctx, share, 1), q.experiment, folds, q.options()); err != nil {
			return nil, fmt.Errorf("cross-validation (--cv 0 skips it): %w", err)
		}
	}
	return newFitReport(f, tested, crossed, hint), nil
}

func checkFolds(folds int, d *analysis.Data) error {
	if n := d.Train.Len(); folds > n {
		return fmt.Errorf("--cv %d needs a row for each fold, and there are only %d", folds, n)
	}
	return nil
}

// readTest returns the labelled rows of the test file, scaled as d is.
func (s *session) readTest(ctx context.Context, q fitRequest, d *analysis.Data) (test datasets.Set, warnings []string, err error) {
	o := q.experiment.Read
	o.Label = "" // the schema finds it, even in another place
	rows, err := s.readRows(ctx, q.test, d.Schema, o)
	if err != nil {
		return test, nil, err
	}
	for _, w := range worded(rows.WarningMessages) {
		warnings = append(warnings, fileTitle(q.test)+": "+w)
	}
	if test = labelledRows(rows, d.Train.Classes); test.Len() == 0 {
		return test, nil, fmt.Errorf("%s has no complete row with a label in %q to test on: for a file without labels, use --save and predict", fileTitle(q.test), d.Schema.Label.Name)
	}
	test.X = d.Scaler.Apply(test.X)
	return test, warnings, nil
}
