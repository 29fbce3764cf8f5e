// Benchmark times kernellab against LIBSVM, scikit-learn, oneDAL and NumPy on the same problems,
// and prints a Markdown table. Run it from the module's root:
//
//	micromamba create -y -p PEERS -c conda-forge libsvm=337 scikit-learn scikit-learn-intelex numpy
//	go build -o kernellab .
//	go run ./internal/dev/benchmark --program ./kernellab --release OLD --peers PEERS --data DATA
//
// DATA holds spam.csv.gz and letter.csv.gz: UCI's Spambase and Letter Recognition, with the label last;
// and adult.svm.gz, which is a1a.t of the LIBSVM data sets. The images are Debian's dataset-fashion-mnist.
// It also holds sms.svm.gz: UCI's SMS Spam Collection as tf-idf of words, in LIBSVM's format;
// and covtype-train.csv.gz and covtype-test.csv.gz: the sample of UCI's Covertype that comes with liquidSVM.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// Every fit, ours and the peers', has these settings, unless its problem has a cost of its own.
const (
	cost      = 10
	tolerance = 1e-3
)

type bench struct {
	program, release string // builds of kernellab, for whole jobs
	data             string
	fashion          string
	runs             int
	cacheMB          int
	skipped          []string // peers
	python           *python
}

// trial is a piece of work that gives one or more rows of the table.
type trial struct {
	name string
	run  func(context.Context) ([]row, error)
}

func (b *bench) trials() []trial {
	usual := targets{3, 1.5}
	var whole []trial
	for _, j := range jobs() {
		whole = append(whole, trial{j.name, b.wholeJob(j)})
	}
	return slices.Concat(whole, []trial{
		{"moons", b.fitAndPredict("moons, 20,000 points", usual, func() (problem, error) { return noisyMoons(20_000) })},
		{"spam", b.fitAndPredict("spam", usual, func() (problem, error) { return b.load("spam.csv.gz") })},
		{"letter", b.fitAndPredict("letter, 26 classes", usual, func() (problem, error) { return b.load("letter.csv.gz") })},
		{"halves", b.fitAndPredict("letter, A–M against N–Z", usual, b.letterHalves)},
		{"sms", b.sparseText},
		{"step", b.gammaStep},
		{"ranks", b.rankTable},
		{"rank4k", b.oneRank},
		{hugeRank, b.hugeRank},
		{"linear", b.linearGrowth},
		{hugeFit, b.hugeFit},
		{"fashion", b.fitAndPredict("Fashion-MNIST, 10 classes", targets{2.5, 1.5}, b.images(10_000, 10))},
		{"fashion2", b.fitAndPredict("Fashion-MNIST, 9,000 images, 0–4 against 5–9", targets{2, 1.2}, b.images(9000, 2))},
		{"adult", b.fitAndPredict("adult", targets{4, 3}, b.adult("rbf"))},
		{"cubic", b.fitAndPredict("adult, cubic", targets{4, 3}, b.adult("poly"))},
		{"widelinear", b.fitAndPredict("linear, 3,000 × 256 in 10 classes", targets{fit: 2}, wideLinear)},
		{"frame", b.machineSteps},
		{millionRank, b.millionRank},
		{millionFit, b.millionFit},
	}, b.machineTrials())
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	b := &bench{python: &python{stderr: stderr}}
	var names []string
	for _, t := range b.trials() {
		names = append(names, t.name)
	}
	flags := pflag.NewFlagSet("benchmark", pflag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.StringVar(&b.python.prefix, "peers", "", "`DIR` of a conda-forge environment with the peers")
	flags.StringVar(&b.program, "program", "", "`FILE`, a build of kernellab whose whole commands are timed")
	flags.StringVar(&b.release, "release", "", "`FILE`, an earlier build to set against it")
	flags.StringVar(&b.data, "data", "", "`DIR` that holds the real data sets")
	flags.StringVar(&b.fashion, "fashion", "/usr/share/datasets/fashion-mnist", "`DIR` of Fashion-MNIST")
	flags.IntVar(&b.runs, "runs", 5, "timings to take the median of")
	flags.IntVar(&b.cacheMB, "cache-mb", 200, "every solver's kernel cache")
	flags.StringSliceVar(&b.skipped, "skip", nil, "peers to leave out where a trial has another, such as LIBSVM")
	only := flags.StringSlice("only", names, "trials to run")
	child := flags.String("child", "", "")
	flags.Lookup("child").Hidden = true
	switch err := flags.Parse(args); {
	case err != nil:
		return err
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case b.runs < 1 || b.cacheMB < 1:
		return errors.New("--runs and --cache-mb must be 1 or more")
	case *child != "":
		return b.beChild(ctx, *child, stdout)
	}
	for _, name := range *only {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no trial %q: choose from %s", name, strings.Join(names, ", "))
		}
	}

	// A trial that fails does not cost the others their figures.
	var rows []row
	var failures []error
	for _, t := range b.trials() {
		if !slices.Contains(*only, t.name) || ctx.Err() != nil {
			continue
		}
		_, _ = fmt.Fprintln(stderr, "running", t.name)
		more, err := t.run(ctx)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", t.name, err))
		}
		rows = append(rows, more...)
	}
	failures = append(failures, b.python.close())
	if len(rows) > 0 {
		_, err := io.WriteString(stdout, table(rows)+b.conditions())
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}
