package roles

import (
	"cmp"
	"math"
	"slices"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
)

// chooseTime finds the column that makes the rows a series in time.
func (p *planner) chooseTime() error {
	reason := chosenWith("time")
	if p.asked.Named.Time == "" {
		for _, j := range p.where(func(j int, _ *grid.Column) bool { return j != p.Label }) {
			if why := p.whyTime(p.Columns[j]); why != "" && (p.Time < 0 || p.Columns[j].Distinct() > p.Columns[p.Time].Distinct()) {
				p.Time, reason = j, advice.Text(why)
			}
		}
	}
	if p.Time < 0 {
		return nil
	}
	if c := p.Columns[p.Time]; c.Type == grid.Texts || c.Filled() == 0 {
		return advice.Newf("%s: column %s holds neither dates nor numbers", phrase.Setting("time"), p.quote(p.Time))
	}
	p.Uses[p.Time] = Use{Role: Time, Reason: reason}
	return nil
}

// whyTime says why a column is the time of a series. It is empty for other columns, such as one of birth dates.
func (p *planner) whyTime(c *grid.Column) string {
	const leastTimes = 4 // fewer are in order by luck
	if c.Type == grid.Texts || c.Variety() < leastTimes || 2*c.Filled() < c.Len() {
		return ""
	}
	if c.Type == grid.Numbers {
		if cell.HasWord(c.Heading, "day", "week", "month", "year", "date", "time", "timestamp") && rises(c) {
			return "it rises row by row"
		}
		if cell.HasWord(c.Heading, "year") && slices.ContainsFunc(p.Columns, func(part *grid.Column) bool { return risesWith(c, part) }) {
			return "it rises row by row, with the part of the year"
		}
		return ""
	}
	var days []float64
	for i := range c.Len() {
		if v := c.Number(i); !math.IsNaN(v) {
			days = append(days, v)
		}
	}
	sorted := slices.IsSorted(days)
	slices.Reverse(days)
	if sorted || slices.IsSorted(days) {
		return "the rows are sorted by it"
	}
	if evenlySpaced(days) {
		return "its dates are evenly spaced"
	}
	return ""
}

// risesWith reports whether a year, and a column that names a part of it, make a later time in every row.
func risesWith(year, part *grid.Column) bool {
	if part.Type != grid.Numbers || !cell.HasWord(part.Heading, "quarter", "month", "week", "day") {
		return false
	}
	for i := range year.Len() - 1 {
		if cmp.Or(cmp.Compare(year.Number(i), year.Number(i+1)), cmp.Compare(part.Number(i), part.Number(i+1))) >= 0 {
			return false
		}
	}
	return true
}

// evenlySpaced reports whether the different dates follow each other at one step. If none repeats, a few steps may be missing,
// as weekends are; dates that repeat may be so many that they fill most days by chance.
func evenlySpaced(days []float64) bool {
	const slack = 31.5 / 28 // months differ in length
	slices.Sort(days)
	all := len(days)
	days = slices.Compact(days)
	steps := make([]float64, max(len(days)-1, 1))
	for k := range len(days) - 1 {
		steps[k] = days[k+1] - days[k]
	}
	least := slices.Min(steps)
	even := len(grid.Where(len(steps), func(k int) bool { return steps[k] <= slack*least }))
	return even == len(steps) || (all == len(days) && 4*even >= 3*len(steps))
}
