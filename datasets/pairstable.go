package datasets

import (
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/format"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/roles"
)

const nonFiniteFault = "with a missing or infinite value"

// pairsTable drops the rows of a LIBSVM file that cannot be used, and lays out the rest.
func pairsTable(f *grid.Pairs, o ReadOptions) (*Table, error) {
	if f.Top < 0 {
		return nil, advice.Newf("line %d: no index:value pairs follow the labels; if the file is a table, use %s", f.Lines[0], advice.Setting{Name: "format", Value: "table"})
	}
	labelled := o.Label != roles.NoLabel
	if labelled && o.Label != "" && !strings.EqualFold(o.Label, f.Labels.Name) {
		return nil, advice.Newf("%s %s: the label of a LIBSVM file always comes first, so only %s applies", phrase.Setting("label"), phrase.Quote(o.Label), advice.Setting{Name: "label", Value: "none"})
	}
	names := numberedNames(f.Top + 1 - f.Base())
	features, err := roles.PickFeatures(o.Features, names)
	if err != nil {
		return nil, err
	}
	if features == nil {
		features = grid.Where(len(names), func(int) bool { return true })
	}

	filter := grid.NewRowFilter(f.Lines, "dropped")
	filter.Remove(f.NonFinite, nonFiniteFault)
	if labelled {
		if err := roles.CheckClasses(&f.Labels, f.Lines, true); err != nil {
			return nil, err
		}
		filter.RemoveMissing([]*grid.Column{&f.Labels})
	}
	rows := filter.Kept()
	if len(rows) == 0 {
		return nil, advice.Newf("no row is left: %s", phrase.Join(filter.Warnings, "; "))
	}

	t := &Table{Format: format.LIBSVM, Dropped: len(f.Lines) - len(rows), WarningMessages: filter.Warnings}
	t.Schema = Schema{Format: format.LIBSVM, Width: len(names), ZeroBased: f.Base() == 0}
	for _, j := range features {
		t.Schema.Fields = append(t.Schema.Fields, Field{Name: names[j], Position: j + 1})
	}
	t.Features, t.Lines = t.Schema.features(), pick(f.Lines, rows)
	t.X = Points{Dim: len(features), Values: f.Dense(rows, len(features), t.Schema.placer())}
	if labelled {
		t.Schema.Label.Name = f.Labels.Name
		t.setLabels(&f.Labels, rows)
	}
	if t.Schema.ZeroBased {
		t.NoteMessages = append(t.NoteMessages, advice.Text("the indices start at 0, so index 0 is x1"))
	}
	t.Columns = describe(f, names, features, labelled)
	return t, nil
}

func describe(f *grid.Pairs, names []string, features []int, labelled bool) []Column {
	columns := []Column{{Name: f.Labels.Name, Role: roles.Label, ReasonMessage: advice.Text("first on each line"), Examples: f.Labels.Examples}}
	if !labelled {
		columns[0].Role, columns[0].ReasonMessage = roles.Ignored, advice.Newf("%s", advice.Setting{Name: "label", Value: "none"})
	}
	first := Points{Dim: len(names)}
	first.Values = f.Dense(grid.Where(len(f.Labels.Examples), func(int) bool { return true }), len(names), func(index int) int { return index - f.Base() })
	for j, name := range names {
		c := Column{Name: name, Role: roles.Ignored, ReasonMessage: advice.Newf("not in %s", phrase.Setting("features"))}
		for i := range first.Len() {
			c.Examples = append(c.Examples, cell.Spell(first.Row(i)[j]))
		}
		columns = append(columns, c)
	}
	for _, j := range features {
		columns[j+1].Role, columns[j+1].ReasonMessage = roles.Number, advice.Text("")
	}
	return columns
}
