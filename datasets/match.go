package datasets

import (
	"errors"
	"fmt"
	"slices"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/format"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
	"kernellab/datasets/internal/roles"
)

// match finds the column of g for each of the schema's fields, and the label's if there is one.
func (s Schema) match(g *grid.Grid, option string) (columns []*grid.Column, label *grid.Column, err error) {
	names := g.Names()
	f := cell.NewFinder(names)
	if option != "" && option != roles.None {
		at, err := roles.PickColumn("label", option, roles.NamesOf(g))
		if err != nil {
			return nil, nil, err
		}
		label = g.Columns[at]
	}
	columns, absent := s.byName(g, f)
	var found *grid.Column
	switch {
	case g.Header != nil && absent == nil && !s.Open && (s.Named || s.Format == format.LIBSVM):
		found = s.labelByName(g, f, columns)
	case g.Header != nil && s.Named:
		return nil, nil, fmt.Errorf("the file lacks %s that the model needs: %s (it has %s)",
			phrase.Count(len(absent), "column"), phrase.List(absent), phrase.List(names))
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

func (s Schema) byName(g *grid.Grid, f cell.Finder) (columns []*grid.Column, absent []string) {
	owner := map[int]string{}
	for _, name := range s.names() {
		if j, ok := f.Exact[name]; ok {
			owner[j] = name
		}
	}
	for _, name := range s.names() {
		j := f.Find(name)
		if other, taken := owner[j]; j < 0 || (taken && other != name) {
			absent = append(absent, name)
			continue
		}
		owner[j], columns = name, append(columns, g.Columns[j])
	}
	return columns, absent
}

// labelByName finds the label under its own name, or under another that is like a label's if it holds the classes.
func (s Schema) labelByName(g *grid.Grid, f cell.Finder, features []*grid.Column) *grid.Column {
	if s.Label.Name == "" {
		return nil
	}
	if j := f.Find(s.Label.Name); j >= 0 && !slices.Contains(features, g.Columns[j]) {
		return g.Columns[j]
	}
	for _, c := range g.Columns {
		if cell.LabelName(c.Heading) > cell.Unlike && !slices.Contains(features, c) && !s.Numeric && c.Len() > 0 &&
			s.Label.coder(c)(0) >= 0 {
			g.Warnings = append(g.Warnings, advice.Newf("there is no column %s, so the label is %s (%s changes that)",
				phrase.Quote(s.Label.Name), phrase.Quote(c.Name), phrase.Setting("label")))
			return c
		}
	}
	return nil
}

// byPosition takes the training file's columns, with or without its label, or else just its features.
func (s Schema) byPosition(g *grid.Grid, chosen *grid.Column) (columns []*grid.Column, label *grid.Column, err error) {
	rest := slices.Clone(g.Columns)
	if len(rest) > 1 && g.Header != nil && roles.IsID(g, 0) && (s.Format == format.LIBSVM || len(rest) > s.Width) {
		rest = rest[1:]
	}
	labelAt := s.Label.Position - 1
	if s.Format == format.LIBSVM && chosen == nil && len(rest) > s.Width {
		task := TaskClasses
		if s.Numeric {
			task = TaskNumbers
		}
		if at, err := roles.FindLabel(g, task); err == nil {
			chosen = g.Columns[at]
			g.Warnings = append(g.Warnings,
				advice.Newf("the label is taken to be %s (%s changes that)", phrase.Quote(chosen.Name), phrase.Setting("label")))
		} else if !s.Open || !errors.Is(err, ErrNoLabel) {
			return nil, nil, advice.Newf("the model needs %s and the file has %s: %w", phrase.Count(s.Width, "feature"),
				phrase.Count(len(rest), "column"), err)
		}
	}
	unlabelled := s.Width
	if labelAt >= 0 {
		unlabelled--
	}
	if chosen == nil && labelAt >= 0 && len(rest) == s.Width {
		chosen = rest[labelAt]
	}
	rest = slices.DeleteFunc(rest, func(c *grid.Column) bool { return c == chosen })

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
	return nil, nil, fmt.Errorf("line %d has %s, but the model needs %d (%s), with or without a label; "+
		"they are matched by position unless both files have a header",
		g.Lines[0], phrase.Count(len(g.Columns), "column"), len(s.Fields), phrase.List(s.names()))
}
