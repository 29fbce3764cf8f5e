package engine

import (
	"fmt"

	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
)

// objects is what the engine needs to know about one kind of data.
type objects interface {
	datasets.Data
	// dim is the number of coordinates.
	dim() int
	// moments returns the mean and variance of all the coordinates together.
	moments() (mean, variance float64)
}

// objectsOf lists the kinds of data.
func objectsOf(data datasets.Data) (objects, error) {
	if points, ok := data.(datasets.Points); ok {
		return densePoints{points}, nil
	}
	return nil, fmt.Errorf("no kernel works on data of type %T", data)
}

type densePoints struct{ datasets.Points }

func (p densePoints) dim() int { return p.Dim }

func (p densePoints) moments() (mean, variance float64) { return stat.PopMeanVariance(p.Values, nil) }
