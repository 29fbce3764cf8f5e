package roles

import (
	"slices"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
)

// longText is the mean number of bytes from which texts are more than names.
const longText = 20

// chooseFeatures takes the columns that the options name, or else those that suit.
func (p *planner) chooseFeatures() error {
	columns := slices.Clone(p.asked.Features)
	for _, j := range p.where(func(j int, _ *grid.Column) bool { return j != p.Label }) {
		if p.asked.Features == nil || (slices.Contains(p.asked.Kept, j) && !slices.Contains(p.asked.Features, j)) {
			columns = append(columns, j)
		}
	}
	for _, j := range columns {
		if j != p.Time || p.chosen[j] {
			p.Uses[j] = p.useOf(j)
		}
		if p.Uses[j].Role != Ignored && p.Uses[j].Role != Time {
			p.Features = append(p.Features, j)
		}
	}
	if text := p.mainText(columns); text >= 0 && p.prefersText(text, columns) {
		for _, j := range p.Features {
			p.Uses[j] = Use{Role: Ignored, Reason: advice.Text("not the text")}
		}
		p.Features, p.Uses[text] = []int{text}, Use{Role: Text}
	}
	for _, j := range columns {
		if p.Features == nil && (j == p.Time || (p.Time < 0 && p.shapes[j] == counter)) { // nothing else is left
			p.Features, p.Uses[j] = []int{j}, Use{Role: roleOf(p.Columns[j])}
		}
		if p.chosen[j] && p.Uses[j].Role == Ignored {
			return advice.Newf("column %s cannot be a feature: it is %s", p.quote(j), p.Uses[j].Reason)
		}
	}
	if p.Features == nil {
		return NoLabelError(advice.Newf("no column is left to be a feature%s: check %s, %s and %s",
			p.accountOf(columns), phrase.Setting("delimiter"), phrase.Setting("label"), phrase.Setting("features")))
	}
	return nil
}

func roleOf(c *grid.Column) string {
	return [...]string{grid.Numbers: Number, grid.Texts: Category, grid.Dates: Date}[c.Type]
}

// useOf says what becomes of a column that is not the label. One that the user chose is left out only if it cannot be used.
func (p *planner) useOf(j int) Use {
	leave := func(reason string, loss bool) Use { return Use{Ignored, advice.Text(reason), loss} }
	switch c, chosen := p.Columns[j], p.chosen[j]; {
	case c.Filled() == 0:
		return leave("empty", false)
	case chosen && c.Type == grid.Texts && c.Variety() > grid.MaxLevels:
		return leave("text with too many different values, which can be compared as text only as the one feature", false)
	case chosen:
	case p.shapes[j] == empty:
		return leave("unnamed and mostly empty", false)
	case p.shapes[j] == identifier:
		return leave("an ID", false)
	case p.shapes[j] == counter:
		return leave("it counts the rows", false)
	case p.shapes[j] == freeText:
		return leave("text with too many different values", true)
	case p.asked.DropGaps && 2*c.Filled() < c.Len():
		return leave("missing in most rows", true)
	case c.Type == grid.Texts && c.Variety() == 1 && c.Filled() == c.Len():
		return leave("the same text in every row", false)
	case p.Label < 0 && isSplitFlag(c):
		return leave("it marks training and test rows", false)
	}
	return Use{Role: roleOf(p.Columns[j])}
}

func (p *planner) accountOf(columns []int) string {
	var accounts []string
	for _, j := range columns {
		accounts = append(accounts, p.quote(j)+" is left out ("+p.Uses[j].Reason.Error()+")")
	}
	if accounts == nil {
		return ""
	}
	return ", as " + phrase.Several(accounts)
}

// mainText returns the column whose texts could be the data, or −1. Of several it takes the longest, as the others are names.
func (p *planner) mainText(columns []int) int {
	best := -1
	for _, j := range columns {
		c := p.Columns[j]
		distinct := p.shapes[j] == freeText || c.Variety() == c.Filled()
		alone := len(columns) == 1 || slices.Equal(p.Features, []int{j})
		isText := distinct || (alone && (p.asked.WantsText || c.MeanLength() >= longText))
		switch {
		case !p.asked.Texts, c.Type != grid.Texts, c.Nominal, 2*c.Filled() < c.Len(), p.shapes[j] == identifier && !p.chosen[j]:
		case !isText:
		case best < 0 || c.MeanLength() > p.Columns[best].MeanLength():
			best = j
		}
	}
	return best
}

// prefersText reports whether a column of text is a better feature than all the others together.
func (p *planner) prefersText(text int, columns []int) bool {
	if p.asked.Features != nil || p.asked.WantsText {
		return len(columns) == 1 || p.asked.Features == nil
	}
	long := p.Columns[text].MeanLength() >= longText
	if slices.ContainsFunc(p.Features, func(j int) bool { return j != text && (p.Uses[j].Role != Date || p.chosen[j] || !long) }) {
		return false
	}
	// Beside a level from 1 to 10 and a salary, short texts only name the rows.
	return long || !p.Measured || !slices.ContainsFunc(columns, func(j int) bool { return j == p.Time || p.shapes[j] == counter })
}

// askOfLeaks asks about the first feature that was not chosen, and would likely make the scores too good.
func (p *planner) askOfLeaks() error {
	if p.Label < 0 || p.asked.Task == TaskNone || len(p.Features) < 2 {
		return nil
	}
	twins := p.twins()
	for _, j := range p.Features {
		switch {
		case p.chosen[j]:
		case isSplitFlag(p.Columns[j]):
			return p.askToExclude(advice.Newf("%s seems to mark training and test rows: is it left out?", p.quote(j)), []int{j})
		case slices.Contains(twins, j):
			twins = slices.DeleteFunc(twins, func(j int) bool { return p.chosen[j] })
			return p.askToExclude(advice.Newf("%s looks like a twin of the label %s: is it left out?", p.quote(j), p.quote(p.Label)), twins)
		}
	}
	return nil
}

func (p *planner) askToExclude(text *advice.Message, columns []int) error {
	adding := func(list string) string { // a flag that is given twice keeps only its last value
		for _, j := range columns {
			list += "," + OptionValue(p.Grid, j)
		}
		return strings.TrimPrefix(list, ",")
	}
	return advice.Ask(text, advice.Choose("exclude", adding(p.asked.Named.Exclude), "leave it out"),
		advice.Choose("keep", adding(p.asked.Named.Keep), "it is known before the label is, so use it"))
}

// isSplitFlag reports whether c says which rows are for training, by its name or its values.
func isSplitFlag(c *grid.Column) bool {
	const mostParts = 3
	if c.Variety() < 2 || c.Variety() > mostParts {
		return false
	}
	holds := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool {
			return c.Holds(part) || c.Holds(strings.ToUpper(part)) || c.Holds(strings.ToUpper(part[:1])+part[1:])
		})
	}
	names := []string{"train", "istrain", "istraining", "intrain", "trainset", "trainingset", "trainflag",
		"istest", "intest", "testset", "testflag", "traintest", "split", "holdout"}
	return slices.Contains(names, cell.Fold(c.Heading)) ||
		(holds("train", "training") && holds("test", "testing", "val", "valid", "validation", "dev", "holdout", "eval"))
}

// twins returns the features that are another outcome, such as Y1 beside Y2, or the label in another form, such as log_price.
func (p *planner) twins() (twins []int) {
	const mostTwins, closely = 3, 0.9
	label := p.Columns[p.Label]
	stem := func(c *grid.Column) string { return strings.TrimRight(cell.Fold(c.Heading), "0123456789") }
	own := stem(label)
	if own == "" {
		return nil
	}
	for _, j := range p.Features {
		if c := p.Columns[j]; stem(c) == own && cell.Fold(c.Heading) != cell.Fold(label.Heading) {
			twins = append(twins, j)
		}
	}
	if len(twins) > mostTwins || len(twins) == len(p.Features) { // all columns are numbered, as in V1 to V60
		twins = nil
	}
	rows := grid.Where(label.Len(), func(int) bool { return true })
	for _, j := range p.Features {
		c := p.Columns[j]
		if !cell.HasWord(c.Heading, own) || slices.Contains(twins, j) {
			continue
		}
		values := make([]float64, len(rows))
		for i := range values {
			values[i] = label.Number(i)
		}
		if correlation(c, rows, values) > closely && p.Time < 0 || (!p.Measured && c.Variety() == label.Variety() && decides(c, label)) {
			twins = append(twins, j)
		}
	}
	return twins
}
