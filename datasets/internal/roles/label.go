package roles

import (
	"errors"
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
)

// ErrNoLabel is matched by the errors of a file that has no usable label.
var ErrNoLabel = errors.New("no usable label")

// NoLabelError returns an error that says message and matches ErrNoLabel.
func NoLabelError(message *advice.Message) error { return noLabelError{message} }

type noLabelError struct{ message *advice.Message }

func (e noLabelError) Error() string        { return e.message.Error() }
func (e noLabelError) Unwrap() error        { return e.message }
func (e noLabelError) Is(target error) bool { return target == ErrNoLabel }

func labelAdvice() *advice.Message {
	return advice.Newf("choose a column with %s, or say %s", phrase.Setting("label"), advice.Setting{Name: "label", Value: None})
}

// outcomes lists the words that often name what is predicted, and seldom a feature.
func outcomes() []string {
	return []string{"price", "prices", "wage", "wages", "salary", "charges", "sales", "profit", "yield", "quality",
		"status", "survived", "died", "death", "churn", "default", "fraud"}
}

func namesOutcome(c *grid.Column) bool { return slices.Contains(outcomes(), cell.Fold(c.Heading)) }

func (p *planner) chooseLabel() (err error) {
	reason := chosenWith("label")
	if p.asked.Named.Label == "" {
		var why string
		if p.Label, why, err = p.findLabel(); p.asked.Task == TaskNone && (err != nil || !p.isSetAside(why)) {
			p.Label, err = -1, nil
		}
		reason = advice.Text(why)
	}
	if err != nil || p.Label < 0 {
		return err
	}
	if c := p.Columns[p.Label]; p.asked.UsualGaps && c.GapWord == "NA" && c.Type == grid.Texts && c.MeanLength() == len("NA") &&
		isUpper(c) {
		return advice.Ask(advice.Newf(`is "NA" in %s a class, like its other codes of two letters?`, p.quote(p.Label)),
			advice.Choose("na", ",", "yes: only a blank means missing"), advice.Choose("na", "NA", "no: those rows have no label"))
	}
	p.Uses[p.Label] = Use{Role: Label, Reason: reason}
	p.Measured, err = IsMeasurement(p.Columns[p.Label], p.asked.Task)
	return err
}

func isUpper(c *grid.Column) bool {
	return !slices.ContainsFunc(c.Examples, func(text string) bool { return strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" })
}

const byPlace = "it is the last column"

// isSetAside reports whether work that needs no label should do without the one that was found.
// It should for classes, unless they are numbers that nothing but their place speaks for.
func (p *planner) isSetAside(why string) bool {
	c := p.Columns[p.Label]
	return holdsClasses(c) && (why != byPlace || c.Type == grid.Texts)
}

// FindLabel returns the column that [Decide] would take as the label if it were given no option but the task.
func FindLabel(g *grid.Grid, task string) (int, error) {
	p := planner{Grid: g, asked: Request{Picks: Picks{Time: -1}, Task: task}, Plan: Plan{Time: -1}, chosen: make([]bool, len(g.Columns))}
	for j := range g.Columns {
		p.shapes = append(p.shapes, shapeOf(g, j))
	}
	at, _, err := p.findLabel()
	return at, err
}

// findLabel applies the rules in their order, and asks if none decides.
func (p *planner) findLabel() (at int, why string, err error) {
	filled := p.where(func(j int, _ *grid.Column) bool { return p.shapes[j] != empty })
	if len(filled) == 1 {
		return -1, "", NoLabelError(advice.Newf("the file has one column, so it cannot hold both features and a label: check %s, or say %s",
			phrase.Setting("delimiter"), advice.Setting{Name: "label", Value: None}))
	}
	free := slices.DeleteFunc(slices.Clone(filled), func(j int) bool { return p.chosen[j] || j == p.asked.Time })
	named := p.namedLabels(free)
	if len(named) == 1 {
		return named[0], "it is named like a label", nil
	}
	if len(free) == 1 && p.asked.Features != nil {
		return free[0], "it is the only column that is no feature", nil
	}
	candidates := p.candidates(free)
	if len(candidates) == 0 {
		return -1, "", NoLabelError(advice.Newf("no column could be the label: %s", labelAdvice()))
	}
	last := candidates[len(candidates)-1]
	isLast := last == free[len(free)-1]
	pair := slices.DeleteFunc(filled, func(j int) bool { return p.shapes[j] == identifier })
	if len(pair) == 2 && p.isInput(pair[1], pair[0]) {
		slices.Reverse(pair)
	}
	switch {
	case p.LabelLast && last == len(p.Columns)-1:
		return last, "it is the last attribute", nil
	case len(pair) == 2 && p.isInput(pair[0], pair[1]) && slices.Contains(candidates, pair[1]):
		return pair[1], "it is the only column beside " + p.quote(pair[0]), nil
	case isLast && !slices.ContainsFunc(candidates, func(j int) bool { return p.rivalry(j, last, candidates[0], named) > 0 }):
		return last, byPlace, nil
	}
	return -1, "", p.askLabel(candidates, named, p.shapes[free[len(free)-1]] == freeText)
}

// isInput reports whether column j, one of two, is text or dates, from which the other must be predicted.
func (p *planner) isInput(j, other int) bool {
	c := p.Columns[j]
	isText := c.Type == grid.Texts && (c.MeanLength() >= longText || p.asked.WantsText) && c.Variety() > p.Columns[other].Variety()
	return isText || p.shapes[j] == freeText || c.Type == grid.Dates || j == p.Time
}

// namedLabels returns the columns with a label's name. A name that says nothing else, such as "label", beats all others.
// One that features have too, such as "type", counts only for classes, and only if no other column has a better name.
func (p *planner) namedLabels(columns []int) []int {
	var named [cell.Certain + 1][]int
	for _, j := range columns {
		c := p.Columns[j]
		switch likeness := cell.LabelName(c.Heading); {
		case likeness == cell.Unlike:
		case likeness < cell.Certain &&
			(c.Type == grid.Dates || (p.shapes[j] == freeText && c.Variety() >= min(c.Filled(), grid.MaxLevels))):
		case likeness == cell.Weak && (!holdsClasses(c) || c.Variety() < 2 || !p.suits(c)):
		case cell.Fold(c.Heading) == "y" && hasHeading(p.Grid, "x") && j != columns[len(columns)-1]: // a coordinate
		default:
			named[likeness] = append(named[likeness], j)
		}
	}
	switch {
	case named[cell.Certain] != nil:
		return named[cell.Certain]
	case named[cell.Likely] != nil || named[cell.Weak] == nil:
		return named[cell.Likely]
	}
	for _, j := range columns {
		if c := p.Columns[j]; namesOutcome(c) || (j == columns[len(columns)-1] && cell.HasWord(c.Heading, outcomes()...)) {
			named[cell.Weak] = append(named[cell.Weak], j)
		}
	}
	return slices.Compact(named[cell.Weak])
}

// suits reports whether the caller's machine could learn a column.
func (p *planner) suits(c *grid.Column) bool {
	switch p.asked.Task {
	case TaskNumbers, TaskEither:
		return c.Type == grid.Numbers || (c.Nominal && cell.IsNumber(c.Examples[0]))
	case TaskClasses:
		return mayBeClasses(c)
	}
	return true
}

// candidates lists the columns that could be the label. Where the machine can learn some of them, it lists only those.
func (p *planner) candidates(columns []int) []int {
	all := slices.DeleteFunc(slices.Clone(columns), func(j int) bool {
		c := p.Columns[j]
		return p.shapes[j] != ordinary || c.Type == grid.Dates || j == p.Time || (c.Variety() == 1 && c.Len() > 1) || isSplitFlag(c)
	})
	if suited := slices.DeleteFunc(slices.Clone(all), func(j int) bool { return !p.suits(p.Columns[j]) }); len(suited) > 0 {
		return suited
	}
	return all
}

// Why a column could be the label, the weakest reason first.
const (
	asCategory = 1 + iota
	asFirst
	asLast
	asFirstNumbers
	asOutcome
	asNamed
)

// rivalry says how strong a rival column j is to the last, or 0 if it is none.
func (p *planner) rivalry(j, last, first int, named []int) int {
	c, end := p.Columns[j], p.Columns[last]
	regresses := p.asked.Task == TaskNumbers || p.asked.Task == TaskEither
	switch {
	case j == last:
	case slices.Contains(named, j):
		return asNamed
	case namesOutcome(c):
		return asOutcome
	case cell.HasWord(end.Heading, outcomes()...), slices.Contains(named, last):
	case c.Type == grid.Texts && !regresses:
		return asCategory
	case j == first && holdsClasses(c) && end.Type == grid.Numbers &&
		(end.Variety() > 2 || end.HasFractions() || p.endsInIndicators(last)) && !regresses:
		return asFirstNumbers
	}
	return 0
}

// endsInIndicators reports whether a table without a header ends in many columns of at most two values, as one-hot features do.
func (p *planner) endsInIndicators(last int) bool {
	const many = 10
	return p.Header == nil && last > many && !slices.ContainsFunc(p.Columns[last-many:last], func(c *grid.Column) bool {
		return c.Variety() > 2
	})
}

// askLabel offers the columns with a telling name, then the last and the first, and then the others.
// A table that ends in names, as a statistician's may, more likely starts with its label.
func (p *planner) askLabel(candidates, named []int, endsInText bool) error {
	const mostChoices = 12
	first, last := candidates[0], candidates[len(candidates)-1]
	likelihood := map[int]int{}
	for _, j := range candidates {
		likelihood[j] = p.rivalry(j, last, first, named)
	}
	likelihood[first] = max(likelihood[first], asFirst)
	switch end := p.Columns[last]; {
	case slices.Contains(named, last), namesOutcome(end):
		likelihood[last] = asNamed + 1
	case endsInText && end.Variety() > 2:
		likelihood[last] = asCategory
	default:
		likelihood[last] = asLast
	}
	slices.SortStableFunc(candidates, func(a, b int) int { return likelihood[b] - likelihood[a] })
	var choices []advice.Choice
	for _, j := range candidates[:min(len(candidates), mostChoices)] {
		holds := "a number"
		if measured, _ := IsMeasurement(p.Columns[j], p.asked.Task); !measured {
			holds = "one of " + phrase.Count(p.Columns[j].Variety(), "value")
		}
		choices = append(choices, advice.Choose("label", OptionValue(p.Grid, j), "predict "+p.quote(j)+", "+holds))
	}
	return advice.Ask(advice.Text("which column is to be predicted?"), choices...)
}
