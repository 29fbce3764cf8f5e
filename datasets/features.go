package datasets

import (
	"fmt"
	"slices"

	"kernellab/advice"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/roles"
	"kernellab/internal/base/sched"
)

// chooseFeatures takes the columns that the options name, or else those that suit.
func (b *gridBuilder) chooseFeatures() error {
	if b.picks.Features == nil {
		return b.defaultFeatures()
	}
	b.features = b.picks.Features
	if len(b.features) == 1 && b.options.Allow&AllowTexts != 0 && b.takesAsText(b.features[0]) {
		b.useText(b.features[0])
		return nil
	}
	for _, j := range b.features {
		role, err := roles.Chosen(b.column(j))
		if err != nil && b.options.Allow&AllowTexts != 0 && roles.IsFreeText(b.column(j)) {
			return advice.Newf("%w: it can be compared as text, but only as the one feature", err)
		}
		if err != nil {
			return err
		}
		b.Columns[j].setRole(role, advice.Text(""))
	}
	return nil
}

func (b *gridBuilder) takesAsText(j int) bool {
	if roles.IsFreeText(b.column(j)) {
		return true
	}
	role, _ := roles.Chosen(b.column(j))
	return b.options.WantsText && role == roles.Category
}

func (b *gridBuilder) useText(j int) {
	b.features, b.Schema.Kind = []int{j}, KindTexts
	b.Columns[j].setRole(roles.Text, advice.Text(""))
}

func (b *gridBuilder) defaultFeatures() error {
	free := grid.Where(len(b.Columns), func(j int) bool { return j != b.label && !b.picks.Excludes(j) })
	isLoss := make([]bool, len(b.Columns))
	for _, j := range free {
		if err := sched.Checkpoint(b.ctx); err != nil {
			return err
		}
		role, reason, loss := roles.Default(b.grid, j, b.options.Missing == MissingFill)
		b.Columns[j].setRole(role, advice.Text(reason))
		if isLoss[j] = loss; role != roles.Ignored {
			b.features = append(b.features, j)
		}
	}
	text := -1
	if b.options.Allow&AllowTexts != 0 {
		text = roles.MainText(b.grid, free)
		if text < 0 && len(free) == 1 && b.options.WantsText && b.takesAsText(free[0]) {
			text = free[0]
		}
	}
	if text >= 0 && b.options.WantsText {
		for _, j := range b.features {
			b.Columns[j].setRole(roles.Ignored, advice.Text("not the text"))
		}
		b.features = nil
	}
	if text >= 0 && (b.features == nil || slices.Equal(b.features, []int{text})) {
		b.useText(text)
	}
	if err := b.reportLeftOut(free, isLoss); err != nil {
		return err
	}
	if text >= 0 && b.Columns[text].Role == roles.Ignored {
		if hint := roles.TextHint(b.grid, text); hint != nil {
			b.note(hint)
		}
	}
	b.offerGroup(free)
	return b.warnOfFeatures()
}

// offerGroup names the first of the columns that could group the rows, unless one does.
func (b *gridBuilder) offerGroup(columns []int) {
	if b.picks.Group >= 0 || b.Schema.Kind == KindTexts {
		return
	}
	for _, j := range columns {
		if hint := roles.GroupHint(b.grid, j, b.Columns[j].Role != roles.Ignored); hint != nil {
			b.warn(hint)
			return
		}
	}
}

func (b *gridBuilder) warnOfFeatures() error {
	const most = 5
	warned := 0
	for _, j := range b.features {
		if err := sched.Checkpoint(b.ctx); err != nil || warned == most {
			return err
		}
		if warning := roles.FeatureWarning(b.grid, j); warning != nil {
			b.warn(warning)
			warned++
		}
	}
	return nil
}

// reportLeftOut accounts for the columns that the reader left out, and fails if no feature is left.
func (b *gridBuilder) reportLeftOut(columns []int, isLoss []bool) error {
	var harmless, losses []string
	for _, j := range columns {
		c := b.Columns[j]
		if c.Role != roles.Ignored {
			continue
		}
		account := fmt.Sprintf("%s (%s)", phrase.Quote(c.Name), c.Reason)
		if isLoss[j] {
			losses = append(losses, account)
		} else {
			harmless = append(harmless, account)
		}
	}
	delimiter, features := phrase.Setting("delimiter"), phrase.Setting("features")
	switch all := slices.Concat(losses, harmless); {
	case b.features != nil:
	case len(all) > 0:
		return roles.NoClasses(advice.Newf("no column is left to be a feature: left out %s; check %s, %s and %s", phrase.Several(all), delimiter, phrase.Setting("label"), features))
	case b.picks.Excluded != nil:
		return roles.NoClasses(advice.Newf("%s and %s leave no column to be a feature beside the label", phrase.Setting("exclude"), phrase.Setting("group")))
	default:
		return roles.NoClasses(advice.Newf("the file has one column, so it cannot hold both features and a label: check %s, or say %s", delimiter, advice.Setting{Name: "label", Value: roles.NoLabel}))
	}
	if harmless != nil {
		b.note(advice.Text("left out " + phrase.Several(harmless)))
	}
	if losses != nil {
		b.warn(advice.Newf("left out %s: %s chooses the columns", phrase.Several(losses), features))
	}
	return nil
}
