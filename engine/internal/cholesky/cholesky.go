// Package cholesky factorises a positive definite matrix as LLᵀ. Unlike gonum's, the
// work is vectorised, shared among the processors, and can be cancelled.
//
// L is stored in panels of vec.Lanes rows. A panel is a tile: its rows' entries in column 0,
// then in column 1, and so on. Nearly all the arithmetic is then products of rows with a tile.
package cholesky

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// ErrNotPositive is the error for a matrix that is not positive definite, as far as float64 can tell.
var ErrNotPositive = errors.New("the matrix is not positive definite")

const (
	lanes  = vec.Lanes
	square = lanes * lanes
	// depth is how much of a tile is used at once: little enough to stay in the first-level cache.
	depth = 64
	// smallestPivot is the share of its diagonal entry below which a pivot is only rounding.
	smallestPivot = 16 * 0x1p-52
	// Adding and subtracting flush turns an entry below 1e-140 into zero, and changes none above 1e-107.
	// The products of such entries would be subnormal, and stall the processor.
	flush = 1e-124
	// TilesAtOnce is how many tiles are worth passing to [Factor.Forward] together.
	TilesAtOnce = 16
)

// Factor is first a symmetric matrix, and after [Factor.Factorise] its L.
type Factor struct {
	n      int
	panels [][]float64
}

// Bytes returns the memory of a factor of order n, with room for TilesAtOnce tiles.
func Bytes(n int) int64 {
	padded := int64(vec.Pad(n))
	return 4*padded*(padded+lanes) + 8*padded*lanes*(TilesAtOnce+1)
}

// New returns a matrix of order n, whose panels the caller fills.
func New(n int) *Factor { return &Factor{n, make([][]float64, vec.Pad(n)/lanes)} }

// Panel makes and returns the panel of the rows from first, a multiple of vec.Lanes. The entry of row
// first+lane in column j is at j·Lanes + lane, for j below first + Lanes. Entries past the order are ignored.
func (f *Factor) Panel(first int) []float64 {
	f.panels[first/lanes] = make([]float64, (first+lanes)*lanes)
	return f.panels[first/lanes]
}

// Each shows every entry of the lower half to visit, which may change it.
func (f *Factor) Each(visit func(i, j int, entry *float64)) {
	for i := range f.n {
		for j := range i + 1 {
			visit(i, j, &f.column(i, j)[i%lanes])
		}
	}
}

// Factorise replaces A by the L of A + shift·I.
func (f *Factor) Factorise(ctx context.Context, shift float64) error {
	f.pad()
	s := f.newStep()
	for at, panel := range f.panels {
		s.load(panel)
		if !s.factoriseDiagonal(panel, shift, f.n) {
			return ErrNotPositive
		}
		if err := s.applyAll(ctx, f.panels[at+1:], func([]float64) int { return 0 }); err != nil {
			return err
		}
		done := float64(at+1) / float64(len(f.panels))
		sched.Report(ctx, done*done*(3-2*done))
	}
	return nil
}

// pad clears the spare rows of the last panel.
func (f *Factor) pad() {
	last, used := f.panels[len(f.panels)-1], (f.n-1)%lanes+1
	for j := range f.n {
		clear(last[j*lanes+used : (j+1)*lanes])
	}
	clear(last[f.n*lanes:])
}

// Forward replaces each tile B by L⁻¹B. A tile has vec.Pad(n) rows of vec.Lanes values, with zeros in the spare rows.
// A shorter one stands for the last rows of a tile that is zero above them.
func (f *Factor) Forward(ctx context.Context, tiles [][]float64) error {
	s, longest := f.newStep(), 0
	for _, tile := range tiles {
		longest = max(longest, len(tile)/square)
	}
	for _, panel := range f.panels[len(f.panels)-longest:] {
		s.load(panel)
		if err := s.applyAll(ctx, tiles, func(tile []float64) int { return vec.Pad(f.n) - len(tile)/lanes }); err != nil {
			return err
		}
	}
	return nil
}

// step is one panel of L, arranged for solving its rows of other tiles.
type step struct {
	first   int
	rows    []float64 // the panel's rows of −L, one after another
	stride  int
	inverse [lanes]float64 // of their diagonal entries
}

func (f *Factor) newStep() *step { return &step{rows: make([]float64, vec.Pad(f.n)*lanes)} }

func (s *step) load(panel []float64) {
	s.stride = len(panel) / lanes
	s.first = s.stride - lanes
	negatedRows(s.rows, panel)
	for c := range lanes {
		s.inverse[c] = 1 / panel[(s.first+c)*lanes+c]
	}
}

// negatedRows writes the negative of each lane of a tile to dst, one after another.
func negatedRows(dst, tile []float64) {
	length := len(tile) / lanes
	for begin := 0; begin < length; begin += lanes {
		block := (*[lanes * lanes]float64)(tile[begin*lanes:])
		for lane := range lanes {
			row := (*[lanes]float64)(dst[lane*length+begin:])
			for j := range row {
				row[j] = -block[j*lanes+lane]
			}
		}
	}
}

// addProducts adds to a square block the products of the first length columns of Lanes rows with a tile.
func addProducts(block, rows []float64, stride int, tile []float64, length int) {
	for j := 0; j < length; j += depth {
		vec.Pairs{Rows: rows[j:], Tiles: tile[j*lanes:], Dim: min(depth, length-j), Count: lanes, RowStep: stride}.Measure(vec.AddDot, block)
	}
}

// eliminate takes from row c of a block its share of the rows above it, and returns it.
func (s *step) eliminate(block []float64, c int) []float64 {
	row := block[c*lanes:][:lanes]
	if c > 0 {
		vec.Pairs{Rows: s.rows[c*s.stride+s.first:], Tiles: block, Dim: c, Count: 1}.Measure(vec.AddDot, row)
	}
	return row
}

func (s *step) divide(row []float64, c int) {
	floats.Scale(s.inverse[c], row)
	vec.Shift(row, row, flush)
	vec.Shift(row, row, -flush)
}

// substitute solves the first count rows of a block, from which the earlier blocks' share has been taken.
func (s *step) substitute(block []float64, count int) {
	for c := range count {
		s.divide(s.eliminate(block, c), c)
	}
}

// factoriseDiagonal finishes the step's own panel, and reports whether its pivots are positive.
func (s *step) factoriseDiagonal(panel []float64, shift float64, n int) bool {
	block := panel[s.first*lanes:]
	var diagonal [lanes]float64
	for c := range lanes {
		diagonal[c] = block[c*lanes+c] + shift
		if s.first+c >= n {
			diagonal[c] = 1
		}
		block[c*lanes+c] = diagonal[c]
	}
	addProducts(block, s.rows, s.stride, panel, s.first)
	for c := range lanes {
		column := s.eliminate(block, c)
		if !(column[c] > smallestPivot*math.Abs(diagonal[c])) {
			return false
		}
		root := math.Sqrt(column[c])
		s.inverse[c] = 1 / root
		s.divide(column, c)
		clear(column[:c])
		column[c] = root
		for lane, v := range column {
			s.rows[lane*s.stride+s.first+c] = -v
		}
	}
	return true
}

// applyAll solves the step's rows of each tile. start gives the row at which a tile begins.
func (s *step) applyAll(ctx context.Context, tiles [][]float64, start func(tile []float64) int) error {
	// A span is about two million multiplications.
	size := max(2000/(s.stride+lanes), 1)
	return sched.Parallel(ctx, (len(tiles)+size-1)/size, func(_ context.Context, span int) error {
		for _, tile := range tiles[span*size : min((span+1)*size, len(tiles))] {
			if from := start(tile); from <= s.first {
				block := tile[(s.first-from)*lanes:][:square]
				addProducts(block, s.rows[from:], s.stride, tile, s.first-from)
				s.substitute(block, lanes)
			}
		}
		return nil
	})
}

// SubtractProducts takes VᵀV from the matrix, before it is factorised. V has a tile for each panel.
// A tile may be shorter than the one before, as in [Factor.Forward].
func (f *Factor) SubtractProducts(ctx context.Context, v [][]float64) error {
	rows := make([]float64, len(v[0]))
	for j := range f.panels {
		negatedRows(rows, v[j])
		stride := len(v[j]) / lanes
		err := sched.Parallel(ctx, len(f.panels)-j, func(_ context.Context, below int) error {
			length := len(v[j+below]) / lanes
			addProducts(f.panels[j+below][j*square:], rows[stride-length:], stride, v[j+below], length)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
