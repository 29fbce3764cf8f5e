package main

import (
	"fmt"
	"math"

	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	c "kernellab/engine/internal/vec/expconst"
)

// chains is how many registers are worked on side by side, to hide latency.
const chains = 4

func each(f func(k int)) {
	for k := range chains {
		f(k)
	}
}

func (w width) exp() {
	w.function("exp", "func(v *float64, n int, scale float64)")
	i := avo.GP64()
	v, scale := array("v", i), w.broadcast("scale")
	shifter, lowest := w.constant("shifter", c.Shifter), w.constant("lowest", c.Shifter+c.MinExponent)
	log2e, high, low := w.constant("log2e", math.Log2E), w.constant("ln2High", c.Ln2High), w.constant("ln2Low", c.Ln2Low)
	var horner []operand.Op
	for k, value := range []float64{c.C11, c.C10, c.C9, c.C8, c.C7, c.C6, c.C5, c.C4, c.C3, c.C2, 1, 1} {
		horner = append(horner, w.constant(fmt.Sprint("horner", k), value))
		if w == avx512 { // which has registers to spare
			horner[k] = w.load(horner[k])
		}
	}
	loop(i, w.lanes()*chains, func() {
		var r, t, n, p [chains]reg.VecVirtual
		each(func(k int) {
			r[k], t[k], n[k] = w.register(), w.load(shifter), w.register()
			avo.VMULPD(w.at(v, k), scale, r[k])
			avo.VFMADD231PD(log2e, r[k], t[k])
			avo.VSUBPD(shifter, t[k], n[k])
		})
		each(func(k int) { avo.VFNMADD231PD(high, n[k], r[k]) })
		each(func(k int) { avo.VFNMADD231PD(low, n[k], r[k]) })
		each(func(k int) { p[k] = w.load(horner[0]) })
		for _, coefficient := range horner[1:] {
			if w == avx2 {
				coefficient = w.load(coefficient)
			}
			each(func(k int) { avo.VFMADD213PD(coefficient, r[k], p[k]) })
		}
		each(func(k int) {
			normal := w.compare(notLess, lowest, t[k])
			avo.VPSLLQ(operand.U8(52), t[k], t[k])
			if w == avx512 {
				avo.VPADDQ_Z(t[k], p[k], normal, p[k])
			} else {
				avo.VPADDQ(t[k], p[k], p[k])
				avo.VANDPD(p[k], normal, p[k])
			}
			avo.VMOVUPD(p[k], w.at(v, k))
		})
	})
	finish()
}

func (w width) power() {
	w.function("power", "func(v *float64, n int, scale, shift float64, degree int)")
	i := avo.GP64()
	v, scale, shift, degree := array("v", i), w.broadcast("scale"), w.broadcast("shift"), integer("degree")
	loop(i, w.lanes()*chains, func() {
		var x, p [chains]reg.VecVirtual
		each(func(k int) {
			x[k] = w.load(w.at(v, k))
			avo.VFMADD213PD(shift, scale, x[k])
			p[k] = w.load(x[k])
		})
		left := avo.GP64()
		avo.MOVQ(degree, left)
		avo.Label("multiply")
		avo.DECQ(left)
		avo.JLE(operand.LabelRef("done"))
		each(func(k int) { avo.VMULPD(x[k], p[k], p[k]) })
		avo.JMP(operand.LabelRef("multiply"))
		avo.Label("done")
		each(func(k int) { avo.VMOVUPD(p[k], w.at(v, k)) })
	})
	finish()
}
