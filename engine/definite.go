package engine

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"kernellab/advice"
	"kernellab/engine/internal/vec"
)

// DefiniteError says that K + λI is not positive definite, and why. Nothing is ever added to λ to hide that.
type DefiniteError struct {
	Kernel Kernel
	Lambda float64
	// Rounding is true if λ is lost in the rounding of K, and false if the kernel is not valid.
	Rounding bool
	// SafeLambda is a λ that rounding cannot undo.
	SafeLambda float64
}

func newDefiniteError(source gramSource, lambda float64) *DefiniteError {
	n := source.shape().rows
	diagonal := make([]float64, vec.Pad(n))
	_ = source.diagonal(diagonal) // these values have been checked as part of K
	rounding := marginFactor*epsilon*floats.Norm(diagonal[:n], 1) + float64(n)*roundingError(source)
	return &DefiniteError{Lambda: lambda, SafeLambda: significant(math.Pow(10, math.Ceil(math.Log10(rounding))), 1)}
}

// about names the kernel and settles the cause. Above the safe λ, only a negative eigenvalue of K can be to blame.
func (e *DefiniteError) about(k Kernel, verdict Verdict) *DefiniteError {
	_, proved := k.Proof()
	e.Kernel, e.Rounding = k, proved || e.Lambda < e.SafeLambda && verdict != Refuted
	return e
}

func (e *DefiniteError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the message, whose settings a front end can word.
func (e *DefiniteError) Unwrap() error {
	if e.Rounding {
		return advice.Newf("K + λI is not positive definite because of rounding: λ = %g is too small beside the values of %s, so try %s",
			e.Lambda, e.Kernel, advice.Setting{Name: lambdaName, Value: exact(e.SafeLambda)})
	}
	return advice.Newf("K + λI is not positive definite because %s is not a valid kernel: K has an eigenvalue below −λ = −%g, "+
		"so choose another kernel or raise %s",
		e.Kernel, e.Lambda, advice.Setting{Name: lambdaName})
}
