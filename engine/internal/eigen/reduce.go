package eigen

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

const (
	// mostParts is fixed, so that the order of the sums, and with it the result, is the same on any computer.
	mostParts = 4
	// chunk is how many columns a part takes in all its panels at once. Their reflections stay in the second-level cache.
	chunk = 8 * lanes
)

// Banded is a symmetric matrix as scale·QBQᵀ, with Q orthogonal and B a band.
type Banded struct {
	// Each panel holds the reflections I − VTVᵀ that cleared it: V, a row after another, and then T.
	a     Lower
	band  band
	scale float64
}

// ToBand overwrites a, whose entries must be finite. It clears the panels from the last up.
func ToBand(ctx context.Context, a Lower) (*Banded, error) {
	b := &Banded{a: a, band: band{a.N, make([]float64, bandSize(a.N))}}
	if err := b.makeTiles(ctx); err != nil {
		return nil, err
	}
	last := vec.Pad(a.N) - lanes
	r := newReduction(a, last)
	for first := last; first >= 0; first -= lanes {
		if first < last {
			r.update(first, 0, first+lanes)
		}
		b.takeDiagonal(first)
		if first == 0 {
			break
		}
		r.clearPanel(first, b.band)
		if err := r.updateAndMultiply(ctx, first, first < last); err != nil {
			return nil, err
		}
		r.prepareUpdate(first)
		left := float64(first) / float64(last)
		sched.Report(ctx, 1-left*left*left)
	}
	return b, nil
}

// makeTiles turns each panel on its side: the entry of row first+lane in column j goes to j·lanes + lane.
// It divides by a power of two, which keeps squares in range and changes no digit.
func (b *Banded) makeTiles(ctx context.Context) error {
	largest := 0.0
	for _, v := range b.a.data {
		if size := math.Abs(v); size > largest {
			largest = size
		}
	}
	b.scale = math.Ldexp(1, min(max(math.Ilogb(largest), -1000), 1000))
	if largest == 0 {
		b.scale = 1
	}
	panels, inverse := vec.Pad(b.a.N)/lanes, 1/b.scale
	parts := partsFor(panels * lanes)
	return sched.Parallel(ctx, parts, func(ctx context.Context, part int) error {
		turned := make([]float64, panels*square)
		for first := part * lanes; first < b.a.N; first += parts * lanes {
			panel := b.a.panel(first)
			for at, v := range vec.Pack(turned, panel, first+lanes) {
				v *= inverse
				if math.Abs(v) < negligible {
					v = 0
				}
				panel[at] = v
			}
			for j := range lanes {
				for lane := range j {
					panel[(first+j)*lanes+lane] = panel[(first+lane)*lanes+j]
				}
			}
			if err := sched.Checkpoint(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

func partsFor(order int) int { return min(1+order/chunk, mostParts) }

// takeDiagonal moves a panel's block on the diagonal to the band.
func (b *Banded) takeDiagonal(first int) {
	block := b.a.panel(first)[first*lanes:]
	for j := range lanes {
		for i := j; i < lanes; i++ {
			b.band.set(first+i, first+j, block[j*lanes+i])
		}
	}
	clear(block)
}

// set keeps the upper half too, as far as a block on the diagonal reaches.
func (b band) set(i, j int, value float64) { *b.at(i, j), *b.at(j, i) = value, value }

// reduction is the work of ToBand. A panel's reflections change the matrix above it by −VWᵀ − WVᵀ, where W comes from AV.
// That change is put off until the next panel's AV has to read the matrix anyway.
// Each matrix here is lanes wide, and its turned form has each of its square blocks transposed.
type reduction struct {
	a            Lower
	vw, turnedWV []float64 // of the change that is put off: each row of V and W side by side, and the blocks of −W and −V in turn
	v, turnedV   []float64
	t            []float64
	products     [mostParts][]float64 // each part's share of AV, from the upper half of A
	turnedAV     []float64            // the share of the lower half
	column       []float64
	overlap      vec.Run
	blocks       [3][square]float64
}

func newReduction(a Lower, rows int) *reduction {
	matrix := func(width int) []float64 { return make([]float64, rows*width) }
	r := &reduction{
		a: a, vw: matrix(2 * lanes), turnedWV: matrix(2 * lanes),
		turnedV: matrix(lanes), turnedAV: matrix(lanes), column: matrix(1),
	}
	for part := range partsFor(rows) {
		r.products[part] = matrix(lanes)
	}
	return r
}

// addProduct adds to each row of out the product of a row of left with right. All three are lanes wide.
func addProduct(out, left, right []float64) { vec.Down(left, right[:square]).Measure(vec.AddDot, out) }

func turn(dst, block []float64) { vec.Pack(dst[:square], block[:square], lanes) }

// clearPanel moves to the band what reflections leave of the panel at first, and puts those in its place.
func (r *reduction) clearPanel(first int, b band) {
	r.v, r.t = r.a.panel(first)[:first*lanes], r.a.panel(first)[first*lanes:]
	for lane := lanes - 1; lane >= 0; lane-- {
		pivot := first - lanes + lane
		x, rows := r.column[:pivot+1], r.v[:(pivot+1)*lanes]
		for j := range x {
			x[j] = rows[j*lanes+lane]
		}
		length, tau := reflector(x, pivot)
		b.set(first+lane, pivot, length)
		for j := pivot + 1; j < first; j++ {
			b.set(first+lane, j, r.v[j*lanes+lane])
			r.v[j*lanes+lane] = 0
		}
		for j, v := range x {
			rows[j*lanes+lane] = v
		}
		// The later lanes hold the earlier reflections, and the others are still to be cleared.
		overlap := &r.overlap
		vec.Down(x, rows).Measure(vec.Dot, overlap[:])
		floats.Scale(-tau, overlap[:])
		for i := lane + 1; i < lanes; i++ {
			r.t[i*lanes+lane] = floats.Dot(r.t[i*lanes:][lane+1:i+1], overlap[lane+1:i+1])
		}
		r.t[lane*lanes+lane] = tau
		clear(overlap[lane:])
		vec.Down(x, overlap[:]).Measure(vec.AddDot, rows)
	}
	for at := 0; at < len(r.v); at += square {
		turn(r.turnedV[at:], r.v[at:])
	}
}

// update makes the change that was put off, in the columns from begin to end of the panel at first.
func (r *reduction) update(first, begin, end int) {
	rows, tile := r.vw[2*begin*lanes:2*end*lanes], r.turnedWV[2*first*lanes:][:2*square]
	vec.Down(rows, tile).Measure(vec.AddDot, r.a.panel(first)[begin*lanes:])
}

// updateAndMultiply finds AV for the matrix of that order, after any change that was put off.
func (r *reduction) updateAndMultiply(ctx context.Context, order int, putOff bool) error {
	parts := partsFor(order)
	clear(r.turnedAV[:order*lanes])
	return sched.Parallel(ctx, parts, func(ctx context.Context, part int) error {
		product := r.products[part][:order*lanes]
		clear(product)
		for begin := 0; begin < order; begin += chunk {
			for first := order - (part+1)*lanes; first >= begin; first -= parts * lanes {
				if err := sched.Checkpoint(ctx); err != nil {
					return err
				}
				panel, end := r.a.panel(first), min(begin+chunk, first+lanes)
				if putOff {
					r.update(first, begin, end)
				}
				addProduct(product[begin*lanes:], panel[begin*lanes:end*lanes], r.v[first*lanes:])
				for j := begin; j < min(end, first); j += lanes {
					addProduct(r.turnedAV[first*lanes:], r.turnedV[j*lanes:][:square], panel[j*lanes:])
				}
			}
		}
		return nil
	})
}

// prepareUpdate finds W = X − V(TᵀVᵀX)/2, for X = AVT.
func (r *reduction) prepareUpdate(order int) {
	clear(r.blocks[:])
	block, vx, half := &r.blocks[0], &r.blocks[1], &r.blocks[2]
	x := r.turnedAV // each block is replaced once it has been read
	for at := 0; at < order*lanes; at += square {
		turn(block[:], x[at:])
		for _, product := range r.products[:partsFor(order)] {
			vec.AddScaled(block[:], product[at:], 1)
		}
		vec.Down(block[:], r.t).Measure(vec.Dot, x[at:])
		addProduct(vx[:], r.turnedV[at:][:square], x[at:])
	}
	turn(block[:], r.t)
	floats.Scale(-0.5, block[:])
	addProduct(half[:], block[:], vx[:])
	for at := 0; at < order*lanes; at += square {
		v, w, turned := r.v[at:][:square], x[at:][:square], r.turnedWV[2*at:][:2*square]
		addProduct(w, v, half[:])
		for row := 0; row < square; row += lanes {
			copy(r.vw[2*(at+row):], v[row:][:lanes])
			copy(r.vw[2*(at+row)+lanes:], w[row:][:lanes])
		}
		turn(turned, w)
		copy(turned[square:], r.turnedV[at:])
		floats.Scale(-1, turned)
	}
}

// toBand multiplies z by Qᵀ.
func (b *Banded) toBand(z []float64) {
	for first := vec.Pad(b.a.N) - lanes; first > 0; first -= lanes {
		b.reflect(first, z, true)
	}
}

// fromBand multiplies z by Q.
func (b *Banded) fromBand(z []float64) {
	for first := lanes; first < b.a.N; first += lanes {
		b.reflect(first, z, false)
	}
}

// reflect multiplies z by the I − VTVᵀ of the panel at first, or by its transpose.
func (b *Banded) reflect(first int, z []float64, transposed bool) {
	v, t := b.a.panel(first)[:first*lanes], b.a.panel(first)[first*lanes:]
	var along, weights vec.Run
	vec.Down(z[:first], v).Measure(vec.Dot, along[:])
	if transposed {
		vec.Down(along[:], t).Measure(vec.Dot, weights[:])
	} else {
		for i := range weights {
			weights[i] = vec.Inner(along[:], t[i*lanes:])
		}
	}
	for j := range first {
		z[j] -= vec.Inner(weights[:], v[j*lanes:])
	}
}
