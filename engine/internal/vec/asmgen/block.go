package main

import (
	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// overColumns runs body for each column of a block, whose number is in j.
func overColumns(j reg.Register, body func(column operand.Mem)) {
	column, stride := integer("block"), integer("stride")
	avo.XORQ(j, j)
	avo.Label("column")
	body(operand.Mem{Base: column})
	avo.LEAQ(operand.Mem{Base: column, Index: stride, Scale: 8}, column)
	avo.INCQ(j)
	avo.CMPQ(j, operand.U8(tileBytes/8))
	avo.JL(operand.LabelRef("column"))
}

// run returns the values behind a pointer parameter, a register's worth at a time. Only AVX-512 has the registers to hold them.
func (w width) run(name string) (values []operand.Op) {
	at := operand.Mem{Base: integer(name)}
	for r := range int(tileBytes / w) {
		values = append(values, w.at(at, r))
		if w == avx512 {
			values[r] = w.load(values[r])
		}
	}
	return values
}

func (w width) subtractScaled(values []reg.VecVirtual, scale reg.VecVirtual, run []operand.Op) {
	for r, v := range values {
		avo.VFNMADD231PD(run[r], scale, v)
	}
}

func (w width) blocks() {
	w.blockTimes()
	w.blockSubtract()
	w.blockReflect()
}

func (w width) blockTimes() {
	w.function("blockTimes", "func(block *float64, stride int, v, out *[32]float64)")
	j, out := avo.GP64(), operand.Mem{Base: integer("out")}
	v, sums := array("v", j), w.tileSums(out, false)
	overColumns(j, func(column operand.Mem) {
		weight := w.spread(v)
		for r, sum := range sums {
			dotTerm(w.at(column, r), weight, sum)
		}
	})
	w.store(sums, out)
	finish()
}

func (w width) blockSubtract() {
	w.function("blockSubtract", "func(block *float64, stride int, x, p, y, q *[32]float64)")
	j := avo.GP64()
	x, p, y, q := w.run("x"), array("p", j), w.run("y"), array("q", j)
	overColumns(j, func(column operand.Mem) {
		values := w.tileSums(column, true)
		w.subtractScaled(values, w.spread(p), x)
		w.subtractScaled(values, w.spread(q), y)
		w.store(values, column)
	})
	finish()
}

func (w width) blockReflect() {
	w.function("blockReflect", "func(block *float64, stride int, x, p, y *[32]float64, tau float64)")
	j := avo.GP64()
	x, p, y, tau := w.run("x"), array("p", j), w.run("y"), w.broadcast("tau")
	overColumns(j, func(column operand.Mem) {
		values, dots := w.tileSums(column, true), w.eightSums()
		w.subtractScaled(values, w.spread(p), x)
		for r, v := range values {
			avo.VFMADD231PD(y[r], v, dots[r%len(dots)])
		}
		along := w.total(dots)
		avo.VMULSD(tau.AsX(), along, along)
		w.subtractScaled(values, w.spread(along), y)
		w.store(values, column)
	})
	finish()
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

// total adds eight partial sums, in the same order at either width.
func (w width) total(dots []reg.VecVirtual) reg.VecVirtual {
	if w == avx512 {
		dots = append(dots, avo.YMM())
		avo.VEXTRACTF64X4(operand.U8(1), dots[0], dots[1])
	}
	four, total := avo.YMM(), avo.XMM()
	avo.VADDPD(dots[1], dots[0].AsY(), four)
	avo.VEXTRACTF128(operand.U8(1), four, total)
	avo.VADDPD(four.AsX(), total, total)
	avo.VHADDPD(total, total, total)
	return total
}

func (w width) returnSum(dots []reg.VecVirtual) {
	total := w.total(dots)
	avo.VZEROUPPER()
	avo.Store(total, avo.ReturnIndex(0))
	avo.RET()
}
