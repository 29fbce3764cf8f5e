package tui

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"reflect"
	"regexp"
	"slices"
	"testing"

	tea "charm.land/bubbletea/v2"

	"kernellab/internal/figure"
)

func chartsOf(term *terminal) []figure.Chart { return term.lab.Pane().Draw(term.lab.Scene()).Charts }

func TestGammaMovesAllThreeLinkedViews(t *testing.T) {
	term := newcomer(t, "--gamma 0.1")
	contains(t, term.press("tab"), "Gram matrix K", "spectrum: rank")
	before := chartsOf(term)
	term.press("right right")
	for i, after := range chartsOf(term) {
		if reflect.DeepEqual(before[i], after) {
			t.Errorf("chart %d stood still", i)
		}
	}
	rank := regexp.MustCompile(`rank \d+`).FindString(term.settle())
	contains(t, term.press("4"), rank+" ")
}

func TestAClickLightsAPointsRowAndItsLikeness(t *testing.T) {
	term := newcomer(t, "--gamma 2")
	term.press("tab")
	contains(t, term.drag(0, image.Pt(10, 7)), " lit")
	plane, k := chartsOf(term)[0], chartsOf(term)[1].Heat
	cursor := plane.Series[len(plane.Series)-1]
	var want []float64
	for _, class := range plane.Series[:len(plane.Series)-1] {
		for i, x := range class.X {
			distance := math.Hypot(x-cursor.X[0], class.Y[i]-cursor.Y[0])
			want = append(want, math.Exp(-2*distance*distance))
			if there := plane.Heat.At(plane.X.Share(x), 1-plane.Y.Share(class.Y[i])); math.Abs(there-want[len(want)-1]) > 0.05 {
				t.Errorf("the plane has %g at a point whose likeness is %g", there, want[len(want)-1])
			}
		}
	}
	slices.Sort(want)
	for i, got := range slices.Sorted(slices.Values(k.Values[(k.Lit-1)*k.W:][:k.W])) {
		if math.Abs(got-want[i]) > 1e-12 {
			t.Fatalf("the lit row has %g, not %g", got, want[i])
		}
	}
	if term.press("right"); chartsOf(term)[1].Heat.Lit != k.Lit {
		t.Error("a step of γ put the light out")
	}
}

func TestAProcessHasKBesideItsDraws(t *testing.T) {
	contains(t, atStep(t, "11.1").settle(), "K along the line", "draws")
	o := options(t, "--data gap --n 12 --machine gp")
	o.Pane = "linked"
	if svg, err := Export(t.Context(), o, "f.svg"); err != nil || !bytes.Contains(svg, []byte(">draws<")) {
		t.Errorf("the figure has no draws (%v)", err)
	}
}

func TestAForecastStaysInsideItsAxes(t *testing.T) {
	c := chartsOf(start(t, options(t, "--data co2 --machine gp --kernel 100*rbf(gamma=0.003)"), 120, 36))[0]
	low, high := c.Bands[0].Low, c.Bands[0].High
	if last := len(low) - 1; low[last] < c.Y.Min || high[last] > c.Y.Max || high[last]-low[last] < 20 {
		t.Errorf("the band ends at %g to %g, and the axis is %g to %g", low[last], high[last], c.Y.Min, c.Y.Max)
	}
}

func TestALineThatACardGivesStaysAsItIs(t *testing.T) {
	term := atStep(t, "1.4")
	if before := term.settle(); term.press("] ] > v") != before {
		t.Error("the line moved away from the card's w and b")
	}
}

// BenchmarkLinkedStep is the lab's whole answer to a step of γ that is not in the cache.
func BenchmarkLinkedStep(b *testing.B) {
	o := options(b, "")
	o.Pane = "linked"
	l, err := newLab(b.Context(), o)
	if err != nil {
		b.Fatal(err)
	}
	l.Update(tea.WindowSizeMsg{Width: 120, Height: 36})
	for step := 0; b.Loop(); step++ {
		l.exp.Kernel = fmt.Sprintf("rbf(gamma=%v)", 0.5+float64(step%10)/2+float64(step)*1e-9)
		if err := l.finish(); err != nil {
			b.Fatal(err)
		}
		l.compose()
	}
}
