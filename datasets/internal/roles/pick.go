package roles

import (
	"encoding/csv"
	"strconv"
	"strings"

	"kernellab/advice"
	"kernellab/datasets/internal/cell"
	"kernellab/datasets/internal/phrase"
)

// PickColumn finds the column that an option names, by name or by its number from 1.
func PickColumn(option, name string, names []string, f cell.Finder) (int, error) {
	if j := f.Find(cell.Clean(name)); j >= 0 {
		return j, nil
	}
	if n, err := strconv.Atoi(name); err == nil && n >= 1 && n <= len(names) {
		return n - 1, nil
	}
	return -1, advice.Newf("%s: there is no column %s: give a number from 1 to %d, or one of %s", phrase.Setting(option), phrase.Quote(name), len(names), phrase.List(names))
}

// PickFeatures resolves the option Features. A name that holds a comma may be quoted, as in CSV.
func PickFeatures(option string, names []string) ([]int, error) {
	if strings.TrimSpace(option) == "" {
		return nil, nil
	}
	parser := csv.NewReader(strings.NewReader(option))
	parser.LazyQuotes, parser.TrimLeadingSpace = true, true
	wanted, err := parser.Read()
	if err != nil {
		return nil, advice.Newf("%s: %w", phrase.Setting("features"), err)
	}
	var picked []int
	f, seen := cell.NewFinder(names), map[int]bool{}
	for _, name := range wanted[:max(cell.FilledWidth(wanted), 1)] {
		j, err := PickColumn("features", cell.Trim(name), names, f)
		if err != nil {
			return nil, err
		}
		if !seen[j] {
			picked, seen[j] = append(picked, j), true
		}
	}
	return picked, nil
}
