package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine/internal/vec"
)

// batch is how many pairs of a point and a tile are evaluated at once: few enough to stay in the first-level cache.
const batch = 32

// evaluator computes a resolved kernel many values at a time. It belongs to one goroutine.
type evaluator struct {
	kernel  Kernel
	scratch [][]float64 // one for each depth of the expression
}

// cost estimates the work of one value in multiplications, so that loops give way as often for a long formula as for a short one.
func (t *term) cost(dim int) int {
	total := 2
	switch _, whole := t.wholeExponent(); {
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

// checked is values, with an error that names a pair whose value is not finite.
func (e *evaluator) checked(p vec.Pairs, out []float64) error {
	e.values(p, out)
	out = out[:p.Count*vec.Lanes]
	if root := e.kernel.root; root.kind == familyTerm && root.family.bounded || finite(floats.Sum(out)) {
		return nil
	}
	at := slices.IndexFunc(out, func(v float64) bool { return !finite(v) })
	if at < 0 {
		return nil
	}
	pair, z := at/vec.Lanes, make([]float64, p.Dim)
	for d := range z {
		z[d] = p.Tiles[pair*p.TileStep+d*vec.Lanes+at%vec.Lanes]
	}
	return &valueError{kernel: e.kernel, x: slices.Clone(p.Rows[pair*p.RowStep:][:p.Dim]), z: z, value: out[at]}
}

// diagonal writes k(x, x) for each point to out.
func (e *evaluator) diagonal(x datasets.Points, out []float64) error {
	if root := e.kernel.root; root.kind == familyTerm && root.family.measure != vec.Dot {
		clear(out)
		root.family.finish(out, root.params)
		return nil
	}
	var tile []float64
	block := make([]float64, vec.Lanes*vec.Lanes)
	for first := 0; first < x.Len(); first += vec.Lanes {
		rows := x.Values[first*x.Dim : min(first+vec.Lanes, x.Len())*x.Dim]
		tile = vec.Pack(tile, rows, x.Dim)
		if err := e.checked(vec.Down(rows, tile), block); err != nil {
			return err
		}
		for lane := range vec.Lanes {
			out[first+lane] = block[min(lane, len(rows)/x.Dim-1)*vec.Lanes+lane]
		}
	}
	return nil
}

func (e *evaluator) term(t *term, p vec.Pairs, out []float64, depth int) {
	switch t.kind {
	case numberTerm:
		fill(out, t.value)
	case familyTerm:
		p.Measure(t.family.measure, out)
		t.family.finish(out, t.params)
	case measureTerm:
		measure(t.name, p, out)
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
			e.scratch = append(e.scratch, make([]float64, batch*vec.Lanes))
		}
		right := e.scratch[depth][:len(out)]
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

func measure(name string, p vec.Pairs, out []float64) {
	switch name {
	case "dot":
		p.Measure(vec.Dot, out)
	case "l1":
		p.Measure(vec.L1, out)
	default:
		p.Measure(vec.Dist2, out)
	}
	if name == "dist" {
		for i, v := range out {
			out[i] = math.Sqrt(v)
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
		f := unary(name)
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
		f := binary(name)
		for i, v := range left {
			left[i] = f(v, right[i])
		}
	}
}

// valueError is a kernel value that is NaN or infinite.
type valueError struct {
	kernel Kernel
	x, z   []float64
	value  float64
	where  string
}

func (e *valueError) Error() string {
	return e.Unwrap().Error()
}

// Unwrap returns the message, whose settings a front end can word.
func (e *valueError) Unwrap() error {
	problem, remedy := "is not a number", advice.Text("")
	if math.IsInf(e.value, 0) {
		problem = "is infinite"
	}
	if _, polynomial := e.kernel.root.series(identity); polynomial {
		problem, remedy = "overflows", advice.Newf(": %s", overflowRemedy())
	}
	return advice.Newf("%s %s for %sx = %s and z = %s%s", e.kernel, problem, e.where, coordinates(e.x), coordinates(e.z), remedy)
}

func overflowRemedy() error {
	return advice.Newf("scale the data (%s) or lower the degree", advice.Setting{Name: "scale", Value: "standard"})
}

func coordinates(x []float64) string {
	var words []string
	for _, v := range x[:min(len(x), 3)] {
		words = append(words, exact(significant(v, 4)))
	}
	if len(x) > len(words) {
		words = append(words, "…")
	}
	return "(" + strings.Join(words, ", ") + ")"
}

// locate adds to a valueError the rows of its pair in s.
func locate(err error, s datasets.Set) error {
	bad, ok := errors.AsType[*valueError](err)
	if !ok {
		return err
	}
	find := func(point []float64) int {
		for i := range s.Len() {
			if slices.Equal(s.X.Row(i), point) {
				return i
			}
		}
		return -1
	}
	switch i, j := find(bad.x), find(bad.z); {
	case i < 0 || j < 0:
	case i == j && s.Lines != nil:
		bad.where = fmt.Sprintf("line %d with itself, ", s.Lines[i])
	case i == j:
		bad.where = fmt.Sprintf("row %d with itself, ", i+1)
	case s.Lines != nil:
		bad.where = fmt.Sprintf("lines %d and %d, ", s.Lines[i], s.Lines[j])
	default:
		bad.where = fmt.Sprintf("rows %d and %d, ", i+1, j+1)
	}
	return err
}
