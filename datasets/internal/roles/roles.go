// Package roles decides, from typed columns, which is the label, the time, the group and the ID, and which are features.
// Where a table can be meant in two ways, it asks.
package roles

import (
	"context"
	"slices"

	"kernellab/advice"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/internal/base/sched"
)

// The roles of a column.
const (
	Label    = "label"
	Number   = "number"
	Date     = "date"
	Category = "category"
	Text     = "text"
	Group    = "group"
	Time     = "time"
	Ignored  = "ignored"
)

// Use is what becomes of a column, and why.
type Use struct {
	Role   string
	Reason *advice.Message
	Loss   bool // it is left out though it may hold something of use
}

// Request is what the caller has said of a table.
type Request struct {
	Picks
	Task      string
	DropGaps  bool // a row with a gap is dropped
	UsualGaps bool // the user has not listed the words that mean missing
	Texts     bool // one column of text can be the data
	WantsText bool // it must be
}

// Plan is the decision. A column that does not exist is −1.
type Plan struct {
	Label, Group, Time, ID int
	Measured               bool // the label is a number to predict
	Features               []int
	Uses                   []Use // one for each column
}

// planner is a plan in the making.
type planner struct {
	Plan
	*grid.Grid
	asked  Request
	shapes []shape
	chosen []bool // by the option Features or Keep
}

// Decide gives every column its role. The error may be an [advice.Question].
func Decide(ctx context.Context, g *grid.Grid, r Request) (Plan, error) {
	p := planner{Grid: g, asked: r, Plan: Plan{Label: r.Label, Group: r.Group, Time: r.Time}, chosen: make([]bool, len(g.Columns))}
	for _, j := range slices.Concat(r.Features, r.Kept) {
		p.chosen[j] = !r.Excludes(j)
	}
	for j, c := range g.Columns {
		if err := sched.Checkpoint(ctx); err != nil {
			return Plan{}, err
		}
		p.shapes, p.Uses = append(p.shapes, shapeOf(g, j)), append(p.Uses, r.Unused(j))
		// Dates matter even where they are no feature, since they may be the time.
		unused := r.Excludes(j) || (r.Features != nil && !p.chosen[j] && (c.Type != grid.Dates || r.Named.Time != ""))
		if c.Doubt != nil && c.Type != grid.Texts && (!unused || j == r.Label || j == r.Time) {
			return Plan{}, c.Doubt
		}
	}
	for _, step := range []func() error{p.chooseTime, p.chooseLabel, p.chooseFeatures, p.askOfLeaks, p.chooseGroup} {
		if err := sched.Checkpoint(ctx); err != nil {
			return Plan{}, err
		}
		if err := step(); err != nil {
			return Plan{}, err
		}
	}
	p.chooseID()
	return p.Plan, nil
}

// Unused returns the use that the options leave column j, unless it turns out to be the label or a feature.
func (p Picks) Unused(j int) Use {
	switch {
	case j == p.Group:
		return Use{Role: Group, Reason: chosenWith("group")}
	case p.Excludes(j):
		return Use{Role: Ignored, Reason: advice.Newf("in %s", phrase.Setting("exclude"))}
	}
	return Use{Role: Ignored, Reason: advice.Newf("not in %s", phrase.Setting("features"))}
}

func chosenWith(option string) *advice.Message {
	return advice.Newf("chosen with %s", phrase.Setting(option))
}

// where lists the columns that the options do not leave out and that pass a test.
func (p *planner) where(test func(j int, c *grid.Column) bool) []int {
	return grid.Where(len(p.Columns), func(j int) bool { return !p.asked.Excludes(j) && test(j, p.Columns[j]) })
}

func (p *planner) quote(j int) string { return phrase.Quote(p.Columns[j].Name) }
