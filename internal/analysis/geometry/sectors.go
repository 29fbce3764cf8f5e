package geometry

import (
	"math"
	"slices"

	"kernellab/datasets"
)

// Sectors is the layout for three classes or more. Each class has a sector around the origin, and a point
// lies in that of the class that wins its vote. Its distances from the sector's two edges are the
// winner's f against the two neighbouring classes, through asinh. A closer rival that is no neighbour
// shortens both, which moves the point towards the middle, where all classes meet.
type Sectors struct {
	at      Places
	classes int
}

// NewSectors takes each point's winner, and the winner's f against every class.
func NewSectors(winners []int, leads datasets.Points) *Sectors {
	s := &Sectors{classes: leads.Dim}
	for i, class := range winners {
		before, after := edgeDistances(class, leads.Row(i))
		a, b := s.place(class, math.Asinh(before), math.Asinh(after))
		s.at.X, s.at.Y = append(s.at.X, a), append(s.at.Y, b)
	}
	return s
}

// edgeDistances returns how far a point lies from the classes before and after its own.
// The smaller of the two is its smallest lead.
func edgeDistances(class int, leads []float64) (before, after float64) {
	// A winner can lose a pair, where the votes go in a circle. Its point stays just inside the sector.
	const least = 1e-3
	n := len(leads)
	before, after, others := max(leads[(class+n-1)%n], least), max(leads[(class+1)%n], least), math.Inf(1)
	for step := 2; step < n-1; step++ {
		others = min(others, max(leads[(class+step)%n], least))
	}
	// The point leans towards the nearer neighbour, so that points do not pile up on the sector's middle line.
	lean := (before - after) / (before + after)
	return min(before, others*(1+4*max(lean, 0))), min(after, others*(1+4*max(-lean, 0)))
}

func (s *Sectors) opening() float64 { return 2 * math.Pi / float64(s.classes) }

// place returns the point at the given distances from a sector's edges. The classes run clockwise from the top.
func (s *Sectors) place(class int, before, after float64) (a, b float64) {
	sin0, cos0 := math.Sincos(float64(class) * s.opening())
	sin1, cos1 := math.Sincos(float64(class+1) * s.opening())
	return after*sin0 + before*sin1, after*cos0 + before*cos1
}

// Places implements Layout.
func (s *Sectors) Places() Places { return s.at }

// At implements Layout.
func (s *Sectors) At(a, b float64) (class int, beyond bool) {
	opening := s.opening()
	angle := math.Mod(math.Atan2(a, b)+2*math.Pi, 2*math.Pi)
	class = min(int(angle/opening), s.classes-1)
	angle -= float64(class) * opening
	nearest := math.Hypot(a, b) * math.Sin(min(angle, opening-angle)) / math.Sin(opening)
	return class, nearest >= math.Asinh(1)
}

// Window implements Layout. Its axes have no meaning of their own.
func (s *Sectors) Window(w, h, _ int) Window {
	reach := Places{slices.Clone(s.at.X), slices.Clone(s.at.Y)}
	for class := range s.classes { // every margin shows
		a, b := s.place(class, 1, 1)
		reach.X, reach.Y = append(reach.X, a), append(reach.Y, b)
	}
	x, y := padded(slices.Min(reach.X), slices.Max(reach.X)), padded(slices.Min(reach.Y), slices.Max(reach.Y))
	x.Hidden, y.Hidden = true, true
	return Window{x, y, w, h}
}
