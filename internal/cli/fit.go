package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
	"kernellab/internal/report"
)

const (
	usualFolds   = analysis.UsualFolds
	usualCacheMB = 32
	maxCacheMB   = 1 << 20
)

// fitRequest is what the flags of fit ask for.
type fitRequest struct {
	experiment  experiment.Experiment
	folds       int
	foldsGiven  bool
	tolerance   float64
	cacheMB     int
	probability bool
	save        resultFiles
	flags       *pflag.FlagSet
}

func (s *session) fitCommand() *cobra.Command {
	var q fitRequest
	cmd := &cobra.Command{
		Use:   "fit [FILE]",
		Short: "Fit a machine and report how well it does",
		Long: fmt.Sprintf(`Fit a machine on every row of FILE or of a built-in set, and report how well it
does on points that it has not seen: those of --test, a built-in set's held-out
points, or else %d-fold cross-validation. Above %d rows, one fold is enough.`, usualFolds, analysis.MostCrossedRows),
		Example: `  kernellab fit penguins.csv
  kernellab fit --data rings --kernel 'poly(degree=2)' -C 10
  kernellab fit train.csv --test test.csv --save model.json --out roc.png
  kernellab fit --data wave --machine gp --kernel matern --lambda 0.05
  kernellab fit --data cancer --kernel linear --cv 10 --json`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return s.runFit(cmd, args, q) },
	}
	flags := cmd.Flags()
	flags.String("test", "", "labelled `FILE` to test the model on")
	flags.IntVar(&q.folds, "cv", 0, "cross-validate over `K` folds, stratified by class; 0 turns it off")
	flags.Float64Var(&q.tolerance, "tol", 1e-3, "the solver's tolerance on the optimality conditions")
	flags.IntVar(&q.cacheMB, "cache-mb", usualCacheMB,
		"megabytes of kernel columns for each pair of classes being solved; unless given, sparse data and texts may take up to 225")
	addModelFlags(cmd, &q.probability)
	addJSONFlag(cmd)
	experiment.AddFlags(flags)
	return cmd
}

func (s *session) runFit(cmd *cobra.Command, args []string, q fitRequest) (err error) {
	q.flags = cmd.Flags()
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
	case q.calibrates() && q.foldsGiven && q.folds == 0:
		return usagef("--probability is calibrated on the folds' values, so it does not go with --cv 0")
	}
	if q.experiment, err = s.oneKernelExperiment(cmd, args, experiment.Default()); err != nil {
		return err
	}
	if q.save, err = s.resultFiles(cmd, q.experiment.File, q.experiment.Test); err != nil {
		return err
	}
	var r *report.Report
	err = s.computeFits(cmd.Context(), "fitting", q.experiment, sched.Into(&r, func(ctx context.Context) (*report.Report, error) {
		return s.fit(ctx, q)
	}))
	if err != nil {
		return err
	}
	return s.saveAndPrint(cmd, q.save, r)
}

// exactRows is the size up to which a reader may check the report by hand.
const exactRows = 100

func (q fitRequest) options() engine.Options {
	o := q.experiment.Options()
	o.Tolerance, o.Probability = q.tolerance, q.probability
	if q.flags.Changed("cache-mb") {
		o.CacheBytes = q.cacheMB << 20
	}
	return o
}

// calibrates reports whether probabilities are wanted of a machine that has none of its own.
func (q fitRequest) calibrates() bool {
	return q.probability && !q.experiment.Machine.Solution().HasProbability
}

// isSplit reports whether d's own rows are scored.
func (q fitRequest) isSplit(d *analysis.Data) bool {
	if q.foldsGiven {
		return q.folds > 0
	}
	return q.calibrates() || q.experiment.Test == "" && d.HeldOut.Len() == 0 && d.Raw.MaxFolds(q.experiment.Folding) > 1
}

// prepare settles e, and returns its kernel and data if its machine can be fitted to that.
func (s *session) prepare(ctx context.Context, e *experiment.Experiment, probability bool) (k engine.Kernel, d *analysis.Data, err error) {
	if err := s.suitKernel(ctx, e); err != nil {
		return k, nil, err
	}
	if *e, err = s.workspace.Settle(ctx, *e); err != nil {
		return k, nil, err
	}
	if probability && !e.Classifies() {
		return k, nil, usagef("--probability is for classes, and %s learns none", e.Machine)
	}
	if k, d, err = s.workspace.Kernel(ctx, *e); err != nil {
		return k, nil, err
	}
	d = d.For(e.Machine)
	if d.NoLabel != nil {
		return k, d, d.NoLabel
	}
	// A search fits only folds, so without this it would learn too late that its best cell cannot be fitted to every row.
	return k, d, e.Approximation().CheckMemory(ctx, e.Machine, d.Train)
}

// checkExact refuses a table that is too large only if the user asked for the kernel itself.
func checkExact(flags *pflag.FlagSet, e experiment.Experiment, d *analysis.Data) error {
	if !d.IsTooLarge(e) || !flags.Changed("approx") {
		return nil
	}
	return fmt.Errorf("%s needs the whole Gram matrix, so it is limited to %d points, not %d: take a sample with --n, or leave out --approx",
		e.Machine, e.Machine.MaxPoints(), d.Train.Len())
}

// stages divides the progress among growing the features, the fit, its folds, and its own figures. The fit costs 1.
func (q fitRequest) stages(ctx context.Context, d *analysis.Data, folds engine.Folds) (growing, fitting, crossing, facts context.Context) {
	const fold = 0.6 // it has fewer rows
	e, costs := q.experiment, [4]float64{1: 1}
	switch {
	case d.IsTooLarge(e):
		costs[0] = 1.5
	case e.Machine.Solution().Facts != nil && !e.Machine.Solution().HasStd && !e.Approximate():
		costs[3] = 2
	}
	switch {
	case q.isSplit(d) && !folds.Single:
		costs[2] = fold * float64(folds.K)
	case q.isSplit(d) && !d.IsTooLarge(e):
		costs[2] = fold
	}
	stages := sched.Stages(ctx, costs[:]...)
	return stages[0], stages[1], stages[2], stages[3]
}

// fit checks everything that can be checked before it starts the solver.
func (s *session) fit(ctx context.Context, q fitRequest) (*report.Report, error) {
	k, d, err := s.prepare(ctx, &q.experiment, q.probability)
	if err != nil {
		return nil, err
	}
	folds := d.Folds(q.experiment, q.folds)
	if q.save.out != nil && !q.isSplit(d) && q.experiment.Test == "" && d.HeldOut.Len() == 0 {
		return nil, usagef("--out writes the score on held-out rows, and there are none: allow folds, or add --test")
	}
	if err := cmp.Or(checkFolds(q.experiment, q.folds, d), checkExact(q.flags, q.experiment, d)); err != nil {
		return nil, err
	}
	if err := q.save.canHold(k, q.experiment.Approx, d); err != nil {
		return nil, err
	}
	test, err := s.workspace.TestRows(ctx, q.experiment)
	if err != nil {
		return nil, err
	}

	growing, fitting, crossing, facts := q.stages(ctx, d, folds)
	a := new(analysis.Assessment)
	if d.IsTooLarge(q.experiment) {
		if a.Growth, err = s.workspace.Grow(growing, q.experiment); err != nil {
			return nil, err
		}
		q.experiment = a.Growth.Experiment
	}
	fit := s.workspace.FitWith
	if d.Train.Len() <= exactRows && !q.flags.Changed("tol") {
		fit = s.workspace.FitExactly
	}
	whole := q.options()
	whole.MeasureCentres = true
	if a.Fit, err = fit(fitting, q.experiment, whole); err != nil {
		return nil, err
	}
	if q.isSplit(d) && a.Growth != nil && folds.Single {
		a.Crossed = a.Growth.Score
	} else if q.isSplit(d) {
		a.Crossed, err = s.workspace.CrossValidate(crossing, q.experiment, folds, q.options())
		if err != nil {
			return nil, fmt.Errorf("cross-validation (--cv 0 skips it): %w", err)
		}
	}
	if q.calibrates() {
		if a.Calibrated, err = calibrated(a.Fit, a.Crossed); err != nil {
			return nil, err
		}
	}
	if a.Tested, err = test.Score(sched.WithProgress(ctx, nil), a.Fit, a.Calibrated); err != nil {
		return nil, err
	}
	if a.Facts, err = a.Fit.Facts(facts); err != nil {
		return nil, err
	}
	if a.Roughness, err = s.workspace.Roughness(ctx, a.Fit); err != nil {
		return nil, err
	}
	r := report.Fit(a)
	q.save.notePart(r, a.Tested, a.Crossed, "--cv 5")
	r.Warn(q.experiment.UnusedFlags(q.flags)...)
	return r, q.save.encode(ctx, s.workspace, a, r)
}

func checkFolds(e experiment.Experiment, folds int, d *analysis.Data) error {
	if err := d.CheckFolds(d.Folds(e, folds)); err != nil && folds > 0 {
		return fmt.Errorf("--cv %d: %w", folds, err)
	}
	return nil
}
