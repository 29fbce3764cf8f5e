// Package platt turns decision values into probabilities.
package platt

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Curve turns a pair's f into the probability of its later class, 1/(1 + exp(−Slope·f − Offset)).
type Curve struct{ Slope, Offset float64 }

// At returns the probability at f.
func (l Curve) At(f float64) float64 { return 1 / (1 + math.Exp(-l.Slope*f-l.Offset)) }

// Fit finds the curve of Platt, "Probabilistic outputs for support vector machines" (1999).
// It maximises the likelihood by Newton's method.
func Fit(f []float64, positive []bool) Curve {
	if len(f) == 0 {
		return Curve{}
	}
	targets := plattTargets(positive)
	share := stat.Mean(targets, nil)
	flat := Curve{Offset: math.Log(share / (1 - share))}
	mean, spread := stat.PopMeanStdDev(f, nil)
	if !(spread > 0) {
		return flat
	}
	x := make([]float64, len(f))
	for i, v := range f {
		x[i] = (v - mean) / spread
	}
	l, loss := flat, flat.loss(x, targets)
	for range 100 {
		step, improved := l.newtonStep(x, targets), false
		for size := 1.0; size > 1e-6 && !improved; size /= 2 {
			next := Curve{l.Slope + size*step.Slope, l.Offset + size*step.Offset}
			if nextLoss := next.loss(x, targets); nextLoss < loss {
				l, loss, improved = next, nextLoss, true
			}
		}
		if !improved {
			break
		}
	}
	if !(l.Slope > 0) {
		return flat
	}
	return Curve{l.Slope / spread, l.Offset - l.Slope*mean/spread}
}

// plattTargets are a little inside 0 and 1, which keeps the slope finite where f separates the classes.
func plattTargets(positive []bool) []float64 {
	positives := 0
	for _, p := range positive {
		if p {
			positives++
		}
	}
	targets := make([]float64, len(positive))
	for i, p := range positive {
		targets[i] = 1 / float64(len(positive)-positives+2)
		if p {
			targets[i] = float64(positives+1) / float64(positives+2)
		}
	}
	return targets
}

// loss is the cross-entropy, in a form that cannot overflow.
func (l Curve) loss(x, targets []float64) (sum float64) {
	for i, v := range x {
		z := l.Slope*v + l.Offset
		sum += max(z, 0) - targets[i]*z + math.Log1p(math.Exp(-math.Abs(z)))
	}
	return sum
}

func (l Curve) newtonStep(x, targets []float64) Curve {
	var alongSlope, alongOffset, mixed float64
	ofSlope, ofOffset := 1e-12, 1e-12 // the second derivatives, kept above zero
	for i, v := range x {
		p := l.At(v)
		miss, weight := targets[i]-p, p*(1-p)
		alongSlope += miss * v
		alongOffset += miss
		ofSlope += weight * v * v
		mixed += weight * v
		ofOffset += weight
	}
	determinant := ofSlope*ofOffset - mixed*mixed
	return Curve{(ofOffset*alongSlope - mixed*alongOffset) / determinant, (ofSlope*alongOffset - mixed*alongSlope) / determinant}
}

// leastProbability keeps a pair from being certain. It is LIBSVM's value, as is the rule that ends the coupling,
// so that both give the same digits for one model.
const leastProbability = 1e-7

// Coupler turns the pairs' probabilities into one for each class, by the second method of Wu, Lin and Weng,
// "Probability estimates for multi-class classification by pairwise coupling", JMLR 5 (2004).
// It minimises pᵀQp = Σ (r_ba·p_a − r_ab·p_b)² over the pairs, with Σp = 1. It belongs to one goroutine.
type Coupler struct {
	platt []Curve
	pairs [][2]int
	q     [][]float64
	qp    []float64
}

// NewCoupler takes a curve for each of the pairs of classes.
func NewCoupler(platt []Curve, pairs [][2]int, classes int) *Coupler {
	q := slices.Collect(slices.Chunk(make([]float64, classes*classes), classes))
	return &Coupler{platt, pairs, q, make([]float64, classes)}
}

// Probabilities fills p from the pairs' decision values, which lie a step apart in f.
func (c *Coupler) Probabilities(f []float64, step int, p []float64) {
	later := func(pair int) float64 {
		return min(max(c.platt[pair].At(f[pair*step]), leastProbability), 1-leastProbability)
	}
	if len(p) == 2 {
		p[0], p[1] = 1-later(0), later(0)
		return
	}
	for class := range p {
		c.q[class][class] = 0
	}
	for pair, classes := range c.pairs {
		a, b, r := classes[0], classes[1], later(pair)
		c.q[a][a] += r * r
		c.q[b][b] += (1 - r) * (1 - r)
		c.q[a][b], c.q[b][a] = -r*(1-r), -r*(1-r)
	}
	for class := range p {
		p[class] = 1 / float64(len(p))
	}
	for round := 0; round < max(100, len(p)) && !c.settled(p); round++ {
		for class := range p {
			move := (floats.Dot(p, c.qp) - c.qp[class]) / c.q[class][class]
			p[class] += move
			floats.AddScaled(c.qp, move, c.q[class])
			floats.Scale(1/(1+move), p)
			floats.Scale(1/(1+move), c.qp)
		}
	}
}

// settled works out Qp afresh. At the minimum, all its entries are equal.
func (c *Coupler) settled(p []float64) bool {
	for class, row := range c.q {
		c.qp[class] = floats.Dot(row, p)
	}
	level := floats.Dot(p, c.qp)
	return max(floats.Max(c.qp)-level, level-floats.Min(c.qp)) < 0.005/float64(len(p))
}
