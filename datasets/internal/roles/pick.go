package roles

import (
	"encoding/csv"
	"slices"
	"strconv"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/phrase"
)

// Names is the names of a file's columns, for an option to pick from.
type Names struct {
	count  int
	names  []string // nil for x1, x2, and so on
	finder cell.Finder
	// headless is a table that was read without a header, whose first row may hold the names after all.
	headless *grid.Grid
}

// NamesOf returns the names of a table's columns.
func NamesOf(g *grid.Grid) Names {
	names := g.Names()
	n := Names{count: len(names), names: names, finder: cell.NewFinder(names)}
	if g.Header == nil {
		n.headless = g
	}
	return n
}

// NumberedNames returns the names x1, x2, and so on, without making a list of them.
func NumberedNames(count int) Names { return Names{count: count} }

func (n Names) find(name string) int {
	if j := n.finder.Find(cell.Clean(name)); j >= 0 {
		return j
	}
	if n.names == nil {
		name = strings.TrimLeft(name, "xX")
	}
	if number, err := strconv.Atoi(name); err == nil && number >= 1 && number <= n.count {
		return number - 1
	}
	return -1
}

func (n Names) inFirstRow(name string) bool {
	return n.headless != nil && slices.ContainsFunc(n.headless.Columns, func(c *grid.Column) bool {
		return cell.Fold(c.Text(0)) == cell.Fold(name)
	})
}

func (n Names) list() string {
	if n.names != nil {
		return phrase.List(n.names)
	}
	var shown []string
	for j := range min(n.count, phrase.MaxListed) {
		shown = append(shown, "x"+strconv.Itoa(j+1))
	}
	return phrase.AndMore(shown, n.count)
}

// PickColumn finds the column that an option names, by name or by its number from 1.
func PickColumn(option, name string, names Names) (int, error) {
	// Names match without their hyphens, so "-age" would pick the column that it means to leave out.
	_, spelled := names.finder.Exact[name]
	if rest := strings.TrimLeft(name, "-−!"); rest != name && !spelled && option == "features" && names.find(rest) >= 0 {
		return -1, advice.Newf("%s: there is no column %s: to leave a column out, use %s", phrase.Setting(option), phrase.Quote(name), advice.Setting{Name: "exclude", Value: phrase.Shorten(rest)})
	}
	if j := names.find(name); j >= 0 {
		return j, nil
	}
	if names.inFirstRow(name) {
		return -1, advice.Newf("%s: there is no column %s, because line %d is read as data: if it holds the names, use %s",
			phrase.Setting(option), phrase.Quote(name), names.headless.Lines[0], advice.Setting{Name: "header", Value: "yes"})
	}
	return -1, advice.Newf("%s: there is no column %s: give a number from 1 to %d, or one of %s", phrase.Setting(option), phrase.Quote(name), names.count, names.list())
}

// pickColumns resolves a list of columns. A name that holds a comma may be quoted, as in CSV.
func pickColumns(option, list string, names Names) ([]int, error) {
	if strings.TrimSpace(list) == "" {
		return nil, nil
	}
	parser := csv.NewReader(strings.NewReader(list))
	parser.LazyQuotes, parser.TrimLeadingSpace = true, true
	wanted, err := parser.Read()
	if err != nil {
		return nil, advice.Newf("%s: %w", phrase.Setting(option), err)
	}
	var picked []int
	seen := map[int]bool{}
	for _, name := range wanted[:max(cell.FilledWidth(wanted), 1)] {
		j, err := PickColumn(option, cell.Trim(name), names)
		if err != nil {
			return nil, err
		}
		if !seen[j] {
			picked, seen[j] = append(picked, j), true
		}
	}
	return picked, nil
}

// Picks is the columns that the options name.
type Picks struct {
	Features []int // nil where the choice is the reader's
	Excluded []int // sorted, with the group's column among them
	Group    int   // or −1
}

// Pick resolves the options Features, Exclude and Group. The last two win over the first.
func Pick(features, exclude, group string, names Names) (p Picks, err error) {
	if p.Features, err = pickColumns("features", features, names); err != nil {
		return p, err
	}
	if p.Excluded, err = pickColumns("exclude", exclude, names); err != nil {
		return p, err
	}
	p.Group = -1
	if group = cell.Trim(group); group != "" {
		if p.Group, err = PickColumn("group", group, names); err != nil {
			return p, err
		}
		p.Excluded = append(p.Excluded, p.Group)
	}
	slices.Sort(p.Excluded)
	p.Excluded = slices.Compact(p.Excluded)
	p.Features = slices.DeleteFunc(p.Features, p.Excludes)
	if (p.Features != nil && len(p.Features) == 0) || (p.Excluded != nil && len(p.Excluded) == names.count) {
		return p, advice.Newf("%s and %s leave no column to be a feature", phrase.Setting("exclude"), phrase.Setting("group"))
	}
	return p, nil
}

// Excludes reports whether column j is to be left out.
func (p Picks) Excludes(j int) bool {
	_, found := slices.BinarySearch(p.Excluded, j)
	return found
}
