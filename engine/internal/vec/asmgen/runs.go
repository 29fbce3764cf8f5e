package main

import (
	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (w width) runs() {
	w.shift()
	w.addScaled()
	w.inner()
	w.skipAbove()
}

func (w width) shift() {
	w.function("shift", "func(dst, v *float64, n int, by float64)")
	i := avo.GP64()
	dst, v, by := array("dst", i), array("v", i), w.broadcast("by")
	loop(i, w.lanes()*chains, func() {
		each(func(k int) {
			sum := w.register()
			avo.VADDPD(w.at(v, k), by, sum)
			avo.VMOVUPD(sum, w.at(dst, k))
		})
	})
	finish()
}

func (w width) addScaled() {
	w.function("addScaled", "func(dst, v *float64, n int, scale float64)")
	i := avo.GP64()
	dst, v, scale := array("dst", i), array("v", i), w.broadcast("scale")
	loop(i, w.lanes()*chains, func() {
		each(func(k int) {
			sum := w.register()
			avo.VMULPD(w.at(v, k), scale, sum)
			avo.VADDPD(w.at(dst, k), sum, sum)
			avo.VMOVUPD(sum, w.at(dst, k))
		})
	})
	finish()
}

func (w width) inner() {
	w.function("inner", "func(a, b *float64, n int) float64")
	i := avo.GP64()
	a, b := array("a", i), array("b", i)
	var sums [chains]reg.VecVirtual
	each(func(k int) { sums[k] = w.zero() })
	loop(i, w.lanes()*chains, func() {
		each(func(k int) { avo.VFMADD231PD(w.at(a, k), w.load(w.at(b, k)), sums[k]) })
	})
	avo.VADDPD(sums[2], sums[0], sums[0])
	avo.VADDPD(sums[3], sums[1], sums[1])
	w.returnSum(sums[:2])
}

// skipAbove returns where the first group of values that are not all above floor starts, or n.
func (w width) skipAbove() {
	w.function("skipAbove", "func(v *float64, n int, floor float64) int")
	i := avo.GP64()
	v, floor := array("v", i), w.broadcast("floor")
	loop(i, w.lanes()*chains, func() {
		low := w.compare(notLess, v, floor)
		for k := 1; k < chains; k++ {
			w.join(w.compare(notLess, w.at(v, k), floor), low)
		}
		w.jumpIfNone(low, "next")
		avo.JMP(operand.LabelRef("done"))
		avo.Label("next")
	})
	avo.Label("done")
	avo.Store(i, avo.ReturnIndex(0))
	finish()
}
