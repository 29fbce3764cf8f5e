package engine

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"kernellab/engine/internal/vec"
	"kernellab/internal/base/sched"
)

// side is one of the two lists of objects between which a Gram matrix lies.
type side int

const (
	rowSide side = iota
	columnSide
)

func (s side) other() side { return 1 - s }

// leaf gives the values of one term that looks at the objects themselves, before a named kernel's finish.
// Objects are numbered as in the whole data of their side.
type leaf interface {
	at(i, j int) float64
	// scanner prepares some objects of one side to meet many of the other.
	scanner(s side, members []int) scanner
}

// scanner sets out[k] to the value between members[from+k] and an object of the other side. Goroutines may share it.
type scanner func(other, from int, out []float64)

// pairLeaf is a leaf that gains nothing by preparing.
type pairLeaf func(i, j int) float64

func (f pairLeaf) at(i, j int) float64 { return f(i, j) }

func (f pairLeaf) scanner(s side, members []int) scanner {
	return func(other, from int, out []float64) {
		for k, member := range members[from:][:len(out)] {
			out[k] = f(inOrder(s, member, other))
		}
	}
}

// inOrder returns an object of side s and one of the other side as a row and a column.
func inOrder(s side, member, other int) (i, j int) {
	if s == rowSide {
		return member, other
	}
	return other, member
}

// leafKernel is a kernel with a leaf for each of its terms that need one.
type leafKernel struct {
	kernel  Kernel
	traits  gramShape // without the size
	objects [2]objects
	terms   []*term
	leaves  []leaf
}

// leafSource is the Gram source of every kind of data but dense points. Its parts copy no objects.
type leafSource struct {
	*leafKernel
	lists [2]*memberList
}

// panelSize is how many objects share a scanner.
// Their values stay in cache, and the lists of a sparse index are long enough to be read fast.
const panelSize = 3072

// memberList is the objects on one side of a matrix.
type memberList struct {
	members []int
	panels  []panel
}

// panel has a scanner for each leaf, made on first use.
type panel struct {
	once     sync.Once
	scanners []scanner
}

func newMemberList(members []int) *memberList {
	return &memberList{members, make([]panel, (len(members)+panelSize-1)/panelSize)}
}

func (l *memberList) pick(places []int) *memberList {
	members := make([]int, len(places))
	for k, at := range places {
		members[k] = l.members[at]
	}
	return newMemberList(members)
}

// newLeafSource returns the matrix of k between x and z. cost is the work of a leaf's value, in multiplications.
func newLeafSource(k Kernel, x, z objects, cost int, leafOf func(*term) (leaf, error)) (*leafSource, error) {
	shared := &leafKernel{kernel: k.computable(), objects: [2]objects{x, z}}
	shared.terms = shared.kernel.root.leaves()
	shared.traits = gramShape{cost: shared.kernel.root.cost(cost), bounded: k.bounded(), symmetric: k.symmetric(), byRows: true}
	for _, t := range shared.terms {
		l, err := leafOf(t)
		if err != nil {
			return nil, err
		}
		shared.leaves = append(shared.leaves, l)
	}
	all := func(n int) *memberList { return newMemberList(spreadRows(n, n)) }
	return &leafSource{shared, [2]*memberList{all(x.Len()), all(z.Len())}}, nil
}

func (s *leafSource) shape() gramShape {
	shape := s.traits
	shape.rows, shape.columns = len(s.lists[rowSide].members), len(s.lists[columnSide].members)
	return shape
}

func (s *leafSource) subset(rows []int, _ gramSource) gramSource { return s.square(rows) }

func (s *leafSource) square(rows []int) *leafSource {
	list := s.lists[rowSide].pick(rows)
	return &leafSource{s.leafKernel, [2]*memberList{list, newMemberList(list.members)}}
}

func (s *leafSource) cross(rows, columns []int, _ gramSource) gramSource {
	part := &leafSource{s.leafKernel, [2]*memberList{s.lists[rowSide].pick(rows), s.lists[columnSide]}}
	if columns != nil {
		part.lists[columnSide] = s.lists[columnSide].pick(columns)
	}
	return part
}

// pairValues writes k for up to panelSize pairs to whole tiles. pair gives a row and a column.
func (s *leafSource) pairValues(e *evaluator, count int, pair func(k int) (i, j int), out []float64) {
	e.leaves = func(t *term, out []float64) {
		l := s.leaves[slices.Index(s.terms, t)]
		for k := range count {
			i, j := pair(k)
			out[k] = l.at(s.lists[rowSide].members[i], s.lists[columnSide].members[j])
		}
		fill(out[count:], out[count-1])
	}
	e.term(s.kernel.root, vec.Pairs{}, out, 0)
}

func (s *leafSource) diagonal(dst []float64) error {
	n, e := len(s.lists[rowSide].members), &evaluator{kernel: s.kernel}
	for first := 0; first < n; first += panelSize {
		count := min(panelSize, n-first)
		s.pairValues(e, count, func(k int) (int, int) { return first + k, first + k }, dst[first:][:vec.Pad(count)])
	}
	if at := firstNotFinite(dst[:n]); at >= 0 {
		return s.fault(at, at, dst[at])
	}
	return nil
}

func (s *leafSource) fault(i, j int, value float64) error {
	one := func(of side, at int) objects {
		x, _ := objectsOf(s.objects[of].Subset(s.lists[of].members[at : at+1]))
		return x
	}
	return &valueError{kernel: s.kernel, x: one(rowSide, i), z: one(columnSide, j), value: value}
}

// roundingError is as for dense points, and adds what the objects themselves have lost.
func (s *leafSource) roundingError() (largest float64) {
	rows := spreadRows(len(s.lists[rowSide].members), vec.Lanes)
	count := len(rows) * len(rows)
	pair := func(k int) (int, int) { return rows[k/len(rows)], rows[k%len(rows)] }
	plain, moved := make([]float64, vec.Pad(count)), make([]float64, vec.Pad(count))
	s.pairValues(&evaluator{kernel: s.kernel}, count, pair, plain)
	s.pairValues(&evaluator{kernel: s.kernel, noise: rand.New(rand.NewPCG(1, 1))}, count, pair, moved)
	for i, v := range plain {
		if difference := math.Abs(v - moved[i]); finite(difference) {
			largest = max(largest, difference)
		}
	}
	if rounded, ok := s.objects[rowSide].(roundingSource); ok {
		largest += rounded.roundingError()
	}
	return largest
}

func (s *leafSource) reader() gramReader {
	r := &leafReader{source: s, evaluator: evaluator{kernel: s.kernel}}
	r.evaluator.leaves = r.scan
	return r
}

// leafReader works out the values between one object and a run of those on the other side, a panel at a time.
type leafReader struct {
	source    *leafSource
	evaluator evaluator
	column    []float64
	work      int // since the last chance to give way

	// The present run.
	scanners           []scanner
	other, from, count int
}

// run writes count values, which lie in one panel of side s, to whole tiles.
func (r *leafReader) run(s side, first, count, other int, dst []float64) {
	list := r.source.lists[s]
	p := &list.panels[first/panelSize]
	r.from, r.count, r.other = first%panelSize, count, r.source.lists[s.other()].members[other]
	p.once.Do(func() {
		members := list.members[first-r.from:]
		for _, l := range r.source.leaves {
			p.scanners = append(p.scanners, l.scanner(s, members[:min(panelSize, len(members))]))
		}
	})
	r.scanners = p.scanners
	r.evaluator.term(r.source.kernel.root, vec.Pairs{}, dst[:vec.Pad(count)], 0)
}

func (r *leafReader) scan(t *term, out []float64) {
	r.scanners[slices.Index(r.source.terms, t)](r.other, r.from, out[:r.count])
	fill(out[r.count:], out[r.count-1])
}

// panelEnd returns where the panel that holds first ends, or end if that is sooner.
func panelEnd(first, end int) int { return min((first/panelSize+1)*panelSize, end) }

func (r *leafReader) row(i, first int, dst []float64) {
	end := min(first+len(dst), len(r.source.lists[columnSide].members))
	for at := first; at < end; at = panelEnd(at, end) {
		r.run(columnSide, at, panelEnd(at, end)-at, i, dst[at-first:])
	}
}

func (r *leafReader) block(i, first int, dst []float64) {
	for k := range len(dst) / vec.Lanes {
		r.row(i+k, first, tileOf(dst, k))
	}
}

func (r *leafReader) addWeighted(ctx context.Context, begin, end, first int, coef, out []float64) error {
	shape := r.source.shape()
	r.column = vec.Grow(r.column, min(panelSize, vec.Pad(shape.rows)))
	for at := begin; at < end; at = panelEnd(at, end) {
		count := panelEnd(at, end) - at
		for lane := range min(vec.Lanes, shape.columns-first) {
			r.work += count * shape.cost
			if r.work > spanCost {
				r.work = 0
				if err := sched.Checkpoint(ctx); err != nil {
					return err
				}
			}
			r.run(rowSide, at, count, first+lane, r.column)
			for v := range len(out) / vec.Lanes {
				out[v*vec.Lanes+lane] += vec.Inner(coef[v*shape.rows+at:][:count], r.column[:count])
			}
		}
	}
	return nil
}
