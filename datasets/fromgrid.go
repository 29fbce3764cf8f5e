package datasets

import (
	"context"
	"fmt"
	"slices"

	"kernellab/advice"
	"kernellab/datasets/internal/format"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/roles"
	"kernellab/internal/base/sched"
)

// gridBuilder makes a table from columns of cells.
type gridBuilder struct {
	*builder
	grid     *grid.Grid
	picks    roles.Picks
	label    int // a column, or −1
	features []int
}

// fromGrid gives each column its role, drops the rows that cannot be used and encodes the rest.
func (b *builder) fromGrid(g *grid.Grid) error {
	picks, err := roles.Pick(b.options.Features, b.options.Exclude, b.options.Group, roles.NamesOf(g))
	if err != nil {
		return err
	}
	b.setFormat(format.Table)
	b.Schema.Named, b.Schema.Width, b.Schema.Decimal = g.Header != nil, len(g.Columns), g.Decimal
	b.Columns = make([]Column, len(g.Columns))
	for j, c := range g.Columns {
		if err := sched.Checkpoint(b.ctx); err != nil {
			return err
		}
		c.Variety() // counted here, between checkpoints, for all that follows
		b.Columns[j] = Column{Name: c.Name, Examples: c.Examples}
		pickedRole(&b.Columns[j], picks, j)
	}
	gb := gridBuilder{builder: b, grid: g, picks: picks, label: -1}
	if b.options.Precomputed {
		return gb.buildMatrix()
	}
	return gb.build()
}

func (b *gridBuilder) build() error {
	choice, err := roles.ChooseLabel(b.grid, b.options.Label, b.options.Task, slices.Concat(b.picks.Features, b.picks.Excluded))
	if err != nil {
		return err
	}
	if err := b.setLabelColumn(choice); err != nil {
		return err
	}
	if err := b.chooseFeatures(); err != nil {
		return err
	}
	b.Schema.Fill = b.options.Missing == MissingFill && b.Schema.Kind == ""
	rows, err := b.usableRows()
	if err != nil {
		return err
	}
	if b.Schema.Kind == KindTexts {
		return b.setTexts(rows)
	}
	if err := b.encode(rows); err != nil {
		return err
	}
	b.noteGaps()
	b.hintMatrix()
	leaks, err := roles.Leaks(b.ctx, b.grid, b.features, roles.Labels{Rows: rows, Y: b.Y, Counts: b.Counts(), Target: b.Target})
	b.warn(leaks...)
	return err
}

// column returns column j, or nil for −1.
func (b *gridBuilder) column(j int) *grid.Column {
	if j < 0 {
		return nil
	}
	return b.grid.Columns[j]
}

// setLabelColumn records the choice, and what the reader has said so far.
func (b *gridBuilder) setLabelColumn(choice roles.Choice) error {
	if b.label = choice.Column; b.label >= 0 {
		name := phrase.Quote(b.column(b.label).Name)
		switch {
		case slices.Contains(b.picks.Features, b.label):
			return advice.Newf("column %s cannot be both the %s and one of the %s", name, phrase.Setting("label"), phrase.Setting("features"))
		case b.label == b.picks.Group:
			return advice.Newf("column %s cannot be both the %s and the %s", name, phrase.Setting("label"), phrase.Setting("group"))
		}
		b.Columns[b.label].setRole(roles.Label, choice.Reason)
		b.Schema.Label.Position, b.Schema.Numeric = b.label+1, choice.Numeric
		b.note(advice.Newf("the label is %s: %s", name, choice.Reason))
	}
	b.note(b.grid.Notes...)
	b.warn(b.grid.Warnings...)
	return nil
}

// usableRows drops the rows that cannot be used, and sets the labels and groups of the others.
func (b *gridBuilder) usableRows() ([]int, error) {
	label, group := b.column(b.label), b.column(b.picks.Group)
	var needed, numbers []*grid.Column
	for j, c := range b.grid.Columns {
		role := b.Columns[j].Role
		if c.Doubt != nil && role != roles.Ignored && role != roles.Text && role != roles.Group {
			return nil, c.Doubt
		}
		if c == label || c == group || (role != roles.Ignored && !b.Schema.Fill) {
			needed = append(needed, c)
		}
	}
	for _, j := range b.features {
		if b.Columns[j].Role == roles.Number {
			numbers = append(numbers, b.column(j))
		}
	}
	filter := b.newFilter(b.grid.Lines)
	filter.RemoveNonData(b.grid)
	filter.RemoveMissing(needed, label, group)
	if b.Schema.Numeric {
		filter.RemoveNonNumeric(label)
	}
	for _, c := range numbers {
		if b.Schema.Fill {
			filter.WarnNonNumeric(c)
		} else {
			filter.RemoveNonNumeric(c)
		}
	}
	filter.WarnShort(b.grid)
	return b.keepLabelled(filter, label, group)
}

// encode fills in the points and their schema. A category becomes one feature, 0 or 1, for each of its values.
func (b *gridBuilder) encode(rows []int) (err error) {
	var encoded []string
	for _, j := range b.features {
		c := b.column(j)
		field := Field{Name: c.Name, Position: j + 1}
		if b.Columns[j].Role == roles.Category {
			var codes []int
			if field.Categories, codes, err = c.Levels(b.ctx, rows); err != nil {
				return err
			}
			values := phrase.Count(len(field.Categories), "value")
			b.Columns[j].setRole(roles.Category, advice.Text("one-hot encoded: "+values))
			b.warn(roles.Lookalikes(c.Name, field.Categories, codes, b.Lines)...)
			encoded = append(encoded, fmt.Sprintf("%s (%s)", phrase.Quote(c.Name), values))
		}
		b.Schema.Fields = append(b.Schema.Fields, field)
	}
	if encoded != nil {
		b.note(advice.Text("one-hot encoded " + phrase.Several(encoded)))
	}
	if err := b.options.Limits.filled().Check(b.Lines[len(rows)-1], len(rows), b.Schema.Dim()); err != nil {
		return advice.Newf("%w once the text columns are encoded: choose fewer with %s", err, phrase.Setting("features"))
	}
	b.Features = b.Schema.features()
	b.X, err = b.Schema.points(b.ctx, pick(b.grid.Columns, b.features), rows)
	return err
}

func (b *gridBuilder) setTexts(rows []int) (err error) {
	c := b.column(b.features[0])
	b.Schema.Fields = []Field{{Name: c.Name, Position: b.features[0] + 1}}
	b.note(advice.Newf("the only feature is %s, which is read as text", phrase.Quote(c.Name)))
	b.X, err = columnTexts(b.ctx, c, rows)
	return err
}

func columnTexts(ctx context.Context, c *grid.Column, rows []int) (Texts, error) {
	texts := make(Texts, len(rows))
	for k, i := range rows {
		if err := sched.Checkpoint(ctx); err != nil {
			return nil, err
		}
		texts[k] = c.Spelling(i)
	}
	return texts, nil
}
