package plot

import (
	"slices"
	"strings"
	"testing"

	"kernellab/internal/figure"
)

func classChart(names string) figure.Chart {
	c := figure.Chart{X: span(0, 10), Y: span(0, 3)}
	for class, name := range strings.Fields(names) {
		x := []float64{float64(class) + 0.5}
		c.Series = append(c.Series, figure.Series{Name: name, X: x, Y: []float64{1.5}, Ink: figure.Ink(class), Mark: figure.Point})
	}
	return c
}

func TestManyClassesAreDrawnAsTheirOwnCharacters(t *testing.T) {
	for _, c := range []struct {
		names, row string
		legend     []string
	}{
		{"0 1 2 3 4 5 6 7 8 9", "0123456789¦", []string{"0123456789 classes"}},
		{"cat cow c dog ?! 7 emu elk", "tocda7el  ¦", []string{"c7 classes", "t cat", "o cow", "d dog", "a ?!", "e emu", "l elk"}},
		{"k1 k2 k3 k4 k5 k6 k7 k8", "12345678  ¦", strings.Split("1 k1,2 k2,3 k3,4 k4,5 k5,6 k6,7 k7,8 k8", ",")},
		{"1 2 3", "o+a       ¦", []string{"o 1", "+ 2", "a 3"}},
	} {
		chart := classChart(c.names)
		check(t, asciiTheme(), chart, "          ¦", c.row, "          ¦")
		if got := Legend(asciiTheme(), []figure.Chart{chart, chart}); !slices.Equal(got, c.legend) {
			t.Errorf("got %q, want %q", got, c.legend)
		}
	}
}

func TestABandTooThinToSeeHasNoLegend(t *testing.T) {
	band := figure.Band{Name: "tube", X: []float64{0, 1}, Low: []float64{0, 0}, High: []float64{0.2, 0.2}}
	charts := []figure.Chart{{Y: figure.Axis{Max: 10}, Bands: []figure.Band{band}}}
	for rows, want := range map[int]int{14: 0, 60: 1} {
		if got := Legend(asciiTheme(), WithoutThinBands(charts, rows)); len(got) != want {
			t.Errorf("in %d rows the legend is %q", rows, got)
		}
	}
}
