package datasets

import (
	"fmt"
	"iter"
	"slices"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/format"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/roles"
)

// gridBuilder makes a table from typed columns.
type gridBuilder struct {
	*builder
	grid  *grid.Grid
	picks roles.Picks
	plan  roles.Plan
}

// fromGrid gives each column its role, drops the rows that cannot be used and encodes the rest.
func (b *builder) fromGrid(g *grid.Grid) error {
	picks, err := roles.Pick(b.options.named(), roles.NamesOf(g))
	if err != nil {
		return err
	}
	s := &b.Schema
	s.Format, s.Named, s.Width, s.Decimal, s.Dates = format.Table, g.Header != nil, len(g.Columns), g.Decimal, g.Dates
	b.Sheets, b.Syntax = g.Sheets, g.Syntax
	gb := gridBuilder{builder: b, grid: g, picks: picks}
	if b.options.Precomputed {
		return gb.buildMatrix()
	}
	gb.plan, err = roles.Decide(b.ctx, g, roles.Request{
		Picks: picks, Task: b.options.Task, DropGaps: b.options.Missing == MissingDrop, UsualGaps: b.options.NA == "",
		Texts: b.options.Allow&AllowTexts != 0, WantsText: b.options.WantsText,
	})
	if err != nil {
		return err
	}
	return gb.build()
}

// column returns column j, or nil for −1.
func (b *gridBuilder) column(j int) *grid.Column {
	if j < 0 {
		return nil
	}
	return b.grid.Columns[j]
}

func (b *gridBuilder) build() error {
	if b.plan.Uses[b.plan.Features[0]].Role == roles.Text {
		b.Schema.Kind = KindTexts
	} else {
		b.Schema.Fill, b.Schema.Bounds = b.options.Missing != MissingDrop, true
	}
	b.describe()
	b.blankCodes()
	rows, err := b.usableRows()
	if err != nil {
		return err
	}
	features := pick(b.grid.Columns, b.plan.Features)
	keys := pick(roles.RowKeys(features), rows)
	if b.Schema.Kind == KindTexts {
		b.X = Texts(textsOf(features[0], rows))
		b.note(advice.Newf("the only feature is %s, which is read as text", phrase.Quote(features[0].Name)))
		b.joinCopies(keys, nil)
		return nil
	}
	labels := roles.Labels{Rows: rows, Y: b.Y, Counts: b.Counts(), Target: b.Target}
	if err := b.encode(labels); err != nil {
		return err
	}
	b.noteGaps()
	b.joinCopies(keys, func(row int) iter.Seq2[int, uint64] {
		return func(yield func(int, uint64) bool) {
			for j, c := range features {
				if !yield(j, c.Key(rows[row])) {
					return
				}
			}
		}
	})
	b.hintMatrix()
	leaks, err := roles.Leaks(b.ctx, b.grid, b.plan.Features, labels)
	b.warn(leaks...)
	return err
}

// describe puts the plan into the schema, the list of columns, the summary and the notes.
func (b *gridBuilder) describe() {
	var harmless, losses []string
	var hint *advice.Message
	for j, c := range b.grid.Columns {
		use := b.plan.Uses[j]
		excluded := b.picks.Excludes(j) && j != b.picks.Group
		b.Columns = append(b.Columns, Column{c.Name, roles.OptionValue(b.grid, j), use.Role, c.Examples, excluded})
		if use.Role != roles.Ignored || excluded || b.picks.Features != nil || b.options.Precomputed ||
			(c.Heading == "" && c.Filled() == 0) {
			continue
		}
		if use.Loss && c.Type == grid.Texts && j != b.plan.ID && b.options.Allow&AllowTexts != 0 && hint == nil {
			hint = advice.Newf("%s compares the texts in %s, in place of the other columns",
				advice.Setting{Name: "features", Value: b.Columns[j].Option}, phrase.Quote(c.Name))
		}
		if account := fmt.Sprintf("%s (%s)", phrase.Quote(c.Name), use.Reason); use.Loss {
			losses = append(losses, account)
		} else {
			harmless = append(harmless, account)
		}
	}
	for _, j := range b.plan.Features {
		c := b.column(j)
		b.Schema.Fields = append(b.Schema.Fields, Field{Name: c.Name, Position: j + 1, Date: c.Type == grid.Dates, Unit: c.Unit})
	}
	if c := b.column(b.plan.ID); c != nil {
		b.Schema.ID = Field{Name: c.Name, Position: b.plan.ID + 1}
	}
	if c := b.column(b.plan.Label); c != nil {
		b.Schema.Label, b.Schema.Numeric = Field{Name: c.Name, Position: b.plan.Label + 1}, b.plan.Measured
		if b.plan.Measured {
			b.Schema.Label.Date, b.Schema.Label.Unit = c.Type == grid.Dates, c.Unit
		}
		b.summarise(phrase.Quote(c.Name), phrase.Names(b.Schema.names()), b.plan.Uses[b.plan.Label].Reason)
	}
	b.note(b.grid.Notes...)
	b.warn(b.grid.Warnings...)
	if harmless != nil {
		b.note(advice.Newf("left out %s; %s uses a column all the same", phrase.Several(harmless), phrase.Setting("keep")))
	}
	if losses != nil {
		b.warn(advice.Newf("left out %s: %s chooses the columns", phrase.Several(losses), phrase.Setting("features")))
	}
	if hint != nil && b.Schema.Kind != KindTexts {
		b.note(hint)
	}
}

// blankCodes turns codes such as −9999 into gaps, unless the user has listed what means missing.
func (b *gridBuilder) blankCodes() {
	if b.options.NA != "" {
		return
	}
	var fields []*Field
	for k := range b.Schema.Fields {
		fields = append(fields, &b.Schema.Fields[k])
	}
	if b.Schema.Numeric {
		fields = append(fields, &b.Schema.Label)
	}
	var all []float64
	for _, f := range fields {
		c := b.column(f.Position - 1)
		f.Codes = roles.Codes(c, nil)
		for _, code := range f.Codes {
			b.note(advice.Newf("%s in %s is far from all its other values, and is read as missing (%s reads it as a number)",
				cell.Spell(code), phrase.Quote(c.Name), advice.Setting{Name: "na", Value: NoWords}))
			if code < 0 && !slices.Contains(all, code) { // 999 may well be a real value in another column
				all = append(all, code)
			}
		}
	}
	for _, f := range fields {
		if all != nil { // so that a file to predict may have the code in a column that has none here
			f.Codes = roles.Codes(b.column(f.Position-1), all)
		}
		b.column(f.Position - 1).Blank(f.Codes)
	}
}

// usableRows drops the rows that cannot be used, and sets the labels, IDs, times and groups of the others.
func (b *gridBuilder) usableRows() ([]int, error) {
	filter, features := grid.NewFilter(&b.grid.Records, "dropped"), pick(b.grid.Columns, b.plan.Features)
	if !b.Schema.Fill {
		filter.RemoveGaps(features...)
	}
	for _, c := range features {
		if c.Type == grid.Texts {
			continue
		}
		filter.Strays(c, b.Schema.Fill)
		if rows := c.Bounds(); rows != nil {
			b.note(advice.Newf("%s in %s, such as %s, are read as their limit", phrase.Count(len(rows), "value"), phrase.Quote(c.Name),
				phrase.Quote(c.Text(rows[0]))))
		}
	}
	filter.WarnShort(b.grid)
	var skipped func(int) bool
	if b.Schema.Kind == KindTexts {
		skipped = features[0].IsForgotten
	}
	rows, err := b.keep(filter, b.column(b.plan.Label), skipped)
	if err != nil {
		return nil, err
	}
	if c := b.column(b.plan.ID); c != nil {
		b.IDs = textsOf(c, rows)
	}
	if c := b.column(b.plan.Time); c != nil {
		b.setTimes(c, rows, slices.Contains(b.plan.Features, b.plan.Time))
	}
	if c := b.column(b.plan.Group); c != nil {
		err = b.setGroups(c, rows)
	}
	return rows, err
}

// encode fills in the points and the rest of their schema.
func (b *gridBuilder) encode(labels roles.Labels) (err error) {
	var encoded, dated, flagged []string
	for k, j := range b.plan.Features {
		c, f := b.column(j), &b.Schema.Fields[k]
		if f.Date {
			dated = append(dated, c.Name)
		}
		if c.Type != grid.Texts {
			f.WasMissing = b.Schema.Fill && labels.ToldByGaps(c)
			if f.WasMissing {
				flagged = append(flagged, c.Name)
			}
			continue
		}
		var codes []int
		if f.Categories, codes, err = c.Levels(b.ctx, labels.Rows); err != nil {
			return err
		}
		b.warn(roles.Lookalikes(c.Name, f.Categories, codes, b.Lines)...)
		encoded = append(encoded, fmt.Sprintf("%s (%s)", phrase.Quote(c.Name), phrase.Count(len(f.Categories), "value")))
	}
	if encoded != nil {
		b.note(advice.Text("one-hot encoded " + phrase.Several(encoded)))
	}
	if dated != nil {
		b.note(advice.Newf("the dates in %s count in days since 1970", phrase.Names(dated)))
	}
	if flagged != nil {
		b.note(advice.Newf("the gaps in %s tell something of the label, so the model also knows where they are", phrase.Names(flagged)))
	}
	if err := b.options.Limits.filled().Check(b.Lines[len(b.Lines)-1], len(b.Lines), b.Schema.Dim()); err != nil {
		return advice.Newf("%w once the text columns are encoded: choose fewer with %s", err, phrase.Setting("features"))
	}
	b.Features, b.Indicators = b.Schema.Features()
	b.X, err = b.Schema.points(b.ctx, pick(b.grid.Columns, b.plan.Features), labels.Rows)
	return err
}
