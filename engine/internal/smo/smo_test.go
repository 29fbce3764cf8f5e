package smo

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// lineMatrix is K(i, j) = 1/(1 + (xᵢ − xⱼ)²), which is positive definite.
type lineMatrix struct {
	x     []float64
	focus []int
}

func (m *lineMatrix) at(i, j int) float64 { return 1 / (1 + (m.x[i]-m.x[j])*(m.x[i]-m.x[j])) }

func (m *lineMatrix) Focus(rows []int) { m.focus = slices.Clone(rows) }

func (m *lineMatrix) Column(i int, dst []float64) error {
	for j := range dst {
		dst[j] = m.at(m.focus[i], m.focus[min(j, len(m.focus)-1)])
	}
	return nil
}

func (m *lineMatrix) Diagonal(dst []float64) error {
	for j := range dst {
		dst[j] = 1
	}
	return nil
}

func (m *lineMatrix) Columns(_ context.Context, which []int, dst [][]float64) (err error) {
	for k, i := range which {
		err = errors.Join(err, m.Column(i, dst[k]))
	}
	return err
}

func (m *lineMatrix) Multiply(_ context.Context, targets, sources []int, coef, out []float64) error {
	for t, i := range targets {
		out[t] = 0
		for s, j := range sources {
			out[t] += coef[s] * m.at(i, j)
		}
	}
	return nil
}

// randomProblem has a linear term, a box and a start that have nothing to do with each other.
func randomProblem(n int) (*lineMatrix, Problem) {
	rng := rand.New(rand.NewPCG(uint64(n), 0))
	m, p := new(lineMatrix), Problem{Tolerance: 1e-4, MaxIterations: 1e6}
	for range n {
		low, width := rng.Float64()-1, 0.1+rng.Float64()
		m.x = append(m.x, 3*rng.NormFloat64())
		p.Linear = append(p.Linear, rng.NormFloat64())
		p.Low, p.High = append(p.Low, low), append(p.High, low+width)
		p.Beta = append(p.Beta, low+width*rng.Float64())
	}
	return m, p
}

func solve(ctx context.Context, m Matrix, p Problem, cacheBytes int) (Solution, error) {
	s := Solver{CacheBytes: cacheBytes}
	s.Use(m)
	return s.Solve(ctx, p)
}

func TestAnyBoxAndLinearTermAreSolved(t *testing.T) {
	for n, cacheBytes := range map[int]int{2: 1 << 20, 33: 1 << 20, 90: 1, lastSetSize + 50: 1 << 24} {
		m, p := randomProblem(n)
		sum := floats.Sum(p.Beta)
		got, err := solve(t.Context(), m, p, cacheBytes)
		if err != nil || !got.Converged || math.Abs(floats.Sum(p.Beta)-sum) > 1e-9 {
			t.Fatalf("n = %d: %+v, %v; Σβ went from %v to %v", n, got, err, sum, floats.Sum(p.Beta))
		}
		wantOptimal(t, m, p, got)
	}
}

func wantOptimal(t *testing.T, m *lineMatrix, p Problem, got Solution) {
	t.Helper()
	n := len(p.Beta)
	objective := 0.0
	for i, beta := range p.Beta {
		f := 0.0
		for j, other := range p.Beta {
			f += other * m.at(i, j)
		}
		objective += beta * (f/2 - p.Linear[i])
		slope := p.Linear[i] - f - got.Bias
		if beta < p.Low[i] || beta > p.High[i] || beta < p.High[i] && slope > p.Tolerance || beta > p.Low[i] && slope < -p.Tolerance {
			t.Fatalf("n = %d: β = %v in %v … %v has slope %v", n, beta, p.Low[i], p.High[i], slope)
		}
	}
	if math.Abs(objective-got.Objective) > 1e-8 || got.Gap < -1e-12 || got.Gap > float64(n)*p.Tolerance {
		t.Errorf("n = %d: %+v, want the objective %v", n, got, objective)
	}
}

// noisyMatrix has rough products that are wrong by more than it says.
type noisyMatrix struct {
	*lineMatrix
	noise *rand.Rand
	calls int
}

func (m *noisyMatrix) Roughness() float64 { return 1e-4 }

func (m *noisyMatrix) MultiplyRoughly(ctx context.Context, targets, sources []int, coef, out []float64) error {
	m.calls++
	err := m.Multiply(ctx, targets, sources, coef, out)
	for t := range out {
		out[t] += 1e-3 * floats.Norm(coef, 2) * m.noise.NormFloat64()
	}
	return err
}

func TestRoughProductsNeverReachTheAnswer(t *testing.T) {
	m, p := randomProblem(lastSetSize + 300)
	noisy := &noisyMatrix{lineMatrix: m, noise: rand.New(rand.NewPCG(1, 1))}
	got, err := solve(t.Context(), noisy, p, 1<<24)
	if err != nil || !got.Converged || noisy.calls == 0 {
		t.Fatalf("%+v, %v, after %d rough products", got, err, noisy.calls)
	}
	wantOptimal(t, m, p, got)
}

func TestTwoPointsByHand(t *testing.T) {
	// K = [1 ½; ½ 1], so β = (−a, a) gives 2a − a²/2, which is highest at a = 2.
	for c, want := range map[float64]Solution{10: {Objective: -2}, 1: {Objective: -1.5, LeastBias: -0.5, Limited: true}} {
		p := Problem{Linear: []float64{-1, 1}, Low: []float64{-c, 0},
			High: []float64{0, c}, Beta: []float64{0, 0}, Tolerance: 1e-9, MaxIterations: 9}
		want.Iterations, want.Converged = 1, true
		if got, err := solve(t.Context(), &lineMatrix{x: []float64{0, 1}}, p, 1); err != nil || got != want || p.Beta[1] != min(c, 2) {
			t.Errorf("C = %v: %+v with β = %v, %v", c, got, p.Beta, err)
		}
	}
}

func TestTheSolverStopsWhenTold(t *testing.T) {
	m, p := randomProblem(60)
	p.MaxIterations = 3
	if got, err := solve(t.Context(), m, p, 1<<20); err != nil || got.Converged || got.Iterations != 3 {
		t.Errorf("at the cap: %+v, %v", got, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := solve(ctx, m, p, 1<<20); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
