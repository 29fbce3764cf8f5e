//go:build amd64 && !purego

package vec

import "golang.org/x/sys/cpu"

// Accelerated reports whether the assembly is in use.
func Accelerated() bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA }

func measure(p Pairs, m Measure, out []float64) {
	switch {
	case !Accelerated():
		measureGo(p, m, out)
	case m == Dot:
		dotAVX(&out[0], &p.Rows[0], &p.Tiles[0], p.Dim, p.Count, p.RowStep, p.TileStep)
	case m == AddDot:
		addDotAVX(&out[0], &p.Rows[0], &p.Tiles[0], p.Dim, p.Count, p.RowStep, p.TileStep)
	case m == Dist2:
		dist2AVX(&out[0], &p.Rows[0], &p.Tiles[0], p.Dim, p.Count, p.RowStep, p.TileStep)
	default:
		l1AVX(&out[0], &p.Rows[0], &p.Tiles[0], p.Dim, p.Count, p.RowStep, p.TileStep)
	}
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
