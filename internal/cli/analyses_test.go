package cli

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestDefaultRanksMeetTheirCeilings(t *testing.T) {
	curves := ask(t, "rank").Curves
	if got := fmt.Sprint(curves[:3]); got != "[{poly(degree=2) 6 [50 100 200 400 800] [6 6 6 6 6]} "+
		"{poly(degree=3) 10 [50 100 200 400 800] [10 10 10 10 10]} {poly(degree=5) 21 [50 100 200 400 800] [21 21 21 21 21]}]" {
		t.Error(got)
	}
	if wide, narrow := curves[3], curves[4]; wide.Dimension != "infinite" ||
		wide.Ranks[4] < 160 || wide.Ranks[4] > 190 || narrow.Ranks[4] < 560 {
		t.Error(wide, narrow)
	}
}

func TestRankSizes(t *testing.T) {
	for line, want := range map[string]string{
		"--dim 3 --degree 2 --sizes 40,5,40":            "[{poly(degree=2) 10 [5 40] [5 10]}]",
		"--data circle --degree 3 --sizes 300":          "[{poly(degree=3) 10 [300] [7]}]",
		"--data iris --kernel linear":                   "[{linear 4 [9 18 37 75 150] [4 4 4 4 4]}]",
		"--data iris --kernel linear --sizes 50,200":    "[{linear 4 [50 150] [4 4]}]",
		"--n 30 --sizes 90 --kernel linear --kernel l1": "[{linear 2 [30] [2]} {l1 unknown [30] [30]}]",
	} {
		if got := fmt.Sprint(ask(t, strings.Fields("rank "+line)...).Curves); got != want {
			t.Errorf("%s: %s, want %s", line, got, want)
		}
	}
	mentions(t, succeed(t, "rank", "--data", "iris", "--sizes", "50,200").stderr, "[200]", "150 rows")
}

func TestRankResolvesGammaOnTheLargestSample(t *testing.T) {
	curve := ask(t, "rank", "--data", "moons", "--kernel", "rbf", "--sizes", "60,200").Curves[0]
	small, large := ask(t, "spectrum", "--n", "60", "--kernel", curve.Kernel), ask(t, "spectrum", "--n", "200")
	if curve.Kernel != large.Kernel || !slices.Equal(curve.Ranks, []int{small.Rank, large.Rank}) {
		t.Errorf("%v against %s with ranks %d and %d", curve, large.Kernel, small.Rank, large.Rank)
	}
}

func TestToleranceMovesOnlyTheRBFRank(t *testing.T) {
	args := strings.Fields("rank --sizes 200 --kernel poly --kernel rbf")
	usual, loose := ask(t, args...).Curves, ask(t, append(args, "--tolerance", "1e-6")...).Curves
	if loose[0].Ranks[0] != usual[0].Ranks[0] || loose[1].Ranks[0] >= usual[1].Ranks[0] {
		t.Error(usual, loose)
	}
}

func TestSpectrumGivesEachVerdictItsGrounds(t *testing.T) {
	for kernel, parts := range map[string][]string{
		"poly(degree=2)": {"proved valid: a whole power", "6 of 120", "null space: 114 directions"},
		"sigmoid":        {"refuted", "vᵀKv = -15.9798", "Witness", "61 below"},
		"x1*z2":          {"refuted", "not symmetric", "but k(z, x) =", "at line"},
		"1/(1+dist)":     {"unrefuted", "proves nothing"},
	} {
		mentions(t, succeed(t, "spectrum", reference+"reference/rings.csv", "--scale", "none", "--kernel", kernel).stdout, parts...)
	}
	mentions(t, succeed(t, "spectrum", "--n", "2100", "--kernel", "linear").stdout, "the largest 2 were computed")
}

func TestWitnessRefutes(t *testing.T) {
	a := ask(t, "spectrum", awkward+"indefinite.svm", "--kernel", "sigmoid(gamma=1, coef0=0)")
	z := a.Witness
	if zKz := z[0]*z[0]*math.Tanh(1) + 2*z[0]*z[1]*math.Tanh(2) + z[1]*z[1]*math.Tanh(4); zKz > -0.09 ||
		a.PSD || !a.Symmetric || a.Negative != 1 {
		t.Errorf("zᵀKz = %g in %+v", zKz, a)
	}
}

func TestFeatures(t *testing.T) {
	if a := ask(t, "features"); a.Dimension != "10" || a.Features != 3 || *a.MaxError > 1e-12 {
		t.Errorf("%+v", a)
	}
	if got := ask(t, "features", "--dim", "2", "--coef0", "0").Terms; !slices.Equal(got, []string{"x1^2", "√2·x1·x2", "x2^2"}) {
		t.Error(got)
	}
	if got := ask(t, "features", "--dim", "1", "--coef0", "0.3").Terms; !slices.Equal(got, []string{"0.3", "0.774597·x1", "x1^2"}) {
		t.Error(got)
	}
	for line, want := range map[string]string{"--dim 1000 --degree 8": "25708099169553626826", "--kernel rbf": "infinite"} {
		args := strings.Fields("features " + line)
		if a := ask(t, args...); a.Dimension != want || a.MaxError != nil {
			t.Errorf("%s: %+v", line, a)
		}
		mentions(t, succeed(t, args...).stdout, want, "no explicit feature map", "8459043543951")
	}
}

func TestTunePrintsTheFitThatRepeatsItsBestCell(t *testing.T) {
	args := strings.Fields("tune --data moons --noise 0.3 --seed 4 --cv 4")
	a := ask(t, args...)
	if len(a.Grid) != 100 || a.Baseline != 0.5 || slices.ContainsFunc(a.Grid, func(c answer) bool { return *c.CV > *a.Best.CV }) {
		t.Errorf("best %+v of %d cells", a.Best, len(a.Grid))
	}
	adopted := ask(t, strings.Fields(strings.ReplaceAll(a.Command, "'", ""))[1:]...)
	if adopted.Kernel != a.Best.Kernel || *adopted.CV != *a.Best.CV {
		t.Errorf("%s scores %g, and the cell %g", a.Command, *adopted.CV, *a.Best.CV)
	}
	mentions(t, succeed(t, args...).stdout, a.Command, `gamma \ C`, "majority baseline 50.0%")
}
