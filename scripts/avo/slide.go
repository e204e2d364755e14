package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func slide() {
	faces("talusAVX2", func(r record) func(square op) op {
		talus, one, none := r.all("talus"), load(float(1)), zero()
		return func(square op) op { return greatest(sub(one, mul(talus, rsqrt(square))), none) }
	})
	faces("creepAVX2", func(r record) func(square op) op {
		perCritical, limit, one := r.all("perCritical"), r.all("limit"), load(float(1))
		return func(square op) op { return recip(sub(one, least(mul(square, perCritical), limit))) }
	})
	settle()
	profile()
	resist()
}

// faces takes a law that loads its constants, and returns the share of a difference that moves.
func faces(name string, law func(r record) func(square op) op) {
	function(name, "func(r, moved, heights *byte, n, across, along int)")
	r := record{"rules", argument("r")}
	rate, share := r.all("rate"), law(r)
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
		square := add(add(mul(drop, drop), mul(tilt, tilt)), float(1))
		store(operand.Mem{Base: moved}, toInt(mul(mul(rate, drop), share(square))))
		for _, pointer := range []reg.Register{moved, from, to} {
			asm.ADDQ(operand.U8(4*lanes), pointer)
		}
	})
	finish()
}

func settle() {
	function("settleAVX2", "func(r, next, heights, east, north, south *byte, n int, sums *byte)")
	r := record{"rules", argument("r")}
	lift, shore := r.all("lift"), addInt(r.all("sea"), bits(1))
	x, changed, low, high := asm.GP64(), zero(), zero(), zero()
	asm.XORQ(x, x)
	row := func(name string) operand.Mem { return operand.Mem{Base: argument(name)}.Idx(x, 4) }
	next, heights, east, north, south := row("next"), row("heights"), row("east"), row("north"), row("south")
	repeat(lanes, func() {
		gain := subInt(addInt(subInt(load(east), east.Offset(4)), north), south)
		here := load(heights)
		inSea := greaterInt(shore, here)
		store(next, choose(inSea, here, addInt(addInt(gain, here), lift)))
		drowned := and(gain, inSea)
		asm.VPADDD(and(drowned, bits(0xffff)), low, low)
		asm.VPADDD(binary(asm.VPSRAD)(drowned, operand.U8(16)), high, high)
		asm.VPOR(gain, changed, changed)
		asm.ADDQ(operand.U8(lanes), x)
	})
	sums := record{"laneSums", argument("sums")}
	store(sums.field("changed"), changed)
	store(sums.field("low"), low)
	store(sums.field("high"), high)
	finish()
}
