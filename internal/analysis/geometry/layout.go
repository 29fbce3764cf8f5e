package geometry

import (
	"kernellab/internal/figure"
)

// Layout places points by a model's decision values and not by their coordinates,
// so that each lies in the region of the class that the model gives it.
type Layout interface {
	Places() Places
	// At returns the class of a place, and whether it lies past that class's margin.
	At(a, b float64) (class int, beyond bool)
	// Window frames the places in w × h dots, of which a cell has so many across.
	Window(w, h, cell int) Window
}

// LayoutRegions returns a layout's regions in a window.
func LayoutRegions(l Layout, w Window) *figure.Regions {
	r := &figure.Regions{W: w.W, H: w.H, Class: make([]uint8, w.W*w.H), Beyond: make([]bool, w.W*w.H)}
	for dot := range r.Class {
		class, beyond := l.At(w.At(dot%w.W, dot/w.W))
		r.Class[dot], r.Beyond[dot] = uint8(class), beyond
	}
	return r
}

// padded returns an axis that reaches a little past a range.
func padded(low, high float64) figure.Axis {
	room := (high - low) / 25
	return figure.Axis{Min: low - room, Max: high + room}.Usable()
}
