package datasets

import (
	"fmt"
	"slices"

	"kernellab/advice"
	"kernellab/datasets/internal/format"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/roles"
)

// gridTable gives each column its role, drops the rows that cannot be used and encodes the rest.
func gridTable(g *grid.Grid, o ReadOptions) (*Table, error) {
	features, err := roles.PickFeatures(o.Features, g.Names())
	if err != nil {
		return nil, err
	}
	label, why, err := roles.ChooseLabel(g, o.Label, features)
	if err != nil {
		return nil, err
	}
	t := &Table{Format: format.Table, WarningMessages: g.Warnings}
	t.Schema = Schema{Format: format.Table, Named: g.Header != nil, Width: len(g.Columns), Decimal: g.Decimal}
	for _, c := range g.Columns {
		t.Columns = append(t.Columns, Column{Name: c.Name, Role: roles.Ignored, ReasonMessage: advice.Newf("not in %s", phrase.Setting("features")), Examples: c.Examples})
	}
	if label >= 0 {
		t.Columns[label].Role, t.Columns[label].ReasonMessage = roles.Label, why
		t.Schema.Label = Field{Name: g.Columns[label].Name, Position: label + 1}
		t.NoteMessages = append(t.NoteMessages, advice.Newf("the label is %s: %s", phrase.Quote(g.Columns[label].Name), why))
	}
	t.NoteMessages = append(t.NoteMessages, g.Notes...)
	if features == nil {
		features, err = defaultFeatures(g, t, label)
	} else {
		err = chosenFeatures(g, t, features, label)
	}
	if err != nil {
		return nil, err
	}
	rows, err := usableRows(g, t, features)
	if err != nil {
		return nil, err
	}
	t.Lines = pick(g.Lines, rows)
	if label >= 0 {
		t.setLabels(g.Columns[label], rows)
	}
	if err := encode(g, t, features, rows, o.Limits); err != nil {
		return nil, err
	}
	return t, nil
}

func defaultFeatures(g *grid.Grid, t *Table, label int) ([]int, error) {
	var features []int
	var harmless, losses []string
	for j, c := range g.Columns {
		if j == label {
			continue
		}
		role, reason, loss := roles.Default(g, j)
		t.Columns[j].Role, t.Columns[j].ReasonMessage = role, advice.Text(reason)
		switch account := fmt.Sprintf("%s (%s)", phrase.Quote(c.Name), reason); {
		case role != roles.Ignored:
			features = append(features, j)
		case loss:
			losses = append(losses, account)
		default:
			harmless = append(harmless, account)
		}
		if role == roles.Number && roles.MayBeID(g, j) {
			t.WarningMessages = append(t.WarningMessages, advice.Newf("%s may be an ID or a row number, but is used as a feature: %s can leave it out", phrase.Quote(c.Name), phrase.Setting("features")))
		}
	}
	leftOut := func(accounts []string) string {
		return "left out " + phrase.AndMore(accounts[:min(len(accounts), phrase.MaxListed)], len(accounts))
	}
	switch all := append(losses, harmless...); {
	case features == nil && all != nil:
		return nil, roles.NoClasses(advice.Newf("no column is left to be a feature: %s; check %s, %s and %s", leftOut(all), phrase.Setting("delimiter"), phrase.Setting("label"), phrase.Setting("features")))
	case features == nil:
		return nil, roles.NoClasses(advice.Newf("the file has one column, so it cannot hold both features and a label: check %s, or say %s", phrase.Setting("delimiter"), advice.Setting{Name: "label", Value: "none"}))
	}
	if harmless != nil {
		t.NoteMessages = append(t.NoteMessages, advice.Text(leftOut(harmless)))
	}
	if losses != nil {
		t.WarningMessages = append(t.WarningMessages, advice.Newf("%s: %s chooses the columns", leftOut(losses), phrase.Setting("features")))
	}
	return features, nil
}

func chosenFeatures(g *grid.Grid, t *Table, features []int, label int) error {
	if slices.Contains(features, label) {
		return advice.Newf("column %s cannot be both the %s and one of the %s", phrase.Quote(g.Columns[label].Name), phrase.Setting("label"), phrase.Setting("features"))
	}
	for _, j := range features {
		role, err := roles.Chosen(g.Columns[j])
		if err != nil {
			return err
		}
		t.Columns[j].Role, t.Columns[j].ReasonMessage = role, advice.Text("")
	}
	return nil
}

func usableRows(g *grid.Grid, t *Table, features []int) ([]int, error) {
	var used []*grid.Column
	for j, c := range g.Columns {
		if t.Columns[j].Role == roles.Ignored {
			continue
		}
		if c.Doubt != nil {
			return nil, c.Doubt
		}
		used = append(used, c)
	}
	filter := grid.NewRowFilter(g.Lines, "dropped")
	filter.RemoveMisfits(g)
	filter.RemoveMissing(used)
	for _, j := range features {
		if t.Columns[j].Role == roles.Number {
			filter.RemoveStrays(g.Columns[j])
		}
	}
	filter.WarnShort(g)
	rows := filter.Kept()
	if len(rows) == 0 {
		return nil, filter.NothingLeft()
	}
	t.Dropped, t.WarningMessages = len(g.Lines)-len(rows), append(t.WarningMessages, filter.Warnings...)
	return rows, nil
}

func (t *Table) setLabels(c *grid.Column, rows []int) {
	t.Classes, t.Y = c.Levels(rows)
	t.Schema.Label.Categories = t.Classes
	t.WarningMessages = append(t.WarningMessages, roles.ClassWarnings(c.Name, t.Classes, t.Y, t.Lines)...)
}

// encode fills in the points and their schema. A category becomes one feature, 0 or 1, for each of its values.
func encode(g *grid.Grid, t *Table, features, rows []int, limits Limits) error {
	var encoded []string
	var columns []*grid.Column
	for _, j := range features {
		c := g.Columns[j]
		field := Field{Name: c.Name, Position: j + 1}
		if t.Columns[j].Role == roles.Category {
			var codes []int
			field.Categories, codes = c.Levels(rows)
			t.Columns[j].ReasonMessage = advice.Text("one-hot encoded: " + phrase.Count(len(field.Categories), "value"))
			t.WarningMessages = append(t.WarningMessages, roles.Lookalikes(c.Name, field.Categories, codes, t.Lines)...)
			encoded = append(encoded, fmt.Sprintf("%s (%s)", phrase.Quote(c.Name), phrase.Count(len(field.Categories), "value")))
		}
		t.Schema.Fields, columns = append(t.Schema.Fields, field), append(columns, c)
	}
	if encoded != nil {
		t.NoteMessages = append(t.NoteMessages, advice.Text("one-hot encoded "+phrase.AndMore(encoded[:min(len(encoded), phrase.MaxListed)], len(encoded))))
	}
	if err := limits.filled().Check(t.Lines[len(rows)-1], len(rows), t.Schema.Dim()); err != nil {
		return advice.Newf("%w once the text columns are encoded: choose fewer with %s", err, phrase.Setting("features"))
	}
	t.Features, t.X = t.Schema.features(), t.Schema.points(columns, rows)
	return nil
}
