package engine

import (
	"context"
	"errors"
	"slices"

	"kernellab/datasets"
	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// Leads returns a row for each point, with the f between its given class and every class in turn.
// The sign is such that a positive value favours the given class. Against that class itself the value is zero.
func (m *Model) Leads(ctx context.Context, x datasets.Data, class []int) (datasets.Points, error) {
	classes := len(m.Classes)
	if err := checkGivenClasses(x, class, classes); err != nil {
		return datasets.Points{}, err
	}
	release, err := sched.ReserveIfBudgeted(ctx, 8*int64(len(class))*int64(classes), "the decision values")
	if err != nil {
		return datasets.Points{}, err
	}
	defer release()
	leads := datasets.Points{Dim: classes, Values: make([]float64, len(class)*classes)}
	record := func(first, end int, f []float64) {
		for lane, own := range class[first:end] {
			row := leads.Row(first + lane)
			for other := range own {
				row[other] = f[pairIndex(other, own, classes)*vec.Lanes+lane]
			}
			for other := own + 1; other < classes; other++ {
				row[other] = -f[pairIndex(own, other, classes)*vec.Lanes+lane]
			}
		}
	}
	if _, err := m.predict(ctx, x, record); err != nil {
		return datasets.Points{}, err
	}
	return leads, nil
}

func checkGivenClasses(x datasets.Data, class []int, classes int) error {
	if x == nil || len(class) != x.Len() || slices.ContainsFunc(class, func(c int) bool { return c < 0 || c >= classes }) {
		return errors.New("each point needs one of the model's classes")
	}
	return nil
}
