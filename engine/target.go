package engine

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kernellab/advice"
	"kernellab/datasets"
)

// ErrNoTarget is the error for a set that has no numbers to learn.
var ErrNoTarget = errors.New("regression needs a numeric target")

func checkTarget(s datasets.Set, _ Options) error {
	switch {
	case s.Target == nil && s.Y != nil:
		return advice.Newf("%w, and these points have classes: use %s, or choose another column with %s",
			ErrNoTarget, advice.Setting{Name: "machine", Value: "svc"}, advice.Setting{Name: "label"})
	case s.Target == nil:
		return fmt.Errorf("%w, and these points have none", ErrNoTarget)
	case len(s.Target) != s.Len():
		return errors.New("the targets do not match the points")
	}
	if at := firstNotFinite(s.Target); at >= 0 {
		return fmt.Errorf("the target of row %d is %g", at+1, s.Target[at])
	}
	return nil
}

// target is some rows' numbers less their mean.
type target struct {
	values []float64
	mean   float64
	scale  float64 // their standard deviation, or 1 if they are all equal
}

func centredTarget(all []float64, rows []int) (target, error) {
	y := target{values: make([]float64, len(rows))}
	for at, i := range rows {
		y.values[at] = all[i]
	}
	y.mean, y.scale = y.values[0], targetScale(y.values)
	if slices.Min(y.values) < slices.Max(y.values) {
		y.mean = stat.Mean(y.values, nil)
	}
	floats.AddConst(-y.mean, y.values)
	if !finite(floats.Dot(y.values, y.values)) {
		return y, errors.New("the target's squares overflow: give it in larger units")
	}
	return y, nil
}

func targetScale(values []float64) float64 {
	if len(values) == 0 || slices.Min(values) == slices.Max(values) {
		return 1
	}
	if deviation := stat.PopStdDev(values, nil); deviation > 0 && finite(deviation) {
		return deviation
	}
	return 1
}
