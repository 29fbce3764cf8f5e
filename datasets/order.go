package datasets

import (
	"cmp"
	"slices"
)

// SortedRows returns each class's rows, sorted by their content. Work that
// follows this order gives the same result however a file's rows are shuffled.
// A set without labels counts as one class.
func (s Set) SortedRows() [][]int {
	// A dense point's first coordinate travels with the row, so most comparisons stay in cache.
	type keyed struct {
		first float64
		row   int
	}
	data, points := s.Data(), s.Points()
	groups := make([][]keyed, max(len(s.Classes), 1))
	for i := range s.Len() {
		class := 0
		if s.Y != nil {
			class = s.Y[i]
		}
		key := keyed{row: i}
		if points.Dim > 0 {
			key.first = points.Values[i*points.Dim]
		}
		groups[class] = append(groups[class], key)
	}
	rows := make([][]int, len(groups))
	for class, group := range groups {
		slices.SortFunc(group, func(a, b keyed) int {
			switch {
			case a.first < b.first:
				return -1
			case a.first > b.first:
				return 1
			}
			if order := data.Compare(a.row, b.row); order != 0 {
				return order
			}
			return s.compareDuplicates(a.row, b.row)
		})
		rows[class] = make([]int, len(group))
		for k, g := range group {
			rows[class][k] = g.row
		}
	}
	return rows
}

// compareDuplicates orders two rows that hold the same object.
func (s Set) compareDuplicates(i, j int) int {
	if s.Target != nil && s.Target[i] != s.Target[j] {
		return cmp.Compare(s.Target[i], s.Target[j])
	}
	if s.Groups != nil && s.Groups[i] != s.Groups[j] {
		return cmp.Compare(s.Groups[i], s.Groups[j])
	}
	return i - j
}
