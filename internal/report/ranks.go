package report

import (
	"strconv"

	"kernellab/internal/analysis"
)

// Ranks is the account of some kernels' ranks against N.
func Ranks(q analysis.RankRequest, d *analysis.Data, curves []analysis.RankCurve) *Report {
	type curve struct {
		Kernel    string `json:"kernel"`
		Dimension string `json:"feature_dimension"`
		Sizes     []int  `json:"sizes"`
		Ranks     []int  `json:"ranks"`
	}
	r := about(q.Source, d)
	Set(r, "relative_tolerance", orNull(q.Relative))
	switch {
	case q.Bits != 0:
		Set(r, "bits", q.Bits)
		r.Say("Precision", "%d bits", q.Bits)
		r.Say("Tolerance", "N · 2^−%d · max|λ|", q.Bits-1)
	case q.Relative > 0:
		r.Say("Tolerance", "%g · max|λ|", q.Relative)
	default:
		r.Say("Tolerance", "N · ε · max|λ|")
	}
	var listed []curve
	rows := [][]string{{"kernel", "M"}}
	for _, rank := range curves[0].Ranks {
		rows[0] = append(rows[0], strconv.Itoa(rank.N))
	}
	rows[0][2] = "N = " + rows[0][2]
	for _, c := range curves {
		one := curve{Kernel: c.Kernel.String(), Dimension: c.Ceiling.String()}
		row := []string{one.Kernel, one.Dimension}
		for _, rank := range c.Ranks {
			one.Sizes, one.Ranks = append(one.Sizes, rank.N), append(one.Ranks, rank.Rank)
			row = append(row, strconv.Itoa(rank.Rank))
		}
		listed, rows = append(listed, one), append(rows, row)
	}
	Set(r, "curves", listed)
	r.Table("Numerical rank of the Gram matrix, which the feature dimension M caps", Table{Rows: rows, Left: 1})
	return r
}
