// Package inverted finds the sums over the coordinates that one sparse point shares with each of many.
// It lists the many by coordinate, so the work follows the shared non-zeros alone.
package inverted

import (
	"slices"

	"kernellab/datasets"
	"kernellab/engine/internal/vec"
)

// Index holds some sparse points by coordinate. Goroutines may share it.
//
// Its methods take a point and a range of the indexed points, which starts at from and is as long as out.
// Each sum runs in the order of the coordinates, so it is the same whichever of two points is indexed.
type Index struct {
	size   int
	slots  map[int32]int32 // nil where each coordinate is its own slot
	starts []int32         // of each slot's list in places and values
	places []int32         // rising within a list
	values []float64
	full   map[int32][]float64 // the most common slots again, with their zeros
}

// commonShare says from where a vector loop over every point is faster than a list: one point in so many has the coordinate.
const commonShare = 6

// Direct reports whether a table with a place for every coordinate is small beside so many non-zeros.
func Direct(dim, nonZeros int) bool { return dim <= max(4*nonZeros, 1<<16) }

// New indexes the given rows of x, and numbers them from zero.
func New(x datasets.Sparse, rows []int) *Index {
	total := 0
	for _, i := range rows {
		total += x.Starts[i+1] - x.Starts[i]
	}
	index := &Index{size: len(rows), places: make([]int32, total), values: make([]float64, total)}
	slots := x.Dim
	if !Direct(x.Dim, total) {
		index.slots = numberUsed(x, rows)
		slots = len(index.slots)
	}
	// A counting sort. Filling a list moves its start one place down, to where it belongs.
	next := make([]int32, slots+2)
	for _, i := range rows {
		indices, _ := x.Row(i)
		for _, j := range indices {
			next[index.slot(j)+2]++
		}
	}
	for slot := range slots {
		next[slot+2] += next[slot+1]
	}
	for place, i := range rows {
		indices, values := x.Row(i)
		for k, j := range indices {
			at := &next[index.slot(j)+1]
			index.places[*at], index.values[*at] = int32(place), values[k]
			*at++
		}
	}
	index.starts = next[:slots+1]
	index.writeCommonInFull()
	return index
}

// writeCommonInFull takes the longest lists first, and no more memory than the values have.
func (index *Index) writeCommonInFull() {
	length := func(slot int32) int { return int(index.starts[slot+1] - index.starts[slot]) }
	var common []int32
	for slot := range int32(len(index.starts) - 1) {
		if length(slot)*commonShare > index.size {
			common = append(common, slot)
		}
	}
	slices.SortFunc(common, func(a, b int32) int { return length(b) - length(a) })
	index.full = map[int32][]float64{}
	for _, slot := range common[:min(len(common), len(index.values)/max(index.size, 1))] {
		full := make([]float64, index.size)
		for at := index.starts[slot]; at < index.starts[slot+1]; at++ {
			full[index.places[at]] = index.values[at]
		}
		index.full[slot] = full
	}
}

func numberUsed(x datasets.Sparse, rows []int) map[int32]int32 {
	slots := map[int32]int32{}
	for _, i := range rows {
		indices, _ := x.Row(i)
		for _, j := range indices {
			if _, known := slots[j]; !known {
				slots[j] = int32(len(slots))
			}
		}
	}
	return slots
}

// slot is −1 for a coordinate that no point has.
func (index *Index) slot(coordinate int32) int32 {
	if index.slots == nil {
		return coordinate
	}
	if slot, known := index.slots[coordinate]; known {
		return slot
	}
	return -1
}

// list returns the points in a range that have a coordinate, and their values there.
func (index *Index) list(coordinate int32, from, count int) ([]int32, []float64) {
	slot := int(index.slot(coordinate))
	if slot < 0 || slot+1 >= len(index.starts) {
		return nil, nil
	}
	begin, end := index.starts[slot], index.starts[slot+1]
	places, values := index.places[begin:end], index.values[begin:end]
	if count == index.size {
		return places, values
	}
	first, _ := slices.BinarySearch(places, int32(from))
	length, _ := slices.BinarySearch(places[first:], int32(from+count))
	return places[first:][:length], values[first:][:length]
}

// AddProducts adds scale·x·z to out.
func (index *Index) AddProducts(indices []int32, x []float64, scale float64, from int, out []float64) {
	for k, j := range indices {
		places, z := index.list(j, from, len(out))
		if len(places)*commonShare >= len(out) {
			if full, common := index.full[index.slot(j)]; common {
				vec.AddScaled(out, full[from:], scale*x[k])
				continue
			}
		}
		addAt(out, places, z, from, scale*x[k])
	}
}

// addAt is a function of its own so that its variables stay in registers.
//
//go:noinline
func addAt(out []float64, places []int32, z []float64, from int, weight float64) {
	z = z[:len(places)]
	for at, place := range places {
		out[int(place)-from] += float64(weight * z[at]) // rounded as vec.AddScaled rounds
	}
}

// AddEach adds f(xⱼ, zⱼ) to out for each shared coordinate j.
func (index *Index) AddEach(indices []int32, x []float64, from int, out []float64, f func(x, z float64) float64) {
	for k, j := range indices {
		places, z := index.list(j, from, len(out))
		for at, place := range places {
			out[int(place)-from] += f(x[k], z[at])
		}
	}
}
