package datasets

import (
	"math"
	"math/rand/v2"
)

// shape is a generated set. Its place function takes the same random numbers whatever the noise.
type shape struct {
	name, summary string
	classes       []string // sorted; nil without labels
	noise         float64
	place         func(x []float64, d draw)
}

// draw is what decides one point.
type draw struct {
	*rand.Rand
	class, classes int
	turn           int // how many points of this class came before
	noise          float64
	heldOut        bool
}

func shapes() []shape {
	return []shape{
		{"rings", "one ring inside another", []string{"inner", "outer"}, 0.2, ring},
		{"xor", "four clouds, with opposite corners in one class", []string{"differ", "same"}, 0.35, xorCloud},
		{"xor4", "the four corners (±1, ±1), which no line separates", []string{"differ", "same"}, 0, xorCorner},
		{"moons", "two interleaved half circles", []string{"lower", "upper"}, 0.2, moon},
		{"spirals", "two arms wound around each other", []string{"first", "second"}, 0.1, spiral},
		{"checkerboard", "a board of four by four squares", []string{"black", "white"}, 0.05, square},
		{"blobs", "from two to five round clouds", []string{"a", "b", "c", "d", "e"}, 0.6, blob},
		{"separable", "two clouds with an empty strip between them", []string{"minus", "plus"}, 0, stripSide},
		{"hand", "six points, few enough to solve by hand", []string{"minus", "plus"}, 0, handPoint},
		{"normal", "standard normal points in any dimension", nil, 0, normal},
		{"circle", "points exactly on the unit circle", nil, 0, circle},
		{"uniform", "points spread evenly between 0 and 1, in any dimension", nil, 0, uniform},
	}
}

func (d draw) angle() float64 { return 2 * math.Pi * d.Float64() }

func (d draw) jitter(x []float64) {
	for j := range x {
		x[j] += d.noise * d.NormFloat64()
	}
}

func polar(x []float64, radius, angle float64) {
	sin, cos := math.Sincos(angle)
	x[0], x[1] = radius*cos, radius*sin
}

func ring(x []float64, d draw) {
	polar(x, float64(1+2*d.class)+d.noise*d.NormFloat64(), d.angle())
}

func xorCorner(x []float64, d draw) {
	x[0] = float64(1 - 2*(d.turn%2))
	x[1] = x[0] * float64(2*d.class-1)
}

func xorCloud(x []float64, d draw) {
	xorCorner(x, d)
	d.jitter(x)
}

func moon(x []float64, d draw) {
	polar(x, 1, d.angle()/2)
	if d.class == 0 {
		x[0], x[1] = 1-x[0], 0.5-x[1]
	}
	d.jitter(x)
}

func spiral(x []float64, d draw) {
	// An arm's length grows as the square of its radius, so this spreads points evenly along it.
	const inner, outer = 0.3, 3.0
	radius := math.Sqrt(inner*inner + (outer*outer-inner*inner)*d.Float64())
	polar(x, radius, math.Pi*(radius+float64(d.class)))
	d.jitter(x)
}

func square(x []float64, d draw) {
	// Visiting a colour's eight squares in turn leaves none empty in a small sample.
	row := d.turn % 4
	column := 2*(d.turn/4%2) + (row+d.class)%2
	x[0], x[1] = float64(column-2)+d.Float64(), float64(row-2)+d.Float64()
	d.jitter(x)
}

func blob(x []float64, d draw) {
	polar(x, 2, math.Pi/4+2*math.Pi*float64(d.class)/float64(d.classes))
	d.jitter(x)
}

// stripSide leaves a slanting strip of width 2 empty.
func stripSide(x []float64, d draw) {
	across, along := float64(2*d.class-1)*(1+2.5*d.Float64()), 4*d.Float64()-2
	sin, cos := math.Sincos(math.Pi / 6)
	x[0], x[1] = across*cos-along*sin, across*sin+along*cos
}

func handPoint(x []float64, d draw) {
	points := [2][3][2]float64{{{1, 1}, {0, 1}, {1, 0}}, {{3, 3}, {4, 3}, {3, 4}}}
	copy(x, points[d.class][d.turn%3][:])
}

func normal(x []float64, d draw) {
	for j := range x {
		x[j] = d.NormFloat64()
	}
}

func circle(x []float64, d draw) { polar(x, 1, d.angle()) }

func uniform(x []float64, d draw) {
	const steps = 1 << 52
	for j := range x {
		x[j] = (float64(d.Uint64N(steps)) + 0.5) / steps // never 0 or 1
	}
}
