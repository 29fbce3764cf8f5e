package formula

import (
	"math"

	"kernellab/engine/internal/bigfloat"
)

type number = bigfloat.Float

// term is a part of a formula with many bits. Inside a sum, d is the coordinate.
type term func(x, z []float64, d int) number

// Precise returns e as a function with many bits, or nil if it has a name without a formula.
// Coordinates and numbers count exactly as float64 holds them.
func (e *Expr) Precise() func(x, z []float64) bigfloat.Float {
	f := e.precise()
	if f == nil {
		return nil
	}
	return func(x, z []float64) number { return f(x, z, 0) }
}

func (e *Expr) precise() term {
	args := make([]term, len(e.Args))
	for i, arg := range e.Args {
		args[i] = arg.precise()
		if args[i] == nil {
			return nil
		}
	}
	f := e.preciseLeaf()
	if len(args) > 0 {
		f = e.preciseOperation(args)
	}
	if _, constant := e.constant(); constant {
		return always(f(nil, nil, 0))
	}
	return f
}

func always(v number) term { return func([]float64, []float64, int) number { return v } }

func (e *Expr) preciseLeaf() term {
	switch index, coordinate := Coordinate(e.Name); {
	case e.isNumber():
		return always(bigfloat.From(e.Number))
	case coordinate && e.Name[0] == 'x':
		return func(x, _ []float64, _ int) number { return bigfloat.From(x[index]) }
	case coordinate:
		return func(_, z []float64, _ int) number { return bigfloat.From(z[index]) }
	case e.Units != nil:
		return func(x, z []float64, d int) number { return gap(x, z, d).Mul(bigfloat.From(e.Units[d])) }
	}
	dist2 := summed(func(x, z []float64, d int) number {
		difference := gap(x, z, d)
		return difference.Mul(difference)
	})
	return map[string]term{
		"pi":      always(bigfloat.Pi()),
		"gap":     gap,
		"dot":     summed(func(x, z []float64, d int) number { return bigfloat.From(x[d]).Mul(bigfloat.From(z[d])) }),
		"l1":      summed(func(x, z []float64, d int) number { return gap(x, z, d).Abs() }),
		"dist2":   dist2,
		"lengths": lengths,
		"angle":   angle,
		"dist":    func(x, z []float64, d int) number { return dist2(x, z, d).Sqrt() },
	}[e.Name]
}

func gap(x, z []float64, d int) number { return bigfloat.From(x[d]).Add(bigfloat.From(-z[d])) }

// summed skips the coordinates that both points lack. No definition gets anything from those.
func summed(f term) term {
	return func(x, z []float64, _ int) (sum number) {
		for d := range x {
			if x[d] != 0 || z[d] != 0 {
				sum = sum.Add(f(x, z, d))
			}
		}
		return sum
	}
}

func (e *Expr) preciseOperation(args []term) term {
	if e.Name == "sum" {
		return summed(args[0])
	}
	unaries := map[string]func(number) number{
		"neg": number.Neg, "exp": number.Exp, "log": number.Log, "sqrt": number.Sqrt,
		"abs": number.Abs, "sin": number.Sin, "cos": number.Cos, "tanh": number.Tanh,
	}
	if op := unaries[e.operation()]; op != nil {
		return func(x, z []float64, d int) number { return op(args[0](x, z, d)) }
	}
	binaries := map[string]func(number, number) number{
		"+": number.Add, "-": number.Sub, "*": number.Mul, "/": number.Div,
		"^": number.Pow, "min": number.Min, "max": number.Max,
	}
	op := binaries[e.operation()]
	if op == nil {
		return nil
	}
	// An exponent that is whole in float64, such as 0.1*20, has to stay so: the proofs rely on it.
	if v, ok := e.Args[1].constant(); ok && e.Op == "^" && v == math.Trunc(v) {
		args[1] = always(bigfloat.From(v))
	}
	return func(x, z []float64, d int) number { return op(args[0](x, z, d), args[1](x, z, d)) }
}
