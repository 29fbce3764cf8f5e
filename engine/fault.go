package engine

import (
	"errors"
	"fmt"
	"math"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine/internal/eigen"
)

// This file has the errors that lie with a kernel on some data, and not with the request.

var errOverflow = advice.Newf("the sum of kernel values overflows: %s", overflowRemedy())

func overflowRemedy() error {
	return advice.Newf("scale the data (%s) or lower the degree", advice.Setting{Name: "scale", Value: "standard"})
}

// valueError is a kernel value that is NaN or infinite.
type valueError struct {
	kernel Kernel
	x, z   objects // one row each
	value  float64
	where  string
}

func (e *valueError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the message, whose settings a front end can word.
func (e *valueError) Unwrap() error {
	problem, remedy := "is not a number", advice.Text("")
	if math.IsInf(e.value, 0) {
		problem = "is infinite"
	}
	if _, polynomial := e.kernel.root.series(identity); polynomial {
		problem, remedy = "overflows", advice.Newf(": %s", overflowRemedy())
	}
	return advice.Newf("%s %s for %sx = %s and z = %s%s", e.kernel, problem, e.where, e.x.describe(0), e.z.describe(0), remedy)
}

// asymmetryError refuses to fit a function that is not symmetric.
type asymmetryError struct {
	kernel Kernel
	Asymmetry
}

func (e *asymmetryError) Error() string {
	return fmt.Sprintf("%s is not symmetric, so it cannot be fitted: %s", e.kernel, e.Asymmetry)
}

// unsuitableError says why a kernel does not apply to some data.
type unsuitableError string

func (e unsuitableError) Error() string { return string(e) }

// isKernelFault reports whether another kernel might succeed where this error came up.
func isKernelFault(err error) bool {
	_, badValue := errors.AsType[*valueError](err)
	_, asymmetric := errors.AsType[*asymmetryError](err)
	_, unsuitable := errors.AsType[unsuitableError](err)
	_, indefinite := errors.AsType[*DefiniteError](err)
	return badValue || indefinite || unsuitable || asymmetric || errors.Is(err, errOverflow) || errors.Is(err, eigen.ErrOverflow)
}

// locate adds to a valueError the place of its pair in s. If s was selected from a larger set, rows are its rows there.
func locate(err error, s datasets.Set, rows []int) error {
	bad, ok := errors.AsType[*valueError](err)
	if !ok {
		return err
	}
	x, unknown := objectsOf(s.Data())
	if unknown != nil {
		return err
	}
	i, j := x.index(bad.x), x.index(bad.z)
	if i < 0 || j < 0 {
		return err
	}
	unit, first, second := "row", i+1, j+1
	if s.Lines != nil {
		unit, first, second = "line", s.Lines[i], s.Lines[j]
	} else if rows != nil {
		first, second = rows[i]+1, rows[j]+1
	}
	bad.where = fmt.Sprintf("%ss %d and %d, ", unit, first, second)
	if i == j {
		bad.where = fmt.Sprintf("%s %d with itself, ", unit, first)
	}
	return err
}

func unlabelled(data datasets.Data) datasets.Set { return datasets.Set{X: data} }
