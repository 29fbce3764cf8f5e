package main

import (
	"fmt"
	"math"

	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	c "kernellab/engine/internal/vec/expconst"
)

// singleConstant is constant in single precision.
func (w width) singleConstant(name string, value float32) operand.Mem {
	bits := uint64(math.Float32bits(value))
	return w.constant(name, math.Float64frombits(bits<<32|bits))
}

func (w width) spreadSingle(m operand.Mem) reg.VecVirtual {
	v := w.register()
	avo.VBROADCASTSS(m, v)
	return v
}

// singleSum keeps its totals in memory, since a tile of single precision has as many registers as one of double.
func (w width) singleSum() {
	w.function("singleSum", "func(out, values, offsets, coef *float32, places, starts *int32, count int, tile, tileOffsets *float32, "+
		"degree int)")
	out, values, offsets, coef := operand.Mem{Base: integer("out")}, integer("values"), integer("offsets"), integer("coef")
	places, starts, count, tile := integer("places"), integer("starts"), integer("count"), integer("tile")
	tileOffsets, degree := operand.Mem{Base: integer("tileOffsets")}, integer("degree")
	at, z := avo.GP64(), avo.GP64()
	avo.MOVLQSX(operand.Mem{Base: starts}, at)
	w.store(w.tileSums(out, false), out)

	avo.Label("row")
	sums, offset := make([]reg.VecVirtual, tileBytes/w), w.spreadSingle(operand.Mem{Base: offsets})
	for r := range sums {
		sums[r] = w.register()
		avo.VADDPS(w.at(tileOffsets, r), offset, sums[r])
	}
	avo.ADDQ(operand.U8(4), starts)
	avo.JMP(operand.LabelRef("test"))

	avo.Label("coordinate")
	x := w.spreadSingle(operand.Mem{Base: values, Index: at, Scale: 4})
	avo.MOVLQSX(operand.Mem{Base: places, Index: at, Scale: 4}, z)
	avo.LEAQ(operand.Mem{Base: tile, Index: z, Scale: 4}, z)
	for r, sum := range sums {
		avo.VFMADD231PS(w.at(operand.Mem{Base: z}, r), x, sum)
	}
	avo.INCQ(at)
	avo.Label("test")
	avo.CMPL(at.As32(), operand.Mem{Base: starts})
	avo.JL(operand.LabelRef("coordinate"))

	avo.TESTQ(degree, degree)
	avo.JNZ(operand.LabelRef("power"))
	w.singleExp2(sums)
	avo.JMP(operand.LabelRef("add"))
	avo.Label("power")
	w.singlePower(sums, degree, z)

	avo.Label("add")
	weight := w.spreadSingle(operand.Mem{Base: coef})
	for r, sum := range sums {
		avo.VFMADD213PS(w.at(out, r), weight, sum)
	}
	w.store(sums, out)
	avo.ADDQ(operand.U8(4), offsets)
	avo.ADDQ(operand.U8(4), coef)
	avo.DECQ(count)
	avo.JNZ(operand.LabelRef("row"))
	finish()
}

func (w width) singleExp2(values []reg.VecVirtual) {
	shifter, lowest := w.load(w.singleConstant("singleShifter", c.SingleShifter)), w.singleConstant("singleLowest", c.SingleLowest)
	var horner []operand.Mem
	for k, value := range []float32{c.S5, c.S4, c.S3, c.S2, c.S1, 1} {
		horner = append(horner, w.singleConstant(fmt.Sprint("singleHorner", k), value))
	}
	for _, x := range values {
		t, n, p := w.register(), w.register(), w.load(horner[0])
		avo.VMAXPS(lowest, x, x)
		avo.VADDPS(shifter, x, t)
		avo.VSUBPS(shifter, t, n)
		avo.VSUBPS(n, x, x)
		for _, coefficient := range horner[1:] {
			avo.VFMADD213PS(coefficient, x, p)
		}
		avo.VPSLLD(operand.U8(23), t, t)
		avo.VPADDD(t, p, x)
	}
}

func (w width) singlePower(values []reg.VecVirtual, degree, left reg.Register) {
	for first := 0; first < len(values); first += chains {
		var x [chains]reg.VecVirtual
		each(func(k int) { x[k] = w.load(values[first+k]) })
		multiply, done := fmt.Sprint("multiply", first), fmt.Sprint("done", first)
		avo.MOVQ(degree, left)
		avo.Label(multiply)
		avo.DECQ(left)
		avo.JLE(operand.LabelRef(done))
		each(func(k int) { avo.VMULPS(x[k], values[first+k], values[first+k]) })
		avo.JMP(operand.LabelRef(multiply))
		avo.Label(done)
	}
}
