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

func exp() {
	function("expAVX", "func(v *float64, n int, scale float64)")
	i := avo.GP64()
	v, scale := array("v", i), broadcast("scale")
	shifter, lowest := constant("shifter", c.Shifter), constant("lowest", c.Shifter+c.MinExponent)
	log2e, high, low := constant("log2e", math.Log2E), constant("ln2High", c.Ln2High), constant("ln2Low", c.Ln2Low)
	var horner []operand.Mem
	for k, value := range []float64{c.C11, c.C10, c.C9, c.C8, c.C7, c.C6, c.C5, c.C4, c.C3, c.C2, 1, 1} {
		horner = append(horner, constant(fmt.Sprint("horner", k), value))
	}
	loop(i, 4*chains, func() {
		var r, t, p [chains]reg.VecVirtual
		each(func(k int) {
			r[k], t[k], p[k] = avo.YMM(), load(shifter), avo.YMM()
			avo.VMULPD(v.Offset(32*k), scale, r[k])
			avo.VFMADD231PD(log2e, r[k], t[k])
			avo.VSUBPD(shifter, t[k], p[k])
		})
		each(func(k int) { avo.VFNMADD231PD(high, p[k], r[k]) })
		each(func(k int) { avo.VFNMADD231PD(low, p[k], r[k]) })
		each(func(k int) { avo.VMOVUPD(horner[0], p[k]) })
		for _, m := range horner[1:] {
			coefficient := load(m)
			each(func(k int) { avo.VFMADD213PD(coefficient, r[k], p[k]) })
		}
		each(func(k int) {
			avo.VCMPPD(lessThan, lowest, t[k], r[k])
			avo.VPSLLQ(operand.U8(52), t[k], t[k])
			avo.VPADDQ(t[k], p[k], p[k])
			avo.VANDNPD(p[k], r[k], p[k])
			avo.VMOVUPD(p[k], v.Offset(32*k))
		})
	})
	finish()
}

func power() {
	function("powerAVX", "func(v *float64, n int, scale, shift float64, degree int)")
	i := avo.GP64()
	v, scale, shift, degree := array("v", i), broadcast("scale"), broadcast("shift"), integer("degree")
	loop(i, 4*chains, func() {
		var x, p [chains]reg.VecVirtual
		each(func(k int) {
			x[k] = load(v.Offset(32 * k))
			avo.VFMADD213PD(shift, scale, x[k])
			p[k] = load(x[k])
		})
		left := avo.GP64()
		avo.MOVQ(degree, left)
		avo.Label("multiply")
		avo.DECQ(left)
		avo.JLE(operand.LabelRef("done"))
		each(func(k int) { avo.VMULPD(x[k], p[k], p[k]) })
		avo.JMP(operand.LabelRef("multiply"))
		avo.Label("done")
		each(func(k int) { avo.VMOVUPD(p[k], v.Offset(32*k)) })
	})
	finish()
}
