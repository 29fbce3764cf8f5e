package main

import (
	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (w width) nonzeroDot() {
	w.function("nonzeroDot", "func(out, values *float64, places, starts *int, count int, tile *float64)")
	out, values, places := integer("out"), integer("values"), integer("places")
	starts, count, tile := integer("starts"), integer("count"), integer("tile")
	at, z := avo.GP64(), avo.GP64()
	avo.MOVQ(operand.Mem{Base: starts}, at)

	avo.Label("row")
	sums := w.tileSums(operand.Mem{Base: out}, false)
	avo.ADDQ(operand.U8(8), starts)
	avo.JMP(operand.LabelRef("test"))

	avo.Label("coordinate")
	x := w.spread(operand.Mem{Base: values, Index: at, Scale: 8})
	avo.MOVQ(operand.Mem{Base: places, Index: at, Scale: 8}, z)
	avo.LEAQ(operand.Mem{Base: tile, Index: z, Scale: 8}, z)
	for r, sum := range sums {
		avo.VFMADD231PD(w.at(operand.Mem{Base: z}, r), x, sum)
	}
	avo.INCQ(at)
	avo.Label("test")
	avo.CMPQ(at, operand.Mem{Base: starts})
	avo.JL(operand.LabelRef("coordinate"))

	w.store(sums, operand.Mem{Base: out})
	avo.ADDQ(operand.U32(tileBytes), out)
	avo.DECQ(count)
	avo.JNZ(operand.LabelRef("row"))
	finish()
}

func (w width) distances() {
	w.function("distances", "func(out, rowSquares, tileSquares *float64, count int, share float64) uint64")
	out, rowSquares, tileSquares, count := integer("out"), integer("rowSquares"), integer("tileSquares"), integer("count")
	share, two := w.broadcast("share"), w.load(w.constant("twice", 2))
	squares := w.tileSums(operand.Mem{Base: tileSquares}, true)
	rows, i := avo.GP64(), avo.GP64()
	avo.XORQ(rows, rows)
	avo.XORQ(i, i)

	avo.Label("row")
	x := w.spread(operand.Mem{Base: rowSquares, Index: i, Scale: 8})
	var cancelled reg.Register
	for r, z := range squares {
		sum, least, place := w.register(), w.register(), w.at(operand.Mem{Base: out}, r)
		avo.VADDPD(z, x, sum)
		avo.VMULPD(share, sum, least)
		avo.VFNMADD231PD(place, two, sum)
		avo.VMOVUPD(sum, place)
		if lanes := w.compare(notGreater, least, sum); r == 0 {
			cancelled = lanes
		} else {
			w.join(lanes, cancelled)
		}
	}
	w.jumpIfNone(cancelled, "next")
	avo.BTSQ(i, rows)
	avo.Label("next")
	avo.ADDQ(operand.U32(tileBytes), out)
	avo.INCQ(i)
	avo.CMPQ(i, count)
	avo.JL(operand.LabelRef("row"))
	avo.Store(rows, avo.ReturnIndex(0))
	finish()
}
