package engine

import (
	"math"
)

// This file has the parameters that several named kernels share.

// gammaParam is γ with a default of 1, or worked out by fromData if that is given.
func gammaParam(fromData func(objects) float64) ParamSpec {
	spec := ParamSpec{
		Name: "gamma", Symbol: "γ", Short: "γ", Summary: "the kernel's gamma",
		Help:    "A larger γ makes an rbf narrower, so the fit can bend more. In any kernel, γ scales the input.",
		Default: 1, Log: true, Max: math.Inf(1),
		Steps: decades(-12, 6), Usual: decades(-4, 4),
		searched: func(s searchSpace) []float64 { return halfDecades(inverseVariance(s.data) / 100) },
	}
	if fromData != nil {
		spec.Default, spec.Auto, spec.fromData = 0, true, fromData
	}
	return spec
}

func coef0Param() ParamSpec {
	steps := []float64{-5, -3, -2, -1, -0.5, 0, 0.5, 1, 2, 3, 5, 10}
	return ParamSpec{
		Name: "coef0", Symbol: "c₀", Short: "c₀", Summary: "the kernel's constant term",
		Help:    "The constant added to γ x·z. In a polynomial it weights the lower powers; at zero they vanish.",
		Default: 1, Min: math.Inf(-1), Max: math.Inf(1),
		Steps: steps, Usual: steps,
	}
}

// lengthParam is a length scale, which a search tries around a typical value.
func lengthParam(typical func(objects) float64) ParamSpec {
	return ParamSpec{
		Name: "length", Symbol: "length", Short: "len", Summary: "the kernel's length scale",
		Help:    "How far similarity reaches. With a short length the function can turn quickly; with a long one it is smooth.",
		Default: 1, Log: true, Max: math.Inf(1),
		Steps: decades(-6, 9), Usual: decades(-2, 3),
		searched: func(s searchSpace) []float64 { return halfDecades(typical(s.data) / 100) },
	}
}

// widthSpelling gives γ as 1/γ.
func widthSpelling(label string) spelling {
	inverse := func(v float64) float64 { return 1 / v }
	return spelling{name: "width", label: label, toParam: inverse, toValue: inverse}
}

// inverseVariance is 1/(D · variance of all entries), or 1 where that variance is only rounding.
func inverseVariance(data objects) float64 {
	mean, variance := data.moments()
	gamma := 1 / (float64(data.dim()) * variance)
	if !(math.Sqrt(variance) > 1e-14*math.Abs(mean)) || !(gamma > 0) || math.IsInf(gamma, 0) {
		return 1
	}
	// Twelve digits hide the order of summation, and so the order of the rows.
	return significant(gamma, 12)
}
