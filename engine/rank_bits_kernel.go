package engine

import (
	"fmt"
	"math"

	"kernellab/engine/internal/bigfloat"
)

// preciseFunc is a kernel, or a term of one, in high precision.
type preciseFunc func(x, z []float64) bigfloat.Float

// precise returns t as a function.
func (t *term) precise() (f preciseFunc, err error) {
	args := make([]preciseFunc, len(t.args))
	for i, arg := range t.args {
		if args[i], err = arg.precise(); err != nil {
			return nil, err
		}
	}
	switch t.kind {
	case numberTerm:
		f = preciseConstant(bigfloat.From(t.value))
		if t.is("pi") {
			f = preciseConstant(bigfloat.Pi())
		}
	case paramTerm:
		f = preciseConstant(bigfloat.From(t.params[0]))
	case familyTerm:
		f = preciseFamily(t.family, t.params)
	case measureTerm:
		f = preciseMeasure(t.name)
	case coordinateTerm:
		f = func(x, _ []float64) bigfloat.Float { return bigfloat.From(x[t.index]) }
		if t.is("z") {
			f = func(_, z []float64) bigfloat.Float { return bigfloat.From(z[t.index]) }
		}
	case operatorTerm, functionTerm:
		f = t.preciseOperation(args)
	}
	if f == nil {
		return nil, unsuitableError(fmt.Sprintf("%s has no formula, so it cannot be worked out with more digits", Kernel{t}))
	}
	if _, constant := t.constant(); constant {
		return preciseConstant(f(nil, nil)), nil
	}
	return f, nil
}

func preciseConstant(v bigfloat.Float) preciseFunc {
	return func(_, _ []float64) bigfloat.Float { return v }
}

// preciseFamily returns a named kernel, or nil if it has no formula on points. A polynomial needs no case.
func preciseFamily(f *family, params []float64) preciseFunc {
	if f.polynomial != nil {
		a, b, degree := f.polynomial(params)
		scale, shift := bigfloat.From(a), bigfloat.From(b)
		return func(x, z []float64) bigfloat.Float { return preciseDot(x, z).Mul(scale).Add(shift).WholePower(degree) }
	}
	param := func(name string) bigfloat.Float { return bigfloat.From(params[f.paramIndex(name)]) }
	switch f.name {
	case "rbf":
		rate := param("gamma").Neg()
		return func(x, z []float64) bigfloat.Float { return preciseDist2(x, z).Mul(rate).Exp() }
	case "laplace":
		rate := param("gamma").Neg()
		return func(x, z []float64) bigfloat.Float { return preciseL1(x, z).Mul(rate).Exp() }
	case "sigmoid":
		scale, shift := param("gamma"), param("coef0")
		return func(x, z []float64) bigfloat.Float { return preciseDot(x, z).Mul(scale).Add(shift).Tanh() }
	case "matern":
		return preciseMatern(params[f.paramIndex("nu")], param("length"))
	case "periodic":
		return precisePeriodic(param("period"), param("length"))
	}
	return nil
}

// preciseMatern is e^−r times 1, 1 + r or 1 + r + r²/3, with r = √(2ν)·‖x−z‖/length.
func preciseMatern(nu float64, length bigfloat.Float) preciseFunc {
	scale := bigfloat.From(2 * nu).Sqrt().Div(length)
	one := bigfloat.From(1)
	third := one.Div(bigfloat.From(3))
	return func(x, z []float64) bigfloat.Float {
		r, factor := preciseDist(x, z).Mul(scale), one
		if nu > 1 {
			factor = factor.Add(r)
		}
		if nu > 2 {
			factor = factor.Add(r.Mul(r).Mul(third))
		}
		return factor.Mul(r.Neg().Exp())
	}
}

// precisePeriodic is exp(−2 Σ sin²(π(x−z)/period) / length²).
func precisePeriodic(period, length bigfloat.Float) preciseFunc {
	frequency, rate := bigfloat.Pi().Div(period), bigfloat.From(-2).Div(length.Mul(length))
	return func(x, z []float64) (sum bigfloat.Float) {
		for d := range x {
			sine := preciseDifference(x[d], z[d]).Mul(frequency).Sin()
			sum = sum.Add(sine.Mul(sine))
		}
		return sum.Mul(rate).Exp()
	}
}

func preciseMeasure(name string) preciseFunc {
	return map[string]preciseFunc{"dot": preciseDot, "dist": preciseDist, "dist2": preciseDist2, "l1": preciseL1}[name]
}

func preciseDifference(a, b float64) bigfloat.Float { return bigfloat.From(a).Add(bigfloat.From(-b)) }

func preciseDot(x, z []float64) (sum bigfloat.Float) {
	for d := range x {
		if x[d] != 0 && z[d] != 0 {
			sum = sum.Add(bigfloat.From(x[d]).Mul(bigfloat.From(z[d])))
		}
	}
	return sum
}

func preciseDist2(x, z []float64) (sum bigfloat.Float) {
	for d := range x {
		if x[d] != z[d] {
			difference := preciseDifference(x[d], z[d])
			sum = sum.Add(difference.Mul(difference))
		}
	}
	return sum
}

func preciseDist(x, z []float64) bigfloat.Float { return preciseDist2(x, z).Sqrt() }

func preciseL1(x, z []float64) (sum bigfloat.Float) {
	for d := range x {
		if x[d] != z[d] {
			sum = sum.Add(preciseDifference(x[d], z[d]).Abs())
		}
	}
	return sum
}

// preciseOperation returns an operator or function applied to args, or nil if it is unknown.
func (t *term) preciseOperation(args []preciseFunc) preciseFunc {
	type number = bigfloat.Float
	unaries := map[string]func(number) number{
		"neg": number.Neg, "exp": number.Exp, "log": number.Log, "sqrt": number.Sqrt,
		"abs": number.Abs, "sin": number.Sin, "cos": number.Cos, "tanh": number.Tanh,
	}
	if op := unaries[t.name]; op != nil {
		return func(x, z []float64) number { return op(args[0](x, z)) }
	}
	binaries := map[string]func(number, number) number{
		"+": number.Add, "-": number.Sub, "*": number.Mul, "/": number.Div,
		"^": number.Pow, "min": number.Min, "max": number.Max,
	}
	op := binaries[t.name]
	if op == nil {
		return nil
	}
	// An exponent that is whole in float64, such as 0.1*20, has to stay so: the proofs rely on it.
	if v, ok := t.args[1].constant(); ok && t.is("^") && v == math.Trunc(v) {
		args[1] = preciseConstant(bigfloat.From(v))
	}
	return func(x, z []float64) number { return op(args[0](x, z), args[1](x, z)) }
}
