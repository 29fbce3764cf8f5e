package main

import (
	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (w width) reflectRow() {
	w.function("reflectRow", "func(a, v, w, u, p *float64, n int, vi, wi, ui float64) float64")
	i := avo.GP64()
	a, vs, ws, us, p := array("a", i), array("v", i), array("w", i), array("u", i), array("p", i)
	vi, wi, ui := w.broadcast("vi"), w.broadcast("wi"), w.broadcast("ui")
	dots := w.eightSums()
	loop(i, 8, func() {
		for r, dot := range dots {
			x, sum := w.load(w.at(a, r)), w.load(w.at(p, r))
			avo.VFNMADD231PD(w.at(ws, r), vi, x)
			avo.VFNMADD231PD(w.at(vs, r), wi, x)
			avo.VMOVUPD(x, w.at(a, r))
			avo.VFMADD231PD(x, ui, sum)
			avo.VMOVUPD(sum, w.at(p, r))
			avo.VFMADD231PD(w.at(us, r), x, dot)
		}
	})
	w.returnSum(dots)
}

func (w width) symmetricRow() {
	w.function("symmetricRow", "func(a, u, p *float64, n int, ui float64) float64")
	i := avo.GP64()
	a, us, p, ui := array("a", i), array("u", i), array("p", i), w.broadcast("ui")
	dots := w.eightSums()
	loop(i, 8, func() {
		for r, dot := range dots {
			x, sum := w.load(w.at(a, r)), w.load(w.at(p, r))
			avo.VFMADD231PD(x, ui, sum)
			avo.VMOVUPD(sum, w.at(p, r))
			avo.VFMADD231PD(w.at(us, r), x, dot)
		}
	})
	w.returnSum(dots)
}

// eightSums returns eight partial sums at either width.
func (w width) eightSums() []reg.VecVirtual {
	sums := make([]reg.VecVirtual, 8/w.lanes())
	for r := range sums {
		sums[r] = w.zero()
	}
	return sums
}

func (w width) returnSum(dots []reg.VecVirtual) {
	if w == avx512 {
		dots = append(dots, avo.YMM())
		avo.VEXTRACTF64X4(operand.U8(1), dots[0], dots[1])
	}
	four, total := avo.YMM(), avo.XMM()
	avo.VADDPD(dots[1], dots[0].AsY(), four)
	avo.VEXTRACTF128(operand.U8(1), four, total)
	avo.VADDPD(four.AsX(), total, total)
	avo.VHADDPD(total, total, total)
	avo.VZEROUPPER()
	avo.Store(total, avo.ReturnIndex(0))
	avo.RET()
}
