package analysis

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
)

// Line is a straight line among scaled points with two features.
type Line struct {
	Angle float64 // in degrees, anticlockwise from the first axis
	Shift float64 // from the points' mean, to the left as seen along the line
}

// Ray is the points Origin + t·Direction of the scaled space. Direction has length 1.
type Ray struct{ Origin, Direction []float64 }

// At returns the point at t.
func (r Ray) At(t float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(r.Origin)), r.Origin, t, r.Direction)
}

// Along returns the t of the ray's nearest point to x.
func (r Ray) Along(x []float64) (t float64) {
	for j, v := range x {
		t += (v - r.Origin[j]) * r.Direction[j]
	}
	return t
}

// Left returns a ray in two dimensions, turned a quarter anticlockwise about its origin.
func (r Ray) Left() Ray { return Ray{r.Origin, []float64{-r.Direction[1], r.Direction[0]}} }

// Ray returns the line among some points. Its origin is nearest to their mean.
func (l Line) Ray(x datasets.Points) Ray {
	sin, cos := math.Sincos(l.Angle * math.Pi / 180)
	r := Ray{meanOf(x), []float64{cos, sin}}
	r.Origin = r.Left().At(l.Shift)
	return r
}

// LineOf returns the line w·x + b = 0 among some points, with an angle from 0 up to 180. w is not zero.
func LineOf(m Margin, x datasets.Points) Line {
	l := Line{
		Angle: math.Atan2(-m.Weights[0], m.Weights[1]) * 180 / math.Pi,
		Shift: -(floats.Dot(m.Weights, meanOf(x)) + m.Bias) / m.Norm,
	}
	if l.Angle < 0 || l.Angle == 180 {
		l.Angle, l.Shift = math.Mod(l.Angle+180, 180), -l.Shift
	}
	return l
}

func meanOf(x datasets.Points) []float64 {
	mean := make([]float64, x.Dim)
	for i := range x.Len() {
		floats.AddScaled(mean, 1/float64(x.Len()), x.Row(i))
	}
	return mean
}
