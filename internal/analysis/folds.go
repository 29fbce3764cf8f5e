package analysis

import (
	"errors"
	"fmt"
	"slices"

	"kernellab/datasets"
	"kernellab/engine"
)

// UsualFolds is the number of folds for any but a tiny set.
const UsualFolds = 5

// DefaultFolds gives a tiny set fewer folds, so that its largest class is still in every one.
func (d *Data) DefaultFolds() int {
	largest := d.Raw.Len()
	if d.Raw.Y != nil {
		largest = slices.Max(d.Raw.Counts())
	}
	return max(min(largest, UsualFolds, d.Raw.MaxFolds()), 2)
}

// CheckFolds reports why d cannot be split into so many folds.
func (d *Data) CheckFolds(folds int) error {
	switch most := d.Raw.MaxFolds(); {
	case folds <= most:
		return nil
	case d.Raw.Groups == nil:
		return fmt.Errorf("%d folds need a row for each fold, and there are only %d", folds, most)
	case most == 1:
		return errors.New("every row is in the same group, so no group can be held out")
	default:
		return fmt.Errorf("%d folds need a group for each fold, and there are only %d", folds, most)
	}
}

// folds is the one way to split d.Raw, which carries the groups, and to prepare each fold's rows.
func (d *Data) folds(k int, seed uint64) engine.Folds {
	return engine.Folds{K: k, Seed: seed, Scaling: d.Scaling, Fill: d.Schema.Fill}
}

// SmallClasses warns of the classes that cannot be in every fold.
func SmallClasses(s datasets.Set, folds int) (warnings []string) {
	if s.Y == nil {
		return nil
	}
	groups := groupsByClass(s)
	const hopeless = ", which cross-validation can never get right"
	var single, grouped, few []string
	rows := 0 // of the last class that has few
	for class, n := range s.Counts() {
		switch name := s.Classes[class]; {
		case n == 1:
			single = append(single, name)
		case len(groups[class]) == 1:
			grouped = append(grouped, name)
		case n > 0 && n < folds:
			few, rows = append(few, name), n
		}
	}
	return slices.Concat(
		classWarning(single, "has one row"+hopeless, "have one row each"+hopeless),
		classWarning(grouped, "lies in one group"+hopeless, "lie in one group each"+hopeless),
		classWarning(few, fmt.Sprintf("has only %d rows for %d folds", rows, folds), fmt.Sprintf("have fewer rows than the %d folds", folds)),
	)
}

// classWarning says one thing of any number of classes, in at most one warning.
func classWarning(names []string, ofOne, ofSeveral string) []string {
	switch len(names) {
	case 0:
		return nil
	case 1:
		return []string{fmt.Sprintf("class %q %s", names[0], ofOne)}
	case 2:
		return []string{fmt.Sprintf("classes %q and %q %s", names[0], names[1], ofSeveral)}
	}
	return []string{fmt.Sprintf("%d classes, such as %q and %q, %s", len(names), names[0], names[1], ofSeveral)}
}

func groupsByClass(s datasets.Set) []map[int]bool {
	groups := make([]map[int]bool, len(s.Classes))
	for class := range groups {
		groups[class] = map[int]bool{}
	}
	for i, group := range s.Groups {
		groups[s.Y[i]][group] = true
	}
	return groups
}
