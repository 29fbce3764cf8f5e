package geometry

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kernellab/internal/base/sched"
	"kernellab/internal/figure"
)

// Density is each class's kernel density estimate in a plane: an equal Gaussian bump on every point.
type Density struct {
	Regions   *figure.Regions // the densest class, weighted by its size
	Contours  []Places        // each class's level lines, as segments parted by NaN
	Bandwidth [2]float64      // the bumps' standard deviation along each axis
	Predicted []int           // the densest class at each point
}

// DensityLevels are the contours' heights, as shares of each class's peak.
func DensityLevels() []float64 { return []float64{0.15, 0.45, 0.75} }

// NewDensity estimates the densities with Scott's bandwidth, σ·N^(−1/6), times a factor.
func NewDensity(ctx context.Context, w Window, at Places, y []int, classes int, factor float64) (*Density, error) {
	d := &Density{Regions: &figure.Regions{W: w.W, H: w.H, Class: make([]uint8, w.W*w.H), Beyond: make([]bool, w.W*w.H)}}
	for axis, values := range [2][]float64{at.X, at.Y} {
		d.Bandwidth[axis] = factor * stat.PopStdDev(values, nil) * math.Pow(float64(len(y)), -1.0/6)
		if !(d.Bandwidth[axis] > 0) {
			d.Bandwidth[axis] = math.Inf(1)
		}
	}
	bump := func(axis int, offset float64) float64 {
		offset /= d.Bandwidth[axis]
		return math.Exp(-offset * offset / 2)
	}
	highest, sum, across := make([]float64, w.W*w.H), make([]float64, w.W*w.H), make([]float64, w.W)
	for class := range classes {
		clear(sum)
		for i := range y {
			if y[i] != class {
				continue
			}
			if err := sched.Checkpoint(ctx); err != nil {
				return nil, err
			}
			// A Gaussian is the product of one along each axis.
			for column := range across {
				a, _ := w.At(column, 0)
				across[column] = bump(0, a-at.X[i])
			}
			for row := range w.H {
				_, b := w.At(0, row)
				floats.AddScaled(sum[row*w.W:][:w.W], bump(1, b-at.Y[i]), across)
			}
		}
		for dot, v := range sum {
			if v > highest[dot] {
				highest[dot], d.Regions.Class[dot] = v, uint8(class)
			}
		}
		var lines Places
		for _, level := range DensityLevels() {
			lines = contour(lines, w, sum, level*floats.Max(sum))
		}
		d.Contours = append(d.Contours, lines)
	}
	for i := range y {
		column, row := int(w.X.Share(at.X[i])*float64(w.W)), int((1-w.Y.Share(at.Y[i]))*float64(w.H))
		d.Predicted = append(d.Predicted, int(d.Regions.Class[min(max(row, 0), w.H-1)*w.W+min(max(column, 0), w.W-1)]))
	}
	return d, nil
}

// contour appends the segments along which a raster crosses level, by marching squares.
func contour(lines Places, w Window, values []float64, level float64) Places {
	const step = 2
	for row := 0; row+step < w.H; row += step {
		for column := 0; column+step < w.W; column += step {
			corners := [5][2]int{{column, row}, {column + step, row}, {column + step, row + step}, {column, row + step}, {column, row}}
			crossings := 0
			for side := range 4 {
				from, to := corners[side], corners[side+1]
				u, v := values[from[1]*w.W+from[0]], values[to[1]*w.W+to[0]]
				if u > level == (v > level) {
					continue
				}
				a0, b0 := w.At(from[0], from[1])
				a1, b1 := w.At(to[0], to[1])
				t := (level - u) / (v - u)
				lines.X, lines.Y = append(lines.X, a0+t*(a1-a0)), append(lines.Y, b0+t*(b1-b0))
				crossings++
				if crossings%2 == 0 {
					lines.X, lines.Y = append(lines.X, math.NaN()), append(lines.Y, math.NaN())
				}
			}
		}
	}
	return lines
}
