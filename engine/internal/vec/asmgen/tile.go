package main

import (
	"math"

	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// term adds one coordinate's share to a sum.
type term func(z operand.Op, x, sum reg.VecVirtual)

func dotTerm(z operand.Op, x, sum reg.VecVirtual) { avo.VFMADD231PD(z, x, sum) }

func (w width) distTerm(z operand.Op, x, sum reg.VecVirtual) {
	d := w.register()
	avo.VSUBPD(z, x, d)
	avo.VFMADD231PD(d, d, sum)
}

func (w width) measures() {
	w.measure("dot", false, func() term { return dotTerm })
	w.measure("addDot", true, func() term { return dotTerm })
	w.measure("dist2", false, func() term { return w.distTerm })
	w.measure("l1", false, func() term {
		noSign := w.load(w.constant("noSign", math.Float64frombits(1<<63-1)))
		return func(z operand.Op, x, sum reg.VecVirtual) {
			d := w.register()
			avo.VSUBPD(z, x, d)
			avo.VANDPD(noSign, d, d)
			avo.VADDPD(d, sum, sum)
		}
	})
}

// tileSums returns registers for one tile of sums, which start at zero or from out.
func (w width) tileSums(out operand.Mem, accumulate bool) []reg.VecVirtual {
	sums := make([]reg.VecVirtual, tileBytes/w)
	for r := range sums {
		if accumulate {
			sums[r] = w.load(w.at(out, r))
		} else {
			sums[r] = w.zero()
		}
	}
	return sums
}

func (w width) store(values []reg.VecVirtual, out operand.Mem) {
	for r, v := range values {
		avo.VMOVUPD(v, w.at(out, r))
	}
}

func (w width) measure(name string, accumulate bool, prepare func() term) {
	w.function(name, "func(out, rows, tiles *float64, dim, count, rowStep, tileStep int)")
	out, rows, tiles := integer("out"), integer("rows"), integer("tiles")
	dim, count, rowStep, tileStep := integer("dim"), integer("count"), integer("rowStep"), integer("tileStep")
	add := prepare()

	avo.Label("pair")
	sums, d, z := w.tileSums(operand.Mem{Base: out}, accumulate), avo.GP64(), avo.GP64()
	avo.XORQ(d, d)
	avo.MOVQ(tiles, z)

	avo.Label("coordinate")
	x := w.spread(operand.Mem{Base: rows, Index: d, Scale: 8})
	for r, sum := range sums {
		add(w.at(operand.Mem{Base: z}, r), x, sum)
	}
	avo.ADDQ(operand.U32(tileBytes), z)
	avo.INCQ(d)
	avo.CMPQ(d, dim)
	avo.JL(operand.LabelRef("coordinate"))

	w.store(sums, operand.Mem{Base: out})
	avo.ADDQ(operand.U32(tileBytes), out)
	avo.LEAQ(operand.Mem{Base: rows, Index: rowStep, Scale: 8}, rows)
	avo.LEAQ(operand.Mem{Base: tiles, Index: tileStep, Scale: 8}, tiles)
	avo.DECQ(count)
	avo.JNZ(operand.LabelRef("pair"))
	finish()
}
