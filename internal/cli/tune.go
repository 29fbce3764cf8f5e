package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kernellab/advice"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
	"kernellab/internal/report"
)

// tuneRequest is what the flags of tune ask for.
type tuneRequest struct {
	experiment          experiment.Experiment
	test                string
	folds               int // zero for the default
	nested, nestedGiven bool
	probability         bool
	grid                string
	save                modelFiles
	flags               *pflag.FlagSet
	soFar               *atomic.Pointer[report.Report] // what to print if the search is interrupted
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
the search did not see: those of --test, or else nested cross-validation.
Ctrl-C prints the best so far.`,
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
	flags.StringVar(&q.grid, "grid", "",
		fmt.Sprintf("quick drops hopeless cells early, and full fits them all (default full up to %d rows)", analysis.MostFullRows))
	flags.BoolVar(&q.nested, "nested", false,
		"repeat the search for every fold to score it (default up to 1000 rows, and for one fold above; not with --test)")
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
	case cmd.Flags().Changed("grid") && q.grid != string(analysis.QuickGrid) && q.grid != string(analysis.FullGrid):
		return usagef("--grid is %s or %s, not %.40q", analysis.QuickGrid, analysis.FullGrid, q.grid)
	case !cmd.Flags().Changed("cv"):
		q.folds = 0
	}
	if q.experiment, err = s.oneKernelExperiment(cmd, args, experiment.Default(), q.test); err != nil {
		return err
	}
	if q.save, err = s.modelFiles(cmd, q.experiment.File, q.test); err != nil {
		return err
	}
	var r *report.Report
	q.soFar = new(atomic.Pointer[report.Report])
	err = s.computeFits(cmd.Context(), "searching", q.experiment, func(ctx context.Context) (err error) {
		r, err = s.tune(ctx, q)
		return err
	})
	if soFar := q.soFar.Load(); errors.Is(err, context.Canceled) && soFar != nil {
		return errors.Join(err, s.print(cmd, soFar))
	}
	if err != nil {
		return err
	}
	return s.saveAndPrint(cmd, q.save, r)
}

func (q tuneRequest) search() analysis.Search {
	return analysis.Search{Folds: q.folds, Probability: q.probability, Breadth: analysis.Breadth(q.grid)}
}

// command returns the command line that fits and scores e as the search did.
func (q tuneRequest) command(e experiment.Experiment) string {
	words := slices.Concat([]string{"kernellab", "fit"}, e.Args(), []string{"--cv", strconv.Itoa(q.folds)})
	if q.probability {
		words = append(words, "--probability")
	}
	return experiment.Quote(words)
}

// nesting says whether the search is repeated to score it, and whether for only one fold.
func (q tuneRequest) nesting(d *analysis.Data, test testSet) (nests, once bool) {
	if q.nestedGiven {
		return q.nested, false
	}
	once = d.NestsOnce(q.search())
	return q.test == "" && !(once && test.Len() > 0), once
}

// tune checks everything that can be checked before it starts the search.
func (s *session) tune(ctx context.Context, q tuneRequest) (*report.Report, error) {
	k, d, err := s.prepare(ctx, &q.experiment, q.probability)
	if err != nil {
		return nil, err
	}
	if q.folds == 0 {
		q.folds = d.Folds(q.experiment, 0).K
	}
	if err := checkFolds(q.experiment, q.folds, d); err != nil {
		return nil, err
	}
	if err := q.save.canHold(k, q.experiment.Approx, d); err != nil {
		return nil, err
	}
	test, err := s.testRows(ctx, q.test, q.experiment, d)
	if err != nil {
		return nil, err
	}

	nests, once := q.nesting(d, test)
	share, searching := 1.0, 0.95 // the rest is the last fit
	if nests && once {
		share = 0.6
	} else if nests {
		share = 1 / float64(q.folds)
	}
	search := q.search()
	search.Watch = func(t *analysis.Tuning) { q.soFar.Store(report.Interrupted(t, d, q.command(t.Adopted))) }
	t, err := s.workspace.Tune(sched.Stage(ctx, 0, share*searching), q.experiment, search)
	if err != nil {
		return nil, err
	}
	search.Watch(t)
	if t.Roughness, err = s.workspace.SearchRoughness(ctx, t, d); err != nil {
		return nil, err
	}
	var notNested *advice.Message
	if nests {
		if notNested, err = s.nest(sched.Stage(ctx, share*searching, searching), q, t, once); err != nil {
			return nil, err
		}
	}
	if test.Len() > 0 || q.save != (modelFiles{}) {
		if t.Final, err = s.refit(sched.Stage(ctx, searching, 1), q, test, t); err != nil {
			return nil, err
		}
	}
	r := report.Tune(t, d, q.command(t.Adopted))
	r.Warn(append(q.experiment.UnusedFlags(q.flags), notNested)...)
	return r, q.save.encode(t.Final, r)
}

// nest lets a set that is too small to split twice keep the rest of its report, unless nesting was asked for.
func (s *session) nest(ctx context.Context, q tuneRequest, t *analysis.Tuning, once bool) (warning *advice.Message, err error) {
	t.Nested, err = s.workspace.Nested(ctx, q.experiment, q.search(), once)
	if errors.Is(err, engine.ErrTooFewClasses) {
		err = errors.New("a class has too few rows, or groups, to be split twice")
	}
	switch {
	case err == nil:
		return nil, nil
	case q.nestedGiven || ctx.Err() != nil:
		return nil, fmt.Errorf("nested cross-validation: %w", err)
	}
	return advice.Newf("there is no nested score: %w", err), sched.Checkpoint(ctx)
}

// refit fits the best cell to every row, and tests that model.
func (s *session) refit(ctx context.Context, q tuneRequest, test testSet, t *analysis.Tuning) (a *analysis.Assessment, err error) {
	a = new(analysis.Assessment)
	if a.Fit, err = s.workspace.FitWith(ctx, t.Adopted, t.Adopted.Options()); err != nil {
		return nil, err
	}
	if q.probability {
		if a.Calibrated, err = calibrated(a.Fit, t.Best); err != nil {
			return nil, err
		}
	}
	a.Tested, err = test.score(ctx, a)
	return a, err
}
