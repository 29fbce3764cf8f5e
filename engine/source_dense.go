package engine

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kernellab/datasets"
	"kernellab/engine/internal/primal"
	"kernellab/engine/internal/vec"
)

// densePoints is the kind of data whose every coordinate is stored.
type densePoints struct{ datasets.Points }

func (p densePoints) dim() int { return p.Dim }

func (p densePoints) check() error {
	if p.Dim < 0 || p.Len()*p.Dim != len(p.Values) {
		return fmt.Errorf("%d values do not make whole points of %d coordinates", len(p.Values), p.Dim)
	}
	if at := firstNotFinite(p.Values); at >= 0 {
		return fmt.Errorf("a point has a coordinate that is not finite: row %d, column %d is %g", at/p.Dim+1, at%p.Dim+1, p.Values[at])
	}
	return nil
}

func (p densePoints) moments() (mean, variance float64) { return stat.PopMeanVariance(p.Values, nil) }

func (p densePoints) gram(ctx context.Context, k Kernel, z objects) (gramSource, error) {
	if sparse, ok := z.(sparsePoints); ok && sparse.Dim == p.Dim {
		x, err := sparse.alike(p)
		if err != nil {
			return nil, err
		}
		return x.gram(ctx, k, z)
	}
	other, ok := z.(densePoints)
	if !ok || other.Dim != p.Dim {
		return nil, errOtherPoints(p, z)
	}
	k, p.Points, other.Points = asRBF(k, p.Points, other.Points)
	shape := gramShape{bounded: k.bounded(), symmetric: k.symmetric(), linear: k.linear()}
	k = k.computable()
	way, coordinates := fastestWay(k, p.Points)
	shape.cost = k.root.cost(coordinates)
	return &denseSource{kernel: k, traits: shape, way: way, x: p.Points, z: other.Points}, nil
}

func (p densePoints) describe(i int) string {
	var words []string
	for _, v := range p.Row(i)[:min(p.Dim, 3)] {
		words = append(words, exact(significant(v, 4)))
	}
	if p.Dim > len(words) {
		words = append(words, "…")
	}
	return "(" + strings.Join(words, ", ") + ")"
}

func (p densePoints) index(one objects) int {
	if wanted, ok := one.(densePoints); ok {
		for i := range p.Len() {
			if slices.Equal(p.Row(i), wanted.Values) {
				return i
			}
		}
	}
	return -1
}

// weightVector sums about the first point, because a near origin keeps the digits of points far from zero.
func (p densePoints) weightVector(coef []float64) []float64 {
	w, offset, origin := make([]float64, p.Dim), make([]float64, p.Dim), p.Row(0)
	for i, c := range coef {
		if c != 0 {
			floats.AddScaled(w, c, floats.SubTo(offset, p.Row(i), origin))
		}
	}
	// An SVM's coefficients sum to zero, and what rounding leaves of that is no part of its w.
	if sum := floats.Sum(coef); math.Abs(sum) > 1e-11*floats.Norm(coef, 1) {
		floats.AddScaled(w, sum, origin)
	}
	return w
}

func (p densePoints) products(weights []float64) func(first int, out []float64) {
	var tile []float64
	return func(first int, out []float64) {
		tile = packTile(tile, p.Points, first)
		vec.Down(weights, tile).Measure(vec.AddDot, out)
	}
}

func packTile(dst []float64, x datasets.Points, first int) []float64 {
	return vec.Pack(dst, x.Values[first*x.Dim:min(first+vec.Lanes, x.Len())*x.Dim], x.Dim)
}

// denseSource is the Gram source of dense points.
type denseSource struct {
	kernel Kernel
	traits gramShape // without the size
	x, z   datasets.Points
	picked []int // the rows of z that are the columns; nil for all

	pack  sync.Once
	tiles []float64    // all the columns, once a whole row has been read
	whole *denseSource // unless it is nil, a source with all of z as its columns, whose tiles and norms serve here too

	way      denseWay
	products productIndex
}

func (s *denseSource) shape() gramShape {
	shape := s.traits
	shape.rows, shape.columns = s.x.Len(), s.z.Len()
	if s.picked != nil {
		shape.columns = len(s.picked)
	}
	return shape
}

func (s *denseSource) subset(rows []int, spent gramSource) gramSource {
	part := s.withRows(rows, spent)
	part.z = part.x
	return part
}

func (s *denseSource) cross(rows, columns []int, spent gramSource) gramSource {
	part := s.withRows(rows, spent)
	part.picked = columns
	if s.picked == nil {
		part.whole = s
	}
	return part
}

func (s *denseSource) withRows(rows []int, spent gramSource) *denseSource {
	part := &denseSource{kernel: s.kernel, traits: s.traits, way: s.way, z: s.z}
	var values []float64
	if old, ok := spent.(*denseSource); ok {
		values, part.tiles = old.x.Values[:0], old.tiles
		part.products.rows = old.products.rows
	}
	values = slices.Grow(values, len(rows)*s.x.Dim)
	for _, i := range rows {
		values = append(values, s.x.Row(i)...)
	}
	part.x = datasets.Points{Dim: s.x.Dim, Values: values}
	return part
}

func (s *denseSource) diagonal(dst []float64) error {
	if root := s.kernel.root; root.kind == familyTerm && root.family.measure != vec.Dot {
		clear(dst) // every point is at distance zero from itself
		root.family.finish(dst, root.params)
		return nil
	}
	reader := newReader(s)
	for first := 0; first < s.x.Len(); first += vec.Lanes {
		count := min(vec.Lanes, s.x.Len()-first)
		block, err := reader.block(first, count, first)
		if err != nil {
			return err
		}
		for lane := range vec.Lanes {
			dst[first+lane] = block[min(lane, count-1)*vec.Lanes+lane]
		}
	}
	return nil
}

func (s *denseSource) fault(i, j int, value float64) error {
	if s.picked != nil {
		j = s.picked[j]
	}
	return &valueError{kernel: s.kernel, x: densePoints{s.x.Select([]int{i})}, z: densePoints{s.z.Select([]int{j})}, value: value}
}

func (s *denseSource) reader() gramReader {
	if s.way != byCoordinates {
		return newProductReader(s)
	}
	return new(s.denseReader())
}

func (s *denseSource) denseReader() denseReader {
	return denseReader{source: s, evaluator: evaluator{kernel: s.kernel}, tileAt: -1}
}

type denseReader struct {
	source    *denseSource
	evaluator evaluator
	tile      []float64
	tileAt    int
}

func (s *denseSource) allTiles() []float64 {
	s.pack.Do(func() {
		z := s.z
		if s.picked != nil {
			z = z.Select(s.picked)
		}
		s.tiles = vec.Pack(s.tiles, z.Values, z.Dim)
	})
	return s.tiles
}

func (r *denseReader) row(i, first int, dst []float64) {
	s := r.source
	r.evaluator.values(vec.Across(s.x.Row(i), s.allTiles()[first*s.x.Dim:][:len(dst)*s.x.Dim]), dst)
}

// load makes r.tile the tile of columns at first.
func (r *denseReader) load(first int) {
	s := r.source
	switch {
	case first == r.tileAt:
	case s.whole != nil && s.picked == nil && s.traits.costly():
		r.tile = s.whole.allTiles()[first*s.z.Dim:][:vec.Lanes*s.z.Dim]
	case s.picked == nil:
		r.tile = packTile(r.tile, s.z, first)
	default:
		r.tile = vec.PackRows(r.tile, s.z.Values, s.z.Dim, s.picked[first:min(first+vec.Lanes, len(s.picked))])
	}
	r.tileAt = first
}

func (r *denseReader) block(i, first int, dst []float64) {
	s := r.source
	r.load(first)
	r.evaluator.values(vec.Down(s.x.Values[i*s.x.Dim:][:len(dst)/vec.Lanes*s.x.Dim], r.tile), dst)
}

func (s *denseSource) combine(rows []int, coef []float64, columns []int) gramSource {
	w := datasets.Points{Dim: s.x.Dim, Values: make([]float64, s.x.Dim)}
	for at, i := range rows {
		floats.AddScaled(w.Values, coef[at], s.x.Row(i))
	}
	return &denseSource{kernel: s.kernel, traits: s.traits, x: w, z: s.z, picked: columns}
}

func (s *denseSource) centre() func(i int) float64 {
	mean := meanPoint(s.x)
	for i := range s.x.Len() {
		floats.Sub(s.x.Row(i), mean)
	}
	return func(i int) float64 { return floats.Dot(s.x.Row(i), mean) }
}

func meanPoint(x datasets.Points) []float64 {
	mean := make([]float64, x.Dim)
	for i := range x.Len() {
		floats.AddScaled(mean, 1/float64(x.Len()), x.Row(i))
	}
	return mean
}

// primalLimit is the dimension up to which Newton's method, at D² a point, beats SMO on a linear problem.
const primalLimit = 256

func (s *denseSource) solveHinge(ctx context.Context, y, c []float64, tolerance float64, beta []float64) error {
	if s.x.Dim > min(primalLimit, s.x.Len()) {
		return nil
	}
	return primal.Solve(ctx, s.x.Values, y, c, tolerance, beta)
}

// smoSteps gives SMO about half of Newton's time, where the points are few for their dimension. It often needs far less there.
func (s *denseSource) smoSteps() int {
	const leastDim, mostPerCoordinate = 32, 16
	n, dim := s.x.Len(), s.x.Dim
	if dim < leastDim || dim > min(primalLimit, n) || n > mostPerCoordinate*dim {
		return 0
	}
	return dim * dim * (n + 10*dim) / (4 * n)
}
