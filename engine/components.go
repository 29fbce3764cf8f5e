package engine

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine/internal/eigen"
	"kernellab/internal/base/sched"
)

// maxComponents keeps the small eigenvalue problem of each round, which cannot be cancelled, short.
const maxComponents = 50

// Components is kernel PCA: the directions of the feature space in which a sample varies most.
// Past the rank of the centred Gram matrix, eigenvalues and scores are zero.
type Components struct {
	Eigenvalues []float64       // μ of the centred Gram matrix, descending
	Scores      datasets.Points // √μ·v for unit eigenvectors v: a row for each point of the sample
	Share       float64         // of the sample's variance in the feature space that the components hold

	kernel  Kernel
	sample  datasets.Data
	coef    []float64 // a run of weights on the sample's kernel values for each component
	offsets []float64 // what moves each component's mean over the sample to zero
}

// NewComponents finds up to 50 leading components of x. It holds half of the Gram matrix in memory.
func NewComponents(ctx context.Context, k Kernel, x datasets.Data, count int) (*Components, error) {
	return leadingFunctions(ctx, k, x, count, true)
}

// NewEigenfunctions estimates the leading eigenfunctions of Mercer's theorem, k(x, z) = Σ λᵢψᵢ(x)ψᵢ(z), for the
// distribution that x comes from. It is like [NewComponents] with K left uncentred. Each λ is an eigenvalue μ divided
// by N, and Scores and Project give ψ(z) = √N/μ · Σ vᵢk(xᵢ, z), whose mean square on the sample is 1.
func NewEigenfunctions(ctx context.Context, k Kernel, x datasets.Data, count int) (*Components, error) {
	return leadingFunctions(ctx, k, x, count, false)
}

func leadingFunctions(ctx context.Context, k Kernel, x datasets.Data, count int, centre bool) (*Components, error) {
	if err := checkComponents(count); err != nil {
		return nil, err
	}
	known, err := k.accepts(x)
	if err == nil {
		err = known.check()
	}
	if err != nil {
		return nil, err
	}
	// In an order that follows the rows' content, nothing depends on the file's order: not even the signs.
	order := unlabelled(x).SortedRows()[0]
	c, err := sortedFunctions(ctx, k, x.Subset(order), count, centre)
	if err != nil {
		return nil, locate(err, unlabelled(x), nil)
	}
	places := make([]int, len(order))
	for place, row := range order {
		places[row] = place
	}
	c.Scores = c.Scores.Select(places)
	return c, nil
}

func sortedFunctions(ctx context.Context, k Kernel, x datasets.Data, count int, centre bool) (*Components, error) {
	k, source, err := newGramSource(ctx, k, x)
	if err != nil {
		return nil, err
	}
	release, err := sched.Reserve(ctx, eigen.Bytes(x.Len())+eigen.LeadingBytes(x.Len(), count)+source.shape().bytes, "the Gram matrix")
	if err != nil {
		return nil, err
	}
	defer release()
	if centre {
		source = centred(source)
	}
	gram, _, err := lowerGram(ctx, source)
	if err != nil {
		return nil, err
	}
	var means []float64
	if centre {
		means = gram.Centre()
	}
	values, vectors, err := eigen.Leading(ctx, x.Len(), count, gram.Multiply)
	if err != nil {
		return nil, err
	}
	c := &Components{Eigenvalues: values, kernel: k, sample: x, offsets: make([]float64, count)}
	c.setVectors(vectors, means)
	if held := floats.Sum(values); held > 0 {
		c.Share = held / max(gram.Trace(), held)
	}
	if centre && source.shape().linear {
		return c, c.useAxes(ctx)
	}
	return c, nil
}

// setVectors takes the unit eigenvectors, and the means of K's rows if it was centred.
func (c *Components) setVectors(vectors [][]float64, means []float64) {
	n := c.sample.Len()
	c.Scores = datasets.Points{Dim: len(vectors), Values: make([]float64, n*len(vectors))}
	for j, v := range vectors {
		value := c.Eigenvalues[j]
		if value == 0 {
			continue
		}
		length := math.Sqrt(float64(n)) // of the column of scores
		if means != nil {
			length = math.Sqrt(value)
			floats.AddConst(-floats.Sum(v)/float64(n), v)
		} else if j == 0 && floats.Sum(v) < 0 {
			floats.Scale(-1, v) // the first eigenfunction of a positive kernel has one sign
		}
		for i := range v {
			c.Scores.Row(i)[j] = length * v[i]
		}
		floats.Scale(length/value, v)
		if means != nil {
			c.offsets[j] = -floats.Dot(v, means)
		}
	}
	c.coef = slices.Concat(vectors...)
}

// useAxes makes linear components project on their axes, which keeps the digits of points far from the origin.
func (c *Components) useAxes(ctx context.Context) error {
	sample, count := c.sample, len(c.offsets)
	x, _ := objectsOf(sample)
	points, ok := x.(vectors)
	if !ok {
		return nil
	}
	axes, identity := datasets.Points{Dim: x.dim()}, make([]float64, count*count)
	sparse := datasets.Sparse{Dim: x.dim(), Starts: []int{0}}
	_, dense := x.(densePoints)
	for j := range count {
		identity[j*count+j] = 1
		axis := points.weightVector(c.coef[j*x.Len():][:x.Len()])
		if dense {
			axes.Values = append(axes.Values, axis...)
			continue
		}
		one := datasets.NewSparse(datasets.Points{Dim: x.dim(), Values: axis})
		sparse.Indices, sparse.Values = append(sparse.Indices, one.Indices...), append(sparse.Values, one.Values...)
		sparse.Starts = append(sparse.Starts, len(sparse.Values))
	}
	c.sample, c.coef = axes, identity
	if !dense {
		c.sample = sparse
	}
	clear(c.offsets)
	first, err := c.Project(ctx, sample.Subset([]int{0}))
	if err == nil {
		floats.SubTo(c.offsets, c.Scores.Row(0), first.Values)
	}
	return err
}

func checkComponents(count int) error {
	if count < 1 || count > maxComponents {
		return fmt.Errorf("the number of components must be from 1 to %d, not %d", maxComponents, count)
	}
	return nil
}

// Project returns the scores of any points. For the sample itself they are Scores.
func (c *Components) Project(ctx context.Context, x datasets.Data) (datasets.Points, error) {
	source, err := newCrossSource(ctx, c.kernel, c.sample, x)
	if err != nil {
		return datasets.Points{}, err
	}
	release, err := sched.ReserveIfBudgeted(ctx, 8*int64(x.Len())*int64(len(c.offsets))+source.shape().bytes, "the components")
	if err != nil {
		return datasets.Points{}, err
	}
	defer release()
	scores := datasets.Points{Dim: len(c.offsets), Values: make([]float64, x.Len()*len(c.offsets))}
	if err := multiplyRows(ctx, source, c.coef, scores.Values); err != nil {
		return datasets.Points{}, err
	}
	for i := range scores.Len() {
		floats.Add(scores.Row(i), c.offsets)
	}
	return scores, nil
}

// PrincipalAxes returns the count unit directions in which x varies most. Past its rank they are zero.
func PrincipalAxes(ctx context.Context, x datasets.Points, count int) ([][]float64, error) {
	if err := checkComponents(count); err != nil {
		return nil, err
	}
	if _, _, err := newGramSource(ctx, Linear(), x); err != nil {
		return nil, err
	}
	mean, offset := meanPoint(x), make([]float64, x.Dim)
	period := max(spanCost/(2*count*x.Dim+30), 1)
	_, axes, err := eigen.Leading(ctx, x.Dim, count, func(ctx context.Context, vectors, products [][]float64) error {
		for i := range x.Len() {
			if i%period == 0 {
				if err := sched.Checkpoint(ctx); err != nil {
					return err
				}
			}
			floats.SubTo(offset, x.Row(i), mean)
			for k, v := range vectors {
				floats.AddScaled(products[k], floats.Dot(offset, v), offset)
			}
		}
		return nil
	})
	return axes, err
}
