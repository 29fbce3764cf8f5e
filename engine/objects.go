package engine

import (
	"context"
	"errors"
	"fmt"

	"kernellab/datasets"
)

// objectsOf lists the kinds of data. Each is a file that implements objects and a gramSource.
func objectsOf(data datasets.Data) (objects, error) {
	switch data := data.(type) {
	case nil:
		return nil, errNoPoints
	case datasets.Points:
		return densePoints{data}, nil
	case datasets.Sparse:
		return sparsePoints{data}, nil
	case datasets.Texts:
		return textObjects{data}, nil
	case datasets.Matrix:
		return matrixObjects{data}, nil
	case measuredPoints:
		return data, nil
	}
	return nil, fmt.Errorf("no kernel works on data of type %T", data)
}

var errNoPoints = errors.New("there are no points")

func errOtherPoints(x, z objects) error {
	return fmt.Errorf("points of %d coordinates can be compared only with others of their kind, and these have %d", x.dim(), z.dim())
}

// objects is what the engine needs to know about one kind of data.
type objects interface {
	datasets.Data
	// check refuses values that are not finite. It reads all the data.
	check() error
	// dim is the number of coordinates, or zero.
	dim() int
	// moments returns the mean and variance of all the coordinates together.
	moments() (mean, variance float64)
	// gram returns the matrix of a resolved kernel between these objects and those of z.
	gram(ctx context.Context, k Kernel, z objects) (gramSource, error)
	// describe writes object i in a few characters, for a message.
	describe(i int) string
	// index returns the first row that equals the only row of one, or −1.
	index(one objects) int
}

// vectors is objects with coordinates, from which a linear model can predict by its weights.
type vectors interface {
	objects
	// weightVector returns Σ coef[i]·xᵢ.
	weightVector(coef []float64) []float64
	// products returns a function, for one goroutine, that adds w·x to out for the tile of objects
	// at first. weights holds one w after another, and out a tile for each.
	products(weights []float64) func(first int, out []float64)
}
