package lesson

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"kernellab/internal/analysis"
)

// figureAt computes a figure, such as "{entry --k 2}", on a step of the course.
func figureAt(t *testing.T, w *analysis.Workspace, l *Lesson, step, token string) float64 {
	t.Helper()
	s := l.Steps[slices.IndexFunc(l.Steps, func(s *Step) bool { return s.ID == step })]
	return must(must(parsePlaceholder(place{}, token))(t).read(t.Context(), w, s.Setup))(t).value
}

// TestFixedNumbersOnTheCards checks the numbers and comparisons that cards give as plain text.
func TestFixedNumbersOnTheCards(t *testing.T) {
	course, w := must(Builtin())(t), analysis.NewWorkspace()
	const centre = "--edits move:1,0,1/move:2,4,1/move:3,1.3,2 --kernel rbf(gamma=0.083)"
	for _, tc := range []struct {
		lesson, step, token string
		least, most         float64
	}{
		{"samples", "same-mean", "{mmd2}", -0.2, 0.2},
		{"samples", "by-hand", "{entry --set pair=1,3}", 1, 1},
		{"samples", "by-hand", "{entry --set pair=2,4}", 12, 12},
		{"samples", "by-hand", "{mmd2}", 1 + 12 - 2*4, 1 + 12 - 2*4},
		{"samples", "shuffles", "{p_value}", 0.2, 0.8},
		{"samples", "p-value", "{p_value}", 0.01, 0.01},
		{"samples", "spread", "{p_value}", 0.2, 1},
		{"samples", "peaks", "{p_value --gamma 100000}", 0.2, 1},
		{"samples", "no-proof", "{p_value}", 0.2, 1},
		{"samples", "no-proof", "{p_value --gamma 3}", 0, 0.005},
		{"strings", "counts", "{entry}", 0.75, 0.75},
		{"strings", "by-hand", "{entry --k 2}", 0.8, 0.8},
		{"strings", "size", "{dimension --k 10}", 1 << 20, 1 << 20},
		{"strings", "length", "{held_out --k 12}", 0.8, 0.95},
		{"strings", "gaps", "{entry --kernel kmer(k=3)}", 0, 0},
		{"strings", "decay", "{entry --set pair=1,2 --decay 0.001}", 0.749, 0.751},
		{"strings", "distance", "{entry --set pair=4,5}", 0.9, 0.9},
		{"strings", "distance", "{entry --set pair=5,6}", 0.9, 0.9},
		{"strings", "distance", "{entry --set pair=4,6}", 0.1, 0.1},
		{"reverse", "spectrum", "{rank --tolerance 0.01}", 20, 29},
		{"reverse", "one-centre", "{entry --set pair=1,3 " + centre + "}", 0.795, 0.805},
		{"reverse", "one-centre", "{entry --set pair=2,3 " + centre + "}", 0.495, 0.505},
		{"reverse", "wave", "{rank}", 2, 2},
		{"reverse", "narrow", "{approx_error --gamma 20}", 0.3, 1},
		{"honest", "accuracy", "{found}", 0, 0},
		{"honest", "accuracy", "{missed}", 15, 15},
		{"honest", "balanced", "{balanced}", 0.5, 0.5},
		{"honest", "weights", "{held_out --balanced}", 0, 0.9},
		{"honest", "precision", "{precision}", 0, 0.4},
		{"honest", "visits", "{n}", 5 * 24, 5 * 24},
		{"honest", "groups", "{held_out --group patient}", 0.4, 0.6},
		{"honest", "best-cell", "{best_cell}", 0.6, 0.8},
		{"honest", "nested", "{nested}", 0.45, 0.55},
	} {
		const rounding = 1e-12
		got := figureAt(t, w, course.Find(tc.lesson), tc.step, tc.token)
		if math.IsNaN(got) || got < tc.least-rounding || got > tc.most+rounding {
			t.Errorf("%s.%s: %s is %g, not from %g to %g", tc.lesson, tc.step, tc.token, got, tc.least, tc.most)
		}
	}
}

func TestTheBestCellIsAboveTheNestedScoreOnAverage(t *testing.T) {
	honest, w := must(Builtin())(t).Find("honest"), analysis.NewWorkspace()
	const seeds = 5
	excess := 0.0
	for seed := 2; seed < 2+seeds; seed++ {
		excess += figureAt(t, w, honest, "nested", fmt.Sprintf("{best_cell --seed %d}", seed))
		excess -= figureAt(t, w, honest, "nested", fmt.Sprintf("{nested --seed %d}", seed))
	}
	if excess/seeds < 0.03 {
		t.Errorf("the best cell is higher by %g on average", excess/seeds)
	}
}

func TestTheMarkedMeansAreTheMeansOfTheClasses(t *testing.T) {
	samples, w := must(Builtin())(t).Find("samples"), analysis.NewWorkspace()
	for _, id := range []string{"means", "same-mean"} {
		s := samples.Steps[slices.IndexFunc(samples.Steps, func(s *Step) bool { return s.ID == id })]
		set := must(w.Data(t.Context(), s.Experiment.Source))(t).Train
		counts, means := set.Counts(), [2][2]float64{}
		for i, class := range set.Y {
			for j, v := range set.Points().Row(i) {
				means[class][j] += v / float64(counts[class])
			}
		}
		for class, mean := range means {
			if d := s.Drawings[class]; math.Hypot(d.X[0]-mean[0], d.Y[0]-mean[1]) > 0.001 {
				t.Errorf("%s: the mean of %s is %.3f, but is drawn at (%g, %g)", id, set.Classes[class], mean, d.X[0], d.Y[0])
			}
		}
	}
}
