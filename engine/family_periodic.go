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

// sumSquaredSines needs a sine and a cosine for each point, and none for a pair: sin(a − b) = sin a·cos b − cos a·sin b.
func sumSquaredSines(p vec.Pairs, out []float64, period float64, units []float64) {
	clear(out)
	var sines, cosines [vec.Lanes]float64
	for d := range p.Dim {
		scaled := period / unit(units, d)
		for c := range p.Count {
			if c == 0 || p.TileStep != 0 {
				for lane, z := range tileOf(p.Tiles[c*p.TileStep:], d) {
					sines[lane], cosines[lane] = phase(z, scaled)
				}
			}
			sine, cosine := phase(p.Rows[c*p.RowStep+d], scaled)
			sums := (*[vec.Lanes]float64)(tileOf(out, c))
			for lane := range sums {
				difference := float64(sine*cosines[lane]) - float64(cosine*sines[lane]) // each is rounded, so k is symmetric
				sums[lane] += difference * difference
			}
		}
	}
}

// phase returns the sine and cosine of π·x/period, or both negated. Where the turns are too many to count, it counts as zero.
func phase(x, period float64) (sine, cosine float64) {
	turns := math.FMA(-math.RoundToEven(x/period), period, x) / period
	if !(math.Abs(turns) <= 1) {
		return 0, 1
	}
	return math.Sincos(math.Pi * turns)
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
