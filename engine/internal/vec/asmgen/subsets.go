package main

import (
	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

func (w width) addSubsets() {
	const groups, entries = 8, 16
	w.function("addSubsets", "func(out, tables *float64, subsets *uint32, n int)")
	i, out, tables := avo.GP64(), operand.Mem{Base: integer("out")}, integer("tables")
	subset := operand.Mem{Base: integer("subsets"), Index: i, Scale: 4}
	loop(i, 1, func() {
		sums, bits, entry := w.tileSums(out, true), avo.GP64(), avo.GP64()
		avo.MOVL(subset, bits.As32())
		avo.SHLQ(operand.U8(8), bits) // times tileBytes
		for group := range groups {
			avo.MOVQ(bits, entry)
			avo.ANDQ(operand.U32((entries-1)*tileBytes), entry)
			avo.ADDQ(tables, entry)
			avo.SHRQ(operand.U8(4), bits)
			for r, sum := range sums {
				avo.VADDPD(w.at(operand.Mem{Base: entry, Disp: group * entries * tileBytes}, r), sum, sum)
			}
		}
		w.store(sums, out)
		avo.ADDQ(operand.U32(tileBytes), out.Base)
	})
	finish()
}
