package engine

import (
	"cmp"

	"kernellab/engine/internal/vec"
)

// KernelFunc returns a kernel that calls f. name stands for it in messages.
//
// f is called from several goroutines at once, and must neither change nor keep x and z.
// The kernel has no proof, so it is judged on a sample like a typed formula.
// It has no SPEC, so a model that uses it cannot be saved.
func KernelFunc(name string, f func(x, z []float64) float64) Kernel {
	if f == nil {
		return Kernel{}
	}
	return Kernel{&term{kind: goTerm, function: &goFunction{cmp.Or(name, "k"), f}}}
}

type goFunction struct {
	name string
	call func(x, z []float64) float64
}

// values writes the function of every pair to out. It needs room for one tile of points.
func (f *goFunction) values(p vec.Pairs, out, points []float64) {
	for c := range p.Count {
		if c == 0 || p.TileStep != 0 {
			for at, v := range p.Tiles[c*p.TileStep:][:p.Dim*vec.Lanes] {
				points[at%vec.Lanes*p.Dim+at/vec.Lanes] = v
			}
		}
		x := p.Rows[c*p.RowStep:][:p.Dim:p.Dim]
		for lane := range vec.Lanes {
			out[c*vec.Lanes+lane] = f.call(x, points[lane*p.Dim:][:p.Dim:p.Dim])
		}
	}
}
