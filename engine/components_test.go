package engine_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"kernellab/engine"
)

func TestLinearKernelPCAIsPCA(t *testing.T) {
	x := load(t, "data/iris.csv").Points()
	var pca stat.PC
	var want mat.Dense
	pca.PrincipalComponents(mat.NewDense(x.Len(), x.Dim, x.Values), nil)
	pca.VectorsTo(&want)
	variances := pca.VarsTo(nil)
	c := must(engine.NewComponents(t.Context(), engine.Linear(), x, 6))
	for j, axis := range must(engine.PrincipalAxes(t.Context(), x, 4)) {
		if math.Abs(math.Abs(floats.Dot(axis, mat.Col(nil, j, &want)))-1) > 1e-10 || math.Abs(c.Eigenvalues[j]/149/variances[j]-1) > 1e-9 {
			t.Errorf("component %d has axis %v and eigenvalue %v", j, axis, c.Eigenvalues[j])
		}
		for i := range x.Len() {
			along := floats.Dot(x.Row(i), axis) - floats.Dot(x.Row(0), axis)
			if got := c.Scores.Row(i)[j] - c.Scores.Row(0)[j]; math.Abs(math.Abs(got)-math.Abs(along)) > 1e-7 {
				t.Fatalf("row %d lies %v from the first along component %d, want %v", i, got, j, along)
			}
		}
	}
	if c.Eigenvalues[4] != 0 || c.Scores.Row(0)[5] != 0 || math.Abs(c.Share-1) > 1e-10 {
		t.Errorf("past the rank: %v, share %v", c.Eigenvalues, c.Share)
	}
}

func TestProjectingTheSampleGivesItsScores(t *testing.T) {
	x := generate("moons", 600, 0.2).Points()
	c := must(engine.NewComponents(t.Context(), kernel("rbf"), x, 3))
	if got := must(c.Project(t.Context(), x)); !floats.EqualApprox(got.Values, c.Scores.Values, 1e-8) {
		t.Errorf("%v, want %v", got.Row(0), c.Scores.Row(0))
	}
}

func TestReferenceComponents(t *testing.T) {
	for _, want := range machineAnswers(t).Components {
		c := must(engine.NewComponents(t.Context(), kernel(want.Kernel), scaled(load(t, want.Data), want.Scale).Points(), 3))
		if floats.Distance(c.Eigenvalues, want.Eigenvalues, math.Inf(1)) > 1e-6 {
			t.Errorf("%v, want %v", c.Eigenvalues, want.Eigenvalues)
		}
		for i, row := range want.Scores {
			for j, v := range row {
				if sign := math.Copysign(1, c.Scores.Row(0)[j]*want.Scores[0][j]); math.Abs(sign*c.Scores.Row(i)[j]-v) > 1e-6 {
					t.Errorf("row %d: %v, want %v", i, c.Scores.Row(i), row)
				}
			}
		}
	}
}

func TestLinearComponentsFarFromTheOrigin(t *testing.T) {
	x := points(1, 1.7e9, 1.7e9+1, 1.7e9+5)
	c := must(engine.NewComponents(t.Context(), engine.Linear(), x, 1))
	if got := must(c.Project(t.Context(), x)); math.Abs(c.Eigenvalues[0]-14) > 1e-6 || !floats.EqualApprox(got.Values, c.Scores.Values, 1e-6) {
		t.Errorf("%v, with scores %v and projections %v", c.Eigenvalues, c.Scores.Values, got.Values)
	}
}

func TestEigenfunctionsAddUpToTheKernel(t *testing.T) {
	ctx, k, x, fresh := t.Context(), kernel("poly"), generate("normal", 50, 0).Points(), points(2, 0.3, -2, 4, 1)
	c := must(engine.NewEigenfunctions(ctx, k, x, 6))
	psi, sum := must(c.Project(ctx, fresh)), 0.0
	for j, value := range c.Eigenvalues {
		sum += value / 50 * psi.Row(0)[j] * psi.Row(1)[j]
	}
	if want := must(engine.GramOf(ctx, k, fresh)).At(0, 1); math.Abs(sum-want) > 1e-8 ||
		math.Abs(floats.Dot(c.Scores.Values, c.Scores.Values)-6*50) > 1e-8 {
		t.Errorf("Σ λψψ = %v, and k = %v", sum, want)
	}
}
