package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
)

// Nested cross-validation repeats the search for each fold. Up to these sizes that is quick enough to do unasked.
const (
	autoNestedRows  = 1000
	autoNestedCells = 200_000
	autoNestedFolds = 10
)

// tuneRequest is what the flags of tune ask for.
type tuneRequest struct {
	experiment          experiment.Experiment
	test                string
	folds               int // zero for the default
	nested, nestedGiven bool
	probability         bool
	save                modelFiles
	flags               *pflag.FlagSet
}

func (s *session) tuneCommand() *cobra.Command {
	var q tuneRequest
	cmd := &cobra.Command{
		Use:   "tune [FILE]",
		Short: "Search for the best parameters of a machine and its kernel",
		Long: `Cross-validate a grid of the machine's C, lambda or nu against the kernel's first
parameter, and print the fit command that adopts the best cell. The folds are
stratified, fixed by --seed, and each scaled on its own training rows. A Gaussian
process maximises its marginal likelihood instead, over every named parameter.
A formula's plain numbers stay as typed: name one to tune it, as in
--kernel 'exp(-a*dist); a=3'.

The best of many scores is often too good. The figure to report comes from rows that
the search did not see: those of --test, or else nested cross-validation.`,
		Example: `  kernellab tune --data moons --noise 0.3
  kernellab tune patients.csv --balanced --save model.json
  kernellab tune train.csv --score auc --test test.csv
  kernellab tune --data wave --machine gp --kernel matern
  kernellab tune --data cancer --kernel linear --json`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return s.runTune(cmd, args, q) },
	}
	flags := cmd.Flags()
	flags.IntVar(&q.folds, "cv", usualFolds, "cross-validate over `K` stratified folds")
	flags.StringVar(&q.test, "test", "", "labelled `FILE` to test the best model on")
	flags.BoolVar(&q.nested, "nested", false, fmt.Sprintf("score the search by nested cross-validation (default up to %d rows, without --test)", autoNestedRows))
	addModelFlags(cmd, &q.probability)
	addJSONFlag(cmd)
	experiment.AddFlags(flags)
	flags.Lookup("cost").Hidden = true // the search sets it
	return cmd
}

func (s *session) runTune(cmd *cobra.Command, args []string, q tuneRequest) (err error) {
	q.flags = cmd.Flags()
	q.nestedGiven = cmd.Flags().Changed("nested")
	switch {
	case q.folds < 2:
		return usagef("--cv needs 2 folds or more, not %d", q.folds)
	case q.test == "" && cmd.Flags().Changed("test"):
		return usagef("--test needs the name of a file")
	case !cmd.Flags().Changed("cv"):
		q.folds = 0
	}
	if q.experiment, err = s.oneKernelExperiment(cmd, args, experiment.Default(), q.test); err != nil {
		return err
	}
	if q.save, err = s.modelFiles(cmd, q.experiment.File, q.test); err != nil {
		return err
	}
	var r *tuneReport
	err = s.computeFits(cmd.Context(), "searching", q.experiment, func(ctx context.Context) (err error) {
		r, err = s.tune(ctx, q)
		return err
	})
	if err != nil {
		return err
	}
	r.saved, err = s.saveModels(q.save)
	return errors.Join(err, s.print(cmd, r)) // a failed save must not cost the report too
}

func (q tuneRequest) wantsNested(d *analysis.Data) bool {
	if q.nestedGiven {
		return q.nested
	}
	if q.experiment.Sought() == engine.Likelihood {
		return false // the search does not look at the folds, so its best cell has little luck in it
	}
	n := d.Train.Len()
	return q.test == "" && n <= autoNestedRows && d.Train.Data().Bytes()/8 <= autoNestedCells && q.folds <= autoNestedFolds
}

// tune checks everything that can be checked before it starts the search.
func (s *session) tune(ctx context.Context, q tuneRequest) (*tuneReport, error) {
	k, d, err := s.prepare(ctx, &q.experiment, q.probability)
	if err == nil && !q.flags.Changed("epsilon") {
		q.experiment, err = s.workspace.ScaledToTarget(ctx, q.experiment)
	}
	if err != nil {
		return nil, err
	}
	if q.folds == 0 {
		q.folds = d.DefaultFolds()
	}
	if err := checkFolds(q.folds, d); err != nil {
		return nil, err
	}
	if err := q.save.canHold(k, q.experiment.Approx, d); err != nil {
		return nil, err
	}
	test, err := s.testRows(ctx, q.test, q.experiment, d)
	if err != nil {
		return nil, err
	}

	share := 1.0
	if q.wantsNested(d) {
		share = 1 / float64(q.folds)
	}
	t, err := s.workspace.Tune(sched.Stage(ctx, 0, share), q.experiment, q.folds)
	if err != nil {
		return nil, err
	}
	r := newTuneReport(t, d, q.probability)
	var tooRough []string
	if r.kernelErrorReport, tooRough, err = s.measureSearch(ctx, t, d); err != nil {
		return nil, err
	}
	r.Warnings = slices.Concat(r.Warnings, tooRough, q.experiment.UnusedFlags(q.flags))
	r.explainLabel(q.flags, q.experiment.Machine)
	if q.wantsNested(d) {
		if err := s.addNested(sched.Stage(ctx, share, 1), q, r); err != nil {
			return nil, err
		}
	}
	if test.Len() == 0 && q.save == (modelFiles{}) {
		return r, nil
	}
	return r, s.refit(sched.WithProgress(ctx, nil), q, test, r)
}

// addNested lets a set that is too small to split twice keep the rest of its report, unless nesting was asked for.
func (s *session) addNested(ctx context.Context, q tuneRequest, r *tuneReport) error {
	nested, err := s.workspace.Nested(ctx, q.experiment, q.folds)
	if errors.Is(err, engine.ErrOneClass) {
		err = errors.New("a class has too few rows, or groups, to be split twice")
	}
	switch {
	case err == nil:
		r.setNested(nested.Sought)
	case q.nestedGiven || ctx.Err() != nil:
		return fmt.Errorf("nested cross-validation: %w", err)
	default:
		r.Warnings = append(r.Warnings, "there is no nested score: "+errorText(err))
	}
	return sched.Checkpoint(ctx)
}

// refit fits the best cell to every row, tests that model and saves it.
func (s *session) refit(ctx context.Context, q tuneRequest, test testSet, r *tuneReport) error {
	best := r.tuning.Adopted
	f, err := s.workspace.FitWith(ctx, best, best.Options())
	if err != nil {
		return err
	}
	r.Warnings = append(r.Warnings, diagnoses(f)...)
	if test.Len() > 0 {
		tested, err := test.score(ctx, f)
		if err != nil {
			return err
		}
		r.setTested(tested)
	}
	model := f.Model
	if q.probability {
		if model, err = calibrated(f, r.tuning.Best); err != nil {
			return err
		}
	}
	q.save.encode(f, model, &r.choices)
	return nil
}
