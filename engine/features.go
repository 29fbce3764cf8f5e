package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"kernellab/advice"
	"kernellab/datasets"
)

// maxFeatures bounds the coordinates of an explicit map.
const maxFeatures = 250_000

// ErrNoFeatureMap is the error for a kernel whose map cannot be written out.
var ErrNoFeatureMap = errors.New("no explicit feature map")

// FeatureMap is the φ of a polynomial kernel, with k(x, z) = ⟨φ(x), φ(z)⟩. Its coordinates are
// monomials, weighted by the square roots of multinomial coefficients, in rising degree.
type FeatureMap struct {
	dim       int
	monomials []monomial // every one up to the degree, since each is built from a lower one
	kept      []int32    // those that φ has
	weights   []float64
}

// monomial is an earlier monomial times one coordinate, which is its last factor.
type monomial struct{ parent, coordinate int32 }

// NewFeatureMap builds the map of any proved kernel that is a polynomial in x·z, for points with
// dim coordinates. The limit is 250,000 monomials, counting those of lower degree.
func NewFeatureMap(k Kernel, dim int) (*FeatureMap, error) {
	if dim < 1 {
		return nil, fmt.Errorf("points need at least one coordinate, not %d", dim)
	}
	size := k.Dimension(dim)
	switch {
	case k.root == nil:
		return nil, errNoKernel
	case size.Infinite:
		return nil, fmt.Errorf("%w: the feature space of %s has infinitely many dimensions", ErrNoFeatureMap, k)
	case size.Finite == nil:
		return nil, fmt.Errorf("%w: %s is not a polynomial in x·z with non-negative coefficients", ErrNoFeatureMap, k)
	}
	series, _ := k.root.series(identity)
	present, _ := k.root.series(signOf)
	all := 1.0
	for p := 1; p < len(series); p++ {
		all *= float64(dim+p) / float64(p)
	}
	if math.Round(all) > maxFeatures {
		return nil, fmt.Errorf("%w: %s has %s coordinates at D = %d, and building stops at 250,000 monomials", ErrNoFeatureMap, k, size, dim)
	}

	// The expansion of (x·z)ᵖ holds each monomial of degree p as often as its factors can be ordered.
	f := &FeatureMap{dim: dim, monomials: []monomial{{}}}
	orders, repeats, first := []float64{1}, []int{0}, 0
	for degree, coefficient := range series {
		end := len(f.monomials)
		for i := first; i < end; i++ {
			if present[degree] != 0 {
				f.kept, f.weights = append(f.kept, int32(i)), append(f.weights, math.Sqrt(coefficient*orders[i]))
			}
			for c := f.monomials[i].coordinate; degree+1 < len(series) && int(c) < dim; c++ {
				repeat := 1
				if c == f.monomials[i].coordinate {
					repeat += repeats[i]
				}
				f.monomials = append(f.monomials, monomial{int32(i), c})
				orders, repeats = append(orders, orders[i]*float64(degree+1)/float64(repeat)), append(repeats, repeat)
			}
		}
		first = end
	}
	return f, nil
}

// Len returns the number of coordinates of φ.
func (f *FeatureMap) Len() int { return len(f.kept) }

// Term returns coordinate i of φ: a weight, and the coordinates of x that it multiplies, ascending and with repeats.
func (f *FeatureMap) Term(i int) (weight float64, factors []int) {
	for m := f.kept[i]; m != 0; m = f.monomials[m].parent {
		factors = append(factors, int(f.monomials[m].coordinate))
	}
	slices.Reverse(factors)
	return f.weights[i], factors
}

// Apply returns φ of each point.
func (f *FeatureMap) Apply(x datasets.Points) (datasets.Points, error) {
	if x.Dim != f.dim || f.dim == 0 {
		return datasets.Points{}, fmt.Errorf("the map takes %d coordinates, not %d", f.dim, x.Dim)
	}
	if err := (densePoints{x}).check(); err != nil {
		return datasets.Points{}, err
	}
	mapped := datasets.Points{Dim: f.Len(), Values: make([]float64, x.Len()*f.Len())}
	values := make([]float64, len(f.monomials))
	values[0] = 1
	for row := range x.Len() {
		point, out := x.Row(row), mapped.Row(row)
		for i, m := range f.monomials[1:] {
			values[i+1] = values[m.parent] * point[m.coordinate]
		}
		for i, m := range f.kept {
			out[i] = f.weights[i] * values[m]
		}
	}
	if at := firstNotFinite(mapped.Values); at >= 0 {
		return datasets.Points{}, advice.Newf("the feature map overflows for row %d: %s", at/mapped.Dim+1, overflowRemedy())
	}
	return mapped, nil
}
