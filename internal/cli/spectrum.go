package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
)

func (s *session) spectrumCommand() *cobra.Command {
	var relative float64
	cmd := &cobra.Command{
		Use:   "spectrum [FILE]",
		Short: "Show the Gram matrix's eigenvalues, and whether the kernel is valid",
		Long: `Show the eigenvalues and rank of the Gram matrix on every row, and a verdict on
the kernel: proved by its construction, refuted by this sample, or neither.`,
		Example: `  kernellab spectrum --data rings --kernel 'poly(degree=3)'
  kernellab spectrum --data rings --kernel sigmoid
  kernellab spectrum points.csv --label none --kernel 'exp(-dist)' --json`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return s.runSpectrum(cmd, args, relative) },
	}
	addToleranceFlag(cmd, &relative)
	addJSONFlag(cmd)
	addUnfittedFlags(cmd)
	return cmd
}

func (s *session) runSpectrum(cmd *cobra.Command, args []string, relative float64) error {
	if err := checkTolerance(cmd, relative); err != nil {
		return err
	}
	e, err := s.oneKernelExperiment(cmd, args, experiment.Default())
	if err != nil {
		return err
	}
	return s.printAnalysis(cmd, "finding eigenvalues", e, func(ctx context.Context, e experiment.Experiment) (report, error) {
		d, err := s.workspace.Data(ctx, e.Source)
		if err != nil {
			return nil, err
		}
		spectrum, err := s.workspace.Spectrum(ctx, e.Source, e.Kernel, relative)
		if err != nil {
			return nil, err
		}
		return newSpectrumReport(e.Source, d, spectrum), nil
	})
}

type spectrumReport struct {
	Kernel    string `json:"kernel"`
	Dimension string `json:"feature_dimension"`
	choices
	Rank        int            `json:"rank"`
	NullSpace   int            `json:"null_space_dimension"`
	Tolerance   number         `json:"tolerance"`
	Min         number         `json:"min_eigenvalue"`
	Negative    int            `json:"negative_eigenvalues"`
	Symmetric   bool           `json:"symmetric"`
	PSD         bool           `json:"psd"`
	Verdict     engine.Verdict `json:"verdict"`
	Proof       *string        `json:"proof"`
	Pair        list[int]      `json:"asymmetric_rows"` // from 1
	Computed    int            `json:"computed_eigenvalues"`
	Eigenvalues list[number]   `json:"eigenvalues"`
	Witness     list[number]   `json:"witness"`
	warned

	spectrum *analysis.Spectrum
	data     *analysis.Data
}

func newSpectrumReport(source experiment.Source, d *analysis.Data, s *analysis.Spectrum) *spectrumReport {
	r := &spectrumReport{
		Kernel: s.Kernel.String(), Dimension: s.Dimension.String(), choices: newChoices(source, d),
		Rank: s.Rank, NullSpace: len(s.Eigenvalues) - s.Rank, Tolerance: number(s.Tolerance),
		Min: number(s.Min()), Negative: s.Negative, Symmetric: s.Asymmetry == nil, PSD: s.PSD(), Verdict: s.Verdict,
		Computed: s.Computed, Eigenvalues: numbers(s.Eigenvalues), Witness: numbers(s.Witness),
		warned: warned{worded(d.Warnings)}, spectrum: s, data: d,
	}
	if rule, proved := s.Kernel.Proof(); proved {
		r.Proof = &rule
	}
	if s.Rescaled != nil {
		r.Warnings = append(r.Warnings, errorText(s.Rescaled))
	}
	if s.Rounded != "" {
		r.Warnings = append(r.Warnings, s.Rounded)
	}
	if a := s.Asymmetry; a != nil {
		r.Pair = []int{a.Rows[0] + 1, a.Rows[1] + 1}
	}
	return r
}

func (r *spectrumReport) text() *page {
	p := new(page)
	r.write(p)
	writeKernel(p, r.spectrum.Kernel)
	p.field("Feature dimension", "%s", r.Dimension)

	p.line("")
	p.field("Rank", "%d of %d, at tolerance %.3g", r.Rank, r.N, r.Tolerance)
	p.field("Null space", "dimension %d", r.NullSpace)
	p.field("Eigenvalues", "from %.6g down to %.6g", r.Eigenvalues[0], r.Min)
	if r.Computed < r.N {
		p.field("", "the largest %d were computed; the other %d are far below the tolerance, and given as 0", r.Computed, r.N-r.Computed)
	}
	if !r.Symmetric {
		p.field("", "they are those of (K + Kᵀ)/2, because K is not symmetric")
	}
	p.field("Negative", "%d below −tolerance", r.Negative)
	if note := r.spectrum.Rescaled; note != nil {
		p.field("Verdict", "refuted on the scaled points only")
		p.field("", "%s", errorText(note))
	} else {
		p.field("Verdict", "%s", verdictText(r.spectrum.Kernel, r.Verdict))
	}
	if a := r.spectrum.Asymmetry; a != nil {
		p.field("", "k(x, z) = %.6g but k(z, x) = %.6g, for x at %s and z at %s", a.Values[0], a.Values[1], r.data.Row(a.Rows[0]), r.data.Row(a.Rows[1]))
	}
	if len(r.Witness) > 0 {
		p.field("", "vᵀKv = %.6g for the unit vector v below", r.Min)
		r.writeWitness(p)
	}
	r.writeEigenvalues(p)
	return p
}

func (r *spectrumReport) writeWitness(p *page) {
	const shown = 8
	z, order := r.spectrum.Witness, make([]int, len(r.Witness))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(z[b]), math.Abs(z[a])) })
	var rows [][]string
	for _, i := range order[:min(shown, len(order))] {
		rows = append(rows, []string{r.data.Row(i), fmt.Sprintf("%+.4f", z[i])})
	}
	if len(rows) < len(z) {
		p.heading("Witness z: its largest entries (--json has all)")
	} else {
		p.heading("Witness z")
	}
	p.table(1, rows)
}

// writeEigenvalues shows both ends of the spectrum, and where it crosses the tolerance.
func (r *spectrumReport) writeEigenvalues(p *page) {
	const head, around, tail = 10, 2, 3
	crossing := r.Rank - r.Negative
	var rows [][]string
	skipped := false
	for i, v := range r.Eigenvalues {
		if i >= head && i < r.N-tail && (i < crossing-around || i >= crossing+around) {
			if !skipped {
				rows = append(rows, []string{"…"})
			}
			skipped = true
			continue
		}
		row := []string{strconv.Itoa(i + 1), fmt.Sprintf("%.4e", v), ""}
		if v < -r.Tolerance {
			row[2] = "negative"
		} else if v <= r.Tolerance {
			row[2] = "counts as zero"
		}
		rows, skipped = append(rows, row), false
	}
	p.heading("Eigenvalues (--json has all)")
	p.table(0, rows)
}
