//go:build amd64 && !purego

package vec

import "golang.org/x/sys/cpu"

// Accelerated reports whether the assembly is in use.
func Accelerated() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA }

func measure(p Pairs, m Measure, out []float64) {
	if !Accelerated() {
		measureGo(p, m, out)
		return
	}
	if p.TileStep == 0 && p.Dim >= blockedDim && m != L1 {
		done := measureBlocked(p, m, out)
		if done == p.Count {
			return
		}
		p.Rows, p.Count, out = p.Rows[done*p.RowStep:], p.Count-done, out[done*Lanes:]
	}
	switch m {
	case Dot:
		dotAVX(&out[0], &p.Rows[0], &p.Tiles[0], p.Dim, p.Count, p.RowStep, p.TileStep)
	case AddDot:
		addDotAVX(&out[0], &p.Rows[0], &p.Tiles[0], p.Dim, p.Count, p.RowStep, p.TileStep)
	case Dist2:
		dist2AVX(&out[0], &p.Rows[0], &p.Tiles[0], p.Dim, p.Count, p.RowStep, p.TileStep)
	default:
		l1AVX(&out[0], &p.Rows[0], &p.Tiles[0], p.Dim, p.Count, p.RowStep, p.TileStep)
	}
}

// blockedDim is the dimension from which several rows at a time are faster than one.
const blockedDim = 48

// measureBlocked does the rows of a matrix product six or four at a time, and returns how many it did.
// Each sum takes its terms in the same order as for one row, so the values are the same to the last bit.
func measureBlocked(p Pairs, m Measure, out []float64) (done int) {
	for left := p.Count; left >= 4; left = p.Count - done {
		height := 6
		if left < 6 || left == 8 || left == 9 {
			height = 4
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
		switch {
		case m == Dist2 && height == 6:
			addDist6AVX(&sums[0], rows, &p.Tiles[0], p.Dim, p.RowStep, base, skip)
		case m == Dist2:
			addDist4AVX(&sums[0], rows, &p.Tiles[0], p.Dim, p.RowStep, base, skip)
		case height == 6:
			addDot6AVX(&sums[0], rows, &p.Tiles[0], p.Dim, p.RowStep, base, skip)
		default:
			addDot4AVX(&sums[0], rows, &p.Tiles[0], p.Dim, p.RowStep, base, skip)
		}
		done += height
	}
	return done
}

func nonzeroDot(n *Products, starts []int, tile, out []float64) {
	if !Accelerated() {
		nonzeroDotGo(n, starts, tile, out)
		return
	}
	nonzeroDotAVX(&out[0], &n.values[0], &n.places[0], &starts[0], len(starts)-1, &tile[0])
}

func distances(out, rowSquares, tileSquares []float64) uint64 {
	if !Accelerated() {
		return distancesGo(out, rowSquares, tileSquares)
	}
	return distancesAVX(&out[0], &rowSquares[0], &tileSquares[0], len(rowSquares), leastShare)
}

func exp(v []float64, scale float64) {
	if !Accelerated() {
		expGo(v, scale)
		return
	}
	expAVX(&v[0], len(v), scale)
}

func power(v []float64, scale, shift float64, degree int) {
	if !Accelerated() {
		powerGo(v, scale, shift, degree)
		return
	}
	powerAVX(&v[0], len(v), scale, shift, degree)
}

func step(s *Slopes, ki, kj []float64, delta float64) (i int, highest, lowest float64) {
	if !Accelerated() {
		return stepGo(s, ki, kj, delta)
	}
	var lanes [12]float64
	stepAVX(&s.G[0], &s.Up[0], &s.Down[0], &ki[0], &kj[0], len(s.G), delta, &lanes[0])
	i, highest = bestLane(&lanes)
	return i, highest, min(lanes[8], lanes[9], lanes[10], lanes[11])
}

func partner(s *Slopes, ki, diagonal []float64, gi, kii float64) (j int, gain float64) {
	if !Accelerated() {
		return partnerGo(s, ki, diagonal, gi, kii)
	}
	var lanes [12]float64
	partnerAVX(&s.G[0], &s.Down[0], &ki[0], &diagonal[0], len(s.G), gi, kii, MinCurvature, &lanes[0])
	return bestLane(&lanes)
}

// bestLane reduces four maxima and their indices. The lowest index wins a tie, as in plain Go.
func bestLane(lanes *[12]float64) (int, float64) {
	best, at := lanes[0], lanes[4]
	for l := 1; l < 4; l++ {
		if v := lanes[l]; v > best || v == best && lanes[4+l] < at {
			best, at = v, lanes[4+l]
		}
	}
	return int(at), best
}

func reflectRow(a, v, w, u, p []float64, vi, wi, ui float64) float64 {
	n := len(a) &^ 7
	if n == 0 || !Accelerated() {
		return reflectRowGo(a, v, w, u, p, vi, wi, ui)
	}
	return reflectRowAVX(&a[0], &v[0], &w[0], &u[0], &p[0], n, vi, wi, ui) +
		reflectRowGo(a[n:], v[n:], w[n:], u[n:], p[n:], vi, wi, ui)
}
