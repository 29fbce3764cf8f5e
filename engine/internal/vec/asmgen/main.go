// Command asmgen writes package vec's AVX2/FMA assembly with avo.
package main

import (
	"fmt"

	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	avo.ConstraintExpr("amd64,!purego")
	measures()
	products()
	nonzeroDot()
	distances()
	exp()
	power()
	step()
	partner()
	reflectRow()
	avo.Generate()
}

func function(name, signature string) {
	avo.TEXT(name, avo.NOSPLIT, signature)
	avo.Pragma("noescape")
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

// broadcast returns a float64 parameter in all four lanes.
func broadcast(name string) reg.VecVirtual {
	v := avo.YMM()
	avo.VBROADCASTSD(avo.Load(avo.Param(name), avo.XMM()), v)
	return v
}

// constant declares four lanes of read-only data, repeating the values as needed.
func constant(name string, values ...float64) operand.Mem {
	m := avo.GLOBL(name, avo.RODATA|avo.NOPTR)
	for lane := range 4 {
		avo.DATA(8*lane, operand.F64(values[lane%len(values)]))
	}
	return m
}

func load(m operand.Op) reg.VecVirtual {
	v := avo.YMM()
	avo.VMOVUPD(m, v)
	return v
}

func zero() reg.VecVirtual {
	v := avo.YMM()
	avo.VXORPD(v, v, v)
	return v
}

// ones returns lanes with every bit set.
func ones() reg.VecVirtual {
	v := zero()
	avo.VPCMPEQD(v, v, v)
	return v
}

// loop runs body for i = 0, stride, … below the parameter n, which must be positive.
func loop(i reg.Register, stride int, body func()) {
	n, label := integer("n"), fmt.Sprintf("by%d", stride)
	avo.XORQ(i, i)
	avo.Label(label)
	body()
	avo.ADDQ(operand.U8(stride), i)
	avo.CMPQ(i, n)
	avo.JL(operand.LabelRef(label))
}
