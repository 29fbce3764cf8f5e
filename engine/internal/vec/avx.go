//go:build amd64 && !purego

package vec

import (
	"golang.org/x/sys/cpu"
	"gonum.org/v1/gonum/floats"
)

// Accelerated reports whether the assembly is in use.
func Accelerated() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA }

func hasAVX512() bool { return cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL }

// widest picks the version of a loop for this processor. Both give the same bits.
func widest[F any](avx2, avx512 F) F {
	if hasAVX512() {
		return avx512
	}
	return avx2
}

func measure(p Pairs, m Measure, out []float64) {
	if !Accelerated() {
		measureGo(p, m, out)
		return
	}
	if p.TileStep == 0 && p.Dim >= widest(48, 16) && m != L1 { // from there, several rows at a time are faster than one
		done := measureBlocked(p, m, out)
		if done == p.Count {
			return
		}
		p.Rows, p.Count, out = p.Rows[done*p.RowStep:], p.Count-done, out[done*Lanes:]
	}
	loop := widest(l1AVX2, l1AVX512)
	switch m {
	case Dot:
		loop = widest(dotAVX2, dotAVX512)
	case AddDot:
		loop = widest(addDotAVX2, addDotAVX512)
	case Dist2:
		loop = widest(dist2AVX2, dist2AVX512)
	}
	loop(&out[0], &p.Rows[0], &p.Tiles[0], p.Dim, p.Count, p.RowStep, p.TileStep)
}

// measureBlocked does the rows of a matrix product six or four at a time, and returns how many it did.
// Each sum takes its terms in the same order as for one row, so the values are the same to the last bit.
func measureBlocked(p Pairs, m Measure, out []float64) (done int) {
	six, four := widest(addDot6AVX2, addDot6AVX512), widest(addDot4AVX2, addDot4AVX512)
	if m == Dist2 {
		six, four = widest(addDist6AVX2, addDist6AVX512), widest(addDist4AVX2, addDist4AVX512)
	}
	for left := p.Count; left >= 4; left = p.Count - done {
		height, loop := 6, six
		if left < 6 || left == 8 || left == 9 {
			height, loop = 4, four
		}
		sums, rows := out[done*Lanes:][:height*Lanes], &p.Rows[done*p.RowStep]
		if m != AddDot {
			clear(sums)
		}
		// Whole points are followed by the next rows. With parts of longer rows, the tile's next part is needed next.
		base, skip := rows, height*p.Dim
		if p.RowStep != p.Dim {
			base, skip = &p.Tiles[0], (Lanes+done)*p.Dim
		}
		loop(&sums[0], rows, &p.Tiles[0], p.Dim, p.RowStep, base, skip)
		done += height
	}
	return done
}

func nonzeroDot(n *Products, starts []int, tile, out []float64) {
	if !Accelerated() {
		nonzeroDotGo(n, starts, tile, out)
		return
	}
	widest(nonzeroDotAVX2, nonzeroDotAVX512)(&out[0], &n.values[0], &n.places[0], &starts[0], len(starts)-1, &tile[0])
}

func distances(out, rowSquares, tileSquares []float64) uint64 {
	if !Accelerated() {
		return distancesGo(out, rowSquares, tileSquares)
	}
	return widest(distancesAVX2, distancesAVX512)(&out[0], &rowSquares[0], &tileSquares[0], len(rowSquares), leastShare)
}

func exp(v []float64, scale float64) {
	if !Accelerated() {
		expGo(v, scale)
		return
	}
	widest(expAVX2, expAVX512)(&v[0], len(v), scale)
}

func power(v []float64, scale, shift float64, degree int) {
	if !Accelerated() {
		powerGo(v, scale, shift, degree)
		return
	}
	widest(powerAVX2, powerAVX512)(&v[0], len(v), scale, shift, degree)
}

// step and partner call their loops by name, so that found stays on the stack.

func step(s *Slopes, ki, kj []float64, delta float64) (i int, highest, lowest float64) {
	var found [3]float64
	switch {
	case !Accelerated():
		return stepGo(s, ki, kj, delta)
	case hasAVX512():
		stepAVX512(&s.G[0], &s.Up[0], &s.Down[0], &ki[0], &kj[0], len(s.G), delta, &found[0])
	default:
		stepAVX2(&s.G[0], &s.Up[0], &s.Down[0], &ki[0], &kj[0], len(s.G), delta, &found[0])
	}
	return int(-found[1]), found[0], -found[2]
}

func partner(s *Slopes, ki, diagonal []float64, gi, kii float64) (j int, gain float64) {
	var found [2]float64
	switch {
	case !Accelerated():
		return partnerGo(s, ki, diagonal, gi, kii)
	case hasAVX512():
		partnerAVX512(&s.G[0], &s.Down[0], &ki[0], &diagonal[0], len(s.G), gi, kii, MinCurvature, &found[0])
	default:
		partnerAVX2(&s.G[0], &s.Down[0], &ki[0], &diagonal[0], len(s.G), gi, kii, MinCurvature, &found[0])
	}
	return int(-found[1]), found[0]
}

// These call their loops by name, so that a Run stays on the stack.

func blockTimes(b Block, v, out *Run) {
	switch {
	case !Accelerated():
		blockTimesGo(b, v, out)
	case hasAVX512():
		blockTimesAVX512(&b.Values[0], b.Stride, v, out)
	default:
		blockTimesAVX2(&b.Values[0], b.Stride, v, out)
	}
}

func blockSubtract(b Block, x, p, y, q *Run) {
	switch {
	case !Accelerated():
		blockSubtractGo(b, x, p, y, q)
	case hasAVX512():
		blockSubtractAVX512(&b.Values[0], b.Stride, x, p, y, q)
	default:
		blockSubtractAVX2(&b.Values[0], b.Stride, x, p, y, q)
	}
}

func blockReflect(b Block, x, p, y *Run, tau float64) {
	switch {
	case !Accelerated():
		blockReflectGo(b, x, p, y, tau)
	case hasAVX512():
		blockReflectAVX512(&b.Values[0], b.Stride, x, p, y, tau)
	default:
		blockReflectAVX2(&b.Values[0], b.Stride, x, p, y, tau)
	}
}

func addSubsets(s *Subsets, subsets []uint32, out []Run) {
	if !Accelerated() {
		addSubsetsGo(s, subsets, out)
		return
	}
	widest(addSubsetsAVX2, addSubsetsAVX512)(&out[0][0], &s[0][0][0], &subsets[0], len(subsets))
}

func symmetricRow(a, u, p []float64, ui float64) float64 {
	n := len(a) &^ 7
	if n == 0 || !Accelerated() {
		return symmetricRowGo(a, u, p, ui)
	}
	return widest(symmetricRowAVX2, symmetricRowAVX512)(&a[0], &u[0], &p[0], n, ui) + symmetricRowGo(a[n:], u[n:], p[n:], ui)
}

func singleSum(s *Singles, coef, tile []float32, degree int, out *[SingleLanes]float32) {
	if !Accelerated() {
		singleSumGo(s, coef, tile, degree, out)
		return
	}
	widest(singleSumAVX2, singleSumAVX512)(&out[0], &s.values[0], &s.offsets[0], &coef[0], &s.places[0], &s.starts[0], len(coef),
		&tile[0], &tile[s.dim*SingleLanes], degree)
}

// inGroups returns how many values of a run the assembly takes, which is whole groups of 16.
func inGroups(v []float64) int {
	if !Accelerated() {
		return 0
	}
	return len(v) &^ 15
}

func shift(dst, v []float64, by float64) {
	n := inGroups(dst)
	if n > 0 {
		shiftAVX2(&dst[0], &v[0], n, by)
	}
	shiftGo(dst[n:], v[n:], by)
}

func addScaled(dst, v []float64, scale float64) {
	n := inGroups(dst)
	if n > 0 {
		addScaledAVX2(&dst[0], &v[0], n, scale)
	}
	addScaledGo(dst[n:], v[n:], scale)
}

func inner(a, b []float64) (sum float64) {
	n := inGroups(a)
	if n > 0 {
		sum = innerAVX2(&a[0], &b[0], n)
	}
	return sum + floats.Dot(a[n:], b[n:])
}

func skipAbove(v []float64, floor float64) int {
	if n := inGroups(v); n > 0 {
		return skipAboveAVX2(&v[0], n, floor)
	}
	return 0
}
