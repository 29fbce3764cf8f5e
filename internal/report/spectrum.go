package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"kernellab/advice"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
)

// Spectrum is the account of a Gram matrix's eigenvalues.
func Spectrum(source experiment.Source, d *analysis.Data, s *analysis.Spectrum) *Report {
	r, n := about(source, d), len(s.Eigenvalues)
	r.addKernel(s.Kernel)
	rule, _ := s.Kernel.Proof()
	Set(r, "feature_dimension", s.Dimension.String())
	Set(r, "rank", s.Rank)
	Set(r, "null_space_dimension", n-s.Rank)
	r.setNumber("tolerance", s.Tolerance)
	r.setNumber("min_eigenvalue", s.Min())
	Set(r, "negative_eigenvalues", s.Negative)
	Set(r, "symmetric", s.Asymmetry == nil)
	Set(r, "psd", s.PSD())
	Set(r, "verdict", s.Verdict)
	Set(r, "proof", orNull(rule))
	r.setRows("asymmetric_", d.Train, nil)
	Set(r, "computed_eigenvalues", s.Computed)
	Set(r, "eigenvalues", numbers(s.Eigenvalues))
	Set(r, "witness", numbers(s.Witness))
	r.Warn(s.Rescaled)
	if s.Rounded != "" {
		r.Warn(advice.Text(s.Rounded))
	}

	r.Say("Feature dimension", "%s", s.Dimension)
	r.Gap()
	r.Say("Rank", "%d of %d, at tolerance %.3g", s.Rank, n, s.Tolerance)
	r.Say("", "%s: %s", s.Lacking(), format.Counted(n-s.Rank, "direction"))
	r.Say("Eigenvalues", "from %.6g down to %.6g", s.Eigenvalues[0], s.Min())
	if s.Computed < n {
		r.Say("", "the largest %d were computed; the other %d are far below the tolerance, and given as 0", s.Computed, n-s.Computed)
	}
	if s.Asymmetry != nil {
		r.Say("", "they are those of (K + Kᵀ)/2, because K is not symmetric")
	}
	r.Say("Negative", "%d below −tolerance", s.Negative)
	if s.Rescaled != nil {
		r.Say("Verdict", "refuted on the scaled points only")
		r.Say("", "%w", s.Rescaled)
	} else {
		r.addVerdict(s.Kernel, s.Verdict)
	}
	if a := s.Asymmetry; a != nil {
		r.setRows("asymmetric_", d.Train, a.Rows[:])
		r.Say("", "k(x, z) = %.6g but k(z, x) = %.6g, for x at %s and z at %s", a.Values[0], a.Values[1], d.Row(a.Rows[0]), d.Row(a.Rows[1]))
	}
	if len(s.Witness) > 0 {
		r.Say("", "vᵀKv = %.6g for the unit vector v below", s.Min())
		r.addWitness(d, s.Witness)
	}
	r.addEigenvalues(s)
	return r
}

func (r *Report) addWitness(d *analysis.Data, z []float64) {
	const shown = 8
	order := make([]int, len(z))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(z[b]), math.Abs(z[a])) })
	var rows [][]string
	for _, i := range order[:min(shown, len(order))] {
		rows = append(rows, []string{d.Row(i), fmt.Sprintf("%+.4f", z[i])})
	}
	heading := "Witness z"
	if len(rows) < len(z) {
		heading += ": its largest entries (--json has all)"
	}
	r.Table(heading, Table{Rows: rows, Left: 1})
}

// addEigenvalues shows both ends of the spectrum, and where it crosses the tolerance.
func (r *Report) addEigenvalues(s *analysis.Spectrum) {
	const head, around, tail = 10, 2, 3
	crossing := s.Rank - s.Negative
	var rows [][]string
	for i, v := range s.Eigenvalues {
		row := []string{strconv.Itoa(i + 1), fmt.Sprintf("%.4e", v), ""}
		switch {
		case i >= head && i < len(s.Eigenvalues)-tail && (i < crossing-around || i >= crossing+around):
			row = []string{"…"}
		case v < -s.Tolerance:
			row[2] = "negative"
		case v <= s.Tolerance:
			row[2] = "counts as zero"
		}
		if len(row) > 1 || len(rows[len(rows)-1]) > 1 {
			rows = append(rows, row)
		}
	}
	r.Table("Eigenvalues (--json has all)", Table{Rows: rows})
}
