package report

import (
	"fmt"
	"slices"
	"strconv"

	"kernellab/advice"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
)

// MMD is the account of a two-sample test.
func MMD(q analysis.MMDRequest, m *analysis.MMD) *Report {
	r := about(q.Source, m.Data)
	r.addKernel(m.Resolved)
	var classes [2]string
	var sizes [2]int
	for side, class := range m.Pair {
		classes[side], sizes[side] = m.Set.Classes[class], m.Set.Counts()[class]
	}
	if n := len(m.Set.Classes); n > 2 && slices.Contains(q.Classes[:], "") {
		r.Warn(advice.Newf("of the %d classes, %q and %q are compared: %s and %s choose others",
			n, classes[0], classes[1], advice.Setting{Name: "first"}, advice.Setting{Name: "second"}))
	}
	Set(r, "classes", classes)
	Set(r, "sizes", sizes)
	r.setNumber("mmd2", m.MMD2)
	r.setNumber("p_value", m.PValue)
	Set(r, "permutations", len(m.Permuted))
	r.Say("Samples", "%s (%d) and %s (%d)", classes[0], sizes[0], classes[1], sizes[1])
	r.Gap()
	r.Say("MMD²", "%.6g, the unbiased estimate", m.MMD2)
	r.Say("p-value", "%.4g, from %s of the labels", m.PValue, format.Counted(len(m.Permuted), "shuffle"))
	r.Say("", "a small p says that the two differ; a large one does not prove that they are alike")
	return r
}

// Components is the account of kernel PCA.
func Components(source experiment.Source, c *analysis.Components) *Report {
	const shownRows = 10
	r := about(source, c.Data)
	r.addKernel(c.Kernel)
	var shares []float64
	values, table := [][]string{{"component", "eigenvalue", "share"}}, [][]string{{"where"}}
	for i, v := range c.Eigenvalues {
		shares = append(shares, c.ShareOf(i))
		values = append(values, []string{strconv.Itoa(i + 1), fmt.Sprintf("%.6g", v), percent(shares[i])})
		table[0] = append(table[0], strconv.Itoa(i+1))
	}
	var scores [][]Number
	var rows []int
	for i := range c.Scores.Len() {
		scores, rows = append(scores, numbers(c.Scores.Row(i))), append(rows, i)
	}
	for i, row := range scores[:min(len(scores), shownRows)] {
		cells := []string{analysis.RowTitle(c.Data.Train, i)}
		for _, v := range row {
			cells = append(cells, fmt.Sprintf("%#.4g", v))
		}
		table = append(table, cells)
	}
	Set(r, "eigenvalues", numbers(c.Eigenvalues))
	Set(r, "shares", numbers(shares))
	Set(r, "scores", scores)
	r.setRows("", c.Data.Train, rows)
	r.Table("", Table{Rows: values})
	r.Table("Scores of the first rows (--json has all)", Table{Rows: table, Left: 1})
	return r
}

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
