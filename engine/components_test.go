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
	x := load(t, "data/iris.csv").X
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
	x := generate("moons", 600, 0.2).X
	c := must(engine.NewComponents(t.Context(), kernel("rbf"), x, 3))
	if got := must(c.Project(t.Context(), x)); !floats.EqualApprox(got.Values, c.Scores.Values, 1e-8) {
		t.Errorf("%v, want %v", got.Row(0), c.Scores.Row(0))
	}
}
