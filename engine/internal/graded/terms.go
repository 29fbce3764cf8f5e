package graded

import (
	"math"

	"kernellab/engine/internal/bigfloat"
	"kernellab/engine/internal/vec"
)

const (
	// maxPivot is how far the residual may grow past the matrix's own entries.
	maxPivot = 1 << 10
	// unitBits scales the entries of G, which are at most 2·√maxPivot, to fill their first digit.
	unitBits = 13
	// blockColumns of a tile stay in the processor's nearest cache while every place is multiplied with them.
	blockColumns = 48
)

// digitsFor leaves the rounding errors well below the spare bits.
func digitsFor(bits int) int { return (bits+spareBits+30)/bigfloat.DigitBits + 1 }

// terms holds G = L·√|D| in fixed point, as one matrix for each place of digits. Products of digits
// add up exactly in float64, so the work that grows as N³ is done by the ordinary vector loops.
type terms struct {
	n, places int
	// tiles[t][p] has the digits at place p of a tile of rows, a column after another.
	tiles [][][]float64
	// lengths[p] is the number of columns after which place p is zero. The columns shrink, and so the first places end early.
	lengths []int
	chosen  []float64 // n digits for each place: one row of G, times the signs of D
}

func newTerms(n, places int) *terms {
	t := &terms{n: n, places: places, tiles: make([][][]float64, vec.Pad(n)/vec.Lanes),
		lengths: make([]int, places), chosen: make([]float64, places*n)}
	for i := range t.tiles {
		t.tiles[i] = make([][]float64, places)
	}
	return t
}

// extend notes a new column, given its largest entry.
func (t *terms) extend(column int, largest bigfloat.Float) {
	for p := range t.lengths {
		// A digit is zero if the number is below a quarter of its unit.
		if largest.Exponent()+unitBits+p*bigfloat.DigitBits > -2 {
			t.lengths[p] = column + 1
		}
	}
}

// store writes a tile's part of the newest column.
func (t *terms) store(tile, column int, values *[vec.Lanes]bigfloat.Float) {
	var digits [vec.Lanes][bigfloat.MaxDigits]float64
	for lane, v := range values {
		v.Ldexp(unitBits).Digits(digits[lane][:t.places])
	}
	for p, place := range t.tiles[tile] {
		if t.lengths[p] <= column {
			continue
		}
		size := (column + 1) * vec.Lanes
		if size > cap(place) {
			place = append(make([]float64, 0, min(max(2*size, 32*vec.Lanes), t.n*vec.Lanes)), place...)
		}
		place = place[:size]
		for lane := range digits {
			place[column*vec.Lanes+lane] = digits[lane][p]
		}
		t.tiles[tile][p] = place
	}
}

// choose sets the row with which products multiplies.
func (t *terms) choose(row int, pivots []float64) {
	for p, place := range t.tiles[row/vec.Lanes] {
		for k := range t.lengths[p] {
			t.chosen[p*t.n+k] = place[k*vec.Lanes+row%vec.Lanes] * math.Copysign(1, pivots[k])
		}
	}
}

// products writes a tile of the chosen column of L·D·Lᵀ.
func (t *terms) products(tile int, out []bigfloat.Float) {
	var sums [bigfloat.MaxDigits * vec.Lanes]float64
	for p, place := range t.tiles[tile] {
		for first := 0; first < t.lengths[p]; first += blockColumns {
			// Places p and q make place p+q. Those past the last are left out, and so are those that have ended.
			q := 0
			for t.lengths[q] <= first {
				q++
			}
			if p+q >= t.places {
				break
			}
			pairs := vec.Pairs{
				Rows: t.chosen[q*t.n+first:], RowStep: t.n, Tiles: place[first*vec.Lanes:],
				Dim: min(t.lengths[p]-first, blockColumns), Count: t.places - p - q,
			}
			pairs.Measure(vec.AddDot, sums[(p+q)*vec.Lanes:t.places*vec.Lanes])
		}
	}
	var digits [bigfloat.MaxDigits]float64
	for lane := range out {
		for p := range t.places {
			digits[p] = sums[p*vec.Lanes+lane]
		}
		out[lane] = bigfloat.FromDigits(digits[:t.places]).Ldexp(-2 * unitBits)
	}
}

// move copies the last row over another.
func (t *terms) move(last, to int) {
	for p, from := range t.tiles[last/vec.Lanes] {
		place := t.tiles[to/vec.Lanes][p]
		for at := 0; at < len(from); at += vec.Lanes {
			place[at+to%vec.Lanes] = from[at+last%vec.Lanes]
		}
	}
	if last%vec.Lanes == 0 {
		t.tiles[last/vec.Lanes] = nil
	}
}
