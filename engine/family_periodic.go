package engine

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"kernellab/engine/internal/cycles"
	"kernellab/engine/internal/vec"
)

// Periodic returns the kernel exp(−2 Σ sin²(π(x_d − z_d)/period) / length²). Both are above zero.
func Periodic(period, length float64) (Kernel, error) { return namedKernel("periodic", length, period) }

// The sum over the coordinates keeps the kernel valid in any dimension. With the Euclidean distance it would not be.
func periodicFamily() *family {
	const length, period = 0, 1
	repeat := ParamSpec{
		Name: "period", Symbol: "period", Short: "T", Summary: "the kernel's period",
		Help:    "The distance after which the functions repeat, in the file's own units (days, for dates).",
		Default: 1, Log: true, Max: math.Inf(1), Steps: decades(-6, 6), Usual: decades(-2, 3),
		found: true, searched: likelyPeriods,
	}
	return &family{
		name:       "periodic",
		params:     []ParamSpec{lengthParam(func(objects) float64 { return 1 }), repeat},
		measure:    vec.Dist2,
		bounded:    true,
		inUnits:    true,
		ownMeasure: func(pairs vec.Pairs, out, p, units []float64) { sumSquaredSines(pairs, out, p[period], units) },
		gap: func(p []float64) func(float64) float64 {
			return func(difference float64) float64 { return squaredSine(difference / p[period]) }
		},
		finish:     func(values, p []float64) { vec.Exp(values, -min(2/(p[length]*p[length]), math.MaxFloat64)) },
		definition: defined("exp(-2/length^2*sum(sin(pi*gap/period)^2))"),
		frequency: func(random *rand.Rand, p, omega []float64) {
			// The harmonic is the difference of two Poisson counts. From the cap on, the kernel is as narrow as rounding.
			count := distuv.Poisson{Lambda: min(0.5/(p[length]*p[length]), 1e30), Src: random}
			for d := range omega {
				omega[d] = 2 * math.Pi * (count.Rand() - count.Rand()) / p[period]
			}
		},
		proof: func([]float64) string { return "an RBF kernel, after each coordinate is wound around a circle" },
	}
}

func sumSquaredSines(p vec.Pairs, out []float64, period float64, units []float64) {
	clear(out)
	if p.TileStep == 0 && p.Count > 1 && addByAngles(p, out, period, units) {
		return
	}
	clear(out)
	for c := range p.Count {
		sums := tileOf(out, c)
		for d, x := range p.Rows[c*p.RowStep:][:p.Dim] {
			scaled := period / unit(units, d)
			for lane, z := range tileOf(p.Tiles[c*p.TileStep:], d) {
				sums[lane] += squaredSine((x - z) / scaled)
			}
		}
	}
}

// addByAngles serves many points at one tile with a sine and a cosine for each point, since sin(a − b) = sin a·cos b − cos a·sin b.
// It gives up where the points lie so many turns apart that the angles would lose digits which their difference keeps.
func addByAngles(p vec.Pairs, out []float64, period float64, units []float64) (ok bool) {
	const mostTurns = 1000
	var sines, cosines [vec.Lanes]float64
	ok = true
	for d := range p.Dim {
		tile := tileOf(p.Tiles, d)
		angle := func(v float64) (sine, cosine float64) {
			turns := (v - tile[0]) / (period / unit(units, d))
			ok = ok && math.Abs(turns) < mostTurns
			return math.Sincos(math.Pi * (turns - math.RoundToEven(turns)))
		}
		for lane, z := range tile {
			sines[lane], cosines[lane] = angle(z)
		}
		for c := 0; c < p.Count && ok; c++ {
			sine, cosine := angle(p.Rows[c*p.RowStep+d])
			sums := (*[vec.Lanes]float64)(tileOf(out, c))
			for lane := range sums {
				difference := sine*cosines[lane] - cosine*sines[lane]
				sums[lane] += difference * difference
			}
		}
	}
	return ok
}

// squaredSine takes whole turns off exactly. Where there are too many to count, the phase is lost, and counts as zero.
func squaredSine(turns float64) float64 {
	if !finite(turns) {
		return 0
	}
	sine := math.Sin(math.Pi * (turns - math.RoundToEven(turns)))
	return sine * sine
}

// likelyPeriods looks along each of the first few coordinates of dense points.
func likelyPeriods(s searchSpace) (periods []float64) {
	const mostCoordinates = 4
	points, _ := s.data.(densePoints)
	for d := 0; d < min(points.Dim, mostCoordinates) && s.target != nil; d++ {
		x := make([]float64, points.Len())
		for i := range x {
			x[i] = points.Row(i)[d] * unit(s.units, d)
		}
		for _, period := range cycles.Periods(x, s.target, max(4/points.Dim, 2)) {
			periods = append(periods, significant(period, 4))
		}
	}
	return periods
}
