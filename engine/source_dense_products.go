package engine

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine/internal/vec"
)

// denseWay is how a dense source measures its pairs.
type denseWay uint8

const (
	byCoordinates denseWay = iota // any kernel, and distances from differences
	byProducts                    // distances from x·z, which takes half the operations
	byNonzeros                    // the same, and x·z from those of x's coordinates that are not zero
)

// fastestWay returns the way for k with x as the rows, and the coordinates that one pair then takes.
// It looks at every row, so that their order does not matter.
func fastestWay(k Kernel, x datasets.Points) (way denseWay, coordinates int) {
	const leastSparseDim, leastProductDim, mostShare = 32, 96, 0.25
	// The linear kernel moves the points to their mean, where no zeros are left.
	if x.Dim < leastSparseDim || x.Len() == 0 || k.linear() {
		return byCoordinates, x.Dim
	}
	leaves := k.root.leaves()
	if slices.ContainsFunc(leaves, needsCoordinates) {
		return byCoordinates, x.Dim
	}
	if count, few := fewNonzeros(x.Values, int(mostShare*float64(len(x.Values)))); few {
		return byNonzeros, count/x.Len() + 1
	}
	isDistance := func(t *term) bool { return t.measure() == vec.Dist2 }
	if x.Dim >= leastProductDim && slices.ContainsFunc(leaves, isDistance) && nearOrigin(x) {
		return byProducts, x.Dim
	}
	return byCoordinates, x.Dim
}

func needsCoordinates(t *term) bool {
	ownLoop := t.kind == familyTerm && (t.family.ownMeasure != nil || t.family.layers > 0)
	return t.kind == goTerm || t.kind == coordinateTerm || ownLoop || t.measure() == vec.L1
}

func fewNonzeros(values []float64, most int) (count int, few bool) {
	for part := range slices.Chunk(values, 1024) {
		for _, v := range part {
			count += boolToInt(v != 0)
		}
		if count > most {
			return count, false
		}
	}
	return count, true
}

func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

// nearOrigin reports whether the points spread enough, for their distance from the origin, that few distances cancel.
func nearOrigin(x datasets.Points) bool {
	const mostShare = 0.8
	mean := meanPoint(x)
	return floats.Dot(mean, mean) < mostShare*floats.Dot(x.Values, x.Values)/float64(x.Len())
}

// productIndex is what a dense source needs to work by products. Each part is made on first use.
type productIndex struct {
	index, square sync.Once
	rows          vec.Products
	squares       []float64 // ‖z‖² of all the columns
}

// allSquares returns ‖z‖² for whole tiles of columns.
func (s *denseSource) allSquares() []float64 {
	s.products.square.Do(func() {
		s.products.squares = make([]float64, vec.Pad(s.shape().columns))
		s.fillSquares(0, s.products.squares)
	})
	return s.products.squares
}

func (s *denseSource) fillSquares(first int, dst []float64) {
	last := s.shape().columns - 1
	for at := range dst {
		j := min(first+at, last)
		if s.picked != nil {
			j = s.picked[j]
		}
		if s.whole != nil {
			dst[at] = s.whole.allSquares()[j]
		} else {
			dst[at] = vec.Square(s.z.Row(j))
		}
	}
}

// productReader reads a dense source that works by products.
type productReader struct {
	denseReader
	squares [vec.Lanes]float64 // of the tile

	// The present run: several rows at one tile, or one row across several.
	i, first int
	across   bool
}

func newProductReader(s *denseSource) *productReader {
	s.products.index.Do(func() { s.products.rows.Index(s.x.Values, s.x.Dim, s.way == byNonzeros) })
	r := &productReader{denseReader: s.denseReader()}
	r.evaluator.leaves = r.measure
	return r
}

func (r *productReader) row(i, first int, dst []float64) {
	r.i, r.first, r.across = i, first, true
	for part := range slices.Chunk(dst, batch*vec.Lanes) {
		r.evaluator.term(r.source.kernel.root, vec.Pairs{}, part, 0)
		r.first += len(part)
	}
}

func (r *productReader) block(i, first int, dst []float64) {
	if first != r.tileAt {
		r.load(first)
		r.source.fillSquares(first, r.squares[:])
	}
	r.i, r.across = i, false
	r.evaluator.term(r.source.kernel.root, vec.Pairs{}, dst, 0)
}

func (r *productReader) measure(t *term, out []float64) {
	if !r.across {
		r.measureTile(t, r.tile, r.squares[:], out)
		return
	}
	tiles, squares := r.source.allTiles(), r.source.allSquares()
	for at := 0; at < len(out); at += vec.Lanes {
		r.measureTile(t, tiles[(r.first+at)*r.source.x.Dim:], squares[r.first+at:], out[at:at+vec.Lanes])
	}
}

func (r *productReader) measureTile(t *term, tile, squares, out []float64) {
	if t.measure() == vec.Dot {
		r.source.products.rows.Dot(r.i, tile, out)
	} else {
		r.source.products.rows.Dist2(r.i, tile, squares, out)
	}
}
