package main

import (
	"fmt"
	"math"

	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// argmax follows the highest value of each lane, and its index as a float.
type argmax struct {
	width
	best, at reg.VecVirtual
}

func (a argmax) see(v, index reg.VecVirtual) {
	better := a.compare(lessThan, v, a.best)
	avo.VMAXPD(a.best, v, a.best)
	if a.width == avx512 {
		avo.VMOVAPD(index, better, a.at)
		return
	}
	// Indices only grow, so a maximum does the work of a blend.
	avo.VANDPD(index, better, better)
	avo.VMAXPD(better, a.at, a.at)
}

// finish writes the highest value, and minus the lowest index that has it, to out.
func (a argmax) finish(name string, out operand.Mem) {
	top, index := a.highest(a.best), a.register()
	lower, none := a.compare(lessThan, top, a.best), a.load(a.constant(name+"None", math.Inf(-1)))
	avo.VSUBPD(a.at, a.zero(), index)
	if a.width == avx512 {
		avo.VMOVAPD(none, lower, index)
	} else {
		avo.VBLENDVPD(lower, none, index, index)
	}
	avo.VMOVSD(top.AsX(), out)
	avo.VMOVSD(a.highest(index).AsX(), out.Offset(8))
}

func (w width) laneNumbers(name string) reg.VecVirtual {
	return w.load(w.constant(name+"Index", 0, 1, 2, 3, 4, 5, 6, 7))
}

func (w width) step() {
	w.function("step", "func(grad, up, down, ki, kj *float64, n int, delta float64, out *float64)")
	i := avo.GP64()
	grad, up, down, ki, kj := array("grad", i), array("up", i), array("down", i), array("ki", i), array("kj", i)
	delta, lowest := w.broadcast("delta"), w.load(w.constant("infinity", math.Inf(1)))
	highest := argmax{w, w.load(w.constant("minusInfinity", math.Inf(-1))), w.zero()}
	index, stride := w.laneNumbers("step"), w.load(w.constant("stride", float64(w.lanes())))
	loop(i, 2*w.lanes(), func() {
		for r := range 2 {
			g, t := w.load(w.at(grad, r)), w.load(w.at(ki, r))
			avo.VSUBPD(w.at(kj, r), t, t)
			avo.VFNMADD231PD(t, delta, g)
			avo.VMOVUPD(g, w.at(grad, r))
			avo.VADDPD(w.at(up, r), g, t)
			highest.see(t, index)
			avo.VADDPD(stride, index, index)
			avo.VADDPD(w.at(down, r), g, g)
			avo.VMINPD(lowest, g, lowest)
		}
	})
	out := operand.Mem{Base: integer("out")}
	highest.finish("step", out)
	avo.VSUBPD(lowest, w.zero(), lowest)
	avo.VMOVSD(w.highest(lowest).AsX(), out.Offset(16))
	finish()
}

// partner divides only where a product shows that the gain may be the best so far, because division is slow.
func (w width) partner() {
	w.function("partner", "func(grad, down, ki, diagonal *float64, n int, gi, kii, floor float64, out *float64)")
	i := avo.GP64()
	grad, down, ki, diagonal := array("grad", i), array("down", i), array("ki", i), array("diagonal", i)
	gi, kii, floor, none := w.broadcast("gi"), w.broadcast("kii"), w.broadcast("floor"), w.zero()
	two, nearlyOne := w.load(w.constant("two", 2)), w.constant("nearlyOne", 1-0x1p-40)
	gain, least, lanes := argmax{w, w.zero(), w.zero()}, w.zero(), w.laneNumbers("partner")
	loop(i, 2*w.lanes(), func() {
		var square, curvature [2]reg.VecVirtual
		var promising [2]reg.Register
		for r := range square {
			square[r], curvature[r] = w.register(), w.register()
			avo.VSUBPD(w.at(grad, r), gi, square[r])
			avo.VSUBPD(w.at(down, r), square[r], square[r])
			avo.VMAXPD(none, square[r], square[r])
			avo.VMULPD(square[r], square[r], square[r])
			avo.VADDPD(w.at(diagonal, r), kii, curvature[r])
			avo.VFNMADD231PD(w.at(ki, r), two, curvature[r])
			avo.VMAXPD(floor, curvature[r], curvature[r])
			needed := w.register()
			avo.VMULPD(least, curvature[r], needed)
			promising[r] = w.compare(lessThan, square[r], needed)
		}
		w.join(promising[1], promising[0])
		w.jumpIfNone(promising[0], "next")
		first := avo.XMM()
		avo.VCVTSI2SDQ(i, none.AsX(), first)
		index := w.spread(first)
		avo.VADDPD(lanes, index, index)
		for r := range square {
			avo.VDIVPD(curvature[r], square[r], square[r])
			gain.see(square[r], index)
			avo.VADDPD(w.constant(fmt.Sprint("partnerStride", r), float64(w.lanes())), index, index)
		}
		avo.VMULPD(nearlyOne, w.highest(gain.best), least)
		avo.Label("next")
	})
	gain.finish("partner", operand.Mem{Base: integer("out")})
	finish()
}
