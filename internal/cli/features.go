package cli

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
)

const (
	shownTerms = 30
	// listedTerms bounds the JSON: a name may be long, and a map has up to 250,000 terms.
	listedTerms = 10_000
)

func (s *session) featuresCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "features [FILE]",
		Short: "Write out a polynomial kernel's feature map, and check it",
		Long: `Write out the feature map φ of a polynomial kernel, check that ⟨φ(x), φ(z)⟩ is
k(x, z), and time one against the other. The kernel is poly(degree=2) unless
another is given. Without FILE or --data, the points are standard normal with
--dim coordinates. Where a map is too large to build, its dimension is still given.
For a kernel on text, it counts the pieces that are possible and that occur.`,
		Example: `  kernellab features
  kernellab features --dim 2 --kernel 'poly(degree=2, coef0=0)'
  kernellab features --dim 1000 --degree 8 --json
  kernellab features --data iris --degree 3
  kernellab features --data moons --approx fourier --approx-size 500`,
		Args: arguments(0, 1),
		RunE: s.runFeatures,
	}
	addJSONFlag(cmd)
	addUnfittedFlags(cmd)
	cmd.Flags().Lookup("dim").Usage = "coordinates of the normal points (default 3)"
	cmd.Flags().Lookup("kernel").Usage = "kernel `SPEC` (default 'poly(degree=2)')"
	cmd.Flags().Lookup("approx").Usage = "measure the error of nystrom or fourier features; the kernel is then rbf by default"
	cmd.Flags().Lookup("approx").Hidden, cmd.Flags().Lookup("approx-size").Hidden = false, false
	return cmd
}

func (s *session) runFeatures(cmd *cobra.Command, args []string) error {
	base := experiment.Default()
	if base.Kernel = "poly(degree=2)"; !namesData(cmd, args) {
		base.Source = experiment.Normal(100, 3, base.Seed)
	}
	if method, _ := cmd.Flags().GetString("approx"); method != "" && method != experiment.Exact && !cmd.Flags().Changed("degree") {
		base.Kernel = "rbf"
	}
	e, err := s.oneKernelExperiment(cmd, args, base)
	if err != nil {
		return err
	}
	if e.Approximate() {
		return s.runApproxFeatures(cmd, e)
	}
	return s.printAnalysis(cmd, "mapping", e, func(ctx context.Context, e experiment.Experiment) (report, error) {
		d, err := s.workspace.Data(ctx, e.Source)
		if err != nil {
			return nil, err
		}
		f, err := s.workspace.Features(ctx, e.Source, e.Kernel)
		if err != nil {
			return nil, err
		}
		return newFeaturesReport(e.Source, d, f), nil
	})
}

type featuresReport struct {
	Kernel string `json:"kernel"`
	choices
	Dimension     string             `json:"dimension"`
	NoMap         *string            `json:"no_map"` // why the rest is absent
	MaxError      number             `json:"max_error"`
	RelativeError number             `json:"relative_error"`
	KernelSeconds number             `json:"kernel_seconds"`
	MapSeconds    number             `json:"map_seconds"`
	Terms         list[string]       `json:"terms"`
	Table         list[dimensionRow] `json:"dimension_table"`
	Pieces        list[pieceCounts]  `json:"pieces"`
	warned

	features *analysis.Features
}

// dimensionRow is the size of a polynomial kernel's map in one input dimension.
type dimensionRow struct {
	Dim        int      `json:"dim"`
	Degrees    []int    `json:"degrees"`
	Dimensions []string `json:"dimensions"`
}

func newFeaturesReport(source experiment.Source, d *analysis.Data, f *analysis.Features) *featuresReport {
	r := &featuresReport{
		Kernel: f.Kernel.String(), choices: newChoices(source, d), Dimension: f.Dimension.String(),
		MaxError: absent(), RelativeError: absent(), KernelSeconds: absent(), MapSeconds: absent(),
		warned: warned{worded(d.Warnings)}, features: f,
	}
	for _, space := range f.Texts {
		r.Pieces = append(r.Pieces, newPieceCounts(space))
	}
	if f.NoMap != nil {
		r.NoMap = new(f.NoMap.Error())
	} else {
		r.MaxError, r.RelativeError = number(f.MaxError), number(f.RelativeError)
		r.KernelSeconds, r.MapSeconds = number(f.KernelTime.Seconds()), number(f.MapTime.Seconds())
		for i := range min(f.Map.Len(), listedTerms) {
			weight, factors := f.Map.Term(i)
			r.Terms = append(r.Terms, format.NamedMonomial(weight, factors, d.Train.FeatureName))
		}
	}
	degrees := []int{2, 3, 5}
	for _, sizes := range analysis.DimensionTable(degrees) {
		row := dimensionRow{Dim: sizes.Dim, Degrees: degrees}
		for _, size := range sizes.Sizes {
			row.Dimensions = append(row.Dimensions, size.String())
		}
		r.Table = append(r.Table, row)
	}
	return r
}

func (r *featuresReport) text() *page {
	p, f := new(page), r.features
	r.write(p)
	writeKernel(p, f.Kernel)
	if f.Dim == 0 {
		r.writePieces(p)
		return p
	}
	p.field("Dimension", "%s, for D = %d", r.Dimension, f.Dim)
	if r.NoMap != nil {
		p.field("", "%s", *r.NoMap)
		if f.Dimension.Infinite {
			p.field("", "--approx nystrom gives a few features that come close")
		}
	} else {
		p.field("Largest error", "%.3g between k(x, z) and ⟨φ(x), φ(z)⟩, over %d × %d pairs (%.3g of the largest k)", r.MaxError, f.Rows, f.Columns, r.RelativeError)
		p.field("Time", "%s by the kernel, %s by the map", format.Duration(f.KernelTime), format.Duration(f.MapTime))
		p.heading("Coordinates of φ(x)")
		for i, term := range r.Terms[:min(len(r.Terms), shownTerms)] {
			p.line(fmt.Sprintf("  %2d  %s", i+1, term))
		}
		if more := f.Map.Len() - shownTerms; more > 0 {
			p.line(fmt.Sprintf("  and %d more", more))
		}
	}

	rows := [][]string{{"D"}}
	for _, degree := range r.Table[0].Degrees {
		rows[0] = append(rows[0], fmt.Sprint("p = ", degree))
	}
	for _, row := range r.Table {
		rows = append(rows, append([]string{strconv.Itoa(row.Dim)}, row.Dimensions...))
	}
	p.heading("Coordinates in the map of (x·z + 1)^p, while k takes only D products")
	p.table(0, rows)
	return p
}
