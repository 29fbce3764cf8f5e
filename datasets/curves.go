package datasets

import "math"

// curve is a generated set with a numeric target: a function of points drawn evenly from a range.
type curve struct {
	name, summary string
	dim           int
	noise         float64
	place         func(x []float64, d draw) (target float64)
}

func curves() []curve {
	return []curve{
		{"wave", "a smooth wave, with a number to predict", 1, 0.15, wave},
		{"step", "a sudden step between two levels", 1, 0.1, step},
		{"gap", "a wave with no points in its middle", 1, 0.1, waveWithGap},
		{"outliers", "a wave with one point in ten far off it", 1, 0.1, waveWithOutliers},
		{"surface", "hills and hollows over two features", 2, 0.1, surface},
		{"friedman", "a smooth function of five features, after J. Friedman (1991)", 5, 1, friedman},
	}
}

// curveRange is how far the points reach to each side of the origin.
const curveRange = 3

func (d draw) across() float64 { return curveRange * (2*d.Float64() - 1) }

func (d draw) noisy(y float64) float64 { return y + d.noise*d.NormFloat64() }

func wave(x []float64, d draw) float64 {
	x[0] = d.across()
	return d.noisy(math.Sin(2 * x[0]))
}

func step(x []float64, d draw) float64 {
	x[0] = d.across()
	return d.noisy(math.Copysign(1, x[0]))
}

func waveWithGap(x []float64, d draw) float64 {
	const halfGap = 1.0
	u := d.across()
	x[0] = math.Copysign(halfGap, u) + u*(1-halfGap/curveRange)
	return d.noisy(math.Sin(2 * x[0]))
}

// waveWithOutliers leaves the held-out points on the wave, so that they measure how well it was found.
func waveWithOutliers(x []float64, d draw) float64 {
	y := wave(x, d)
	if d.turn%10 == 4 && !d.heldOut {
		y += 2 + 2*d.Float64()
	}
	return y
}

func surface(x []float64, d draw) float64 {
	x[0], x[1] = d.across(), d.across()
	return d.noisy(math.Sin(x[0]) * math.Cos(x[1]))
}

// friedman is stretched from the unit cube, so that each feature has the mean 0 and the variance 1.
func friedman(x []float64, d draw) float64 {
	var u [5]float64
	for j := range u {
		u[j] = d.Float64()
		x[j] = (u[j] - 0.5) * math.Sqrt(12)
	}
	return d.noisy(10*math.Sin(math.Pi*u[0]*u[1]) + 20*(u[2]-0.5)*(u[2]-0.5) + 10*u[3] + 5*u[4])
}

func (c curve) generate(r Recipe) (train, heldOut Set, err error) {
	if err := r.check(shape{name: c.name}, c.dim); err != nil {
		return Set{}, Set{}, err
	}
	train = c.sample(r.N, draw{Rand: stream(r.Seed, forTraining), noise: r.Noise})
	heldOut = c.sample(r.HeldOut, draw{Rand: stream(r.Seed, forHeldOut), noise: r.Noise, heldOut: true})
	return train, heldOut, nil
}

func (c curve) sample(n int, d draw) Set {
	set := Set{Features: numberedNames(c.dim), X: Points{Dim: c.dim, Values: make([]float64, n*c.dim)}, Target: make([]float64, n)}
	for i := range n {
		d.turn = i
		set.Target[i] = c.place(set.Points().Row(i), d)
	}
	return set
}
