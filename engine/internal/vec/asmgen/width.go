package main

import (
	"fmt"
	"math"

	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// width is an instruction set, by the bytes in one of its registers.
type width int

const (
	avx2   width = 32
	avx512 width = 64

	tileBytes = 8 * 32 // of one coordinate

	lessThan   = operand.U8(0x11)
	notLess    = operand.U8(0x15) // true for NaN too
	notGreater = operand.U8(0x1a) // true for NaN too
)

func (w width) lanes() int { return int(w) / 8 }

// at returns the place r registers after m.
func (w width) at(m operand.Mem, r int) operand.Mem { return m.Offset(int(w) * r) }

func (w width) function(name, signature string) {
	avo.TEXT(fmt.Sprint(name, "AVX", map[width]int{avx2: 2, avx512: 512}[w]), avo.NOSPLIT, signature)
	avo.Pragma("noescape")
}

func (w width) register() reg.VecVirtual {
	if w == avx512 {
		return avo.ZMM()
	}
	return avo.YMM()
}

// spread returns the value at m in every lane.
func (w width) spread(m operand.Op) reg.VecVirtual {
	v := w.register()
	avo.VBROADCASTSD(m, v)
	return v
}

// broadcast returns a float64 parameter in every lane.
func (w width) broadcast(name string) reg.VecVirtual {
	return w.spread(avo.Load(avo.Param(name), avo.XMM()))
}

// constant declares a register's worth of read-only data, repeating the values as needed.
func (w width) constant(name string, values ...float64) operand.Mem {
	m := avo.GLOBL(fmt.Sprintf("%sBy%d", name, w.lanes()), avo.RODATA|avo.NOPTR)
	for lane := range w.lanes() {
		avo.DATA(8*lane, operand.U64(math.Float64bits(values[lane%len(values)])))
	}
	return m
}

func (w width) load(m operand.Op) reg.VecVirtual {
	v := w.register()
	avo.VMOVUPD(m, v)
	return v
}

func (w width) zero() reg.VecVirtual {
	v := w.register()
	avo.VXORPD(v, v, v)
	return v
}

// compare returns the lanes in which b stands in the given relation to a.
func (w width) compare(relation operand.U8, a, b operand.Op) reg.Register {
	var mask reg.Register = avo.YMM()
	if w == avx512 {
		mask = avo.K()
	}
	avo.VCMPPD(relation, a, b, mask)
	return mask
}

// join adds the lanes of a to those of b, which both come from compare.
func (w width) join(a, b reg.Register) {
	if w == avx512 {
		avo.KORB(a, b, b)
	} else {
		avo.VORPD(a, b, b)
	}
}

func (w width) jumpIfNone(mask reg.Register, label string) {
	if w == avx512 {
		avo.KORTESTB(mask, mask)
	} else {
		avo.VTESTPD(mask, mask)
	}
	avo.JZ(operand.LabelRef(label))
}

// highest returns the highest lane of v in every lane.
func (w width) highest(v reg.VecVirtual) reg.VecVirtual {
	top, other := w.load(v), w.register()
	if w == avx512 {
		for _, order := range []operand.U8{0x4e, 0xb1} {
			avo.VSHUFF64X2(order, top, top, other)
			avo.VMAXPD(other, top, top)
		}
	} else {
		avo.VPERM2F128(operand.U8(1), top, top, other)
		avo.VMAXPD(other, top, top)
	}
	avo.VPERMILPD(operand.U8(0x55), top, other)
	avo.VMAXPD(other, top, top)
	return top
}
