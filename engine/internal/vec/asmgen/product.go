package main

import (
	"fmt"

	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func products() {
	for _, height := range []int{6, 4} {
		product(fmt.Sprintf("addDot%dAVX", height), height, func(z, x, sum reg.VecVirtual) { avo.VFMADD231PD(z, x, sum) })
		product(fmt.Sprintf("addDist%dAVX", height), height, func(z, x, sum reg.VecVirtual) {
			d := avo.YMM()
			avo.VSUBPD(z, x, d)
			avo.VFMADD231PD(d, d, sum)
		})
	}
}

// product adds the sums of height rows with one tile. It takes eight lanes at a
// time, so that the sums stay in registers and each load serves several of them.
// Meanwhile it fetches 6·dim values, from skip values after base, into the cache.
func product(name string, height int, add func(z, x, sum reg.VecVirtual)) {
	const quarters, tileBytes = 4, 32 * tileRegisters
	function(name, "func(out, rows, tile *float64, dim, rowStep int, base *float64, skip int)")
	out, rows, tile, step := integer("out"), integer("rows"), integer("tile"), integer("rowStep")
	avo.SHLQ(operand.U8(3), step)
	ahead, quarter := integer("base"), avo.GP64()
	avo.LEAQ(operand.Mem{Base: ahead, Index: integer("skip"), Scale: 8}, ahead)
	avo.MOVQ(operand.U32(quarters), quarter)

	avo.Label("quarter")
	sums := make([]reg.VecVirtual, 2*height)
	place := func(s int) operand.Mem { return operand.Mem{Base: out, Disp: s/2*tileBytes + s%2*32} }
	for s := range sums {
		sums[s] = load(place(s))
	}
	upper, lower, z, left := avo.GP64(), avo.GP64(), avo.GP64(), integer("dim")
	avo.MOVQ(rows, upper)
	avo.LEAQ(operand.Mem{Base: rows, Index: step, Scale: 2}, lower)
	avo.ADDQ(step, lower)
	avo.MOVQ(tile, z)

	avo.Label("coordinate")
	low, high := load(operand.Mem{Base: z}), load(operand.Mem{Base: z, Disp: 32})
	for r := range height {
		at := operand.Mem{Base: []reg.Register{upper, lower}[r/3]}
		if r%3 > 0 {
			at.Index, at.Scale = step, uint8(r%3)
		}
		x := avo.YMM()
		avo.VBROADCASTSD(at, x)
		add(low, x, sums[2*r])
		add(high, x, sums[2*r+1])
	}
	avo.PREFETCHT1(operand.Mem{Base: ahead})
	avo.PREFETCHT0(operand.Mem{Base: z, Disp: 12 * tileBytes})
	avo.ADDQ(operand.U8(12), ahead)
	avo.ADDQ(operand.U8(8), upper)
	avo.ADDQ(operand.U8(8), lower)
	avo.ADDQ(operand.U32(tileBytes), z)
	avo.DECQ(left)
	avo.JNZ(operand.LabelRef("coordinate"))

	for s, sum := range sums {
		avo.VMOVUPD(sum, place(s))
	}
	avo.ADDQ(operand.U8(tileBytes/quarters), out)
	avo.ADDQ(operand.U8(tileBytes/quarters), tile)
	avo.DECQ(quarter)
	avo.JNZ(operand.LabelRef("quarter"))
	finish()
}
