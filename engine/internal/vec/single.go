package vec

import (
	"math"

	c "kernellab/engine/internal/vec/expconst"
)

// SingleLanes is the number of points in a tile of single precision.
const SingleLanes = 64

// Singles is points in single precision, without their zeros. Each has an offset a, and
// two of them have the value f(a + a′ + x·x′), which is how both the RBF and polynomials can be written.
type Singles struct {
	dim     int
	offsets []float32
	values  []float32
	places  []int32 // of each value's coordinate in a tile
	starts  []int32 // of each point's values, and the end of the last
}

// Reset empties s for points of the given dimension, and keeps its memory.
func (s *Singles) Reset(dim int) {
	// The first value belongs to no point, so that the assembly always has an address.
	s.dim, s.offsets = dim, s.offsets[:0]
	s.values, s.places, s.starts = append(s.values[:0], 0), append(s.places[:0], 0), append(s.starts[:0], 1)
}

// Add appends a point. A coordinate counts as zero if its square would be subnormal.
func (s *Singles) Add(x []float64, offset float64) {
	for d, v := range x[:s.dim] {
		if math.Abs(v) > 0x1p-60 {
			s.values, s.places = append(s.values, float32(v)), append(s.places, int32(d*SingleLanes))
		}
	}
	s.offsets, s.starts = append(s.offsets, float32(offset)), append(s.starts, int32(len(s.values)))
}

// Select makes s the given rows of from.
func (s *Singles) Select(from *Singles, rows []int) {
	s.Reset(from.dim)
	for _, i := range rows {
		begin, end := from.starts[i], from.starts[i+1]
		s.values, s.places = append(s.values, from.values[begin:end]...), append(s.places, from.places[begin:end]...)
		s.offsets, s.starts = append(s.offsets, from.offsets[i]), append(s.starts, int32(len(s.values)))
	}
}

// Pack writes up to SingleLanes points to a tile, in dst's memory. Their offsets follow the last coordinate.
func (s *Singles) Pack(dst []float32, rows []int) []float32 {
	dst = append(dst[:0], make([]float32, (s.dim+1)*SingleLanes)...)
	for lane, i := range rows {
		values := s.values[s.starts[i]:s.starts[i+1]]
		for k, place := range s.places[s.starts[i]:][:len(values)] {
			dst[int(place)+lane] = values[k]
		}
		dst[s.dim*SingleLanes+lane] = s.offsets[i]
	}
	return dst
}

// Sum sets each lane of out to Σ coef[i]·f(i, that lane of the tile). f is the given power, or 2ˣ for degree zero.
func (s *Singles) Sum(coef, tile []float32, degree int, out *[SingleLanes]float32) {
	if len(s.offsets) == 0 {
		clear(out[:])
		return
	}
	singleSum(s, coef[:len(s.offsets)], tile[:(s.dim+1)*SingleLanes], degree, out)
}

func singleSumGo(s *Singles, coef, tile []float32, degree int, out *[SingleLanes]float32) {
	clear(out[:])
	for i, offset := range s.offsets {
		x := [SingleLanes]float32(tile[s.dim*SingleLanes:])
		for at := s.starts[i]; at < s.starts[i+1]; at++ {
			v, z := s.values[at], (*[SingleLanes]float32)(tile[s.places[at]:])
			for lane := range x {
				x[lane] += v * z[lane]
			}
		}
		for lane, v := range &x {
			out[lane] += coef[i] * singleValue(v+offset, degree)
		}
	}
}

func singleValue(x float32, degree int) float32 {
	if degree > 0 {
		power := x
		for range degree - 1 {
			power *= x
		}
		return power
	}
	if x < c.SingleLowest {
		x = c.SingleLowest
	}
	shifted := float32(x + c.SingleShifter)
	r := x - float32(shifted-c.SingleShifter)
	p := 1 + r*(c.S1+r*(c.S2+r*(c.S3+r*(c.S4+r*c.S5))))
	return math.Float32frombits(math.Float32bits(p) + math.Float32bits(shifted)<<23)
}
