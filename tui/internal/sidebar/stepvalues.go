package sidebar

import "slices"

// stepValues is the values that ←→ step through, ascending.
type stepValues []float64

func (values stepValues) next(v float64, direction int) float64 {
	at, on := slices.BinarySearch(values, v)
	if direction < 0 {
		at--
	} else if on {
		at++
	}
	if at < 0 || at >= len(values) {
		return v
	}
	return values[at]
}

func (values stepValues) share(v float64) *float64 {
	at, _ := slices.BinarySearch(values, v)
	return new(float64(at) / float64(len(values)-1))
}
