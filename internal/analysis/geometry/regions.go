package geometry

import (
	"context"
	"math"
	"slices"
	"sync"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/base/sched"
	"kernellab/internal/figure"
)

// Classifier is a model's Predict.
type Classifier func(context.Context, datasets.Points) (engine.Prediction, error)

// coarsest is the side, in dots, of the squares whose corners are tried first.
const coarsest = 4

// refiner is a raster that is being filled in. It has a spare row and column, so that every square has four corners.
type refiner struct {
	classify          Classifier
	plane             *Plane
	window            Window
	w                 int
	class             []uint8
	size              []float32 // |f|
	asked             []bool
	near              []bool // to one of the places
	wanted            []int32
	points            []float64
	squares, quarters []int32 // by their top left corners
}

// refiners keeps the rasters from one picture for the next: a class draws hundreds a second.
var refiners = sync.Pool{New: func() any { return new(refiner) }}

func zeroed[T any](old []T, n int) []T { return append(old[:0], make([]T, n)...) }

// Regions classifies every dot of a window. It tries the corners of small squares, and then
// quarters only those that a contour crosses or comes near, and those that hold one of the
// places: a narrow kernel makes islands around its points that no corner would see.
func Regions(ctx context.Context, classify Classifier, p *Plane, w Window, places Places) (*figure.Regions, error) {
	across, down := (w.W+coarsest-1)/coarsest*coarsest+1, (w.H+coarsest-1)/coarsest*coarsest+1
	n := across * down
	s := refiners.Get().(*refiner)
	defer func() {
		s.classify, s.plane = nil, nil
		refiners.Put(s)
	}()
	s.classify, s.plane, s.window, s.w, s.wanted = classify, p, w, across, s.wanted[:0]
	s.class, s.size, s.asked, s.near = zeroed(s.class, n), zeroed(s.size, n), zeroed(s.asked, n), zeroed(s.near, n)
	s.mark(places)
	s.squares = s.squares[:0]
	for y := 0; y < down-1; y += coarsest {
		for x := 0; x < across-1; x += coarsest {
			s.squares = append(s.squares, int32(y*across+x))
		}
	}
	for side := coarsest; side > 1; side /= 2 {
		for _, at := range s.squares {
			corners := s.corners(int(at), side)
			s.want(corners[:]...)
		}
		if err := s.ask(ctx); err != nil {
			return nil, err
		}
		s.squares, s.quarters = s.quarter(side), s.squares
	}
	for _, at := range s.squares {
		s.want(int(at))
	}
	if err := s.ask(ctx); err != nil {
		return nil, err
	}
	r := &figure.Regions{W: w.W, H: w.H, Class: make([]uint8, w.W*w.H), Beyond: make([]bool, w.W*w.H)}
	for y := range w.H {
		copy(r.Class[y*w.W:][:w.W], s.class[y*across:])
		for x, size := range s.size[y*across:][:w.W] {
			r.Beyond[y*w.W+x] = size >= 1
		}
	}
	return r, nil
}

func (s *refiner) mark(places Places) {
	w := s.window
	for i, a := range places.X {
		x, y := w.X.Share(a)*float64(w.W), (1-w.Y.Share(places.Y[i]))*float64(w.H)
		if !(x >= 0 && x < float64(w.W) && y >= 0 && y < float64(w.H)) {
			continue
		}
		for row := max(int(y)-2, 0); row <= min(int(y)+2, w.H); row++ {
			for column := max(int(x)-2, 0); column <= min(int(x)+2, w.W); column++ {
				s.near[row*s.w+column] = true
			}
		}
	}
}

func (s *refiner) corners(at, side int) [4]int {
	return [4]int{at, at + side, at + side*s.w, at + side*s.w + side}
}

func (s *refiner) want(dots ...int) {
	for _, dot := range dots {
		if !s.asked[dot] {
			s.asked[dot], s.wanted = true, append(s.wanted, int32(dot))
		}
	}
}

// quarter returns the quarters of the squares that are in doubt, and fills the others in.
func (s *refiner) quarter(side int) []int32 {
	quarters := s.quarters[:0]
	for _, square := range s.squares {
		at := int(square)
		low, high, doubt := s.size[at], s.size[at], false
		for _, c := range s.corners(at, side) {
			low, high, doubt = min(low, s.size[c]), max(high, s.size[c]), doubt || s.class[c] != s.class[at] || s.near[c]
		}
		// A contour can bulge into a square without parting its corners.
		if reach := (high - low) / 4; doubt || low < reach || low-reach <= 1 && high+reach >= 1 {
			for _, c := range s.corners(at, side/2) {
				quarters = append(quarters, int32(c))
			}
			continue
		}
		for row := at; row < at+side*s.w; row += s.w {
			for dot := row; dot < row+side; dot++ {
				if !s.asked[dot] {
					s.class[dot], s.size[dot] = s.class[at], s.size[at]
				}
			}
		}
	}
	return quarters
}

// ask classifies the wanted dots, at most a megabyte of points at a time.
func (s *refiner) ask(ctx context.Context) error {
	dim := len(s.plane.origin)
	batch := min(max(1<<17/dim, 32), 4096)
	s.points = slices.Grow(s.points[:0], dim*min(batch, len(s.wanted)))
	points := datasets.Points{Dim: dim, Values: s.points}
	for first := 0; first < len(s.wanted); first += batch {
		some := s.wanted[first:min(first+batch, len(s.wanted))]
		points.Values = points.Values[:0]
		for _, dot := range some {
			a, b := s.window.At(int(dot)%s.w, int(dot)/s.w)
			points.Values = s.plane.Point(points.Values, a, b)
		}
		prediction, err := s.classify(sched.WithProgress(ctx, nil), points)
		if err != nil {
			return err
		}
		for i, dot := range some {
			// The cap keeps a huge f finite in 32 bits.
			s.class[dot], s.size[dot] = uint8(prediction.Class[i]), float32(min(math.Abs(prediction.Decision[i]), 1e30))
		}
	}
	s.wanted = s.wanted[:0]
	return nil
}
