package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func thermal() {
	faces()
	settle()
}

func faces() {
	function("facesAVX2", "func(r, moved, heights *byte, n, across, along int)")
	r := record{"rules", argument("r")}
	talus, rate, one, none := r.all("talus"), r.all("rate"), load(float(1)), zero()
	moved, from, along := argument("moved"), argument("heights"), argument("along")
	to, back := asm.GP64(), asm.GP64()
	asm.LEAQ(operand.Mem{Base: from}.Idx(argument("across"), 4), to)
	asm.MOVQ(along, back)
	asm.NEGQ(back)
	repeat(lanes, func() {
		central := func(cell reg.Register) op {
			return subInt(load(operand.Mem{Base: cell}.Idx(along, 4)), operand.Mem{Base: cell}.Idx(back, 4))
		}
		drop := toFloat(subInt(load(operand.Mem{Base: from}), operand.Mem{Base: to}))
		tilt := mul(toFloat(addInt(central(from), central(to))), float(0.25))
		excess := sub(one, mul(talus, rsqrt(add(add(mul(drop, drop), mul(tilt, tilt)), one))))
		store(operand.Mem{Base: moved}, toInt(mul(mul(rate, drop), greatest(excess, none))))
		for _, pointer := range []reg.Register{moved, from, to} {
			asm.ADDQ(operand.U8(4*lanes), pointer)
		}
	})
	finish()
}

func settle() {
	function("settleAVX2", "func(next, heights, east, north, south *byte, n int) (changed int32)")
	x, changed := asm.GP64(), zero()
	asm.XORQ(x, x)
	row := func(name string) operand.Mem { return operand.Mem{Base: argument(name)}.Idx(x, 4) }
	next, heights, east, north, south := row("next"), row("heights"), row("east"), row("north"), row("south")
	repeat(lanes, func() {
		gain := subInt(addInt(subInt(load(east), east.Offset(4)), north), south)
		store(next, addInt(gain, heights))
		asm.VPOR(gain, changed, changed)
		asm.ADDQ(operand.U8(lanes), x)
	})
	result := asm.GP32()
	asm.XORL(result, result)
	asm.VPTEST(changed, changed)
	asm.SETNE(result.As8())
	asm.Store(result, asm.Return("changed"))
	finish()
}
