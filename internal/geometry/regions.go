package geometry

import (
	"context"
	"math"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/figure"
	"kernellab/internal/sched"
)

// Classifier is a model's Predict.
type Classifier func(context.Context, datasets.Points) (engine.Prediction, error)

// block is the side, in dots, of the squares whose corners are tried first.
const block = 4

// Regions classifies every dot of a window. It tries the corners of small squares, and then
// the inside only of those that a contour crosses or comes near, and those that hold one of
// the places: a narrow kernel makes islands around its points that no corner would see.
func Regions(ctx context.Context, classify Classifier, p *Plane, w Window, places Places) (*figure.Regions, error) {
	r := &figure.Regions{W: w.W, H: w.H, Class: make([]uint8, w.W*w.H), Beyond: make([]bool, w.W*w.H)}
	across, down := (w.W+block-1)/block, (w.H+block-1)/block
	corner := func(x, y int) int { return min(y*block, w.H-1)*w.W + min(x*block, w.W-1) }
	dots := make([]int32, 0, w.W*w.H/2)
	for y := range down + 1 {
		for x := range across + 1 {
			dots = append(dots, int32(corner(x, y)))
		}
	}
	f := make([]float64, len(dots))
	if err := fill(ctx, classify, p, w, r, dots, f); err != nil {
		return nil, err
	}

	fine := make([]bool, across*down)
	for i, a := range places.X {
		x, y := w.X.Share(a)*float64(w.W), (1-w.Y.Share(places.Y[i]))*float64(w.H)
		for _, d := range [][2]float64{{-2, -2}, {-2, 2}, {2, -2}, {2, 2}} {
			if x, y := x+d[0], y+d[1]; x >= 0 && x < float64(w.W) && y >= 0 && y < float64(w.H) {
				fine[int(y)/block*across+int(x)/block] = true
			}
		}
	}
	dots = dots[:0]
	for at, wanted := range fine {
		x, y := at%across, at/across
		first, low, high := corner(x, y), math.Inf(1), 0.0
		for _, c := range [][2]int{{x, y}, {x + 1, y}, {x, y + 1}, {x + 1, y + 1}} {
			size := math.Abs(f[c[1]*(across+1)+c[0]])
			low, high, wanted = min(low, size), max(high, size), wanted || r.Class[corner(c[0], c[1])] != r.Class[first]
		}
		// A contour can bulge into a square without parting its corners.
		reach := (high - low) / 2
		wanted = wanted || low < reach || low-reach <= 1 && high+reach >= 1
		for row := y * block; row < min((y+1)*block, w.H); row++ {
			for dot := row*w.W + x*block; dot < row*w.W+min((x+1)*block, w.W); dot++ {
				if wanted {
					dots = append(dots, int32(dot))
				} else {
					r.Class[dot], r.Beyond[dot] = r.Class[first], r.Beyond[first]
				}
			}
		}
	}
	return r, fill(ctx, classify, p, w, r, dots, nil)
}

// fill classifies some dots, a megabyte of points at a time, and writes their decision values to f if that is given.
func fill(ctx context.Context, classify Classifier, p *Plane, w Window, r *figure.Regions, dots []int32, f []float64) error {
	dim := len(p.origin)
	size := min(max(1<<17/dim, 32), 4096)
	points := datasets.Points{Dim: dim, Values: make([]float64, 0, dim*min(size, len(dots)))}
	for first := 0; first < len(dots); first += size {
		some := dots[first:min(first+size, len(dots))]
		points.Values = points.Values[:0]
		for _, dot := range some {
			a, b := w.At(int(dot)%w.W, int(dot)/w.W)
			points.Values = p.Point(points.Values, a, b)
		}
		prediction, err := classify(sched.WithProgress(ctx, nil), points)
		if err != nil {
			return err
		}
		for i, dot := range some {
			r.Class[dot], r.Beyond[dot] = uint8(prediction.Class[i]), math.Abs(prediction.Decision[i]) >= 1
		}
		if f != nil {
			copy(f[first:], prediction.Decision)
		}
	}
	return nil
}
