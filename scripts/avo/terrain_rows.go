package main

import "github.com/mmcloughlin/avo/reg"

func enforceRows() {
	function("enforceSeaAVX2", "func(heights, bedrock *byte, n int, sea int32) int64")
	bedrock, sea := argument("bedrock"), allOf("sea")
	shore := addInt(sea, bits(1))
	enforceHeights(func(height op, cell register) op {
		return choose(equalInt(load(wordAt(bedrock, cell)), bits(heldRock)), sea, greatestInt(height, shore))
	}, func(excess op, _ register) op { return excess })

	function("enforceLockAVX2", "func(heights, bedrock, lockHeights, leeway *byte, n int, perQuantum uint32) int64")
	bedrock, lockHeights, leeway := argument("bedrock"), argument("lockHeights"), argument("leeway")
	perQuantum := allOf("perQuantum")
	enforceHeights(func(height op, cell register) op {
		kept := load(wordAt(lockHeights, cell))
		units := toInt(least(mul(perQuantum, wordAt(leeway, cell)), float(maxLeeway)))
		return leastInt(greatestInt(height, subInt(kept, units)), addInt(kept, units))
	}, func(excess op, cell register) op {
		return without(equalInt(load(wordAt(bedrock, cell)), bits(heldRock)), excess)
	})
}

// enforceHeights gives n heights their proper values, and returns what they lost. Few are wrong, and spare may exempt
// some of those.
func enforceHeights(proper, spare func(value op, cell register) op) {
	heights, cell, lost := argument("heights"), asm.GP64(), zero().(reg.VecVirtual)
	asm.XORQ(cell, cell)
	repeat(lanes, func() {
		height := load(wordAt(heights, cell))
		excess := subInt(height, proper(height, cell))
		skipIfClear(excess, "next")
		excess = spare(excess, cell)
		store(wordAt(heights, cell), subInt(height, excess))
		for _, widen := range []func(...op){asm.VPUNPCKLDQ, asm.VPUNPCKHDQ} {
			asm.VPADDQ(binary(widen)(excess, signs(excess)), lost, lost)
		}
		asm.Label("next")
		advance(cell, lanes)
	})
	sum, other, total := asm.XMM(), asm.XMM(), asm.GP64()
	asm.VEXTRACTI128(u8(1), lost, sum)
	asm.VPADDQ(lost.AsX(), sum, sum)
	asm.VPSHUFD(u8(0x4e), sum, other)
	asm.VPADDQ(other, sum, sum)
	asm.VMOVQ(sum, total)
	asm.Store(total, asm.ReturnIndex(0))
	finish()
}

func recordRows() {
	function("lowerBedrockAVX2", "func(bedrock, heights *byte, n int)")
	bedrock, heights, s := argument("bedrock"), argument("heights"), newSweep()
	s.each(func() { store(wordAt(bedrock, s.at), leastInt(load(wordAt(bedrock, s.at)), wordAt(heights, s.at))) })
	finish()

	function("drainRunoffAVX2", "func(flow, runoff *byte, n int, unit uint32)")
	flow, runoff, unit, s := argument("flow"), argument("runoff"), allOf("unit"), newSweep()
	s.each(func() {
		// The count has no sign. Its halves convert exactly, so their sum rounds as the whole would.
		count := load(wordAt(runoff, s.at))
		whole := add(mul(toFloat(shiftRight(count, 16)), float(1<<16)), toFloat(and(count, bits(1<<16-1))))
		store(wordAt(flow, s.at), add(mul(whole, unit), wordAt(flow, s.at)))
		store(wordAt(runoff, s.at), zero())
	})
	finish()
}
