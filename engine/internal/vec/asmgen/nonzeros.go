package main

import (
	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func nonzeroDot() {
	function("nonzeroDotAVX", "func(out, values *float64, places, starts *int, count int, tile *float64)")
	out, values, places := integer("out"), integer("values"), integer("places")
	starts, count, tile := integer("starts"), integer("count"), integer("tile")
	at, z, x := avo.GP64(), avo.GP64(), avo.YMM()
	avo.MOVQ(operand.Mem{Base: starts}, at)

	avo.Label("row")
	var sums [tileRegisters]reg.VecVirtual
	for r := range sums {
		sums[r] = zero()
	}
	avo.ADDQ(operand.U8(8), starts)
	avo.JMP(operand.LabelRef("test"))

	avo.Label("coordinate")
	avo.VBROADCASTSD(operand.Mem{Base: values, Index: at, Scale: 8}, x)
	avo.MOVQ(operand.Mem{Base: places, Index: at, Scale: 8}, z)
	avo.LEAQ(operand.Mem{Base: tile, Index: z, Scale: 8}, z)
	for r, sum := range sums {
		avo.VFMADD231PD(operand.Mem{Base: z, Disp: 32 * r}, x, sum)
	}
	avo.INCQ(at)
	avo.Label("test")
	avo.CMPQ(at, operand.Mem{Base: starts})
	avo.JL(operand.LabelRef("coordinate"))

	for r, sum := range sums {
		avo.VMOVUPD(sum, operand.Mem{Base: out, Disp: 32 * r})
	}
	avo.ADDQ(operand.U32(32*tileRegisters), out)
	avo.DECQ(count)
	avo.JNZ(operand.LabelRef("row"))
	finish()
}

func distances() {
	const notGreater = 0x1a // true for NaN too
	function("distancesAVX", "func(out, rowSquares, tileSquares *float64, count int, share float64) uint64")
	out, rowSquares, tileSquares, count := integer("out"), integer("rowSquares"), integer("tileSquares"), integer("count")
	share, two := broadcast("share"), load(constant("twice", 2))
	rows, i, lanes := avo.GP64(), avo.GP64(), avo.GP32()
	avo.XORQ(rows, rows)
	avo.XORQ(i, i)

	avo.Label("row")
	x, cancelled := avo.YMM(), zero()
	avo.VBROADCASTSD(operand.Mem{Base: rowSquares, Index: i, Scale: 8}, x)
	for r := range tileRegisters {
		sum, least := avo.YMM(), avo.YMM()
		avo.VADDPD(operand.Mem{Base: tileSquares, Disp: 32 * r}, x, sum)
		avo.VMULPD(share, sum, least)
		avo.VFNMADD231PD(operand.Mem{Base: out, Disp: 32 * r}, two, sum)
		avo.VMOVUPD(sum, operand.Mem{Base: out, Disp: 32 * r})
		avo.VCMPPD(operand.U8(notGreater), least, sum, least)
		avo.VORPD(least, cancelled, cancelled)
	}
	avo.VMOVMSKPD(cancelled, lanes)
	avo.TESTL(lanes, lanes)
	avo.JZ(operand.LabelRef("next"))
	avo.BTSQ(i, rows)
	avo.Label("next")
	avo.ADDQ(operand.U32(32*tileRegisters), out)
	avo.INCQ(i)
	avo.CMPQ(i, count)
	avo.JL(operand.LabelRef("row"))
	avo.Store(rows, avo.ReturnIndex(0))
	finish()
}
