// Command asmgen writes package vec's assembly with avo. Each loop is written once, and
// most are generated for AVX2 and for AVX-512. Both do the same arithmetic, so their results have the same bits.
package main

import (
	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	avo.ConstraintExpr("amd64,!purego")
	for _, w := range []width{avx2, avx512} {
		w.measures()
		w.products()
		w.nonzeroDot()
		w.distances()
		w.exp()
		w.power()
		w.step()
		w.partner()
		w.blocks()
		w.addSubsets()
		w.symmetricRow()
		w.singleSum()
	}
	avx2.runs()
	avo.Generate()
}

func finish() {
	avo.VZEROUPPER()
	avo.RET()
}

func integer(name string) reg.Register { return avo.Load(avo.Param(name), avo.GP64()) }

// array returns the element at index i of a pointer parameter.
func array(name string, i reg.Register) operand.Mem {
	return operand.Mem{Base: integer(name), Index: i, Scale: 8}
}

// loop runs body for i = 0, stride, … below the parameter n, which must be positive.
func loop(i reg.Register, stride int, body func()) {
	n := integer("n")
	avo.XORQ(i, i)
	avo.Label("values")
	body()
	avo.ADDQ(operand.U8(stride), i)
	avo.CMPQ(i, n)
	avo.JL(operand.LabelRef("values"))
}
