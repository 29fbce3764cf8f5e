package main

import (
	"fmt"

	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (w width) products() {
	for _, height := range []int{6, 4} {
		w.product(fmt.Sprint("addDot", height), height, dotTerm)
		w.product(fmt.Sprint("addDist", height), height, w.distTerm)
	}
}

// product adds the sums of height rows with one tile. A pass takes as many lanes as
// let the sums stay in registers, and each load serves several of them.
// Meanwhile it fetches 6·dim values, from skip values after base, into the cache.
func (w width) product(name string, height int, add term) {
	across := map[width]int{avx2: 2, avx512: 4}[w] // registers
	passes := tileBytes / (across * int(w))
	w.function(name, "func(out, rows, tile *float64, dim, rowStep int, base *float64, skip int)")
	out, rows, tile, step := integer("out"), integer("rows"), integer("tile"), integer("rowStep")
	avo.SHLQ(operand.U8(3), step)
	ahead, pass := integer("base"), avo.GP64()
	avo.LEAQ(operand.Mem{Base: ahead, Index: integer("skip"), Scale: 8}, ahead)
	avo.MOVQ(operand.U32(passes), pass)

	avo.Label("pass")
	sums := make([]reg.VecVirtual, across*height)
	place := func(s int) operand.Mem { return w.at(operand.Mem{Base: out, Disp: s / across * tileBytes}, s%across) }
	for s := range sums {
		sums[s] = w.load(place(s))
		if s*int(w)%64 == 0 { // the next rows' sums, which in a large product come from memory
			avo.PREFETCHT0(place(s).Offset(height * tileBytes))
		}
	}
	upper, lower, z, left := avo.GP64(), avo.GP64(), avo.GP64(), integer("dim")
	avo.MOVQ(rows, upper)
	avo.LEAQ(operand.Mem{Base: rows, Index: step, Scale: 2}, lower)
	avo.ADDQ(step, lower)
	avo.MOVQ(tile, z)

	avo.Label("coordinate")
	lanes := make([]reg.VecVirtual, across)
	for c := range lanes {
		lanes[c] = w.load(w.at(operand.Mem{Base: z}, c))
	}
	for r := range height {
		at := operand.Mem{Base: []reg.Register{upper, lower}[r/3]}
		if r%3 > 0 {
			at.Index, at.Scale = step, uint8(r%3)
		}
		x := w.spread(at)
		for c, lane := range lanes {
			add(lane, x, sums[across*r+c])
		}
	}
	avo.PREFETCHT1(operand.Mem{Base: ahead})
	for line := 0; line < tileBytes/passes; line += 64 {
		avo.PREFETCHT0(operand.Mem{Base: z, Disp: 3*max(passes, 2)*tileBytes + line})
	}
	avo.ADDQ(operand.U8(48/passes), ahead)
	avo.ADDQ(operand.U8(8), upper)
	avo.ADDQ(operand.U8(8), lower)
	avo.ADDQ(operand.U32(tileBytes), z)
	avo.DECQ(left)
	avo.JNZ(operand.LabelRef("coordinate"))

	for s, sum := range sums {
		avo.VMOVUPD(sum, place(s))
	}
	avo.ADDQ(operand.U32(tileBytes/passes), out)
	avo.ADDQ(operand.U32(tileBytes/passes), tile)
	avo.DECQ(pass)
	avo.JNZ(operand.LabelRef("pass"))
	finish()
}
