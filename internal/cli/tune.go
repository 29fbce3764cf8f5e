package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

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
	candidates          []experiment.Experiment // all that are compared
	folds               int                     // zero for the default
	nested, nestedGiven bool
	probability         bool
	large               bool // the table is large for its machine, and is scored on one part
	grid                string
	save                resultFiles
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
process maximises its marginal likelihood instead, over every named parameter,
unless the rows are a series in time or more than 5,000.
A formula's plain numbers stay as typed: name one to tune it, as in
--kernel 'exp(-a*dist); a=3'.

The best of many scores is often too good. The figure to report comes from rows that
the search did not see: those of --test, or else nested cross-validation.
Ctrl-C prints the best so far.

Several --kernel or --machine are each searched, and compared on the same folds.
The report and --save are then of the best.`,
		Example: `  kernellab tune --data moons --noise 0.3
  kernellab tune patients.csv --balanced --save model.json
  kernellab tune train.csv --score auc --test test.csv
  kernellab tune --data wave --machine gp --kernel matern
  kernellab tune --data cancer --kernel linear --kernel rbf --out roc.png`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return s.runTune(cmd, args, q) },
	}
	flags := cmd.Flags()
	flags.IntVar(&q.folds, "cv", usualFolds, "cross-validate over `K` stratified folds")
	flags.String("test", "", "labelled `FILE` to test the best model on")
	flags.StringVar(&q.grid, "grid", "",
		fmt.Sprintf("quick drops hopeless cells early, and full fits them all (default full up to %d rows)", analysis.MostFullRows))
	flags.BoolVar(&q.nested, "nested", false,
		"repeat the search for every fold to score it (default up to 1000 rows, and for one fold above; not with --test)")
	addModelFlags(cmd, &q.probability)
	addJSONFlag(cmd)
	experiment.AddFlags(flags)
	flags.Lookup("machine").Value = &repeated{Value: flags.Lookup("machine").Value}
	flags.Lookup("cost").Hidden = true // the search sets it
	return cmd
}

func (s *session) runTune(cmd *cobra.Command, args []string, q tuneRequest) (err error) {
	q.flags = cmd.Flags()
	q.nestedGiven = cmd.Flags().Changed("nested")
	switch {
	case q.folds < 2:
		return usagef("--cv needs 2 folds or more, not %d", q.folds)
	case cmd.Flags().Changed("grid") && q.grid != string(analysis.QuickGrid) && q.grid != string(analysis.FullGrid):
		return usagef("--grid is %s or %s, not %.40q", analysis.QuickGrid, analysis.FullGrid, q.grid)
	case !cmd.Flags().Changed("cv"):
		q.folds = 0
	}
	if q.experiment, err = s.experiment(cmd, args, experiment.Default()); err != nil {
		return err
	}
	if q.candidates, err = candidates(q.flags, q.experiment); err != nil {
		return err
	}
	if len(q.candidates) > 1 && q.nestedGiven && !q.nested {
		return usagef("kernels and machines are compared by their nested scores, so that does not go with --nested=false")
	}
	if q.save, err = s.resultFiles(cmd, q.experiment.File, q.experiment.Test); err != nil {
		return err
	}
	var r *report.Report
	q.soFar = new(atomic.Pointer[report.Report])
	err = s.computeFits(cmd.Context(), "searching", q.experiment, sched.Into(&r, func(ctx context.Context) (*report.Report, error) {
		return s.tune(ctx, q)
	}))
	if soFar := q.soFar.Load(); errors.Is(err, context.Canceled) && soFar != nil {
		if q.save != (resultFiles{}) {
			soFar.Warn(advice.Text("the search was stopped, so no file was written"))
		}
		return errors.Join(err, s.print(cmd, soFar))
	}
	if err != nil {
		return err
	}
	return s.saveAndPrint(cmd, q.save, r)
}

func (q tuneRequest) search() analysis.Search {
	return analysis.Search{Folds: q.folds, Probability: q.probability, Breadth: analysis.Breadth(q.grid), OnePart: q.large}
}

// command returns the command line that fits and scores e as the search did.
func (q tuneRequest) command(e experiment.Experiment) string {
	words := slices.Concat([]string{"kernellab", "fit"}, e.Args())
	if !q.large { // fit then holds out the same part by itself
		words = append(words, "--cv", strconv.Itoa(q.folds))
	}
	if q.probability {
		words = append(words, "--probability")
	}
	return experiment.Quote(words)
}

// nesting says whether the search is repeated to score it, and whether for only one fold.
func (q tuneRequest) nesting(d *analysis.Data, test *analysis.TestRows) (nests, once bool) {
	if q.nestedGiven {
		return q.nested, false
	}
	once = d.NestsOnce(q.search())
	tested := q.experiment.Test != "" || once && test.Len() > 0
	// A test file must not choose among candidates, or its score would be too good.
	return len(q.candidates) > 1 || !tested, once
}

// check prepares a candidate, and refuses what would fail after its search.
func (s *session) check(ctx context.Context, q *tuneRequest) (*analysis.Data, error) {
	k, d, err := s.prepare(ctx, &q.experiment, q.probability)
	if err != nil {
		return nil, err
	}
	if err := checkExact(q.flags, q.experiment, d); err != nil {
		return nil, err
	}
	everyFold := q.folds > 0 || q.nested
	if d.IsTooLarge(q.experiment) && everyFold {
		q.experiment = analysis.WithSearchFeatures(q.experiment)
	}
	q.large = d.IsTooLarge(q.experiment) ||
		d.OnePartSuffices(q.experiment) && !everyFold && !q.experiment.Score.OnTraining() && q.grid != string(analysis.FullGrid)
	if q.folds == 0 {
		q.folds = d.Folds(q.experiment, 0).K
	}
	return d, cmp.Or(checkFolds(q.experiment, q.folds, d), q.save.canHold(k, q.experiment.Approx, d))
}

// tune searches for each candidate, and reports on the best.
func (s *session) tune(ctx context.Context, q tuneRequest) (r *report.Report, err error) {
	requests, data := make([]tuneRequest, len(q.candidates)), make([]*analysis.Data, len(q.candidates))
	for i, e := range q.candidates {
		requests[i] = q
		requests[i].experiment = e
		if data[i], err = s.check(ctx, &requests[i]); err != nil {
			return nil, err
		}
		if err := analysis.Comparable(requests[0].experiment, requests[i].experiment, data[0], data[i]); err != nil && i > 0 {
			return nil, err
		}
	}
	test, err := s.workspace.TestRows(ctx, requests[0].experiment)
	if err != nil {
		return nil, err
	}
	if nests, _ := requests[0].nesting(data[0], test); q.save.out != nil && !nests && test.Len() == 0 {
		return nil, usagef("--out writes the nested or the test score, so it does not go with --nested=false alone")
	}
	searches, commands := make([]analysis.Candidate, len(requests)), make([]string, len(requests))
	var notNested *advice.Message
	searching := 0.95 // of the progress; the rest is the last fit
	if requests[0].large {
		searching = 0.7
	}
	for i, own := range requests {
		each := searching / float64(len(requests))
		start, stage := time.Now(), sched.Stage(ctx, each*float64(i), each*float64(i+1))
		if searches[i].Tuning, notNested, err = s.search(stage, own, data[i], test); err != nil {
			return nil, err
		}
		searches[i].Asked, searches[i].Took, commands[i] = own.experiment, time.Since(start), own.command(searches[i].Adopted)
	}
	comparison := new(analysis.Comparison)
	if len(searches) > 1 {
		comparison = analysis.Compare(searches, data[0].Train.Dim())
	}
	t, best := searches[comparison.Best].Tuning, comparison.Best
	var tested *analysis.Score
	if test.Len() > 0 || q.save.savesModel() || t.Chosen.Kernel.HasLengths() || analysis.Imbalanced(data[best].Raw.Counts()) {
		if t.Final, err = s.refit(sched.Stage(ctx, searching, 1), q, test, t); err != nil {
			return nil, err
		}
		tested = t.Final.Tested
	}
	r = report.Tune(t, data[best], commands[best])
	report.Set(r, "comparison", []string{})
	if len(searches) > 1 {
		r.Compare(comparison, commands)
	}
	r.Warn(append(requests[best].experiment.UnusedFlags(q.flags), notNested)...)
	q.save.notePart(r, tested, t.Nested, "--nested")
	return r, q.save.encode(ctx, s.workspace, t.Final, r)
}

// search tunes one candidate, and scores that search.
func (s *session) search(
	ctx context.Context, q tuneRequest, d *analysis.Data, test *analysis.TestRows,
) (t *analysis.Tuning, notNested *advice.Message, err error) {
	nests, once := q.nesting(d, test)
	nests = nests && !q.large // its search leaves a part out by itself
	share := 1.0
	if nests && once {
		share = 0.6
	} else if nests {
		share = 1 / float64(q.folds)
	}
	search := q.search()
	search.Watch = func(t *analysis.Tuning) { q.soFar.Store(report.Interrupted(t, d, q.command(t.Adopted))) }
	if t, err = s.workspace.Tune(sched.Stage(ctx, 0, share), q.experiment, search); err != nil {
		return nil, nil, err
	}
	search.Watch(t)
	if t.Roughness, err = s.workspace.SearchRoughness(ctx, t, d); err == nil && nests {
		notNested, err = s.nest(sched.Stage(ctx, share, 1), q, t, once)
	}
	return t, notNested, err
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
	case q.nestedGiven || len(q.candidates) > 1 || ctx.Err() != nil:
		return nil, fmt.Errorf("nested cross-validation: %w", err)
	}
	return advice.Newf("there is no nested score: %w", err), sched.Checkpoint(ctx)
}

// refit fits the best cell to every row, and tests that model.
func (s *session) refit(
	ctx context.Context, q tuneRequest, test *analysis.TestRows, t *analysis.Tuning,
) (a *analysis.Assessment, err error) {
	a = new(analysis.Assessment)
	if a.Fit, err = s.workspace.FitWith(ctx, t.Adopted, t.Adopted.Options()); err != nil {
		return nil, err
	}
	if q.probability {
		if a.Calibrated, err = calibrated(a.Fit, t.Best); err != nil {
			return nil, err
		}
	}
	a.Tested, err = test.Score(ctx, a.Fit, a.Calibrated)
	return a, err
}
