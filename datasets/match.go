package datasets

import (
	"fmt"
	"slices"

	"kernellab/advice"
)

// match finds the column of g for each of the schema's fields, and the label's if there is one.
func (s Schema) match(g *grid, option string) (columns []*column, label *column, err error) {
	names := g.names()
	f := newFinder(names)
	if option != "" && option != noLabel {
		at, err := pickColumn("label", option, names, f)
		if err != nil {
			return nil, nil, err
		}
		label = g.columns[at]
	}
	columns, absent := s.byName(g, f)
	var found *column
	switch {
	case g.header != nil && absent == nil && !s.Open && (s.Named || s.Format == formatLIBSVM):
		found = s.labelByName(g, f, columns)
	case g.header != nil && s.Named:
		return nil, nil, fmt.Errorf("the file lacks %s that the model needs: %s (it has %s)", count(len(absent), "column"), list(absent), list(names))
	default:
		if columns, found, err = s.byPosition(g, label); err != nil {
			return nil, nil, err
		}
	}
	if option == "" {
		label = found
	}
	return columns, label, nil
}

func (s Schema) byName(g *grid, f finder) (columns []*column, absent []string) {
	owner := map[int]string{}
	for _, name := range s.names() {
		if j, ok := f.exact[name]; ok {
			owner[j] = name
		}
	}
	for _, name := range s.names() {
		j := f.find(name)
		if other, taken := owner[j]; j < 0 || (taken && other != name) {
			absent = append(absent, name)
			continue
		}
		owner[j], columns = name, append(columns, g.columns[j])
	}
	return columns, absent
}

// labelByName finds the label under its own name, or under another that is like a label's if it holds the classes.
func (s Schema) labelByName(g *grid, f finder, features []*column) *column {
	if s.Label.Name == "" {
		return nil
	}
	if j := f.find(s.Label.Name); j >= 0 && !slices.Contains(features, g.columns[j]) {
		return g.columns[j]
	}
	for _, c := range g.columns {
		if labelRank(c.heading) < unranked && !slices.Contains(features, c) && s.Label.coder(c)(0) >= 0 {
			g.warnings = append(g.warnings, advice.Newf("there is no column %s, so the label is %s (%s changes that)", quote(s.Label.Name), quote(c.name), setting("label")))
			return c
		}
	}
	return nil
}

// byPosition takes the training file's columns, with or without its label, or else just its features.
func (s Schema) byPosition(g *grid, chosen *column) (columns []*column, label *column, err error) {
	rest := slices.Clone(g.columns)
	if len(rest) > 1 && g.header != nil && g.isID(0) && (s.Format == formatLIBSVM || len(rest) > s.Width) {
		rest = rest[1:]
	}
	labelAt := s.Label.Position - 1
	if s.Format == formatLIBSVM && chosen == nil && len(rest) > s.Width {
		at, _, err := g.chooseLabel("", nil)
		if err != nil && !s.Open {
			return nil, nil, advice.Newf("the model needs %s and the file has %s: name the label with %s", count(s.Width, "feature"), count(len(rest), "column"), setting("label"))
		} else if err == nil {
			chosen = g.columns[at]
			g.warnings = append(g.warnings, advice.Newf("the label is taken to be %s (%s changes that)", quote(chosen.name), setting("label")))
		}
	}
	unlabelled := s.Width
	if labelAt >= 0 {
		unlabelled--
	}
	if chosen == nil && labelAt >= 0 && len(rest) == s.Width {
		chosen = rest[labelAt]
	}
	rest = slices.DeleteFunc(rest, func(c *column) bool { return c == chosen })

	switch {
	case s.Open && len(rest) >= s.Width:
		return rest, chosen, nil
	case len(rest) == unlabelled:
		for _, f := range s.Fields {
			j := f.Position - 1
			if labelAt >= 0 && j > labelAt {
				j--
			}
			columns = append(columns, rest[j])
		}
		return columns, chosen, nil
	case len(rest) == len(s.Fields):
		return rest, chosen, nil
	}
	return nil, nil, fmt.Errorf("line %d has %s, but the model needs %d (%s), with or without a label; they are matched by position unless both files have a header",
		g.lines[0], count(len(g.columns), "column"), len(s.Fields), list(s.names()))
}
