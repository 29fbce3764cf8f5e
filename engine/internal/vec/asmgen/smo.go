package main

import (
	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const lessThan = operand.U8(0x11)

// argmax follows the highest value of each lane, and its index as a float.
type argmax struct{ best, at, index, four reg.VecVirtual }

func newArgmax(name string, start reg.VecVirtual) argmax {
	return argmax{start, zero(), load(constant(name+"Index", 0, 1, 2, 3)), load(constant(name+"Four", 4))}
}

func (a argmax) see(v reg.VecVirtual) {
	better := avo.YMM()
	avo.VCMPPD(lessThan, v, a.best, better)
	avo.VMAXPD(a.best, v, a.best)
	// Indices only grow, so a maximum does the work of a blend.
	avo.VANDPD(a.index, better, better)
	avo.VMAXPD(better, a.at, a.at)
	avo.VADDPD(a.four, a.index, a.index)
}

func (a argmax) store() operand.Mem {
	out := operand.Mem{Base: integer("out")}
	avo.VMOVUPD(a.best, out)
	avo.VMOVUPD(a.at, out.Offset(32))
	return out
}

func step() {
	function("stepAVX", "func(grad, up, down, ki, kj *float64, n int, delta float64, out *float64)")
	i := avo.GP64()
	grad, up, down, ki, kj := array("grad", i), array("up", i), array("down", i), array("ki", i), array("kj", i)
	delta, minusInf, lowest := broadcast("delta"), ones(), avo.YMM()
	avo.VPSLLQ(operand.U8(52), minusInf, minusInf)
	avo.VSUBPD(minusInf, zero(), lowest)
	highest := newArgmax("step", minusInf)
	loop(i, 8, func() {
		for at := 0; at < 64; at += 32 {
			g, t := load(grad.Offset(at)), load(ki.Offset(at))
			avo.VSUBPD(kj.Offset(at), t, t)
			avo.VFNMADD231PD(t, delta, g)
			avo.VMOVUPD(g, grad.Offset(at))
			avo.VADDPD(up.Offset(at), g, t)
			highest.see(t)
			avo.VADDPD(down.Offset(at), g, g)
			avo.VMINPD(lowest, g, lowest)
		}
	})
	avo.VMOVUPD(lowest, highest.store().Offset(64))
	finish()
}

func partner() {
	function("partnerAVX", "func(grad, down, ki, diagonal *float64, n int, gi, kii, floor float64, out *float64)")
	i := avo.GP64()
	grad, down, ki, diagonal := array("grad", i), array("down", i), array("ki", i), array("diagonal", i)
	gi, kii, floor, none, two := broadcast("gi"), broadcast("kii"), broadcast("floor"), zero(), load(constant("two", 2))
	gain := newArgmax("partner", zero())
	loop(i, 8, func() {
		for at := 0; at < 64; at += 32 {
			slope, curvature := avo.YMM(), avo.YMM()
			avo.VSUBPD(grad.Offset(at), gi, slope)
			avo.VSUBPD(down.Offset(at), slope, slope)
			avo.VMAXPD(none, slope, slope)
			avo.VMULPD(slope, slope, slope)
			avo.VADDPD(diagonal.Offset(at), kii, curvature)
			avo.VFNMADD231PD(ki.Offset(at), two, curvature)
			avo.VMAXPD(floor, curvature, curvature)
			avo.VDIVPD(curvature, slope, slope)
			gain.see(slope)
		}
	})
	gain.store()
	finish()
}
