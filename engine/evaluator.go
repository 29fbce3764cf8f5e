package engine

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"kernellab/engine/internal/formula"
	"kernellab/engine/internal/vec"
)

// batch is how many tiles of kernel values are computed at once: few enough to stay in the first-level cache.
const batch = 32

// evaluator computes a resolved kernel many values at a time. It belongs to one goroutine.
type evaluator struct {
	kernel  Kernel
	scratch [][]float64 // one for each depth of the expression
	noise   *rand.Rand  // makes the rounding worse, in order to measure it
	points  []float64   // scratch for whole points
	// leaves, unless it is nil, measures the objects in place of the pairs of dense points.
	leaves func(t *term, out []float64)
}

// cost estimates the work of one value in multiplications, so that loops give way as often for a long formula as for a short one.
func (t *term) cost(dim int) int {
	total := 2
	switch _, whole := t.wholeExponent(); {
	case t.kind == goTerm:
		total = 20*dim + 1000
	case t.kind == familyTerm && t.family.hasLengths:
		total = 4*dim + 16
	case t.kind == familyTerm && t.family.ownMeasure != nil:
		total = 250*dim + 16
	case t.kind == familyTerm && t.family.layers > 0:
		total = dim + 120
	case t.kind == familyTerm && t.family.slow, t.kind == functionTerm, t.is("^") && !whole:
		total = dim + 250
	case t.kind == familyTerm, t.kind == measureTerm, whole:
		total = dim + 16
	}
	for _, arg := range t.args {
		total += arg.cost(dim)
	}
	return total
}

// values writes k for every pair to out, without checking them.
func (e *evaluator) values(p vec.Pairs, out []float64) {
	for left := p.Count; left > 0; left -= batch {
		p.Count = min(left, batch)
		e.term(e.kernel.root, p, out[:p.Count*vec.Lanes], 0)
		if left > batch {
			p.Rows, p.Tiles, out = p.Rows[batch*p.RowStep:], p.Tiles[batch*p.TileStep:], out[batch*vec.Lanes:]
		}
	}
}

func (e *evaluator) term(t *term, p vec.Pairs, out []float64, depth int) {
	e.compute(t, p, out, depth)
	if e.noise == nil || t.kind == coordinateTerm {
		return
	}
	if _, constant := t.constant(); !constant { // a constant is rounded alike for every pair
		perturb(out, e.noise)
	}
}

func (e *evaluator) compute(t *term, p vec.Pairs, out []float64, depth int) {
	if e.leaves != nil && t.isLeaf() {
		e.leaves(t, out)
		t.finish(out)
		return
	}
	switch t.kind {
	case numberTerm:
		fill(out, t.value)
	case paramTerm:
		fill(out, t.params[0])
	case familyTerm:
		switch {
		case t.family.layers > 0:
			e.points = vec.Grow(e.points, 2*p.Dim)
			networkValues(p, t.family.layers, out, e.points)
		case t.family.ownMeasure != nil:
			t.family.ownMeasure(p, out, t.params, t.learned.Units)
		default:
			p.Measure(t.family.measure, out)
		}
		t.finish(out)
	case goTerm:
		e.points = vec.Grow(e.points, p.Dim*vec.Lanes)
		t.function.values(p, out, e.points)
	case measureTerm:
		p.Measure(t.measure(), out)
		t.finish(out)
	case coordinateTerm:
		for c := range p.Count {
			if lanes := out[c*vec.Lanes:][:vec.Lanes]; t.is("x") {
				fill(lanes, p.Rows[c*p.RowStep+t.index])
			} else {
				copy(lanes, p.Tiles[c*p.TileStep+t.index*vec.Lanes:])
			}
		}
	default:
		e.term(t.args[0], p, out, depth)
		if len(t.args) == 1 {
			applyUnary(t.name, out)
			return
		}
		if n, ok := t.wholeExponent(); ok {
			vec.Power(out, 1, 0, n)
			return
		}
		if depth == len(e.scratch) {
			e.scratch = append(e.scratch, nil)
		}
		e.scratch[depth] = vec.Grow(e.scratch[depth], len(out))
		right := e.scratch[depth]
		e.term(t.args[1], p, right, depth+1)
		applyBinary(t.name, out, right)
	}
}

// wholeExponent returns n where t is a power from 1 to maxDegree.
func (t *term) wholeExponent() (int, bool) {
	if !t.is("^") {
		return 0, false
	}
	n, ok := t.args[1].constant()
	return int(n), ok && n >= 1 && n <= maxDegree && n == math.Trunc(n)
}

// isLeaf reports whether t looks at the objects themselves.
func (t *term) isLeaf() bool {
	return t.kind == familyTerm || t.kind == measureTerm || t.kind == coordinateTerm || t.kind == goTerm
}

func (t *term) leaves() []*term { return t.find(familyTerm, measureTerm, coordinateTerm, goTerm) }

// measure returns the sum over the coordinates that a named kernel or a measure starts from.
func (t *term) measure() vec.Measure {
	switch {
	case t.kind == familyTerm:
		return t.family.measure
	case t.is("dot"):
		return vec.Dot
	case t.is("l1"):
		return vec.L1
	}
	return vec.Dist2
}

// finish turns a leaf's measure into its value.
func (t *term) finish(values []float64) {
	switch {
	case t.kind == familyTerm:
		t.family.finish(values, t.params)
	case t.is("dist"):
		for i, v := range values {
			values[i] = math.Sqrt(v)
		}
	}
}

func fill(out []float64, v float64) {
	for i := range out {
		out[i] = v
	}
}

func applyUnary(name string, values []float64) {
	switch {
	case name == "neg":
		floats.Scale(-1, values)
	case name == "exp" && !slices.ContainsFunc(values, func(v float64) bool { return !(v <= vec.ExpLimit) }):
		vec.Exp(values, 1)
	default:
		f := formula.Unary(name)
		for i, v := range values {
			values[i] = f(v)
		}
	}
}

func applyBinary(name string, left, right []float64) {
	switch name {
	case "+":
		floats.Add(left, right)
	case "-":
		floats.Sub(left, right)
	case "*":
		floats.Mul(left, right)
	case "/":
		floats.Div(left, right)
	default:
		f := formula.Binary(name)
		for i, v := range left {
			left[i] = f(v, right[i])
		}
	}
}
