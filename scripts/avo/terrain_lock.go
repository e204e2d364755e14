package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func restrain() {
	function("restrainAVX2",
		"func(moved, heights, lockHeights, leeway, levels *byte, n, across int, perQuantum uint32)")
	a, b, perQuantum, none := asm.GP64(), argument("across"), allOf("perQuantum"), zero()
	asm.XORQ(a, a)
	moved, heights, kept := argument("moved"), argument("heights"), argument("lockHeights")
	leeway, levels := argument("leeway"), argument("levels")
	at := func(array, cell reg.Register) operand.Mem { return operand.Mem{Base: array}.Idx(cell, 4) }
	room := func(cell reg.Register) (below, above op) {
		units := toInt(least(mul(perQuantum, at(leeway, cell)), float(maxLeeway)))
		risen := subInt(load(at(heights, cell)), at(kept, cell))
		return greatestInt(addInt(units, risen), none), greatestInt(subInt(units, risen), none)
	}
	quarter := func(units op) op { return binary(asm.VPSRAD)(units, operand.U8(2)) }
	freedom := func(cell reg.Register) op { return and(load(at(levels, cell)), bits(0xff)) }
	repeat(lanes, func() {
		belowA, aboveA := room(a)
		belowB, aboveB := room(b)
		slowed := toInt(mul(toFloat(at(moved, a)), mul(toFloat(leastInt(freedom(a), freedom(b))), float(1.0/255))))
		store(at(moved, a), leastInt(greatestInt(slowed, subInt(none, quarter(leastInt(aboveA, belowB)))),
			quarter(leastInt(belowA, aboveB))))
		asm.ADDQ(operand.U8(lanes), a)
		asm.ADDQ(operand.U8(lanes), b)
	})
	finish()
}
