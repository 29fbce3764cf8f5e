package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
	"kernellab/internal/report"
)

const (
	usualLargest = 800
	maxRankCells = 10_000
)

// rankRequest is what the flags of rank ask for.
type rankRequest struct {
	source   experiment.Source // with no more points than the largest size needs
	kernels  []string
	sizes    []int // ascending; none leaves them to the number of rows
	relative float64
	bits     int // zero for float64
}

func (s *session) rankCommand() *cobra.Command {
	var q rankRequest
	cmd := &cobra.Command{
		Use:   "rank [FILE]",
		Short: "Show how the rank of the Gram matrix grows with N",
		Long: `Show the numerical rank of the Gram matrix on nested samples of growing size.
A feature space of dimension M caps the rank at M. Without FILE or --data the
points are standard normal. --kernel may repeat; without it, three polynomial
kernels are compared with two RBF kernels.

--bits works with more digits than float64 has, on up to 400 points. An RBF's
rank then climbs to N, and a polynomial's stays at M.`,
		Example: `  kernellab rank
  kernellab rank --dim 3 --kernel 'poly(degree=2)' --kernel linear
  kernellab rank --kernel 'rbf(gamma=0.5)' --sizes 1000,10000,100000
  kernellab rank --bits 256
  kernellab rank points.csv --label none --tolerance 1e-8 --json`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return s.runRank(cmd, args, q) },
	}
	cmd.Flags().IntSliceVar(&q.sizes, "sizes", nil, "numbers of points, such as `50,100,200` (default five that end at all of them)")
	addToleranceFlag(cmd, &q.relative)
	cmd.Flags().IntVar(&q.bits, "bits", 0,
		fmt.Sprintf("count as if numbers had `B` bits, from %d to %d (float64 has 53)", engine.MinBits, engine.MaxBits))
	addJSONFlag(cmd)
	addUnfittedFlags(cmd)
	return cmd
}

func addToleranceFlag(cmd *cobra.Command, relative *float64) {
	cmd.Flags().Float64Var(relative, "tolerance", 0,
		"eigenvalues below this share of the largest count as zero (default N times machine epsilon)")
}

func checkTolerance(cmd *cobra.Command, relative float64) error {
	if cmd.Flags().Changed("tolerance") && !(relative > 0 && relative < 1) {
		return usagef("--tolerance is a share of the largest eigenvalue, above 0 and below 1, not %g", relative)
	}
	return nil
}

func checkBits(cmd *cobra.Command, q rankRequest) error {
	if !cmd.Flags().Changed("bits") {
		return nil
	}
	if err := engine.CheckBits(q.bits); err != nil {
		return usagef("--bits: %w", err)
	}
	if cmd.Flags().Changed("tolerance") {
		return usagef("--bits sets the tolerance, so give either --bits or --tolerance")
	}
	return nil
}

func (s *session) runRank(cmd *cobra.Command, args []string, q rankRequest) error {
	if err := cmp.Or(checkTolerance(cmd, q.relative), checkBits(cmd, q)); err != nil {
		return err
	}
	changed, base := cmd.Flags().Changed, experiment.Default()
	if !namesData(cmd, args) {
		base.Source = experiment.Normal(usualLargest, 2, base.Seed)
		if q.bits != 0 {
			base.N = engine.MaxBitsPoints
		}
	}
	if changed("degree") || changed("coef0") {
		base.Kernel = "poly"
	}
	e, err := s.experiment(cmd, args, base)
	if err != nil {
		return err
	}
	if changed("kernel") || slices.ContainsFunc(experiment.KernelParams(),
		func(p engine.ParamSpec) bool { return changed(p.Name) && !e.HasParam(p.Name) }) {
		if q.kernels, err = base.WithSource(e.Source).Kernels(cmd.Flags()); err != nil {
			return usageError{err}
		}
	}
	slices.Sort(q.sizes)
	if len(q.sizes) > 0 {
		q.sizes = slices.Compact(q.sizes)
		if q.sizes[0] < 2 {
			return usagef("--sizes start at 2, not %d", q.sizes[0])
		}
		if largest := slices.Max(q.sizes); !changed("n") || e.N == 0 || largest < e.N {
			e.N = largest
		}
		if err := e.Check(); err != nil {
			return usagef("--sizes: %w", err)
		}
	}
	if cmp.Or(len(q.kernels), len(analysis.RankKernels()))*max(len(q.sizes), 1) > maxRankCells {
		return usagef("the kernels and sizes make more than %d ranks", maxRankCells)
	}
	if q.bits != 0 && e.N > engine.MaxBitsPoints {
		return usagef("--bits is limited to %d points, not %d: lower --n or --sizes", engine.MaxBitsPoints, e.N)
	}
	q.source = e.Resized(e.N)

	var r *report.Report
	err = s.compute(cmd.Context(), "ranking", sched.Into(&r, func(ctx context.Context) (*report.Report, error) {
		return s.rank(ctx, q)
	}))
	if err != nil {
		return err
	}
	if e.Edits != "" {
		r.Warn(advice.Text("rank draws samples of its own, so --edits is left out"))
	}
	return s.print(cmd, r)
}

func (s *session) rank(ctx context.Context, q rankRequest) (*report.Report, error) {
	d, err := s.workspace.Data(ctx, q.source)
	if err != nil {
		return nil, err
	}
	if q.kernels == nil {
		q.kernels = analysis.RankKernelsFor(d.Kind())
	}
	name, n := q.source.Name(), d.Train.Len()
	if q.bits != 0 {
		if d.Kind() != datasets.KindPoints {
			return nil, usagef("--bits works the kernel out anew from coordinates, and the rows of %s have none: leave out --bits", name)
		}
		if n > engine.MaxBitsPoints {
			return nil, usagef("--bits is limited to %d points, and %s has %s: take a sample with --n %[1]d",
				engine.MaxBitsPoints, name, format.Counted(n, "row"))
		}
	}
	sizes := q.sizes
	if len(sizes) == 0 {
		sizes = analysis.RankSizes(n)
	}
	var cut *advice.Message
	if past := slices.IndexFunc(sizes, func(size int) bool { return size > n }); past >= 0 {
		cut = advice.Newf("the sizes %v are past the %s of %s, so the curves end at %d", sizes[past:], format.Counted(n, "row"), name, n)
		sizes = slices.Compact(append(sizes[:past:past], n))
	}
	request := analysis.RankRequest{Source: q.source, Sizes: sizes, Relative: q.relative, Bits: q.bits}
	for _, spec := range q.kernels {
		k, _, err := s.workspace.Resolve(ctx, q.source, spec)
		if err != nil {
			return nil, err
		}
		request.Kernels = append(request.Kernels, k)
	}
	curves, err := s.workspace.RankCurves(ctx, request)
	if err != nil {
		return nil, err
	}
	r := report.Ranks(request, d, curves)
	r.Warn(cut)
	return r, nil
}
