package vec

import "gonum.org/v1/gonum/floats"

// Run is Lanes values.
type Run = [Lanes]float64

// Block is Lanes columns of Lanes values, in a larger matrix. Each column starts Stride after the last.
type Block struct {
	Values []float64
	Stride int
}

// Column returns column j.
func (b Block) Column(j int) *Run { return (*Run)(b.Values[j*b.Stride:]) }

// Times sets out to the product Bv.
func (b Block) Times(v, out *Run) {
	_ = b.Column(Lanes - 1) // the assembly checks no bounds
	blockTimes(b, v, out)
}

func blockTimesGo(b Block, v, out *Run) {
	clear(out[:])
	for j, weight := range v {
		floats.AddScaled(out[:], weight, b.Column(j)[:])
	}
}

// Subtract takes xpᵀ + yqᵀ from B.
func (b Block) Subtract(x, p, y, q *Run) {
	_ = b.Column(Lanes - 1)
	blockSubtract(b, x, p, y, q)
}

func blockSubtractGo(b Block, x, p, y, q *Run) {
	for j := range Lanes {
		column := b.Column(j)
		for i := range column {
			column[i] -= p[j]*x[i] + q[j]*y[i]
		}
	}
}

// Reflect takes xpᵀ from B, and then multiplies it by I − τyyᵀ, in one pass.
func (b Block) Reflect(x, p, y *Run, tau float64) {
	_ = b.Column(Lanes - 1)
	blockReflect(b, x, p, y, tau)
}

func blockReflectGo(b Block, x, p, y *Run, tau float64) {
	for j := range Lanes {
		column := b.Column(j)[:]
		floats.AddScaled(column, -p[j], x[:])
		floats.AddScaled(column, -tau*floats.Dot(column, y[:]), y[:])
	}
}

// SymmetricRow does one row's share of a product with a symmetric matrix in a single pass: p += ui·a, returning a·u.
func SymmetricRow(a, u, p []float64, ui float64) float64 {
	return symmetricRow(a, u[:len(a)], p[:len(a)], ui)
}

func symmetricRowGo(a, u, p []float64, ui float64) (dot float64) {
	u, p = u[:len(a)], p[:len(a)]
	for j, x := range a {
		p[j] += ui * x
		dot += x * u[j]
	}
	return dot
}
