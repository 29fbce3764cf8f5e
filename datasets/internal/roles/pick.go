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
		return -1, advice.Newf("%s: there is no column %s: to leave a column out, use %s", phrase.Setting(option), phrase.Quote(name),
			advice.Setting{Name: "exclude", Value: phrase.Shorten(rest)})
	}
	if j := names.find(name); j >= 0 {
		return j, nil
	}
	if names.inFirstRow(name) {
		return -1, advice.Newf("%s: there is no column %s, because line %d is read as data: if it holds the names, use %s",
			phrase.Setting(option), phrase.Quote(name), names.headless.Lines[0], advice.Setting{Name: "header", Value: "yes"})
	}
	return -1, advice.Newf("%s: there is no column %s: give a number from 1 to %d, or one of %s", phrase.Setting(option),
		phrase.Quote(name), names.count, names.list())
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
	for _, name := range wanted {
		if name == "" && len(picked) > 0 { // a comma at the end
			continue
		}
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

// None is the value of the options Label, Group and Time that chooses no column.
const None = "none"

// Named is the options that name columns, as in datasets.ReadOptions.
type Named struct{ Label, Features, Exclude, Keep, Group, Time string }

// Picks is the columns that the options name.
type Picks struct {
	Named    Named
	Features []int // nil where the choice is the reader's
	Excluded []int // sorted, with the group's column among them
	Kept     []int
	// These are −1 unless an option names a column.
	Label, Group, Time int
}

// Pick resolves the options. Exclude and Group win over Features and Keep.
func Pick(o Named, names Names) (p Picks, err error) {
	p.Named = o
	list := func(option, value string) (columns []int) {
		if err == nil {
			columns, err = pickColumns(option, value, names)
		}
		return columns
	}
	one := func(option, value string) (column int) {
		column = -1
		if err == nil && value != "" && value != None {
			column, err = PickColumn(option, value, names)
		}
		return column
	}
	p.Features, p.Excluded, p.Kept = list("features", o.Features), list("exclude", o.Exclude), list("keep", o.Keep)
	p.Label, p.Group, p.Time = one("label", o.Label), one("group", o.Group), one("time", o.Time)
	if err != nil {
		return p, err
	}
	if p.Group >= 0 {
		p.Excluded = append(p.Excluded, p.Group)
	}
	slices.Sort(p.Excluded)
	p.Excluded = slices.Compact(p.Excluded)
	p.Features = slices.DeleteFunc(p.Features, p.Excludes)
	if (p.Features != nil && len(p.Features) == 0) || (p.Excluded != nil && len(p.Excluded) == names.count) {
		return p, advice.Newf("%s and %s leave no column to be a feature", phrase.Setting("exclude"), phrase.Setting("group"))
	}
	return p, p.checkLabel()
}

func (p Picks) checkLabel() error {
	other := ""
	switch {
	case p.Label < 0:
		return nil
	case slices.Contains(p.Features, p.Label):
		other = "features"
	case p.Label == p.Group:
		other = "group"
	case p.Label == p.Time:
		other = "time"
	default:
		return nil
	}
	return advice.Newf("column %s cannot be in both %s and %s", phrase.Quote(p.Named.Label), phrase.Setting("label"), phrase.Setting(other))
}

// Excludes reports whether column j is to be left out.
func (p Picks) Excludes(j int) bool {
	_, found := slices.BinarySearch(p.Excluded, j)
	return found
}

// OptionValue is how an option names column j: by its name, or by its number where the name would not do.
func OptionValue(g *grid.Grid, j int) string {
	c := g.Columns[j]
	if c.Heading == "" || strings.ContainsAny(c.Name, `,"`) || c.Name != phrase.Shorten(c.Name) || cell.Fold(c.Name) == None ||
		c.Name[0] == '-' {
		return strconv.Itoa(j + 1)
	}
	return c.Name
}
