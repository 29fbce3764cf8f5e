package vec

// These loops take runs of any length. They do little work for each value, so AVX2 serves every processor.

// Shift sets dst to v + by.
func Shift(dst, v []float64, by float64) { shift(dst, v[:len(dst)], by) }

func shiftGo(dst, v []float64, by float64) {
	for i, x := range v[:len(dst)] {
		dst[i] = x + by
	}
}

// AddScaled adds scale·v to dst. It rounds each product before the sum, on every processor.
func AddScaled(dst, v []float64, scale float64) { addScaled(dst, v[:len(dst)], scale) }

func addScaledGo(dst, v []float64, scale float64) {
	for i, x := range v[:len(dst)] {
		dst[i] += float64(scale * x)
	}
}

// Inner returns a·b.
func Inner(a, b []float64) float64 { return inner(a, b[:len(a)]) }

// FirstNotAbove returns the first place, at or after from, where v holds NaN or a value at or below floor, or len(v).
func FirstNotAbove(v []float64, from int, floor float64) int {
	at := from + skipAbove(v[from:], floor)
	for at < len(v) && v[at] > floor {
		at++
	}
	return at
}
