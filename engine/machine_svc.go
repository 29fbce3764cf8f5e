package engine

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"kernellab/datasets"
	"kernellab/engine/internal/primal"
	"kernellab/engine/internal/smo"
	"kernellab/internal/sched"
)

// costName is the parameter that [Options.C] sets.
const costName = "C"

func svcMachine() *machine {
	return &machine{name: "svc", task: Classification, params: []ParamSpec{costParam()}, fit: fitPath}
}

func costParam() ParamSpec {
	return ParamSpec{
		Name: costName, Symbol: "C", Short: "C", Summary: "price of a margin violation", title: "the cost C",
		Help:    "The price of a point inside the margin. A large C follows the points; a small one keeps the margin wide.",
		Default: 1, Log: true, Max: math.Inf(1),
		Steps: decades(-3, 5), Usual: decades(-3, 5),
	}
}

// primalLimit is the dimension up to which Newton's method, at D² a point, beats SMO on a linear problem.
const primalLimit = 256

// trainer fits a set's pairs of classes for rising values of C.
type trainer struct {
	kernel  Kernel
	set     datasets.Set
	options Options
	cs      []float64
	rows    [][]int   // of each class, sorted
	weight  []float64 // of each class's C
}

// pairFit is one pair's answer for one C.
type pairFit struct {
	smo.Solution
	support []supportVector
}

type supportVector struct {
	row     int
	beta    float64
	bounded bool
}

// workspace is the memory that a goroutine reuses from one pair to the next.
type workspace struct {
	solver smo.Solver
	matrix gramMatrix
}

// fitPath returns a result for each of the ascending cs. They share kernel columns,
// and each starts from the last. A class without rows loses all its pairs. spare holds workspaces.
func fitPath(ctx context.Context, k Kernel, s datasets.Set, o Options, cs []float64, spare *sync.Pool) ([]*Result, error) {
	o.Tolerance = cmp.Or(o.Tolerance, 1e-3)
	o.CacheBytes = cmp.Or(o.CacheBytes, 32<<20)
	o.MaxIterations = cmp.Or(o.MaxIterations, max(3_000_000, 300*s.Len()))
	t := &trainer{kernel: k, set: s, options: o, cs: cs, rows: s.SortedRows()}
	present := len(slices.DeleteFunc(s.Counts(), func(n int) bool { return n == 0 }))
	var pairs [][2]int
	for a, rows := range t.rows {
		if t.weight = append(t.weight, 1); o.Balanced {
			t.weight[a] = float64(s.Len()) / float64(present*max(len(rows), 1))
		}
		for b := a + 1; b < len(t.rows); b++ {
			pairs = append(pairs, [2]int{a, b})
		}
	}

	fits, pairCtx := make([][]pairFit, len(pairs)), ctx
	if len(pairs) > 1 {
		pairCtx = sched.WithProgress(ctx, nil)
	}
	var done atomic.Int64
	err := sched.Parallel(pairCtx, len(pairs), func(own context.Context, i int) (err error) {
		w, ok := spare.Get().(*workspace)
		if !ok {
			w = new(workspace)
		}
		defer spare.Put(w)
		fits[i], err = t.fitPair(own, w, pairs[i][0], pairs[i][1])
		sched.Report(ctx, float64(done.Add(1))/float64(len(pairs)))
		return err
	})
	if err != nil {
		return nil, err
	}
	results := make([]*Result, len(cs))
	for c := range cs {
		results[c] = t.assemble(pairs, func(pair int) pairFit { return fits[pair][c] })
	}
	return results, nil
}

func (t *trainer) fitPair(ctx context.Context, w *workspace, a, b int) ([]pairFit, error) {
	fits, split := make([]pairFit, len(t.cs)), len(t.rows[a])
	if split == 0 || len(t.rows[b]) == 0 {
		for c := range fits {
			fits[c].Solution = smo.Solution{Bias: signOf(float64(len(t.rows[b]) - split)), Converged: true}
		}
		return fits, nil
	}
	rows := slices.Concat(t.rows[a], t.rows[b])
	w.matrix.kernel, w.matrix.x = t.kernel, gather(w.matrix.x, t.set.X, rows)
	x := w.matrix.x
	var origin []float64
	if t.kernel.linear() {
		origin = centre(x)
	}
	w.solver.CacheBytes = t.options.CacheBytes
	w.solver.Use(&w.matrix)

	n := len(rows)
	p := smo.Problem{
		Y: make([]float64, n), C: make([]float64, n), Beta: make([]float64, n),
		Tolerance: t.options.Tolerance, MaxIterations: t.options.MaxIterations,
	}
	fill(p.Y[:split], -1)
	fill(p.Y[split:], 1)
	if trace := t.options.Trace; trace != nil {
		p.Trace = func(i, j int, now smo.Solution) { trace(Step{[2]int{rows[i], rows[j]}, now.Objective, now.Gap}) }
	}
	for at, c := range t.cs {
		raiseC(p, split, c*t.weight[a], c*t.weight[b])
		if origin != nil && p.Trace == nil && x.Dim <= min(primalLimit, n) {
			if err := primal.Solve(ctx, x.Values, p.Y, p.C, p.Tolerance, p.Beta); err != nil {
				return nil, err
			}
		}
		solution, err := w.solver.Solve(ctx, p)
		if err != nil {
			return nil, err
		}
		for i, beta := range p.Beta {
			if beta != 0 {
				fits[at].support = append(fits[at].support, supportVector{rows[i], beta, math.Abs(beta) == p.C[i]})
				if origin != nil {
					solution.Bias -= beta * floats.Dot(x.Row(i), origin)
				}
			}
		}
		if !finite(solution.Bias + solution.Objective + solution.Gap) {
			return nil, errOverflow
		}
		fits[at].Solution = solution
	}
	return fits, nil
}

// centre moves the points' mean to the origin and returns it. The linear dual is the same
// anywhere, and near the origin its inner products keep their digits.
func centre(x datasets.Points) []float64 {
	mean := meanPoint(x)
	for i := range x.Len() {
		floats.Sub(x.Row(i), mean)
	}
	return mean
}

// raiseC sets the two classes' bounds. Where most support vectors sat on the old
// bound, they will sit on the new one, so β grows with it.
func raiseC(p smo.Problem, split int, first, second float64) {
	balance := 0
	for i, beta := range p.Beta {
		if beta != 0 && math.Abs(beta) == p.C[i] {
			balance++
		} else if beta != 0 {
			balance--
		}
	}
	for i, old := range p.C {
		if p.C[i] = first; i >= split {
			p.C[i] = second
		}
		if balance > 0 {
			p.Beta[i] = p.Beta[i] / old * p.C[i]
		}
	}
}

func (t *trainer) assemble(pairs [][2]int, fit func(pair int) pairFit) *Result {
	m := &Model{Kernel: t.kernel, Classes: t.set.Classes, Counts: make([]int, len(t.rows))}
	r := &Result{Model: m, Converged: true}
	const free, bounded = 1, 2
	place := make([]int, t.set.Len()) // first a row's kind, then its place among the support vectors
	for pair := range pairs {
		f := fit(pair)
		m.Bias = append(m.Bias, f.Bias)
		r.Objective, r.Gap, r.Iterations = r.Objective+f.Objective, r.Gap+f.Gap, r.Iterations+f.Iterations
		r.Converged = r.Converged && f.Converged
		for _, v := range f.support {
			if place[v.row] = max(place[v.row], free); v.bounded {
				place[v.row] = bounded
			}
		}
	}
	for class, rows := range t.rows {
		for _, row := range rows {
			if place[row] == 0 {
				continue
			}
			if place[row] == bounded {
				r.Bounded++
			}
			place[row], r.Rows = len(r.Rows), append(r.Rows, row)
			m.Counts[class]++
		}
	}
	n := len(r.Rows)
	r.Free, m.Support, m.Coef = n-r.Bounded, t.set.X.Select(r.Rows), make([]float64, (len(t.rows)-1)*n)
	for pair, classes := range pairs {
		for _, v := range fit(pair).support {
			against := classes[0]
			if v.beta < 0 {
				against = classes[1] - 1
			}
			m.Coef[against*n+place[v.row]] = v.beta
		}
	}
	return r
}
