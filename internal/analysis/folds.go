package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/experiment"
)

// MostCrossedRows is the size of the largest set whose every fold is scored unasked.
const MostCrossedRows = 5000

// UsualFolds is the number of folds for any but a tiny set.
const UsualFolds = 5

// Folds is the one way to split d.Raw for e, and to prepare each fold's rows.
// Zero folds stand for the default, which gives a tiny set fewer, so that its largest class is still in every one.
// Of a large set it holds out only one.
func (d *Data) Folds(e experiment.Experiment, folds int) engine.Folds {
	largest := d.Raw.Len()
	if d.Raw.Y != nil {
		largest = slices.Max(d.Raw.Counts())
	}
	single := folds == 0 && d.Raw.Len() > MostCrossedRows
	folds = cmp.Or(folds, max(min(largest, UsualFolds, d.Raw.MaxFolds(e.Folding)), 2))
	return engine.Folds{K: folds, Seed: e.Seed, Folding: e.Folding, Single: single, Scaling: d.Scaling, Fill: d.hasGaps}
}

// CheckFolds reports why d cannot be split so.
func (d *Data) CheckFolds(f engine.Folds) error {
	_, err := d.Raw.Split(f.Folding, f.K, f.Seed)
	return err
}

// smallClasses warns of the classes that cannot be in every fold.
func smallClasses(s datasets.Set, folds int) []*advice.Message {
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
func classWarning(names []string, ofOne, ofSeveral string) []*advice.Message {
	switch len(names) {
	case 0:
		return nil
	case 1:
		return []*advice.Message{advice.Newf("class %q %s", names[0], ofOne)}
	case 2:
		return []*advice.Message{advice.Newf("classes %q and %q %s", names[0], names[1], ofSeveral)}
	}
	return []*advice.Message{advice.Newf("%d classes, such as %q and %q, %s", len(names), names[0], names[1], ofSeveral)}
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
