package main

import (
	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A tile's 32 lanes fill eight registers, enough sums in flight to hide the latency of an FMA.
const tileRegisters = 8

type term func(z operand.Mem, x, sum reg.VecVirtual)

func measures() {
	dot := func() term {
		return func(z operand.Mem, x, sum reg.VecVirtual) { avo.VFMADD231PD(z, x, sum) }
	}
	measure("dotAVX", false, dot)
	measure("addDotAVX", true, dot)
	measure("dist2AVX", false, func() term {
		return func(z operand.Mem, x, sum reg.VecVirtual) {
			d := avo.YMM()
			avo.VSUBPD(z, x, d)
			avo.VFMADD231PD(d, d, sum)
		}
	})
	measure("l1AVX", false, func() term {
		noSign := ones()
		avo.VPSRLQ(operand.U8(1), noSign, noSign)
		return func(z operand.Mem, x, sum reg.VecVirtual) {
			d := avo.YMM()
			avo.VSUBPD(z, x, d)
			avo.VANDPD(noSign, d, d)
			avo.VADDPD(d, sum, sum)
		}
	})
}

func measure(name string, accumulate bool, prepare func() term) {
	function(name, "func(out, rows, tiles *float64, dim, count, rowStep, tileStep int)")
	out, rows, tiles := integer("out"), integer("rows"), integer("tiles")
	dim, count, rowStep, tileStep := integer("dim"), integer("count"), integer("rowStep"), integer("tileStep")
	add := prepare()

	avo.Label("pair")
	var sums [tileRegisters]reg.VecVirtual
	for r := range sums {
		if accumulate {
			sums[r] = load(operand.Mem{Base: out, Disp: 32 * r})
		} else {
			sums[r] = zero()
		}
	}
	d, z, x := avo.GP64(), avo.GP64(), avo.YMM()
	avo.XORQ(d, d)
	avo.MOVQ(tiles, z)

	avo.Label("coordinate")
	avo.VBROADCASTSD(operand.Mem{Base: rows, Index: d, Scale: 8}, x)
	for r, sum := range sums {
		add(operand.Mem{Base: z, Disp: 32 * r}, x, sum)
	}
	avo.ADDQ(operand.U32(32*tileRegisters), z)
	avo.INCQ(d)
	avo.CMPQ(d, dim)
	avo.JL(operand.LabelRef("coordinate"))

	for r, sum := range sums {
		avo.VMOVUPD(sum, operand.Mem{Base: out, Disp: 32 * r})
	}
	avo.ADDQ(operand.U32(32*tileRegisters), out)
	avo.LEAQ(operand.Mem{Base: rows, Index: rowStep, Scale: 8}, rows)
	avo.LEAQ(operand.Mem{Base: tiles, Index: tileStep, Scale: 8}, tiles)
	avo.DECQ(count)
	avo.JNZ(operand.LabelRef("pair"))
	finish()
}
