package datasets

import (
	"fmt"
	"slices"

	"kernellab/advice"
)

// table gives each column its role, drops the rows that cannot be used and encodes the rest.
func (g *grid) table(o ReadOptions) (*Table, error) {
	features, err := pickFeatures(o.Features, g.names())
	if err != nil {
		return nil, err
	}
	label, why, err := g.chooseLabel(o.Label, features)
	if err != nil {
		return nil, err
	}
	t := &Table{Format: formatTable, WarningMessages: g.warnings}
	t.Schema = Schema{Format: formatTable, Named: g.header != nil, Width: len(g.columns), Decimal: g.decimal}
	for _, c := range g.columns {
		t.Columns = append(t.Columns, Column{Name: c.name, Role: roleIgnored, ReasonMessage: advice.Newf("not in %s", setting("features")), Examples: c.examples})
	}
	if label >= 0 {
		t.Columns[label].Role, t.Columns[label].ReasonMessage = roleLabel, why
		t.Schema.Label = Field{Name: g.columns[label].name, Position: label + 1}
		t.NoteMessages = append(t.NoteMessages, advice.Newf("the label is %s: %s", quote(g.columns[label].name), why))
	}
	t.NoteMessages = append(t.NoteMessages, g.notes...)
	if features == nil {
		features, err = g.defaultFeatures(t, label)
	} else {
		err = g.chosenFeatures(t, features, label)
	}
	if err != nil {
		return nil, err
	}
	rows, err := g.usableRows(t, features)
	if err != nil {
		return nil, err
	}
	t.Lines = pick(g.lines, rows)
	if label >= 0 {
		t.setLabels(g.columns[label], rows)
	}
	if err := g.encode(t, features, rows, o.Limits); err != nil {
		return nil, err
	}
	return t, nil
}

func (g *grid) defaultFeatures(t *Table, label int) ([]int, error) {
	var features []int
	var harmless, losses []string
	for j, c := range g.columns {
		if j == label {
			continue
		}
		role, reason, loss := g.role(j)
		t.Columns[j].Role, t.Columns[j].ReasonMessage = role, advice.Text(reason)
		switch account := fmt.Sprintf("%s (%s)", quote(c.name), reason); {
		case role != roleIgnored:
			features = append(features, j)
		case loss:
			losses = append(losses, account)
		default:
			harmless = append(harmless, account)
		}
		if role == roleNumber && g.mayBeID(j) {
			t.WarningMessages = append(t.WarningMessages, advice.Newf("%s may be an ID or a row number, but is used as a feature: %s can leave it out", quote(c.name), setting("features")))
		}
	}
	leftOut := func(accounts []string) string {
		return "left out " + andMore(accounts[:min(len(accounts), maxListed)], len(accounts))
	}
	switch all := append(losses, harmless...); {
	case features == nil && all != nil:
		return nil, noClassesError{advice.Newf("no column is left to be a feature: %s; check %s, %s and %s", leftOut(all), setting("delimiter"), setting("label"), setting("features"))}
	case features == nil:
		return nil, noClassesError{advice.Newf("the file has one column, so it cannot hold both features and a label: check %s, or say %s", setting("delimiter"), advice.Setting{Name: "label", Value: "none"})}
	}
	if harmless != nil {
		t.NoteMessages = append(t.NoteMessages, advice.Text(leftOut(harmless)))
	}
	if losses != nil {
		t.WarningMessages = append(t.WarningMessages, advice.Newf("%s: %s chooses the columns", leftOut(losses), setting("features")))
	}
	return features, nil
}

func (g *grid) chosenFeatures(t *Table, features []int, label int) error {
	if slices.Contains(features, label) {
		return advice.Newf("column %s cannot be both the %s and one of the %s", quote(g.columns[label].name), setting("label"), setting("features"))
	}
	for _, j := range features {
		role, err := g.columns[j].chosenRole()
		if err != nil {
			return err
		}
		t.Columns[j].Role, t.Columns[j].ReasonMessage = role, advice.Text("")
	}
	return nil
}

func (g *grid) usableRows(t *Table, features []int) ([]int, error) {
	var used []*column
	for j, c := range g.columns {
		if t.Columns[j].Role == roleIgnored {
			continue
		}
		if c.doubt != nil {
			return nil, c.doubt
		}
		used = append(used, c)
	}
	s := newSieve(g.lines, "dropped")
	s.removeMisfits(g)
	s.removeMissing(used)
	for _, j := range features {
		if t.Columns[j].Role == roleNumber {
			s.removeStrays(g.columns[j])
		}
	}
	s.warnShort(g)
	rows := s.kept()
	if len(rows) == 0 {
		return nil, s.nothingLeft()
	}
	t.Dropped, t.WarningMessages = len(g.lines)-len(rows), append(t.WarningMessages, s.warnings...)
	return rows, nil
}

func (t *Table) setLabels(c *column, rows []int) {
	t.Classes, t.Y = c.levels(rows)
	t.Schema.Label.Categories = t.Classes
	t.WarningMessages = append(t.WarningMessages, t.labelWarnings(c.name)...)
}

// encode fills in the points and their schema. A category becomes one feature, 0 or 1, for each of its values.
func (g *grid) encode(t *Table, features, rows []int, limits Limits) error {
	var encoded []string
	var columns []*column
	for _, j := range features {
		c := g.columns[j]
		field := Field{Name: c.name, Position: j + 1}
		if t.Columns[j].Role == roleCategory {
			var codes []int
			field.Categories, codes = c.levels(rows)
			t.Columns[j].ReasonMessage = advice.Text("one-hot encoded: " + count(len(field.Categories), "value"))
			t.WarningMessages = append(t.WarningMessages, lookalikes(c.name, field.Categories, codes, t.Lines)...)
			encoded = append(encoded, fmt.Sprintf("%s (%s)", quote(c.name), count(len(field.Categories), "value")))
		}
		t.Schema.Fields, columns = append(t.Schema.Fields, field), append(columns, c)
	}
	if encoded != nil {
		t.NoteMessages = append(t.NoteMessages, advice.Text("one-hot encoded "+andMore(encoded[:min(len(encoded), maxListed)], len(encoded))))
	}
	if err := limits.check(t.Lines[len(rows)-1], len(rows), t.Schema.Dim()); err != nil {
		return advice.Newf("%w once the text columns are encoded: choose fewer with %s", err, setting("features"))
	}
	t.Features, t.X = t.Schema.features(), t.Schema.points(columns, rows)
	return nil
}
