package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Bars rise or fall from zero, or rise from the foot of a log axis. Several sets may overlap.
type Bars struct {
	Name      string    // for the legend; empty leaves it out
	X, Y      []float64 // each bar's middle, and its signed height
	Width     float64   // along the x axis; zero asks for bars that stand apart
	Ink       Ink
	Highlight []int // the bars to show in the accent colour
}

// Histogram counts the values in equal bins from low to high, and leaves out any beyond.
func Histogram(values []float64, low, high float64, bins int) Bars {
	b := Bars{X: make([]float64, bins), Y: make([]float64, bins), Width: (high - low) / float64(bins)}
	for i := range b.X {
		b.X[i] = low + (float64(i)+0.5)*b.Width
	}
	for _, v := range values {
		if v >= low && v <= high && low < high && bins > 0 {
			b.Y[min(int((v-low)/b.Width), bins-1)]++
		}
	}
	return b
}

// Bar is one bar's place, as shares of the axes. It is cut to them.
type Bar struct {
	Left, Right, Base, End float64
	Ink                    Ink
}

// Place returns those of the bars that show between a pair of axes.
func (b Bars) Place(x, y Axis) []Bar {
	width := b.Width
	if width == 0 {
		width = 0.7 * smallestGap(b.X, (x.Max-x.Min)/4)
	}
	base := 0.0
	if !y.Log {
		base = unit(y.Share(0))
	}
	var placed []Bar
	for i := range min(len(b.X), len(b.Y)) {
		bar := Bar{unit(x.Share(b.X[i] - width/2)), unit(x.Share(b.X[i] + width/2)), base, unit(y.Share(b.Y[i])), b.Ink}
		if slices.Contains(b.Highlight, i) {
			bar.Ink = Accent
		}
		if bar.Left < bar.Right && !math.IsNaN(bar.End) {
			placed = append(placed, bar)
		}
	}
	return placed
}

func unit(share float64) float64 { return max(0, min(share, 1)) }

func smallestGap(values []float64, most float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	for i := 1; i < len(sorted); i++ {
		if gap := sorted[i] - sorted[i-1]; gap > 0 {
			most = min(most, gap)
		}
	}
	return most
}

func (p *panel) drawBars(c draw.Canvas, b Bars) {
	for _, bar := range b.Place(p.X, p.Y) {
		area := vg.Rectangle{Min: vg.Point{X: c.X(bar.Left), Y: c.Y(bar.Base)}, Max: vg.Point{X: c.X(bar.Right), Y: c.Y(bar.End)}}
		c.SetColor(p.barColour(bar.Ink))
		c.Fill(area.Path())
		c.SetLineStyle(draw.LineStyle{Color: p.stroke(bar.Ink), Width: min(0.6, area.Size().X/4)})
		c.Stroke(area.Path())
	}
}

// barColour lets one histogram show through another.
func (m medium) barColour(ink Ink) color.Color { return m.colour(ink).translucent(0.65) }
