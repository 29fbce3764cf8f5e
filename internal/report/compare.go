package report

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/report/charts"
)

// Compare adds to the account of the best search how the others stand to it. commands has the line that fits each.
func (r *Report) Compare(c *analysis.Comparison, commands []string) {
	best := c.Candidates[c.Best]
	score := best.Nested.Sought.Name
	rows := [][]string{{"kernel", "machine", score.Title(), "difference" + charts.Unit(score), "95% interval", "time"}}
	var fields []*Report
	var entries []charts.Entry
	for i, candidate := range c.Candidates {
		own, nested, adopted := new(Report), candidate.Nested, candidate.Adopted
		Set(own, "kernel", candidate.Asked.Kernel)
		Set(own, "machine", adopted.Machine)
		own.setNumber("nested_score", nested.Sought.Value)
		own.addInterval(nested)
		own.setNumber("difference", candidate.Difference.Value)
		Set(own, "difference_interval", numbers(candidate.Difference.Interval[:]))
		Set(own, "best", i == c.Best)
		Set(own, "as_good", !candidate.Difference.IsClear())
		own.setNumber("seconds", candidate.Took.Seconds())
		Set(own, "command", commands[i])
		value, interval := differenceText(score, candidate.Difference)
		if i == c.Best {
			value, interval = "best", ""
		}
		kernel := experiment.Kernel(candidate.Asked.Kernel).Brief()
		rows = append(rows, []string{kernel, adopted.Machine.Name(), nested.Sought.Figure(), value, interval, format.Duration(candidate.Took)})
		fields, entries = append(fields, own), append(entries, charts.Difference(candidateName(c, i), score, candidate.Difference))
	}
	Set(r, "comparison", fields)
	r.Table("Each search scored on the same "+format.Counted(best.Nested.Set.Len(), "row")+" that it did not see", Table{Rows: rows, Left: 2})
	r.Gap()
	verdict := comparisonVerdict(c)
	Set(r, "conclusion", verdict)
	r.Say("Conclusion", "%s", verdict)
	if c.Simpler != c.Best {
		r.Say("Adopt that with", "%s", commands[c.Simpler])
	}
	honest := r.picture
	r.picture = func(ctx context.Context) (figure.Figure, error) {
		f, err := honest(ctx)
		ranking := charts.Ranking("difference from the best "+score.Title()+charts.Unit(score), entries, charts.Paper())
		ranking.Title = "On the same folds, with 95% intervals"
		f.Charts, f.Caption = append(f.Charts, ranking), f.Caption+" Of the searches, "+verdict+"."
		return f, err
	}
}

// candidateName says only what sets a candidate apart from the others.
func candidateName(c *analysis.Comparison, at int) string {
	own := c.Candidates[at].Asked
	var parts []string
	if slices.ContainsFunc(c.Candidates, func(other analysis.Candidate) bool { return other.Asked.Kernel != own.Kernel }) {
		parts = append(parts, experiment.Kernel(own.Kernel).Brief())
	}
	if parts == nil || slices.ContainsFunc(c.Candidates, func(other analysis.Candidate) bool { return other.Asked.Machine != own.Machine }) {
		parts = append(parts, own.Machine.Name())
	}
	return strings.Join(parts, " ")
}

func comparisonVerdict(c *analysis.Comparison) string {
	best, score := candidateName(c, c.Best), c.Candidates[c.Best].Nested.Sought.Name
	var alike, worse []string
	for i, candidate := range c.Candidates {
		if candidate.Difference.IsClear() {
			worse = append(worse, candidateName(c, i))
		} else if i != c.Best {
			alike = append(alike, candidateName(c, i))
		}
	}
	switch ends := c.Candidates[c.Simpler].Difference.Interval; {
	case c.Simpler != c.Best:
		most := format.Brief(charts.Points(score, max(-ends[0], ends[1]))) + strings.TrimPrefix(charts.Unit(score), ",")
		return fmt.Sprintf("%s is simpler, and as good as %s as far as these rows can tell: its %s is at most %s worse",
			candidateName(c, c.Simpler), best, score.Title(), most)
	case alike == nil:
		return best + " is clearly better than the rest"
	case worse == nil:
		return fmt.Sprintf("%s is as good as %s, and the gap between them may be chance", best, strings.Join(alike, " and "))
	}
	return fmt.Sprintf("%s is clearly better than %s, and these rows cannot tell it from %s",
		best, strings.Join(worse, " and "), strings.Join(alike, " or "))
}

// differenceText writes a difference of two scores and its interval, with as many decimals as the score has.
func differenceText(score engine.Score, d engine.Difference) (value, interval string) {
	write := func(v float64) string {
		switch score.Style() { // adding 0 takes the sign from −0
		case format.Share:
			return fmt.Sprintf("%.1f", math.Round(1000*v)/10+0)
		case format.Area:
			return fmt.Sprintf("%.3f", math.Round(1000*v)/1000+0)
		default:
			return format.Brief(v)
		}
	}
	if math.IsNaN(d.Interval[0]) {
		return write(d.Value), "-"
	}
	return write(d.Value), write(d.Interval[0]) + " to " + write(d.Interval[1])
}
