package plot

import (
	"image"
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis/geometry"
	"kernellab/internal/figure"
	"kernellab/internal/figure/surface"
	"kernellab/tui/internal/look"
)

func liftedChart(t testing.TB, data string, lift geometry.Lift) figure.Chart {
	t.Helper()
	train, _, err := datasets.Generate(data, datasets.Recipe{N: 60, Noise: 0.2, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	lifted, err := lift.Separate(t.Context(), train, engine.Options{C: 10})
	if err != nil {
		t.Fatal(err)
	}
	solid, err := lifted.Solid(t.Context(), train.Points(), datasets.Points{})
	if err != nil {
		t.Fatal(err)
	}
	scene := solid.Scene(1, surface.Camera{Turn: -32, Tilt: 15})
	scene.Plane = nil // so that every cell that is drawn belongs to the surface
	return figure.Chart{Space: scene}
}

// silhouette returns the rows of a drawn chart, with # in each cell that is not blank.
func silhouette(t *look.Theme, c figure.Chart, size image.Point) []string {
	screen := screenOf(strings.Join(Draw(t, c, size).Lines, "\n"), size.X, size.Y)
	rows := make([]string, size.Y)
	for y := range rows {
		for x := range size.X {
			if cell := screen.CellAt(x, y); cell.Content != " " || cell.Style.Bg != nil {
				rows[y] += "#"
			} else {
				rows[y] += " "
			}
		}
	}
	return rows
}

func TestABowlNarrowsAndASaddleDipsInASmallPicture(t *testing.T) {
	size := image.Pt(52, 14)
	for _, theme := range []*look.Theme{look.New(colorprofile.TrueColor, true, false),
		look.New(colorprofile.ANSI256, false, false), asciiTheme()} {
		bowl := silhouette(theme, liftedChart(t, "rings", geometry.Radius()), size)
		top, middle, bottom := strings.Count(bowl[2], "#"), strings.Count(bowl[8], "#"), strings.Count(bowl[12], "#")
		if top < 32 || middle > top-5 || bottom > middle-5 || bottom == 0 {
			t.Errorf("not a bowl:\n%s", strings.Join(bowl, "\n"))
		}
		saddle := silhouette(theme, liftedChart(t, "xor", geometry.Product()), size)
		if len(strings.Fields(saddle[3])) != 2 || len(strings.Fields(saddle[10])) != 1 {
			t.Errorf("not a saddle:\n%s", strings.Join(saddle, "\n"))
		}
	}
}

func BenchmarkSurface(b *testing.B) {
	theme, chart := look.New(colorprofile.TrueColor, true, false), liftedChart(b, "rings", geometry.Radius())
	b.ReportAllocs()
	for b.Loop() {
		Draw(theme, chart, image.Pt(86, 28))
	}
}
