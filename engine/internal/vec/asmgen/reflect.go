package main

import (
	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func reflectRow() {
	function("reflectRowAVX", "func(a, v, w, u, p *float64, n int, vi, wi, ui float64) float64")
	i := avo.GP64()
	a, v, w, u, p := array("a", i), array("v", i), array("w", i), array("u", i), array("p", i)
	vi, wi, ui := broadcast("vi"), broadcast("wi"), broadcast("ui")
	dots := []reg.VecVirtual{zero(), zero()}
	loop(i, 8, func() {
		for r, dot := range dots {
			x, sum := load(a.Offset(32*r)), load(p.Offset(32*r))
			avo.VFNMADD231PD(w.Offset(32*r), vi, x)
			avo.VFNMADD231PD(v.Offset(32*r), wi, x)
			avo.VMOVUPD(x, a.Offset(32*r))
			avo.VFMADD231PD(x, ui, sum)
			avo.VMOVUPD(sum, p.Offset(32*r))
			avo.VFMADD231PD(u.Offset(32*r), x, dot)
		}
	})
	total := avo.XMM()
	avo.VADDPD(dots[1], dots[0], dots[0])
	avo.VEXTRACTF128(operand.U8(1), dots[0], total)
	avo.VADDPD(dots[0].AsX(), total, total)
	avo.VHADDPD(total, total, total)
	avo.VZEROUPPER()
	avo.Store(total, avo.ReturnIndex(0))
	avo.RET()
}
